import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withHost } from '#renderers/host.js';
import { openSource, sourceAt } from '#renderers/kinds.js';
import { DEFAULT_RENDER_OPTIONS } from '#renderers/options.js';
import { folderWith } from '../../helpers/project.js';
import { apiNode, exportPng, figFile, fileResponse, guid, layer, page } from './designs.js';

const SOLID = [{ type: 'SOLID' }];

async function layoutOf(content) {
  const name = typeof content === 'string' ? 'design.json' : 'design.fig';
  const folder = folderWith({ [name]: content, 'design.reference/Home.png': await exportPng(200, 100) });
  return withHost(async (host) => {
    const design = await openSource(sourceAt(join(folder, name), 'original'), DEFAULT_RENDER_OPTIONS, host);
    return (await design.render('Home')).layout();
  });
}

const node = (type, [x, y, ...size], more) =>
  apiNode('2:1', type, [x + 500, y + 500, ...size], { type, fills: SOLID, ...more });
const text = (characters, more, place = [10, 10, 80, 20]) => node('TEXT', place, { characters, ...more });
const layoutWith = (...children) =>
  layoutOf(JSON.stringify(fileResponse([apiNode('1:1', 'Home', [500, 500, 200, 100], { fills: SOLID, children })])));

test("a text layer's passage is whole, in its case and with its font", async () => {
  const long = 'word '.repeat(40).trim();
  const { passages, elements } = await layoutWith(
    text(long, { style: { fontFamily: 'Inter' } }),
    text('big sale', { style: { textCase: 'UPPER' } }),
    text("it's new", { style: { textCase: 'TITLE' } }),
    text('ab cd', { characterStyleOverrides: [0, 0, 0, 7, 7], styleOverrideTable: { 7: { textCase: 'UPPER' } } }),
  );
  expect(passages.map((each) => each.text)).toEqual([long, 'BIG SALE', "It's New", 'ab CD']);
  expect(passages[0]).toMatchObject({ x: 10, y: 10, width: 80, height: 20, font: 'Inter' });
  expect(elements[passages[0].element].source.kind).toBe('text');
});

test('text that does not show, or may not show whole, is no passage', async () => {
  const { passages } = await layoutWith(
    text('covered'),
    text('veiled', {}, [110, 10, 80, 20]),
    node('RECTANGLE', [0, 0, 100, 50]),
    node('RECTANGLE', [100, 0, 100, 50], { opacity: 0.5 }),
    text('hidden', { visible: false }),
    text('unfilled', { fills: [] }),
    text('outside', {}, [190, 10, 80, 20]),
    text('shortened', { style: { textTruncation: 'ENDING' } }),
    node('GROUP', [0, 0, 100, 50], { fills: [], opacity: 0.05, children: [text('faint')] }),
  );
  expect(passages.map((each) => each.text)).toEqual(['veiled']);
});

test('image fills, vectors and rectangles are graphics', async () => {
  const { graphics } = await layoutWith(
    node('RECTANGLE', [150, 0, 100, 50], { fills: [{ type: 'IMAGE' }] }),
    node('VECTOR', [0, 0, 10, 10]),
    node('FRAME', [20, 0, 10, 10]),
    node('FRAME', [40, 0, 10, 10], { fills: [] }),
  );
  expect(graphics.map(({ kind, x, width }) => [kind, x, width])).toEqual([
    ['picture', 150, 50],
    ['drawing', 0, 10],
    ['box', 20, 10],
  ]);
});

test("an instance in a .fig shows what its properties say, and not its component's defaults", async () => {
  const label = (characters, property, componentPropNodeField) =>
    layer('TEXT', characters, [0, 0, 60, 20], {
      fillPaints: SOLID,
      textData: { characters },
      textCase: 'UPPER',
      componentPropRefs: [{ defID: guid(property), componentPropNodeField }],
    });
  const button = layer('SYMBOL', 'Button', [0, 0, 60, 20], {
    id: 5,
    children: [label('Label', 70, 'TEXT_DATA'), label('Badge', 71, 'VISIBLE')],
  });
  const instance = (componentPropAssignments) =>
    layer('INSTANCE', 'Button', [0, 0, 60, 20], { symbolData: { symbolID: guid(5) }, componentPropAssignments });
  const children = [
    instance([
      { defID: guid(70), value: { textValue: { characters: 'Buy now' } } },
      { defID: guid(71), value: { boolValue: false } },
    ]),
    instance([]),
  ];
  const pages = [
    page([layer('FRAME', 'Home', [0, 0, 200, 100], { children })]),
    page([button], { internalOnly: true }),
  ];
  expect((await layoutOf(figFile(pages))).passages.map((each) => each.text)).toEqual(['BUY NOW', 'LABEL', 'BADGE']);
});
