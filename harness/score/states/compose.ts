// Pictures and layouts that are put together from parts of others.
import { bottomOf, clamp, rightOf, shareInside, shifted, whole } from '../../model/boxes.js';
import type { Box, Point, Size } from '../../model/geometry.js';
import type { Layout, Word } from '../../model/layout.js';
import type { Pixels } from '../../model/pixels.js';

export interface Shot {
  pixels: Pixels;
  layout?: Layout;
}

/** One side at rest, and in the state. */
export type Shots = Record<'before' | 'after', Shot>;

/** These areas show what `shot` has `offset` further on. Both are in px. */
export interface Patch {
  shot: Shot;
  areas: Box[];
  offset: Point;
}

/** Past the edge of its picture, a patch repeats that edge. */
export function composed(size: Size, patches: Patch[], scale: number): Pixels {
  const { width, height } = size;
  const data = new Uint8Array(width * height * 3);
  for (const { shot, areas, offset } of patches) {
    const { data: source, width: stride, height: rows, channels } = shot.pixels;
    const [dx, dy] = [offset.x, offset.y].map((px) => Math.round(px * scale));
    for (const area of areas) {
      const box = whole({
        x: area.x * scale,
        y: area.y * scale,
        width: area.width * scale,
        height: area.height * scale,
      });
      const [left, right] = [Math.max(0, box.x), Math.min(width, rightOf(box))];
      const isPlain = channels === 3 && left + dx >= 0 && right + dx <= stride;
      for (let y = Math.max(0, box.y); left < right && y < Math.min(height, bottomOf(box)); y++) {
        const row = clamp(y + dy, 0, rows - 1) * stride;
        if (isPlain) data.set(source.subarray((row + left + dx) * 3, (row + right + dx) * 3), (y * width + left) * 3);
        for (let x = isPlain ? right : left; x < right; x++) {
          const from = (row + clamp(x + dx, 0, stride - 1)) * channels;
          for (let channel = 0; channel < 3; channel++) data[(y * width + x) * 3 + channel] = source[from + channel];
        }
      }
    }
  }
  return { width, height, data, channels: 3 };
}

/** The words and graphics that a patch shows most of. */
export function layoutIn({ shot: { layout }, areas, offset }: Patch): Layout | undefined {
  if (!layout) return undefined;
  const moved = <T extends Box>(box: T): T => ({ ...box, ...shifted(box, { x: -offset.x, y: -offset.y }) });
  const isInside = (box: Box): boolean => areas.some((area) => shareInside(box, area) > 0.5);
  const texts = layout.texts.map((run) => ({ ...moved(run), words: run.words.map(moved).filter(isInside) }));
  return {
    elements: layout.elements.map(moved),
    texts: texts.filter(({ words }) => words.length > 0),
    graphics: layout.graphics?.map(moved).filter(isInside),
  };
}

/** The screen that starts `top` px down a picture of the whole page. It has fewer rows where that ends sooner. */
export function screenOf({ pixels, layout }: Shot, top: number, rows: number, scale: number): Shot {
  const { width, channels, data } = pixels;
  const first = Math.min(Math.round(top * scale), pixels.height - 1);
  const height = Math.min(rows, pixels.height - first);
  const areas = [{ x: 0, y: 0, width: width / scale, height: height / scale }];
  return {
    pixels: { ...pixels, height, data: data.subarray(first * width * channels, (first + height) * width * channels) },
    layout: layoutIn({ shot: { pixels, layout }, areas, offset: { x: 0, y: top } }),
  };
}

/** The words that one picture of a page has, and another has not in that place. */
export function wordsOnlyIn({ layout }: Shot, other: Shot): Word[] {
  const keyOf = ({ text, x, y }: Word): string => `${Math.round(x)} ${Math.round(y)} ${text}`;
  const others = new Set(other.layout?.texts.flatMap(({ words }) => words.map(keyOf)));
  return layout?.texts.flatMap(({ words }) => words.filter((word) => !others.has(keyOf(word)))) ?? [];
}
