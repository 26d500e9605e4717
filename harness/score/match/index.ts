// Finds each piece of the original in the candidate. What the sources know goes first: it is the surest, and shows
// where the rest went.

import { grown } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { colourDistance } from '../pixels/colours.js';
import type { Verdicts } from '../pixels/verdicts.js';
import type { Rule, Span } from '../segment/pieces.js';
import type { Alignment } from '../text/align.js';
import { matchBoxes } from './boxes.js';
import { findLeftovers, findRules } from './leftovers.js';
import { hueError } from './look.js';
import { IN_PLACE, type Matching, type Sheet } from './pairs.js';
import { matchPictures, takeDetails } from './pictures.js';
import { matchRules } from './rules.js';
import { compareShapes } from './shapes.js';
import { matchStandIns } from './stand-ins.js';
import { contradiction, matchTwins } from './twins.js';
import { goOnFromPlace, matchWords, ROUNDS } from './words.js';

/** Each step adds pairs, and none undoes another's. */
export function matchPieces(matching: Matching, alignment: Alignment, verdicts: Verdicts, colour: number): void {
  const { original, candidate } = matching;
  const inPlace = takeWordsInPlace(matching, verdicts, colour, contradiction(matching, alignment, verdicts));
  matchTwins(matching, alignment);
  matchBoxes(matching, alignment, verdicts);
  goOnFromPlace(matching, inPlace);
  matchWords(matching, ROUNDS.slice(0, 1));
  findLeftovers(matching, 'artwork');
  matchPictures(matching, verdicts);
  matchWords(matching, ROUNDS.slice(1));

  const rulesOf = ({ pieces, wholes }: Sheet): Rule[] => pieces.rules.filter((rule) => !wholes.has(rule) && verdicts.isWrongIn(rule));
  for (const rule of original.pieces.rules) if (!verdicts.isWrongIn(rule)) matching.inPlace.push(rule);
  findRules(matching, matchRules(matching, rulesOf(original), rulesOf(candidate)));
  for (const sheet of [original, candidate])
    for (const span of sheet.freeSpans())
      if (sheet.labelsOf(span).length ? !verdicts.differsIn(span) : !verdicts.isWrongIn(span)) sheet.take(span, IN_PLACE);
  findLeftovers(matching, 'all');
  takeDetails(matching);
  matchStandIns(matching);
  compareShapes(matching);
}

/** Takes the words that the cell test accepts, and gives those whose line it does not accept as a whole. */
function takeWordsInPlace(
  matching: Matching,
  verdicts: Verdicts,
  colour: number,
  isContradicted: (word: Span) => boolean,
): { original: Span; candidate: Span }[] {
  const { original, candidate } = matching;
  const partial: { original: Span; candidate: Span }[] = [];
  for (const line of original.pieces.lines) {
    if (line.isText && verdicts.isTintedIn(line) && hasOtherHue(matching, line, colour)) continue;
    const [first, last] = [line.first, line.last].map((glyph) => original.pieces.glyphs[glyph].word);
    const words = original.pieces.words.slice(first, last + 1);
    const isWrong = (span: Span): boolean => verdicts.isWrongIn(span) || isContradicted(span);
    const right = isWrong(line) ? words.filter((word) => !isWrong(word)) : [line];
    // In a line that has moved, a short word may land on its like by chance.
    if (right[0] !== line && 2 * right.length <= words.length) continue;
    for (const span of right) {
      original.take(span, IN_PLACE);
      const ids = candidate.takeUnder(span, IN_PLACE);
      const isOneLine = ids.length > 0 && candidate.lineOf(Math.min(...ids)) === candidate.lineOf(Math.max(...ids));
      if (span !== line && isOneLine)
        partial.push({ original: span, candidate: candidate.span(Math.min(...ids), Math.max(...ids)) });
      matching.inPlace.push(span);
      matching.anchor({ ...IN_PLACE, original: span, candidate: span });
    }
  }
  return partial;
}

/** The slack at an edge forgives a slight tint, which a whole line of text shows clearly. */
function hasOtherHue({ looks, original, candidate }: Matching, line: Box, tolerance: number): boolean {
  const [a, b] = [original, candidate].map(({ side }) => looks.read(side, grown(line, 1), false));
  return colourDistance(a.ground, b.ground) <= 2 && hueError(a, b, tolerance) > 0;
}
