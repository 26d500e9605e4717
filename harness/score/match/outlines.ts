// A large drawing is cut differently wherever two of its lines touch on one side only. Its edges are still there.

import { bottomOf, grown, rightOf, shareInside, shifted } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { type Canvas, type Side, SPAN } from '../pixels/canvas.js';
import { FLAT_SPAN } from '../pixels/content.js';
import type { Matching } from './pairs.js';

/** Smaller things have edges everywhere, so that any icon would pass for any other. */
const SMALLEST = 40;
/** This share of its edges must be there, and of the flat parts between them. */
const SUPPORT = { drawing: 0.65, word: 0.85 };
const POINTS = 1500;

export function matchOutlines(matching: Matching): void {
  const { original, candidate, canvas } = matching;
  for (const [name, sheet, other, sign] of [
    ['original', original, candidate, 1],
    ['candidate', candidate, original, -1],
  ] as const) {
    for (const span of sheet.freeSpans()) {
      if (
        Math.max(span.width, span.height) < SMALLEST ||
        span.height < SMALLEST / 2 ||
        sheet.lineOf(span.first).size < SMALLEST / 2
      )
        continue;
      const [best] = matching
        .offsetsNear(span, name, 6)
        .map(({ x, y }) => ({ x: Math.round(sign * x), y: Math.round(sign * y) }))
        .filter((offset) => shareInside(shifted(span, offset), grown(canvas.area, 8)) === 1)
        .map((offset) => ({ offset, support: supportOf(canvas, sheet.side, other.side, span, offset) }))
        .sort((a, b) => b.support - a.support);
      if (!best || best.support < (sheet.kindOf(span) === 'word' ? SUPPORT.word : SUPPORT.drawing)) continue;
      const place = shifted(span, best.offset);
      if (name === 'candidate') {
        sheet.take(span, { original: place, candidate: span, offset: { x: -best.offset.x, y: -best.offset.y } });
        continue;
      }
      const pair = matching.pairOf(span, undefined, matching.looks.read(other.side, place));
      matching.add(
        {
          ...pair,
          offset: best.offset,
          scale: { width: 1, height: 1 },
          distance: 1 - best.support,
          looks: undefined,
          trace: { isOverlaid: false },
        },
        false,
      );
    }
  }
}

/** The lesser of two shares: of a box's edges that the other side has within a pixel or two, and of its flat parts. */
function supportOf(canvas: Canvas, side: Side, other: Side, box: Box, offset: Point): number {
  const { bytes, stride } = canvas;
  const step = Math.ceil(Math.sqrt((box.width * box.height) / POINTS));
  let [edges, found, flats, clear] = [0, 0, 0, 0];
  for (let y = box.y, row = 0; y <= bottomOf(box); y += step, row++) {
    for (let x = box.x + (row % step); x <= rightOf(box); x += step) {
      const span = bytes[canvas.at(x, y, side + SPAN)];
      const at = canvas.at(x + offset.x, y + offset.y, other + SPAN);
      if (span > 2 * FLAT_SPAN) {
        edges++;
        if (
          3 * Math.max(bytes[at], bytes[at - 2], bytes[at + 2], bytes[at - 2 * stride], bytes[at + 2 * stride]) >
          span
        )
          found++;
      } else if (span <= FLAT_SPAN) {
        flats++;
        if (bytes[at] <= 2 * FLAT_SPAN) clear++;
      }
    }
  }
  return edges < 12 ? 0 : Math.min(found / edges, (clear + 1) / (flats + 1));
}
