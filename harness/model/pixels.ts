import type { Size } from './geometry.js';

/** An opaque sRGB picture in device pixels, row after row. A fourth channel is padding, always 255. */
export interface Pixels extends Size {
  data: Uint8Array;
  channels: 3 | 4;
}

/** A picture of one byte a pixel, which indexes `palette` (red, green, blue for each entry). */
export interface IndexedPixels extends Size {
  data: Uint8Array;
  palette: Uint8Array;
}
