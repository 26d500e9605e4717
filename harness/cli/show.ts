import { Option } from 'commander';
import { oneLine, openInBrowser, type ShowOptions, show, type TextFormat } from '../index.js';
import { type DefineCommand, printJson, withConfigFlag } from './shared.js';

interface Flags extends Pick<ShowOptions, 'config' | 'against'> {
  format?: TextFormat;
  all?: boolean;
  json?: boolean;
  open: boolean;
}

export const define: DefineCommand = (command) => {
  withConfigFlag(command)
    .argument('[report]', "a report's folder or JSON file (default: the last)")
    .option('--against <report>', 'an earlier run, for before and after')
    .addOption(new Option('--format <name>', 'print the report instead').choices(['text', 'markdown', 'junit', 'csv']))
    .option('--all', 'print it as text, in full')
    .addOption(new Option('--json', 'print the result as JSON, and nothing else').conflicts('format'))
    .option('--no-open', "only print the page's path")
    .action(async (report: string | undefined, { config, against, format, all, json, open }: Flags) => {
      const found = await show({ report, config, against });
      if (json) printJson(found.report);
      else if (format || all) process.stdout.write(await found.text(format ?? 'text', { all }));
      else {
        const page = await found.page();
        console.log(oneLine(page));
        if (open && !(await openInBrowser(page)))
          console.error('No browser could be started here. Open that file in one.');
      }
      process.exitCode = 0;
    });
};
