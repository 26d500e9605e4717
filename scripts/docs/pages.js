import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildProgram } from '#harness/cli/program.js';
import { CODES } from '#harness/model/codes.js';
import { configJsonSchema } from '#harness/plan/schema.js';
import { commandsText } from './commands.js';
import { code, described, table } from './markdown.js';
import { settingsText } from './settings.js';

const START = '<!-- generated: npm run docs -->';
const END = '<!-- /generated -->';

/** Each page as it should be: what is written by hand, with fresh tables between the markers. */
export async function generatedPages() {
  const tables = {
    commands: commandsText(await buildProgram()),
    settings: settingsText(configJsonSchema()),
    codes: codesText(CODES),
  };
  return Object.entries(tables).map(([name, generated]) => {
    const path = fileURLToPath(new URL(`../../docs/reference/${name}.md`, import.meta.url));
    const page = readFileSync(path, 'utf8');
    const [start, end] = [page.indexOf(START), page.indexOf(END)];
    if (start < 0 || end < start) throw new Error(`${path} lacks the markers ${START} and ${END}.`);
    return { name, path, text: `${page.slice(0, start)}${START}\n\n${generated}\n\n${page.slice(end)}` };
  });
}

export function codesText(groups) {
  const rowsOf = (codes) => Object.entries(codes).map(([name, line]) => [code(name), described(name, line)]);
  return Object.entries(groups)
    .map(([topic, codes]) => `## ${topic}\n\n${table(['', ''], rowsOf(codes))}`)
    .join('\n\n');
}
