import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync, zipSync } from 'fflate';
import { beforeAll, describe, expect, test } from 'vitest';
import { ROOT } from '../../helpers/project.js';
import { colourAt, colouredPdf, deckOf, draw, edited, FONTS, fileWith, savedAs, textDeck } from './helpers.js';

const SLIDE = 'ppt/slides/slide1.xml';
const fontsNamedIn = ({ warnings }) => warnings.map((warning) => /^The font "(.*?)"/.exec(warning)?.[1]);

describe('every format', () => {
  const decks = {};
  beforeAll(async () => {
    const field = '<a:fld id="{5A1B0C2D-1111-2222-3333-444455556666}" type="datetime1"><a:t>3/4/2011</a:t></a:fld>';
    const place = '<a:xfrm><a:off x="900000" y="4000000"/><a:ext cx="3000000" cy="400000"/></a:xfrm>';
    const withFooter = (properties) => (xml) =>
      xml.replace(
        '</p:spTree>',
        `<p:sp><p:nvSpPr><p:cNvPr id="90" name="Date"/><p:cNvSpPr/><p:nvPr><p:ph type="dt" idx="10"/></p:nvPr></p:nvSpPr><p:spPr>${properties}</p:spPr><p:txBody><a:bodyPr/><a:p>${field}</a:p></p:txBody></p:sp>$&`,
      );
    decks.pptx = edited(await textDeck('', '(Hidden)', 'Third'), {
      [SLIDE]: withFooter(''),
      'ppt/slideLayouts/slideLayout1.xml': withFooter(place),
      'ppt/slideMasters/slideMaster1.xml': withFooter(place),
      'ppt/slides/slide3.xml': (xml) => xml.replace('</a:rPr>', '<a:latin typeface="Absent Grotesk"/></a:rPr>'),
    });
    decks.ppsx = edited(decks.pptx, {
      '[Content_Types].xml': (xml) => xml.replace('presentation.main', 'slideshow.main'),
    });
    decks.odp = edited(await savedAs('odp', decks.pptx), {
      'content.xml': (xml) => xml.replace(/<text:p\b[^>]*\/?>/, '<text:p><text:date>3/4/2011</text:date></text:p>$&'),
    });
    decks.ppt = await savedAs('ppt', decks.pptx);
  });

  test.each([
    ['pptx', '3/4/2011'],
    ['ppsx', '3/4/2011'],
    ['odp', '01/01/2000 3/4/2011'],
    ['ppt', '01/01/2000'],
  ])('%s keeps its numbers and hidden slides, freezes its date and names its missing font', async (extension, date) => {
    const views = await draw(fileWith(`a deck.${extension}`, decks[extension]), { fonts: [FONTS] });
    expect(views.map(({ name, hidden, text }) => [name, hidden, text])).toEqual([
      ['1', undefined, date],
      ['2', true, '(Hidden)'],
      ['3', undefined, 'Third'],
    ]);
    expect(views.map(fontsNamedIn)).toEqual([[], [], ['Absent Grotesk']]);
    expect(views[1]).toMatchObject({
      frame: { width: 960, height: 540, scale: 1 },
      picture: { width: 960, height: 540 },
      fonts: ['CorpusSans'],
      renderer: expect.stringMatching(/^LibreOffice \d+\.\d+\.\d+, a stand-in for PowerPoint$/),
    });
  });

  test.each(['pptx', 'odp', 'ppt'])('a truncated %s is a fault', async (extension) => {
    for (const share of [0.1, 0.5, 0.98]) {
      const cut = decks[extension].subarray(0, Math.floor(decks[extension].length * share));
      await expect(draw(fileWith(`a.${extension}`, cut))).rejects.toThrow(/a\.\w+ is truncated or damaged/);
    }
  });

  test('locked decks are faults', async () => {
    const { default: CFB } = await import('cfb');
    const container = CFB.utils.cfb_new();
    CFB.utils.cfb_add(container, 'EncryptedPackage', Buffer.alloc(5000, 7));
    const ppt = Buffer.from(decks.ppt);
    ppt.writeUInt32LE(0xf3d1c4df, ppt.indexOf(Buffer.from('5fc091e3', 'hex')));
    const odp = edited(decks.odp, {
      'META-INF/manifest.xml': (xml) => xml.replace('</manifest:manifest>', '<manifest:encryption-data/>$&'),
    });
    for (const [name, content] of Object.entries({
      'a.pptx': CFB.write(container, { type: 'buffer' }),
      'a.ppt': ppt,
      'a.odp': odp,
    })) {
      await expect(draw(fileWith(name, content))).rejects.toThrow(`${name} is locked with a password`);
    }
  });
});

describe('fonts', () => {
  test("the theme's fonts are named where text uses them, and only there", async () => {
    const deck = await deckOf((slides) => {
      slides.theme = { headFontFace: 'Absent Display', bodyFontFace: 'Absent Text' };
      const title = {
        placeholder: { options: { name: 'top', type: 'title', x: 1, y: 1, w: 8, h: 1 }, text: 'Prompt' },
      };
      slides.defineSlideMaster({ title: 'Titled', objects: [title] });
      slides.addSlide({ masterName: 'Titled' }).addText('Heading', { placeholder: 'top' });
      slides.addSlide().addText('Body', { x: 1, y: 1, w: 8, h: 1 });
      slides
        .addSlide()
        .addText('Own', { x: 1, y: 1, w: 8, h: 1, fontFace: 'Corpus Sans' })
        .addNotes('In the theme font');
      const series = [{ name: 'A', labels: ['x'], values: [1] }];
      slides.addSlide().addChart('bar', series, { catAxisLabelFontFace: 'Absent Axis', valAxisHidden: true });
    });
    const views = await draw(fileWith('a.pptx', deck), { fonts: [FONTS] });
    expect(views.map(fontsNamedIn)).toEqual([['Absent Display'], ['Absent Text'], [], ['Absent Axis']]);
  });

  test('an embedded font is used', async () => {
    const font = readFileSync(join(FONTS, 'CorpusSans-Regular.ttf'));
    const header = Buffer.alloc(96);
    for (const [index, value] of [header.length + font.length, font.length, 0x10000].entries())
      header.writeUInt32LE(value, index * 4);
    header.writeUInt16LE(0x504c, 34);
    const relation =
      '<Relationship Id="font" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/font" Target="fonts/1.fntdata"/>';
    const list =
      '<p:embeddedFontLst><p:embeddedFont><p:font typeface="Corpus Sans"/><p:regular r:id="font"/></p:embeddedFont></p:embeddedFontLst>';
    const deck = edited(await textDeck('Embedded'), {
      'ppt/fonts/1.fntdata': Buffer.concat([header, font]),
      'ppt/_rels/presentation.xml.rels': (xml) => xml.replace('</Relationships>', `${relation}$&`),
      'ppt/presentation.xml': (xml) => xml.replace('<p:defaultTextStyle', `${list}$&`),
    });
    expect(await draw(fileWith('a.pptx', deck))).toMatchObject([{ fonts: ['CorpusSans'], warnings: [] }]);
  });
});

test('graphics that a slide or its layout hides are not drawn, in groups either', async () => {
  const group = (text) => (xml) => {
    const frame = '<a:off x="900000" y="3000000"/><a:ext cx="3000000" cy="400000"/>';
    const shape = `<p:sp><p:nvSpPr><p:cNvPr id="91" name=""/><p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr><a:xfrm>${frame}</a:xfrm><a:prstGeom prst="rect"/></p:spPr><p:txBody><a:bodyPr/><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
    const transform = `<a:xfrm>${frame}${frame.replace('off', 'chOff').replace('ext', 'chExt')}</a:xfrm>`;
    return xml.replace(
      '</p:spTree>',
      `<p:grpSp><p:nvGrpSpPr><p:cNvPr id="90" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr>${transform}</p:grpSpPr>${shape}</p:grpSp>$&`,
    );
  };
  const plain = await deckOf((slides) => {
    for (const title of ['A', 'B']) slides.defineSlideMaster({ title, background: { color: '00FF00' } });
    for (const masterName of ['A', 'A', 'B', 'A']) slides.addSlide({ masterName });
  });
  const hiding = edited(plain, {
    'ppt/slideMasters/slideMaster1.xml': group('M'),
    'ppt/slideLayouts/slideLayout2.xml': group('A'),
    'ppt/slideLayouts/slideLayout3.xml': (xml) => group('B')(xml).replace('<p:sldLayout ', '$&showMasterSp="0" '),
    'ppt/slides/slide2.xml': (xml) => xml.replace('<p:sld ', '$&showMasterSp="0" '),
  });
  const views = await draw(fileWith('a.pptx', hiding));
  expect(views.map(({ text }) => text.match(/\w/g)?.sort().join('') ?? '')).toEqual(['AM', '', 'B', 'AM']);
  expect(views.map(({ pixels }) => colourAt(pixels, 5, 5))).toEqual(Array(4).fill('#00ff00'));
});

const deck = await textDeck('One');
const outline = (change) => edited(deck, { 'ppt/presentation.xml': change });

test.each([
  ['empty', Buffer.alloc(0), /a\.pptx is empty/],
  ['a PDF', await colouredPdf([[1, 1, 1]]), /a\.pptx is not a deck: it is a PDF/],
  ['text', Buffer.from('Not found'), /a\.pptx is not a deck: it is plain text/],
  ['another zip', zipSync({ 'a.txt': Buffer.from('a') }), /zip archive with no presentation/],
  ['a Word file', outline(() => '<document/>'), /zip archive with no presentation/],
  ['without slides', outline((xml) => xml.replace(/<p:sldId .*?>/, '')), /has no slides/],
  ['without a size', outline((xml) => xml.replace(/sldSz cx="\d+"/, 'sldSz cx="0"')), /slides have no size/],
  ['short of a slide', edited(deck, { [SLIDE]: null }), /it lacks "ppt\/slides\/slide1.xml"/],
  ['broken inside', edited(deck, { [SLIDE]: (xml) => xml.slice(0, -200) }), /slide1.xml" in it is not XML/],
])('a file that is %s', async (_, content, message) => {
  await expect(draw(fileWith('a.pptx', content))).rejects.toMatchObject({
    name: 'SourceFault',
    message: expect.stringMatching(message),
  });
});

test.each(['quarterly-review', 'product-tour', 'world-scripts'])(
  'the corpus deck %s names only bundled fonts',
  (name) => {
    const parts = Object.entries(unzipSync(readFileSync(join(ROOT, `corpus/slides/${name}.pptx`))));
    const drawn = parts.filter(([part]) => /^ppt\/(slides|charts)\/\w+\.xml$/.test(part));
    const faces = drawn.flatMap(([, xml]) => strFromU8(xml).match(/(?<=typeface=")[^"+]+/g) ?? []);
    expect([...new Set(faces.map((face) => face.split(' ')[0]))]).toEqual(['Corpus']);
  },
);
