// A design knows what a layer says, but not where each word stands. The lines in the layer's box tell that.

import { grown, rightOf, shareInside } from '../../model/boxes.js';
import { isUnspacedScript } from '../text/words.js';
import { spanOf } from './lines.js';
import type { Glyph, Label, Line } from './pieces.js';

/** Of a passage's words, this share must end at a space and be about as wide as their letters suggest. */
const FITTING = 0.85;

/** Gives each word of a passage its glyphs, where the passage fits the lines in its box. */
export function placePassages(labels: Label[], glyphs: Glyph[], lines: Line[]): void {
  const passages = new Map<unknown, Label[]>();
  for (const label of labels)
    if (label.word.passage && !passages.get(label.word.passage)?.push(label)) passages.set(label.word.passage, [label]);
  // A small layer may lie in the box of a large one.
  for (const own of [...passages.values()].sort(
    ([a], [b]) => a.box.height * a.box.width - b.box.height * b.box.width,
  )) {
    const inside = lines.filter(
      (line) => shareInside(line, grown(own[0].box, 3)) > 0.8 && glyphs[line.first].label < 0,
    );
    // A lone letter or digit does not look like a line of text, and neither does a bullet.
    const ends = [inside.filter(({ isText }) => isText), inside].map((some) => cut(own, glyphs, some)).find(Boolean);
    for (const [n, [first, last]] of ends?.entries() ?? []) {
      own[n].span = spanOf(glyphs, first, last);
      own[n].box = grown(own[n].span, 1, 2);
      for (let id = first; id <= last; id++) glyphs[id].label = own[n].index;
    }
  }
}

function cut(labels: Label[], glyphs: Glyph[], lines: Line[]): [number, number][] | undefined {
  const widths = labels.map(({ word }) => widthOf(word.text));
  const spaces = 0.28 * (labels.filter(({ word }) => word.isSpaced).length - lines.length);
  const unit = lines.reduce((sum, { width }) => sum + width, 0) / widths.reduce((a, b) => a + b, spaces);
  if (!lines.length || unit < 0.7 * lines[0].size || unit > 2.4 * lines[0].size) return undefined;
  const ends: [number, number][] = [];
  let fitting = 0;
  const wordFrom = (first: number, line: Line): { last: number; fitError: number } => {
    const isSpaced = labels[ends.length + 1]?.word.isSpaced ?? true;
    const width = widths[ends.length];
    let best = { last: first, fitError: Infinity };
    for (let last = first; last <= line.last; last++) {
      const fitError =
        Math.abs((rightOf(glyphs[last]) - glyphs[first].x) / unit - width) / Math.sqrt(width) +
        (isSpaced && !glyphs[last].endsWord ? 0.6 : 0);
      if (fitError < best.fitError) best = { last, fitError };
    }
    return best;
  };
  /** A list's bullets and numbers are drawn, but are no part of the text. */
  const afterMarker = (line: Line): number => {
    const { first, last, size } = line;
    if (!/^[\p{L}\p{N}]/u.test(labels[ends.length]?.word.text ?? '') || first === last) return first;
    if (glyphs[first].height < 0.45 * size) return first + 1;
    const end = first + glyphs.slice(first, last + 1).findIndex(({ endsWord }) => endsWord);
    const isShort = end >= first && end < last && rightOf(glyphs[end]) - line.x < 2 * size;
    return isShort && wordFrom(end + 1, line).fitError < wordFrom(first, line).fitError - 0.3 ? end + 1 : first;
  };
  for (const line of lines) {
    for (let first = afterMarker(line); first <= line.last; first = ends[ends.length - 1][1] + 1) {
      if (ends.length === labels.length) return undefined;
      const { last, fitError } = wordFrom(first, line);
      if (fitError < 0.55) fitting++;
      ends.push([first, last]);
    }
  }
  return ends.length === labels.length && fitting >= FITTING * labels.length ? ends : undefined;
}

/** In em, by the usual widths of letters. */
function widthOf(text: string): number {
  let width = 0;
  for (const letter of text) {
    if ("iljtfrI.,:;!'|()".includes(letter)) width += 0.3;
    else if (isUnspacedScript(letter)) width += 1;
    else width += 'mwMW'.includes(letter) ? 0.85 : letter >= 'A' && letter <= 'Z' ? 0.67 : 0.55;
  }
  return width;
}
