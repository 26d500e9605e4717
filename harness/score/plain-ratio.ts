// The `pixelmatch` metric: differing pixels as a share of the whole picture.
import pixelmatch from 'pixelmatch';
import { areaOf, between, bottomOf, grown, rightOf, shareInside, union, whole } from '../model/boxes.js';
import type { Box, Size } from '../model/geometry.js';
import type { Pixels } from '../model/pixels.js';
import type { Region } from '../model/regions.js';
import { inDevicePixels } from './diff.js';
import { roundUp } from './points.js';
import { hintFor } from './regions/hints.js';
import { clustersOf } from './segment/components.js';

/** Only this many regions are set against those of the content metric, as that is quadratic. */
const NAMED = 100;

export interface PlainRatio {
  score: number;
  regions: Region[];
  defectArea: number;
  /** One byte for each device pixel of both pictures together: 1 where they differ. */
  differs: Uint8Array;
}

export interface PlainOptions {
  scale: number;
  threshold: number;
  ignored: Box[];
  /** What the content metric found. A region that coincides with one of these takes over its kind and hint. */
  explained: Region[];
}

/** Every pixel that only one of the pictures has differs. */
export function plainRatio(original: Pixels, candidate: Pixels, options: PlainOptions): PlainRatio {
  const { scale, threshold, ignored, explained } = options;
  const size = {
    width: Math.max(original.width, candidate.width),
    height: Math.max(original.height, candidate.height),
  };
  const width = Math.min(original.width, candidate.width);
  const height = Math.min(original.height, candidate.height);
  const marks = new Uint8Array(4 * width * height);
  const [first, second] = [original, candidate].map((picture) => rgbaOf(picture, { width, height }));
  pixelmatch(first, second, marks, width, height, { threshold, diffMask: true });

  const differs = new Uint8Array(areaOf(size));
  for (const picture of [original, candidate]) fill(differs, size, between(0, 0, picture.width, picture.height), 1);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) differs[y * size.width + x] = marks[4 * (y * width + x) + 3] & 1;
  }
  for (const box of ignored) fill(differs, size, inDevicePixels(size, box, scale), 0);

  const patches = patchesOf(differs, size, Math.ceil(8 * scale)).sort((a, b) => b.count - a.count);
  const regions = patches.map(({ box, count }, rank): Region => {
    const inPx = whole({ x: box.x / scale, y: box.y / scale, width: box.width / scale, height: box.height / scale });
    const region: Region = { ...inPx, kind: 'changed', hint: '', cost: roundUp((100 * count) / areaOf(size)) };
    const counterpart = rank < NAMED ? explained.slice(0, NAMED).find((other) => coincide(region, other)) : undefined;
    return counterpart
      ? { ...counterpart, critical: undefined, cost: region.cost }
      : { ...region, hint: hintFor(region) };
  });
  const count = patches.reduce((sum, patch) => sum + patch.count, 0);
  return { score: roundUp((100 * count) / areaOf(size)), regions, defectArea: Math.ceil(count / scale ** 2), differs };
}

function coincide(a: Box, b: Box): boolean {
  return shareInside(a, grown(b, 4)) > 0.8 && shareInside(b, grown(a, 4)) > 0.8;
}

function rgbaOf({ data, width: stride, channels }: Pixels, { width, height }: Size): Uint8Array {
  const rgba = new Uint8Array(4 * width * height).fill(255);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = y * stride * channels; x < width; x++, from += channels, to += 4) {
      rgba[to] = data[from];
      rgba[to + 1] = data[from + 1];
      rgba[to + 2] = data[from + 2];
    }
  }
  return rgba;
}

function fill(plane: Uint8Array, { width }: Size, box: Box, value: number): void {
  for (let y = box.y; y < bottomOf(box); y++) plane.fill(value, y * width + box.x, y * width + rightOf(box));
}

function patchesOf(differs: Uint8Array, { width, height }: Size, side: number): { box: Box; count: number }[] {
  // The spare columns keep clusters from wrapping around.
  const columns = Math.ceil(width / side) + 8;
  const cells = new Map<number, { box: Box; count: number }>();
  for (let top = 0; top < height; top += side) {
    for (let left = 0; left < width; left += side) {
      let [count, x0, y0, x1, y1] = [0, width, height, 0, 0];
      for (let y = top; y < Math.min(height, top + side); y++) {
        for (let x = left; x < Math.min(width, left + side); x++) {
          if (!differs[y * width + x]) continue;
          count++;
          x0 = Math.min(x0, x);
          y0 = Math.min(y0, y);
          x1 = Math.max(x1, x + 1);
          y1 = y + 1;
        }
      }
      if (count) cells.set((top / side) * columns + left / side, { box: between(x0, y0, x1, y1), count });
    }
  }
  return clustersOf([...cells.keys()], columns).map((cluster) =>
    cluster
      .flatMap((cell) => cells.get(cell) ?? [])
      .reduce((a, b) => ({ box: union(a.box, b.box), count: a.count + b.count })),
  );
}
