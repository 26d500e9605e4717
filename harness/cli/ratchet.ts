import { formatRatchet, type RatchetOptions, ratchet } from '../index.js';
import {
  type CheckFlags,
  type DefineCommand,
  printReport,
  repeatable,
  withCheckOptions,
  withJudgingFlags,
} from './shared.js';

export const define: DefineCommand = (command) => {
  withJudgingFlags(command)
    .option('--raise <glob>', 'let the ceilings of these suites, cases, views or critics go up', repeatable)
    .option('--reason <text>', 'why they go up; it is stored with them')
    .option('--prune', 'remove the ceilings of views that no longer exist')
    .option('--rerecord', 'record anew the ceilings of another environment or version of the score')
    .action(async (filters: string[], flags: CheckFlags & RatchetOptions) => {
      const { config, report: stored, seal, raise, reason, prune, rerecord } = flags;
      const report = await withCheckOptions(flags, (options) =>
        ratchet({ ...options, filters, config, report: stored, seal, raise, reason, prune, rerecord }),
      );
      printReport(report, flags, formatRatchet);
    });
};
