// Finds each piece of the original in the candidate. What the sources know goes first: it is the surest, and shows
// where the rest went.

import { grown } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { CellDiff } from '../pixels/cell-diff.js';
import { colourDistance } from '../pixels/colours.js';
import type { Rule, Span } from '../segment/pieces.js';
import type { Alignment } from '../text/align.js';
import { matchBoxes } from './boxes.js';
import { hueError } from './ink-profile.js';
import { contradiction, matchKnownWords } from './known-words.js';
import { findLeftovers, findRules, LARGE } from './leftovers.js';
import { IN_PLACE, type Matching, type MatchSide } from './pairs.js';
import { matchPictures, takeDetails } from './pictures.js';
import { matchReplacements } from './replacements.js';
import { matchRules } from './rules.js';
import { compareShapes } from './shapes.js';
import { matchWords, ROUNDS } from './words.js';

/** No row of a table is lower. */
const ROW = 16;

/** Each step adds pairs, and none undoes another's. */
export function matchPieces(matching: Matching, alignment: Alignment, cellDiff: CellDiff, colour: number): void {
  const { original, candidate } = matching;
  takeWordsInPlace(matching, cellDiff, colour, contradiction(matching, alignment, cellDiff));
  matchKnownWords(matching, alignment);
  matchBoxes(matching, alignment, cellDiff);
  matchWords(matching, ROUNDS.slice(0, 1));
  matchPictures(matching, cellDiff);
  matchWords(matching, ROUNDS.slice(1));

  const [wanted, offered] = [original, candidate].map((matchSide) =>
    matchSide.pieces.rules.filter(
      (rule) => !matchSide.wholes.has(rule) && !takeRuleInPlace(matching, matchSide, rule, cellDiff),
    ),
  );
  findRules(matching, matchRules(matching, wanted, offered));
  for (const matchSide of [original, candidate])
    for (const span of matchSide.freeSpans())
      if (matchSide.labelsOf(span).length ? !cellDiff.differsIn(span) : !cellDiff.isWrongIn(span))
        matchSide.take(span, IN_PLACE);
  findLeftovers(matching);
  takeDetails(matching);
  matchReplacements(matching);
  compareShapes(matching);
}

/** Takes the words that the cell test accepts. */
function takeWordsInPlace(
  matching: Matching,
  cellDiff: CellDiff,
  colour: number,
  isContradicted: (word: Span) => boolean,
): void {
  const { original, candidate } = matching;
  for (const line of original.pieces.lines) {
    if (line.isText && cellDiff.isTintedIn(line) && hasOtherHue(matching, line, colour)) continue;
    const [first, last] = [line.first, line.last].map((glyph) => original.pieces.glyphs[glyph].word);
    const words = original.pieces.words.slice(first, last + 1);
    const isWrong = (span: Span): boolean => cellDiff.isWrongIn(span) || isContradicted(span);
    const right = isWrong(line) ? words.filter((word) => !isWrong(word)) : [line];
    // In a line that has moved, a short word may land on its like by chance.
    const isChance = right[0] !== line && 2 * right.length <= words.length;
    for (const span of isChance ? right.filter(({ height }) => height >= LARGE) : right) {
      original.take(span, IN_PLACE);
      candidate.takeUnder(span, IN_PLACE);
      matching.inPlace.push(span);
      matching.anchor({ ...IN_PLACE, original: span, candidate: span });
    }
  }
}

/** Among rows that have moved, a rule may land on its like by chance. */
function takeRuleInPlace(matching: Matching, matchSide: MatchSide, rule: Rule, cellDiff: CellDiff): boolean {
  if (cellDiff.isWrongIn(rule)) return false;
  const isInRows = matchSide.pieces.wordGrid.near(rule, ROW).length > 0;
  if (isInRows && Math.abs(matching.offsetsNear(rule, matchSide.name, 1)[0][rule.isUpright ? 'x' : 'y']) > ROW)
    return false;
  if (matchSide === matching.original) matching.inPlace.push(rule);
  return true;
}

/** The slack at an edge forgives a slight tint, which a whole line of text shows clearly. */
function hasOtherHue({ profiler, original, candidate }: Matching, line: Box, tolerance: number): boolean {
  const [a, b] = [original, candidate].map(({ side }) => profiler.read(side, grown(line, 1), { isDrawn: false }));
  return colourDistance(a.ground, b.ground) <= 2 && hueError(a, b, tolerance) > 0;
}
