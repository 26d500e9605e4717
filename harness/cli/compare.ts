import { compare, type SettingsInput } from '../index.js';
import { type IgnoreFlags, settingsOf, withRenderFlags, withVerdictFlags } from './settings-flags.js';
import { type CheckFlags, type DefineCommand, printReport, withCheckFlags, withCheckOptions } from './shared.js';

export const define: DefineCommand = (command) => {
  withRenderFlags(withVerdictFlags(withCheckFlags(command)))
    .argument('<original>', 'a picture, folder of pictures, page, SVG, URL, PDF, deck or Figma file')
    .argument('<candidate>', 'what was made of it')
    .option('--fixes', 'try CSS fixes, and write those that work as a patch')
    .action(async (original: string, candidate: string, flags: CheckFlags & IgnoreFlags & SettingsInput) => {
      const { json: _json, all: _all, ...settings } = flags;
      const report = await withCheckOptions(flags, (options) =>
        compare(original, candidate, { ...settingsOf(settings), ...options }),
      );
      printReport(report, flags);
    });
};
