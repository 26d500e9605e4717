import { between, bottomOf, grown, intersection, rightOf, whole } from './boxes.js';
import { CANDIDATE, type Canvas, CELL, DELTA, ORIGINAL, SHARP } from './canvas.js';
import type { Box, IndexedPixels, Region } from './types.js';

/** Sixteen colours, so that the PNG can have four bits a pixel: eight faded greys, and then the marks. */
const GREYS = Array.from({ length: 8 }, (_, level) => Array<number>(3).fill(171 + 12 * level));
const PALETTE = [...GREYS, [255, 0, 0], [255, 175, 175], [160, 0, 200], [70, 130, 220]].flat();
const WHITE = 7;
export const RED = 8;
/** The faint rim of a difference. Without it, red text is a blot. */
const PALE_RED = 9;
const OUTLINE = 10;
const HATCH = 11;

/** The faded original, as large as both pictures together. */
export function fadedOriginal(canvas: Canvas): IndexedPixels {
  if (!canvas.isLatest) throw new Error('drawDiff() was called after another score. Call it before the next one.');
  const { kernels, bytes, original, scratchAt, size } = canvas;
  const { width, channels } = original;
  const data = new Uint8Array(size.width * size.height);
  if (width < size.width || original.height < size.height) data.fill(WHITE);
  const gap = width + 32;
  const [luma, source] = [scratchAt + 16, scratchAt + 4 * gap];
  const faded = bytes.subarray(luma, luma + width);
  for (let y = 0; y < original.height; y++) {
    if (canvas.step === 1) {
      kernels.fadeRow(luma, canvas.at(canvas.area.x, canvas.area.y + y, ORIGINAL + SHARP), width);
    } else {
      bytes.set(original.data.subarray(y * width * channels, (y + 1) * width * channels), source);
      kernels.convertRow(luma, gap, source, channels, width);
      kernels.fadeRow(luma, luma, width);
    }
    data.set(faded, y * size.width);
  }
  return { ...size, data, palette: Uint8Array.from(PALETTE) };
}

export function paintCells(picture: IndexedPixels, canvas: Canvas, cells: number[]): void {
  const { bytes, step, planeBytes } = canvas;
  const { data, width, height } = picture;
  const [lumaA, lumaB, sharpA, sharpB] = [ORIGINAL, CANDIDATE, ORIGINAL + SHARP, CANDIDATE + SHARP].map(
    (plane) => (plane - DELTA) * planeBytes,
  );
  for (const cell of cells) {
    const left = canvas.deviceX(canvas.cellX(cell));
    const top = canvas.deviceY(canvas.cellY(cell));
    const corner = canvas.cellAt(cell) + DELTA * planeBytes;
    const right = Math.min(width, left + CELL * step);
    const bottom = Math.min(height, top + CELL * step);
    for (let y = Math.max(0, Math.ceil(top)); y < bottom; y++) {
      const row = corner + (((y - top) / step) | 0) * canvas.stride;
      for (let x = Math.max(0, Math.ceil(left)); x < right; x++) {
        const at = row + (step === 1 ? x - left : ((x - left) / step) | 0);
        if (!bytes[at]) continue;
        const inLuma = Math.abs(bytes[at + lumaA] - bytes[at + lumaB]);
        const isRim = 2 * Math.abs(bytes[at + sharpA] - bytes[at + sharpB]) < inLuma;
        data[y * width + x] = isRim ? PALE_RED : RED;
      }
    }
  }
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
      picture.data.fill(OUTLINE, start, isAcross ? end : start + line).fill(OUTLINE, end - line, end);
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
