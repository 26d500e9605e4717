// How sure it is that a piece is lost, added or another. Ink does not vanish: while the other side has some to spare
// that could be the piece, nothing is claimed.

import { centreOf, grown, shareInside, shifted } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../grid.js';
import { outlineOf } from '../match/leftovers.js';
import { IN_PLACE, type Matching, type Sheet } from '../match/pairs.js';
import type { Label, Span } from '../segment/pieces.js';
import type { Alignment } from '../text/align.js';
import type { Finding } from './findings.js';

/** Looks this close were drawn in one font, and those this far apart are other words in any. */
const [SAME_FONT, OTHER_WORD] = [0.055, 0.33];
/** Of the text around a piece, this share must be in the same font before pixels can tell its words. */
const MOSTLY = 0.85;
/** A piece may be among spare ink that has this share of the weight of all that is missing around it. */
const SPARE = 0.4;
/** The share of a piece's edges that other ink seldom has by chance. */
const TRACES = 0.7;
/** In px: where a piece may have gone. A word may have wrapped to the other end of a line. */
const REACH = { word: { x: 1200, y: 70 }, other: { x: 100, y: 100 } };

export function settleDoubts(matching: Matching, findings: Finding[], alignment: Alignment): void {
  const fonts = new Fonts(matching, findings);
  const hasTwin = twinLookup(matching, alignment);
  for (const finding of findings) {
    if (!finding.original || !finding.candidate || !finding.faults.garbled) continue;
    finding.isSure = !hasTwin(finding) && isSurelyOther(matching, finding, fonts);
  }
  const [wanted, found] = [matching.original, matching.candidate].map((sheet) => new Spare(sheet, findings));
  for (const finding of findings) {
    if (finding.original && finding.candidate) continue;
    const [own, other] = finding.original ? [wanted, found] : [found, wanted];
    const twin = hasTwin(finding);
    finding.isHidden = twin === 'blank' && own === wanted;
    finding.isSure = twin ? twin === 'blank' : !other.mayHold(finding, own, fonts) && !hasTraces(matching, own.sheet, finding);
  }
  // At another size or in other colours, the details of a picture are cut out differently.
  const resized = Grid.of(findings.flatMap(({ pair, faults, picture }) => (pair?.view && (faults.size || faults.colour || picture) ? [pair.original] : [])));
  for (const finding of findings) {
    const box = (finding.original ?? finding.expected) as Box;
    const isKnown = labelsOf(matching.original, finding).length || labelsOf(matching.candidate, finding).length;
    if (finding.pair?.view || finding.isOnPicture || isKnown) continue;
    if (resized.near(box).some((picture) => shareInside(box, grown(picture, 6)) > 0.7)) finding.isSure = false;
  }
}

/** Whether much of a piece's outline is where it should be. Where both sources know their words, that is other words. */
function hasTraces(matching: Matching, sheet: Sheet, finding: Finding): boolean {
  const { single, expected } = finding;
  if (!single?.span || !expected || finding.kind === 'panel' || (sheet.labelsOf(single.span).length && matching.otherThan(sheet).pieces.labels.length)) return false;
  const offset = { x: expected.x - single.box.x, y: expected.y - single.box.y };
  const fit = outlineOf(matching, sheet, single.span).search(offset, { x: 2, y: 2 }, TRACES);
  const there = fit && matching.looks.read(matching.otherThan(sheet).side, shifted(single.box, fit.offset), false);
  return Boolean(there && there.amount > 0.7 * sheet.look(single.span).amount);
}

/** Whether the other source has a finding's words too, and if so whether they show. */
function twinLookup({ original, candidate }: Matching, alignment: Alignment): (finding: Finding) => 'shown' | 'blank' | undefined {
  const states = new Map<Label, 'shown' | 'blank'>();
  for (const twin of alignment.twins) {
    const [a, b] = [original, candidate].map(({ pieces, name }) => pieces.labels.slice(twin[name].start, twin[name].end));
    for (const [own, other] of [[a, b], [b, a]])
      for (const label of own) if (!label.span || other.some(({ span }) => !span)) states.set(label, other.every(({ isBlank }) => isBlank) ? 'blank' : 'shown');
  }
  const unplaced = original.pieces.labels.filter(({ word, span }) => word.passage && !span);
  const lacking = new Set(unplaced.filter((label) => !states.has(label)).map(({ word }) => word.passage));
  const passages = Grid.of([...new Map(unplaced.filter(({ word }) => !lacking.has(word.passage)).map(({ word, box }) => [word.passage, box])).values()]);
  return (finding) => {
    const box = finding.original;
    if (box && finding.kind === 'word' && passages.near(box).some((passage) => shareInside(box, grown(passage, 3)) > 0.8)) return 'shown';
    const labels = labelsOf(box ? original : candidate, finding);
    return labels.map((label) => states.get(label)).find(Boolean);
  };
}

export function spanOf(sheet: Sheet, finding: Finding): Span | undefined {
  return finding[sheet.name] && (finding.single?.span ?? finding.pair?.spans?.[sheet.name]);
}

export function labelsOf(sheet: Sheet, finding: Finding): Label[] {
  const span = spanOf(sheet, finding);
  return finding.pair?.labels?.[sheet.name] ?? (span ? sheet.labelsOf(span) : []);
}

function isSurelyOther({ original, candidate }: Matching, finding: Finding, fonts: Fonts): boolean {
  const { pair, faults } = finding;
  if (pair?.isOtherText || pair?.change === 'another' || finding.hasOtherLetter) return true;
  if (pair?.isSameText || faults.garbled < 1 || !fonts.agreeAt(finding)) return false;
  if (!pair?.spans) return true;
  const { original: from, candidate: to } = pair.spans;
  if (!to || Math.min(Math.max(from.width, from.height), Math.max(to.width, to.height)) < 9 || pair.distance < (fonts.sharesLine(finding) ? 3 * SAME_FONT : OTHER_WORD)) return false;
  const [a, b] = [original.lineOf(from.first), candidate.lineOf(to.first)];
  const isAsLarge = Math.abs(Math.log((a.size + 2) / (b.size + 2))) < 0.25;
  // The same words in capitals look like others.
  return isAsLarge && (finding.kind !== 'word' || fonts.sharesLine(finding) || isInCapitals(original, a) === isInCapitals(candidate, b));
}

function isInCapitals({ pieces }: Sheet, { first, last, size }: { first: number; last: number; size: number }): boolean {
  const letters = pieces.glyphs.slice(first, last + 1).filter(({ height }) => height > 0.5 * size);
  return letters.filter(({ height }) => height < 0.87 * size).length < 0.2 * letters.length;
}

/** Tells where both sides drew their text alike, so that a word which looks different is different. */
class Fonts {
  private readonly words = new Grid<{ box: Box; weight: number; isAlike: boolean }>();
  private readonly page = { alike: 0, all: 0 };

  constructor({ original }: Matching, findings: Finding[]) {
    const add = (box: Box, weight: number, isAlike: boolean): void => {
      this.words.add({ box, weight, isAlike }, box);
      this.page.all += weight;
      if (isAlike) this.page.alike += weight;
    };
    if (!findings.some(({ original, candidate, faults }) => !original || !candidate || faults.garbled)) return;
    for (const word of original.pieces.words)
      if (original.matchedBy[word.first] === IN_PLACE && original.kindOf(word) === 'word') add(word, original.weightOf(word), true);
    for (const { kind, pair, faults, weight } of findings)
      if (kind === 'word' && pair && faults.garbled < 1) add(pair.original, weight, pair.distance < SAME_FONT && !faults.size);
  }

  agreeAt(finding: Finding): boolean {
    const box = (finding.original ?? finding.expected) as Box;
    const near = [this.onLineOf(box), this.words.near(box, 300, 100)].find(({ length }) => length);
    if (!near) return this.page.alike >= MOSTLY * this.page.all && (this.page.all > 0 || finding.kind !== 'word');
    const weightOf = (some: typeof near): number => some.reduce((sum, { weight }) => sum + weight, 0);
    return weightOf(near.filter(({ isAlike }) => isAlike)) >= MOSTLY * weightOf(near);
  }

  sharesLine({ original }: Finding): boolean {
    return this.onLineOf(original as Box).length > 0;
  }

  private onLineOf(box: Box): { weight: number; isAlike: boolean }[] {
    return this.words.near({ ...box, y: centreOf(box).y, height: 0 }, 2 * box.height, 0);
  }
}

/** One side's ink that nothing accounts for with certainty. */
class Spare {
  private readonly grid = new Grid<Finding>();
  private readonly all: Finding[];

  constructor(
    readonly sheet: Sheet,
    findings: Finding[],
  ) {
    const isSpare = (finding: Finding): boolean =>
      !finding.original || !finding.candidate || !finding.isSure || Boolean(finding.faults.overlaid && !finding.pair?.isSameText);
    this.all = findings.filter((finding) => finding[sheet.name] && isSpare(finding));
    for (const finding of this.all) this.grid.add(finding, finding[sheet.name] as Box);
  }

  /** Whether a piece that only the other side seems to have may be among this ink. */
  mayHold(piece: Finding, own: Spare, fonts: Fonts): boolean {
    const { sheet } = this;
    const [box, expected] = [piece[own.sheet.name] as Box, piece.expected as Box];
    const isKnown = labelsOf(own.sheet, piece).length > 0;
    const isLine = (finding: Finding): boolean => Boolean(finding.single?.rule);
    // Two known words would be twins if they were the same.
    const couldBe = (other: Finding): boolean =>
      isLine(other) ? isLine(piece) && other.single?.rule?.isUpright === piece.single?.rule?.isUpright : !(isKnown && labelsOf(sheet, other).length) && (!isLine(piece) || shareInside(expected, grown(other[sheet.name] as Box, 12)) > 0.3);
    const { x, y } = piece.kind === 'word' ? REACH.word : REACH.other;
    const weightOf = (some: Finding[]): number => some.reduce((sum, { weight }) => sum + weight, 0);
    const missing = weightOf(own.grid.near(box, x, y).filter((other) => isLine(other) === isLine(piece)));
    if (weightOf(this.grid.near(expected, x, y).filter(couldBe)) >= SPARE * Math.min(missing, 12 * piece.weight)) return true;
    if (isKnown || piece.kind !== 'word') {
      const isAsLarge = (other: Finding): boolean => (['width', 'height'] as const).every((side) => Math.abs(Math.log(((other[sheet.name] as Box)[side] + 3) / (box[side] + 3))) < 0.25);
      return this.all.some((other) => couldBe(other) && isAsLarge(other));
    }
    // In the same font it would have been found anywhere.
    return !fonts.agreeAt(piece) && weightOf(this.all.filter(couldBe)) >= SPARE * weightOf(own.all);
  }
}
