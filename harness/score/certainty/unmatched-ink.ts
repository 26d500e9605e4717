// A piece that seems lost may only have been cut out or matched badly. The other side then has unmatched ink near its
// place.

import { grown, shareInside } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { Matching, MatchSide } from '../match/pairs.js';
import { labelsOf, type PieceFinding, placeOf } from '../measure/findings.js';
import type { Picture } from '../segment/pieces.js';

/** In px: where a piece may have gone. A word may have wrapped to the other end of a line. */
const REACH = { word: { x: 1200, y: 70 }, other: { x: 100, y: 100 } };
/** Noise is summed in bands of this height, and counts this many bands up and down. */
const BANDS = { height: 100, reach: 3 };
/** Matching by pixels alone misses about this share of restyled content. */
const MISTAKEN = 0.03;
const MOST_COMPARED = 200;

const weightOf = (some: PieceFinding[]): number => some.reduce((sum, { weight }) => sum + weight, 0);
const isSingle = ({ original, candidate }: PieceFinding): boolean => !original || !candidate;
const isLine = ({ single }: PieceFinding): boolean => Boolean(single?.rule);

/** Matching does not miss so large a shape by chance, and its box says little about where its ink is. */
export const isLargeShape = ({ single }: PieceFinding): boolean =>
  Boolean(single?.span && single.box.width > 240 && single.box.height > 64);

export class UnmatchedInk {
  private readonly grids = { original: new Grid<PieceFinding>(), candidate: new Grid<PieceFinding>() };
  private readonly heaviest: Record<MatchSide['name'], PieceFinding[]>;
  private readonly bands: Record<'original' | 'candidate' | 'both', number>[] = [];

  constructor(
    private readonly matching: Matching,
    findings: PieceFinding[],
  ) {
    const unmatchedInk = findings.filter(
      (each) => isSingle(each) || !each.isSure || (each.faults.overlaid && !each.pair?.isSameText),
    );
    const [original, candidate] = (['original', 'candidate'] as const).map((name) => {
      const own = unmatchedInk.filter((finding) => finding[name]);
      for (const finding of own) this.grids[name].add(finding, finding[name] as Box);
      return own.sort((a, b) => b.weight - a.weight).slice(0, MOST_COMPARED);
    });
    this.heaviest = { original, candidate };
    for (const finding of findings.filter((each) => !each.pair?.view && !this.isKnown(each))) {
      const { pair, weight, faults, isSure } = finding;
      const band = this.bandAt(Math.floor(placeOf(finding).y / BANDS.height));
      const isRestyled = faults.shape || faults.size || faults.own || faults.rewrapped;
      if (isSingle(finding)) band[finding.original ? 'original' : 'candidate'] += weight;
      else if (pair) band.both += weight * (isSure ? MISTAKEN * Number(Boolean(isRestyled)) : faults.garbled);
    }
  }

  /** Whether the sources alone settle a finding: its words are known, and so are the other side's. */
  isKnown(finding: PieceFinding): boolean {
    const { original, candidate } = this.matching;
    return [original, candidate].every(
      (matchSide) => (finding[matchSide.name] ? labelsOf(matchSide, finding) : matchSide.pieces.labels).length,
    );
  }

  /** From 0 to 1: the other side's unmatched ink as a share of what it lacks, near a piece and in the whole view. */
  shareFor(piece: PieceFinding, matchSide: MatchSide): { near: number; anywhere: number } {
    const other = this.matching.otherThan(matchSide);
    const [box, expected] = [piece[matchSide.name] as Box, piece.expected as Box];
    const isKnown = labelsOf(matchSide, piece).length > 0;
    const boxOf = (finding: PieceFinding): Box => finding[other.name] as Box;
    const couldBe = (each: PieceFinding): boolean => {
      if (isLine(each)) return each.single?.rule?.isUpright === piece.single?.rule?.isUpright;
      // Two words from the sources would have been aligned if they were the same.
      return isLine(piece)
        ? shareInside(expected, grown(boxOf(each), 12)) > 0.3
        : !(isKnown && labelsOf(other, each).length);
    };
    const far = this.heaviest[other.name].filter(couldBe);
    const both = (share: number): { near: number; anywhere: number } => ({ near: share, anywhere: share });
    // The bounds of a texture are no surer than those of a wide shape.
    if (isLargeShape(piece) || (piece.kind === 'picture' && !(box as Picture).known))
      return both(
        Number(far.some((each) => boxOf(each).width > 0.5 * box.width && boxOf(each).height > 0.5 * box.height)),
      );
    const isAsLarge = (each: Box): boolean =>
      Math.max(
        Math.abs(Math.log((each.width + 3) / (box.width + 3))),
        Math.abs(Math.log((each.height + 3) / (box.height + 3))),
      ) < 0.25;
    if ((isKnown || piece.kind !== 'word') && far.map(boxOf).some(isAsLarge)) return both(1);
    const { x, y } = piece.kind === 'word' ? REACH.word : REACH.other;
    const missing = weightOf(
      this.grids[matchSide.name].near(box, x, y).filter((each) => isLine(each) === isLine(piece)),
    );
    const near =
      weightOf(this.grids[other.name].near(expected, x, y).filter(couldBe)) / Math.min(missing, 12 * piece.weight);
    return { near: Math.min(1, near || 0), anywhere: weightOf(far) / weightOf(this.heaviest[matchSide.name]) };
  }

  /**
   * Whether a finding outweighs the matching noise around it. Where much is matched badly, a piece is missed now and
   * then.
   */
  standsOut(finding: PieceFinding): boolean {
    const middle = Math.floor(placeOf(finding).y / BANDS.height);
    const sums = { original: 0, candidate: 0, both: 0 };
    for (let n = middle - BANDS.reach; n <= middle + BANDS.reach; n++)
      for (const name of ['original', 'candidate', 'both'] as const) sums[name] += this.bandAt(n)[name];
    const name = finding.original ? 'original' : 'candidate';
    const signal = isSingle(finding)
      ? weightOf(this.grids[name].near(finding[name] as Box, 200, 60).filter(isSingle))
      : finding.weight;
    // What is left over on both sides is likely the same ink.
    return signal >= Math.min(sums.original, sums.candidate) + sums.both;
  }

  private bandAt(index: number): UnmatchedInk['bands'][number] {
    this.bands[Math.max(0, index)] ??= { original: 0, candidate: 0, both: 0 };
    return index < 0 ? { original: 0, candidate: 0, both: 0 } : this.bands[index];
  }
}
