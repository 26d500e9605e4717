import type { Pixels } from '../../model/pixels.js';
import { CANDIDATE, type Canvas, CELL, ORIGINAL, type Side, SPAN } from './canvas.js';

/** A pixel whose span is up to this is flat. Above it, weight grows to 1 over `FULL_SPAN` levels. */
export const FLAT_SPAN = 8;
export const FULL_SPAN = 96;
/** The weight of a flat pixel of the wrong colour. One of the right colour weighs nothing. */
export const FLAT_WEIGHT = 1 / 16;

/** How much there is to see in each cell of one picture. */
export class Content {
  private readonly cells: Uint32Array;
  private readonly columns: number;

  constructor(canvas: Canvas, side: Side) {
    const { columns, rows, cellCount, kernels } = canvas;
    const at = canvas.weightsAt + (side === ORIGINAL ? 0 : 4 * cellCount);
    for (let row = 0; row < rows; row++)
      kernels.weighRow(canvas.at(0, row * CELL, side + SPAN), columns, at + 4 * row * columns);
    this.cells = new Uint32Array(canvas.bytes.buffer, at, cellCount);
    this.columns = columns;
  }

  /** The number of pixels that are not flat. */
  count(cell: number): number {
    return (this.cells[cell] >>> 16) & 255;
  }

  /** The highest span. */
  peak(cell: number): number {
    return this.cells[cell] >>> 24;
  }

  /** The highest span within some columns and rows of a cell. */
  peakAround(cell: number, across: number, down: number): number {
    const { cells, columns } = this;
    let peak = 0;
    for (let row = cell - down * columns; row <= cell + down * columns; row += columns) {
      for (let near = row - across; near <= row + across; near++) peak = Math.max(peak, cells[near] >>> 24);
    }
    return peak;
  }

  /** In pixels of full contrast. */
  weight(cell: number): number {
    return (this.cells[cell] & 0xffff) / FULL_SPAN;
  }

  get isBlank(): boolean {
    return !this.cells.some((cell) => cell & 0xffff);
  }
}

export interface Contents {
  original: Content;
  candidate: Content;
}

/** Whether a picture is sure not to be blank. Quick, as content starts early. */
export function hasEdge({ data, channels }: Pixels): boolean {
  for (let at = channels; at < data.length; at++) if (Math.abs(data[at] - data[at - channels]) > FULL_SPAN) return true;
  return false;
}

export function weighPictures(canvas: Canvas): Contents {
  return { original: new Content(canvas, ORIGINAL), candidate: new Content(canvas, CANDIDATE) };
}
