// Writes the decks and PDFs that recipes describe.
import { readFile, writeFile } from 'node:fs/promises';
import fontkit from '@pdf-lib/fontkit';
import { degrees, PDFDocument, rgb } from 'pdf-lib';
import PptxGenJS from 'pptxgenjs';
import sharp from 'sharp';

const FONT = 'Corpus Sans';
const PAGE = { width: 600, height: 300 };

const own = (path) => readFile(new URL(`../../${path}`, import.meta.url));
const asJpeg = async (path) =>
  sharp(await own(path))
    .jpeg({ quality: 92 })
    .toBuffer();

export async function writeDeck(file, slides) {
  const deck = new PptxGenJS();
  deck.defineLayout({ name: 'small', width: 8, height: 4.5 });
  deck.layout = 'small';
  for (const items of slides) {
    const slide = deck.addSlide();
    // pptxgenjs writes to the options that it is given.
    for (const { text, picture, series, ...options } of Object.values(structuredClone(items))) {
      if (picture)
        slide.addImage({ ...options, data: `image/jpeg;base64,${(await asJpeg(picture)).toString('base64')}` });
      else if (series)
        slide.addChart('bar', series, { ...options, catAxisLabelFontFace: FONT, valAxisLabelFontFace: FONT });
      else if (text === undefined) slide.addShape(options.shape, options);
      else slide.addText(text, { fontFace: FONT, color: '222222', ...options });
    }
  }
  await deck.writeFile({ fileName: file });
}

export async function writePdf(file, items) {
  const document = await PDFDocument.create();
  document.registerFontkit(fontkit);
  const page = document.addPage([PAGE.width, PAGE.height]);
  const sans = await document.embedFont(await own('fonts/CorpusSans-Regular.ttf'));
  for (const { text, picture, path, x, y: down, ...item } of Object.values(items)) {
    const y = PAGE.height - down;
    if (picture) {
      const image = await document.embedJpg(new Uint8Array(await asJpeg(picture)));
      page.drawImage(image, { x, y: y - item.h, width: item.w, height: item.h });
    } else if (path) {
      const borderColor = rgb(...[...Buffer.from(item.colour, 'hex')].map((level) => level / 255));
      page.drawSvgPath(path, { x, y, borderColor, borderWidth: item.width });
    } else {
      const { size, wrap, turn = 0 } = item;
      const font = item.font ? await document.embedFont(item.font) : sans;
      page.drawText(text, { x, y, font, size, maxWidth: wrap, lineHeight: size * 1.4, rotate: degrees(turn) });
    }
  }
  await writeFile(file, await document.save());
}
