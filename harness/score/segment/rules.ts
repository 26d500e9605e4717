// Straight edges. Cutting them out frees the text that touches them, and lets each side of a panel move on its own.

import { gapBetween, rightOf, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import { ruleWeight } from '../cost.js';
import { type Canvas, EDGES, type Side, SPAN } from '../pixels/canvas.js';
import { colourDistance, colourOn } from '../pixels/colours.js';
import { type Component, componentsOf, Runs } from './components.js';
import type { Rule } from './pieces.js';
import type { CellSet } from './textures.js';

/** Bits of the edge plane. */
export const EDGE = 1;
const LEVEL = 2;
const UPRIGHT = 4;

/** Shorter stretches are too common in letters to be worth listing. */
const STRETCH = 12;
/** Another line that crosses an edge interrupts it by up to this. */
const CROSSING = 5;
/** Edges this close are the two sides of one line, or the steps of a shadow. */
const THICKNESS = 4;
/** Where no outline vouches for it, a rule is at least this long. */
const SHORTEST = 32;
/** No letter is taller than the first, or as wide and tall as the second with straight sides all along. */
const [TALLEST_LETTER, WIDEST_LETTER] = [200, 64];

/** Where along a stretch its sides are looked at. */
const PROBES = [0.1, 0.3, 0.5, 0.7, 0.9];

/** A straight stretch of edge pixels. */
export interface Stretch extends Box {
  isUpright: boolean;
}

/** The straight stretches in a band of the edge plane. */
export function findStretches(canvas: Canvas, band: Box): Stretch[] {
  const joined = (runs: Runs): Component[] => componentsOf(runs, CROSSING + 1, 0).components;
  const [level, upright] = [joined(levelRuns(canvas, band)), joined(uprightRuns(canvas, band))];
  return [
    ...level.map(({ x, y, width }) => ({ x, y, width, height: 1, isUpright: false })),
    ...upright.map(({ x, y, width }) => ({ x: y, y: x, width: 1, height: width, isUpright: true })),
  ];
}

function levelRuns(canvas: Canvas, { x, y: top, width, height }: Box): Runs {
  const list = new Int32Array(canvas.bytes.buffer, canvas.scratchAt, canvas.stride);
  const runs = new Runs();
  for (let y = top; y <= top + height; y++) {
    const count = canvas.kernels.findRuns(canvas.at(x, y, EDGES), width, LEVEL, STRETCH, canvas.scratchAt);
    for (let n = 0; n < count; n++) runs.add(y, x + list[2 * n], x + list[2 * n + 1]);
  }
  return runs;
}

/** With rows and columns swapped. */
function uprightRuns(canvas: Canvas, { x, y: first, width, height }: Box): Runs {
  const { kernels, bytes, stride, scratchAt: counts } = canvas;
  const list = new Int32Array(bytes.buffer, counts + stride, stride);
  const columns: number[][] = Array.from({ length: width }, () => []);
  bytes.fill(0, counts, counts + stride);
  for (let y = first; y <= first + height; y++) {
    const count = kernels.findUprights(canvas.at(x, y, EDGES), width, counts, STRETCH, counts + stride);
    for (let n = 0; n < count; n++) {
      let top = y - STRETCH;
      while (top > first && bytes[canvas.at(x + list[n], top - 1, EDGES)] & UPRIGHT) top--;
      columns[list[n]].push(top, y);
    }
  }
  const runs = new Runs();
  for (let column = 0; column < width; column++)
    for (let n = 0, ends = columns[column]; n < ends.length; n += 2) runs.add(x + column, ends[n], ends[n + 1]);
  return runs;
}

export const lengthOf = (piece: Stretch): number => (piece.isUpright ? piece.height : piece.width);

/** Of a line against its ground, or else of an edge. */
export function contrastOf({ stroke, before, after }: Rule): number {
  return stroke === undefined
    ? colourDistance(before, after)
    : Math.min(colourDistance(stroke, before), colourDistance(stroke, after));
}

/** On how many of its sides a stretch has an even colour. A ripple in a photo has none. */
export function evenSidesOf(
  canvas: Canvas,
  side: Side,
  { x, y, width, height, isUpright }: Stretch,
  most: number,
): number {
  const start = canvas.at(x, y, side + SPAN);
  let sides = 0;
  for (let step = -4; step <= 5; step += 9) {
    let even = 0;
    for (const share of PROBES) {
      const at = isUpright
        ? step + Math.floor(share * height) * canvas.stride
        : Math.floor(share * width) + step * canvas.stride;
      if (canvas.bytes[start + at] <= most) even++;
    }
    if (even >= 4) sides++;
  }
  return sides;
}

/** Whether a blob with these straight stretches is a line, a panel or a grid, and no letter or icon. */
export function isFrame(blob: Box, stretches: Stretch[]): boolean {
  let [level, upright] = [0, 0];
  for (const stretch of stretches) {
    if (stretch.isUpright) upright = Math.max(upright, stretch.height);
    else level = Math.max(level, stretch.width);
  }
  if (level >= Math.max(SHORTEST, 1.2 * blob.height)) return true;
  if (upright >= SHORTEST && blob.width <= 3) return true;
  if (blob.height > TALLEST_LETTER) return Math.max(level, upright) >= WIDEST_LETTER;
  const isBoxy = level >= 0.6 * blob.width && upright >= 0.6 * blob.height;
  return isBoxy && Math.min(blob.width, blob.height) >= WIDEST_LETTER;
}

/** Whether a stretch of a frame, or of no blob at all, is a rule. The letters that touch a frame have stretches too. */
export function isRule(stretch: Stretch, frame: Box | undefined): boolean {
  if (lengthOf(stretch) < 20) return false;
  if (!frame || !stretch.isUpright) return lengthOf(stretch) >= Math.min(SHORTEST, 0.6 * (frame?.width ?? Infinity));
  const isAtSide = stretch.x - frame.x < THICKNESS || rightOf(frame) - stretch.x <= THICKNESS;
  return stretch.height >= 1.5 * SHORTEST || isAtSide || stretch.height >= 0.85 * frame.height;
}

/** Joins parallel stretches into rules. */
export function rulesOf(
  canvas: Canvas,
  side: Side,
  stretches: (Stretch & { frame: number })[],
  textured: CellSet,
): Rule[] {
  const lines: typeof stretches = [];
  const grid = new Grid<(typeof stretches)[number]>();
  for (const stretch of stretches.toSorted((a, b) => lengthOf(b) - lengthOf(a))) {
    const { isUpright } = stretch;
    const line = grid.near(stretch, 2 * THICKNESS).find((other) => {
      const { x, y } = gapBetween(other, stretch);
      const [across, along] = isUpright ? [x, y] : [y, x];
      const isThin = (isUpright ? other.width : other.height) < 3 * THICKNESS;
      return other.isUpright === isUpright && isThin && across < THICKNESS && -along > 0.7 * lengthOf(stretch);
    });
    if (line) Object.assign(line, union(line, stretch), { frame: Math.max(line.frame, stretch.frame) });
    else grid.add(lines[lines.push({ ...stretch }) - 1], stretch);
  }
  return lines.map((line) => ({
    ...withColours(canvas, side, line),
    isOnPicture: textured.has(line.x + (line.width >> 1), line.y + (line.height >> 1)),
  }));
}

function withColours(canvas: Canvas, side: Side, line: Stretch & { frame: number }): Omit<Rule, 'isOnPicture'> {
  const { x, y, width, height, isUpright, frame } = line;
  const thickness = isUpright ? width : height;
  const samples = [0.2, 0.5, 0.8].map((share) => {
    const at = (step: number): number =>
      isUpright
        ? colourOn(canvas, side, x + step, Math.floor(y + share * height))
        : colourOn(canvas, side, Math.floor(x + share * width), y + step);
    const [before, after] = [at(-1), at(thickness + 1)];
    let [stroke, most] = [before, 0];
    for (let step = 1; step < thickness; step++) {
      // A pixel that is part one side and part the other is no further from either than they are from each other.
      const beyond = colourDistance(at(step), before) + colourDistance(at(step), after) - colourDistance(before, after);
      if (beyond > most) [stroke, most] = [at(step), beyond];
    }
    const contrast = Math.max(colourDistance(before, after), colourDistance(before, stroke));
    return { before, after, stroke: most > 10 ? stroke : undefined, contrast };
  });
  const { before, after, stroke, contrast } = samples.sort((a, b) => a.contrast - b.contrast)[1];
  const weight = ruleWeight(lengthOf(line), contrast);
  return { x, y, width, height, isUpright, frame, before, after, stroke, weight };
}
