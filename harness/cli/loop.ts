import { Option } from 'commander';
import { EXIT_CODES, formatAttempt, formatLoop, type LoopOptions, loop, oneLine } from '../index.js';
import { withBudgetFlags } from './brief.js';
import {
  type DefineCommand,
  interruption,
  numberFlag,
  print,
  printError,
  printJson,
  withConfigFlag,
} from './shared.js';

export const define: DefineCommand = (command) => {
  withBudgetFlags(withConfigFlag(command))
    .option('--agent <command>', 'a shell command, which gets its prompt on stdin')
    .option('--branch <name>', 'the new branch for the kept attempts (default: fidelity-loop-N)')
    .addOption(
      new Option('--resume', 'go on with the last loop; --attempts and --minutes count from now').conflicts('branch'),
    )
    .option('--workers <n>', 'how many views are measured at once (default: the cores, up to 8)', numberFlag)
    .option('--no-cache', 'render and convert everything afresh in every check')
    .option('--json', 'print the outcome as JSON, and nothing else')
    .action(async ({ json, ...flags }: LoopOptions & { json?: boolean }) => {
      const result = await loop({
        ...flags,
        signal: interruption(),
        onStep: (text) => console.error(oneLine(text)),
        onAttempt: (attempt) => (json ? console.error : print)(formatAttempt(attempt)),
      });
      process.exitCode = EXIT_CODES[result.status];
      if (json) printJson(result);
      else if (result.stopped) print(formatLoop(result));
      else printError(result.message);
    });
};
