import { clamp } from './boxes.js';
import { CANDIDATE, type Canvas, CELL, ORIGINAL, type Side, SPAN } from './canvas.js';
import type { Pixels } from './types.js';

/** A pixel whose span is up to this is flat. Above it, weight grows to 1 over `FULL_SPAN` levels. */
export const FLAT_SPAN = 8;
export const FULL_SPAN = 96;
/** The weight of a flat pixel of the wrong colour. One of the right colour weighs nothing. */
export const FLAT_WEIGHT = 1 / 16;
/** What is left of the weight of an area that has no flat pixel anywhere near, such as a photo. */
const TEXTURE_WEIGHT = 0.1;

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

  /** In pixels of full contrast. Within a texture, only what stands out from it keeps its weight. */
  weight(cell: number): number {
    const { cells, columns } = this;
    const own = cells[cell] & 0xffff;
    if (!own || this.count(cell) < 32) return own / FULL_SPAN;
    let weights = 0;
    let counts = 0;
    for (let row = cell - 2 * columns; row <= cell + 2 * columns; row += columns) {
      for (let near = row - 2; near <= row + 2; near++) {
        weights += cells[near] & 0xffff;
        counts += (cells[near] >>> 16) & 255;
      }
    }
    const texture = clamp((counts / (25 * CELL * CELL) - 0.55) / 0.35, 0, 1);
    return Math.max(own * (1 - texture * (1 - TEXTURE_WEIGHT)), own - (1.5 * texture * weights) / 25) / FULL_SPAN;
  }

  /** The share of flat pixels in and around a cell. */
  flatAround(cell: number): number {
    let counts = 0;
    for (let row = cell - this.columns; row <= cell + this.columns; row += this.columns)
      counts += this.count(row - 1) + this.count(row) + this.count(row + 1);
    return 1 - counts / (9 * CELL * CELL);
  }

  total(): number {
    let sum = 0;
    for (let cell = 0; cell < this.cells.length; cell++) if (this.cells[cell] & 0xffff) sum += this.weight(cell);
    return sum;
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
