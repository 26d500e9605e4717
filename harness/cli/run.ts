import { type RunOptions, run, type SettingsInput } from '../index.js';
import { withVerdictFlags } from './settings-flags.js';
import {
  type CheckFlags,
  type DefineCommand,
  printReport,
  withCheckFlags,
  withCheckOptions,
  withConfigFlag,
} from './shared.js';

type Flags = CheckFlags & SettingsInput & Pick<RunOptions, 'config' | 'guarded'>;

export const define: DefineCommand = (command) => {
  withVerdictFlags(withCheckFlags(withConfigFlag(command)))
    .argument('[filter...]', 'suites, cases (pages/blog), views (pages/blog@390) or globs of them')
    .option('--guarded', 'check as the loop does: no pasted pictures, and no network for the candidate')
    .action(async (filters: string[], flags: Flags) => {
      const { config, guarded, widths, pass, maxRegions, metric, threshold } = flags;
      const overrides = { widths, pass, maxRegions, metric, threshold };
      printReport(
        await withCheckOptions(flags, (options) => run({ ...options, config, guarded, filters, overrides })),
        flags,
      );
    });
};
