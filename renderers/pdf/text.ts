import type { Box, Size } from '../../harness/model/geometry.js';
import type { TextRun } from '../../harness/model/layout.js';
import { withoutSubsetTag } from '../fonts/faces.js';
import { stringAt, type Wasm, withMemory } from './wasm.js';

const OBJECT = { text: 1, form: 5 };
const INVISIBLE_TEXT = 3;
/** PDFium reports a hyphen at the end of a line as this. */
const LINE_END_HYPHEN = 2;
const NAME_BYTES = 256;
/** PDFium maps to whole device pixels only, so it is asked about a very large device. */
const FINE_GRID = 2 ** 20;

export interface PageFont {
  /** Its PostScript name. */
  name: string;
  isEmbedded: boolean;
}

/** The fonts in which the page shows text. */
export function fontsOfPage(wasm: Wasm, page: number): PageFont[] {
  const handles = new Set<number>();
  const visit = (object: number): void => {
    const type = wasm._FPDFPageObj_GetType(object);
    if (type === OBJECT.text && isVisible(wasm, object)) handles.add(wasm._FPDFTextObj_GetFont(object));
    if (type !== OBJECT.form) return;
    const count = wasm._FPDFFormObj_CountObjects(object);
    for (let index = 0; index < count; index++) visit(wasm._FPDFFormObj_GetObject(object, index));
  };
  const count = wasm._FPDFPage_CountObjects(page);
  for (let index = 0; index < count; index++) visit(wasm._FPDFPage_GetObject(page, index));
  return [...handles].map((handle) => describeFont(wasm, handle)).filter((font) => font.name !== '');
}

function isVisible(wasm: Wasm, textObject: number): boolean {
  return wasm._FPDFTextObj_GetTextRenderMode(textObject) !== INVISIBLE_TEXT;
}

function describeFont(wasm: Wasm, font: number): PageFont {
  return withMemory(wasm, NAME_BYTES + 4, (address) => {
    const size = address + NAME_BYTES;
    wasm._FPDFFont_GetBaseFontName(font, address, NAME_BYTES);
    wasm._FPDFFont_GetFontData(font, 0, 0, size);
    // A Type 3 font is drawn by the PDF itself, and has no font file, not even a stand-in.
    const isType3 = wasm.HEAPU32[size >>> 2] === 0;
    const isEmbedded = isType3 || wasm._FPDFFont_GetIsEmbedded(font) === 1;
    return { name: withoutSubsetTag(stringAt(wasm, address)), isEmbedded };
  });
}

interface Letter extends TextRun {
  style: string;
}

/** The page's visible text, line by line and style by style, on a picture of `size` px. */
export function textOfPage(wasm: Wasm, page: number, size: Size): TextRun[] {
  const runs: Letter[] = [];
  let gap = '';
  for (const letter of lettersOf(wasm, page, size)) {
    const run = runs.at(-1);
    if (letter.text.trim() === '') {
      gap += letter.text;
      continue;
    }
    if (run && !gap.includes('\n') && continues(run, letter)) {
      Object.assign(run, around(run, letter), { text: run.text + gap + letter.text });
    } else runs.push(letter);
    gap = '';
  }
  const isOnPage = (run: Box): boolean =>
    run.x < size.width && run.y < size.height && run.x + run.width > 0 && run.y + run.height > 0;
  return runs.filter(isOnPage).map(({ style: _, ...run }) => ({ ...run, text: Buffer.from(run.text).toString() }));
}

/** Whether the letter lies next to the run and in line with it, along either axis, since a page may be turned. */
function continues(run: Letter, letter: Letter): boolean {
  const both = around(run, letter);
  const [across, down] = [both.width - run.width - letter.width, both.height - run.height - letter.height];
  const isInRow = down < -0.6 * Math.min(run.height, letter.height) && across < letter.height;
  const isInColumn = across < -0.6 * Math.min(run.width, letter.width) && down < letter.width;
  return run.style === letter.style && (isInRow || isInColumn);
}

function around(a: Box, b: Box): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

function lettersOf(wasm: Wasm, page: number, size: Size): Letter[] {
  const text = wasm._FPDFText_LoadPage(page);
  const letters: Letter[] = [];
  withMemory(wasm, 16, (out) => {
    const words = (): Uint32Array => wasm.HEAPU32.subarray(out >>> 2, (out >>> 2) + 4);
    const corner = (x: number, y: number): Box => {
      wasm._FPDF_PageToDevice(page, 0, 0, FINE_GRID, FINE_GRID, 0, x, y, out, out + 4);
      const [across, down] = Int32Array.from(words());
      return { x: (across * size.width) / FINE_GRID, y: (down * size.height) / FINE_GRID, width: 0, height: 0 };
    };
    const count = wasm._FPDFText_CountChars(text);
    for (let index = 0; index < count; index++) {
      const object = wasm._FPDFText_GetTextObject(text, index);
      if (object && !isVisible(wasm, object)) continue;
      wasm._FPDFText_GetFillColor(text, index, out, out + 4, out + 8, out + 12);
      const style = `${words()} ${object && wasm._FPDFTextObj_GetFont(object)} ${wasm._FPDFText_GetFontSize(text, index)}`;
      wasm._FPDFText_GetLooseCharBox(text, index, out);
      const [left, top, right, bottom] = wasm.HEAPF32.slice(out >>> 2, (out >>> 2) + 4);
      const box = around(corner(left, top), corner(right, bottom));
      letters.push({ ...box, style, text: characterOf(wasm._FPDFText_GetUnicode(text, index)) });
    }
  });
  wasm._FPDFText_ClosePage(text);
  return letters;
}

function characterOf(code: number): string {
  if (code === LINE_END_HYPHEN) return '-';
  return code > 0 && code <= 0x10ffff ? String.fromCodePoint(code) : '\ufffd';
}
