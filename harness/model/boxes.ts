import type { Box, Point, Size } from './geometry.js';

export const rightOf = (box: Box): number => box.x + box.width;
export const bottomOf = (box: Box): number => box.y + box.height;
export const areaOf = (size: Size): number => size.width * size.height;
export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

export function between(left: number, top: number, right: number, bottom: number): Box {
  return { x: left, y: top, width: Math.max(0, right - left), height: Math.max(0, bottom - top) };
}

export function union(a: Box, b: Box): Box {
  const right = Math.max(rightOf(a), rightOf(b));
  const bottom = Math.max(bottomOf(a), bottomOf(b));
  return between(Math.min(a.x, b.x), Math.min(a.y, b.y), right, bottom);
}

export function intersection(a: Box, b: Box): Box {
  const right = Math.min(rightOf(a), rightOf(b));
  const bottom = Math.min(bottomOf(a), bottomOf(b));
  return between(Math.max(a.x, b.x), Math.max(a.y, b.y), right, bottom);
}

export function grown(box: Box, x: number, y: number = x): Box {
  return between(box.x - x, box.y - y, rightOf(box) + x, bottomOf(box) + y);
}

export function shifted(box: Box, by: Point): Box {
  return { x: box.x + by.x, y: box.y + by.y, width: box.width, height: box.height };
}

/** Where a box goes when `from` is laid on `to`, in whole pixels. */
export function mapped(box: Box, from: Box, to: Box): Box {
  const wider = to.width / from.width;
  const taller = to.height / from.height;
  return {
    x: Math.round(to.x + (box.x - from.x) * wider),
    y: Math.round(to.y + (box.y - from.y) * taller),
    width: Math.round(box.width * wider),
    height: Math.round(box.height * taller),
  };
}

/** The smallest box of whole pixels around a box. */
export function whole(box: Box): Box {
  const noise = 1e-6;
  const right = Math.ceil(rightOf(box) - noise);
  const bottom = Math.ceil(bottomOf(box) - noise);
  return between(Math.floor(box.x + noise), Math.floor(box.y + noise), right, bottom);
}

/** The space between two boxes on each axis, negative where they overlap on it. */
export function gapBetween(a: Box, b: Box): Point {
  return { x: Math.max(a.x - rightOf(b), b.x - rightOf(a)), y: Math.max(a.y - bottomOf(b), b.y - bottomOf(a)) };
}

/** The share of `inner` that lies in `outer`. */
export function shareInside(inner: Box, outer: Box): number {
  const { x, y, width, height } = inner;
  const across = Math.min(x + width, rightOf(outer)) - Math.max(x, outer.x);
  const down = Math.min(y + height, bottomOf(outer)) - Math.max(y, outer.y);
  return across > 0 && down > 0 ? (across * down) / (width * height) : 0;
}

export const centreOf = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

/** How far apart two boxes are, or 0 where they touch. */
export function distanceBetween(a: Box, b: Box): number {
  const across = Math.max(0, a.x - b.x - b.width, b.x - a.x - a.width);
  const down = Math.max(0, a.y - b.y - b.height, b.y - a.y - a.height);
  return Math.sqrt(across * across + down * down);
}

/** The value that is nearest to 0. */
export const slightest = (...values: number[]): number => values.reduce((a, b) => (Math.abs(b) < Math.abs(a) ? b : a));

export function median(values: number[]): number {
  // A typed array sorts without calling back, but takes long to make.
  const sorted = values.length > 64 ? Float64Array.from(values).sort() : values.toSorted((a, b) => a - b);
  return sorted[(values.length - 1) >> 1] ?? 0;
}
