import type { Box, IndexedPixels, Layout, Pixels, Region, Score, ScoreOptions, Tolerance } from './types.js';

export type * from './types.js';

export const DEFAULT_TOLERANCE: Tolerance = { shift: 1, subpixel: true, colour: 8, edge: 0.3 };

const CELL = 8;
const REACH = 32;

function greyOf(picture: Pixels, width: number, height: number, channel: number): Uint8Array {
  const plane = new Uint8Array(width * height).fill(picture.data[picture.data.length - picture.channels + channel]);
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) {
      plane[y * width + x] = picture.data[(y * picture.width + x) * picture.channels + channel];
    }
  }
  return plane;
}

function filter(plane: Uint8Array, width: number, fold: (a: number, b: number, c: number) => number): Uint8Array {
  const across = plane.map((v, i) => fold(i % width ? plane[i - 1] : v, v, (i + 1) % width ? plane[i + 1] : v));
  return across.map((v, i) => fold(across[i - width] ?? v, v, across[i + width] ?? v));
}

export function scorePictures(original: Pixels, candidate: Pixels, options: ScoreOptions = {}): Score {
  const { scale = 1, ignore = [] } = options;
  const tolerance = { ...DEFAULT_TOLERANCE, ...options.tolerance };
  const width = Math.max(original.width, candidate.width);
  const height = Math.max(original.height, candidate.height);
  const wrong = new Uint8Array(width * height);
  const ink = new Uint8Array(width * height);
  const [first, second] = [original, candidate].map((picture) => greyOf(picture, width, height, 1));
  for (let channel = 0; channel < 3; channel++) {
    const [a, b] = [original, candidate].map((picture) => {
      const raw = greyOf(picture, width, height, channel);
      const value = tolerance.subpixel ? filter(raw, width, (p, q, r) => (p + q + r) / 3) : raw;
      let [low, high] = [value, value];
      for (let i = 0; i < Math.max(1, Math.round(tolerance.shift * scale)); i++) {
        [low, high] = [filter(low, width, Math.min), filter(high, width, Math.max)];
      }
      return { value, low, high };
    });
    for (let i = 0; i < wrong.length; i++) {
      const [spanA, spanB] = [a.high[i] - a.low[i], b.high[i] - b.low[i]];
      ink[i] |= (spanA > 8 ? 1 : 0) | (spanB > 8 ? 2 : 0);
      const [p, q] = [a.value[i], b.value[i]];
      const off = tolerance.shift
        ? Math.max(p - b.high[i], b.low[i] - p, q - a.high[i], a.low[i] - q)
        : Math.abs(p - q);
      if (off > tolerance.colour + tolerance.edge * Math.max(spanA, spanB)) wrong[i] = 1;
    }
  }
  const inked = ink.reduce((sum, v) => sum + (v ? 1 : 0), 0);
  const ignoredByRule = ignore.map((area) => {
    let covered = 0;
    for (const box of 'boxes' in area ? area.boxes : [area.box]) {
      for (let y = Math.max(0, Math.floor(box.y * scale)); y < Math.min(height, (box.y + box.height) * scale); y++) {
        for (let x = Math.max(0, Math.floor(box.x * scale)); x < Math.min(width, (box.x + box.width) * scale); x++) {
          covered += ink[y * width + x] ? 1 : 0;
          wrong[y * width + x] = ink[y * width + x] = 0;
        }
      }
    }
    return (100 * covered) / (inked || 1);
  });
  const content = ink.reduce((sum, v, i) => sum + (v || wrong[i] ? 1 : 0), 0) || 1;
  let [defectArea, lostArea] = [0, 0];
  const regions = clusters(wrong, width, height).map((pixels): Region => {
    const box = boundsOf(pixels, width, scale);
    const error = (x: number, y: number): number => {
      let sum = 0;
      for (let n = 0; n < pixels.length; n += 1 + (pixels.length >> 7)) {
        const [i, by] = [pixels[n], y * width + x];
        sum += Math.abs(first[i] - (second[i + by] ?? 0)) + Math.abs(second[i] - (first[i - by] ?? 0));
      }
      return sum;
    };
    let best = { x: 0, y: 0, error: error(0, 0) };
    const still = best.error;
    for (let y = -REACH; y <= REACH; y++) {
      for (let x = -REACH; x <= REACH; x++) if (error(x, y) < best.error) best = { x, y, error: error(x, y) };
    }
    const sides = pixels.reduce((all, i) => all | ink[i], 0);
    const kind = sides === 1 ? 'missing' : sides === 2 ? 'added' : best.error < still / 8 ? 'moved' : 'changed';
    const offset = { x: best.x / scale, y: best.y / scale };
    const area = pixels.length * (kind === 'moved' ? 0.5 : 1);
    defectArea += area / scale ** 2;
    if (kind === 'missing') lostArea += area / scale ** 2;
    const cost = (100 * area) / content;
    if (kind !== 'moved') return { ...box, kind, hint: `this area is ${kind}`, cost };
    return { ...box, kind, offset, hint: `this area is off by ${offset.x}, ${offset.y} px`, cost };
  });
  const drawDiff = (): IndexedPixels => ({
    width,
    height,
    data: first.map((v, i) => (wrong[i] ? 2 : v < 128 ? 1 : 0)),
    palette: Uint8Array.of(255, 255, 255, 200, 200, 200, 255, 0, 0),
  });
  return {
    score: Math.min(100, Math.ceil(100 * regions.reduce((sum, region) => sum + region.cost, 0)) / 100),
    regions: regions.sort((a, b) => b.cost - a.cost),
    defectArea,
    lostArea,
    ignoredShare: ignoredByRule.reduce((a, b) => a + b, 0),
    ignoredByRule,
    ignoredAsText: 0,
    warnings: inked || regions.length ? [] : ['Both pictures are blank.'],
    drawDiff,
  };
}

function clusters(wrong: Uint8Array, width: number, height: number): number[][] {
  const across = Math.ceil(width / CELL) + 4;
  const cells = new Map<number, number[]>();
  for (let i = 0; i < width * height; i++) {
    if (!wrong[i]) continue;
    const key = Math.floor(i / width / CELL) * across + Math.floor((i % width) / CELL);
    (cells.get(key) ?? cells.set(key, []).get(key))?.push(i);
  }
  const found: number[][] = [];
  for (const [start, own] of cells) {
    const [queue, parts] = [[start], [own]];
    cells.delete(start);
    for (const key of queue) {
      for (let n = 0; n < 25; n++) {
        const next = key + (Math.floor(n / 5) - 2) * across + (n % 5) - 2;
        const pixels = cells.get(next);
        if (!pixels) continue;
        cells.delete(next);
        queue.push(next);
        parts.push(pixels);
      }
    }
    found.push(parts.flat());
  }
  return found;
}

function boundsOf(pixels: number[], width: number, scale: number): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
  for (const i of pixels) {
    const [x, y] = [(i % width) / scale, Math.floor(i / width) / scale];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }
  return { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

/** Names the candidate's element in each region's hint. */
export function explainRegions(regions: Region[], layouts: { original?: Layout; candidate?: Layout }): Region[] {
  return regions.map((region) => {
    const [x, y] = [region.x + region.width / 2, region.y + region.height / 2];
    const selector = layouts.candidate?.elements.findLast(
      (e) => e.x <= x && x <= e.x + e.width && e.y <= y && y <= e.y + e.height,
    )?.selector;
    return selector ? { ...region, selector, hint: region.hint.replace('this area', selector) } : region;
  });
}
