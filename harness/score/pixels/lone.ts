// Smoothing and noise spread over all of a text. A difference the size of one letter, with the very same pixels around
// it, is neither. That tells a 6 from an 8, and a comma from a point.

import { bottomOf, grown, rightOf } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { clustersOf } from '../segment/components.js';
import { CANDIDATE, type Canvas, ORIGINAL, SHARP, SPAN } from './canvas.js';
import type { Contents } from './content.js';

const LETTER_CELLS = 6;
/** As shares of the contrast: what one pixel must differ by, and what the ink of some row and some column must. */
const [PIXEL, LINE] = [0.35, 0.45];

export function withLoneDifferences(
  canvas: Canvas,
  contents: Contents,
  wrong: number[],
  differing: number[],
): number[] {
  const known = new Set(wrong);
  const lone = clustersOf(differing, canvas.columns).filter((cells) => {
    if (cells.length > LETTER_CELLS || cells.some((cell) => known.has(cell))) return false;
    const contrast = Math.max(...cells.map((cell) => contents.original.peakAround(cell, 1, 1)));
    const box = grown(canvas.boxAround(cells), 2);
    return contrast > 40 && hasOtherInkInBox(canvas, box, contrast) && !isMoved(canvas, box, contrast);
  });
  return [...wrong, ...lone.flat()].sort((a, b) => a - b);
}

/** A letter that moved sideways keeps the ink of each row, and one that moved down that of each column. */
export function hasOtherInkInBox(canvas: Canvas, box: Box, contrast: number, by: Point = { x: 0, y: 0 }): boolean {
  const [rows, columns] = [new Int32Array(box.height), new Int32Array(box.width)];
  let [peak, inked, same] = [0, 0, 0];
  for (let y = box.y; y < bottomOf(box); y++) {
    for (let x = box.x; x < rightOf(box); x++) {
      if (canvas.isIgnoredAt({ x, y })) continue;
      const difference =
        canvas.bytes[canvas.at(x, y, ORIGINAL + SHARP)] -
        canvas.bytes[canvas.at(x + by.x, y + by.y, CANDIDATE + SHARP)];
      rows[y - box.y] += difference;
      columns[x - box.x] += difference;
      peak = Math.max(peak, Math.abs(difference));
      if (canvas.bytes[canvas.at(x, y, ORIGINAL + SPAN)] > contrast / 3)
        [inked, same] = [inked + 1, same + Number(Math.abs(difference) < 2)];
    }
  }
  const isOff = (sum: number): boolean => Math.abs(sum) > LINE * contrast;
  return peak > PIXEL * contrast && same > 0.4 * inked && rows.some(isOff) && columns.some(isOff);
}

function isMoved(canvas: Canvas, { x, y, width, height }: Box, contrast: number): boolean {
  const steps = [-1, -0.5, 0, 0.5, 1];
  return steps.some((down) =>
    steps.some((across) => {
      const [left, top] = [Math.floor(across), Math.floor(down)];
      canvas.kernels.fitError(
        canvas.at(x, y, ORIGINAL),
        canvas.at(x + left, y + top, CANDIDATE),
        width,
        height,
        across - left,
        down - top,
        1,
        0,
      );
      return canvas.fractions[0] < 0.15 * contrast;
    }),
  );
}
