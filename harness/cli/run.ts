import { formatHoldout, type RunOptions, run, type SettingsInput } from '../index.js';
import { withVerdictFlags } from './settings-flags.js';
import { type CheckFlags, type DefineCommand, printReport, withCheckOptions, withCorpusFlags } from './shared.js';

type Flags = CheckFlags & SettingsInput & Pick<RunOptions, 'config' | 'seal' | 'holdout' | 'reveal' | 'guarded'>;

export const define: DefineCommand = (command) => {
  withVerdictFlags(withCorpusFlags(command))
    .option('--holdout', 'score what is held out, and give totals and the gap to the visible set')
    .option('--reveal', 'with --holdout: show the details, which spends them')
    .option('--guarded', 'check as the loop does: no pasted pictures, and no network for the candidate')
    .action(async (filters: string[], flags: Flags) => {
      const { config, seal, holdout, reveal, guarded, widths, pass, maxRegions, metric, threshold } = flags;
      const overrides = { widths, pass, maxRegions, metric, threshold };
      const report = await withCheckOptions(flags, (options) =>
        run({ ...options, config, filters, overrides, seal, holdout, reveal, guarded }),
      );
      printReport(report, flags, report.holdout && formatHoldout);
    });
};
