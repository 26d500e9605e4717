// A font and its metric twin, such as Arial and Liberation Sans, differ only in the shapes of their letters.
// Which of the two a machine draws is no fault of the candidate's.

import { bottomOf, rightOf, slightest, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { TextFont } from '../../model/layout.js';
import type { PiecePair } from '../match/pairs.js';
import { CANDIDATE, type Canvas, ORIGINAL, type Side } from '../pixels/canvas.js';
import type { Paired } from './findings.js';

/**
 * What other shapes do to a word's ink: its height differs by this logarithm, and its centre by this share of its
 * height. Liberation Sans has capitals 4% lower than Arial's.
 */
export const TWIN = { height: 0.08, centre: 0.02 };
/** In spreads of its ink: how much further a letter reaches into its margins. A 1 has a foot in some fonts only. */
const MARGIN = { letter: 0.15, one: 0.7 };
/** Italics lean by about 0.2 of their height. */
const OTHER_SLANT = 0.09;
/** The ink of twins differs by up to 0.13, and that of bold and regular by about 0.37. */
const OTHER_WEIGHT = 0.22;

export function areDrawnInTwins(a: TextFont, b: TextFont): boolean {
  const lists = ({ twins = [] }: TextFont, { drawn }: TextFont): boolean =>
    twins.some((name) => name.toLowerCase() === drawn?.toLowerCase());
  return lists(b, a) || (lists(a, b) && b.nameInFile === undefined);
}

/**
 * Whether both sources give the same word, in twins of one style. A reference picture's or a design's source gives only
 * the family, so the pixels must agree on the style: `inkRatio` is the logarithm of candidate over original.
 */
export function isInTwinFont(canvas: Canvas, pair: PiecePair, inkRatio: number): boolean {
  const { labels, isSameText } = pair;
  const [wanted, found] = [labels?.original[0].word, labels?.candidate[0].word];
  if (!isSameText || !wanted?.font || !found?.font || !areDrawnInTwins(wanted.font, found.font)) return false;
  const [a, b] = [wanted.font, found.font];
  if (a.isBold === undefined ? Math.abs(inkRatio) > OTHER_WEIGHT : a.isBold !== b.isBold || a.isItalic !== b.isItalic)
    return false;
  // A transform slants text too, which no font's name tells.
  return Math.abs(slantOf(canvas, ORIGINAL, pair.original) - slantOf(canvas, CANDIDATE, pair.candidate)) < OTHER_SLANT;
}

/**
 * The length of a phrase in twins, candidate over original, and its allowance in pixels. Twins agree in the room that a
 * letter takes, which the words' boxes give, and not in how far its ink reaches.
 */
export function twinWidthOf(words: Paired[], ofInk: number, spread: number): { width: number; allowance: number } {
  const [wanted, found] = (['original', 'candidate'] as const).map((side) =>
    words.flatMap(({ pair }) => pair.labels?.[side].map(({ word }) => word) ?? []),
  );
  if (!wanted[0].passage) {
    const [room, taken] = [wanted, found].map((boxes) => boxes.reduce<Box>(union, boxes[0]).width);
    // The boxes of turned text are as wide as each source takes its font to be high.
    return { width: 1 + slightest(taken / room - 1, ofInk - 1), allowance: 0 };
  }
  const [start, end] = [wanted[0].text[0], wanted.at(-1)?.text.at(-1)].map(
    (each) => MARGIN[each === '1' ? 'one' : 'letter'],
  );
  return { width: ofInk, allowance: (start + end) * spread };
}

/** How far the edges in a box lean, on average. A shear adds just its own amount to this. */
function slantOf(canvas: Canvas, side: Side, box: Box): number {
  const lumaAt = (x: number, y: number): number => canvas.bytes[canvas.at(x, y, side)];
  let [mixed, across] = [0, 1];
  for (let y = box.y; y <= bottomOf(box); y++) {
    for (let x = box.x; x <= rightOf(box); x++) {
      const dx = lumaAt(x + 1, y) - lumaAt(x - 1, y);
      mixed += dx * (lumaAt(x, y + 1) - lumaAt(x, y - 1));
      across += dx * dx;
    }
  }
  return mixed / across;
}
