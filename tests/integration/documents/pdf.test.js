import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { degrees, PDFName, PDFOperator, PDFString, rgb, StandardFonts } from 'pdf-lib';
import { describe, expect, test } from 'vitest';
import { withHost } from '#renderers/host.js';
import { blocksPng } from '../../helpers/pictures.js';
import { ROOT } from '../../helpers/project.js';
import { colourAt, colouredPdf, countPixels, draw, FONTS, fileWith, openOn, pdfOf } from './helpers.js';

const RED = rgb(1, 0, 0);
const drawPdf = async (fill, options) => draw(fileWith('a.pdf', await pdfOf(fill)), options);
const inkOf = (pixels) => countPixels(pixels, (red) => red < 128);

/** A page that shows `shown` (a PDF string) in a font that it only names. */
function namingFont(font, shown) {
  return (document) => {
    const page = document.addPage([300, 100]);
    page.node.setFontDictionary(
      PDFName.of('F'),
      document.context.register(document.context.obj({ Type: 'Font', ...font })),
    );
    page.pushOperators(PDFOperator.of(`BT /F 40 Tf 20 30 Td ${shown} Tj ET`));
  };
}

describe('pages', () => {
  test('each has its own size at 96 px an inch, cropped and turned', async () => {
    const [plain, cropped, turned] = await drawPdf((document) => {
      const pages = [0, 1, 2].map(() => document.addPage([300, 150]));
      for (const page of pages) page.drawRectangle({ x: 30, y: 90, width: 30, height: 30, color: RED });
      pages[1].setCropBox(30, 45, 150, 75);
      pages[2].setRotation(degrees(90));
    });
    expect([plain, cropped, turned].map(({ name, frame }) => [name, frame.width, frame.height])).toEqual([
      ['1', 400, 200],
      ['2', 200, 100],
      ['3', 200, 400],
    ]);
    expect([colourAt(plain.pixels, 41, 41), colourAt(plain.pixels, 38, 38)]).toEqual(['#ff0000', '#ffffff']);
    expect(colourAt(cropped.pixels, 1, 1)).toBe('#ff0000');
    expect(colourAt(turned.pixels, 140, 60)).toBe('#ff0000');
  });

  test('"width" and "scale" size the picture, and the other side lends only its scale', async () => {
    const path = fileWith('a.pdf', await colouredPdf([[0, 0, 1]]));
    const [view] = await draw(path, { width: 320, scale: 2 });
    expect(view).toMatchObject({ frame: { width: 320, height: 180, scale: 2 }, picture: { width: 640, height: 360 } });
    await withHost(async (host) => {
      const source = await openOn(host, path);
      const { picture } = await source.render('1', { width: 100, height: 100, scale: 0.5 });
      expect(picture).toMatchObject({ width: 480, height: 270, scale: 0.5 });
      await expect(source.render('2')).rejects.toThrow(/has no view "2"/);
      await source.close();
    });
  });

  test('the backdrop shows where nothing is drawn, and pixels are opaque', async () => {
    const [{ pixels }] = await drawPdf((document) => document.addPage([30, 30]), { backdrop: '#123456' });
    expect([...pixels.data.subarray(0, 4)]).toEqual([0x12, 0x34, 0x56, 255]);
  });

  test('form fields and annotations are drawn in their colours', async () => {
    const [{ pixels }] = await drawPdf((document) => {
      const page = document.addPage([300, 150]);
      const field = document.getForm().createTextField('name');
      field.setText('Filled in');
      field.addToPage(page, { x: 15, y: 90, width: 200, height: 45, backgroundColor: RED, textColor: rgb(0, 0, 1) });
      const square = { Type: 'Annot', Subtype: 'Square', Rect: [15, 15, 60, 60], IC: [1, 1, 0], F: 4 };
      page.node.addAnnot(document.context.register(document.context.obj(square)));
    });
    expect([colourAt(pixels, 280, 25), colourAt(pixels, 50, 150)]).toEqual(['#ff0000', '#ffff00']);
    expect(countPixels(pixels, (red, _, blue) => red < 50 && blue > 200)).toBeGreaterThan(200);
  });

  test('text comes as one run for each line and style, where it is drawn', async () => {
    const [view] = await drawPdf(async (document) => {
      const page = document.addPage([300, 150]);
      page.setFont(await document.embedFont(StandardFonts.Helvetica));
      page.drawText('First line\nSecond line', { x: 30, y: 120, size: 15, lineHeight: 30 });
      page.drawText('Far cell', { x: 210, y: 90, size: 15 });
      page.pushOperators(PDFOperator.of('3 Tr'));
      page.drawText('Unseen', { x: 30, y: 30, size: 15 });
    });
    expect(view.texts.map(({ text }) => text)).toEqual(['First line', 'Second line', 'Far cell']);
    const { x, y, height } = view.texts[0];
    expect(x).toBeCloseTo(40, 0);
    expect([y < 26, y + height > 40, height < 30]).toEqual([true, true, true]);
  });
});

describe('fonts', () => {
  const latin = (name) => namingFont({ Subtype: 'TrueType', BaseFont: name, Encoding: 'WinAnsiEncoding' }, '(Hamburg)');
  const chinese = namingFont(
    {
      Subtype: 'Type0',
      BaseFont: 'STSong-Light',
      Encoding: 'UniGB-UCS2-H',
      DescendantFonts: [
        {
          Type: 'Font',
          Subtype: 'CIDFontType0',
          BaseFont: 'STSong-Light',
          CIDSystemInfo: { Registry: PDFString.of('Adobe'), Ordering: PDFString.of('GB1'), Supplement: 2 },
        },
      ],
    },
    '<56FE4E669986>',
  );

  test('one that is neither embedded nor available is named, until a fonts folder has it', async () => {
    const [without] = await drawPdf(latin('CorpusSans-Bold'));
    const [bold] = await drawPdf(latin('CorpusSans-Bold'), { fonts: [FONTS] });
    const [regular] = await drawPdf(latin('CorpusSans'), { fonts: [FONTS] });
    expect(without.warnings).toEqual([
      expect.stringMatching(/"CorpusSans" is neither embedded in .*a\.pdf nor available/),
    ]);
    expect(bold).toMatchObject({ warnings: [], fonts: ['CorpusSans'] });
    expect(inkOf(bold.pixels)).not.toBe(inkOf(without.pixels));
    expect(inkOf(bold.pixels)).toBeGreaterThan(inkOf(regular.pixels) * 1.3);
  });

  test('standard, installed and embedded fonts raise no warning', async () => {
    for (const name of ['Arial,Bold', 'TimesNewRomanPSMT', 'DejaVuSans']) {
      expect((await drawPdf(latin(name)))[0].warnings).toEqual([]);
    }
    const [card] = await draw(join(ROOT, 'corpus/pdf/library-card.pdf'));
    expect(card).toMatchObject({ warnings: [], fonts: ['CorpusArabic', 'CorpusCJK', 'CorpusHebrew', 'CorpusSans'] });
  });

  test('Chinese without its font is drawn in another Chinese font, with a warning', async () => {
    const [view] = await drawPdf(chinese, { fonts: [FONTS] });
    expect(view.warnings).toEqual([expect.stringContaining('"STSong"')]);
    expect(inkOf(view.pixels)).toBeGreaterThan(1000);
  });
});

const whole = readFileSync(join(ROOT, 'corpus/pdf/garden-report.pdf'));
const plain = await colouredPdf([[1, 0, 0]]);
const locked = await pdfOf((document) => {
  document.addPage();
  const [O, U] = ['o', 'u'].map((letter) => PDFString.of(letter.repeat(32)));
  const lock = document.context.obj({ Filter: 'Standard', V: 1, R: 2, P: -4, O, U });
  document.context.trailerInfo.Encrypt = document.context.register(lock);
});

test.each([
  ['empty', Buffer.alloc(0), /a\.pdf is empty/],
  ['cut in half', whole.subarray(0, whole.length / 2), /a\.pdf is truncated/],
  ['cut in a later revision', Buffer.concat([plain, Buffer.from('\n9 0 obj\n<<')]), /a\.pdf is truncated/],
  ['hollow', Buffer.from('%PDF-1.7\nnothing\n%%EOF'), /a\.pdf is truncated or damaged/],
  ['a picture', await blocksPng(), /a\.pdf is not a PDF: it is a PNG picture/],
  ['a sign-in page', Buffer.from('<!doctype html><h1>Sign in'), /not a PDF: it is an HTML page/],
  ['locked', locked, /a\.pdf is locked with a password/],
  ['too large to draw', await colouredPdf([[1, 0, 0]], [14_000, 14_000]), /past the limit of 180 megapixels/],
])('a file that is %s', async (_, content, message) => {
  await expect(draw(fileWith('a.pdf', content))).rejects.toMatchObject({
    name: 'SourceFault',
    message: expect.stringMatching(message),
  });
});
