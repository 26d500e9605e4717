import { formatHoldoutStatus, holdoutStatus, printable, type RotateOptions, rotateHoldout } from '../index.js';
import { type DefineCommand, numberFlag, type OutputFlags, print, printJson, withConfigFlag } from './shared.js';

const JSON_HELP = 'print the result as JSON, and nothing else';

export const define: DefineCommand = (command) => {
  withConfigFlag(command.command('status'))
    .description('say how much is still hidden, what is spent, and how often it was looked at')
    .option('--json', JSON_HELP)
    .action(async ({ json, config }: OutputFlags & RotateOptions) => {
      const status = await holdoutStatus({ config });
      if (json) printJson(status);
      else print(formatHoldoutStatus(status));
      process.exitCode = 0;
    });
  withConfigFlag(command.command('rotate'))
    .description('move what is spent into the corpus, and draw new widths')
    .option('--draw <n>', 'draw widths until each suite of pages has this many held out', numberFlag)
    .option('--json', JSON_HELP)
    .action(async ({ json, ...options }: OutputFlags & RotateOptions) => {
      const rotation = await rotateHoldout(options);
      if (json) printJson(rotation);
      else print(printable(rotation.message));
      process.exitCode = 0;
    });
};
