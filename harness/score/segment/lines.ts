// Rows of blobs into glyphs, words and lines. Scripts without spaces are cut into stretches of about a word's length.

import { bottomOf, median, rightOf } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../grid.js';
import type { Glyph, Line, Pieces, Span } from './pieces.js';
import { type Blob, extend, overlapOf, type Row, rowsOf, SHAPE, untangled, withSmallRowsJoined } from './rows.js';

/** Both in heights of a line's letters. */
const NARROWEST_SPACE = 0.21;
const LONGEST_WORD = 7;

export function arrange(
  blobs: Blob[],
  isCalmAround: (row: Box) => boolean,
): Pick<Pieces, 'glyphs' | 'words' | 'lines'> {
  const [glyphs, words, lines]: [Glyph[], Span[], Line[]] = [[], [], []];
  const rows = withSmallRowsJoined(rowsOf(blobs))
    .flatMap(untangled)
    .sort((a, b) => a.y + a.height / 2 - b.y - b.height / 2 || a.x - b.x);
  for (const row of rows) {
    const first = glyphs.length;
    const whole = glyphsOf(row.blobs);
    const size = whole.map(({ height }) => height).sort((a, b) => a - b)[Math.floor(0.8 * whole.length)];
    const own = isSquareScript(whole, size) ? whole.flatMap((glyph) => inSquares(glyph, size)) : whole;
    const isText = size >= 5 && (own.length > 2 || (row.width > 1.6 * size && size < SHAPE)) && own[0].frame === -1;
    const isOnPicture = 2 * row.blobs.filter((blob) => blob.isOnPicture).length > row.blobs.length;
    if (isOnPicture && !(isText && standsOut(row, size, own.length, isCalmAround))) continue;
    for (const glyph of own) {
      glyph.line = lines.length;
      glyph.id = glyphs.push(glyph) - 1;
    }
    const last = glyphs.length - 1;
    cutWords(glyphs, first, last, size, words);
    lines.push({
      ...spanOf(glyphs, first, last),
      size,
      baseline: median(own.map(bottomOf)),
      isText,
      isOnPicture,
      above: -1,
      below: -1,
      block: lines.length,
    });
  }
  linkParagraphs(lines);
  return { glyphs, words, lines };
}

export function spanOf(glyphs: Glyph[], first: number, last: number): Span {
  let top = glyphs[first].y;
  let right = 0;
  let bottom = 0;
  for (let id = first; id <= last; id++) {
    const glyph = glyphs[id];
    top = Math.min(top, glyph.y);
    right = Math.max(right, glyph.x + glyph.width);
    bottom = Math.max(bottom, glyph.y + glyph.height);
  }
  const { x } = glyphs[first];
  return { x, y: top, width: right - x, height: bottom - top, first, last };
}

/** Links each line to the one that it would wrap into. */
function linkParagraphs(lines: Line[]): void {
  const grid = new Grid<number>();
  for (const [index, line] of lines.entries()) {
    if (line.size < 5) continue;
    for (const other of grid.near(line, 0, 1.5 * line.size)) {
      const over = lines[other];
      const isAlike = Math.max(over.size, line.size) <= 1.45 * Math.min(over.size, line.size);
      if (!isAlike || overlapOf(over, line) > 0.3 * line.size) continue;
      if (line.above < 0 || over.y > lines[line.above].y) line.above = other;
    }
    const over = lines[line.above];
    if (over && over.below < 0) over.below = index;
    if (over) line.block = over.block;
    grid.add(index, line);
  }
}

/** Blobs that stand over each other are one glyph. */
function glyphsOf(blobs: Blob[]): Glyph[] {
  const glyphs: Glyph[] = [];
  let last: Glyph | undefined;
  for (const { x, y, width, height, weight, frame } of blobs.sort((a, b) => a.x - b.x)) {
    if (last && rightOf(last) - x > 0.5 * Math.min(width, last.width)) {
      extend(last, { x, y, width, height });
      last.weight += weight;
    } else {
      last = { x, y, width, height, weight, frame, id: 0, word: 0, line: 0, endsWord: false };
      glyphs.push(last);
    }
  }
  return glyphs;
}

/** Whether most of a row is characters as tall as the line, each a square or a few that touch, as in Chinese and Japanese. */
function isSquareScript(glyphs: Glyph[], size: number): boolean {
  let [square, all] = [0, 0];
  for (const { width, height } of glyphs) {
    all += width;
    if (height >= 0.85 * size && width >= 0.8 * size) square += width;
  }
  const gaps = rightOf(glyphs[glyphs.length - 1]) - glyphs[0].x - all;
  return size >= 9 && size < SHAPE && square > 0.75 * all && gaps < 0.12 * all && all > 4 * size;
}

/** A line may break between characters that touch. */
function inSquares(glyph: Glyph, size: number): Glyph[] {
  const count = Math.max(1, Math.round(glyph.width / size));
  const edge = (n: number): number => glyph.x + Math.round((n * glyph.width) / count);
  return Array.from({ length: count }, (_, n) => ({
    ...glyph,
    x: edge(n),
    width: edge(n + 1) - edge(n),
    weight: glyph.weight / count,
  }));
}

/** Whether a row on a photo is lettering: strong, even in height, and dense. */
function standsOut(row: Row, size: number, count: number, isCalmAround: (row: Box) => boolean): boolean {
  let [weight, contrast] = [0, 0];
  for (const blob of row.blobs) {
    weight += blob.weight;
    contrast += blob.weight * blob.contrast;
  }
  // A few details of a photo may lie in a row by chance, but not at one height and in full contrast.
  const least = contrast > 190 * weight && row.height < 1.35 * size ? 3 : 4;
  const isRow = size >= 8 && size < 160 && row.width > 0.625 * least * size && count >= Math.min(least, size / 6);
  if (!isRow || weight < 2.5 * row.width || weight > 14 * row.width) return false;
  return contrast > 170 * weight
    ? row.height < 2.6 * size
    : contrast > 110 * weight && row.height < 1.9 * size && isCalmAround(row);
}

function cutWords(glyphs: Glyph[], first: number, last: number, size: number, words: Span[]): void {
  const gapAfter = (id: number): number => glyphs[id + 1].x - rightOf(glyphs[id]);
  const gaps: number[] = [];
  for (let id = first; id < last; id++) gaps.push(gapAfter(id));
  // In spaced-out type, most gaps are between letters.
  const areLetters = gaps.length >= 4 && rightOf(glyphs[last]) - glyphs[first].x < 1.3 * size * (gaps.length + 1);
  const usual = areLetters ? gaps.sort((a, b) => a - b)[gaps.length >> 1] : 0;
  const space = Math.max(2, NARROWEST_SPACE * size, usual + 0.14 * size);

  const add = (from: number, to: number): void => {
    const word = spanOf(glyphs, from, to);
    if (to > from && word.width > LONGEST_WORD * size) {
      const worth = (id: number): number =>
        gapAfter(id) - Math.abs(glyphs[id + 1].x - word.x - word.width / 2) / (4 * size);
      let cut = from;
      for (let id = from + 1; id < to; id++) if (worth(id) > worth(cut)) cut = id;
      add(from, cut);
      add(cut + 1, to);
      return;
    }
    for (let id = from; id <= to; id++) glyphs[id].word = words.length;
    words.push(word);
  };
  for (let id = first, start = first; id <= last; id++) {
    if (id < last && gapAfter(id) < space) continue;
    glyphs[id].endsWord = true;
    add(start, id);
    start = id + 1;
  }
}
