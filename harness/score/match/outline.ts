// A piece as points on its edges, each with the way that it faces (Steger, 2002). Such an outline is found in the other
// side's pixels however that was cut up, and whatever lies behind it or across it.

import { between, bottomOf, grown, intersection, rightOf, shareInside, shifted } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { BLUE, CANDIDATE, type Canvas, CELL, RED, type Side, SPAN } from '../pixels/canvas.js';
import { FLAT_SPAN } from '../pixels/content.js';

/** A search reads this many of the points. */
const SAMPLE = 96;
/** An edge counts from this share of the piece's strongest, and is there with that share of its own strength. */
const [FAINT, PALER] = [{ plain: 0.2, onPicture: 0.45 }, 0.22];
const LEAST_STEP = 3;
/** The furthest that an edge is looked for, across itself. */
const MOST_REACH = 8;
/** What is stored of a point, after its x. */
const [Y, PLANE, STEP, ALONG, NEEDED, FIELDS] = [1, 2, 3, 4, 5, 6];

export interface Fit {
  offset: Point;
  /** The share of the edges that the other side has there. */
  support: number;
}

/** How a whole outline lies on the other side. */
export interface Coverage {
  /** The mean distance to the edges that are there, in pixels. */
  distance: number;
  /** The edges that are not. */
  missing: Point[];
}

export class Outline {
  readonly count: number;
  private readonly points: number[] = [];
  private readonly sample: number[] = [];
  private readonly other: number;

  /** What lies in `excluded` is no part of it. */
  constructor(
    private readonly canvas: Canvas,
    side: Side,
    readonly box: Box,
    excluded: Box[] = [],
    isOnPicture = false,
  ) {
    this.other = canvas.at(0, 0, CANDIDATE - side);
    const room = intersection(grown(box, 1), grown(canvas.areaOf(side), -1));
    const mask = new Uint8Array(excluded.length && room.width * room.height);
    for (const each of excluded) {
      const { x, y, width, height } = intersection(each, room);
      for (let row = y - room.y; row < y + height - room.y; row++)
        mask.fill(1, row * room.width + x - room.x, row * room.width + x - room.x + width);
    }
    const all: number[] = [];
    for (let y = room.y, n = 0; y < bottomOf(room); y++) {
      for (let x = room.x, at = canvas.at(x, y, side + SPAN); x < rightOf(room); x++, at++, n++)
        if (canvas.bytes[at] > FLAT_SPAN && !mask[n]) readEdge(canvas, side, x, y, all);
    }
    let strongest = 0;
    for (let n = NEEDED; n < all.length; n += FIELDS) strongest = Math.max(strongest, all[n]);
    for (let n = 0; n < all.length; n += FIELDS) {
      if (all[n + NEEDED] < (isOnPicture ? FAINT.onPicture : FAINT.plain) * strongest) continue;
      const needed = Math.max(LEAST_STEP, Math.round(PALER * all[n + NEEDED]));
      this.points.push(all[n], all[n + Y], all[n + PLANE], all[n + STEP], all[n + ALONG], needed);
    }
    this.count = this.points.length / FIELDS;
    // In an order that jumps about, so that a wrong offset fails soon.
    for (let n = 0; n < Math.min(SAMPLE, this.count); n++)
      this.sample.push(FIELDS * (this.count > SAMPLE ? Math.floor(((n * 0.618034) % 1) * this.count) : (n * 97) % this.count));
  }

  /** The best offset within `radius` of one, if it has at least this support. Of equals, the nearest. */
  search(around: Point, radius: Point, least: number, isAllowed?: (offset: Point) => boolean): Fit | undefined {
    const room = grown(this.canvas.area, CELL);
    let best: Fit | undefined;
    let most = least;
    for (let down = 0; down <= radius.y; down = down > 0 ? -down : 1 - down) {
      for (let across = 0; across <= radius.x; across = across > 0 ? -across : 1 - across) {
        const [x, y] = [Math.round(around.x) + across, Math.round(around.y) + down];
        const support = this.supportAt(y * this.canvas.stride + x, most);
        if (support < most || shareInside(shifted(this.box, { x, y }), room) < 1 || isAllowed?.({ x, y }) === false) continue;
        best = { offset: { x, y }, support };
        most = support + 1e-9;
      }
    }
    return best && this.sharpened(best);
  }

  /** With its box laid on `place`. Where most edges are near their own, those that are far from theirs are missing. */
  coverageOf(place: Box): Coverage {
    const { points, box, canvas } = this;
    const [wider, taller] = [place.width / box.width, place.height / box.height];
    const distances = new Uint8Array(this.count);
    const counts = new Int32Array(MOST_REACH + 2);
    for (let n = 0, point = 0; n < this.count; n++, point += FIELDS) {
      const x = Math.round(place.x + (points[point] - box.x) * wider) - points[point];
      const y = Math.round(place.y + (points[point + Y] - box.y) * taller) - points[point + Y];
      const [shift, step] = [y * canvas.stride + x, points[point + STEP]];
      let reach = 0;
      while (reach <= MOST_REACH && !this.isThere(point, shift + reach * step) && !this.isThere(point, shift - reach * step)) reach++;
      distances[n] = reach;
      counts[reach]++;
    }
    let usual = 0;
    for (let sum = counts[0]; sum < 0.8 * (this.count - counts[MOST_REACH + 1]); ) sum += counts[++usual];
    const missing: Point[] = [];
    let sum = 0;
    for (let n = 0; n < this.count; n++) {
      if (distances[n] <= Math.min(MOST_REACH, 1 + 3 * usual)) sum += distances[n];
      else missing.push({ x: points[FIELDS * n], y: points[FIELDS * n + Y] });
    }
    return { distance: sum / (this.count - missing.length || 1), missing };
  }

  /** 0 as soon as `least` is out of reach. */
  private supportAt(shift: number, least: number): number {
    const { sample } = this;
    let misses = 0;
    for (let n = 0; n < sample.length; n++)
      if (!this.isThere(sample[n], shift) && ++misses > (1 - least) * Math.min(sample.length, 2 * n + 16)) return 0;
    return sample.length && 1 - misses / sample.length;
  }

  /** An edge is there at three offsets in a row, and strongest at the middle one. */
  private sharpened(fit: Fit): Fit {
    const { points, canvas } = this;
    let [{ offset }, most] = [fit, 0];
    for (let n = 0; n < 9; n++) {
      const [x, y] = [fit.offset.x + [0, -1, 1][n % 3], fit.offset.y + [0, -1, 1][Math.floor(n / 3)]];
      let sum = 0;
      for (const point of this.sample) {
        const at = this.addressOf(point) + y * canvas.stride + x;
        sum += canvas.bytes[at + points[point + STEP]] - canvas.bytes[at - points[point + STEP]];
      }
      if (sum > 1.03 * most) [offset, most] = [{ x, y }, sum];
    }
    return { offset, support: fit.support };
  }

  private addressOf(point: number): number {
    const { points } = this;
    return this.other + points[point + PLANE] + points[point + Y] * this.canvas.stride + points[point];
  }

  private isThere(point: number, shift: number): boolean {
    const { points } = this;
    const { bytes } = this.canvas;
    const at = this.addressOf(point) + shift;
    const rise = bytes[at + points[point + STEP]] - bytes[at - points[point + STEP]];
    return rise >= points[point + NEEDED] && rise >= Math.abs(bytes[at + points[point + ALONG]] - bytes[at - points[point + ALONG]]);
  }
}

/** Adds a pixel to a list if it lies on the crest of an edge, with the step towards the lighter side. */
function readEdge(canvas: Canvas, side: Side, x: number, y: number, list: number[]): void {
  const { bytes, stride, planeBytes } = canvas;
  const start = canvas.at(x, y, side);
  const riseAt = (at: number, step: number): number => bytes[at + step] - bytes[at - step];
  const slopeOf = (plane: number): number => Math.abs(riseAt(start + plane, 1)) + Math.abs(riseAt(start + plane, stride));
  const chroma = slopeOf(BLUE * planeBytes) > slopeOf(RED * planeBytes) ? BLUE * planeBytes : RED * planeBytes;
  // Where two colours are about as light as each other, only their chroma tells them apart.
  const plane = slopeOf(chroma) > 2 * slopeOf(0) ? chroma : 0;
  const at = start + plane;
  const [across, down] = [riseAt(at, 1), riseAt(at, stride)];
  const dx = 2.4 * Math.abs(across) > Math.abs(down) ? Math.sign(across) : 0;
  const dy = 2.4 * Math.abs(down) > Math.abs(across) ? Math.sign(down) : 0;
  const step = dy * stride + dx;
  const rise = riseAt(at, step);
  if (rise > LEAST_STEP && rise >= riseAt(at + step, step) && rise > riseAt(at - step, step))
    list.push(x, y, plane, step, dx * stride - dy, rise);
}

export function boundsOf(points: Point[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
  for (const { x, y } of points)
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  return between(left, top, right + 1, bottom + 1);
}
