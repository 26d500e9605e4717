import { EXIT_CODES, type GateOptions, gate } from '../index.js';
import { type CheckFlags, type DefineCommand, printReport, withCheckOptions, withJudgingFlags } from './shared.js';

type Flags = CheckFlags & GateOptions & { allowEnvironmentChange?: boolean };

export const define: DefineCommand = (command) => {
  withJudgingFlags(command)
    .option(
      '--base <ref>',
      'fail where ceilings, tolerances, ignore rules or examples were loosened since this git ref',
    )
    .option('--allow-loosening', 'list what --base finds, and let it through')
    .option('--allow-environment-change', 'report ceilings that broke on a changed machine, and exit 0')
    .action(async (filters: string[], flags: Flags) => {
      const { config, report: stored, seal, base, allowLoosening } = flags;
      const report = await withCheckOptions(flags, (options) =>
        gate({ ...options, filters, config, report: stored, seal, base, allowLoosening }),
      );
      printReport(report, flags);
      const excused = flags.allowEnvironmentChange && report.gate?.statusOnAnyMachine;
      if (!excused || excused === report.status) return;
      process.exitCode = EXIT_CODES[excused];
      console.error(
        `--allow-environment-change: exit ${process.exitCode}. The views above were not held to their ceilings.`,
      );
    });
};
