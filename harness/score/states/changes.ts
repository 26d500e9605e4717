// Where a state changed one side. Lengths here are in device pixels.
import { between, bottomOf, gapBetween, grown, rightOf, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Pixels } from '../../model/pixels.js';

const TILE = 16;
/** A pixel has changed if a channel has by more than this. */
const LEVELS = 3;
/** Content that is pushed this far, in this many rows of strips this wide, only makes room. Less is a change of its own. */
const PUSH = { least: 8, rows: 60, strip: 128 };
/** How much of the pushed content stays in view, so that a menu which covers it is told from one which pushes it. */
const PUSHED_RIM = 24;
const MOST_AREAS = 60;

/** `isCut`: the pictures end before the page does, so what is pushed across their end has not changed. */
export function changedAreas(before: Pixels, after: Pixels, scale: number, isCut: boolean): Box[] {
  const inPlace = unmatched(after, before, [0], false);
  const sizeIsSame = before.width === after.width && before.height === after.height;
  if (inPlace.length === 0 && sizeIsSame) return [];
  const push = inPlace.length > 0 ? pushOf(before, after, inPlace.reduce(union), scale) : 0;
  if (push === 0) return joined(sizeIsSame ? inPlace : [...inPlace, ...unmatched(before, after, [0], false)], TILE);
  // Boxes at a fraction of a px round either way.
  const shifts = (by: number): number[] => [0, by, by - 1, by + 1];
  const tiles = [...unmatched(after, before, shifts(-push), isCut), ...unmatched(before, after, shifts(push), isCut)];
  const rim = Math.round(PUSHED_RIM * scale);
  // A gap that opens or closes has no pixels of its own.
  const seam = { ...inPlace.reduce(union), height: Math.abs(push) };
  const areas = joined(tiles.length > 0 ? tiles : [seam], TILE);
  return joined(
    areas.map((area) => ({ ...area, height: area.height + rim })),
    0,
  );
}

/** Of each tile of `own`, the box around the rows that `other` has at none of these vertical offsets. */
function unmatched(own: Pixels, other: Pixels, shifts: number[], forgivesEnd: boolean): Box[] {
  const boxes: Box[] = [];
  for (let top = 0; top < own.height; top += TILE) {
    const tiles = new Map<number, Box>();
    for (let y = top; y < Math.min(top + TILE, own.height); y++) {
      if (forgivesEnd && shifts.some((by) => y + by >= other.height)) continue;
      const rows = shifts.map((by) => y + by).filter((row) => row >= 0 && row < other.height);
      if (rows.some((row) => isSameRow(own, y, other, row))) continue;
      for (let x = 0; x < own.width; x += TILE) {
        const end = Math.min(x + TILE, own.width);
        const spans = rows.map((row) => differing(own, y, other, row, x, end));
        if (spans.includes(undefined)) continue;
        const [left, right] = spans[0] ?? [x, end];
        const [box, tile] = [between(left, y, right, y + 1), tiles.get(x)];
        tiles.set(x, tile ? union(tile, box) : box);
      }
    }
    boxes.push(
      ...joined(
        [...tiles.values()].sort((a, b) => a.x - b.x),
        0,
      ),
    );
  }
  return boxes;
}

function isSameRow(a: Pixels, y: number, b: Pixels, row: number): boolean {
  const rowOf = ({ data, width, channels }: Pixels, at: number): Uint8Array =>
    data.subarray(at * width * channels, (at + 1) * width * channels);
  return Buffer.compare(rowOf(a, y), rowOf(b, row)) === 0;
}

/** From the first pixel that differs to past the last. */
function differing(a: Pixels, y: number, b: Pixels, row: number, from: number, to: number): number[] | undefined {
  let [left, right] = [-1, -1];
  for (let x = from; x < to; x++) {
    const p = (y * a.width + x) * a.channels;
    const q = (row * b.width + x) * b.channels;
    const isSame =
      x < b.width &&
      Math.abs(a.data[p] - b.data[q]) <= LEVELS &&
      Math.abs(a.data[p + 1] - b.data[q + 1]) <= LEVELS &&
      Math.abs(a.data[p + 2] - b.data[q + 2]) <= LEVELS;
    if (isSame) continue;
    if (left < 0) left = x;
    right = x + 1;
  }
  return left < 0 ? undefined : [left, right];
}

/** How far down the state pushed the rest of the page, by a vote of the stretches of pixels that occur once. */
function pushOf(before: Pixels, after: Pixels, within: Box, scale: number): number {
  const votes = new Map<number, number>();
  const width = Math.min(before.width, after.width, rightOf(within));
  for (let x = within.x; x < width; x += PUSH.strip) {
    const end = Math.min(x + PUSH.strip, width);
    const rows = new Map<number, number>();
    for (
      let y = within.y;
      y < Math.min(before.height, bottomOf(within) + Math.max(0, before.height - after.height));
      y++
    ) {
      const hash = hashOf(before, y, x, end);
      rows.set(hash, rows.has(hash) ? -1 : y);
    }
    for (let y = within.y; y < bottomOf(within); y++) {
      const from = rows.get(hashOf(after, y, x, end)) ?? -1;
      if (from >= 0 && Math.abs(y - from) >= PUSH.least * scale) votes.set(y - from, (votes.get(y - from) ?? 0) + 1);
    }
  }
  const [push = 0, count = 0] = [...votes].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0] ?? [];
  return count >= PUSH.rows * scale ? push : 0;
}

function hashOf({ data, width, channels }: Pixels, y: number, from: number, to: number): number {
  let hash = 0;
  for (let at = (y * width + from) * channels, end = at + (to - from) * channels; at < end; at += channels)
    hash = Math.imul(hash ^ (data[at] | (data[at + 1] << 8) | (data[at + 2] << 16)), 0x9e3779b1) ^ (hash >>> 15);
  return hash;
}

/** Boxes that are no further apart than `gap` become one. */
export function joined(boxes: Box[], gap: number): Box[] {
  let areas: Box[] = [];
  for (let box of boxes) {
    for (let count = -1; count !== areas.length; ) {
      count = areas.length;
      areas = areas.filter((area) => {
        const apart = gapBetween(area, grown(box, gap));
        if (apart.x > 0 || apart.y > 0) return true;
        box = union(box, area);
        return false;
      });
    }
    areas.push(box);
  }
  return areas.length > MOST_AREAS && gap > 0 ? joined(areas, 2 * gap) : areas;
}
