import { centreOf } from '../../harness/model/boxes.js';
import type { Box, Point } from '../../harness/model/geometry.js';
import { type Matrix, multiply, placedPoint } from '../affine.js';
import { boxAt, boxOfPoints, matrixAt, type PageObject } from './objects.js';
import { type Wasm, withMemory } from './wasm.js';

/** PDFium reports a hyphen at the end of a line as this. */
const LINE_END_HYPHEN = 2;
/** In font sizes. */
const TALLEST = 2.2;
const USUAL = { ascent: 0.96, descent: 0.24 };
const FAINTEST = 0.1;
const UNKNOWN = '\ufffd';

/** What the letters of one text object share. */
export interface LetterStyle {
  object: PageObject;
  /** Equal where font, size and colour are. */
  style: string;
  /** PDFium's handle. */
  font: number;
  /** The direction of writing, of length 1. */
  along: Point;
  /** The font's size in px. */
  size: number;
}

export interface Letter {
  text: string;
  box: Box;
  setting: LetterStyle;
  /** Where it starts and ends in the direction of writing, and where its baseline lies across that. */
  start: number;
  end: number;
  baseline: number;
}

/** The painted letters and spaces of a page, without the spaces and line ends that PDFium guesses. */
export function lettersOfPage(wasm: Wasm, page: number, toPicture: Matrix, objects: PageObject[]): Letter[] {
  const painted = new Map(objects.filter(({ alpha }) => alpha >= FAINTEST).map((each) => [each.handle, each]));
  const text = wasm._FPDFText_LoadPage(page);
  const letters: Letter[] = [];
  withMemory(wasm, 24, (out) => {
    const settingOf = (index: number, object: PageObject, box: Box): LetterStyle => {
      wasm._FPDFText_GetMatrix(text, index, out);
      const { m00, m01, m10, m11 } = multiply(toPicture, matrixAt(wasm, out));
      const length = Math.hypot(m00, m10) || 1;
      const along = { x: m00 / length, y: m10 / length };
      const stated = Math.abs(wasm._FPDFText_GetFontSize(text, index)) * Math.hypot(m01, m11);
      // A Type 3 font may be of any size at size 1.
      const high = heightAcross(box, along);
      wasm._FPDFText_GetFillColor(text, index, out, out + 4, out + 8, out + 12);
      const colour = wasm.HEAPU32.subarray(out >>> 2, (out >>> 2) + 4).join();
      const font = wasm._FPDFTextObj_GetFont(object.handle);
      const style = `${colour} ${font} ${stated.toFixed(1)}`;
      return { object, style, font, along, size: high > 8 * stated ? high : stated };
    };
    const count = wasm._FPDFText_CountChars(text);
    for (let index = 0; index < count; index++) {
      const object = painted.get(wasm._FPDFText_GetTextObject(text, index));
      if (!object || wasm._FPDFText_IsGenerated(text, index) === 1) continue;
      wasm._FPDFText_GetLooseCharBox(text, index, out);
      const box = boxAt(wasm, out, toPicture);
      const last = letters.at(-1)?.setting;
      const setting = last?.object === object ? last : settingOf(index, object, box);
      wasm._FPDFText_GetCharOrigin(text, index, out, out + 8);
      const origin = placedPoint({ x: wasm.HEAPF64[out >>> 3], y: wasm.HEAPF64[(out >>> 3) + 1] }, toPicture);
      const { along } = setting;
      const [start, middle] = [origin, centreOf(box)].map(({ x, y }) => x * along.x + y * along.y);
      const isKnown = wasm._FPDFText_HasUnicodeMapError(text, index) !== 1;
      // The upright box of a turned letter is too wide, but has the right middle.
      const end = 2 * middle - start;
      letters.push({
        text: isKnown ? characterOf(wasm._FPDFText_GetUnicode(text, index)) : UNKNOWN,
        box: ofUsualHeight(box, origin, end - start, setting),
        setting,
        start,
        end,
        baseline: origin.y * along.x - origin.x * along.y,
      });
    }
  });
  wasm._FPDFText_ClosePage(text);
  return letters;
}

const heightAcross = ({ width, height }: Box, along: Point): number =>
  Math.abs(along.y) * width + Math.abs(along.x) * height;

/** A font's box holds its tallest glyph. In Noto's CJK fonts that is three lines high. */
function ofUsualHeight(box: Box, origin: Point, advance: number, { along, size }: LetterStyle): Box {
  if (heightAcross(box, along) < TALLEST * size || advance > TALLEST * size) return box;
  const corner = (forth: number, up: number): Point => ({
    x: origin.x + forth * along.x + up * size * along.y,
    y: origin.y + forth * along.y - up * size * along.x,
  });
  return boxOfPoints([0, advance].flatMap((forth) => [corner(forth, USUAL.ascent), corner(forth, -USUAL.descent)]));
}

function characterOf(code: number): string {
  if (code === LINE_END_HYPHEN || code === 0xad) return '-';
  const isLigature = code >= 0xfb00 && code <= 0xfb06;
  if (isLigature) return String.fromCodePoint(code).normalize('NFKC');
  return code > 0 && code <= 0x10ffff ? String.fromCodePoint(code) : UNKNOWN;
}
