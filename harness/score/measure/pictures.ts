// Lays a picture on its counterpart, cell by cell: its colours, its fine detail, and spots in which only one has something.

import { areaOf, bottomOf, clamp, grown, intersection, mapped, median, rightOf, shifted } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { CRITICAL, spotWeight } from '../cost.js';
import { Outline } from '../match/outline.js';
import { IN_PLACE, type Matching, type PiecePair } from '../match/pairs.js';
import { BLUE, CANDIDATE, type Canvas, CELL, DELTA, LUMA, ORIGINAL, RED, type Side, SPAN } from '../pixels/canvas.js';
import { meanColourOn } from '../pixels/colours.js';
import { clustersOf } from '../segment/components.js';
import type { Tolerance } from '../types.js';
import { findingOf, type Paired, type PieceFinding } from './findings.js';
import { excessOver } from './style.js';

/** Resampling and compression leave at least the first share of a picture's sharpness. At the second, none is left. */
const SHARPNESS = { whole: 0.72, none: 0.15 };
/** A spot is this many levels off, and this many times what is usual in the picture, in this many cells. */
const SPOT = { levels: 30, times: 6, cells: 4 };
/** A spot belongs to the side whose edges in it are this many times as strong. */
const SHARPER = 1.3;
/** With this share of its edges there, a spot has only changed colour. */
const SAME_EDGES = 0.7;
/** At the same size, one picture is never this far from itself. */
const SIMILAR = 0.06;
/** Chroma is stored at half its size, and moves a channel by up to 1.8 times that. */
const CHROMA = 3;

const PLANES = [LUMA, BLUE, RED];

/** A cell of the original's picture on both sides: luma, blue, red and span. */
interface Cell {
  index: number;
  there: Box;
  original: number[];
  candidate: number[];
}

/** Gives the spots as findings of their own. */
export function measurePicture(matching: Matching, finding: Paired, tolerance: Tolerance): PieceFinding[] {
  const { pair, faults, original } = finding;
  const slack = 2 * tolerance.shift + 2;
  faults.size = Math.max(
    excessOver(Math.log(pair.scale.width), slack / original.width),
    excessOver(Math.log(pair.scale.height), slack / original.height),
  );
  if (faults.size) finding.scale = pair.scale;
  finding.picture = pair.change;
  if (pair.change === 'another') faults.garbled = 1;
  const { cells, unchanged } = faults.garbled ? { cells: [], unchanged: 0 } : cellsOf(matching, pair);
  const count = cells.length + unchanged;
  if (count < 4) return [];

  const errors = cells.map(({ original, candidate }) => errorOf(original, candidate));
  const usual = unchanged > cells.length ? 0 : median(errors.concat(Array(unchanged).fill(0)));
  const limit = clamp(SPOT.times * usual, SPOT.levels, usual + SPOT.levels);
  const isOff = (cell: Cell, n: number): boolean =>
    errors[n] > limit && !(faults.size && isNearby(matching.canvas, cell, limit));
  const off = cells.filter(isOff);
  // A blur or another hue is off at every edge, or wherever the picture has colour.
  const spots = pair.change || off.length > 0.25 * count ? [] : spotsOf(matching.canvas, pair, off);
  if (pair.original === pair.candidate) return spots;

  const a = toneOf(cells.map((cell) => cell.original));
  const b = toneOf(cells.map((cell) => cell.candidate));
  const tint =
    CHROMA *
    meanOf(cells.map(({ original, candidate }) => lengthOf(original[1] - candidate[1], original[2] - candidate[2])));
  const view = pair.view as Box;
  // Enlarging spreads the same detail over more pixels, and dimming lowers it with all other contrast.
  const zoom = Math.max(1, Math.abs(view.width) / original.width, Math.abs(view.height) / original.height);
  const sharpness = (zoom * b.sharpness) / a.sharpness / Math.min(1, b.contrast / a.contrast + 0.15);
  faults.blurred = clamp((SHARPNESS.whole - sharpness) / (SHARPNESS.whole - SHARPNESS.none), 0, 1);
  faults.colour = excessOver(
    tint + Math.abs(a.luma - b.luma) + (faults.blurred ? 0 : Math.abs(a.contrast - b.contrast)),
    (faults.size || pair.change ? 4 : 2) * tolerance.colour,
  );
  faults.faded = Math.max(0, 1 - (2 * b.contrast) / a.contrast);
  faults.mirrored = Number(pair.change === 'mirrored');
  if (pair.change === 'recropped')
    faults.recropped = 1 - areaOf(intersection(view, pair.candidate)) / Math.max(areaOf(view), areaOf(pair.candidate));
  if (!spots.length && !faults.blurred) {
    faults.shape = excessOver(pair.distance, 0.03);
    faults.garbled = clamp((pair.distance - 0.25) / 0.25, 0, 1);
  }
  if (a.chroma > 3 && b.chroma < 0.3 * a.chroma) finding.picture = 'grey';
  else if (faults.blurred > 0.2) finding.picture = 'blurred';
  const colourOf = (side: Side, box: Box): number => meanColourOn(matching.canvas, side, box);
  finding.colours = { original: colourOf(ORIGINAL, original), candidate: colourOf(CANDIDATE, pair.candidate) };
  // Two pictures of one kind, such as two portraits, have much in common.
  const isAnother = !faults.size && pair.distance > SIMILAR && spots.length !== 1 && off.length > 0.04 * cells.length;
  if (isAnother && !finding.picture) [finding.picture, faults.shape] = ['another', 4 * pair.distance];
  if (finding.picture || faults.colour > CRITICAL.tone) return [];
  if (spots.length) faults.colour = 0;
  return spots;
}

function toneOf(levels: number[][]): Record<'luma' | 'contrast' | 'chroma' | 'sharpness', number> {
  const luma = meanOf(levels.map((each) => each[0]));
  const spans = Uint8Array.from(levels.map((each) => each[3])).sort();
  return {
    luma,
    contrast: Math.sqrt(meanOf(levels.map((each) => (each[0] - luma) ** 2))) + 1,
    chroma: meanOf(levels.map((each) => lengthOf(each[1] - 128, each[2] - 128))),
    sharpness: meanOf(spans.subarray(-Math.ceil(levels.length / 10))) + 2,
  };
}

function meanOf(values: ArrayLike<number>): number {
  let sum = 0;
  for (let n = 0; n < values.length; n++) sum += values[n];
  return sum / values.length;
}

/** Several times as quick as `Math.hypot`. */
const lengthOf = (x: number, y: number): number => Math.sqrt(x * x + y * y);

const errorOf = (a: number[], b: number[]): number =>
  Math.max(Math.abs(a[0] - b[0]), 2 * Math.abs(a[1] - b[1]), 2 * Math.abs(a[2] - b[2]));

/** At another size, two pictures lie on each other only to within a few pixels. */
function isNearby(canvas: Canvas, { original, there }: Cell, limit: number): boolean {
  const steps = [-4, -2, 0, 2, 4];
  return steps.some((y) =>
    steps.some((x) => errorOf(original, levelsAt(canvas, CANDIDATE, shifted(there, { x, y }), 2)) <= limit),
  );
}

/**
 * The cells of a picture that show on both sides, and in which no other piece stands. Of a picture in place, those that
 * do not differ are only counted.
 */
function cellsOf(matching: Matching, pair: PiecePair): { cells: Cell[]; unchanged: number } {
  const covers = coversOf(matching, pair);
  const { canvas } = matching;
  const [from, view] = [pair.original, pair.view as Box];
  const reach = (2 * Math.abs(view.width)) / from.width;
  const cells: Cell[] = [];
  let unchanged = 0;
  const shown = grown(pair.candidate, -CELL);
  const { x, y, width, height } = canvas.cellsUnder(grown(from, -1.5 * CELL));
  const readCell = (column: number, row: number): void => {
    const index = row * canvas.columns + column;
    const here = { x: (column + 0.5) * CELL, y: (row + 0.5) * CELL, width: 0, height: 0 };
    const there = mapped(here, from, view);
    if (there.x < shown.x || there.x > rightOf(shown) || there.y < shown.y || there.y > bottomOf(shown)) return;
    if (covers[0][index] || covers[1][(there.y >> 3) * canvas.columns + (there.x >> 3)] || canvas.isIgnoredAt(here))
      return;
    if (from === pair.candidate && !canvas.kernels.rangeOf(canvas.at(column * CELL, row * CELL, DELTA), CELL, CELL))
      unchanged++;
    else {
      const original = levelsAt(canvas, ORIGINAL, here, 2);
      cells.push({ index, there, original, candidate: levelsAt(canvas, CANDIDATE, there, reach) });
    }
  };
  for (let row = y; row < y + height; row++) for (let column = x; column < x + width; column++) readCell(column, row);
  return { cells, unchanged };
}

/** For each side, the cells in which another piece stands on a picture. */
function coversOf({ canvas, original, candidate, pairs }: Matching, pair: PiecePair): Uint8Array[] {
  const from = pair.original;
  const covers = [original, candidate].map((matchSide) => {
    const frame = matchSide === original ? from : pair.candidate;
    const cover = new Uint8Array(canvas.cellCount);
    const words = matchSide.pieces.wordGrid
      .near(frame)
      .filter(
        (word) =>
          matchSide.matchedBy[word.first] !== pair &&
          matchSide.matchedBy[word.first] !== IN_PLACE &&
          matchSide.isLettering(word),
      );
    const pictures = matchSide.pieces.pictures.filter(
      (each) => each.weight && matchSide.wholes.get(each) !== pair && areaOf(each) < areaOf(frame),
    );
    for (const box of [...words, ...pictures]) canvas.fillCells(cover, grown(box, 2), 1);
    return cover;
  });
  // What one side cuts out, the other may not.
  for (const other of pairs.filter((each) => each.kind === 'word' && areaOf(intersection(each.original, from)) > 0)) {
    canvas.fillCells(covers[0], grown(other.original, 2), 1);
    canvas.fillCells(covers[1], grown(other.candidate, 2), 1);
  }
  return covers;
}

function levelsAt(canvas: Canvas, side: Side, { x, y }: Box, reach: number): number[] {
  const { bytes, stride } = canvas;
  const step = Math.round(2 * reach);
  const corner = canvas.at(Math.round(x - reach), Math.round(y - reach), side);
  const levels = [0, 0, 0, canvas.kernels.rangeOf(canvas.at(x - CELL / 2, y - CELL / 2, side + SPAN), CELL, CELL) >> 8];
  for (let n = 0; n < 3; n++) {
    const at = corner + PLANES[n] * canvas.planeBytes;
    levels[n] = (bytes[at] + bytes[at + step] + bytes[at + step * stride] + bytes[at + step * stride + step]) / 4;
  }
  return levels;
}

function spotsOf(canvas: Canvas, pair: PiecePair, wrong: Cell[]): PieceFinding[] {
  const byIndex = new Map(wrong.map((cell) => [cell.index, cell]));
  return clustersOf([...byIndex.keys()], canvas.columns, 2, 2).flatMap((indexes) => {
    if (indexes.length < SPOT.cells) return [];
    const here = canvas.boxAround(indexes);
    const there = mapped(here, pair.original, pair.view as Box);
    const [wanted, found] = [edgesIn(canvas, ORIGINAL, here), edgesIn(canvas, CANDIDATE, there)];
    const weight = spotWeight(indexes.length * CELL * CELL, Math.max(wanted, found));
    if (
      new Outline(canvas, ORIGINAL, here).search(
        { x: there.x - here.x, y: there.y - here.y },
        { x: 1, y: 1 },
        SAME_EDGES,
      ) &&
      found < SHARPER * wanted
    ) {
      // The same shapes are there, under a veil or in other colours. A single row of cells is an edge a pixel off.
      if (Math.min(here.width, here.height) <= CELL) return [];
      const finding = findingOf('picture', here, there, weight);
      finding.faults.colour = median(
        indexes.map((index) => errorOf((byIndex.get(index) as Cell).original, (byIndex.get(index) as Cell).candidate)),
      );
      finding.colours = {
        original: meanColourOn(canvas, ORIGINAL, here),
        candidate: meanColourOn(canvas, CANDIDATE, there),
      };
      return [finding];
    }
    const finding = findingOf(
      'icon',
      found > SHARPER * wanted ? undefined : here,
      wanted > SHARPER * found ? undefined : there,
      weight,
    );
    finding.faults.garbled = Number(Boolean(finding.original && finding.candidate));
    finding.isOnPicture = true;
    return [finding];
  });
}

/** The contrast of the strongest twentieth of a box's pixels. */
function edgesIn(canvas: Canvas, side: Side, box: Box): number {
  const { x, y, width, height } = intersection(grown(box, 4), canvas.area);
  const counts = new Int32Array(256);
  for (let row = y; row < y + height; row++)
    for (let at = canvas.at(x, row, side + SPAN), end = at + width; at < end; at++) counts[canvas.bytes[at]]++;
  let level = 255;
  for (let sum = counts[level]; level > 0 && sum < (width * height) / 20; ) sum += counts[--level];
  return level;
}
