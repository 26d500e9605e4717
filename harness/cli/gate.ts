import { type GateOptions, gate } from '../index.js';
import { type CheckFlags, type DefineCommand, printReport, withCheckOptions, withJudgingFlags } from './shared.js';

type Flags = CheckFlags & GateOptions;

export const define: DefineCommand = (command) => {
  withJudgingFlags(command)
    .option(
      '--base <ref>',
      'fail where the check was loosened since this git ref, and measure it here if the ceilings come from elsewhere',
    )
    .option('--allow-loosening', 'list what --base finds, and let it through')
    .action(async (filters: string[], flags: Flags) => {
      const { config, report: stored, seal, base, allowLoosening } = flags;
      const report = await withCheckOptions(flags, (options) =>
        gate({ ...options, filters, config, report: stored, seal, base, allowLoosening }),
      );
      printReport(report, flags);
    });
};
