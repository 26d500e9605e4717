import type { Box } from '../../model/geometry.js';
import type { Grey } from './grey.js';

const CONTRAST = 40;
/** The widest gap inside a word or between two, in px. */
const MAX_GAP = 9;
const HEIGHT = { least: 6, most: 90 };

interface Run {
  y: number;
  from: number;
  to: number;
  edges: number;
  group: Run | undefined;
}

/**
 * Where a screenshot has text on a plain ground: low, wide bands that are dense with upright strokes, and have flat
 * colour above and below. It finds most body text and little else; it need not find all.
 */
export function findTextLines(picture: Grey): Box[] {
  const bands = new Map<Run, Box & { edges: number }>();
  for (const run of joinedRuns(picture)) {
    const band = bands.get(rootOf(run)) ?? { x: run.from, y: run.y, width: 0, height: 0, edges: 0 };
    const [left, right] = [Math.min(band.x, run.from), Math.max(band.x + band.width, run.to + 1)];
    bands.set(rootOf(run), {
      x: left,
      y: band.y,
      width: right - left,
      height: run.y + 1 - band.y,
      edges: band.edges + run.edges,
    });
  }
  return [...bands.values()].filter(
    (band) =>
      band.height >= HEIGHT.least &&
      band.height <= HEIGHT.most &&
      band.width >= 2 * band.height &&
      band.edges >= 8 * band.height &&
      band.edges >= (1.5 * band.width * band.height) / Math.max(band.height, 15) &&
      isPlainRow(picture, band, band.y - 2) &&
      isPlainRow(picture, band, band.y + band.height + 1),
  );
}

/** The stretches of each row that hold edges, joined with those that they touch in the row above. */
function joinedRuns({ width, height, data }: Grey): Run[] {
  const runs: Run[] = [];
  let above: Run[] = [];
  for (let y = 0; y < height; y++) {
    const row: Run[] = [];
    for (let x = 0, at = y * width; x < width - 1; x++, at++) {
      if (Math.abs(data[at + 1] - data[at]) < CONTRAST) continue;
      const last = row.at(-1);
      if (last && x - last.to <= MAX_GAP) Object.assign(last, { to: x, edges: last.edges + 1 });
      else row.push({ y, from: x, to: x, edges: 1, group: undefined });
    }
    for (const run of row) {
      for (const upper of above) {
        const touches = upper.from <= run.to + MAX_GAP && run.from <= upper.to + MAX_GAP;
        if (touches && rootOf(upper) !== rootOf(run)) rootOf(run).group = rootOf(upper);
      }
      runs.push(run);
    }
    above = row;
  }
  return runs;
}

function rootOf(run: Run): Run {
  let root = run;
  while (root.group) root = root.group;
  if (root !== run) run.group = root;
  return root;
}

function isPlainRow({ width, height, data }: Grey, box: Box, y: number): boolean {
  if (y < 0 || y >= height) return true;
  let flat = 0;
  for (let at = y * width + box.x, end = at + box.width; at < end; at++)
    if (Math.abs(data[at + 1] - data[at]) <= 1) flat++;
  return flat >= 0.9 * box.width;
}
