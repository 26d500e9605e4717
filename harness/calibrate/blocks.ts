import type { Box } from '../model/geometry.js';
import type { Pixels } from '../model/pixels.js';
import { componentsOf, Runs } from '../score/segment/components.js';
import type { IgnoredArea } from '../score/types.js';

/** In px. Marks that are closer than about two cells belong to one block. */
const CELL = 3;
const LEAST_CONTRAST = 24;

export type Colour = [red: number, green: number, blue: number];

/** In device pixels. */
export interface Block extends Box {
  /** How many of its pixels lie on an edge. */
  ink: number;
}

/** Where a picture's content is. It finds ink otherwise than the score, whose blind spots it must not have. */
export interface ContentMap {
  background: Colour;
  blocks: Block[];
  /** The ink in each row of pixels. */
  rows: Uint32Array;
  ink: number;
}

export function mapContent(pixels: Pixels, scale: number, ignored: IgnoredArea[]): ContentMap {
  const { width, height, data, channels } = pixels;
  const size = Math.max(1, Math.round(CELL * scale));
  const [columns, lines] = [Math.ceil(width / size), Math.ceil(height / size)];
  const isIgnored = ignoredCells(ignored, columns, lines, size / scale);
  const cells = new Uint16Array(columns * lines);
  const rows = new Uint32Array(height);
  const contrast = (a: number, b: number): number =>
    Math.max(Math.abs(data[a] - data[b]), Math.abs(data[a + 1] - data[b + 1]), Math.abs(data[a + 2] - data[b + 2]));
  for (let y = 0; y < height - 1; y++) {
    for (let x = 0, at = y * width * channels; x < width - 1; x++, at += channels) {
      if (contrast(at, at + channels) < LEAST_CONTRAST && contrast(at, at + width * channels) < LEAST_CONTRAST)
        continue;
      const cell = Math.floor(y / size) * columns + Math.floor(x / size);
      if (isIgnored[cell]) continue;
      cells[cell]++;
      rows[y]++;
    }
  }
  const blocks = joined(cells, columns).map((block) => {
    const [x, y] = [block.x * size, block.y * size];
    // An edge is noted at the pixel before it, so the block reaches one further.
    return {
      x,
      y,
      width: Math.min(width - x, block.width * size + 1),
      height: Math.min(height - y, block.height * size + 1),
      ink: block.ink,
    };
  });
  const whole = { x: 0, y: 0, width, height };
  return { background: commonestColour(pixels, whole), blocks, rows, ink: rows.reduce((sum, each) => sum + each, 0) };
}

function ignoredCells(areas: IgnoredArea[], columns: number, lines: number, px: number): Uint8Array {
  const cells = new Uint8Array(columns * lines);
  for (const area of areas) {
    for (const box of 'boxes' in area ? area.boxes : [area.box]) {
      for (
        let line = Math.max(0, Math.floor(box.y / px) - 1);
        line < Math.min(lines, (box.y + box.height) / px + 1);
        line++
      ) {
        for (
          let column = Math.max(0, Math.floor(box.x / px) - 1);
          column < Math.min(columns, (box.x + box.width) / px + 1);
          column++
        ) {
          if ('mask' in area) {
            const { width, height, data } = area.mask;
            const x = Math.min(width - 1, Math.floor((((column + 0.5) * px - box.x) * width) / box.width));
            const y = Math.min(height - 1, Math.floor((((line + 0.5) * px - box.y) * height) / box.height));
            if (!data[y * width + x]) continue;
          }
          cells[line * columns + column] = 1;
        }
      }
    }
  }
  return cells;
}

/** The groups of cells with ink, in cells. Words of a line join, since they lie further apart sideways. */
function joined(cells: Uint16Array, columns: number): Block[] {
  const runs = new Runs();
  for (const [cell, ink] of cells.entries()) if (ink > 0) runs.addPoint(cell % columns, Math.floor(cell / columns));
  const { components, labels } = componentsOf(runs, 3, 1);
  const blocks = components.map(({ area: _area, ...box }) => ({ ...box, ink: 0 }));
  for (const [run, label] of labels.entries()) {
    const [line, left, right] = runs.data.subarray(3 * run, 3 * run + 3);
    for (let column = left; column < right; column++) blocks[label].ink += cells[line * columns + column];
  }
  return blocks;
}

/** With `edgeOnly`, of the pixels on the box's outline: what lies around a block. */
export function commonestColour({ width, data, channels }: Pixels, box: Box, edgeOnly = false): Colour {
  const counts = new Map<number, number>();
  const step = edgeOnly ? 1 : Math.max(1, Math.floor(Math.sqrt((box.width * box.height) / 20_000)));
  for (let y = box.y; y < box.y + box.height; y += step) {
    const isInside = edgeOnly && y > box.y && y < box.y + box.height - 1;
    for (let x = box.x; x < box.x + box.width; x += isInside ? Math.max(1, box.width - 1) : step) {
      const at = (y * width + x) * channels;
      const key = (data[at] << 16) | (data[at + 1] << 8) | data[at + 2];
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  const [key] = [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best));
  return [key >> 16, (key >> 8) & 255, key & 255];
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
