// Reads the pictures themselves, not the canvas, so that colours are exact.

import type { Box } from '../../model/geometry.js';
import type { Pixels } from '../../model/pixels.js';
import type { Canvas, Side } from './canvas.js';

/** As 0xrrggbb. Past the picture's end, its last pixel. */
function colourAt({ data, width, height, channels }: Pixels, x: number, y: number): number {
  const at = (Math.min(y, height - 1) * width + Math.min(x, width - 1)) * channels;
  return (data[at] << 16) | (data[at + 1] << 8) | data[at + 2];
}

/** The largest difference of any channel. */
export function colourDistance(a: number, b: number): number {
  const red = Math.abs((a >> 16) - (b >> 16));
  return Math.max(red, Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)), Math.abs((a & 255) - (b & 255)));
}

export function hexOf(colour: number): string {
  return `#${colour.toString(16).padStart(6, '0')}`;
}

/** The colour that one picture has at a pixel of the canvas. */
export function colourOn(canvas: Canvas, side: Side, x: number, y: number): number {
  const column = canvas.deviceX(x + 0.5);
  const row = canvas.deviceY(y + 0.5);
  return colourAt(canvas.pictureOf(side), Math.max(0, Math.floor(column)), Math.max(0, Math.floor(row)));
}

/** The mean of 4 × 4 points in a box. */
export function meanColourOn(canvas: Canvas, side: Side, { x, y, width, height }: Box): number {
  let [outer, green] = [0, 0];
  for (let n = 0; n < 16; n++) {
    const colour = colourOn(
      canvas,
      side,
      x + (((n & 3) + 0.5) * width) / 4 - 0.5,
      y + (((n >> 2) + 0.5) * height) / 4 - 0.5,
    );
    outer += colour & 0xff00ff;
    green += colour & 0xff00;
  }
  return ((outer >> 4) & 0xff00ff) | ((green >> 4) & 0xff00);
}

/** How far two colours are apart in hue and saturation alone. */
export function tintDistance(a: number, b: number): number {
  const steps = [16, 8, 0].map((shift) => ((a >> shift) & 255) - ((b >> shift) & 255));
  return Math.max(...steps) - Math.min(...steps);
}
