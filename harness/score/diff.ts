import { between, bottomOf, grown, intersection, rightOf, whole } from './boxes.js';
import { type Canvas, CELL, ORIGINAL, SHARP } from './canvas.js';
import type { Box, IndexedPixels, Region } from './types.js';

/** Eight faded greys, and then the marks. */
const GREYS = Array.from({ length: 8 }, (_, level) => Array<number>(3).fill(171 + 12 * level));
const PALETTE = [...GREYS, [255, 0, 0], [255, 175, 175], [160, 0, 200], [70, 130, 220]].flat();
const WHITE = 7;
const RED = 8;
/** A faint difference, or the rim of a strong one. Without it, red text is a blot. */
const PALE_RED = 9;
const OUTLINE = 10;
const HATCH = 11;

/** The faded original, as large as both pictures together, with the differing pixels of some cells in red. */
export function fadedOriginal(canvas: Canvas, wrong: number[]): IndexedPixels {
  if (!canvas.isLatest) throw new Error('drawDiff() was called after another score. Call it before the next one.');
  const { kernels, bytes, original, size, step, area, columns, marksAt } = canvas;
  const { width, channels } = original;
  const data = new Uint8Array(size.width * size.height);
  bytes.fill(0, marksAt, marksAt + canvas.cellCount);
  for (const cell of wrong) bytes[marksAt + cell] = 1;
  const gap = size.width + canvas.stride;
  const [row, source, marks] = [1, 5, 10].map((gaps) => canvas.scratchAt + gaps * gap);
  const finished = bytes.subarray(row, row + size.width);
  const columnOf = Int32Array.from({ length: step === 1 ? 0 : size.width }, (_, x) => canvas.columnAt(x));
  const paint = (target: number, y: number): number =>
    kernels.paintRow(target, canvas.at(0, y), marksAt + Math.floor(y / CELL) * columns, columns, RED, PALE_RED);

  for (let y = 0; y < size.height; y++) {
    if (step === 1) {
      kernels.fadeRow(row, canvas.at(area.x, area.y + y, ORIGINAL + SHARP), size.width);
      paint(row - area.x, area.y + y);
    } else {
      bytes.set(original.data.subarray(y * width * channels, (y + 1) * width * channels), source);
      kernels.convertRow(row, gap, source, channels, width);
      kernels.fadeRow(row, row, width);
      finished.fill(WHITE, y < original.height ? width : 0);
      bytes.fill(0, marks, marks + canvas.stride);
      if (paint(marks, canvas.rowAt(y)))
        for (let x = 0; x < size.width; x++) finished[x] = bytes[marks + columnOf[x]] || finished[x];
    }
    data.set(finished, y * size.width);
  }
  return { ...size, data, palette: Uint8Array.from(PALETTE) };
}

export function paintMask({ data }: IndexedPixels, differs: Uint8Array): void {
  for (let at = 0; at < data.length; at++) if (differs[at]) data[at] = RED;
}

export function hatch(picture: IndexedPixels, boxes: Box[], scale: number): void {
  const line = Math.ceil(scale);
  for (const box of boxes) {
    const area = inDevicePixels(picture, box, scale);
    for (let y = area.y; y < bottomOf(area); y++) {
      for (let x = area.x; x < rightOf(area); x++)
        if ((x + y) % (8 * line) < line) picture.data[y * picture.width + x] = HATCH;
    }
  }
}

export function outline(picture: IndexedPixels, regions: Region[], scale: number): void {
  const line = Math.ceil(scale);
  for (const region of regions) {
    const box = inDevicePixels(picture, grown(region, 4), scale);
    // Around a tiny picture, there is no room for an outline that would not cover it.
    if (box.width <= 4 * line || box.height <= 4 * line) continue;
    for (let y = box.y; y < bottomOf(box); y++) {
      const [start, end] = [y * picture.width + box.x, y * picture.width + rightOf(box)];
      const isAcross = y < box.y + line || y >= bottomOf(box) - line;
      if (isAcross) picture.data.fill(OUTLINE, start, end);
      else for (let n = 0; n < line; n++) picture.data[start + n] = picture.data[end - 1 - n] = OUTLINE;
    }
  }
}

export function inDevicePixels(
  picture: { width: number; height: number },
  { x, y, width, height }: Box,
  scale: number,
): Box {
  const scaled = whole({ x: x * scale, y: y * scale, width: width * scale, height: height * scale });
  return intersection(scaled, between(0, 0, picture.width, picture.height));
}
