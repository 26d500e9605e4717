// Sorts the wrong cells into ground of another colour, what a piece or a move accounts for, and the rest.

import { areaOf, bottomOf, centreOf, clamp, grown, mapped, rightOf } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { totalOf } from '../cost.js';
import { IN_PLACE, type Matching } from '../match/pairs.js';
import { CANDIDATE, type Canvas, CELL, ORIGINAL, type Side, SPAN } from '../pixels/canvas.js';
import { colourDistance, colourOn, meanColourOn } from '../pixels/colours.js';
import { type Contents, FLAT_SPAN } from '../pixels/content.js';
import type { PieceFinding } from './findings.js';
import { Moves } from './moves.js';

/** What lies over a cell: the original's or the candidate's letters or photo, or a piece that has a fault. */
const [OVER_ORIGINAL, OVER_CANDIDATE, ACCOUNTED] = [1, 2, 4];
/** Letters whose ground differs. A patch of ground accounts for them, if there is one. */
const ON_OTHER_GROUND = 8;
const NUDGES = [-8, 8, 0, 0];
/** In place of an error, where there is no ground to compare. */
const UNKNOWN = 256;

/** For each cell, as 0xrrggbb. */
export type Colours = Record<'original' | 'candidate', Int32Array>;

export class GroundCells {
  /** The cells whose ground has another colour, and for each cell by how many levels. */
  readonly repainted: number[] = [];
  readonly errors: Uint8Array;
  readonly colours: Colours;
  private readonly rest: number[] = [];
  /** How often each colour of the original is found again. */
  private readonly kept = new Map<number, number>();
  private readonly canvas: Canvas;
  private readonly cover: Uint8Array;
  private readonly own: Box;
  private readonly forth: Moves;
  private readonly back: Moves;
  /** The colour that gave the last `leastError`. */
  private nearest = 0;

  constructor(
    private readonly matching: Matching,
    found: PieceFinding[],
    private readonly contents: Contents,
    private readonly tolerance: number,
  ) {
    const { canvas } = matching;
    this.canvas = canvas;
    this.cover = coverOf(matching, found);
    this.own = canvas.areaOf(ORIGINAL);
    this.forth = new Moves(matching, found, 'original');
    this.back = areaOf(this.own) < areaOf(canvas.area) ? new Moves(matching, found, 'candidate') : this.forth;
    this.errors = new Uint8Array(canvas.cellCount);
    this.colours = { original: new Int32Array(canvas.cellCount), candidate: new Int32Array(canvas.cellCount) };
  }

  sort(cell: number): void {
    const { canvas, kept, colours } = this;
    const x = Math.min(canvas.cellX(cell) + CELL / 2, rightOf(canvas.area) - 1);
    const y = Math.min(canvas.cellY(cell) + CELL / 2, bottomOf(canvas.area) - 1);
    // Past the original's end, the candidate's ground is traced back to where it came from.
    const isPast = this.isPastEnd(x, y);
    const offsets = (isPast ? this.back : this.forth).around(cell);
    const side = isPast ? CANDIDATE : ORIGINAL;
    const colour = this.groundAt(side, x, y);
    let error = colour < 0 ? UNKNOWN : this.leastError(colour, side, x, y, offsets);
    if (error > 0 && error < UNKNOWN && this.isNearby(colour, side, x, y, offsets)) error = 0;
    if (error > 0 && error < UNKNOWN && this.showsBehind(colour, side, x, y)) error = 0;
    const inBox = error > 0 && error < UNKNOWN && !isPast ? this.groundInBox(cell, x, y) : -1;
    // The colour to name is the one in the same box, though something beside it may be nearer.
    if (inBox >= 0) {
      this.nearest = inBox;
      error = clamp(colourDistance(colour, inBox) - this.tolerance, 0, error);
    }
    if (error === 0 && cell % 4 === 0) kept.set(colour, (kept.get(colour) ?? 0) + 4);
    if (error > 0 && error < UNKNOWN) {
      this.repainted.push(cell);
      this.errors[cell] = error;
      colours.original[cell] = isPast ? this.nearest : colour;
      colours.candidate[cell] = isPast ? colour : this.nearest;
    } else if (!(this.cover[cell] & ACCOUNTED) && !(offsets.length > 1 && this.isShifted(cell, offsets, error === 0))) {
      this.rest.push(cell);
    }
  }

  /** Where the layout is another, a colour that is right elsewhere has more likely gone with something than changed. */
  isUnsure(cell: number): boolean {
    const isPast = this.isPastEnd(this.canvas.cellX(cell) + CELL / 2, this.canvas.cellY(cell) + CELL / 2);
    return (this.kept.get(this.colours.original[cell]) ?? 0) >= 16 && (isPast ? this.back : this.forth).isTornAt(cell);
  }

  /** Whether nothing around a cell has moved. */
  isStillAt(cell: number): boolean {
    return this.forth.around(cell).length === 1;
  }

  /** The cells that differ for no reason that has a name. */
  unexplained(): number[] {
    if (!this.repainted.length) return this.rest;
    return this.rest.filter((cell) => !(this.cover[cell] & ON_OTHER_GROUND || this.isBesideRepainted(cell)));
  }

  private isBesideRepainted(cell: number): boolean {
    const { columns } = this.canvas;
    for (let row = cell - 2 * columns; row <= cell + 2 * columns; row += columns)
      for (let near = row - 2; near <= row + 2; near++) if (this.errors[near]) return true;
    return false;
  }

  private isPastEnd(x: number, y: number): boolean {
    return x >= rightOf(this.own) || y >= bottomOf(this.own);
  }

  /** -1 where something stands on it. */
  private groundAt(side: Side, x: number, y: number): number {
    const { canvas, matching } = this;
    if (x < CELL || y < CELL || x >= canvas.stride - CELL || y >= (canvas.rows - 1) * CELL) return -1;
    const cell = (y >> 3) * canvas.columns + (x >> 3);
    if (this.cover[cell] & (side === ORIGINAL ? OVER_ORIGINAL : OVER_CANDIDATE)) return -1;
    if (canvas.bytes[canvas.at(x, y, side + SPAN)] <= FLAT_SPAN) return colourOn(canvas, side, x, y);
    const { textured } = (side === ORIGINAL ? matching.original : matching.candidate).pieces;
    return textured[cell] ? meanColourOn(canvas, side, { x: x - 2, y: y - 2, width: 4, height: 4 }) : -1;
  }

  /** The other side's ground, where an offset takes a point of `side`. */
  private groundBeyond(side: Side, x: number, y: number, offset: Point): number {
    const sign = side === ORIGINAL ? 1 : -1;
    const other = side === ORIGINAL ? CANDIDATE : ORIGINAL;
    return this.groundAt(other, (x + sign * Math.round(offset.x)) | 0, (y + sign * Math.round(offset.y)) | 0);
  }

  /** The candidate's ground at the same place of the box that holds a point. A thin box has one colour. */
  private groundInBox(cell: number, x: number, y: number): number {
    const box = this.forth.boxAt(cell);
    if (!box) return -1;
    const middle = centreOf(box.candidate);
    if (Math.min(box.candidate.width, box.candidate.height) < CELL)
      return colourOn(this.canvas, CANDIDATE, middle.x - 0.5, middle.y - 0.5);
    const there = mapped({ x, y, width: 0, height: 0 }, box.original, box.candidate);
    return this.groundAt(CANDIDATE, there.x | 0, there.y | 0);
  }

  private leastError(colour: number, side: Side, x: number, y: number, offsets: Point[]): number {
    let least = UNKNOWN;
    for (let n = 0; n < offsets.length && least > 0; n++) {
      const there = this.groundBeyond(side, x, y, offsets[n]);
      const error = there < 0 ? UNKNOWN : Math.max(0, colourDistance(colour, there) - this.tolerance);
      if (error < least) this.nearest = there;
      least = Math.min(least, error);
    }
    return least;
  }

  /** An offset holds only roughly between pieces, so a border or a slope may be a few pixels further on. */
  private isNearby(colour: number, side: Side, x: number, y: number, offsets: Point[]): boolean {
    const allowance = this.tolerance + 2 * this.canvas.bytes[this.canvas.at(x, y, side + SPAN)];
    // In place, that holds for a slope alone, such as a shadow.
    for (let n = 0; n < 4 * (offsets.length - Number(allowance < this.tolerance + 4)); n++) {
      const there = this.groundBeyond(side, x + NUDGES[n & 3], y + NUDGES[3 - (n & 3)], offsets[n >> 2]);
      if (there >= 0 && colourDistance(colour, there) <= allowance) return true;
    }
    return false;
  }

  /** Whether the other side has this ground in place, between the letters that have moved onto it. */
  private showsBehind(colour: number, side: Side, x: number, y: number): boolean {
    if (this.groundBeyond(side, x, y, IN_PLACE.offset) >= 0) return false;
    const other = side === ORIGINAL ? CANDIDATE : ORIGINAL;
    let same = 0;
    for (let n = 0; n < 16; n++) {
      const there = colourOn(this.canvas, other, x + 5 * (n & 3) - 8, y + 3 * (n >> 2) - 4);
      if (colourDistance(colour, there) <= this.tolerance) same++;
    }
    return same >= 3;
  }

  /** Whether both sides of a cell are found in the other picture at a neighbour's offset, give or take a pixel's smoothing. */
  private isShifted(cell: number, offsets: Point[], isGroundRight: boolean): boolean {
    const wanted = this.contents.original.peak(cell);
    const found = this.contents.candidate.peak(cell);
    // Faint detail, such as a shadow, moves with things whose offset is known only roughly.
    if (Math.max(wanted, found) <= 3 * FLAT_SPAN) return true;
    return (
      ((wanted <= FLAT_SPAN && isGroundRight) || this.isFound(cell, ORIGINAL, offsets, wanted)) &&
      (found <= FLAT_SPAN || this.isFound(cell, CANDIDATE, offsets, found))
    );
  }

  private isFound(cell: number, side: Side, offsets: Point[], peak: number): boolean {
    const { canvas } = this;
    const sign = side === ORIGINAL ? 1 : -1;
    const from = canvas.at(canvas.cellX(cell), canvas.cellY(cell), side);
    for (const offset of offsets) {
      const x = canvas.cellX(cell) + sign * Math.round(offset.x);
      const y = canvas.cellY(cell) + sign * Math.round(offset.y);
      if (x < 0 || y < 0 || x > canvas.stride - 2 * CELL || y > (canvas.rows - 2) * CELL) continue;
      canvas.kernels.fitError(from, canvas.at(x, y, CANDIDATE - side), CELL, CELL, 0, 0, 1, 0);
      if (canvas.fractions[0] <= FLAT_SPAN + 0.4 * peak) return true;
    }
    return false;
  }
}

function coverOf({ canvas, original, candidate }: Matching, findings: PieceFinding[]): Uint8Array {
  const singles = new Set([...original.singles, ...candidate.singles].map(({ box }) => box));
  const pictured = new Set(original.pieces.pictures.map((picture) => original.wholes.get(picture)));
  const grain = new Set(
    findings
      .filter(({ pair, faults }) => pair?.view && !pictured.has(pair) && !faults.size && !faults.shift)
      .map(({ pair }) => pair),
  );
  const cover = new Uint8Array(canvas.cellCount);
  const mark = (box: Box, bit: number): void => markCells(canvas, cover, box, bit);
  for (const [{ pieces, wholes }, bit] of [
    [original, OVER_ORIGINAL],
    [candidate, OVER_CANDIDATE],
  ] as const) {
    for (const line of pieces.lines) if (line.size > 12 && (line.isText || line.size < 48)) mark(line, bit);
    // A photo that only one side has is also ground of another colour, or grain would hide a wrong background.
    for (const picture of pieces.pictures.filter((each) => !singles.has(each) && !grain.has(wholes.get(each))))
      for (const cell of picture.cells) cover[cell] |= bit;
  }
  for (const { original: wanted, candidate: found, cost, pair, isForgiven, isInTwinFont } of findings) {
    if (pair?.view && pair.original !== pair.candidate && !grain.has(pair)) {
      mark(pair.original, OVER_ORIGINAL);
      mark(pair.candidate, OVER_CANDIDATE);
    }
    const isOnOtherGround =
      pair?.profiles && colourDistance(pair.profiles.original.ground, pair.profiles.candidate.ground) > 2;
    const isTraced = pair?.kind === 'picture' && Math.hypot(pair.offset.x, pair.offset.y) > 1.5;
    const bit =
      totalOf(cost) || isForgiven || isInTwinFont || isTraced ? ACCOUNTED : isOnOtherGround && ON_OTHER_GROUND;
    if (!bit) continue;
    for (const box of [wanted, found]) if (box) mark(grown(box, 3), bit);
  }
  return cover;
}

function markCells(canvas: Canvas, cover: Uint8Array, box: Box, bit: number): void {
  const { x, y, width, height } = canvas.cellsUnder(box);
  for (let row = y; row < y + height; row++)
    for (let cell = row * canvas.columns + x, end = cell + width; cell < end; cell++) cover[cell] |= bit;
}
