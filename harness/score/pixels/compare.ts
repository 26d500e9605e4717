// The cell test: compares the pictures in place, in cells of 8 × 8 pixels, before anything is cut out or matched.
import { between, bottomOf, grown, intersection, rightOf } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Tolerance } from '../types.js';
import { Aligner } from './aligner.js';
import { CANDIDATE, type Canvas, CELL, DELTA, IGNORED, ORIGINAL, SLACK } from './canvas.js';
import { CellDiff } from './cell-diff.js';
import type { Contents } from './content.js';
import { withLoneDifferences } from './lone.js';
import { Moments } from './moments.js';
import { hasOtherInk, isRepainted } from './tone.js';

/** What `markRow` says of a cell that differs, whose chroma does, and whose luma does before the blur. */
const BLURRED = 1;
const CHROMA = 2;
const UNBLURRED = 4;
/** Near strong contrast, this share of the edge tolerance covers the ringing of JPEG and of resampling. */
const RINGING = 0.15;

/** Finds the cells in which something differs that the tolerance does not forgive. */
export function compareInPlace(
  canvas: Canvas,
  contents: Contents,
  sharedRows: Uint8Array,
  tolerance: Tolerance,
): CellDiff {
  const judge = new CellJudge(canvas, contents, tolerance);
  for (const strip of seams(canvas, judge.radius)) canvas.fill(SLACK, strip, IGNORED);
  const differing = judge.differingCells(sharedRows);
  let wrong = differing.filter((cell) => judge.isWrong(cell));
  const isNoisy = judge.forgiven.length > 0 && judge.forgiven.length > judge.inkedCells() / 20;
  if (judge.forgiven.length && judge.forgiven.length < 0.6 * judge.inkedCells())
    wrong = withLoneDifferences(canvas, contents, wrong, differing);

  // Where most things are a little off, a line at the rim may have slid in or out. Otherwise it is a lost border.
  const inner = grown(canvas.area, -judge.radius - (canvas.step > 1 ? 2 : 1));
  const isAtRim = (cell: number): boolean => {
    const x = canvas.cellX(cell);
    const y = canvas.cellY(cell);
    return x - 4 < inner.x || y - 4 < inner.y || x + CELL + 4 > rightOf(inner) || y + CELL + 4 > bottomOf(inner);
  };
  if (judge.radius && inner.width > 2 && inner.height > 2 && isNoisy && wrong.some(isAtRim)) {
    for (const strip of around(canvas, inner)) canvas.fill(SLACK, strip, IGNORED);
    wrong = wrong.filter((cell) => !isAtRim(cell) || (judge.stillDiffers(cell) && judge.isWrong(cell)));
  }
  if (wrong.length) for (const strip of around(canvas, canvas.area)) canvas.fill(DELTA, strip, 0);
  return new CellDiff(canvas, wrong, [...new Int32Array(new Set(judge.forgiven)).sort()]);
}

/** The lines along which the smaller picture ends, where only one of the two is blurred with what follows. */
function seams(canvas: Canvas, radius: number): Box[] {
  const shared = intersection(canvas.areaOf(ORIGINAL), canvas.areaOf(CANDIDATE));
  const [right, bottom, inwards] = [rightOf(shared), bottomOf(shared), radius + 1];
  const strips: Box[] = [];
  if (shared.width < canvas.area.width && shared.width > 2 * inwards) {
    strips.push(between(right - inwards, 0, right + radius, canvas.rows * CELL));
  }
  if (shared.height < canvas.area.height && shared.height > 2 * inwards) {
    strips.push(between(0, bottom - inwards, canvas.stride, bottom + radius));
  }
  return strips;
}

/** The four strips of the canvas outside a box. */
function around(canvas: Canvas, box: Box): Box[] {
  const [right, bottom] = [canvas.stride, canvas.rows * CELL];
  return [
    between(0, 0, right, box.y),
    between(0, bottomOf(box), right, bottom),
    between(0, box.y, box.x, bottomOf(box)),
    between(rightOf(box), box.y, right, bottomOf(box)),
  ];
}

class CellJudge {
  readonly radius: number;
  private readonly colour: number;
  private readonly marks: Uint8Array;
  /** For each cell whose slack is set, one more than the least of it. */
  private readonly floors: Uint8Array;
  private readonly peaks: Uint8Array;
  private readonly aligner: Aligner;
  private readonly moments: Moments;
  /** The cells that differed, and were forgiven. */
  readonly forgiven: number[] = [];

  constructor(
    private readonly canvas: Canvas,
    private readonly contents: Contents,
    private readonly tolerance: Tolerance,
  ) {
    const shift = tolerance.shift && Math.max(tolerance.shift / canvas.unit, 1 / canvas.step);
    this.radius = Math.ceil(shift);
    this.colour = Math.min(IGNORED - 1, Math.floor(tolerance.colour));
    this.marks = canvas.bytes.subarray(canvas.marksAt, canvas.marksAt + canvas.cellCount);
    this.floors = new Uint8Array(canvas.cellCount);
    this.peaks = new Uint8Array(canvas.cellCount);
    this.aligner = new Aligner(canvas, shift, tolerance.subpixel);
    this.moments = new Moments(canvas);
  }

  differingCells(sharedRows: Uint8Array): number[] {
    const { canvas, marks } = this;
    const { columns, kernels } = canvas;
    for (let row = 0; row < canvas.rows; row++) {
      const top = row * CELL;
      if (sharedRows.subarray(top, top + CELL).includes(0)) {
        kernels.markRow(canvas.at(0, top), columns, this.colour, canvas.marksAt + row * columns);
      } else {
        marks.fill(0, row * columns, (row + 1) * columns);
        canvas.bytes.fill(0, canvas.at(0, top, DELTA), canvas.at(0, top + CELL, DELTA));
      }
    }
    const { x, y, width, height } = canvas.cellsUnder(canvas.area);
    const cells: number[] = [];
    for (let row = y; row < y + height; row++) {
      for (let cell = row * columns + x, end = cell + width; cell < end; cell++) if (marks[cell]) cells.push(cell);
    }
    return cells;
  }

  stillDiffers(cell: number): boolean {
    this.canvas.kernels.markRow(this.canvas.cellAt(cell), 2, this.colour, this.canvas.marksAt + cell);
    return this.marks[cell] !== 0;
  }

  isWrong(cell: number): boolean {
    const { canvas, marks } = this;
    if (marks[cell] & BLURRED && this.exceedsSlack(cell)) return true;
    if (marks[cell] & UNBLURRED && canvas.kernels.markLoneLines(canvas.cellAt(cell), this.colour, this.radius))
      return true;
    if (marks[cell] & BLURRED) this.forgiven.push(cell);
    return false;
  }

  private exceedsSlack(cell: number): boolean {
    const { canvas, aligner, moments } = this;
    const floor = this.prepare(cell);
    const chromaDiffers = (this.marks[cell] & CHROMA) !== 0;
    const verdict = canvas.kernels.compareCell(canvas.cellAt(cell), chromaDiffers ? 3 : 1, this.radius, floor);
    if (verdict === 2) return true;

    for (let row = cell - canvas.columns; row <= cell + canvas.columns; row += canvas.columns) {
      for (let near = row - 1; near <= row + 1; near++) this.prepare(near);
    }
    const window = canvas.windowAt(cell);
    if (verdict && !aligner.aligns(window)) return true;
    const halfX = verdict && aligner.halfX;
    const halfY = verdict && aligner.halfY;
    if (
      isRepainted(moments, window, halfX, halfY, this.peaks[cell], this.colour) &&
      !aligner.fitsFarBetter(window, halfX, halfY)
    )
      return true;
    if (hasOtherInk(moments, window, halfX, halfY, chromaDiffers, this.tolerance)) {
      // A shift that merely fits may have moved ink out of the window.
      aligner.search(window, 0);
      if (hasOtherInk(moments, window, aligner.halfX, aligner.halfY, chromaDiffers, this.tolerance)) return true;
    }
    return false;
  }

  inkedCells(): number {
    let inked = 0;
    for (let cell = 0; cell < this.canvas.cellCount; cell++) if (this.contents.original.count(cell)) inked++;
    return inked;
  }

  /** Sets a cell's slack, once, and gives the least of it. */
  private prepare(cell: number): number {
    if (this.floors[cell]) return this.floors[cell] - 1;
    const { canvas, contents, tolerance } = this;
    // A candidate must not buy slack with grain of its own.
    const isGrain = contents.candidate.count(cell) === CELL * CELL && contents.original.count(cell) < CELL;
    let peak = 0;
    for (let row = cell - canvas.columns; row <= cell + canvas.columns; row += canvas.columns) {
      for (let near = row - 1; near <= row + 1; near++) {
        peak = Math.max(peak, contents.original.peak(near), isGrain ? 0 : contents.candidate.peak(near));
      }
    }
    const floor = Math.min(IGNORED - 1, this.colour + Math.floor(RINGING * tolerance.edge * peak));
    const edge = peak * tolerance.edge > floor ? Math.min(255, Math.round(256 * tolerance.edge)) : 0;
    canvas.kernels.setSlack(canvas.cellAt(cell), floor, edge);
    this.peaks[cell] = peak;
    this.floors[cell] = floor + 1;
    return floor;
  }
}
