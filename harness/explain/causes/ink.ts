import { distance, type Rgb } from '../../model/colours.js';
import type { Box, Point } from '../../model/geometry.js';
import type { Pixels } from '../../model/pixels.js';
import { sum, upperMedian } from './numbers.js';

/** Measurements of a word's pixels, in px. */
export interface Ink {
  ground: Rgb;
  isGroundFlat: boolean;
  /** The pixel that is furthest from the ground. Thin strokes never reach their full colour. */
  core: Rgb;
  /** The area that it covers, in units of the core's contrast. */
  mass: number;
  /** From 0 to 1 for each pixel, in rows of `columns`. */
  cover: Float32Array;
  columns: number;
  /** Of its first pixel. */
  corner: Point;
  /** Its ink on a fixed grid, less each row's mean. */
  shape: Float32Array;
}

const FLAT = 3;
const [GRID_COLUMNS, GRID_ROWS] = [24, 6];

/** A picture that is read in px, whatever its scale. */
export class Sampler {
  constructor(
    readonly pixels: Pixels,
    readonly scale: number,
  ) {}

  /** Undefined outside the picture. */
  at(x: number, y: number): Rgb | undefined {
    return this.pixel(Math.floor(x * this.scale), Math.floor(y * this.scale));
  }

  /** The grey level at the middle of each cell of a square grid, or -1 outside the picture. */
  greysIn(box: Box, cells: number): Float32Array {
    const { data, width, height, channels } = this.pixels;
    const greys = new Float32Array(cells * cells).fill(-1);
    const greyAt = (at: number): number => data[at] + data[at + 1] + data[at + 2];
    for (let cell = 0; cell < greys.length; cell++) {
      const x = (box.x + (box.width * ((cell % cells) + 0.5)) / cells) * this.scale - 0.5;
      const y = (box.y + (box.height * (Math.floor(cell / cells) + 0.5)) / cells) * this.scale - 0.5;
      if (!(x >= 0 && y >= 0 && x + 1 < width && y + 1 < height)) continue;
      const above = ((y | 0) * width + (x | 0)) * channels;
      const below = above + width * channels;
      const right = x - (x | 0);
      const upper = greyAt(above) * (1 - right) + greyAt(above + channels) * right;
      const lower = greyAt(below) * (1 - right) + greyAt(below + channels) * right;
      greys[cell] = (upper + (lower - upper) * (y - (y | 0))) / 3;
    }
    return greys;
  }

  inkIn(box: Box): Ink | undefined {
    const { scale } = this;
    const [left, top] = [box.x, box.y].map((px) => Math.floor(px * scale) - 1);
    const [right, bottom] = [box.x + box.width, box.y + box.height].map((px) => Math.ceil(px * scale) + 1);
    if (!this.pixel(left, top - 1) || !this.pixel(right, bottom)) return undefined;
    const around: Rgb[] = [];
    for (let step = 0; step < 8; step++) {
      const x = Math.floor(left + ((right - left) * step) / 8);
      around.push(this.pixel(x, top - 1) as Rgb, this.pixel(x, bottom) as Rgb);
    }
    // An underline may run along the row below.
    const above = around.filter((_, at) => at % 2 === 0);
    const isEvenAbove = above.every((each) => distance(each, above[0]) <= 1);
    const ground = [0, 1, 2].map((channel) =>
      upperMedian((isEvenAbove ? above : around).map((each) => each[channel])),
    ) as Rgb;
    const columns = right - left;
    const contrasts = new Float32Array(columns * (bottom - top));
    const peak = readContrasts(this.pixels, left | 0, top | 0, columns | 0, ground, contrasts);
    if (contrasts[peak] < 30) return undefined;
    const isGroundFlat = isEvenAbove || around.filter((each) => distance(each, ground) <= FLAT).length >= 13;
    const core = this.pixel(left + (peak % columns), top + Math.floor(peak / columns)) as Rgb;
    // On a photo, what differs from the ground the other way is no ink.
    const way = Math.sign(sum(core, Number) - sum(ground, Number));
    if (!isGroundFlat) dropContrasts(this.pixels, left | 0, top | 0, columns | 0, sum(ground, Number), way, contrasts);
    const { mass, shape } = measure(contrasts, columns, contrasts[peak], isGroundFlat ? 0.04 : 0.45);
    return {
      ground,
      isGroundFlat,
      core,
      mass: mass / scale ** 2,
      shape,
      cover: contrasts,
      columns,
      corner: { x: left / scale, y: top / scale },
    };
  }

  private pixel(x: number, y: number): Rgb | undefined {
    const { data, width, height, channels } = this.pixels;
    if (x < 0 || y < 0 || x >= width || y >= height) return undefined;
    const at = (y * width + x) * channels;
    return [data[at], data[at + 1], data[at + 2]];
  }
}

/** Fills `contrasts` with each pixel's distance from the ground, row by row, and gives the index of the highest. */
function readContrasts(
  { data, width, channels }: Pixels,
  left: number,
  top: number,
  columns: number,
  ground: Rgb,
  contrasts: Float32Array,
): number {
  let peak = 0;
  for (let index = 0, y = top; index < contrasts.length; y++) {
    for (let at = (y * width + left) * channels, end = index + columns; index < end; index++, at += channels) {
      contrasts[index] =
        Math.abs(data[at] - ground[0]) + Math.abs(data[at + 1] - ground[1]) + Math.abs(data[at + 2] - ground[2]);
      if (contrasts[index] > contrasts[peak]) peak = index;
    }
  }
  return peak;
}

/** Clears the contrast of each pixel whose channels add up to less than `level`, or for a `way` of -1 to more. */
function dropContrasts(
  { data, width, channels }: Pixels,
  left: number,
  top: number,
  columns: number,
  level: number,
  way: number,
  contrasts: Float32Array,
): void {
  for (let index = 0, y = top; index < contrasts.length; y++) {
    for (let at = (y * width + left) * channels, end = index + columns; index < end; index++, at += channels)
      if ((data[at] + data[at + 1] + data[at + 2] - level) * way < 0) contrasts[index] = 0;
  }
}

/** Contrast below `floor`, as a share of `peak`, is the ground's own. */
function measure(contrasts: Float32Array, columns: number, peak: number, floor: number): Pick<Ink, 'mass' | 'shape'> {
  const rows = contrasts.length / columns;
  const [byColumn, byRow] = [new Float32Array(columns), new Float32Array(rows)];
  for (let y = 0, index = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++, index++) {
      const cover = contrasts[index] < floor * peak ? 0 : contrasts[index] / peak;
      contrasts[index] = cover;
      byColumn[x] += cover;
      byRow[y] += cover;
    }
  }
  const [across, down] = [momentsOf(byColumn), momentsOf(byRow)];
  // The grid spans two deviations on each side of the ink's centre.
  const cellOf = (at: number, { mean, deviation }: typeof down, cells: number): number =>
    Math.max(0, Math.min(cells - 1.001, ((at - mean) / deviation / 4 + 0.5) * (cells - 1)));
  const cellsAcross = byColumn.map((_, x) => cellOf(x, across, GRID_COLUMNS));
  const shape = new Float32Array(GRID_COLUMNS * GRID_ROWS);
  for (let y = 0, index = 0; y < rows; y++) {
    const row = cellOf(y, down, GRID_ROWS);
    const lower = row % 1;
    for (let x = 0; x < columns; x++, index++) {
      const cover = contrasts[index];
      if (cover === 0) continue;
      const at = Math.floor(row) * GRID_COLUMNS + Math.floor(cellsAcross[x]);
      const right = cellsAcross[x] - Math.floor(cellsAcross[x]);
      shape[at] += cover * (1 - right) * (1 - lower);
      shape[at + 1] += cover * right * (1 - lower);
      shape[at + GRID_COLUMNS] += cover * (1 - right) * lower;
      shape[at + GRID_COLUMNS + 1] += cover * right * lower;
    }
  }
  // Every word is dark at its x-height, so that says nothing of its letters.
  for (let start = 0; start < shape.length; start += GRID_COLUMNS) {
    const mean = momentsOf(shape.subarray(start, start + GRID_COLUMNS)).total / GRID_COLUMNS;
    for (let at = start; at < start + GRID_COLUMNS; at++) shape[at] -= mean;
  }
  return { mass: down.total, shape };
}

function momentsOf(amounts: Float32Array): { total: number; mean: number; deviation: number } {
  let [total, first, second] = [0, 0, 0];
  for (let at = 0; at < amounts.length; at++) {
    total += amounts[at];
    first += amounts[at] * at;
    second += amounts[at] * at * at;
  }
  const mean = first / total;
  // A pixel's ink is spread over its own width too.
  return { total, mean, deviation: Math.sqrt(second / total - mean ** 2 + 1 / 12) };
}

/** From -1 to 1: whether two words have the same letterforms, whatever their size. */
export function likeness({ shape: a }: Ink, { shape: b }: Ink): number {
  let [ab, aa, bb] = [0, 0, 0];
  for (let index = 0; index < a.length; index++) {
    ab += a[index] * b[index];
    aa += a[index] ** 2;
    bb += b[index] ** 2;
  }
  return ab / Math.sqrt(aa * bb || 1);
}
