import { Option } from 'commander';
import { FidelityError, oneLine, type WorkerOptions, worker } from '../index.js';
import { type DefineCommand, interruption, numberFlag, withConfigFlag } from './shared.js';

export const define: DefineCommand = (command) => {
  withConfigFlag(command)
    .argument('[url]', 'the same as --queue')
    .addOption(new Option('--queue <url>', 'the queue, such as redis://host:6379').env('FIDELITY_QUEUE'))
    .option('--workers <n>', 'how many views are measured at once (default: the cores, up to 8)', numberFlag)
    .option('--no-cache', 'render and convert everything afresh')
    .action(async (url: string | undefined, flags: Partial<WorkerOptions>) => {
      const queue = url ?? flags.queue;
      if (!queue)
        throw new FidelityError('usage', 'Give the queue to serve: --queue redis://host:6379, or FIDELITY_QUEUE.');
      await worker({ ...flags, queue, signal: interruption(), log: (line) => console.log(oneLine(line)) });
      process.exitCode = 0;
    });
};
