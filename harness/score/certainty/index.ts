// Decides which findings are sure to be what they seem: lost, added or other content. Only those make a claim.

import { grown, shareInside } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import { CRITICAL, UNSURE_LETTER } from '../cost.js';
import { LARGE } from '../match/leftovers.js';
import { IN_PLACE, type Matching, type Sheet, type Single } from '../match/pairs.js';
import { type Finding, labelsOf } from '../measure/findings.js';
import type { Verdicts } from '../pixels/verdicts.js';
import type { Label, Line, Rule } from '../segment/pieces.js';
import type { Alignment } from '../text/align.js';
import { doubtOnPhotos } from './photos.js';
import { isWide, SpareInk } from './spare.js';
import { isPlaceClear, tracesOf } from './traces.js';
import { Witnesses } from './witnesses.js';

/** Looks this far apart are other words: amid the same pixels, amid text of the same font, and alone. A wrong letter moves a look by the last. */
const OTHER_LOOK = { amidSame: 0.13, inText: 0.165, alone: 0.33, letter: 0.055 };
/** With this share of spare ink, or of its own outline in its place, a piece may well be there. */
const DOUBT = { spare: 0.4, traces: 0.3 };

export function settleCertainty(
  matching: Matching,
  findings: Finding[],
  alignment: Alignment,
  verdicts: Verdicts,
): void {
  const isOpen = ({ original, candidate, faults }: Finding): unknown => !original || !candidate || faults.garbled;
  const odd = findings.filter((finding) => isOddOneOut(matching, finding));
  if (odd.length || findings.some(isOpen)) {
    const witnesses = new Witnesses(matching, findings, verdicts);
    for (const finding of odd.filter((each) => witnesses.isQuiet && witnesses.isExactAt(each)))
      [finding.hasOtherLetter, finding.faults.garbled] = [true, 1];
    const open = findings.filter(isOpen);
    const twinOf = unplacedTwins(matching, alignment);
    for (const finding of open.filter(({ expected }) => !expected))
      finding.isSure = !twinOf(finding) && isOther(matching, finding, witnesses);
    const spare = new SpareInk(matching, findings);
    for (const finding of open) {
      if (finding.expected) settleSingle(matching, finding, twinOf(finding), spare, witnesses);
      const isCertain = spare.isKnown(finding) || finding.pair?.view || isWide(finding);
      finding.isSure &&= Boolean(isCertain) || spare.standsOut(finding) || witnesses.isExactAt(finding);
      if (finding.hasOtherLetter && !finding.isSure) finding.faults.garbled = UNSURE_LETTER;
    }
  }
  doubtOnPhotos(matching, findings);
}

/** Whether a word or icon has another shape in the same ink, while the rest of its line is in place. */
function isOddOneOut({ original }: Matching, { pair, faults, kind, mark }: Finding): boolean {
  if (!pair?.spans || !pair.looks || pair.labels || mark || faults.boldness || faults.colour) return false;
  const { original: span } = pair.spans;
  const line = original.lineOf(span.first);
  const beside = [span.first - 1, span.last + 1].filter((glyph) => glyph >= line.first && glyph <= line.last);
  if (!beside.every((glyph) => original.matchedBy[glyph] === IN_PLACE)) return false;
  const isAlone =
    !beside.length && kind === 'icon' && !faults.size && span.height < LARGE && !original.rules.near(span, 3).length;
  return (isAlone || beside.length > 0) && pair.distance > OTHER_LOOK.amidSame;
}

function settleSingle(
  matching: Matching,
  finding: Finding,
  twin: TwinState,
  spare: SpareInk,
  witnesses: Witnesses,
): void {
  const { single, kind } = finding;
  const [sheet, expected] = [finding.original ? matching.original : matching.candidate, finding.expected as Box];
  if (twin) {
    Object.assign(finding, {
      isSure: twin === 'blank',
      isHidden: twin === 'blank' && sheet === matching.original,
      spare: Number(twin === 'shown'),
    });
    return;
  }
  // In the same font, a word would have been found anywhere.
  const mayBeAnywhere = kind === 'word' && !labelsOf(sheet, finding).length && !witnesses.hasSameFont(finding);
  const { near, anywhere } = spare.shareFor(finding, sheet);
  // Ink that is far away lowers no price, or junk under the page would pay.
  finding.spare = near;
  finding.isSure = Math.max(near, mayBeAnywhere ? anywhere : 0) < DOUBT.spare;
  if (!single || spare.isKnown(finding)) return;
  finding.traces = tracesOf(matching, sheet, single, expected);
  const isCutOff = kind === 'word' && shareInside(single.box, grown(matching.canvas.area, -1)) < 1;
  // A line runs on behind the shapes that only the other side has.
  const isCrossed = ({ box, span }: Single): boolean => Boolean(span) && shareInside(expected, box) > 0;
  const isUncovered = single.rule && finding.traces > 0 && matching.otherThan(sheet).singles.some(isCrossed);
  // With its sides there, a box has only other corners.
  const isThere = (side: Rule): boolean => !sheet.singles.some(({ rule }) => rule === side);
  const isCorner =
    kind === 'panel' &&
    !single.rule &&
    Math.max(single.box.width, single.box.height) < 64 &&
    sheet.rules.near(single.box, 3).some(isThere);
  finding.isSure &&= !isCutOff && !isUncovered && !isCorner;
  if (!finding.isSure || (witnesses.isExactAt(finding) && (single.rule || finding.traces < DOUBT.traces))) return;
  finding.isSure = !(single.rule && finding.traces) && isPlaceClear(matching, sheet, single, expected, isWide(finding));
}

/** Whether what stands in a piece's place surely says or shows something else. */
function isOther({ original, candidate }: Matching, finding: Finding, witnesses: Witnesses): boolean {
  const { pair, faults, kind, weight, hasOtherLetter } = finding;
  if (pair?.isOtherText || pair?.change === 'another') return true;
  if (pair?.isSameText) {
    const isUnderOthers = candidate.pieces.wordGrid
      .near(grown(pair.candidate, 2))
      .some(({ first }) => candidate.lineOf(first) !== candidate.lineOf(pair.spans?.candidate?.first ?? first));
    return !pair.isOverlaid && !isUnderOthers && faults.garbled > CRITICAL.garbled;
  }
  if (faults.garbled < 1) return false;
  const isExact = witnesses.isExactAt(finding);
  const isSameFont = witnesses.hasSameFont(finding) ?? (hasOtherLetter || (kind !== 'word' && isExact));
  if (!pair?.spans?.candidate)
    return hasOtherLetter ? isExact && witnesses.isQuiet : !pair?.spans && isSameFont && isExact;
  const { original: from, candidate: to } = pair.spans;
  // Where a word is cut in another place on each side, its ends differ anyway.
  const isCutAlike = original.isWord(from) && candidate.isWord(to) && weight >= 100;
  if (hasOtherLetter)
    return (
      witnesses.isQuiet &&
      (isExact || (isCutAlike && isSameFont && kind === 'word' && pair.distance > OTHER_LOOK.letter))
    );
  if (!isSameFont || !(isExact || isCutAlike) || !witnesses.isInLine(finding)) return false;
  const [a, b] = [original.lineOf(from.first), candidate.lineOf(to.first)];
  const isInText = witnesses.isInText(finding);
  const isAsLarge = (isExact && isInText) || Math.abs(Math.log((a.size + 2) / (b.size + 2))) < 0.25;
  // The same words in capitals look like others.
  const isSameCase = kind !== 'word' || isInCapitals(original, a) === isInCapitals(candidate, b);
  return isAsLarge && isSameCase && pair.distance >= (isInText ? OTHER_LOOK.inText : OTHER_LOOK.alone);
}

function isInCapitals({ pieces }: Sheet, { first, last, size }: Line): boolean {
  const letters = pieces.glyphs.slice(first, last + 1).filter(({ height }) => height > 0.5 * size);
  return letters.filter(({ height }) => height < 0.87 * size).length < 0.2 * letters.length;
}

type TwinState = 'shown' | 'blank' | undefined;

/** Of words that both sources have, but whose ink was not found on one side: whether anything shows there. */
function unplacedTwins({ original, candidate }: Matching, { twins }: Alignment): (finding: Finding) => TwinState {
  const states = new Map<Label, TwinState>();
  for (const twin of twins) {
    const sides = [original, candidate].map(({ pieces, name }) =>
      pieces.labels.slice(twin[name].start, twin[name].end),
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
