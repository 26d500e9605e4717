import { type MergeOptions, merge } from '../index.js';
import { type DefineCommand, type OutputFlags, printReport, withConfigFlag } from './shared.js';

export const define: DefineCommand = (command) => {
  withConfigFlag(command)
    .argument('<file...>', 'the folder or report.json of each shard')
    .option('--out <dir>', 'the folder for the report and its pictures')
    .option('--all', 'print everything, not only what fits one screen')
    .option('--json', 'print the report as JSON, and nothing else')
    .action(async (files: string[], flags: MergeOptions & OutputFlags) => {
      printReport(await merge(files, { config: flags.config, out: flags.out }), flags);
    });
};
