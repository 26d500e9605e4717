import { type CalibrateOptions, calibrate, EXIT_CODES, formatCalibration } from '../index.js';
import {
  type CheckFlags,
  type DefineCommand,
  numberFlag,
  print,
  printError,
  printJson,
  usesColour,
  withCheckFlags,
  withCheckOptions,
  withConfigFlag,
} from './shared.js';

export const define: DefineCommand = (command) => {
  withCheckFlags(withConfigFlag(command))
    .argument('[filter...]', 'suites, cases (pages/blog), views (pages/blog@390) or globs of them')
    .option('--write', 'store the proposed tolerances and pass line in the config')
    .option('--sample <n>', 'in how many views of each suite every fault is planted (default: 4)', numberFlag)
    .option('--no-search', 'prove the settings as they are, and propose no others')
    .action(async (filters: string[], flags: CheckFlags & CalibrateOptions) => {
      const { config, write, sample, search, json, all } = flags;
      const result = await withCheckOptions(flags, (options) =>
        calibrate({ ...options, config, filters, write, sample, search }),
      );
      if (json) printJson(result);
      else if (result.folder === '') printError(result.message);
      else print(await formatCalibration(result, { colour: usesColour(), columns: process.stdout.columns, all }), all);
      process.exitCode = EXIT_CODES[result.status];
    });
};
