// Finds the edges of the candidate's boxes in the original's pixels.
import { distance, parseColour, type Rgb } from '../../model/colours.js';
import type { Box, Point } from '../../model/geometry.js';
import { type Dom, edgeOf } from '../css/dom.js';
import type { BoxSide } from '../css/longhands.js';
import type { Sampler } from './ink.js';
import { sum } from './numbers.js';

/** The colours on the two sides of a line. */
interface Step {
  inside: Rgb;
  outside: Rgb;
  /** A few px further in and out, which tells the two sides of a line apart. */
  beyond: (Rgb | undefined)[];
  isInsideFlat: boolean;
  isOutsideFlat: boolean;
}

const SAMPLES = 16;
const MIN_STEP = 4;
/** How far from its expected place an edge is looked for, in px. */
const REACH = 160;
/** An edge with another colour on one side counts as this many px further away. */
const OTHER_COLOUR = 30;
const PICTURE = /^(img|video|canvas|iframe|input|textarea|select|button|hr)$/;

export function isPainted(dom: Dom, node: number): boolean {
  const style = dom.style(node);
  const hasBorder = (['top', 'right', 'bottom', 'left'] as const).some((side) => dom.px(node, `border-${side}-width`));
  const isFilled = style['background-image'] !== 'none' || parseColour(style['background-color'])?.alpha !== 0;
  return hasBorder || isFilled || PICTURE.test(dom.nodes[node].tag);
}

export function showsEdge(picture: Sampler, box: Box, side: BoxSide): boolean {
  return stepAt(picture, box, side, Math.round(edgeOf(box, side))) !== undefined;
}

/**
 * Where the original has the edge that the candidate shows at one side of `box`. `expected` is the place that the
 * content nearby suggests. Gives nothing for an edge that cannot be seen, or that the original lacks.
 */
export function findEdge(
  pictures: { original: Sampler; candidate: Sampler },
  box: Box,
  side: BoxSide,
  expected: Box,
): number | undefined {
  const own = stepAt(pictures.candidate, box, side, Math.round(edgeOf(box, side)));
  if (!own) return undefined;
  const start = Math.round(edgeOf(expected, side));
  let [best, least]: [number | undefined, number] = [undefined, REACH];
  for (let away = 0; away < least; away++) {
    for (const at of away === 0 ? [start] : [start - away, start + away]) {
      const step = stepAt(pictures.original, expected, side, at);
      if (!step || (own.isInsideFlat && !step.isInsideFlat) || (own.isOutsideFlat && !step.isOutsideFlat)) continue;
      const others =
        Number(distance(step.inside, own.inside) > (own.isInsideFlat ? 6 : 40)) +
        Number(distance(step.outside, own.outside) > (own.isOutsideFlat ? 6 : 40));
      // Two colours that are both near may be the other side of a line, so they must step the same way.
      const isNear = distance(step.inside, own.inside) < 16 && distance(step.outside, own.outside) < 16;
      const isAlike = others < 2 || (isNear && lightening(step) * lightening(own) > 0);
      const cost = away * (others > 0 ? 2 : 1) + (others > 0 ? OTHER_COLOUR : 0) + unlikeBeyond(step, own);
      // With another colour too, a line far from a small box is more likely something else's.
      const isTooFar =
        cost - away >= OTHER_COLOUR &&
        away > Math.max(3, (side === 'top' || side === 'bottom' ? box.height : box.width) / 4);
      if (isAlike && !isTooFar && cost < least) [best, least] = [at, cost];
    }
  }
  return best;
}

function unlikeBeyond({ beyond: a }: Step, { beyond: b, ...own }: Step): number {
  const isFlat = [own.isInsideFlat, own.isOutsideFlat];
  return sum([0, 1], (side) =>
    isFlat[side] && a[side] && b[side] ? Math.min(OTHER_COLOUR, 3 * distance(a[side], b[side])) : 0,
  );
}

function lightening({ inside, outside }: Step): number {
  return sum([0, 1, 2], (channel) => inside[channel] - outside[channel]);
}

/** Looks along the middle of a side, since corners may be round. One side must be flat, or any photo would have edges. */
function stepAt(picture: Sampler, box: Box, side: BoxSide, at: number): Step | undefined {
  const inward = side === 'top' || side === 'left' ? 0.5 : -0.5;
  const pointAt = (sample: number, depth: number): Point => {
    const along = 0.25 + (0.5 * (sample + 0.5)) / SAMPLES;
    const isLevel = side === 'top' || side === 'bottom';
    return isLevel ? { x: box.x + box.width * along, y: at + depth } : { x: at + depth, y: box.y + box.height * along };
  };
  const [insides, outsides]: Rgb[][] = [[], []];
  let misses = 0;
  for (let sample = 0; sample < SAMPLES; sample++) {
    const [inside, outside] = [inward, -inward].map((depth) => {
      const { x, y } = pointAt(sample, depth);
      return picture.at(x, y);
    });
    if (!inside || !outside) return undefined;
    if (distance(inside, outside) < MIN_STEP && ++misses > 1) return undefined;
    insides.push(inside);
    outsides.push(outside);
  }
  const [inside, outside] = [insides, outsides].map(
    (colours) => [0, 1, 2].map((channel) => sum(colours, (colour) => colour[channel]) / SAMPLES) as Rgb,
  );
  const beyond = [7 * inward, -7 * inward].map((depth) => pointAt(0, depth)).map(({ x, y }) => picture.at(x, y));
  const isInsideFlat = insides.every((colour) => distance(colour, inside) < MIN_STEP);
  const isOutsideFlat = outsides.every((colour) => distance(colour, outside) < MIN_STEP);
  return isInsideFlat || isOutsideFlat ? { inside, outside, beyond, isInsideFlat, isOutsideFlat } : undefined;
}
