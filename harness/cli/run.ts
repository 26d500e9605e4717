import { type Command, Option } from 'commander';
import { formatHoldout, oneLine, type RunOptions, run, type SettingsInput, watch } from '../index.js';
import { withVerdictFlags } from './settings-flags.js';
import {
  type CheckFlags,
  type DefineCommand,
  numberFlag,
  printReport,
  withCheckOptions,
  withCorpusFlags,
} from './shared.js';

type Flags = CheckFlags & SettingsInput & Omit<RunOptions, 'cache'> & { watch?: boolean };

export const define: DefineCommand = (command) => {
  withSpreadFlags(withVerdictFlags(withCorpusFlags(command)))
    .option('--guarded', 'check as the loop does: its critics, and no network for the candidate')
    .option('--fixes', 'try CSS fixes, and write those that work as a patch')
    .option('--holdout', 'score the holdout, and give only totals')
    .option('--reveal', 'with --holdout: show the details, which spends them')
    .addOption(new Option('--watch', 'run again after every change').conflicts(['holdout', 'reveal', 'shard', 'queue']))
    .action(async (filters: string[], flags: Flags) => {
      const { config, seal, guarded, fixes, holdout, reveal, shard, queue, queueWait } = flags;
      const { widths, pass, failOnCriticalDefects, maxRegions, metric, threshold } = flags;
      const overrides = { widths, pass, failOnCriticalDefects, maxRegions, metric, threshold };
      const own = { config, filters, overrides, seal, guarded, fixes, holdout, reveal, shard, queue, queueWait };
      if (flags.watch) return watchAndPrint(own, flags);
      const report = await withCheckOptions(flags, (options) => run({ ...options, ...own }));
      printReport(report, flags, report.holdout && formatHoldout);
    });
};

function withSpreadFlags(command: Command): Command {
  return command
    .option('--shard <I/N>', 'measure part I of N, for "merge"')
    .option('--queue <url>', 'hand the work to workers on this Redis')
    .option('--queue-wait <seconds>', 'wait this long for Redis or a worker (default: 60)', numberFlag);
}

/** The exit code is that of the last run. */
function watchAndPrint(own: RunOptions, flags: Flags): Promise<void> {
  return withCheckOptions(flags, (options) =>
    watch({
      ...options,
      ...own,
      onReport(report, changed) {
        if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
        if (changed.length > 0)
          console.error(`\n${oneLine(changed[0])}${changed.length > 1 ? ' and more' : ''} changed.`);
        printReport(report, flags);
        if (!options.signal?.aborted) console.error('Watching for changes. Ctrl-C stops.');
      },
    }),
  );
}
