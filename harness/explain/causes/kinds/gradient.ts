import { distance, hexOf, type Rgb } from '../../../model/colours.js';
import type { Box } from '../../../model/geometry.js';
import { paints, withHexColours } from '../boxes.js';
import { type Kind, propertyFinding } from '../finding.js';
import type { Sampler } from '../ink.js';
import { sum } from '../numbers.js';

/** Round the inside of a box, where its content seldom is. From -1 to 1 on each axis, and without the corners. */
const RING = [-0.6, -0.3, 0, 0.3, 0.6].flatMap((along) =>
  [-1, 1].flatMap((side) => [
    [along, side],
    [side, along],
  ]),
);
const INSET = 4;
/** In levels. */
const [EVEN, LEAST_RANGE] = [4, 10];

export const gradient: Kind = {
  find({ evidence, boxes }) {
    const { dom, original, pictures } = evidence;
    return boxes.flatMap((pair) => {
      const { node, twin, found: box, wanted: place, isSeen } = pair;
      const image = dom.style(node)['background-image'];
      const [own, other] = [ringOf(pictures.candidate, box), ringOf(pictures.original, place)];
      if (!own || !other || own.filter((colour, at) => distance(colour, other[at]) > EVEN).length < RING.length / 4)
        return [];
      const read = twin === undefined ? undefined : original?.style(twin)['background-image'];
      const isPlain = own.every((colour) => distance(colour, own[0]) <= EVEN);
      const value = read ?? (isSeen && (isPlain || image !== 'none') ? fitOf(other, place) : undefined);
      if (value === undefined || value === image || (value + image).includes('url(')) return [];
      const [found, wanted] = [image, value].map(withHexColours);
      const said = (css: string, ring: Rgb[]): string => (css === 'none' ? `plain ${hexOf(ring[0])}` : css);
      return propertyFinding(evidence, ['gradient', node, 'background-image'], {
        found,
        wanted,
        say: (subjects) =>
          `The background of ${subjects} is ${said(found, own)}, and should be ${read || wanted === 'none' ? '' : 'about '}${said(wanted, other)}`,
        explains: paints(evidence, pair),
      });
    });
  },
};

function ringOf(picture: Sampler, { x, y, width, height }: Box): Rgb[] | undefined {
  const ring = RING.flatMap(([u, v]): Rgb[] => {
    const colour = picture.at(x + width / 2 + u * (width / 2 - INSET), y + height / 2 + v * (height / 2 - INSET));
    return colour ? [colour] : [];
  });
  return ring.length === RING.length && Math.min(width, height) > 4 * INSET ? ring : undefined;
}

/** No gradient, or the straight one of two colours that gives the whole ring. */
function fitOf(ring: Rgb[], { width, height }: Box): string | undefined {
  if (ring.every((colour) => distance(colour, ring[0]) <= EVEN)) return 'none';
  const channels = (weightOf: (point: number[]) => number): Rgb => {
    const total = sum(RING, (point) => weightOf(point) ** 2);
    return [0, 1, 2].map(
      (channel) => sum(RING.entries(), ([at, point]) => weightOf(point) * ring[at][channel]) / total,
    ) as Rgb;
  };
  const [mean, across, down] = [channels(() => 1), channels(([u]) => u), channels(([, v]) => v)];
  const drawn = (u: number, v: number): Rgb => mean.map((level, at) => level + u * across[at] + v * down[at]) as Rgb;
  if (RING.some(([u, v], at) => distance(drawn(u, v), ring[at]) > EVEN)) return undefined;
  const [x, y] = [across, down].map((slope) => 2 * distance(slope, [0, 0, 0]));
  if (x + y < LEAST_RANGE) return undefined;
  const sign = Math.sign(sum([0, 1, 2], (at) => across[at] * down[at])) || 1;
  const [u, v] = [x * 4 < y ? 0 : y * 4 < x ? 1 : sign, y * 4 < x ? 0 : 1];
  const [right, bottom] = [u / (1 - (2 * INSET) / width), v / (1 - (2 * INSET) / height)];
  const direction = ['to', v && 'bottom', u && (u > 0 ? 'right' : 'left')].filter(Boolean).join(' ');
  return `linear-gradient(${direction}, ${hexOf(drawn(-right, -bottom))}, ${hexOf(drawn(right, bottom))})`;
}
