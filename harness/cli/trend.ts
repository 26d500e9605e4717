import { formatTrend, type TrendOptions, trend } from '../index.js';
import {
  type DefineCommand,
  numberFlag,
  type OutputFlags,
  print,
  printJson,
  usesColour,
  withConfigFlag,
} from './shared.js';

export const define: DefineCommand = (command) => {
  withConfigFlag(command)
    .argument('[filter...]', 'suites, cases or views, whose own trends are then listed')
    .option('--reports <dir>', "the folder that holds history.json (default: the project's reports)")
    .option('--score-version <n>', 'the runs of this version of the score (default: that of the last run)', numberFlag)
    .option('--all', "list every view's trend")
    .option('--json', 'print the trends as JSON, and nothing else')
    .action(async (filters: string[], { config, reports, scoreVersion, all, json }: OutputFlags & TrendOptions) => {
      const trends = await trend({ filters, config, reports, scoreVersion, all });
      if (json) printJson(trends);
      else print(formatTrend(trends, { colour: usesColour(), columns: process.stdout.columns, all }), all);
      process.exitCode = 0;
    });
};
