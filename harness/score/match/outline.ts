// A piece as points on its edges, each with the way that it faces (Steger, 2002). Such an outline is found in the other
// side's pixels however that was cut up, and whatever lies behind it or across it.

import { between, bottomOf, grown, intersection, median, rightOf, shareInside, shifted } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { BLUE, CANDIDATE, type Canvas, CELL, RED, type Side, SPAN } from '../pixels/canvas.js';
import { colourDistance, colourOn } from '../pixels/colours.js';
import { FLAT_SPAN } from '../pixels/content.js';

/** A search reads this many of the points. */
const SAMPLE = 96;
/** A search of a larger radius starts coarsely, and then accepts this much less support. */
const [WIDE, COARSE_ALLOWANCE] = [8, 0.1];
/** An edge counts from this share of the piece's strongest, and is there with that share of its own strength. */
const [FAINT, PALER] = [{ plain: 0.2, onPicture: 0.45 }, 0.22];
/** In levels over two pixels: the faintest edge, and one that is plain to see however strong it was. */
const [LEAST_STEP, PLAIN_STEP] = [3, 6];
/** The furthest that an edge is looked for, across itself. */
const MOST_REACH = 8;
/** The inside of strokes in one colour is within this many levels. */
const ONE_COLOUR = 20;
/** What is stored of a point, after its x. */
const [Y, PLANE, STEP, ALONG, RISE, FIELDS] = [1, 2, 3, 4, 5, 6];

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
  missing: (Point & { strength: number })[];
}

export class Outline {
  readonly count: number;
  private readonly points: number[] = [];
  private readonly sample: number[] = [];
  /** The arguments of `hasEdge` for each point of the sample, since a search reads them thousands of times. */
  private readonly probes: number[] = [];
  private readonly other: number;

  /** What lies in `excluded` is no part of it. */
  constructor(
    private readonly canvas: Canvas,
    private readonly side: Side,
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
    const { points } = this;
    const { bytes } = canvas;
    const [right, toSpan] = [rightOf(room), canvas.at(0, 0, SPAN) - canvas.at(0, 0, 0)];
    for (let y = room.y, n = 0; y < bottomOf(room); y++) {
      for (let x = room.x, at = canvas.at(x, y, side); x < right; x++, at++, n++)
        if (bytes[at + toSpan] > FLAT_SPAN && !(mask.length && mask[n])) readEdge(canvas, at, x, y, points);
    }
    let [strongest, kept] = [0, 0];
    for (let n = RISE; n < points.length; n += FIELDS) strongest = Math.max(strongest, points[n]);
    const faintest = (isOnPicture ? FAINT.onPicture : FAINT.plain) * strongest;
    for (let n = 0; n < points.length; n += FIELDS)
      if (points[n + RISE] >= faintest) for (let field = 0; field < FIELDS; field++) points[kept++] = points[n + field];
    points.length = kept;
    this.count = this.points.length / FIELDS;
    // In an order that jumps about, so that a wrong offset fails soon.
    for (let n = 0; n < Math.min(SAMPLE, this.count); n++)
      this.sample.push(
        FIELDS * (this.count > SAMPLE ? Math.floor(((n * 0.618034) % 1) * this.count) : (n * 97) % this.count),
      );
    for (const point of this.sample)
      this.probes.push(
        this.addressOf(point),
        points[point + STEP],
        points[point + ALONG],
        leastRiseOf(points[point + RISE]),
      );
  }

  /** The best offset within `radius` of one, if it has at least this support. Of equals, the nearest. */
  search(around: Point, radius: Point, least: number, isAllowed?: (offset: Point) => boolean): Fit | undefined {
    const room = grown(this.canvas.area, CELL);
    const [left, top] = [Math.round(around.x), Math.round(around.y)];
    // An edge is there at three offsets in a row, so a wide search tries every other one.
    const step = radius.x > WIDE ? 2 : 1;
    let best: Fit | undefined;
    let most = least - (step - 1) * COARSE_ALLOWANCE;
    for (let down = 0; down <= radius.y; down = down > 0 ? -down : step - down) {
      for (let across = 0; across <= radius.x; across = across > 0 ? -across : step - across) {
        const support = this.supportAt((top + down) * this.canvas.stride + left + across, most);
        if (support < most) continue;
        const offset = { x: left + across, y: top + down };
        if (shareInside(shifted(this.box, offset), room) < 1 || isAllowed?.(offset) === false) continue;
        best = { offset, support };
        most = support + 1e-9;
      }
    }
    return best && (step > 1 ? this.search(best.offset, { x: 1, y: 1 }, least, isAllowed) : this.sharpened(best));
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
      while (
        reach <= MOST_REACH &&
        !this.isThere(point, shift + reach * step) &&
        !this.isThere(point, shift - reach * step)
      )
        reach++;
      distances[n] = reach;
      counts[reach]++;
    }
    let usual = 0;
    for (let sum = counts[0]; sum < 0.8 * (this.count - counts[MOST_REACH + 1]); ) sum += counts[++usual];
    const missing: Coverage['missing'] = [];
    let sum = 0;
    for (let n = 0; n < this.count; n++) {
      if (distances[n] <= Math.min(MOST_REACH, 2 + 2 * usual)) sum += distances[n];
      else missing.push({ x: points[FIELDS * n], y: points[FIELDS * n + Y], strength: points[FIELDS * n + RISE] });
    }
    return { distance: sum / (this.count - missing.length || 1), missing };
  }

  /** The two colours of its strokes, if the other side has these strokes in one other colour, whatever their ground. */
  repaintAt(offset: Point, isLight: boolean): { original: number; candidate: number } | undefined {
    const { canvas, points, side } = this;
    const coloursAt = (which: Side, by: Point, towards: number): number[] =>
      this.sample.map((point) => {
        const step = points[point + STEP] * towards;
        const down = Math.round(step / canvas.stride);
        return colourOn(
          canvas,
          which,
          points[point] + by.x + step - down * canvas.stride,
          points[point + Y] + by.y + down,
        );
      });
    const [inwards, other] = [isLight ? 1 : -1, (CANDIDATE - side) as Side];
    const [inside, outside] = [coloursAt(other, offset, inwards), coloursAt(other, offset, -2 * inwards)];
    const colour = median(inside);
    const shareLike = (colours: number[]): number =>
      colours.filter((each) => colourDistance(each, colour) <= ONE_COLOUR).length / colours.length;
    if (this.count < SAMPLE || shareLike(inside) < 0.6 || shareLike(outside) > 0.2) return undefined;
    return { original: median(coloursAt(side, { x: 0, y: 0 }, inwards)), candidate: colour };
  }

  /** 0 as soon as `least` is out of reach. */
  private supportAt(shift: number, least: number): number {
    const { probes } = this;
    const { bytes } = this.canvas;
    const count = probes.length / 4;
    let misses = 0;
    for (let n = 0; n < count; n++) {
      const isThere = hasEdge(bytes, probes[4 * n] + shift, probes[4 * n + 1], probes[4 * n + 2], probes[4 * n + 3]);
      if (!isThere && ++misses > (1 - least) * Math.min(count, 2 * n + 16)) return 0;
    }
    return count && 1 - misses / count;
  }

  /** An edge is strongest at the middle one of its offsets. */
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
    const at = this.addressOf(point) + shift;
    return hasEdge(
      this.canvas.bytes,
      at,
      points[point + STEP],
      points[point + ALONG],
      leastRiseOf(points[point + RISE]),
    );
  }
}

const leastRiseOf = (rise: number): number => Math.max(LEAST_STEP, Math.min(Math.ceil(PALER * rise), PLAIN_STEP));

function hasEdge(bytes: Uint8Array, at: number, step: number, along: number, leastRise: number): boolean {
  const rise = bytes[at + step] - bytes[at - step];
  return rise >= leastRise && rise >= Math.abs(bytes[at + along] - bytes[at - along]);
}

const slopeAt = (bytes: Uint8Array, at: number, stride: number): number =>
  Math.abs(bytes[at + 1] - bytes[at - 1]) + Math.abs(bytes[at + stride] - bytes[at - stride]);

/** Adds a pixel to a list if it lies on the crest of an edge, with the step towards the lighter side. */
function readEdge({ bytes, stride, planeBytes }: Canvas, start: number, x: number, y: number, list: number[]): void {
  const blue = slopeAt(bytes, start + BLUE * planeBytes, stride);
  const red = slopeAt(bytes, start + RED * planeBytes, stride);
  // Where two colours are about as light as each other, only their chroma tells them apart.
  const plane = Math.max(blue, red) > 2 * slopeAt(bytes, start, stride) ? (blue > red ? BLUE : RED) * planeBytes : 0;
  const at = start + plane;
  const across = bytes[at + 1] - bytes[at - 1];
  const down = bytes[at + stride] - bytes[at - stride];
  const dx = 2.4 * Math.abs(across) > Math.abs(down) ? (across > 0 ? 1 : -1) : 0;
  const dy = 2.4 * Math.abs(down) > Math.abs(across) ? (down > 0 ? 1 : -1) : 0;
  const step = dy * stride + dx;
  const rise = bytes[at + step] - bytes[at - step];
  if (rise > LEAST_STEP && rise >= bytes[at + 2 * step] - bytes[at] && rise > bytes[at] - bytes[at - 2 * step])
    list.push(x, y, plane, step, dx * stride - dy, rise);
}

export function boundsOf(points: Point[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
  for (const { x, y } of points)
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  return between(left, top, right + 1, bottom + 1);
}
