// A photo as a few patches, which can be looked for in the other side's pixels, moved or stretched.

import { bottomOf, clamp, distanceBetween, rightOf, shifted } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { type Canvas, CELL, type Side, SPAN } from '../pixels/canvas.js';
import { colourOn } from '../pixels/colours.js';
import type { Picture } from '../segment/pieces.js';
import type { Sheet } from './pairs.js';

/** A picture is read as up to this many patches, each the mean of 3 × 3 points. */
const PATCHES = 120;
const SAME = 0.004;

export interface Found {
  box: Box;
  distance: number;
}

export class Sample {
  /** As shares of the picture's width and height. */
  private readonly points: number[] = [];
  private readonly levels: Float32Array;

  constructor(
    private readonly canvas: Canvas,
    sheet: Sheet,
    private readonly picture: Picture,
  ) {
    const cells = picture.cells.toSorted((a, b) => a - b);
    const count = Math.min(PATCHES, cells.length);
    const reach = Math.max(2, (CELL * Math.sqrt(cells.length / count)) / 4);
    for (let n = 0; n < count; n++) {
      // The golden ratio spreads the patches without lining them up.
      const cell = cells[Math.floor(((n * 0.618034) % 1) * cells.length)];
      const [x, y] = [canvas.cellX(cell) + CELL / 2, canvas.cellY(cell) + CELL / 2];
      const words = sheet.pieces.wordGrid.near({ x, y, width: 0, height: 0 }, reach + 4);
      if (n > 12 && words.some((word) => sheet.isLettering(word))) continue;
      for (let point = 0; point < 9; point++) {
        const column = clamp(Math.round(x + ((point % 3) - 1) * reach) - picture.x, 2, picture.width - 3);
        const row = clamp(Math.round(y + (Math.floor(point / 3) - 1) * reach) - picture.y, 2, picture.height - 3);
        this.points.push((column + 0.5) / picture.width, (row + 0.5) / picture.height);
      }
    }
    this.levels = this.read(sheet.side, picture);
  }

  /** The box of the other side that looks most like the picture: at some offsets, or where one of `others` is. */
  search(side: Side, offsets: Point[], others: Box[]): Found {
    const { picture } = this;
    const at = (box: Box): Found => ({ box, distance: this.distanceTo(side, box) });
    const bestOf = (boxes: Box[]): Found =>
      boxes.map(at).reduce((a, b) => (b.distance < a.distance - SAME / 4 ? b : a));
    const expected = shifted(picture, offsets[0]);
    const near = others.toSorted((a, b) => distanceBetween(a, expected) - distanceBetween(b, expected)).slice(0, 6);
    const corners = near.flatMap((other) => [
      { x: other.x - picture.x, y: other.y - picture.y },
      { x: rightOf(other) - rightOf(picture), y: bottomOf(other) - bottomOf(picture) },
    ]);
    const places = [...offsets, ...corners].map(({ x, y }) => shifted(picture, { x: Math.round(x), y: Math.round(y) }));
    const moved = this.descend(bestOf(places), at, false);
    if (moved.distance < 5 * SAME) return moved;
    const stretched = this.descend(bestOf([moved.box, ...near]), at, true);
    return stretched.distance < 0.6 * moved.distance ? stretched : moved;
  }

  /** The mean colour, and the mean contrast of neighbouring pixels. */
  toneOf(side: Side, box: Box): { colour: number; detail: number } {
    const { canvas, points } = this;
    const sums = [0, 0, 0, 0];
    for (let n = 0; n < points.length; n += 2) {
      const [x, y] = [this.columnOf(box, n), this.rowOf(box, n)];
      const colour = colourOn(canvas, side, x, y);
      for (let channel = 0; channel < 3; channel++) sums[channel] += (colour >> (8 * channel)) & 255;
      sums[3] += canvas.bytes[canvas.at(x, y, side + SPAN)];
    }
    const [blue, green, red, detail] = sums.map((sum) => Math.round((2 * sum) / points.length));
    return { colour: (red << 16) | (green << 8) | blue, detail };
  }

  private descend(start: Found, at: (box: Box) => Found, stretches: boolean): Found {
    let best = start;
    for (let step = 16, tries = 0; step >= 1 && best.distance > 1e-6 && tries < 40; tries++) {
      const before = best;
      for (const by of [step, -step]) {
        const changes = [
          [by, 0, 0, 0],
          [0, by, 0, 0],
          [0, 0, by, 0],
          [0, 0, 0, by],
          [-by, 0, by, 0],
          [0, -by, 0, by],
          [-by, (-by * best.box.height) / best.box.width, 2 * by, (2 * by * best.box.height) / best.box.width],
        ];
        for (const [x, y, width, height] of stretches ? changes : changes.slice(0, 2)) {
          const { box } = best;
          const next = {
            x: box.x + x,
            y: Math.round(box.y + y),
            width: box.width + width,
            height: Math.round(box.height + height),
          };
          const found = Math.min(next.width, next.height) > CELL && at(next);
          if (found && found.distance < best.distance) best = found;
        }
      }
      if (best === before) step >>= 1;
    }
    return best;
  }

  private columnOf(box: Box, n: number): number {
    return clamp(Math.floor(box.x + this.points[n] * box.width), 0, this.canvas.stride - 1);
  }

  private rowOf(box: Box, n: number): number {
    return clamp(Math.floor(box.y + this.points[n + 1] * box.height), 0, this.canvas.rows * CELL - 1);
  }

  private read(side: Side, box: Box): Float32Array {
    const { bytes, stride } = this.canvas;
    const start = this.canvas.at(0, 0, side);
    const { points } = this;
    const { x, y, width, height } = box;
    const lastRow = this.canvas.rows * CELL - 1;
    const levels = new Float32Array(points.length / 18);
    for (let n = 0; n < points.length; n += 2) {
      const column = clamp(Math.floor(x + points[n] * width) | 0, 0, stride - 1);
      const row = clamp(Math.floor(y + points[n + 1] * height) | 0, 0, lastRow);
      levels[(n / 18) | 0] += bytes[start + row * stride + column] / 9;
    }
    return levels;
  }

  /** One less the correlation of their luma. */
  distanceTo(side: Side, box: Box): number {
    const [first, second] = [this.levels, this.read(side, box)];
    let [sumA, sumB, squaresA, squaresB, products] = [0, 0, 0, 0, 0];
    for (let n = 0; n < first.length; n++) {
      sumA += first[n];
      sumB += second[n];
      squaresA += first[n] * first[n];
      squaresB += second[n] * second[n];
      products += first[n] * second[n];
    }
    const { length } = first;
    const spreads = (length * squaresA - sumA * sumA) * (length * squaresB - sumB * sumB);
    return spreads > 1 ? 1 - (length * products - sumA * sumB) / Math.sqrt(spreads) : 1;
  }
}
