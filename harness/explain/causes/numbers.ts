import { centreOf } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';

export function sum<T>(items: Iterable<T>, of: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += of(item);
  return total;
}

/** Of an even count, the higher of the middle two. */
export function upperMedian(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function rounded(value: number, digits = 2): number {
  return Number(value.toFixed(digits)) || 0;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    groups.get(key)?.push(item) ?? groups.set(key, [item]);
  }
  return groups;
}

/** The first of the items for which `of` is highest. */
export function highest<T>(items: Iterable<T>, of: (item: T) => number): T | undefined {
  let [best, most]: [T | undefined, number] = [undefined, -Infinity];
  for (const item of items) {
    const value = of(item);
    if (value > most) [best, most] = [item, value];
  }
  return best;
}

export function unionOf(boxes: Box[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function roundedBox({ x, y, width, height }: Box): Box {
  return { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) };
}

export function sharesColumns(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width;
}

/** Of their centres: candidate minus original. */
export function errorOf({ found, wanted }: { found: Box; wanted: Box }, axis: 'x' | 'y'): number {
  return centreOf(found)[axis] - centreOf(wanted)[axis];
}

/** Of an error in px. It grows slowly, so that one wrong match does not outweigh many small errors. */
export function penalty(error: number): number {
  return Math.log1p((error / 1.5) ** 2) / 2;
}
