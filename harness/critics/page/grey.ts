import { loadSharp } from '../../../renderers/picture.js';
import type { Box, Size } from '../../model/geometry.js';

/** One byte for each px. */
export interface Grey extends Size {
  data: Uint8Array;
}

/** Of a picture with `scale` pixels for each px. */
export async function greyOf(png: string, scale: number): Promise<Grey> {
  const image = (await loadSharp())(png, { limitInputPixels: false });
  if (scale !== 1) image.resize({ width: Math.max(1, Math.round((await image.metadata()).width / scale)) });
  const { data, info } = await image.removeAlpha().greyscale().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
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
