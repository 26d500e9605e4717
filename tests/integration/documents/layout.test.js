import { StandardFonts } from 'pdf-lib';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { withHost } from '#renderers/host.js';
import { deckOf, edited, FONTS, fileWith, openOn, pdfOf, savedAs } from './helpers.js';

const plain = (alpha, width = 40, height = 20) =>
  sharp({ create: { width, height, channels: 4, background: { r: 0, g: 90, b: 200, alpha } } })
    .png()
    .toBuffer();

function layoutOf(path, options) {
  return withHost(async (host) => {
    const source = await openOn(host, path, options);
    try {
      const layout = await (await source.render('1')).layout();
      const words = layout.texts.flatMap((run) => run.words);
      return { ...layout, words, text: words.map((word) => word.text).join('|') };
    } finally {
      await source.close();
    }
  });
}

/** A page of 400 × 200 px and as many points, with Courier as /F, whose letters are 0.6 of its size wide. */
async function pageOf(content, form = '') {
  const pdf = await pdfOf(async (document) => {
    const { context } = document;
    const page = document.addPage([400, 200]);
    const Type1 = { Type: 'Font', Subtype: 'Type1', BaseFont: 'Courier' };
    const Font = {
      F: (await document.embedFont(StandardFonts.Courier)).ref,
      Odd: { ...Type1, Encoding: { Differences: [65, 'uniE001', 'nothing'] } },
    };
    const pictures = {
      Solid: (await document.embedPng(await plain(1))).ref,
      Clear: (await document.embedPng(await plain(0))).ref,
    };
    const Resources = { Font, XObject: pictures };
    const Form = context.register(context.stream(form, { Subtype: 'Form', BBox: [0, 0, 100, 50], Resources }));
    const ExtGState = { Faint: { ca: 0.05 }, Blend: { BM: 'Multiply' } };
    page.node.set(context.obj('Resources'), context.obj({ Font, ExtGState, XObject: { ...pictures, Form } }));
    page.node.set(context.obj('Contents'), context.register(context.flateStream(content)));
  });
  return layoutOf(fileWith('page.pdf', pdf), { width: 400 });
}

const line = (shown, before = '') => `BT /F 20 Tf 50 100 Td ${before} ${shown} ET `;
const REAL = line('(real text) Tj');
const boxOf = ({ x, y, width, height }) => [x, y, width, height].map(Math.round);
const graphicsOf = ({ graphics }) => graphics.map((each) => [each.kind, ...boxOf(each)]);

describe("a PDF's words", () => {
  test('have the boxes of their letters', async () => {
    const { words, texts } = await pageOf(REAL);
    expect(words.map(({ x, width }) => [x, width].map(Math.round))).toEqual([
      [50, 48],
      [110, 48],
    ]);
    expect(texts).toMatchObject([{ text: 'real text', decorations: [] }]);
  });

  test.each([
    ['a gap', line('[(re) -40 (al) -300 (text)] TJ'), 'real|text'],
    ['wide tracking', line('(real text) Tj', '6 Tc'), 'real|text'],
    ['digits that stand apart', line('(1234) Tj', '8 Tc'), '1|2|3|4'],
    ['a turn', line('(real text) Tj', '.7071 .7071 -.7071 .7071 50 20 Tm'), 'real|text'],
    ['letters without a meaning', `${line('(AB) Tj', '/Odd 20 Tf 0 40 Td')}${REAL}`, 'real|text'],
    ['a clip', `0 0 100 200 re W n ${REAL}`, 'real'],
    ['no paint', line('(real text) Tj', '3 Tr'), ''],
    ['a faint paint', `/Faint gs ${REAL}`, ''],
    ['a later picture', `${REAL} 400 0 0 200 0 0 cm /Solid Do`, ''],
    ['a later picture on one word', `${REAL} 104 0 0 200 0 0 cm /Solid Do`, 'text'],
    ['a later fill', `${REAL} 1 g 0 0 400 200 re f`, ''],
    ['an earlier picture', `q 400 0 0 200 0 0 cm /Solid Do Q ${REAL}`, 'real|text'],
    ['a clear picture', `${REAL} 400 0 0 200 0 0 cm /Clear Do`, 'real|text'],
    ['a blended picture', `${REAL} /Blend gs 400 0 0 200 0 0 cm /Solid Do`, 'real|text'],
  ])('with %s', async (_, content, text) => {
    expect((await pageOf(content)).text).toBe(text);
  });

  test("have the lines that end with them, and not a table's rule", async () => {
    const decorated = async (paths) =>
      (await pageOf(REAL + paths)).texts.map(({ text, decorations }) => [text, decorations]);
    expect(await decorated('50 97 48 1 re f 110 105 m 158 105 l S')).toEqual([
      ['real', ['underline']],
      ['text', ['line-through']],
    ]);
    expect(await decorated('10 97 380 1 re f')).toEqual([['real text', undefined]]);
    expect((await pageOf(`${REAL} 50 97 108 1 re f`)).graphics).toEqual([]);
  });
});

describe("a PDF's graphics", () => {
  test('are its pictures, rectangles and paths that touch, clipped and out of forms', async () => {
    const layout = await pageOf(
      `1 g 0 0 400 200 re f 0 g 10 170 30 20 re f 2 w 10 170 30 20 re S
      100 100 m 120 100 l 110 120 l f 120 100 m 140 100 l 130 130 l f 300 100 m 320 100 l 310 120 l f
      q 200 0 20 200 re W n 80 0 0 40 180 20 cm /Solid Do Q 2 0 0 2 0 0 cm /Form Do`,
      'q 20 0 0 10 5 5 cm /Solid Do Q 90 0 50 10 re f',
    );
    expect(graphicsOf(layout)).toEqual([
      ['box', 9, 9, 32, 22],
      ['drawing', 100, 70, 40, 30],
      ['drawing', 300, 80, 20, 20],
      ['picture', 200, 140, 20, 40],
      ['picture', 10, 170, 40, 20],
      ['box', 180, 180, 20, 20],
    ]);
  });

  test('stay few on a page of 100,000 paths', async () => {
    const dot = (_, at) =>
      `${at % 400} ${(at / 400) * 0.7} m ${(at % 400) + 0.2} ${(at / 400) * 0.7} l ${at % 400} ${(at / 400) * 0.7 + 0.1} l f`;
    const { graphics, text } = await pageOf(`${Array.from({ length: 100_000 }, dot).join('\n')} ${REAL}`);
    expect(graphics.length).toBeLessThanOrEqual(400);
    expect(text).toBe('real|text');
  });
});

describe('a slide', async () => {
  const data = `image/png;base64,${(await plain(1)).toString('base64')}`;
  const long = 'more words '.repeat(12).trim();
  const plainDeck = await deckOf((deck) => {
    const slide = deck.addSlide();
    const runs = [
      { text: 'Was ' },
      { text: '$20', options: { strike: 'sngStrike' } },
      { text: ' now ' },
      { text: 'free', options: { underline: { style: 'sng' } } },
    ];
    slide.addText(runs, { x: 1, y: 0.5, w: 8, h: 1, fontSize: 28 });
    slide.addText('loud', { x: 1, y: 1.5, w: 8, h: 0.5, fontSize: 27 });
    slide.addTable([['Cell', long]], { x: 1, y: 2, w: 8, h: 1 });
    slide.addImage({ data, x: 1, y: 4, w: 2, h: 1 });
    slide.slideNumber = { x: 9, y: 5 };
  });
  const deck = edited(plainDeck, { 'ppt/slides/slide1.xml': (xml) => xml.replace('sz="2700"', 'sz="2700" cap="all"') });

  test('that LibreOffice draws has words with their decorations, and graphics with their shapes', async () => {
    const { texts, graphics, elements, passages } = await layoutOf(fileWith('deck.pptx', deck), { fonts: [FONTS] });
    expect(texts.slice(0, 5).map(({ text, decorations }) => [text, ...decorations])).toEqual([
      ['Was'],
      ['$20', 'line-through'],
      ['now'],
      ['free', 'underline'],
      ['LOUD'],
    ]);
    const picture = graphics.find(({ kind }) => kind === 'picture');
    expect([boxOf(picture), elements[picture.element].source.kind]).toEqual([[96, 384, 192, 96], 'picture']);
    expect(passages).toBeUndefined();
  });

  test.each(['pptx', 'odp'])('of a .%s that a reference picture shows has passages without fields', async (format) => {
    const content = format === 'pptx' ? deck : await savedAs(format, deck);
    const layout = await layoutOf(
      fileWith(`deck.${format}`, content, { 'deck.reference/1.png': await plain(1, 960, 540) }),
    );
    expect(layout.passages.map(({ text }) => text)).toEqual(['Was $20 now free', 'LOUD', `Cell\n${long}`]);
    expect(graphicsOf(layout)).toEqual([['picture', 96, 384, 192, 96]]);
    expect(layout.texts).toEqual([]);
  });
});
