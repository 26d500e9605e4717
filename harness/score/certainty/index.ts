// Sets `isSure` on findings of lost, added or changed content. Only a sure one is reported as such, or can be critical.

import { grown, shareInside } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import { CRITICAL, UNSURE_LETTER } from '../cost.js';
import { LARGE } from '../match/leftovers.js';
import { IN_PLACE, type Matching, type MatchSide, type Single } from '../match/pairs.js';
import { labelsOf, type PieceFinding } from '../measure/findings.js';
import type { CellDiff } from '../pixels/cell-diff.js';
import type { Label, Line, Rule } from '../segment/pieces.js';
import type { Alignment } from '../text/align.js';
import { isPlaceClear, outlineShareOf, showsFill } from './expected-place.js';
import { Neighbours } from './neighbours.js';
import { doubtOnPhotos } from './photos.js';
import { isLargeShape, UnmatchedInk } from './unmatched-ink.js';

/**
 * Distances between ink profiles from which a word is another word: among identical pixels, in text of the same font,
 * and alone. `letter` is the distance that one wrong letter makes.
 */
const OTHER_PROFILE = { amidSame: 0.13, inText: 0.165, alone: 0.33, letter: 0.055 };
/** From this share of unmatched ink nearby, or of its own outline in its place, a piece may not be lost at all. */
const DOUBT = { unmatchedInk: 0.4, outlineShare: 0.3 };

export function settleCertainty(
  matching: Matching,
  findings: PieceFinding[],
  alignment: Alignment,
  cellDiff: CellDiff,
): void {
  const isOpen = ({ original, candidate, faults }: PieceFinding): unknown => !original || !candidate || faults.garbled;
  const odd = findings.filter((finding) => isOddOneOut(matching, finding));
  if (odd.length || findings.some(isOpen)) {
    const neighbours = new Neighbours(matching, findings, cellDiff);
    for (const finding of odd.filter((each) => neighbours.isMostlyIdentical && neighbours.isExactAt(each)))
      [finding.hasOtherLetter, finding.faults.garbled] = [true, 1];
    const open = findings.filter(isOpen);
    const textMatchOf = textMatchesWithoutInk(matching, alignment);
    for (const finding of open.filter(({ expected }) => !expected))
      finding.isSure = !textMatchOf(finding) && isOther(matching, finding, neighbours);
    const unmatchedInk = new UnmatchedInk(matching, findings);
    for (const finding of open) {
      if (finding.expected) settleSingle(matching, finding, textMatchOf(finding), unmatchedInk, neighbours);
      const isCertain = unmatchedInk.isKnown(finding) || finding.pair?.view || isLargeShape(finding);
      finding.isSure &&= Boolean(isCertain) || unmatchedInk.standsOut(finding) || neighbours.isExactAt(finding);
      if (finding.hasOtherLetter && !finding.isSure) finding.faults.garbled = UNSURE_LETTER;
    }
  }
  doubtOnPhotos(matching, findings);
}

/** Whether a word or icon has another shape in the same ink, while the rest of its line is in place. */
function isOddOneOut({ original }: Matching, { pair, faults, kind, mark }: PieceFinding): boolean {
  if (!pair?.spans || !pair.profiles || pair.labels || mark || faults.boldness || faults.colour) return false;
  const { original: span } = pair.spans;
  const line = original.lineOf(span.first);
  const beside = [span.first - 1, span.last + 1].filter((glyph) => glyph >= line.first && glyph <= line.last);
  if (!beside.every((glyph) => original.matchedBy[glyph] === IN_PLACE)) return false;
  const isAlone =
    !beside.length && kind === 'icon' && !faults.size && span.height < LARGE && !original.rules.near(span, 3).length;
  return (isAlone || beside.length > 0) && pair.distance > OTHER_PROFILE.amidSame;
}

function settleSingle(
  matching: Matching,
  finding: PieceFinding,
  textMatch: InkState,
  unmatchedInk: UnmatchedInk,
  neighbours: Neighbours,
): void {
  const { single, kind } = finding;
  const [matchSide, expected] = [finding.original ? matching.original : matching.candidate, finding.expected as Box];
  if (textMatch) {
    Object.assign(finding, {
      isSure: textMatch === 'blank',
      isHidden: textMatch === 'blank' && matchSide === matching.original,
      unmatchedInk: Number(textMatch === 'shown'),
    });
    return;
  }
  // In the same font, a word would have been found anywhere.
  const mayBeAnywhere = kind === 'word' && !labelsOf(matchSide, finding).length && !neighbours.hasSameFont(finding);
  const { near, anywhere } = unmatchedInk.shareFor(finding, matchSide);
  // Ink that is far away lowers no price, or junk under the page would pay.
  finding.unmatchedInk = near;
  finding.isSure = Math.max(near, mayBeAnywhere ? anywhere : 0) < DOUBT.unmatchedInk;
  const isShape =
    single?.span && !labelsOf(matchSide, finding).length && Math.min(expected.width, expected.height) >= LARGE;
  if (isShape) finding.isSure &&= !showsFill(matching, matchSide, single.box, expected);
  if (!single || unmatchedInk.isKnown(finding)) return;
  finding.outlineShare = outlineShareOf(matching, matchSide, single, expected);
  const isCutOff = kind === 'word' && shareInside(single.box, grown(matching.canvas.area, -1)) < 1;
  // A line runs on behind the shapes that only the other side has.
  const isCrossed = ({ box, span }: Single): boolean => Boolean(span) && shareInside(expected, box) > 0;
  const isUncovered = single.rule && finding.outlineShare > 0 && matching.otherThan(matchSide).singles.some(isCrossed);
  // With its sides there, a box has only other corners.
  const isThere = (side: Rule): boolean => !matchSide.singles.some(({ rule }) => rule === side);
  const isCorner =
    kind === 'panel' &&
    !single.rule &&
    Math.max(single.box.width, single.box.height) < 64 &&
    matchSide.rules.near(single.box, 3).some(isThere);
  finding.isSure &&= !isCutOff && !isUncovered && !isCorner;
  if (!finding.isSure || (neighbours.isExactAt(finding) && (single.rule || finding.outlineShare < DOUBT.outlineShare)))
    return;
  finding.isSure =
    !(single.rule && finding.outlineShare) &&
    isPlaceClear(matching, matchSide, single, expected, isLargeShape(finding));
}

/** Whether what stands in a piece's place surely says or shows something else. */
function isOther({ original, candidate }: Matching, finding: PieceFinding, neighbours: Neighbours): boolean {
  const { pair, faults, kind, weight, hasOtherLetter } = finding;
  if (pair?.isOtherText || pair?.change === 'another') return true;
  if (pair?.isSameText) {
    const isUnderOthers = candidate.pieces.wordGrid
      .near(grown(pair.candidate, 2))
      .some(({ first }) => candidate.lineOf(first) !== candidate.lineOf(pair.spans?.candidate?.first ?? first));
    return !pair.isOverlaid && !isUnderOthers && faults.garbled > CRITICAL.garbled;
  }
  if (faults.garbled < 1) return false;
  const isExact = neighbours.isExactAt(finding);
  const isSameFont = neighbours.hasSameFont(finding) ?? (hasOtherLetter || (kind !== 'word' && isExact));
  if (!pair?.spans?.candidate)
    return hasOtherLetter ? isExact && neighbours.isMostlyIdentical : !pair?.spans && isSameFont && isExact;
  const { original: from, candidate: to } = pair.spans;
  const isLong = weight >= 100;
  // Letters are compared in the pixels themselves, however their word is cut.
  if (hasOtherLetter)
    return (
      neighbours.isMostlyIdentical &&
      (isExact || (isLong && isSameFont && kind === 'word' && pair.distance > OTHER_PROFILE.letter))
    );
  // Where a word is cut in another place on each side, its ends differ anyway.
  const isCutAlike = original.isWord(from) && candidate.isWord(to) && isLong;
  if (!isSameFont || !(isExact || isCutAlike) || !neighbours.isInLine(finding)) return false;
  const [a, b] = [original.lineOf(from.first), candidate.lineOf(to.first)];
  const isInText = neighbours.isInText(finding);
  const isAsLarge = (isExact && isInText) || Math.abs(Math.log((a.size + 2) / (b.size + 2))) < 0.25;
  // The same words in capitals look like others.
  const isSameCase = kind !== 'word' || isInCapitals(original, a) === isInCapitals(candidate, b);
  return isAsLarge && isSameCase && pair.distance >= (isInText ? OTHER_PROFILE.inText : OTHER_PROFILE.alone);
}

function isInCapitals({ pieces }: MatchSide, { first, last, size }: Line): boolean {
  const letters = pieces.glyphs.slice(first, last + 1).filter(({ height }) => height > 0.5 * size);
  return letters.filter(({ height }) => height < 0.87 * size).length < 0.2 * letters.length;
}

type InkState = 'shown' | 'blank' | undefined;

/** Of words that both sources have, but whose ink was not found on one side: whether anything shows there. */
function textMatchesWithoutInk(
  { original, candidate }: Matching,
  { textMatches }: Alignment,
): (finding: PieceFinding) => InkState {
  const states = new Map<Label, InkState>();
  for (const textMatch of textMatches) {
    const sides = [original, candidate].map(({ pieces, name }) =>
      pieces.labels.slice(textMatch[name].start, textMatch[name].end),
    );
    if (sides.flat().every(({ span }) => span)) continue;
    for (const [n, own] of sides.entries())
      for (const label of own) states.set(label, sides[1 - n].every(({ isBlank }) => isBlank) ? 'blank' : 'shown');
  }
  const unplaced = original.pieces.labels.filter(({ word, span }) => word.passage && !span);
  const lacking = new Set(unplaced.filter((label) => !states.has(label)).map(({ word }) => word.passage));
  const passages = Grid.of(
    new Map(unplaced.flatMap(({ word, box }) => (lacking.has(word.passage) ? [] : [[word.passage, box]]))).values(),
  );
  return (finding) => {
    const { original: box, kind } = finding;
    if (box && kind === 'word' && passages.near(box).some((passage) => shareInside(box, grown(passage, 3)) > 0.8))
      return 'shown';
    return labelsOf(box ? original : candidate, finding)
      .map((label) => states.get(label))
      .find(Boolean);
  };
}
