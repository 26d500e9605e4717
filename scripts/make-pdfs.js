// Writes the PDFs of corpus/pdf and holdout/pdf. All names and figures in them are made up.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import fontkit from '@pdf-lib/fontkit';
import * as pdf from 'pdf-lib';
import { COLOURS, ICONS, landscapeJpeg } from './make-decks-art.js';

const A5 = [420, 594];
const channels = (hex) => [0, 2, 4].map((at) => Number.parseInt(hex.slice(at, at + 2), 16) / 255);
const colour = (name) => pdf.rgb(...channels(COLOURS[name] ?? name));

/** Draws on a new page, in points from its top left corner. */
function sheet({ document, fonts }, size = A5) {
  const page = document.addPage(size);
  const up = (y) => size[1] - y;
  const text = (words, x, y, { font = 'Sans-Regular', size: points = 10, ink = 'ink', right = false, wrap } = {}) => {
    const face = fonts[font];
    const left = right ? x - face.widthOfTextAtSize(words, points) : x;
    page.drawText(words, {
      x: left,
      y: up(y),
      font: face,
      size: points,
      color: colour(ink),
      maxWidth: wrap,
      lineHeight: points * 1.5,
    });
  };
  const box = (x, y, width, height, fill) =>
    page.drawRectangle({ x, y: up(y + height), width, height, color: colour(fill) });
  return {
    page,
    text,
    box,
    heading: (words, x, y, ink) => text(words, x, y, { font: 'Sans-Bold', size: 22, ink }),
    icon: (name, x, y, fill) =>
      page.drawSvgPath(`M${ICONS[name].replaceAll(' ', 'L')}Z`, { x, y: up(y), color: colour(fill) }),
    picture: async (jpeg, x, y, width) =>
      page.drawImage(await document.embedJpg(new Uint8Array(jpeg)), {
        x,
        y: up(y + width / 1.5),
        width,
        height: width / 1.5,
      }),
    banner(height, from, to) {
      const blend = { FunctionType: 2, Domain: [0, 1], C0: channels(COLOURS[from]), C1: channels(COLOURS[to]), N: 1 };
      const shading = { ShadingType: 2, ColorSpace: 'DeviceRGB', Coords: [0, 0, size[0], 0], Function: blend };
      page.node.normalizedEntries().Resources.set(pdf.PDFName.of('Shading'), document.context.obj({ Banner: shading }));
      const paint = pdf.PDFOperator.of('sh', [pdf.PDFName.of('Banner')]);
      const clip = [pdf.rectangle(0, up(height), size[0], height), pdf.clip(), pdf.endPath()];
      page.pushOperators(pdf.pushGraphicsState(), ...clip, paint, pdf.popGraphicsState());
    },
    table(rows, x, y, width) {
      for (const [line, row] of rows.entries()) {
        const [top, look] = [y + line * 24, line ? {} : { font: 'Sans-Bold', ink: 'FFFFFF' }];
        box(x, top, width, 24, line ? ['pale', 'FFFFFF'][line % 2] : 'blue');
        box(x, top + 23.25, width, 0.75, 'C3CDD9');
        for (const [column, cell] of row.entries()) {
          const edge = column ? x + (width * (column + 1)) / row.length - 8 : x + 8;
          text(cell, edge, top + 16, { ...look, right: column > 0 });
        }
      }
    },
    bars(values, x, floor, fill) {
      for (const [index, [label, value]] of Object.entries(values).entries()) {
        box(x + 12 + index * 58, floor - value * 2, 36, value * 2, fill);
        text(String(value), x + 24 + index * 58, floor - value * 2 - 6);
        text(label, x + 20 + index * 58, floor + 16);
      }
      box(x, floor, Object.keys(values).length * 58, 1.5, 'ink');
    },
  };
}

async function gardenReport(kit) {
  const first = sheet(kit);
  first.banner(90, 'ink', 'teal');
  first.heading('Community garden report', 36, 54, 'FFFFFF');
  const summary =
    'The plots gave more than in any earlier year. A wet spring helped the beans, and the new water tank carried the tomatoes through a dry July.';
  first.text(summary, 36, 124, { wrap: 348 });
  first.bars({ May: 18, Jun: 34, Jul: 52, Aug: 61, Sep: 44, Oct: 21 }, 36, 340, 'teal');
  first.table(
    [
      ['Crop', 'Plots', 'Harvest'],
      ['Tomatoes', '14', '96 kg'],
      ['Beans', '9', '71 kg'],
      ['Squash', '6', '63 kg'],
    ],
    36,
    400,
    348,
  );

  const second = sheet(kit, A5.toReversed());
  second.heading('The upper field', 36, 58);
  await second.picture(await landscapeJpeg('5b8fd0', 2), 36, 90, 360);
  for (const [index, [icon, label]] of [
    ['home', 'Tool shed'],
    ['bolt', 'Solar pump'],
    ['flag', 'New beds'],
  ].entries()) {
    second.icon(icon, 426, 110 + index * 60, ['blue', 'amber', 'red'][index]);
    second.text(label, 462, 127 + index * 60, { size: 13 });
  }
}

function libraryCard(kit) {
  const { page, heading, text, box, icon } = sheet(kit);
  page.setCropBox(12, 180, 396, 402);
  box(0, 0, 420, 12, 'red');
  heading('Library card', 36, 62);
  icon('tick', 360, 42, 'teal');
  text('图书馆借书证申请表', 36, 104, { font: 'CJK-Regular', size: 16 });
  text('カードをお持ちください', 36, 134, { font: 'CJK-Regular', size: 16 });
  text('مرحبا بكم في المكتبة', 384, 170, { font: 'Arabic-Regular', size: 16, right: true });
  text('ברוכים הבאים לספרייה', 384, 204, { font: 'Hebrew-Regular', size: 16, right: true });
  for (const [index, [label, value]] of Object.entries({ Branch: 'Harbour Street', Number: '0042 7719' }).entries()) {
    text(label, 36, 262 + index * 44, { size: 12 });
    const field = kit.document.getForm().createTextField(label);
    field.setText(value);
    const look = { font: kit.fonts['Sans-Regular'], borderColor: colour('blue'), backgroundColor: colour('pale') };
    field.addToPage(page, { x: 110, y: 323 - index * 44, width: 274, height: 26, ...look });
  }
}

async function tideTables(kit) {
  const first = sheet(kit);
  first.banner(70, 'blue', 'amber');
  first.heading('Tide tables', 36, 44, 'FFFFFF');
  await first.picture(await landscapeJpeg('c9738f', 4), 36, 96, 348);
  first.icon('flag', 36, 346, 'red');
  first.text('请注意涨潮时间', 72, 364, { font: 'CJK-Regular', size: 16 });
  first.table(
    [
      ['Day', 'High', 'Low'],
      ['Monday', '05:42', '11:58'],
      ['Tuesday', '06:31', '12:47'],
    ],
    36,
    400,
    348,
  );

  const turned = sheet(kit);
  turned.page.setRotation(pdf.degrees(90));
  turned.heading('Range in decimetres', 36, 58);
  turned.bars({ Mon: 48, Tue: 55, Wed: 63, Thu: 59, Fri: 41 }, 36, 280, 'blue');
}

const PDFS = {
  'corpus/pdf/garden-report': gardenReport,
  'corpus/pdf/library-card': libraryCard,
  'holdout/pdf/tide-tables': tideTables,
};

for (const [path, fill] of Object.entries(PDFS)) {
  const document = await pdf.PDFDocument.create({ updateMetadata: false });
  document.registerFontkit(fontkit);
  const fonts = {};
  for (const name of ['Sans-Regular', 'Sans-Bold', 'Arabic-Regular', 'Hebrew-Regular', 'CJK-Regular']) {
    const bytes = readFileSync(new URL(`../fonts/Corpus${name}.ttf`, import.meta.url));
    fonts[name] = await document.embedFont(bytes, { subset: true, customName: `Corpus${name}` });
  }
  await fill({ document, fonts });
  const file = new URL(`../${path}.pdf`, import.meta.url);
  mkdirSync(new URL('.', file), { recursive: true });
  writeFileSync(file, await document.save({ updateFieldAppearances: false }));
}
