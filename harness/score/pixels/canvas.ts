import { between, intersection, whole } from '../../model/boxes.js';
import { FidelityError } from '../../model/errors.js';
import type { Box, Point, Size } from '../../model/geometry.js';
import type { Pixels } from '../../model/pixels.js';
import { type Kernels, machineWith } from './kernels.js';

export const CELL = 8;
/** Room around the pictures for the widest shift and window, so that no kernel checks bounds. */
const PADDING = 32;

/** A picture's planes. Luma and chroma are blurred 3 × 3. Span is the 3 × 3 range before that, and sharp the luma. */
export const LUMA = 0;
export const BLUE = 1;
export const RED = 2;
export const SPAN = 3;
export const SHARP = 4;
/** The first plane of each picture. */
export const ORIGINAL = 0;
export const CANDIDATE = 5;
export type Side = typeof ORIGINAL | typeof CANDIDATE;
/** The difference between the pictures, where it exceeds the colour tolerance. */
export const DELTA = 10;
/** The difference that a pixel is allowed, or `IGNORED`. */
export const SLACK = 11;
export const IGNORED = 255;
/** Where the picture that was last segmented has edges. */
export const EDGES = 12;
const PLANES = 13;

const RESULTS = 1024;
/** A kilobyte for a mask or a list of points. */
export const NOTES = 2048;
const MAX_BYTES = 2 ** 32 - 2 ** 20;

let latest = 0;

/**
 * Both pictures as planes of one byte a pixel in the kernels' memory, at no more than one pixel per px.
 * The grid of cells starts at the original's first content, so that more margin does not change how it is cut.
 */
export class Canvas {
  readonly kernels: Kernels;
  readonly bytes: Uint8Array;
  readonly results: Int32Array;
  readonly fractions: Float32Array;
  /** Device pixels per pixel of the canvas. */
  readonly step: number;
  /** px per pixel of the canvas: 1, unless the pictures are smaller than life. */
  readonly unit: number;
  /** The device pixel of the original's first content, and the pixel of the canvas that starts there. */
  readonly anchor: Point;
  readonly anchorOnCanvas: Point;
  /** What both pictures together cover, in device pixels and on the canvas. */
  readonly size: Size;
  readonly area: Box;
  readonly stride: number;
  readonly columns: number;
  readonly rows: number;
  readonly planeBytes: number;
  /** Addresses: a byte for each cell, a word for each cell of each picture, and room for rows on their way in. */
  readonly marksAt: number;
  readonly weightsAt: number;
  readonly scratchAt: number;
  readonly scratchBytes: number;
  private readonly base = 4096;
  private readonly serial = ++latest;

  constructor(
    readonly original: Pixels,
    readonly candidate: Pixels,
    readonly scale: number,
  ) {
    this.step = Math.max(1, scale);
    this.unit = this.step / scale;
    this.size = {
      width: Math.max(original.width, candidate.width),
      height: Math.max(original.height, candidate.height),
    };
    this.anchor = firstContent(original);
    const place = (device: number): number => PADDING + CELL * Math.ceil(device / this.step / CELL);
    this.anchorOnCanvas = { x: place(this.anchor.x), y: place(this.anchor.y) };
    this.area = this.fromDevice({ x: 0, y: 0, ...this.size });
    this.stride = 16 * Math.ceil((this.area.x + this.area.width + PADDING) / 16);
    this.columns = this.stride / CELL;
    this.rows = Math.ceil((this.area.y + this.area.height + PADDING) / CELL);
    // The odd extra keeps one pixel's planes out of each other's cache lines.
    this.planeBytes = 4096 * Math.ceil((this.stride * this.rows * CELL) / 4096) + 320;
    this.marksAt = this.base + PLANES * this.planeBytes;
    this.weightsAt = this.marksAt + 16 * Math.ceil(this.cellCount / 16);
    this.scratchAt = this.weightsAt + 16 * Math.ceil(this.cellCount / 2);
    this.scratchBytes = 128 * (this.size.width + this.stride + Math.ceil(this.step) + this.rows) + 65_536;

    const needed = this.scratchAt + this.scratchBytes;
    if (needed > MAX_BYTES) {
      const { width, height } = this.size;
      throw new FidelityError(
        'limit-exceeded',
        `Together the pictures cover ${width} × ${height} pixels, which is too much to score. Crop them.`,
        { width, height },
      );
    }
    const { kernels, memory } = machineWith(needed);
    this.kernels = kernels;
    this.bytes = new Uint8Array(memory.buffer);
    this.results = new Int32Array(memory.buffer, RESULTS, 16);
    this.fractions = new Float32Array(memory.buffer, RESULTS, 16);
    // A search may read a few rows past a plane. It must not find there what an earlier score has left.
    this.bytes.fill(0, RESULTS, this.base);
    for (let plane = 0; plane < PLANES; plane++)
      this.bytes.fill(0, this.at(0, this.rows * CELL, plane), this.at(0, 0, plane + 1));
    kernels.configure(this.stride, this.planeBytes, RESULTS);
  }

  get cellCount(): number {
    return this.columns * this.rows;
  }

  /** Whether the memory still holds this canvas. */
  get isLatest(): boolean {
    return this.serial === latest;
  }

  pictureOf(side: Side): Pixels {
    return side === ORIGINAL ? this.original : this.candidate;
  }

  areaOf(side: Side): Box {
    const { width, height } = this.pictureOf(side);
    return this.fromDevice({ x: 0, y: 0, width, height });
  }

  at(x: number, y: number, plane = 0): number {
    return this.base + plane * this.planeBytes + y * this.stride + x;
  }

  isIgnoredAt({ x, y }: Point): boolean {
    return this.bytes[this.at(x, y, SLACK)] === IGNORED;
  }

  cellAt(cell: number): number {
    const row = (cell / this.columns) | 0;
    return this.base + CELL * (cell + row * (this.stride - this.columns));
  }

  /** The window that has a cell in its middle. */
  windowAt(cell: number): number {
    return this.cellAt(cell) - 4 * this.stride - 4;
  }

  cellX(cell: number): number {
    return CELL * (cell % this.columns);
  }

  cellY(cell: number): number {
    return CELL * ((cell / this.columns) | 0);
  }

  /** The columns and rows of the cells that a box touches, within the pictures. */
  cellsUnder(box: Box): Box {
    const { x, y, width, height } = intersection(box, this.area);
    if (!width || !height) return { x: 0, y: 0, width: 0, height: 0 };
    return whole({ x: x / CELL, y: y / CELL, width: width / CELL, height: height / CELL });
  }

  /** The pixels around some cells. */
  boxAround(cells: number[]): Box {
    let left = this.stride;
    let right = 0;
    let first = this.cellCount;
    let last = 0;
    for (const cell of cells) {
      left = Math.min(left, this.cellX(cell));
      right = Math.max(right, this.cellX(cell));
      first = Math.min(first, cell);
      last = Math.max(last, cell);
    }
    return between(left, this.cellY(first), right + CELL, this.cellY(last) + CELL);
  }

  /** Whether any byte of a plane is above `level` in a box. */
  exceeds(plane: number, box: Box, level: number): boolean {
    const { x, y, width, height } = intersection(box, this.area);
    for (let left = 0; left < width; left += 16)
      if (this.kernels.rangeOf(this.at(x + left, y, plane), Math.min(16, width - left), height) >> 8 > level)
        return true;
    return false;
  }

  /** In a list with an entry for each cell, sets those that a box touches. */
  fillCells(list: Uint8Array | Int32Array, box: Box, value: number): void {
    const { x, y, width, height } = this.cellsUnder(box);
    for (let start = y * this.columns + x, row = 0; row < height; row++, start += this.columns)
      list.fill(value, start, start + width);
  }

  fill(plane: number, box: Box, value: number): void {
    const { x, y, width, height } = intersection(box, between(0, 0, this.stride, this.rows * CELL));
    for (let row = y; row < y + height; row++)
      this.bytes.fill(value, this.at(x, row, plane), this.at(x + width, row, plane));
  }

  deviceX(x: number): number {
    return this.anchor.x + (x - this.anchorOnCanvas.x) * this.step;
  }

  deviceY(y: number): number {
    return this.anchor.y + (y - this.anchorOnCanvas.y) * this.step;
  }

  columnAt(deviceX: number): number {
    return this.anchorOnCanvas.x + Math.floor((deviceX - this.anchor.x) / this.step);
  }

  rowAt(deviceY: number): number {
    return this.anchorOnCanvas.y + Math.floor((deviceY - this.anchor.y) / this.step);
  }

  fromDevice(box: Box): Box {
    const { anchor, anchorOnCanvas, step } = this;
    const [x, y] = [anchorOnCanvas.x + (box.x - anchor.x) / step, anchorOnCanvas.y + (box.y - anchor.y) / step];
    return whole({ x, y, width: box.width / step, height: box.height / step });
  }

  fromPx({ x, y, width, height }: Box): Box {
    const { scale } = this;
    return this.fromDevice({ x: x * scale, y: y * scale, width: width * scale, height: height * scale });
  }

  toPx(box: Box): Box {
    const { scale, unit, size } = this;
    const [x, y] = [this.deviceX(box.x) / scale, this.deviceY(box.y) / scale];
    const all = between(0, 0, size.width / scale, size.height / scale);
    return whole(intersection({ x, y, width: box.width * unit, height: box.height * unit }, all));
  }
}

function firstContent({ data, width, height, channels }: Pixels): Point {
  const [red, green, blue] = data;
  for (let at = 0, end = width * height * channels; at < end; at += channels) {
    if (data[at] === red && data[at + 1] === green && data[at + 2] === blue) continue;
    return { x: (at / channels) % width, y: Math.floor(at / channels / width) };
  }
  return { x: 0, y: 0 };
}
