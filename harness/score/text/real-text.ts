// How much of the original's text is text in the candidate too, and not a picture or outlines of it.

import { distanceBetween, grown, shareInside, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { DrawnText } from '../../model/results.js';
import type { Alignment } from './align.js';
import type { KnownWord } from './words.js';

const MOST_LINES = 50;

export interface Visibility {
  /** Whether anything shows in a word's box. */
  shows(side: 'original' | 'candidate', word: KnownWord): boolean;
  /** Whether both pictures show the same in a box. */
  isSame(box: Box): boolean;
}

/** Undefined where the original knows no words. */
export function realTextOf({ original, candidate, ofOriginal }: Alignment, visibility: Visibility): number | undefined {
  const shown = [...original.keys()].filter((index) => visibility.shows('original', original[index]));
  const real = shown.filter((index) => {
    const textMatch = candidate[ofOriginal[index]?.candidate.start ?? -1];
    if (!textMatch || !visibility.shows('candidate', textMatch)) return false;
    // A word that is right in its place, while its text stands elsewhere, is a picture of that text.
    const word = original[index];
    return distanceBetween(word, textMatch) < word.height || !visibility.isSame(word);
  });
  return shown.length ? Math.floor((1000 * real.length) / shown.length) / 1000 : undefined;
}

/** `all` are the original's words, each with where the candidate shows it, if it does. */
export function drawnTextOf(all: { width: number; found?: Box }[], words: KnownWord[]): DrawnText | undefined {
  const grid = Grid.of(words);
  const isText = (box: Box): boolean =>
    grid.near(box).reduce((sum, word) => sum + shareInside(box, grown(word, 0.3 * word.height, 2)), 0) > 0.4;
  const drawn = all.filter(({ found }) => found && !isText(found));
  if (!drawn.length) return undefined;
  const lines: Box[] = [];
  for (const { found } of drawn as { found: Box }[]) {
    const last = lines.at(-1);
    const goesOn =
      last && Math.abs(last.y - found.y) < 0.5 * found.height && distanceBetween(last, found) < found.height;
    if (goesOn) lines[lines.length - 1] = union(last, found);
    else lines.push({ x: found.x, y: found.y, width: found.width, height: found.height });
  }
  const lengthOf = (some: { width: number }[]): number => some.reduce((sum, { width }) => sum + width, 0);
  return {
    share: Math.round((1000 * lengthOf(drawn)) / lengthOf(all)) / 1000,
    lines: lines.sort((a, b) => b.width - a.width).slice(0, MOST_LINES),
  };
}
