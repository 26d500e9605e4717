// Outlines of panels and tables: the blobs that are cut into rules, and what is left of them.

import { rightOf } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { type Canvas, EDGES, type Side } from '../pixels/canvas.js';
import { blobsOf, type Edges } from './blobs.js';
import { componentsOf, Runs } from './components.js';
import type { Blob } from './rows.js';
import { evenSidesOf, findStretches, isFrame, isRule, lengthOf, type Stretch } from './rules.js';
import type { CellSet } from './textures.js';

interface Frames {
  frames: Box[];
  /** For each blob, its index among the frames, or -1. */
  frameOf: Int32Array;
}

/** The straight stretches by the blob that holds them, or by -1. */
export function stretchesByBlob(
  canvas: Canvas,
  side: Side,
  area: Box,
  edges: Edges,
  textured: CellSet,
): Map<number, Stretch[]> {
  const stretches = new Map<number, Stretch[]>();
  for (const stretch of findStretches(canvas, area)) {
    const x = stretch.x + (stretch.width >> 1);
    const y = stretch.y + (stretch.height >> 1);
    const label = holderOf(stretch, x, y, edges);
    const evenSides = evenSidesOf(canvas, side, stretch, label < 0 && lengthOf(stretch) < 160 ? 1 : 3);
    const cells = label < 0 && !textured.has(x, y) ? cellsAlong(stretch, edges) : [];
    if (!cells.length && (textured.has(x, y) ? label < 0 || !evenSides : label < 0 && evenSides < 2)) continue;
    for (const each of cells.length ? cells : [label])
      if (!stretches.get(each)?.push(stretch)) stretches.set(each, [stretch]);
  }
  return stretches;
}

/** In a grid of thick lines, the inside of each cell is a blob of its own, and one straight edge runs along many. */
function cellsAlong({ x, y, width, height, isUpright }: Stretch, { runs, labels, components }: Edges): number[] {
  const cells = new Set<number>();
  for (let step = 8; step < (isUpright ? height : width); step += 16) {
    const label = labels[isUpright ? runs.indexAt(x, y + step) : runs.indexAt(x + step, y)];
    const cell = components[label];
    if (cell && cell.width >= 32 && cell.height >= 12 && cell.area > 1.2 * (cell.width + cell.height)) cells.add(label);
  }
  const covered = [...cells].reduce((sum, label) => sum + components[label][isUpright ? 'height' : 'width'], 0);
  return covered > 0.6 * (isUpright ? height : width) ? [...cells] : [];
}

function holderOf(stretch: Stretch, x: number, y: number, { runs, labels, components }: Edges): number {
  const across = Number(stretch.isUpright);
  let run = runs.indexAt(x, y);
  // The faint rim of a stroke is straight too, and belongs to that stroke.
  if (run < 0) run = runs.indexAt(x + across, y + 1 - across);
  if (run < 0) run = runs.indexAt(x - across, y - 1 + across);
  if (run < 0) return -1;
  const { width, height } = components[labels[run]];
  return 2 * (across ? height : width) > lengthOf(stretch) ? labels[run] : -1;
}

export function findFrames(
  { components }: Edges,
  stretchesOf: Map<number, Stretch[]>,
): Frames & { straight: (Stretch & { frame: number })[] } {
  const frames: Box[] = [];
  const frameOf = new Int32Array(components.length).fill(-1);
  const straight: (Stretch & { frame: number })[] = [];
  for (const [label, stretches] of stretchesOf) {
    const blob = label < 0 ? undefined : components[label];
    if (blob && !isFrame(blob, stretches)) continue;
    if (blob) frameOf[label] = frames.push(blob) - 1;
    for (const stretch of stretches)
      if (isRule(stretch, blob)) straight.push({ ...stretch, frame: blob ? frameOf[label] : -1 });
  }
  return { frames, frameOf, straight };
}

/** The corners of the frames and the letters that touched them, once the rules are gone from the edge plane. */
export function leftOfFrames(
  canvas: Canvas,
  side: Side,
  edges: Edges,
  { frames, frameOf }: Frames,
  textured: CellSet,
): Blob[] {
  const { runs, owners } = runsLeft(canvas, edges, frameOf);
  const rest = { runs, ...componentsOf(runs) };
  const blobs = blobsOf(canvas, side, rest, textured);
  for (let run = 0; run < owners.length; run++) {
    const blob = blobs[rest.labels[run]];
    if (isPartOf(blob, frames[owners[run]]) && (blob.frame === -1 || blob.height < 48)) blob.frame = owners[run];
  }
  return blobs.filter((blob) => blob.width + blob.height > 6);
}

function runsLeft(canvas: Canvas, { runs: all, labels }: Edges, frameOf: Int32Array): { runs: Runs; owners: number[] } {
  const runs = new Runs();
  const owners: number[] = [];
  for (let run = 0; run < all.count; run++) {
    if (frameOf[labels[run]] < 0) continue;
    const y = all.data[3 * run];
    const row = canvas.at(0, y, EDGES);
    for (let x = all.data[3 * run + 1]; x < all.data[3 * run + 2]; x++) if (canvas.bytes[row + x]) runs.addPoint(x, y);
    while (owners.length < runs.count) owners.push(frameOf[labels[run]]);
  }
  return { runs, owners };
}

/** Whether a leftover is a corner or an end of its frame, and no letter that touched it. */
function isPartOf(blob: Box, frame: Box): boolean {
  const isAtEnd = blob.x - frame.x < 3 || rightOf(frame) - rightOf(blob) < 3;
  const isUnderlined = blob.y - frame.y < 0.5 * frame.height && frame.height < 48 && blob.width > 0.6 * blob.height;
  return isAtEnd && !isUnderlined;
}
