import { strFromU8, unzipSync } from 'fflate';
import PptxGenJS from 'pptxgenjs';
import { expect, test } from 'vitest';
import { readFrames } from '#renderers/figma/design.js';
import { Archive } from '#renderers/slides/archive.js';
import { layoutOfSlide } from '#renderers/slides/layout.js';
import { odpDeck } from '#renderers/slides/odp.js';
import { pptxDeck } from '#renderers/slides/pptx.js';
import { openZip, writeZip } from '#renderers/zip.js';
import { apiNode, figFile, guid, layer, page } from '../../integration/figma/designs.js';

const archiveOf = (parts) => new Archive(openZip(writeZip(Object.entries(parts)), 'a'), 'a');
const boxOf = ({ x, y, width, height }) => [x, y, width, height].map((length) => Math.round(length / 2) * 2 + 0);
const emu = (points) => points * 12_700;
const place = ([x, y, width, height], off = 'off', ext = 'ext') =>
  `<a:${off} x="${emu(x)}" y="${emu(y)}"/><a:${ext} cx="${emu(width)}" cy="${emu(height)}"/>`;
const rectangle = (name, box, more = '') =>
  `<p:sp><p:nvSpPr><p:cNvPr id="9" name="${name}" ${more}/></p:nvSpPr><p:spPr><a:xfrm>${place(box)}</a:xfrm><a:ln w="1"/><a:solidFill/></p:spPr></p:sp>`;

async function outline() {
  const deck = new PptxGenJS();
  const title = { placeholder: { options: { name: 'top', type: 'title', x: 1, y: 0.5, w: 8, h: 1 }, text: 'Prompt' } };
  deck.defineSlideMaster({
    title: 'Titled',
    objects: [title, { rect: { x: 0, y: 5, w: 10, h: 0.5, fill: { color: '003366' } } }],
  });
  for (const _ of [1, 2])
    deck.addSlide({ masterName: 'Titled' }).addText('Heading', { placeholder: 'top', fontFace: 'Brand' });
  deck
    .addSlide()
    .addChart('pie', [{ name: 'A', labels: ['x'], values: [1] }], { x: 1, y: 1, w: 2, h: 2, objectName: 'Sales' })
    .addTable([['a', 'b']], { x: 4, y: 1, colW: [1, 2], rowH: 1 });
  const parts = unzipSync(await deck.write({ outputType: 'nodebuffer' }));
  const edit = (name, change) => Object.assign(parts, { [name]: change(strFromU8(parts[name])) });
  const group = `<p:grpSp><p:nvGrpSpPr><p:cNvPr id="8" name="Turned"/></p:nvGrpSpPr><p:grpSpPr><a:xfrm rot="5400000">${place([100, 200, 200, 100])}${place([0, 0, 100, 50], 'chOff', 'chExt')}</a:xfrm></p:grpSpPr>${rectangle('Corner', [0, 0, 20, 10])}${rectangle('Unseen', [0, 0, 9, 9], 'hidden="1"')}</p:grpSp>`;
  edit('ppt/slides/slide1.xml', (xml) =>
    xml.replace(/<p:spPr>.*?<\/p:spPr>/s, '<p:spPr/>').replace('</p:spTree>', `${group}$&`),
  );
  edit('ppt/slides/slide2.xml', (xml) => xml.replace('<p:sld ', '<p:sld showMasterSp="0" '));
  return pptxDeck(archiveOf(parts)).outline();
}

test("a slide's shapes have their kind, part and true box", async () => {
  const { slides } = await outline();
  expect(slides[0].shapes.map(({ kind, box, parent }) => [kind, boxOf(box), parent])).toEqual([
    ['background', [0, 0, 720, 406], -1],
    ['master graphic', [0, 360, 722, 38], -1],
    ['title', [72, 36, 576, 72], -1],
    ['group', [150, 150, 100, 200], -1],
    ['shape', [230, 150, 20, 40], 3],
  ]);
  expect(slides[0]).toMatchObject({ layout: 'Titled', shapes: { 1: { part: 'ppt/slideLayouts/slideLayout2.xml' } } });
  expect(slides[1].shapes.map(({ kind }) => kind)).toEqual(['background', 'title']);
  expect(slides[2].shapes.slice(1)).toMatchObject([
    { kind: 'chart', name: 'Sales', type: 'pieChart', part: expect.stringMatching(/^ppt\/charts\/chart\d+\.xml$/) },
    { kind: 'table', text: 'a b', box: { x: 288, width: 216, height: 72 } },
  ]);
});

test('text belongs to the shape with its words, which grows to hold it and names its missing font', async () => {
  const { slides, size } = await outline();
  const run = { text: 'HEADING', x: 100, y: 140, width: 80, height: 20 };
  const { elements, texts } = layoutOfSlide(
    slides[0],
    size,
    { width: 960, height: 540 },
    { texts: [{ ...run, y: 136 }] },
    ['Brand'],
  );
  expect(texts[0].element).toBe(2);
  expect(elements[2]).toMatchObject({
    x: 96,
    y: 48,
    height: 108,
    source: { layout: 'Titled', missingFonts: ['Brand'] },
  });
});

test('a table grows with turned text that runs out of it letter by letter', async () => {
  const { slides, size } = await outline();
  const letters = [230, 190, 202, 214].map((y) => ({ text: 'a', x: 400, y, width: 30, height: 12 }));
  const { elements } = layoutOfSlide(slides[2], size, { width: 960, height: 540 }, { texts: letters }, []);
  expect(elements[2]).toMatchObject({ y: 96, height: 146 });
});

test("an OpenDocument slide's shapes have their kind and true box", () => {
  const spaces = 'xmlns:o="o" xmlns:d="d"';
  const frame = (attributes, content) => `<d:frame d:width="100pt" d:height="20pt" ${attributes}>${content}</d:frame>`;
  const [{ shapes }] = odpDeck(
    archiveOf({
      mimetype: 'application/vnd.oasis.opendocument.presentation',
      'styles.xml': `<o:s ${spaces}><o:page-layout o:name="P"><o:page-layout-properties o:page-width="10in" o:page-height="5in"/></o:page-layout><o:master-page o:name="M" o:page-layout-name="P">${frame('', '<d:image/>')}${frame('d:class="title"', '')}</o:master-page></o:s>`,
      'content.xml': `<o:c ${spaces}><o:body><o:presentation><d:page>${frame('d:class="title" d:x="1in" d:y="1in"', '<d:text-box><d:p>Hi</d:p></d:text-box>')}<d:g>${frame('d:transform="rotate (-1.5708) translate (200pt 100pt)"', '<d:image/>')}</d:g></d:page></o:presentation></o:body></o:c>`,
    }),
  ).outline().slides;
  expect(shapes.slice(1).map(({ kind, box }) => [kind, boxOf(box)])).toEqual([
    ['master graphic', [0, 0, 100, 20]],
    ['title', [72, 72, 102, 22]],
    ['picture', [180, 100, 20, 100]],
  ]);
});

const layersOf = async (content, path) =>
  (await readFrames(content, path))[0]
    .elements()
    .map((each) => [each.source.id, each.source.type, each.source.kind, boxOf(each)]);

test("a response's layers lie in their frame, clipped and masked", async () => {
  const children = [
    apiNode('1:2', 'Photo', [180, 60, 40, 20], { type: 'RECTANGLE', fills: [{ type: 'IMAGE' }] }),
    apiNode('1:3', 'Unseen', [100, 50, 9, 9], { visible: false }),
    apiNode('1:4', 'Mask', [110, 50, 10, 10], { type: 'ELLIPSE', isMask: true }),
    apiNode('1:5', 'Label', [100, 50, 60, 20], { type: 'TEXT', characters: 'Hi' }),
  ];
  expect(
    await layersOf(Buffer.from(JSON.stringify(apiNode('1:1', 'A', [100, 50, 100, 60], { children }))), 'a.json'),
  ).toEqual([
    ['1:1', 'FRAME', 'frame', [0, 0, 100, 60]],
    ['1:2', 'RECTANGLE', 'picture', [80, 10, 20, 20]],
    ['1:5', 'TEXT', 'text', [10, 0, 10, 10]],
  ]);
});

test("a .fig's instance has its component's layers, under the ids of the API", async () => {
  const component = layer('SYMBOL', 'Dot', [0, 0, 20, 20], {
    id: 5,
    children: [layer('ELLIPSE', 'E', [2, 2, 8, 8], { id: 6 })],
  });
  const derivedSymbolData = [{ guidPath: { guids: [guid(6)] }, size: { x: 12, y: 12 } }];
  const instance = layer('INSTANCE', 'One', [30, 10, 20, 20], {
    id: 2,
    symbolData: { symbolID: guid(5) },
    derivedSymbolData,
  });
  const file = figFile([page([layer('FRAME', 'A', [500, 500, 100, 60], { id: 1, children: [instance] }), component])]);
  expect((await layersOf(file, 'a.fig')).slice(1)).toEqual([
    ['1:2', 'INSTANCE', 'instance', [30, 10, 20, 20]],
    ['I1:2;1:6', 'ELLIPSE', 'shape', [32, 12, 12, 12]],
  ]);
});
