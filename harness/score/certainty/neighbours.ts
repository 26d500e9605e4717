// The matched pieces around a finding show how alike the two sides are drawn. A difference in pixels means other
// content only where those match closely.

import { centreOf, median } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import { IN_PLACE, type Matching } from '../match/pairs.js';
import { type PieceFinding, placeOf } from '../measure/findings.js';
import type { CellDiff } from '../pixels/cell-diff.js';

/** Distances between ink profiles up to which the pixels are the same, and the font is. */
const [SAME_PIXELS, SAME_FONT] = [0.02, 0.055];
const MOST_ASKED = 32;

interface Neighbour {
  box: Box;
  weight: number;
  /** Its paragraph, or -1 for what is no text. */
  block: number;
  /** Between its ink profiles, or undefined where the cell test accepts it. */
  distance: number | undefined;
  offset: Point;
}

export class Neighbours {
  /** Most of the view is in place, or moved as one. */
  readonly isMostlyIdentical: boolean;
  private readonly grid = new Grid<Neighbour>();
  private readonly anywhere: Record<'all' | 'text', Neighbour[]>;

  constructor(
    { original }: Matching,
    findings: PieceFinding[],
    private readonly cellDiff: CellDiff,
  ) {
    const all: Neighbour[] = [];
    const add = (box: Box, weight: number, block: number, distance?: number, offset = IN_PLACE.offset): void =>
      this.grid.add(all[all.push({ box, weight, block, distance, offset }) - 1], box);
    for (const word of original.pieces.words)
      if (original.matchedBy[word.first] === IN_PLACE)
        add(word, original.weightOf(word), original.kindOf(word) === 'word' ? original.lineOf(word.first).block : -1);
    for (const rule of original.pieces.rules) if (!cellDiff.isWrongIn(rule)) add(rule, rule.weight / 4, -1);
    for (const { kind, pair, faults, weight, block } of findings) {
      if (!pair?.spans || faults.garbled || kind === 'panel') continue;
      add(
        pair.original,
        weight,
        block,
        faults.size && Math.abs(pair.scale.width - 1) > 0.025 ? 1 : pair.distance,
        pair.offset,
      );
    }
    this.anywhere = { all: sampleOf(all), text: sampleOf(all.filter(isText)) };
    const usual = usualOffset(all);
    this.isMostlyIdentical = isMostly(all, 0.7, (each) => each.distance === undefined || isSamePixels(each, usual));
  }

  /** Whether the text around a finding is in the same font on both sides. Undefined where there is none. */
  hasSameFont(finding: PieceFinding): boolean | undefined {
    const words = this.around(finding, 'text');
    return words.length ? isMostly(words, 0.85, ({ distance = 0 }) => distance < SAME_FONT) : undefined;
  }

  /** Whether what is around a finding is the very same pixels, as where one program drew both. */
  isExactAt(finding: PieceFinding): boolean {
    const neighbours = this.around(finding, 'all');
    const usual = usualOffset(neighbours);
    return isMostly(
      neighbours,
      0.7,
      (each) => isSamePixels(each, usual) && !(each.distance === undefined && this.cellDiff.differsIn(each.box)),
    );
  }

  /** Whether a piece's replacement is on the line that its neighbours went to. */
  isInLine(finding: PieceFinding): boolean {
    const [from, to] = [finding.original, finding.candidate] as Box[];
    const offsets = [IN_PLACE, ...this.around(finding, 'all')].map(({ offset }) => offset.y);
    return offsets.some((by) => Math.abs(centreOf(to).y - centreOf(from).y - by) < 0.5 * from.height);
  }

  /** Whether a matched word stands beside a finding, or in its paragraph. */
  isInText(finding: PieceFinding): boolean {
    const box = placeOf(finding);
    return (
      this.onLineOf(box).some(isText) ||
      this.grid.near(box, 0, 1.5 * box.height).some((each) => isText(each) && each.block === finding.block)
    );
  }

  /** Those on its line, or else those around it, or else some from anywhere. */
  private around(finding: PieceFinding, which: 'all' | 'text'): Neighbour[] {
    const box = placeOf(finding);
    const asked = (some: Neighbour[]): Neighbour[] => (which === 'text' ? some.filter(isText) : some);
    const line = finding.kind === 'word' ? asked(this.onLineOf(box)) : [];
    const near = weightOf(line) > 60 ? line : asked(this.grid.near(box, 300, 100));
    return weightOf(near) > 100 ? sampleOf(near) : this.anywhere[which];
  }

  private onLineOf(box: Box): Neighbour[] {
    return this.grid.near({ ...box, y: centreOf(box).y, height: 0 }, 2 * box.height, 0);
  }
}

const isText = ({ block }: Neighbour): boolean => block >= 0;
const weightOf = (some: Neighbour[]): number => some.reduce((sum, { weight }) => sum + weight, 0);
const sampleOf = (some: Neighbour[]): Neighbour[] =>
  some.filter((_, n) => n % Math.ceil(some.length / MOST_ASKED) === 0);
const isMostly = (some: Neighbour[], share: number, test: (neighbour: Neighbour) => boolean): boolean =>
  weightOf(some.filter(test)) >= share * weightOf(some);
const usualOffset = (some: Neighbour[]): Point => ({
  x: median(some.map(({ offset }) => offset.x)),
  y: median(some.map(({ offset }) => offset.y)),
});
const isSamePixels = ({ distance = 0, offset }: Neighbour, usual: Point): boolean =>
  distance < SAME_PIXELS && Math.abs(offset.x - usual.x) + Math.abs(offset.y - usual.y) < 0.3;
