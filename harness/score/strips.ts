// A filled block of the wrong size shows as a strip of the wrong colour along one of its sides.
import { bottomOf, grown, rightOf, shareInside } from './boxes.js';
import { BLUE, CANDIDATE, type Canvas, LUMA, ORIGINAL, RED, SHARP } from './canvas.js';
import type { Box, Size } from './types.js';

/** Past the blur, in pixels. */
const OUTSIDE = 2;

/** How much larger the candidate's block is, if a box is such a strip: on one side of it is the block, on three the ground. */
export function growthAlong(canvas: Canvas, box: Box, colour: number): Size | undefined {
  if (shareInside(grown(box, OUTSIDE), canvas.area) < 1) return undefined;
  const isAlike = (a: number, b: number): boolean =>
    [LUMA, BLUE, RED].every(
      (plane) =>
        Math.abs(canvas.bytes[a + plane * canvas.planeBytes] - canvas.bytes[b + plane * canvas.planeBytes]) <= colour,
    );
  const [x, y] = [Math.floor(box.x + box.width / 2), Math.floor(box.y + box.height / 2)];
  const [before, after] = [canvas.at(x, y, ORIGINAL), canvas.at(x, y, CANDIDATE)];
  const sides = [
    canvas.at(box.x - OUTSIDE, y),
    canvas.at(rightOf(box) + OUTSIDE - 1, y),
    canvas.at(x, box.y - OUTSIDE),
    canvas.at(x, bottomOf(box) + OUTSIDE - 1),
  ];
  const [asBefore, asAfter] = [before, after].map((middle) => sides.filter((side) => isAlike(side, middle)));
  if (asBefore.length * asAfter.length !== 3 || isAlike(before, after)) return undefined;

  const isAcross = sides.indexOf(asBefore.length === 1 ? asBefore[0] : asAfter[0]) < 2;
  const levels = (column: number, row: number): number =>
    Math.abs(
      canvas.bytes[canvas.at(column, row, ORIGINAL + SHARP)] - canvas.bytes[canvas.at(column, row, CANDIDATE + SHARP)],
    );
  let length = 0;
  for (let n = 0; n < (isAcross ? box.width : box.height); n++)
    if (2 * (isAcross ? levels(box.x + n, y) : levels(x, box.y + n)) >= levels(x, y)) length++;
  const growth = asAfter.length === 1 ? length : -length;
  return isAcross ? { width: growth, height: 0 } : { width: 0, height: growth };
}
