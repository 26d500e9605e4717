import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import {
  column,
  fileOf,
  fill,
  gradient,
  node,
  padding,
  row,
  shadow,
  text,
} from '../../../scripts/make-designs-nodes.js';
import { fidelity } from '../../helpers/in-process.js';
import { boxesPng } from '../../helpers/pictures.js';
import { folderWith, ROOT, writeFiles } from '../../helpers/project.js';

const CONVERTER = join(ROOT, 'examples/converters/figma-html');
const PHOTO = { fills: [{ type: 'IMAGE', scaleMode: 'FILL', imageRef: 'ab12' }] };
const STORY = 'The ferry leaves the northern pier twice a day and calls at every island on its way';

function card(name, index) {
  const story = text(STORY, 14, '#334155');
  const isRaised = index % 2 === 0;
  return column(
    name,
    [200, 'hug'],
    { ...fill('#ffffff'), ...padding(12), itemSpacing: 10, ...(isRaised && shadow(6, 12)) },
    [
      node('RECTANGLE', `${name} cover`, ['fill', 80], index < 3 ? PHOTO : gradient('#2563eb', '#7c3aed')),
      text(name, 18, '#0f172a', { bold: true }),
      { ...story, name: `${name} story`, style: { ...story.style, textTruncation: 'ENDING', maxLines: 1 } },
      node('RECTANGLE', `${name} gauge`, [60 + 20 * index, 24], fill('#16a34a')),
      text(`From ${9 + index} euros`, 14, '#64748b'),
    ],
  );
}

const cards = (names, from) =>
  row(
    'Cards',
    ['hug', 'hug'],
    { itemSpacing: 40 },
    names.map((name, index) => card(name, from + index)),
  );
const DESIGN = fileOf('Trips', [
  column('Trips', [760, 620], { ...fill('#f1f5f9'), ...padding(36), itemSpacing: 48 }, [
    cards(['Arran', 'Bute', 'Coll'], 0),
    cards(['Eigg', 'Gigha', 'Islay'], 3),
  ]),
]);

let folder;
const checked = async () => (await fidelity(folder, ['run', '--json', '--no-cache'])).report;

// The whole converter's own picture is the reference, so each run below has one bug.
beforeAll(async () => {
  const designs = { originals: '*.json', convert: [process.execPath, 'converter/convert.js', '{original}', '{out}'] };
  folder = folderWith({
    'fidelity.config.json': { fonts: [join(ROOT, 'fonts')], suites: { designs } },
    'package.json': { type: 'module' },
    'corpus/trips.json': DESIGN,
    'corpus/trips.reference/Trips.png': await boxesPng([], { width: 760, height: 620 }),
    'images/ab12': await boxesPng(
      [
        [20, 60, 120, 90, '#b45309'],
        [170, 40, 110, 130, '#0e7490'],
      ],
      { background: '#fde68a' },
    ),
  });
  cpSync(CONVERTER, join(folder, 'converter'), { recursive: true });
  const [{ images }] = (await checked()).results;
  cpSync(join(folder, 'reports/latest', images.candidate), join(folder, 'corpus/trips.reference/Trips.png'));
});

test.each([
  [
    'effects.DROP_SHADOW',
    'node.effects = []',
    'Layers with a shadow (effects.DROP_SHADOW) look different around their edges',
  ],
  [
    'fills.IMAGE',
    "node.fills = node.fills.filter(({ type }) => type !== 'IMAGE')",
    'Layers that are filled with an image (fills.IMAGE) are not drawn',
  ],
  [
    'style.textTruncation',
    'delete node.style?.textTruncation',
    /^Texts that end in an ellipsis where they do not fit \(style.textTruncation: ENDING\) show words/,
  ],
  [
    'fills.GRADIENT_LINEAR',
    "node.fills = node.fills.filter(({ type }) => type !== 'GRADIENT_LINEAR')",
    /are not drawn$/,
  ],
  [
    'style.fontWeight',
    'delete node.style?.fontWeight',
    'Runs with a font weight (style.fontWeight: 700) are too light',
  ],
  ['itemSpacing', 'node.itemSpacing = 0', /after a gap of an auto layout/],
])('the example converter without %s', async (feature, edit, hint) => {
  const source = readFileSync(join(CONVERTER, 'html.js'), 'utf8');
  writeFileSync(join(folder, 'converter/html.js'), source.replace(/function element\(.*\{/, `$& ${edit};`));
  const { causes, results } = await checked();
  expect(causes[0]).toMatchObject({ feature, hint: typeof hint === 'string' ? hint : expect.stringMatching(hint) });
  expect(causes[0].cost).toBeGreaterThan(0.7 * results[0].score);
  expect(causes[0].examples[0].source).toMatchObject({
    file: 'trips.json',
    node: expect.stringMatching(/^1:\d+$/),
    excerpt: expect.stringMatching(/^\{"/),
  });
  expect([...causes, ...results[0].regions].map(({ hint }) => hint).join('\n')).not.toMatch(/\bdiv\b/);
});

test('a page that someone wrote keeps its causes in CSS', async () => {
  const html =
    '<body style="margin:0;background:#f1f5f9"><h1 style="margin:140px 48px;font:bold 30px \'Corpus Sans\'">Arran</h1>';
  const suites = { designs: { originals: '*.json', candidate: 'site/index.html' } };
  writeFiles(folder, { 'fidelity.config.json': { fonts: [join(ROOT, 'fonts')], suites }, 'site/index.html': html });
  const { causes, features } = await checked();
  expect(causes.filter(({ feature }) => feature)).toEqual([]);
  expect(features).toBeUndefined();
});
