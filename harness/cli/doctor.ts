import { type Checkup, type DoctorOptions, describeMissingFont, describeViews, doctor, oneLine } from '../index.js';
import { type DefineCommand, interruption, type OutputFlags, print, printJson, withConfigFlag } from './shared.js';

export const define: DefineCommand = (command) => {
  withConfigFlag(command)
    .option('--install', 'first install a current LibreOffice for this user (Debian 12 and Ubuntu 24.04)')
    .option('--json', 'print the findings as JSON, and nothing else')
    .action(async ({ config, install, json }: OutputFlags & DoctorOptions) => {
      const checkup = await doctor({ config, install, signal: interruption() });
      if (json) printJson(checkup);
      else print(formatCheckup(checkup));
      process.exitCode = checkup.status === 'pass' ? 0 : 2;
    });
};

function formatCheckup({ findings, missingFonts, unread }: Checkup): string {
  const width = Math.max(...findings.map(({ name }) => oneLine(name).length));
  const lines = findings.flatMap(({ name, purpose, isThere, isNeeded, detail, code, remedy }) => {
    const state = code === 'outdated' ? 'outdated' : isThere ? 'ok' : isNeeded ? 'MISSING' : 'absent';
    const line = `${state.padEnd(8)} ${oneLine(name).padEnd(width)}  ${oneLine(`for ${purpose}: ${detail}`)}`;
    return remedy ? [line, `${' '.repeat(width + 11)}${remedy}`] : [line];
  });
  const missing = findings.filter(({ isThere, isNeeded }) => isNeeded && !isThere).map(({ name }) => oneLine(name));
  const fonts = missingFonts.flatMap((font) => [describeMissingFont(font), `  ${describeViews(font)}`]);
  const section = (title: string, items: string[]): string[] =>
    items.length > 0 ? ['', title, ...items.map((item) => `  ${item}`)] : [];
  return [
    ...lines,
    ...section('Missing fonts', fonts),
    ...section(
      'Not checked for fonts',
      unread.map(({ id, message }) => oneLine(`${id}: ${message}`)),
    ),
    '',
    missing.length > 0 ? `Missing: ${missing.join(', ')}.` : 'All that is needed is there.',
  ].join('\n');
}
