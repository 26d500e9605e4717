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
    .option('--suite <name>', 'the suite of screenshots that it joins (default: the first, or a new one)')
    .option(
      '--widths <list>',
      'the visible widths: 390,768 or 320..1400:40 (default: 320 to 1920, with both sides of each breakpoint)',
    )
    .option(
      '--draw <n>',
      'how many held-out widths are drawn (default: one for each layout, and up to two beyond)',
      numberFlag,
    )
    .option('--holdout-widths <list>', 'the held-out widths, instead of drawn ones')
    .option('--holdout-only', 'add held-out widths to a task that exists')
    .option('--no-states', 'do not look for menus, hover and focus styles, a fixed header and a dark scheme')
    .option('--force', 'replace a task of this name')
    .option('--height <px>', 'capture only this much of the top of the page', numberFlag)
    .option('--viewport-height <px>', '(default: 800)', numberFlag)
    .option('--scale <n>', 'device pixels per px (default: 1)', numberFlag)
    .option('--color-scheme <name>', 'light (default) or dark')
    .option('--wait-for <selector>', 'matches once the page is ready')
    .option('--allow-missing-assets', 'capture the page even if a font or stylesheet did not load')
    .option('--timeout <seconds>', 'how long the page may take (default: 60)', numberFlag)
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
