// Writes the decks and PDFs that recipes describe.
import { readFile, writeFile } from 'node:fs/promises';
import fontkit from '@pdf-lib/fontkit';
import AdmZip from 'adm-zip';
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

/** A deck of the corpus, with its slides' XML edited. */
export async function writeEditedDeck(file, { path, textScale = 1, words = {} }) {
  const zip = new AdmZip(await own(path));
  for (const entry of zip.getEntries().filter(({ entryName }) => /^ppt\/slides\/\w+\.xml$/.test(entryName))) {
    let xml = zip.readAsText(entry).replace(/(?<= sz=")\d+/g, (size) => Math.round(size * textScale));
    for (const [from, to] of Object.entries(words)) xml = xml.replace(from, to);
    entry.setData(xml);
  }
  await writeFile(file, zip.toBuffer());
}

export async function writePdf(file, items) {
  const document = await PDFDocument.create();
  document.registerFontkit(fontkit);
  const page = document.addPage([PAGE.width, PAGE.height]);
  const fonts = {};
  const embedded = (path) => own(path).then((bytes) => document.embedFont(bytes, { subset: true }));
  for (const { text, picture, path, x, y: down, ...item } of Object.values(items)) {
    const y = PAGE.height - down;
    if (picture) {
      const image = await document.embedJpg(new Uint8Array(await asJpeg(picture)));
      page.drawImage(image, { x, y: y - item.h, width: item.w, height: item.h });
    } else if (path) {
      const borderColor = rgb(...[...Buffer.from(item.colour, 'hex')].map((level) => level / 255));
      page.drawSvgPath(path, { x, y, borderColor, borderWidth: item.width });
    } else {
      const { size, wrap, turn = 0, font: face = 'fonts/CorpusSans-Regular.ttf' } = item;
      fonts[face] ??= await embedded(face);
      const font = fonts[face];
      page.drawText(text, { x, y, font, size, maxWidth: wrap, lineHeight: size * 1.4, rotate: degrees(turn) });
    }
  }
  await writeFile(file, await document.save());
}
