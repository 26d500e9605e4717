// Finds each piece of the original in the candidate. Words go first: they are the surest, and show where the rest went.

import { grown } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { colourDistance } from '../pixels/colours.js';
import type { Verdicts } from '../pixels/verdicts.js';
import type { Picture, Span } from '../segment/pieces.js';
import { matchHolders } from './holders.js';
import { findInPixels, takeUnder } from './leftovers.js';
import { hueError } from './look.js';
import { matchOutlines } from './outlines.js';
import { IN_PLACE, type Matching } from './pairs.js';
import { matchFigures, matchPictures, matchRemains } from './pictures.js';
import { matchRules } from './rules.js';
import { matchStandIns } from './stand-ins.js';
import { traceLeftovers } from './traces.js';
import { goOnFromPlace, matchWords, ROUNDS } from './words.js';

export function matchPieces(matching: Matching, verdicts: Verdicts, colour: number): void {
  const { original, candidate } = matching;
  const isWrong = (box: Box): boolean => verdicts.isWrongIn(box);
  const isChanged = (picture: Picture): boolean => verdicts.isWrongAllOver(picture);
  goOnFromPlace(matching, takeWordsInPlace(matching, verdicts, colour));
  matchWords(matching, ROUNDS.slice(0, 1));
  matchFigures(matching, isWrong);
  matchWords(matching, ROUNDS.slice(1));
  matchPictures(matching, original.pieces.pictures.filter(isChanged), candidate.pieces.pictures.filter(isChanged));
  for (const box of original.pieces.rules) if (!isWrong(box)) matching.inPlace.push(box);
  for (const box of original.pieces.pictures) if (!isChanged(box)) matching.inPlace.push(box);
  findInPixels(
    matching,
    matchRules(matching, original.pieces.rules.filter(isWrong), candidate.pieces.rules.filter(isWrong)),
  );
  for (const sheet of [original, candidate])
    for (const span of sheet.freeSpans())
      if (!isWrong(span) || (sheet.lineOf(span.first).isOnPicture && !sheet.isLettering(span)))
        sheet.take(span, IN_PLACE);
  traceLeftovers(matching);
  matchOutlines(matching);
  matchHolders(matching);
  matchRemains(matching);
  matchStandIns(matching);
}

/** Takes the words that the cell test accepts, and gives those whose line it does not accept as a whole. */
function takeWordsInPlace(
  matching: Matching,
  verdicts: Verdicts,
  colour: number,
): { original: Span; candidate: Span }[] {
  const { original, candidate } = matching;
  const partial: { original: Span; candidate: Span }[] = [];
  for (const line of original.pieces.lines) {
    if (line.isText && verdicts.isTintedIn(line) && hasOtherHue(matching, line, colour)) continue;
    const [first, last] = [line.first, line.last].map((glyph) => original.pieces.glyphs[glyph].word);
    const words = original.pieces.words.slice(first, last + 1);
    const right = verdicts.isWrongIn(line) ? words.filter((word) => !verdicts.isWrongIn(word)) : [line];
    // In a line that has moved, a short word may land on its like by chance.
    if (right[0] !== line && 2 * right.length <= words.length) continue;
    for (const span of right) {
      original.take(span, IN_PLACE);
      const ids = takeUnder(candidate, span, IN_PLACE);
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
