// Puts blobs that stand beside each other into rows.

import { bottomOf, rightOf, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';

export interface Blob extends Box {
  weight: number;
  contrast: number;
  frame: number;
  isOnPicture: boolean;
  /** On a photo, the luma of its ink. Else -1. */
  tone: number;
}

/** In heights of a line's letters. */
const WIDEST_SPACE = 1.1;
/** Letters of one line differ in height by at most this factor. */
const HEIGHT_RATIO = 2.4;
/** A blob this large may be a shape with something written on it. */
export const SHAPE = 48;
const BAND = 16;

export interface Row extends Box {
  blobs: Blob[];
  /** The last blob that was no mere dot or hole. */
  tail: Blob;
}

export const overlapOf = (a: Box, b: Box): number => Math.min(bottomOf(a), bottomOf(b)) - Math.max(a.y, b.y);

const areAlike = (a: Blob, b: Blob): boolean =>
  a.frame === b.frame &&
  Math.min(a.contrast, b.contrast) > 0.22 * Math.max(a.contrast, b.contrast) &&
  (a.tone < 0 || b.tone < 0 || Math.abs(a.tone - b.tone) <= 36);

/** Sweeps from the left, and puts each blob at the end of the row that it continues best. */
export function rowsOf(blobs: Blob[]): Row[] {
  const rows: Row[] = [];
  const bands: Row[][] = [];
  for (const blob of blobs.toSorted((a, b) => a.x - b.x || b.height - a.height)) {
    const top = Math.floor(blob.y / BAND);
    const bottom = Math.floor(bottomOf(blob) / BAND);
    while (bands.length <= bottom) bands.push([]);
    let best = bestRowFor(blob, bands, top, bottom);
    if (best) {
      extend(best, blob);
      best.blobs.push(blob);
      if (blob.height >= 0.6 * best.tail.height || rightOf(blob) > rightOf(best.tail) + best.tail.height / 2) {
        if (blob.height * HEIGHT_RATIO >= best.tail.height) best.tail = blob;
      }
    } else {
      best = { x: blob.x, y: blob.y, width: blob.width, height: blob.height, blobs: [blob], tail: blob };
      rows.push(best);
    }
    for (let band = top; band <= bottom; band++) if (!bands[band].includes(best)) open(bands[band], best, blob.x);
  }
  return rows;
}

function bestRowFor(blob: Blob, bands: Row[][], top: number, bottom: number): Row | undefined {
  let best: Row | undefined;
  let most = 0;
  for (let band = top; band <= bottom; band++) {
    for (const row of bands[band]) {
      const fit = fitOf(row, blob);
      if (fit < most || (fit === most && !(best && row.y < best.y))) continue;
      best = row;
      most = fit;
    }
  }
  return best;
}

/** Adds a row to a band, and drops those that ended long before `x`. */
function open(band: Row[], added: Row, x: number): void {
  let count = 0;
  for (const row of band) if (x - row.x - row.width <= 3 * row.height + 8) band[count++] = row;
  band[count] = added;
  band.length = count + 1;
}

export function extend(row: Box, box: Box): void {
  const { x, y, width, height } = union(row, box);
  row.x = x;
  row.y = y;
  row.width = width;
  row.height = height;
}

/** Above 0 where a blob may continue a row. */
function fitOf(row: Row, blob: Blob): number {
  const { tail } = row;
  const gap = blob.x - rightOf(row);
  const low = Math.min(tail.height, blob.height);
  const high = Math.max(tail.height, blob.height);
  if (gap > WIDEST_SPACE * Math.min(1.4 * low + 4, Math.max(high, Math.min(row.height, 1.4 * high)))) return 0;
  const overlap = overlapOf(tail, blob);
  if (overlap < 0.5 * low || !areAlike(tail, blob)) return 0;
  const isInside = rightOf(blob) <= rightOf(tail) && overlap === blob.height;
  if (isInside) return tail.height < SHAPE || isHole(blob, tail) ? 0.2 : 0;
  if (high >= SHAPE && (gap < -0.5 * Math.min(tail.width, blob.width) ? low < 0.3 * high : high > 1.7 * low)) return 0;
  // A comma or a hyphen follows a letter, but a letter does not follow an icon several times its height.
  const isMark = blob.height < tail.height && gap < 0.4 * high && blob.width < 0.7 * high && high < SHAPE;
  return high <= HEIGHT_RATIO * low || isMark ? overlap / high : 0;
}

/** The inner outline of a large letter. */
const isHole = (blob: Box, letter: Box): boolean => blob.height >= 0.22 * letter.height && letter.height < 5 * SHAPE;

/** Dots, accents, quotes and the upper parts of characters start rows of their own, which belong to a taller one. */
export function withSmallRowsJoined(rows: Row[]): Row[] {
  const grid = new Grid<Row>();
  const kept: Row[] = [];
  for (const row of rows.toSorted((a, b) => b.height - a.height || b.width - a.width)) {
    let best: Row | undefined;
    let least = Infinity;
    for (const other of grid.near(row, 12 + row.height, 4 + row.height)) {
      const away = distanceToJoin(row, other);
      if (away < least) [best, least] = [other, away];
    }
    if (best) {
      for (const blob of row.blobs) best.blobs.push(blob);
      extend(best, row);
    } else {
      kept.push(row);
    }
    grid.add(best ?? row, { x: row.x, y: row.y, width: row.width, height: row.height });
  }
  return kept;
}

function distanceToJoin(row: Row, taller: Row): number {
  const { height } = taller;
  if (!areAlike(row.tail, taller.tail)) return Infinity;
  const gap = Math.max(row.x - rightOf(taller), taller.x - rightOf(row));
  const overlap = overlapOf(row, taller);
  const away = Math.abs(row.y + row.height / 2 - taller.y - height / 2) / height + Math.max(0, gap) / height;
  if (overlap >= 0.75 * row.height && height <= 1.6 * row.height) return gap <= WIDEST_SPACE * height ? away : Infinity;
  // The bars of an equals sign or of a menu icon.
  const isBar = row.height <= 0.35 * row.width && row.width <= 40 && -overlap <= 0.35 * row.width;
  if (
    isBar &&
    Math.abs(row.x - taller.x) <= 1 &&
    Math.abs(row.width - taller.width) <= 2 &&
    taller.tail.height <= row.height + 1
  )
    return away;
  const isLone = taller.blobs.length < 3 && height >= SHAPE;
  const isPart = gap <= -row.width / 2 && overlap >= 0.5 * row.height;
  if (isLone) return isPart && isHole(row, taller) ? away : Infinity;
  // Beside or within a large drawing, a small row is a label.
  if (height >= 2 * SHAPE && row.height < 0.12 * height) return Infinity;
  if (height >= SHAPE && row.blobs.length > 2 && row.height < 0.6 * height && row.width > 1.5 * row.height)
    return Infinity;
  const isDot = row.height <= 0.45 * height && row.width <= 1.2 * height && overlap >= -0.25 * height - 1;
  if (isDot && gap <= (overlap > 0 ? 0.6 : 0.1) * height) return away;
  return isPart && (height < SHAPE || row.blobs.length < 3 || row.height > 0.3 * height) ? away : Infinity;
}

/** Where a descender touches the next line, two lines become one row. They part where the fewest blobs cross. */
export function untangled(row: Row): Row[] {
  if (row.blobs.length < 8 || row.height < 14) return [row];
  const covered = new Int32Array(row.height);
  for (const { y, width, height } of row.blobs)
    for (let n = y - row.y; n < y - row.y + height; n++) covered[n] += width;
  let cut = 0;
  for (let n = Math.max(6, Math.ceil(0.3 * row.height)); n < 0.7 * row.height; n++)
    if (!cut || covered[n] < covered[cut]) cut = n;
  const [upper, lower] = [covered.subarray(0, cut), covered.subarray(cut)].map((part) => Math.max(...part));
  if (covered[cut] > 0.4 * Math.min(upper, lower) || Math.min(upper, lower) < row.height) return [row];
  const level = row.y + cut;
  const partOf = (blob: Blob, top: number, bottom: number): Blob[] => {
    const [y, end] = [Math.max(top, blob.y), Math.min(bottom, bottomOf(blob))];
    const share = (end - y) / blob.height;
    return share > 0.3 ? [{ ...blob, y, height: end - y, weight: share * blob.weight }] : [];
  };
  return [
    row.blobs.flatMap((blob) => partOf(blob, row.y, level)),
    row.blobs.flatMap((blob) => partOf(blob, level, bottomOf(row))),
  ].flatMap((blobs) => withSmallRowsJoined(rowsOf(blobs)).flatMap(untangled));
}
