import { loadSharp } from '../../../renderers/picture.js';
import type { Box, Size } from '../../model/geometry.js';

/** One byte for each px. */
export interface Grey extends Size {
  data: Uint8Array;
}

/** Neighbours that differ by this much are the edge of a stroke. */
const STROKE_CONTRAST = 40;
/** How far a lossy copy of an edge may be off. */
const COPY_TOLERANCE = 32;

/** Of a picture with `scale` pixels for each px. */
export async function greyOf(png: string | Uint8Array, scale: number): Promise<Grey> {
  const image = (await loadSharp())(png, { limitInputPixels: false });
  if (scale !== 1) image.resize({ width: Math.max(1, Math.round((await image.metadata()).width / scale)) });
  const { data, info } = await image.removeAlpha().greyscale().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

/** Whether the strokes that `original` has in a box stand in `other` too, give or take a px. */
export function hasSameStrokes(original: Grey, other: Grey, box: Box): boolean {
  let strokes = 0;
  const matches = new Array<number>(9).fill(0);
  const [width, height] = [Math.min(original.width, other.width) - 2, Math.min(original.height, other.height) - 1];
  for (let y = Math.max(1, Math.floor(box.y)); y < Math.min(height, box.y + box.height); y++) {
    for (let x = Math.max(1, Math.floor(box.x)); x < Math.min(width, box.x + box.width); x++) {
      const at = y * original.width + x;
      const step = original.data[at + 1] - original.data[at];
      if (Math.abs(step) < STROKE_CONTRAST) continue;
      strokes++;
      for (let shift = 0; shift < 9; shift++) {
        const there = (y + Math.floor(shift / 3) - 1) * other.width + x + (shift % 3) - 1;
        const otherStep = other.data[there + 1] - other.data[there];
        if (otherStep * step > 0 && Math.abs(otherStep) >= Math.min(COPY_TOLERANCE, Math.abs(step) / 2))
          matches[shift]++;
      }
    }
  }
  return strokes >= 20 && Math.max(...matches) >= 0.75 * strokes;
}

/** In some boxes: how many px they cover, the share of those that equal their neighbour, and the share like `other`. */
export function describeArea(picture: Grey, other: Grey, boxes: Box[]): { area: number; flat: number; alike: number } {
  const [width, height] = [Math.min(picture.width, other.width) - 1, Math.min(picture.height, other.height)];
  const isCounted = new Uint8Array(width * height);
  let [area, flat, alike] = [0, 0, 0];
  for (const box of boxes) {
    for (let y = Math.max(0, Math.floor(box.y)); y < Math.min(height, box.y + box.height); y++) {
      for (let x = Math.max(0, Math.floor(box.x)); x < Math.min(width, box.x + box.width); x++) {
        if (isCounted[y * width + x]) continue;
        isCounted[y * width + x] = 1;
        const at = y * picture.width + x;
        area++;
        if (picture.data[at] === picture.data[at + 1]) flat++;
        if (Math.abs(picture.data[at] - other.data[y * other.width + x]) <= 8) alike++;
      }
    }
  }
  return { area, flat: flat / (area || 1), alike: alike / (area || 1) };
}

export function overlap(a: Box, b: Box): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, width) * Math.max(0, height);
}
