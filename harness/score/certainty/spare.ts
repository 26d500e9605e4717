// Ink does not vanish. While one side has ink that nothing accounts for, a piece of the other may be among it.

import { grown, shareInside } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { Matching, Sheet } from '../match/pairs.js';
import { type Finding, labelsOf, placeOf } from '../measure/findings.js';
import type { Picture } from '../segment/pieces.js';

/** In px: where a piece may have gone. A word may have wrapped to the other end of a line. */
const REACH = { word: { x: 1200, y: 70 }, other: { x: 100, y: 100 } };
/** Noise is summed in bands of this height, and counts this many bands up and down. */
const BANDS = { height: 100, reach: 3 };
/** Of what is restyled, pixels alone lose about this share by mistake. */
const MISTAKEN = 0.03;
const MOST_COMPARED = 200;

const weightOf = (some: Finding[]): number => some.reduce((sum, { weight }) => sum + weight, 0);
const isSingle = ({ original, candidate }: Finding): boolean => !original || !candidate;
const isLine = ({ single }: Finding): boolean => Boolean(single?.rule);

/** So large a shape is not lost by chance, and its box says little about where its ink is. */
export const isWide = ({ single }: Finding): boolean =>
  Boolean(single?.span && single.box.width > 240 && single.box.height > 64);

export class SpareInk {
  private readonly grids = { original: new Grid<Finding>(), candidate: new Grid<Finding>() };
  private readonly heaviest: Record<Sheet['name'], Finding[]>;
  private readonly bands: Record<'original' | 'candidate' | 'both', number>[] = [];

  constructor(
    private readonly matching: Matching,
    findings: Finding[],
  ) {
    const spare = findings.filter(
      (each) => isSingle(each) || !each.isSure || (each.faults.overlaid && !each.pair?.isSameText),
    );
    const [original, candidate] = (['original', 'candidate'] as const).map((name) => {
      const own = spare.filter((finding) => finding[name]);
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
  isKnown(finding: Finding): boolean {
    const { original, candidate } = this.matching;
    return [original, candidate].every(
      (sheet) => (finding[sheet.name] ? labelsOf(sheet, finding) : sheet.pieces.labels).length,
    );
  }

  /** From 0 to 1: how much of what one side lacks the other has to spare, around a piece and anywhere. */
  shareFor(piece: Finding, sheet: Sheet): { near: number; anywhere: number } {
    const other = this.matching.otherThan(sheet);
    const [box, expected] = [piece[sheet.name] as Box, piece.expected as Box];
    const isKnown = labelsOf(sheet, piece).length > 0;
    const boxOf = (finding: Finding): Box => finding[other.name] as Box;
    const couldBe = (each: Finding): boolean => {
      if (isLine(each)) return each.single?.rule?.isUpright === piece.single?.rule?.isUpright;
      // Two known words would be twins if they were the same.
      return isLine(piece)
        ? shareInside(expected, grown(boxOf(each), 12)) > 0.3
        : !(isKnown && labelsOf(other, each).length);
    };
    const far = this.heaviest[other.name].filter(couldBe);
    const both = (share: number): { near: number; anywhere: number } => ({ near: share, anywhere: share });
    // The bounds of a texture are no surer than those of a wide shape.
    if (isWide(piece) || (piece.kind === 'picture' && !(box as Picture).known))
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
    const missing = weightOf(this.grids[sheet.name].near(box, x, y).filter((each) => isLine(each) === isLine(piece)));
    const near =
      weightOf(this.grids[other.name].near(expected, x, y).filter(couldBe)) / Math.min(missing, 12 * piece.weight);
    return { near: Math.min(1, near || 0), anywhere: weightOf(far) / weightOf(this.heaviest[sheet.name]) };
  }

  /** Where pixels alone match much badly, they also lose a piece now and then. A claim must outweigh that. */
  standsOut(finding: Finding): boolean {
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

  private bandAt(index: number): SpareInk['bands'][number] {
    this.bands[Math.max(0, index)] ??= { original: 0, candidate: 0, both: 0 };
    return index < 0 ? { original: 0, candidate: 0, both: 0 } : this.bands[index];
  }
}
