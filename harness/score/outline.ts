import { areaOf, between, bottomOf, grown, intersection, rightOf } from './boxes.js';
import { CANDIDATE, type Canvas, ORIGINAL, SHARP, type Side } from './canvas.js';
import type { Box } from './types.js';

/** Larger areas are rarely one thing, and take long to scan. */
const MAX_AREA = 150_000;
const SAMPLES = 48;

/** Where each picture has its ink in a box, if the one is the other stretched or shifted, whatever its colour. */
export function matchingOutlines(canvas: Canvas, box: Box): { original: Box; candidate: Box } | undefined {
  if (areaOf(box) > MAX_AREA) return undefined;
  const room = intersection(grown(box, 2), canvas.area);
  const [original, candidate] = [inkBox(canvas, ORIGINAL, room), inkBox(canvas, CANDIDATE, room)];
  if (!original || !candidate || Math.abs(likeness(canvas, grown(original, 1), grown(candidate, 1))) < 0.85)
    return undefined;
  return { original, candidate };
}

/** The box around all that stands out from the corner, unless that reaches the rim, and so is part of something larger. */
function inkBox(canvas: Canvas, side: Side, room: Box): Box | undefined {
  const { bytes } = canvas;
  const ground = bytes[canvas.at(room.x, room.y, side + SHARP)];
  const [columns, rows] = [new Uint8Array(room.width), new Uint8Array(room.height)];
  for (let y = 0; y < room.height; y++) {
    for (let x = 0, at = canvas.at(room.x, room.y + y, side + SHARP); x < room.width; x++, at++) {
      const contrast = Math.abs(bytes[at] - ground);
      if (contrast > columns[x]) columns[x] = contrast;
      if (contrast > rows[y]) rows[y] = contrast;
    }
  }
  const peak = rows.reduce((a, b) => Math.max(a, b));
  const isInk = (contrast: number): boolean => contrast > peak / 3;
  const [left, top] = [room.x + columns.findIndex(isInk), room.y + rows.findIndex(isInk)];
  const [right, bottom] = [room.x + columns.findLastIndex(isInk) + 1, room.y + rows.findLastIndex(isInk) + 1];
  const isInside = left > room.x && top > room.y && right < rightOf(room) && bottom < bottomOf(room);
  return isInside ? between(left, top, right, bottom) : undefined;
}

/** The correlation of two boxes' luma, each stretched over the same grid. */
function likeness(canvas: Canvas, first: Box, second: Box): number {
  const [across, down] = [Math.min(2 * SAMPLES, first.width), Math.min(SAMPLES / 2, first.height)];
  const read = (side: Side, box: Box, x: number, y: number): number =>
    canvas.bytes[
      canvas.at(
        Math.floor(box.x + ((x + 0.5) * box.width) / across),
        Math.floor(box.y + ((y + 0.5) * box.height) / down),
        side,
      )
    ];
  let [sumA, sumB, squaresA, squaresB, products] = [0, 0, 0, 0, 0];
  for (let y = 0; y < down; y++) {
    for (let x = 0; x < across; x++) {
      const a = read(ORIGINAL, first, x, y);
      const b = read(CANDIDATE, second, x, y);
      sumA += a;
      sumB += b;
      squaresA += a * a;
      squaresB += b * b;
      products += a * b;
    }
  }
  const count = across * down;
  return (
    (count * products - sumA * sumB) / (Math.sqrt((count * squaresA - sumA ** 2) * (count * squaresB - sumB ** 2)) || 1)
  );
}
