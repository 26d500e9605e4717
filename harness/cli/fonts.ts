import {
  EXIT_CODES,
  type FontsOptions,
  type FontsResult,
  fonts,
  formatTable,
  type ListedFont,
  oneLine,
} from '../index.js';
import {
  type DefineCommand,
  interruption,
  type OutputFlags,
  print,
  printError,
  printJson,
  withConfigFlag,
} from './shared.js';

export const define: DefineCommand = (command) => {
  withConfigFlag(command)
    .option('--install', "put the missing open fonts into the project's fonts folder, from the npm registry")
    .option('--json', 'print the list as JSON, and nothing else')
    .action(async ({ config, install, json }: OutputFlags & FontsOptions) => {
      const result = await fonts({ config, install, signal: interruption() });
      if (json) printJson(result);
      else {
        print(formatFonts(result));
        const faults = [
          ...result.unread.map(({ id, message }) => `${id}: ${message}`),
          ...result.errors.map(({ message }) => message),
        ];
        for (const fault of faults) printError(oneLine(fault));
      }
      process.exitCode = EXIT_CODES[result.status];
    });
};

function formatFonts({ fonts: listed, installed, errors, notes }: FontsResult): string {
  const rows = listed.map((font) =>
    [font.family, String(font.views.length), stateOf(font), offerOf(font)].map(oneLine),
  );
  const missing = listed.filter(({ state }) => state === 'missing');
  return [
    listed.length > 0
      ? formatTable(['font', 'views', 'state', 'can be installed'], rows, process.stdout.columns)
      : 'No fonts were found in decks, PDFs or designs. A run lists those that pages lack.',
    ...installed.map(({ family, folder }) => oneLine(`Installed ${family} in ${folder}/.`)),
    ...notes.map(oneLine),
    ...(errors.length === 0 && missing.some((font) => font.package)
      ? ['Run "fidelity fonts --install" to get those that can be installed.']
      : []),
    ...(missing.some((font) => font.package === null)
      ? [
          'For a font that cannot be installed, put its TTF or OTF files in a "fonts" folder, or name another in "fontSubstitutes".',
        ]
      : []),
  ].join('\n');
}

function stateOf({ state, substitute }: ListedFont): string {
  return {
    embedded: 'embedded',
    folder: 'in a fonts folder',
    installed: 'installed',
    'built-in': 'built into PDFium',
    twin: `drawn in its twin ${substitute}`,
    chosen: `drawn in ${substitute}, by fontSubstitutes`,
    missing: substitute ? `MISSING, drawn in ${substitute}` : 'MISSING',
  }[state];
}

function offerOf({ state, family, package: found }: ListedFont): string {
  if (state !== 'missing') return '';
  if (!found) return found === null ? 'no' : 'unknown';
  return found.family === family ? 'yes' : `yes, as ${found.family}`;
}
