import type { Box } from '../model/geometry.js';
import type { Pixels } from '../model/pixels.js';

const GREY = 128;

/** A window of a picture, given in px. What lies outside the picture is grey. */
export function cutOut(pixels: Pixels, window: Box, scale: number): Pixels {
  const [left, top, width, height] = [window.x, window.y, window.width, window.height].map((px) =>
    Math.round(px * scale),
  );
  const { channels } = pixels;
  const data = new Uint8Array(width * height * channels).fill(GREY);
  const [from, to] = [Math.max(0, left), Math.min(pixels.width, left + width)];
  for (let y = Math.max(0, top); from < to && y < Math.min(pixels.height, top + height); y++) {
    const row = pixels.data.subarray((y * pixels.width + from) * channels, (y * pixels.width + to) * channels);
    data.set(row, ((y - top) * width + from - left) * channels);
  }
  return { data, width, height, channels };
}
