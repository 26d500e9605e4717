import { type GateOptions, gate } from '../index.js';
import { type CheckFlags, type DefineCommand, printReport, withCheckOptions, withJudgingFlags } from './shared.js';

type Flags = CheckFlags & GateOptions;

export const define: DefineCommand = (command) => {
  withJudgingFlags(command)
    .option(
      '--base <ref>',
      'fail on loosening since this git ref, and measure it if the ceilings are from another machine',
    )
    .option('--allow-loosening', 'list the loosening, and pass')
    .action(async (filters: string[], flags: Flags) => {
      const { config, report: stored, seal, base, allowLoosening } = flags;
      const report = await withCheckOptions(flags, (options) =>
        gate({ ...options, filters, config, report: stored, seal, base, allowLoosening }),
      );
      printReport(report, flags);
    });
};
