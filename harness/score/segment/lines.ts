// Rows of blobs into glyphs, words and lines. Scripts without spaces are cut into stretches of about a word's length.

import { bottomOf, median, rightOf } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import { isUnspacedScript } from '../text/words.js';
import type { Labels } from './labels.js';
import type { Glyph, Line, Pieces, Span } from './pieces.js';
import { type Blob, extend, overlapOf, type Row, rowsOf, SHAPE, untangled, withSmallRowsJoined } from './rows.js';

/** Both in heights of a line's letters. */
const NARROWEST_SPACE = 0.21;
const LONGEST_WORD = 7;

/** Questions that only the pixels can answer. */
export interface Probes {
  isCalmAround(row: Box): boolean;
  isSlanted(glyph: Box): boolean;
  isBar(glyph: Box): boolean;
}

/** The glyphs of one line, from the left. */
interface GlyphRow extends Box {
  glyphs: Glyph[];
  size: number;
  isText: boolean;
  isOnPicture: boolean;
}

export function arrange(blobs: Blob[], labels: Labels, probes: Probes): Pick<Pieces, 'glyphs' | 'words' | 'lines'> {
  const [glyphs, words, lines]: [Glyph[], Span[], Line[]] = [[], [], []];
  const rows = withSmallRowsJoined(rowsOf(blobs))
    .flatMap(untangled)
    .flatMap((row) => readRow(row, probes))
    .concat(knownRows(labels))
    .sort((a, b) => a.y + a.height / 2 - b.y - b.height / 2 || a.x - b.x);
  for (const { glyphs: own, size, isText, isOnPicture } of rows) {
    const first = glyphs.length;
    for (const glyph of own) {
      glyph.line = lines.length;
      glyphs.push(glyph);
    }
    const last = glyphs.length - 1;
    if (own[0].label < 0) markSpaces(glyphs, first, last, size);
    cutWords(glyphs, first, last, size, words);
    for (let id = first, start = first; id <= last && own[0].label >= 0; id++) {
      if (id < last && glyphs[id + 1].label === glyphs[id].label) continue;
      const word = words[glyphs[id].word];
      labels.all[glyphs[id].label].span = word.first === start && word.last === id ? word : spanOf(glyphs, start, id);
      start = id + 1;
    }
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

const sizeOf = (glyphs: Glyph[]): number =>
  glyphs.map(({ height }) => height).sort((a, b) => a - b)[Math.floor(0.8 * glyphs.length)];
const liesOnPicture = (blobs: Blob[]): boolean => 2 * blobs.filter((blob) => blob.isOnPicture).length > blobs.length;

function readRow(row: Row, { isCalmAround, isSlanted, isBar }: Probes): GlyphRow[] {
  const whole = glyphsOf(row.blobs, -1);
  if (2 * whole.filter((glyph) => isSlanted(glyph) || isBar(glyph)).length > whole.length && !liesOnPicture(row.blobs))
    return whole.map((glyph) => ({ ...glyph, glyphs: [glyph], size: glyph.height, isText: false, isOnPicture: false }));
  const size = sizeOf(whole);
  const glyphs = isSquareScript(whole, size) ? whole.flatMap((glyph) => inSquares(glyph, size)) : whole;
  // Loose strokes do not keep to a line.
  const isText =
    size >= 5 &&
    row.height < 2.4 * size &&
    (glyphs.length > 2 || (row.width > 1.6 * size && size < SHAPE)) &&
    glyphs[0].frame === -1;
  const isOnPicture = liesOnPicture(row.blobs);
  if (isOnPicture && !(isText && standsOut(row, size, glyphs.length, isCalmAround))) return [];
  return [{ x: row.x, y: row.y, width: row.width, height: row.height, glyphs, size, isText, isOnPicture }];
}

function knownRows({ all, blobs }: Labels): GlyphRow[] {
  const lines = new Map<number, number[]>();
  for (const [index, label] of all.entries())
    if (blobs.get(label)?.length && !lines.get(label.word.line)?.push(index)) lines.set(label.word.line, [index]);
  return [...lines.values()].map((indexes) => {
    const glyphs = indexes
      .sort((a, b) => all[a].box.x - all[b].box.x)
      .flatMap((index, n) => {
        const own = glyphsOf(blobs.get(all[index]) as Blob[], index);
        const next = all[indexes[n + 1]]?.word;
        own[own.length - 1].endsWord = !next || next.isSpaced || !isUnspacedScript(next.text);
        return own;
      });
    const isOnPicture = liesOnPicture(indexes.flatMap((index) => blobs.get(all[index]) as Blob[]));
    return { ...spanOf(glyphs, 0, glyphs.length - 1), glyphs, size: sizeOf(glyphs), isText: true, isOnPicture };
  });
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
function glyphsOf(blobs: Blob[], label: number): Glyph[] {
  const glyphs: Glyph[] = [];
  let last: Glyph | undefined;
  for (const { x, y, width, height, weight, frame } of blobs.sort((a, b) => a.x - b.x)) {
    if (last && rightOf(last) - x > 0.5 * Math.min(width, last.width)) {
      extend(last, { x, y, width, height });
      last.weight += weight;
    } else {
      last = { x, y, width, height, weight, frame, word: 0, line: 0, endsWord: false, label };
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

const gapAfter = (glyphs: Glyph[], id: number): number => glyphs[id + 1].x - rightOf(glyphs[id]);

function markSpaces(glyphs: Glyph[], first: number, last: number, size: number): void {
  const gaps: number[] = [];
  for (let id = first; id < last; id++) gaps.push(gapAfter(glyphs, id));
  // In spaced-out type, most gaps are between letters.
  const areLetters = gaps.length >= 4 && rightOf(glyphs[last]) - glyphs[first].x < 1.3 * size * (gaps.length + 1);
  const usual = areLetters ? gaps.sort((a, b) => a - b)[gaps.length >> 1] : 0;
  const space = Math.max(2, NARROWEST_SPACE * size, usual + 0.14 * size);
  for (let id = first; id <= last; id++) glyphs[id].endsWord = id === last || gapAfter(glyphs, id) >= space;
}

function cutWords(glyphs: Glyph[], first: number, last: number, size: number, words: Span[]): void {
  const add = (from: number, to: number): void => {
    const word = spanOf(glyphs, from, to);
    const isKnown = glyphs[from].label >= 0 && glyphs[from].label === glyphs[to].label;
    if (to > from && word.width > LONGEST_WORD * size && !isKnown) {
      const worth = (id: number): number =>
        gapAfter(glyphs, id) - Math.abs(glyphs[id + 1].x - word.x - word.width / 2) / (4 * size);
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
    if (!glyphs[id].endsWord) continue;
    add(start, id);
    start = id + 1;
  }
}
