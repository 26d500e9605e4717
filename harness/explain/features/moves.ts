// Where a candidate that knows its elements has put a shape that is out of place. Pixels alone take that for a loss.
import { distanceBetween } from '../../model/boxes.js';
import { distance } from '../../model/colours.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { ElementBox } from '../../model/layout.js';
import type { Pictures } from '../causes/evidence.js';
import { highest } from '../causes/numbers.js';

/** In px: what rounding and an outline may change of a box, and how far a shape is looked for. */
const [SAME, FARTHEST] = [2.5, 200];
const MOST_TRIED = 12;
/** Points to a side at which two boxes are compared, the levels by which they may differ, and the share that must agree. */
const [POINTS, LEVELS, AGREEING] = [7, 6, 0.6];

/** By shape: the box of an element that looks like it, is as wide or as high, and stands for no other shape. */
export function movedShapes(shapes: ElementBox[], elements: Box[], pictures: Pictures): Map<number, Box> {
  const isOnPage = (box: Box): boolean =>
    pictures.candidate.at(Math.max(0, box.x), Math.max(0, box.y)) !== undefined && box.width + box.height < 1e5;
  const [wanted, found] = [Grid.of<Box>(shapes), Grid.of(elements.filter(isOnPage))];
  const hasSameBox = (box: Box, others: Grid<Box>): boolean =>
    others
      .near({ ...box, width: 0, height: 0 }, SAME)
      .some((other) => SIDES.every((side) => Math.abs(other[side] - box[side]) <= SAME));
  const unmatched = Grid.of(elements.filter((box) => isOnPage(box) && !hasSameBox(box, wanted)));
  const moves = new Map<number, Box>();
  for (const [index, shape] of shapes.entries()) {
    if (
      index === 0 ||
      shape.source?.isClear ||
      Math.min(shape.width, shape.height) < 4 * SAME ||
      hasSameBox(shape, found)
    )
      continue;
    const sidesKept = (box: Box): number =>
      Number(Math.abs(box.width - shape.width) <= SAME) + Number(Math.abs(box.height - shape.height) <= SAME);
    const away = (box: Box): number =>
      distanceBetween({ ...box, width: 0, height: 0 }, { ...shape, width: 0, height: 0 });
    const near = unmatched.near(shape, FARTHEST).filter((box) => sidesKept(box) > 0 && isAboutAsLarge(box, shape));
    const alike = near
      .sort((a, b) => away(a) - away(b))
      .slice(0, MOST_TRIED)
      .filter((box) => looksAlike(shape, box, pictures));
    const best = highest(alike, (box) => FARTHEST * sidesKept(box) - away(box));
    if (best) moves.set(index, best);
  }
  return moves;
}

const SIDES = ['x', 'y', 'width', 'height'] as const;

const isAboutAsLarge = (a: Box, b: Box): boolean =>
  Math.abs(Math.log((a.width * a.height) / (b.width * b.height))) < 0.5;

function looksAlike(shape: Box, box: Box, { original, candidate }: Pictures): boolean {
  const shares = Array.from({ length: POINTS }, (_, index) => (index + 0.2) / (POINTS - 0.6));
  const agreeing = shares.flatMap((x) =>
    shares.filter((y) => {
      const wanted = original.at(shape.x + x * shape.width, shape.y + y * shape.height);
      const found = candidate.at(box.x + x * box.width, box.y + y * box.height);
      return wanted && found && distance(wanted, found) <= LEVELS;
    }),
  );
  return agreeing.length >= AGREEING * POINTS ** 2;
}
