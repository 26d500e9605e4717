// What the other side's pixels show where a piece without a counterpart should be.

import { grown, intersection, rightOf, shareInside, shifted } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { outlineOf } from '../match/leftovers.js';
import { Outline } from '../match/outline.js';
import { IN_PLACE, type Matching, type MatchSide, type PiecePair, type Single } from '../match/pairs.js';
import { SPAN } from '../pixels/canvas.js';
import { colourDistance, colourOn } from '../pixels/colours.js';
import { FLAT_SPAN } from '../pixels/content.js';
import type { Span } from '../segment/pieces.js';

/** Other ink has up to this share of a piece's edges by chance. */
const CHANCE = { ink: 0.55, rule: 0.35 };
/** A piece's place is clear with less than this share of its ink. */
const CLEAR = 0.25;
/** A shape is filled at the `least` share of so many points. Its fill is there if the `same` share of those agree. */
const FILL = { points: 64, least: 0.3, same: 0.8, levels: 8 };

/** From 0 to 1: how much more of a piece's outline is there than chance explains. */
export function outlineShareOf(
  matching: Matching,
  matchSide: MatchSide,
  { box, span, rule }: Single,
  expected: Box,
): number {
  if ((!span && !rule) || !matching.hasEdgesIn(matching.otherThan(matchSide), grown(expected, 4))) return 0;
  const outline = span ? outlineOf(matching, matchSide, span) : new Outline(matching.canvas, matchSide.side, box);
  const [chance, radius] = span ? [CHANCE.ink, 2] : [CHANCE.rule, 4];
  const fit = outline.search({ x: expected.x - box.x, y: expected.y - box.y }, { x: radius, y: radius }, chance);
  // A line has most of the edges of the arrowhead at its end, but not its ink.
  const { side } = matching.otherThan(matchSide);
  const isOnPicture = span && matchSide.lineOf(span.first).isOnPicture;
  const there = fit && span && matching.profiler.read(side, shifted(box, fit.offset), { isDrawn: false, isOnPicture });
  return !fit || (there && there.amount < 0.7 * matchSide.profile(span).amount)
    ? 0
    : (fit.support - chance) / (1 - chance) + 1e-6;
}

/** Whether a piece's place is empty, but for lines and for words that are surely others. */
export function isPlaceClear(
  matching: Matching,
  matchSide: MatchSide,
  { box, span, rule }: Single,
  expected: Box,
  isLargeShape: boolean,
): boolean {
  // Other programs cut a page a little differently, and a word into other parts.
  if (shareInside(box, grown(matching.canvas.area, -16)) === 0) return false;
  if (rule) return true;
  if (span && matchSide.kindOf(span) === 'word' && matchSide.wordOf(span.first).width > span.width) return false;
  if (span && isLargeShape) {
    const outline = outlineOf(matching, matchSide, span);
    return outline.coverageOf(expected).missing.length > 0.7 * outline.count;
  }
  const other = matching.otherThan(matchSide);
  const isSettled = (word: Span): boolean => {
    const pair = other.matchedBy[word.first] as Partial<PiecePair> | undefined;
    return (
      other.kindOf(word) === 'word' &&
      (pair === IN_PLACE || Boolean(pair?.profiles && (pair.distance as number) < 0.11))
    );
  };
  const place = grown(expected, 2);
  const settled = [...other.pieces.wordGrid.near(place, 2).filter(isSettled), ...other.rules.near(place, 2)];
  return inkIn(matching, other, place, settled) < CLEAR * inkIn(matching, matchSide, box, []);
}

/** Whether a filled shape's colour covers its place on the other side too, as where a circle is drawn as a square. */
export function showsFill(matching: Matching, matchSide: MatchSide, box: Box, expected: Box): boolean {
  const { canvas } = matching;
  const ground = colourOn(canvas, matchSide.side, box.x - 2, box.y - 2);
  const { side: other } = matching.otherThan(matchSide);
  let [filled, same] = [0, 0];
  for (let n = 0; n < FILL.points; n++) {
    const [x, y] = [Math.floor(((n * 0.618034) % 1) * box.width), Math.floor((n / FILL.points) * box.height)];
    const colour = colourOn(canvas, matchSide.side, box.x + x, box.y + y);
    if (colourDistance(colour, ground) <= FILL.levels) continue;
    filled++;
    if (colourDistance(colour, colourOn(canvas, other, expected.x + x, expected.y + y)) <= FILL.levels) same++;
  }
  // Otherwise it lies on a ground of its own colour, and cannot be seen.
  const around = [-4, box.width + 4].map((x) => colourOn(canvas, other, expected.x + x, expected.y - 4));
  const standsOut = around.some((colour) => colourDistance(colour, ground) <= FILL.levels);
  return standsOut && filled > FILL.least * FILL.points && same > FILL.same * filled;
}

/** How many pixels of a box lie at an edge. */
function inkIn({ canvas }: Matching, { side }: MatchSide, box: Box, excluded: Box[]): number {
  const { x, y, width, height } = intersection(box, canvas.area);
  const step = Math.ceil(height / 64);
  let count = 0;
  for (let row = y; row < y + height; row += step) {
    const across = excluded.filter((each) => row >= each.y - 2 && row <= each.y + each.height + 2);
    for (let column = x, at = canvas.at(x, row, side + SPAN); column < x + width; column++, at++)
      if (
        canvas.bytes[at] > 3 * FLAT_SPAN &&
        !across.some((each) => column >= each.x - 2 && column <= rightOf(each) + 2)
      )
        count += step;
  }
  return count;
}
