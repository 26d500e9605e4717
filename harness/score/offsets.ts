import { bottomOf, rightOf } from './boxes.js';
import { BLUE, CANDIDATE, CELL, DELTA, LUMA, NOTES, ORIGINAL, RED, SPAN } from './canvas.js';
import { sampleOf } from './clusters.js';
import { FLAT_SPAN } from './content.js';
import { type Mismatch, Tally } from './mismatch.js';
import type { Box, Point, Tolerance } from './types.js';

/** How far a block is looked for, in px: in any direction, and straight along each axis. */
export const NEAR = 34;
const FAR = 1200;
const POINTS = 48;

/** Finds where some cells of the original went. Offsets are in pixels of the canvas, in steps of a half. */
export class OffsetFinder {
  private readonly points: Uint32Array;
  private readonly room: Box;

  constructor(
    private readonly mismatch: Mismatch,
    private readonly tolerance: Tolerance,
  ) {
    this.points = new Uint32Array(mismatch.canvas.bytes.buffer, NOTES, POINTS);
    this.room = mismatch.canvas.area;
  }

  /** Under 1 where one side of a cell is found at an offset in the other picture. NaN where it has nothing to find. */
  misfit(cell: number, backwards: boolean, x: number, y: number): number {
    const { mismatch, room } = this;
    const { canvas } = mismatch;
    const left = canvas.cellX(cell) + x;
    const top = canvas.cellY(cell) + y;
    if (left <= room.x - CELL || top <= room.y - CELL || left >= rightOf(room) || top >= bottomOf(room))
      return Infinity;
    const error = canvas.kernels.cellError(canvas.cellAt(cell), backwards, 2 * x, 2 * y);
    const area = canvas.results[0];
    const inPlace = canvas.results[1];
    const ink = mismatch.of(cell, backwards ? Tally.candidateOwn : Tally.originalOwn);
    const allowed = Math.max(0.1 * ink, 0.3 * inPlace) + (this.tolerance.colour * area) / 2;
    return error / Math.min(allowed, 0.6 * inPlace);
  }

  /** The share of the cells' ink that is found at an offset. */
  shareFound(cells: number[], backwards: boolean, { x, y }: Point): number {
    let [found, all] = [0, 0];
    for (const cell of cells) {
      const ink = this.mismatch.of(cell, backwards ? Tally.candidateOwn : Tally.originalOwn);
      all += ink;
      if (ink && this.misfit(cell, backwards, x, y) < 1) found += ink;
    }
    return found / (all || 1);
  }

  /** The offset at which the cells look most like the candidate, if any is much better than none. */
  search(cells: number[], looksFar: boolean): Point | undefined {
    const { canvas } = this.mismatch;
    const { count, channel, inPlace } = this.choosePoints(cells);
    const box = this.mismatch.boxOf(cells);
    const [near, far] = [NEAR, FAR].map((px) => Math.ceil(px / Math.min(2, canvas.unit)));
    let best: Point | undefined;
    let least = Math.floor(inPlace / 2);
    const look = (across: number, up: number, down: number): void => {
      const left = Math.max(-across, this.room.x - CELL - box.x);
      const right = Math.min(across, rightOf(this.room) + CELL - rightOf(box));
      const top = Math.max(up, this.room.y - CELL - box.y);
      const bottom = Math.min(down, bottomOf(this.room) + CELL - bottomOf(box));
      // Somewhere far away, something is always a little alike.
      const limit = best ? Math.floor(least / 2) : least;
      const error = canvas.kernels.searchOffsets(NOTES, count, channel, left, top, right, bottom, limit);
      if (error >= limit) return;
      least = error;
      best = { x: canvas.results[0], y: canvas.results[1] };
    };
    look(near, -near, near);
    if (looksFar && least > count) {
      const taller = canvas.areaOf(CANDIDATE).height - canvas.areaOf(ORIGINAL).height;
      look(7, -far, far);
      look(far, -2, 2);
      if (Math.abs(taller) > far) look(7, taller - near, taller + near);
    }
    return best && this.refine(sampleOf(cells, 16), best);
  }

  private refine(cells: number[], start: Point): Point {
    const { canvas } = this.mismatch;
    const errorAt = (x: number, y: number): number => {
      let sum = 0;
      for (const cell of cells) sum += canvas.kernels.cellError(canvas.cellAt(cell), false, 2 * x, 2 * y);
      return sum;
    };
    let best = start;
    // Half a pixel blurs, which hides noise, so it has to be clearly better.
    let least = 0.8 * errorAt(start.x, start.y);
    for (let n = 0; n < 9 && least; n++) {
      const [x, y] = [start.x + ((n % 3) - 1) / 2, start.y + (Math.floor(n / 3) - 1) / 2];
      const error = n === 4 ? Infinity : errorAt(x, y);
      if (error < least) [best, least] = [{ x, y }, error];
    }
    return best;
  }

  /** Lists the lightest and darkest differing pixels of the original's own, all over the cells. */
  private choosePoints(cells: number[]): { count: number; channel: number; inPlace: number } {
    const { canvas } = this.mismatch;
    const { bytes, planeBytes, stride } = canvas;
    const channel = this.tellingChannel(cells);
    const rows = cells.length > 12 ? CELL : cells.length > 6 ? 4 : 2;
    const chosen: number[] = [];
    for (const cell of sampleOf(cells, POINTS / 2)) {
      for (let top = 0; top < CELL; top += rows) {
        let [darkest, lightest, low, high] = [0, 0, 256, -1];
        for (let n = 0, corner = canvas.cellAt(cell) + top * stride; n < CELL * rows; n++) {
          const at = corner + (n >> 3) * stride + (n & 7);
          const span = bytes[at + SPAN * planeBytes];
          if (!bytes[at + DELTA * planeBytes] || bytes[at + (CANDIDATE + SPAN) * planeBytes] > span + FLAT_SPAN)
            continue;
          const value = bytes[at + channel * planeBytes];
          if (value < low) {
            low = value;
            darkest = at;
          }
          if (value > high) {
            high = value;
            lightest = at;
          }
        }
        if (darkest) chosen.push(darkest, lightest);
      }
    }
    this.points.set(chosen);
    let inPlace = 0;
    for (const at of chosen)
      inPlace += Math.abs(bytes[at + channel * planeBytes] - bytes[at + (CANDIDATE + channel) * planeBytes]);
    return { count: chosen.length, channel, inPlace };
  }

  /** Luma, unless the cells differ in chroma alone. */
  private tellingChannel(cells: number[]): number {
    const { mismatch } = this;
    const inLuma = mismatch.sum(cells, Tally.lighter) + mismatch.sum(cells, Tally.darker);
    if (3 * inLuma > mismatch.sum(cells, Tally.error)) return LUMA;
    const { bytes, planeBytes, stride } = mismatch.canvas;
    let redder = 0;
    for (const cell of cells) {
      for (let n = 0, at = mismatch.canvas.cellAt(cell); n < CELL; n++, at += stride + 1) {
        const change = (plane: number): number =>
          Math.abs(bytes[at + plane * planeBytes] - bytes[at + (CANDIDATE + plane) * planeBytes]);
        redder += change(RED) - change(BLUE);
      }
    }
    return redder > 0 ? RED : BLUE;
  }
}
