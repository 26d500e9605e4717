import type { Box } from '../../harness/model/geometry.js';
import { pictureOfPixels, pictureOfPng } from '../picture.js';
import type { Picture } from '../renderer.js';
import type { Session } from './session.js';

/** In device pixels. A larger picture is taken in strips, to bound the browser's memory. */
const MAX_STRIP_AREA = 24_000_000;
const MAX_STRIP_HEIGHT = 16_000;

/** A picture of part of the page, which may reach far past the viewport. The page is neither resized nor scrolled. */
export async function screenshot(session: Session, area: Box, scale: number): Promise<Picture> {
  const [left, top] = [area.x, area.y].map((px) => Math.round(px * scale));
  const [width, height] = [area.width, area.height].map((px) => Math.max(1, Math.round(px * scale)));
  const stripHeight = Math.min(MAX_STRIP_HEIGHT, Math.floor(MAX_STRIP_AREA / width));
  // The browser takes a size in whole px only, so at a fractional scale a strip may come out a little larger.
  const wholePx = (pixels: number): number => {
    const nearest = Math.round(pixels / scale);
    return Math.round(nearest * scale) >= pixels ? nearest : nearest + 1;
  };
  const strip = async (row: number): Promise<Picture> => {
    const size = { width: wholePx(width), height: wholePx(Math.min(stripHeight, height - row)) };
    const clip = { x: left / scale, y: (top + row) / scale, ...size, scale: 1 };
    const { data } = await session.send('Page.captureScreenshot', { clip, optimizeForSpeed: true });
    return pictureOfPng(Buffer.from(data, 'base64'), scale);
  };

  const first = await strip(0);
  if (first.width === width && first.height === height) return first;
  const data = new Uint8Array(width * height * 3);
  for (let row = 0; row < height; row += stripHeight) {
    const part = await (row === 0 ? first : await strip(row)).decode();
    for (let y = 0; y < Math.min(stripHeight, height - row); y++) {
      // Rounding in the browser may leave a strip one pixel short.
      const from = Math.min(y, part.height - 1) * part.width * part.channels;
      const to = (row + y) * width * 3;
      if (part.channels === 3 && part.width >= width) data.set(part.data.subarray(from, from + width * 3), to);
      else {
        for (let at = 0; at < width * 3; at++) {
          data[to + at] = part.data[from + Math.min(Math.floor(at / 3), part.width - 1) * part.channels + (at % 3)];
        }
      }
    }
  }
  return pictureOfPixels({ width, height, data, channels: 3 }, scale);
}

export async function isSamePicture(a: Picture, b: Picture): Promise<boolean> {
  if (a.width !== b.width || a.height !== b.height) return false;
  if (a.png && b.png) return Buffer.compare(a.png, b.png) === 0;
  return Buffer.compare((await a.decode()).data, (await b.decode()).data) === 0;
}
