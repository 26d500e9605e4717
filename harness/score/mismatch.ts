import { between } from './boxes.js';
import type { Canvas } from './canvas.js';
import type { Contents } from './content.js';
import type { Box } from './types.js';

/** The sums that `tallyCell` takes over a cell's differing pixels, in its order. */
export const Tally = {
  area: 0,
  /** Pixels that are flat in both pictures. */
  flatArea: 1,
  /** A bit for each row, then one for each column. */
  extent: 2,
  error: 3,
  /** By how much the candidate is lighter, and darker. */
  lighter: 4,
  darker: 5,
  /** Each picture's spans. */
  originalInk: 6,
  candidateInk: 7,
  /** The same, without the pixels where the other picture has clearly more. */
  originalOwn: 8,
  candidateOwn: 9,
} as const;
const FIELDS = 10;
/** The steps of a gradient are up to this high. They are no ink, or a wrong gradient would be found somewhere else. */
const SMOOTH = 4;

/** The wrong cells, with what differs in each. */
export class Mismatch {
  readonly cells: number[] = [];
  /** Where each cell's tally starts. The first tally is empty, and stands for every cell that is not wrong. */
  private readonly slots: Int32Array;
  private readonly tallies: Uint16Array;

  constructor(
    readonly canvas: Canvas,
    readonly contents: Contents,
    wrong: number[],
  ) {
    const { kernels, results } = canvas;
    this.slots = new Int32Array(canvas.cellCount);
    this.tallies = new Uint16Array(FIELDS * (wrong.length + 1));
    for (const cell of wrong) {
      kernels.tallyCell(canvas.cellAt(cell));
      if (!results[Tally.area]) continue;
      const slot = FIELDS * this.cells.push(cell);
      this.slots[cell] = slot;
      const isSmooth = Math.max(contents.original.peak(cell), contents.candidate.peak(cell)) <= SMOOTH;
      for (let field = 0; field < (isSmooth ? Tally.originalInk : FIELDS); field++)
        this.tallies[slot + field] = results[field];
    }
  }

  has(cell: number): boolean {
    return this.slots[cell] > 0;
  }

  of(cell: number, field: number): number {
    return this.tallies[this.slots[cell] + field];
  }

  sum(cells: number[], field: number): number {
    let sum = 0;
    for (const cell of cells) sum += this.of(cell, field);
    return sum;
  }

  /** 1 where the candidate is only lighter or only darker, and 0 where ink has merely changed places. */
  oneSidedness(cells: number[]): number {
    const [lighter, darker] = [this.sum(cells, Tally.lighter), this.sum(cells, Tally.darker)];
    return Math.abs(lighter - darker) / (lighter + darker || 1);
  }

  /** The box around the differing pixels of some wrong cells. */
  boxOf(cells: number[]): Box {
    let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
    for (const cell of cells) {
      const extent = this.of(cell, Tally.extent);
      const x = this.canvas.cellX(cell);
      const y = this.canvas.cellY(cell);
      left = Math.min(left, x + lowestBit(extent >> 8));
      right = Math.max(right, x + 32 - Math.clz32(extent >> 8));
      top = Math.min(top, y + lowestBit(extent & 255));
      bottom = Math.max(bottom, y + 32 - Math.clz32(extent & 255));
    }
    return between(left, top, right, bottom);
  }
}

function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}
