// A chart's bar shows its value by its length, so a wrong length is wrong content. A wrong size of any other box is
// not.

import { bottomOf, grown, rightOf, shareInside, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { CRITICAL } from '../cost.js';
import type { Matching } from '../match/pairs.js';
import type { PieceFinding } from '../measure/findings.js';
import { CANDIDATE, type Canvas, ORIGINAL, type Side } from '../pixels/canvas.js';
import { colourDistance, colourOn } from '../pixels/colours.js';

const [THICKEST, LONGEST] = [200, 2000];
const WAYS = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];
const SAME_FILL = 12;

/** The findings on the ends of plain filled rectangles that have one end elsewhere, and their other three sides in place. */
export function findBars({ canvas, original }: Matching, findings: PieceFinding[]): PieceFinding[] {
  const shapes = findings.filter(
    ({ kind, original, candidate }) => kind !== 'word' && kind !== 'picture' && original && candidate,
  );
  const bars = shapes.flatMap(({ kind, original: box, faults, pair }) => {
    const isChanged = kind === 'ground' || faults.size || faults.own;
    if (!isChanged || !box) return [];
    return seedsOf(box, pair?.candidate ?? box)
      .flatMap((seed) => barAt(canvas, seed) ?? [])
      .slice(0, 1);
  });
  // A bar may hold its value. With other words, it is a button.
  const plain = bars.filter((bar) => {
    const words = original.pieces.wordGrid
      .near(grown(bar, -4))
      .filter((word) => shareInside(word, bar) > 0.9 && original.kindOf(word) === 'word');
    return (
      words.length < 2 && words.flatMap((word) => original.labelsOf(word)).every(({ word }) => /\p{N}/u.test(word.key))
    );
  });
  return plain.length
    ? findings.filter(
        (finding) =>
          finding.kind !== 'word' &&
          finding.original &&
          finding.candidate &&
          (finding.kind === 'ground' || finding.faults.size || finding.faults.own) &&
          plain.some((bar) => shareInside(finding.original as Box, grown(bar, 4)) > 0.8),
      )
    : [];
}

/** Points between the two places of a piece, and just outside them, of which one lies in the bar on both sides. */
function seedsOf(from: Box, to: Box): { x: number; y: number }[] {
  const all = union(from, to);
  const [x, y] = [all.x + (all.width >> 1), all.y + (all.height >> 1)];
  return [
    { x, y },
    { x, y: bottomOf(all) + 4 },
    { x: all.x - 4, y },
    { x, y: all.y - 4 },
    { x: rightOf(all) + 4, y },
  ];
}

function barAt(canvas: Canvas, { x, y }: { x: number; y: number }): Box | undefined {
  const fill = colourOn(canvas, ORIGINAL, x, y);
  const a = fillAround(canvas, ORIGINAL, x, y, fill);
  const b = a && fillAround(canvas, CANDIDATE, x, y, fill);
  if (!a || !b) return undefined;
  const moves = [b.x - a.x, rightOf(b) - rightOf(a), b.y - a.y, bottomOf(b) - bottomOf(a)].map(Math.abs);
  const end = moves.indexOf(Math.max(...moves));
  const [length, thickness] = end < 2 ? [a.width, a.height] : [a.height, a.width];
  const isLonger =
    moves[end] > Math.max(4, CRITICAL.barLength * length) && moves.every((move, n) => n === end || move <= 2);
  return isLonger && thickness >= 5 && thickness <= THICKEST && thickness < 2.5 * Math.max(length, length + moves[end])
    ? union(a, b)
    : undefined;
}

/** The rectangle of one colour around a point, if it is one and stands out on all sides. */
function fillAround(canvas: Canvas, side: Side, x: number, y: number, fill: number): Box | undefined {
  const area = canvas.areaOf(side);
  const isFill = (column: number, row: number): boolean =>
    colourDistance(colourOn(canvas, side, column, row), fill) <= SAME_FILL;
  if (!isFill(x, y)) return undefined;
  const reaches = (most: number): number[] =>
    WAYS.map(([dx, dy]) => {
      let steps = 0;
      while (steps < most && isFill(x + dx * (steps + 1), y + dy * (steps + 1))) steps++;
      return steps;
    });
  const near = reaches(THICKEST);
  if (Math.min(near[0] + near[1], near[2] + near[3]) >= THICKEST) return undefined;
  const [left, right, top, bottom] = near.includes(THICKEST) ? reaches(LONGEST) : near;
  const box = { x: x - left, y: y - top, width: left + right + 1, height: top + bottom + 1 };
  if (shareInside(box, grown(area, -2)) < 1) return undefined;
  const [middleX, middleY] = [box.x + (box.width >> 1), box.y + (box.height >> 1)];
  const outside = [
    [box.x - 3, middleY],
    [rightOf(box) + 2, middleY],
    [middleX, box.y - 3],
    [middleX, bottomOf(box) + 2],
  ];
  const standsOut = outside.every(
    ([column, row]) => colourDistance(colourOn(canvas, side, column, row), fill) > CRITICAL.contrast,
  );
  const isSolid = [0.2, 0.8].every((across) =>
    [0.2, 0.8].every((down) => isFill(box.x + across * (box.width - 1), box.y + down * (box.height - 1))),
  );
  return standsOut && isSolid ? box : undefined;
}
