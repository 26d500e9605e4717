// A look is read from a whole box, so a ring or a diamond seems to change with the label that it holds.

import { bottomOf, distanceBetween, grown, rightOf, shareInside, shifted } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { type Canvas, SPAN } from '../pixels/canvas.js';
import { FLAT_SPAN } from '../pixels/content.js';
import type { Matching, Pair, Sheet } from './pairs.js';

/** Up to this height a shape's colour is read from its look, so it keeps that. */
const SMALLEST = 64;
/** How far a piece's edges reach beyond its box, and how far apart two renderers put an edge. */
const [BLEED, PLAY] = [2, 1];
/** The share of a shape's own edges that the other side may lack. */
const MISSES = 0.005;

/** Pairs and clears each large shape whose own edges are all the same. What it holds is judged apart. */
export function matchHolders(matching: Matching): void {
  const { original, candidate } = matching;
  for (const pair of matching.pairs) {
    if (!pair.spans || !pair.distance || !isSameHolder(matching, pair.original, pair.candidate)) continue;
    release(matching, cleared(pair));
  }
  const offered = candidate.freeSpans().filter(isLarge);
  for (const span of offered.length ? original.freeSpans().filter(isLarge) : []) {
    const expected = shifted(span, matching.offsetsNear(span)[0]);
    const found = offered
      .filter((other) => candidate.isFree(other))
      .sort((a, b) => distanceBetween(a, expected) - distanceBetween(b, expected))
      .find((other) => isSameHolder(matching, span, other));
    if (found) matching.add(cleared(matching.pairOf(span, found)));
  }
}

const isLarge = ({ width, height }: Box): boolean => Math.min(width, height) > SMALLEST;

function isSameHolder({ canvas, original, candidate }: Matching, wanted: Box, found: Box): boolean {
  const resized = Math.max(Math.abs(found.width - wanted.width), Math.abs(found.height - wanted.height));
  if (!isLarge(wanted) || resized > PLAY) return false;
  const held = [heldBy(original, wanted), heldBy(candidate, found)];
  return (
    held.some(({ length }) => length) &&
    hasOwnEdges(canvas, [original, wanted], [candidate, found], held[0]) &&
    hasOwnEdges(canvas, [candidate, found], [original, wanted], held[1])
  );
}

function cleared(pair: Pair): Pair {
  return Object.assign(pair, {
    offset: { x: pair.candidate.x - pair.original.x, y: pair.candidate.y - pair.original.y },
    scale: { width: 1, height: 1 },
    distance: 0,
    looks: undefined,
    trace: { isOverlaid: false },
  });
}

const isWithin = (inner: Box, outer: Box): boolean => shareInside(inner, grown(outer, -2 * BLEED)) === 1;

function heldBy({ pieces }: Sheet, box: Box): Box[] {
  const all = [...pieces.wordGrid.near(box), ...pieces.rules, ...pieces.pictures];
  return all.filter((piece) => isWithin(piece, box));
}

/** Whether the other side has a box's edges, but for those of `held`. A stroke that runs into one of these cannot be checked. */
function hasOwnEdges(canvas: Canvas, [sheet, box]: [Sheet, Box], [other, place]: [Sheet, Box], held: Box[]): boolean {
  const { bytes, stride } = canvas;
  const [AROUND, INSIDE] = [1, 2];
  const mask = new Uint8Array(box.width * box.height);
  for (const [mark, reach] of [
    [AROUND, BLEED + 1],
    [INSIDE, BLEED],
  ]) {
    for (const room of held.map((piece) => grown(piece, reach))) {
      for (let y = room.y - box.y; y < bottomOf(room) - box.y; y++)
        mask.fill(mark, y * box.width + room.x - box.x, y * box.width + rightOf(room) - box.x);
    }
  }
  const from = canvas.at(box.x, box.y, sheet.side + SPAN);
  const to = canvas.at(place.x, place.y, other.side + SPAN);
  const near = [0, -PLAY, PLAY, -PLAY * stride, PLAY * stride];
  let [edges, misses] = [0, 0];
  for (let y = 0; y < box.height; y++) {
    for (let x = 0, at = y * stride; x < box.width; x++, at++) {
      const span = bytes[from + at];
      if (span <= 2 * FLAT_SPAN || mask[y * box.width + x] === INSIDE) continue;
      if (mask[y * box.width + x] === AROUND) return false;
      edges++;
      if (!near.some((step) => 3 * bytes[to + at + step] > span)) misses++;
    }
  }
  return edges > 0 && misses <= MISSES * edges;
}

/** A shape that was found in the pixels took all that lies in its box, added things too. */
function release({ candidate, pairs }: Matching, holder: Pair): void {
  for (const word of candidate.pieces.wordGrid.near(holder.candidate)) {
    if (candidate.takers[word.first] !== holder || !isWithin(word, holder.candidate)) continue;
    const owner = pairs.find(
      (pair) => isWithin(pair.candidate, holder.candidate) && shareInside(word, grown(pair.candidate, 1)) > 0.6,
    );
    candidate.takers.fill(owner, word.first, word.last + 1);
  }
}
