import type { Command } from 'commander';
import { type BriefOptions, brief } from '../index.js';
import { asSettings } from './settings-flags.js';
import { type DefineCommand, numberFlag, printJson, withConfigFlag } from './shared.js';

export function withBudgetFlags(command: Command): Command {
  return asSettings(command, () =>
    command
      .option('--attempts <n>', 'the most attempts (default: 20)', numberFlag)
      .option('--minutes <n>', 'the most minutes (default: no limit)', numberFlag)
      .option('--stall <n>', 'the most attempts in a row without gain (default: 5)', numberFlag),
  );
}

export const define: DefineCommand = (command) => {
  withBudgetFlags(withConfigFlag(command))
    .option('--json', 'print the result as JSON, and nothing else')
    .action(async (flags: BriefOptions & { json?: boolean }) => {
      const text = await brief(flags);
      if (flags.json) printJson({ format: 1, brief: text });
      else process.stdout.write(text);
      process.exitCode = 0;
    });
};
