import type { Box } from '../model/geometry.js';
import type { IndexedPixels, Pixels } from '../model/pixels.js';
import { pngOfRows, roomForRows, SAME_AS_ABOVE } from './png.js';

const MARGIN = 12;
const GAP = 8;
const GREY = 128;
/** Of a large region, the top left is shown: the diff picture has the rest. */
const MAX_SOURCE = { width: 280, height: 120 };
const MAX_PANEL_WIDTH = 560;

type Panel = Pixels | IndexedPixels;

/** A region enlarged, with original, candidate and diff side by side. */
export function cropOf(region: Box, scale: number, panels: [Pixels, Pixels, Panel]): Buffer {
  const source = sourceBox(region, scale, panels[2]);
  const zoom = Math.max(Math.ceil(2 / scale), Math.min(4, Math.floor(MAX_PANEL_WIDTH / 2 / source.width)));
  const width = 3 * source.width * zoom + 2 * GAP;
  const height = source.height * zoom;
  const stride = 1 + 3 * width;
  const rows = roomForRows(stride * height + 1);
  const view = new DataView(rows.buffer, rows.byteOffset, rows.length);
  for (let y = 0; y < source.height; y++) {
    const row = y * zoom * stride;
    rows.fill(0, row, row + zoom * stride).fill(GREY, row + 1, row + stride);
    for (let index = 0; index < panels.length; index++)
      copyRow(panels[index], source, y, zoom, view, row + 1 + index * (source.width * zoom + GAP) * 3);
    for (let copy = 1; copy < zoom; copy++) rows[row + copy * stride] = SAME_AS_ABOVE;
  }
  return pngOfRows({ width, height }, rows.subarray(0, -1));
}

/** In device pixels. */
function sourceBox(region: Box, scale: number, canvas: Panel): Box {
  const span = (start: number, length: number, most: number, limit: number): [number, number] => {
    const from = Math.min(limit - 1, Math.max(0, Math.floor((start - MARGIN) * scale)));
    const to = Math.min(limit, Math.ceil((start + length + MARGIN) * scale), from + Math.round(most * scale));
    return [from, Math.max(1, to - from)];
  };
  const [x, width] = span(region.x, region.width, MAX_SOURCE.width, canvas.width);
  const [y, height] = span(region.y, region.height, MAX_SOURCE.height, canvas.height);
  return { x, y, width, height };
}

/** Writes four bytes for each pixel, of which the next pixel covers the last. */
function copyRow(panel: Panel, source: Box, y: number, zoom: number, into: DataView, start: number): void {
  if (source.y + y >= panel.height) return;
  const count = Math.min(source.width, panel.width - source.x);
  const first = (source.y + y) * panel.width + source.x;
  const { data } = panel;
  const colours = 'palette' in panel ? panel.palette : data;
  const channels = 'palette' in panel ? 0 : panel.channels;
  for (let x = 0, out = start; x < count; x++) {
    const at = channels === 0 ? data[first + x] * 3 : (first + x) * channels;
    const pixel = colours[at] | (colours[at + 1] << 8) | (colours[at + 2] << 16) | (GREY << 24);
    for (const end = out + 3 * zoom; out < end; out += 3) into.setInt32(out, pixel, true);
  }
}
