import { bottomOf, grown, intersection, rightOf } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { IgnoredArea } from '../types.js';
import { CANDIDATE, type Canvas, DELTA, IGNORED, ORIGINAL, SLACK, SPAN } from './canvas.js';
import { FLAT_SPAN, FLAT_WEIGHT, FULL_SPAN } from './content.js';

/** Percentages of the content. */
export interface IgnoredShares {
  ignoredShare: number;
  ignoredByRule: number[];
}

/** The boxes in px that make up an area. A mask gives one for each stretch of each of its rows. */
export function boxesOf(area: IgnoredArea): Box[] {
  if ('boxes' in area) return area.boxes;
  const { mask, box } = area;
  const [across, down] = [box.width / mask.width, box.height / mask.height];
  const boxes: Box[] = [];
  for (let y = 0; y < mask.height; y++) {
    for (let x = 0, row = y * mask.width; x < mask.width; x++) {
      const start = x;
      while (x < mask.width && mask.data[row + x]) x++;
      if (x > start)
        boxes.push({ x: box.x + start * across, y: box.y + y * down, width: (x - start) * across, height: down });
    }
  }
  return boxes;
}

/** Takes areas out of the comparison, and says how much content each held. Ignored areas stop being content. */
export function ignoreAreas(canvas: Canvas, rules: Box[][], colour: number): IgnoredShares {
  if (!rules.length) return { ignoredShare: 0, ignoredByRule: [] };
  const areas = rules.map((boxes) =>
    boxes.filter((box) => box.width > 0 && box.height > 0).map((box) => canvas.fromPx(box)),
  );
  const all = contentUnder(canvas, [canvas.area], colour) || 1;
  const share = (boxes: Box[]): number => percentOf(contentUnder(canvas, boxes, colour), all);
  const shares = { ignoredShare: share(areas.flat()), ignoredByRule: areas.map(share) };

  // The blur carries what is inside one pixel out.
  for (const box of areas.flat()) canvas.fill(SLACK, withPadding(canvas, grown(box, 1)), IGNORED);
  for (const box of areas.flat()) for (const side of [ORIGINAL, CANDIDATE]) canvas.fill(side + SPAN, grown(box, 1), 0);
  return shares;
}

/** Rounded up to two decimals. */
export const percentOf = (part: number, all: number): number => Math.ceil((1e4 * part) / all - 1e-6) / 100 + 0;

/** The padding repeats the rim, so a box that takes in the rim takes in the padding. */
function withPadding({ area }: Canvas, box: Box): Box {
  const [left, top] = [box.x <= area.x ? 16 : 0, box.y <= area.y ? 16 : 0];
  const [right, bottom] = [rightOf(box) >= rightOf(area) ? 16 : 0, bottomOf(box) >= bottomOf(area) ? 16 : 0];
  if (!intersection(box, area).width || !intersection(box, area).height) return box;
  return { x: box.x - left, y: box.y - top, width: box.width + left + right, height: box.height + top + bottom };
}

/** The weight of what either picture shows in some boxes. The delta plane, not yet in use, marks what is counted. */
function contentUnder(canvas: Canvas, boxes: Box[], colour: number): number {
  const { bytes, planeBytes } = canvas;
  const inside = boxes.map((box) => intersection(box, canvas.area));
  const [other, spans, marks] = [CANDIDATE * planeBytes, SPAN * planeBytes, DELTA * planeBytes];
  for (const box of inside) canvas.fill(DELTA, box, 0);
  let sum = 0;
  for (const box of inside) {
    for (let y = box.y; y < bottomOf(box); y++) {
      for (let at = canvas.at(box.x, y), end = at + box.width; at < end; at++) {
        if (bytes[at + marks]) continue;
        bytes[at + marks] = 1;
        const span = Math.max(bytes[at + spans], bytes[at + other + spans]);
        if (span > FLAT_SPAN) sum += Math.min(span - FLAT_SPAN, FULL_SPAN);
        else if (Math.abs(bytes[at] - bytes[at + other]) > colour) sum += FLAT_WEIGHT * FULL_SPAN;
      }
    }
  }
  return sum;
}
