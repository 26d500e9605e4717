// A picture as a few patches, which can be looked for in the other side's pixels: moved, stretched, cropped or mirrored.

import { areaOf, bottomOf, clamp, distanceBetween, rightOf, shifted } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { CANDIDATE, type Canvas, CELL, type Side } from '../pixels/canvas.js';
import type { Picture } from '../segment/pieces.js';
import type { MatchSide } from './pairs.js';

/** A picture is read as this many patches, each the mean of 3 × 3 points. A crop must show a quarter of them. */
const PATCHES = 120;
const SAME = 0.004;
const ZOOMS = [1, 0.5, 0.57, 0.67, 0.75, 0.83, 0.91, 1.1, 1.2, 1.33, 1.5, 1.75, 2];

export interface Found {
  /** Where the whole picture lies. A mirrored one has a negative width or height. */
  box: Box;
  distance: number;
}

/** Patches of one side's picture, and the search for them in the other side. */
export class PictureSample {
  /** As shares of the picture's width and height. */
  private readonly points: number[] = [];
  private readonly levels = new Float32Array(PATCHES);
  private readonly found = new Float32Array(PATCHES);
  private readonly other: Side;

  constructor(
    private readonly canvas: Canvas,
    matchSide: MatchSide,
    private readonly picture: Picture,
  ) {
    this.other = (CANDIDATE - matchSide.side) as Side;
    const cells = picture.known ? [] : picture.cells.toSorted((a, b) => a - b);
    const reach = Math.max(1.5, Math.sqrt((cells.length * CELL * CELL || areaOf(picture)) / PATCHES) / 3.5);
    for (let n = 0; n < 2 * PATCHES && this.points.length < 18 * PATCHES; n++) {
      // These ratios spread the patches without lining them up.
      const [across, down] = [(0.5 + n * 0.754878) % 1, (0.5 + n * 0.56984) % 1];
      const cell = cells[Math.floor(((n * 0.618034) % 1) * cells.length)];
      const x = cells.length ? canvas.cellX(cell) + across * CELL : picture.x + across * picture.width;
      const y = cells.length ? canvas.cellY(cell) + down * CELL : picture.y + down * picture.height;
      const words = matchSide.pieces.wordGrid.near({ x, y, width: 0, height: 0 }, reach + 4);
      if (
        n > 12 &&
        words.some((word) =>
          picture.weight ? matchSide.isLettering(word) : picture.known === 'picture' && matchSide.labelsOf(word).length,
        )
      )
        continue;
      for (let point = 0; point < 9; point++) {
        const column = clamp(Math.round(x + ((point % 3) - 1) * reach) - picture.x, 2, picture.width - 3);
        const row = clamp(Math.round(y + (Math.floor(point / 3) - 1) * reach) - picture.y, 2, picture.height - 3);
        this.points.push((column + 0.5) / picture.width, (row + 0.5) / picture.height);
      }
    }
    this.read(matchSide.side, picture, this.levels);
  }

  /** The box of the other side that looks most like the picture: at some offsets, or where one of `others` is. */
  search(offsets: Point[], others: Box[]): Found {
    const { picture } = this;
    const expected = shifted(picture, offsets[0]);
    const near = others.toSorted((a, b) => distanceBetween(a, expected) - distanceBetween(b, expected)).slice(0, 10);
    const corners = near.flatMap((other) => [
      { x: other.x - picture.x, y: other.y - picture.y },
      { x: rightOf(other) - rightOf(picture), y: bottomOf(other) - bottomOf(picture) },
    ]);
    const places = [...offsets, ...corners].map(({ x, y }) => shifted(picture, { x: Math.round(x), y: Math.round(y) }));
    const moved = this.descend(this.bestOf(places), false);
    if (moved.distance < 5 * SAME) return moved;
    const stretched = this.descend(this.bestOf([moved.box, ...near]), true);
    return stretched.distance < 0.6 * moved.distance ? stretched : moved;
  }

  mirroredIn(frame: Box): Found {
    return this.bestOf([
      { ...frame, x: rightOf(frame), width: -frame.width },
      { ...frame, y: bottomOf(frame), height: -frame.height },
      { x: rightOf(frame), y: bottomOf(frame), width: -frame.width, height: -frame.height },
    ]);
  }

  /** Where the whole picture would lie, if a frame shows another crop of it. */
  croppedIn(frame: Box): Found {
    const { picture } = this;
    const cover = Math.max(frame.width / picture.width, frame.height / picture.height);
    const boxes = [...ZOOMS.map((zoom) => zoom * cover), 1].flatMap((zoom) => {
      const [width, height] = [zoom * picture.width, zoom * picture.height].map(Math.round);
      const [xs, ys] = [frame.width - width, frame.height - height].map((room) => [0, Math.round(room / 2), room]);
      return xs.flatMap((x) => ys.map((y) => ({ x: frame.x + x, y: frame.y + y, width, height })));
    });
    for (let share = -0.5; share <= 0.5; share += 1 / 24)
      boxes.push(
        shifted(boxes[4], { x: Math.round(share * frame.width), y: 0 }),
        shifted(boxes[4], { x: 0, y: Math.round(share * frame.height) }),
      );
    return this.descend(this.bestOf(boxes, frame), true, frame);
  }

  private bestOf(boxes: Box[], clip?: Box): Found {
    return boxes.map((box) => this.at(box, clip)).reduce((a, b) => (b.distance < a.distance - SAME / 4 ? b : a));
  }

  private descend(start: Found, stretches: boolean, clip?: Box): Found {
    let best = start;
    let step = Math.min(16, 2 ** Math.floor(Math.log2(Math.max(8, start.box.width, start.box.height) / 4)));
    for (let tries = 0; step >= 1 && best.distance > 1e-6 && tries < 40; tries++) {
      const before = best;
      for (const by of [step, -step]) {
        const taller = (by * best.box.height) / best.box.width;
        const changes = [
          [by, 0, 0, 0],
          [0, by, 0, 0],
          [0, 0, by, 0],
          [0, 0, 0, by],
          [-by, 0, by, 0],
          [0, -by, 0, by],
          [-by, -taller, 2 * by, 2 * taller],
        ];
        for (const [x, y, width, height] of stretches ? changes : changes.slice(0, 2)) {
          const { box } = best;
          const next = {
            x: box.x + x,
            y: Math.round(box.y + y),
            width: box.width + width,
            height: Math.round(box.height + height),
          };
          const found = Math.min(next.width, next.height) > CELL && this.at(next, clip);
          if (found && found.distance < best.distance) best = found;
        }
      }
      if (best === before) step >>= 1;
    }
    return best;
  }

  private read(side: Side, { x, y, width, height }: Box, levels: Float32Array): void {
    const { points, canvas } = this;
    const { bytes, stride } = canvas;
    const start = canvas.at(0, 0, side);
    const lastRow = canvas.rows * CELL - 1;
    for (let patch = 0, n = 0; n < points.length; patch++) {
      let sum = 0;
      for (const end = n + 18; n < end; n += 2) {
        const column = Math.max(0, Math.min(stride - 1, (x + points[n] * width) | 0));
        const row = Math.max(0, Math.min(lastRow, (y + points[n + 1] * height) | 0));
        sum += bytes[start + row * stride + column];
      }
      levels[patch] = sum / 9;
    }
  }

  /** The distance is one less the correlation of their luma, over the patches that lie in `clip`. */
  at(box: Box, clip?: Box): Found {
    const { levels: first, found: second, points } = this;
    this.read(this.other, box, second);
    let [count, sumA, sumB, squaresA, squaresB, products] = [0, 0, 0, 0, 0, 0];
    for (let n = 0; n < points.length / 18; n++) {
      if (clip && !(isIn(clip, box, points, 18 * n) && isIn(clip, box, points, 18 * n + 16))) continue;
      count++;
      sumA += first[n];
      sumB += second[n];
      squaresA += first[n] * first[n];
      squaresB += second[n] * second[n];
      products += first[n] * second[n];
    }
    const spreads = (count * squaresA - sumA * sumA) * (count * squaresB - sumB * sumB);
    const isEnough = spreads > 1 && count >= points.length / 18 / 4.5;
    return { box, distance: isEnough ? 1 - (count * products - sumA * sumB) / Math.sqrt(spreads) : 1 };
  }
}

function isIn(clip: Box, box: Box, points: number[], n: number): boolean {
  const [x, y] = [box.x + points[n] * box.width, box.y + points[n + 1] * box.height];
  return x >= clip.x && x < rightOf(clip) && y >= clip.y && y < bottomOf(clip);
}
