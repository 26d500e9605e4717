import { type CaptureOptions, capture, printable } from '../index.js';
import { headersOf, withPageFlags } from './settings-flags.js';
import {
  type DefineCommand,
  interruption,
  numberFlag,
  type OutputFlags,
  print,
  printJson,
  withConfigFlag,
} from './shared.js';

export const define: DefineCommand = (command) => {
  withPageFlags(withConfigFlag(command))
    .argument('<page>', 'a URL, or an HTML file')
    .option('--name <name>', "the case's name (default: from the address)")
    .option('--suite <name>', 'its suite (default: the first of screenshots, or a new one)')
    .option('--widths <list>', 'visible widths (default: 320 to 1920, and around each breakpoint; auto adds those)')
    .option('--draw <n>', 'how many widths to hold out (default: one per layout, and up to two beyond)', numberFlag)
    .option('--holdout-widths <list>', 'hold out these widths instead')
    .option('--holdout-only', 'add held-out widths to an existing task')
    .option('--no-states', 'skip menus, hover, focus, scrolling and dark mode')
    .option('--force', 'replace a task of this name')
    .option('--height <px>', 'capture only this much of the top', numberFlag)
    .option('--json', 'print the result as JSON, and nothing else')
    .action(
      async (page: string, { json, header, ...options }: OutputFlags & CaptureOptions & { header?: string[] }) => {
        const result = await capture(page, { ...options, headers: headersOf(header), signal: interruption() });
        if (json) printJson(result);
        else print(printable([...result.warnings.map((each) => `Warning: ${each}`), result.message].join('\n')));
        process.exitCode = 0;
      },
    );
};
