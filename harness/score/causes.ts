// Joins the parts of one move, and puts a push down to what caused it. Nothing here changes the score.
import { between, bottomOf, gapBetween, grown, rightOf, shareInside, shifted, union } from './boxes.js';
import { CANDIDATE, CELL, LUMA, ORIGINAL } from './canvas.js';
import { absorb, charge, type Defect, weightOf } from './defect.js';
import { type Mismatch, Tally } from './mismatch.js';
import { Moments } from './moments.js';
import { isAbout } from './moves.js';
import type { Box, Point } from './types.js';

/** Parts this close, in pixels, are one block. */
const CLOSE = 24;
/** The most space, in pixels, between a cause and the first thing that it pushes, and the most margin that it has. */
const MARGIN = 160;
/** Only the largest moves are looked at, since each is set against every other defect. */
const MAX_PUSHES = 50;
/** In pixels of full contrast. */
const DUST = 8;
/** A move up to this high, in pixels, is of one block. */
const BLOCK_HEIGHT = 300;

export function joinEffects(mismatch: Mismatch, defects: Defect[]): Defect[] {
  const others = defects.filter(({ offset }) => !offset);
  const moves = byOffset(defects.filter(({ offset }) => offset)).flatMap((parts) => joinParts(mismatch, parts));
  for (const move of moves) noteResize(mismatch, move);
  const all = new Set(joinSides([...moves, ...others]));
  const largest = moves
    .filter((move) => all.has(move))
    .sort((a, b) => weightOf(b) - weightOf(a))
    .slice(0, MAX_PUSHES);

  let above = 0;
  let last: { cause: Defect; offset: Point } | undefined;
  for (const move of largest.sort((a, b) => a.box.y - b.box.y)) {
    const { offset } = move;
    if (!offset) continue;
    takeInRims(mismatch, move, offset, all);
    takeInDust(mismatch, move, all);
    if (last && isAbout(last.offset, offset)) {
      charge(last.cause, move);
      all.delete(move);
      continue;
    }
    const isPush = Math.abs(offset.x) <= 1 && pushesRest(mismatch, move, offset, moves);
    const pushes = isPush ? { x: 0, y: offset.y - above } : offset;
    if (isPush) above = offset.y;
    const isDown = Math.abs(offset.x) <= 1;
    // Where only one column moved, just a block that came or went above it is sure to be the cause.
    const mayCause = ({ kind, box }: Defect): boolean =>
      isPush || Math.abs(offset.y) <= 1 || (isDown && kind !== 'changed' && gapBetween(box, move.box).x < 0);
    const cause = [...all].find((other) => mayCause(other) && causes(other, move, pushes, isDown));
    takeInStrips(move, offset, all, cause);
    if (cause) {
      charge(cause, move);
      cause.pushes = pushes;
      all.delete(move);
    } else if (isPush && pushes.y) {
      move.pushes = pushes;
    }
    if (isDown && (cause ?? move).pushes) last = { cause: cause ?? move, offset };
  }
  return [...all];
}

function byOffset(moves: Defect[]): Defect[][] {
  const classes: Defect[][] = [];
  for (const move of moves.sort((a, b) => weightOf(b) - weightOf(a))) {
    const same = classes.find(([first]) => isAbout(first.offset as Point, move.offset as Point));
    if (same) same.push(move);
    else classes.push([move]);
  }
  return classes;
}

/** Joins parts with one offset, unless something between them stayed: then they split at their widest gap. */
function joinParts(mismatch: Mismatch, parts: Defect[]): Defect[] {
  if (parts.length === 1) return parts;
  const box = parts.map((part) => part.box).reduce(union);
  const largest = parts.reduce((a, b) => (weightOf(b) > weightOf(a) ? b : a));
  const offset = largest.offset as Point;
  const { gap, before, after } = widestGap(parts);
  const { canvas } = mismatch;
  const grew = canvas.areaOf(CANDIDATE).height - canvas.areaOf(ORIGINAL).height;
  const isOne = parts.length > 2 || isAbout(offset, { x: 0, y: grew }) || hasOutline(mismatch, box);
  const moved = parts.reduce((sum, part) => sum + part.cells.length, 0);
  if (gap > CLOSE && !(isOne && stayed(mismatch, box, offset) < 0.03 * moved)) {
    return [...joinParts(mismatch, before), ...joinParts(mismatch, after)];
  }
  for (const part of parts) if (part !== largest) absorb(largest, part);
  return [largest];
}

function widestGap(parts: Defect[]): { gap: number; before: Defect[]; after: Defect[] } {
  let widest = { gap: -Infinity, before: parts, after: parts };
  for (const [start, end] of [['y', bottomOf] as const, ['x', rightOf] as const]) {
    const sorted = parts.toSorted((a, b) => a.box[start] - b.box[start]);
    let [reached, gap, at] = [end(sorted[0].box), -Infinity, 1];
    for (let n = 1; n < sorted.length; n++) {
      if (sorted[n].box[start] - reached > gap) [gap, at] = [sorted[n].box[start] - reached, n];
      reached = Math.max(reached, end(sorted[n].box));
    }
    if (gap > widest.gap) widest = { gap, before: sorted.slice(0, at), after: sorted.slice(at) };
  }
  return widest;
}

/** Whether the original has an unbroken edge along the top or the left of a box, as one panel has. */
function hasOutline({ canvas, contents }: Mismatch, box: Box): boolean {
  const { x, y, width, height } = canvas.cellsUnder(box);
  const corner = y * canvas.columns + x;
  const isUnbroken = (length: number, along: number, inwards: number): boolean => {
    let inked = 0;
    for (let n = 0, cell = corner; n < length; n++, cell += along) {
      if (contents.original.peak(cell) || contents.original.peak(cell + inwards)) inked++;
    }
    return inked >= length - 5 && inked > 0.75 * length;
  };
  return isUnbroken(width, 1, canvas.columns) && isUnbroken(height, canvas.columns, 1);
}

/** About how many cells in a box have content that is in place, and would not be at an offset. */
function stayed(mismatch: Mismatch, box: Box, offset: Point): number {
  const { canvas, contents } = mismatch;
  const { x, y, width, height } = canvas.cellsUnder(box);
  const moments = new Moments(canvas);
  const skip = Math.ceil((width * height) / 2000) | 1;
  let count = 0;
  for (let n = 0; n < width * height; n += skip) {
    const cell = (y + Math.floor(n / width)) * canvas.columns + x + (n % width);
    if (contents.original.peak(cell) < 64 || mismatch.has(cell)) continue;
    const there = shifted({ x: canvas.cellX(cell), y: canvas.cellY(cell), width: CELL, height: CELL }, offset);
    if (shareInside(there, canvas.area) < 1) continue;
    const correlation = (by: Point): number =>
      moments.measure(canvas.windowAt(cell), LUMA, CANDIDATE + LUMA, 2 * by.x, 2 * by.y).correlation;
    if (correlation({ x: 0, y: 0 }) > correlation(offset) + 0.2) count += skip;
  }
  return count;
}

/** Whether everything under a move has moved too, and there is something: a push, not one block out of place. */
function pushesRest(mismatch: Mismatch, move: Defect, offset: Point, moves: Defect[]): boolean {
  const { canvas } = mismatch;
  const below = between(move.box.x, bottomOf(move.box), rightOf(move.box), bottomOf(canvas.area));
  if (stayed(mismatch, below, offset) > 0.03 * move.cells.length) return false;
  const resized = canvas.areaOf(CANDIDATE).height !== canvas.areaOf(ORIGINAL).height;
  const isFollowed = moves.some((other) => other !== move && other.box.y >= below.y - CLOSE);
  return resized || isFollowed || move.box.height - Math.abs(offset.y) > 100;
}

/** An edge that moved alone adds or takes away paint, where a block that moved only shifts it. */
function noteResize(mismatch: Mismatch, move: Defect): void {
  const { x, y } = move.offset as Point;
  const { canvas } = mismatch;
  const { box, cells } = move;
  const thickness = mismatch.sum(cells, Tally.area) / ((x ? box.height : 0) + (y ? box.width : 0));
  if (mismatch.oneSidedness(cells) < 0.9 || thickness > Math.max(Math.abs(x), Math.abs(y)) + 4) return;

  // Past the end of the strip is what surrounds the block. The picture that has this colour in the strip has the smaller block.
  const [middleX, middleY] = [Math.floor(box.x + box.width / 2), Math.floor(box.y + box.height / 2)];
  const outside = canvas.bytes[y ? canvas.at(box.x - 2, x ? box.y - 2 : middleY) : canvas.at(middleX, box.y - 2)];
  const most = cells.reduce((a, b) => (mismatch.of(b, Tally.error) > mismatch.of(a, Tally.error) ? b : a));
  const moments = new Moments(canvas).measure(canvas.windowAt(most), LUMA, CANDIDATE + LUMA, 0, 0);
  const spansPicture = y ? box.width >= canvas.area.width - 2 : box.height >= canvas.area.height - 2;
  const grew = spansPicture ? x + y > 0 : Math.abs(moments.meanB - outside) > Math.abs(moments.meanA - outside);
  move.kind = 'resized';
  move.growth = { width: Math.abs(x) * (grew ? 1 : -1), height: Math.abs(y) * (grew ? 1 : -1) };
  move.offset = undefined;
}

/** A centred block that is too wide has two wrong edges. */
function joinSides(defects: Defect[]): Defect[] {
  const all = new Set(defects);
  const edges = defects.filter(({ growth }) => growth).slice(0, MAX_PUSHES);
  for (const edge of edges) {
    const { box, growth } = edge;
    if (!all.has(edge) || !growth) continue;
    const twin = edges.find((other) => {
      if (other === edge || !all.has(other) || !other.growth) return false;
      const isSameGrowth = isAbout(
        { x: growth.width, y: growth.height },
        { x: other.growth.width, y: other.growth.height },
      );
      const [start, length] = growth.width ? (['y', 'height'] as const) : (['x', 'width'] as const);
      return isSameGrowth && box[start] === other.box[start] && box[length] === other.box[length];
    });
    if (!twin?.growth) continue;
    absorb(edge, twin);
    edge.growth = { width: growth.width + twin.growth.width, height: growth.height + twin.growth.height };
    all.delete(twin);
  }
  return [...all];
}

/** What a move pushed out of the picture, or pulled into it, is part of it. */
function takeInRims({ canvas }: Mismatch, move: Defect, offset: Point, all: Set<Defect>): void {
  const [original, candidate] = [canvas.areaOf(ORIGINAL), canvas.areaOf(CANDIDATE)];
  const reach = grown(move.box, MARGIN + Math.abs(offset.x), MARGIN + Math.abs(offset.y));
  for (const other of all) {
    if (other.offset || other.growth || !shareInside(other.box, reach) || other.cells.length > 4 * move.cells.length)
      continue;
    const left = shareInside(shifted(other.box, offset), grown(candidate, -2)) < 0.3;
    const entered = shareInside(shifted(other.box, { x: -offset.x, y: -offset.y }), grown(original, -2)) < 0.3;
    if (!(left && other.kind !== 'added') && !(entered && other.kind !== 'missing')) continue;
    // A nudge past the rim loses nothing that the next nudge does not bring back.
    if (Math.hypot(offset.x, offset.y) <= 32) other.lost = 0;
    absorb(move, other);
    all.delete(other);
  }
}

/** A filled block that moved with the rest leaves a strip at each end, as if it had grown at one and shrunk at the other. */
function takeInStrips(move: Defect, offset: Point, all: Set<Defect>, cause: Defect | undefined): void {
  const far = { x: Math.abs(offset.x), y: Math.abs(offset.y) };
  for (const other of all) {
    const { growth, box } = other;
    if (!growth || other === cause || other.pushes || shareInside(box, move.box) < 0.7) continue;
    if (!isAbout(far, { x: Math.abs(growth.width), y: Math.abs(growth.height) })) continue;
    absorb(move, other);
    all.delete(other);
  }
}

/** Specks in a move's area, and the photo that shows through it. In a large area, a wrong digit is no speck. */
function takeInDust({ contents }: Mismatch, move: Defect, all: Set<Defect>): void {
  const [reach, weight] = [grown(move.box, CELL), weightOf(move)];
  const isOnPhoto = ({ cells }: Defect): boolean =>
    cells.filter((cell) => contents.original.flatAround(cell) < 0.35).length > 0.5 * cells.length;
  for (const other of all) {
    if (other.offset || weightOf(other) > 0.15 * weight || shareInside(other.box, reach) < 1) continue;
    const speck = move.box.height > BLOCK_HEIGHT ? DUST : 0.08 * weight;
    if (weightOf(other) > speck && !isOnPhoto(other)) continue;
    absorb(move, { ...other, lost: 0 });
    all.delete(other);
  }
}

/** Whether a defect lies just before a move, and is of the size that would push it so far. */
function causes(defect: Defect, move: Defect, pushes: Point, isDown: boolean): boolean {
  if (defect.offset || defect.pushes || defect.kind === 'recoloured') return false;
  const [axis, across, length] = isDown ? (['y', 'x', 'height'] as const) : (['x', 'y', 'width'] as const);
  const [by, size, gap] = [pushes[axis], defect.box[length], gapBetween(defect.box, move.box)];
  const isBefore = defect.box[axis] <= move.box[axis] + CELL + (by < 0 ? CLOSE : by);
  if (!isBefore || gap[axis] > (isDown ? MARGIN : CLOSE) || (gap[across] > 0 && !isDown)) return false;
  if (defect.growth) return Math.abs(defect.growth[length] - by) <= 1;
  if (defect.kind === 'changed') return isDown ? Math.abs(by) >= size / 16 : Math.abs(by) <= size + CLOSE;
  const expected = defect.kind === 'missing' ? -by : by;
  return expected >= 0.7 * size - 2 && expected <= size + MARGIN;
}
