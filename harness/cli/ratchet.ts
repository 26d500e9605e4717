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
    .option('--raise <glob>', "let these views' or critics' ceilings rise", repeatable)
    .option('--reason <text>', 'why they rise, for reviewers')
    .option('--prune', 'drop the ceilings of removed views')
    .option('--rerecord', 'replace ceilings from another environment or score version')
    .action(async (filters: string[], flags: CheckFlags & RatchetOptions) => {
      const { config, report: stored, seal, raise, reason, prune, rerecord } = flags;
      const report = await withCheckOptions(flags, (options) =>
        ratchet({ ...options, filters, config, report: stored, seal, raise, reason, prune, rerecord }),
      );
      printReport(report, flags, formatRatchet);
    });
};
