// What the brief says of the pages to rebuild: their states, and what `capture` saved beside their screenshots.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readManifest } from '../../renderers/image/manifest.js';
import { describeState, type State } from '../model/states.js';
import type { Case, Project } from '../plan/case.js';
import { portable } from '../run/digests.js';
import { isUrl, statOrNothing } from '../system/files.js';
import { counted, decodeText, printable } from '../system/text.js';
import { bullets, code, paragraphs } from './markdown.js';

const MOST = { states: 24, outlineLines: 100 };

export async function materialsOf({ folder }: Project, cases: Case[]): Promise<string[]> {
  const oneOfEach = [...new Map(cases.toReversed().map((each) => [each.suite, each])).values()].reverse();
  const planned = [
    ...new Map(cases.flatMap(({ settings }) => settings.states ?? []).map((each) => [each.name, each])).values(),
  ];
  for (const { original } of oneOfEach.filter((each) => !isUrl(each.original))) {
    const has = async (name: string): Promise<boolean> => Boolean(await statOrNothing(join(original, name)));
    const hasOutline = await has('outline.md');
    const lines = [
      (await has('text.md')) && '`text.md` has its text and the names of its fonts. Copy the words from there.',
      (await has('assets')) &&
        '`assets/` has its fonts, images and drawings. Copy those that you use into the folder of your page, and load the fonts with `@font-face`.',
      (await has('assets')) &&
        (await has('assets.md')) &&
        '`assets.md` says where each of those stands, and how large.',
      (await has('tiles')) && '`tiles/` has tall screenshots in parts. Open those, since a viewer shrinks the whole.',
      hasOutline && '`outline.md` lists its headings, links, buttons, form fields and described images.',
    ];
    const found = (await readManifest(original).catch(() => undefined))?.states ?? [];
    if (!lines.some(Boolean) && found.length === 0) continue;
    const place = code(portable(original, folder));
    return [
      lines.some(Boolean) ? paragraphs(`Beside each page's screenshots, as in ${place}:`, bullets(lines)) : '',
      statesText(
        [...planned, ...found],
        found.length > 0 ? ` Those of ${place} are below, and each page's \`manifest.json\` has its own.` : '',
      ),
      hasOutline ? await outlineText(original, place) : '',
    ];
  }
  return [statesText(planned, '')];
}

function statesText(states: State[], where: string): string {
  if (states.length === 0) return '';
  const rest = states.length - MOST.states;
  return paragraphs(
    `A view such as ${code(`WIDTH+${states[0].name}`)} shows a state, and is judged by what that changes. A step finds its target by a Playwright selector, so your page needs the same roles and names.${where}`,
    bullets([
      ...states.slice(0, MOST.states).map((state) => `${code(state.name)}: ${code(describeState(state))}`),
      rest > 0 && `${counted(rest, 'more state')}.`,
    ]),
  );
}

/** All indented, so that the page's words stay text. */
async function outlineText(original: string, place: string): Promise<string> {
  const lines = printable(decodeText(await readFile(join(original, 'outline.md'))))
    .split(/\r?\n/)
    .filter(Boolean);
  const shown = lines.length > MOST.outlineLines ? [...lines.slice(0, MOST.outlineLines), '…'] : lines;
  return paragraphs(`The outline of ${place}:`, shown.map((line) => `    ${line.replace(/^ {4}/, '  ')}`).join('\n'));
}
