import { distanceBetween } from '../../../model/boxes.js';
import { distance, hexOf, type Rgb } from '../../../model/colours.js';
import type { Box, Point } from '../../../model/geometry.js';
import { explainsFill, withHexColours } from '../boxes.js';
import { isPainted } from '../edges.js';
import { type Detector, propertyFinding } from '../finding.js';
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

export const gradient: Detector = {
  find({ evidence, boxes }) {
    const { dom, original, pictures } = evidence;
    return boxes.flatMap((pair) => {
      const { node, counterpart, found: box, wanted: place, isSeen } = pair;
      const image = dom.style(node)['background-image'];
      const covers = dom.inside(node).flatMap((each) => (isPainted(dom, each) ? dom.nodes[each] : []));
      const spots = RING.filter(
        (spot) => !covers.some((cover) => distanceBetween({ ...pointIn(box, spot), width: 0, height: 0 }, cover) < 2),
      );
      const [own, other] = [coloursAt(pictures.candidate, box, spots), coloursAt(pictures.original, place, spots)];
      if (!own || !other || own.filter((colour, at) => distance(colour, other[at]) > EVEN).length < spots.length / 4)
        return [];
      const read = counterpart === undefined ? undefined : original?.style(counterpart)['background-image'];
      const isPlain = own.every((colour) => distance(colour, own[0]) <= EVEN);
      const value = read ?? (isSeen && (isPlain || image !== 'none') ? fitOf(spots, other, place) : undefined);
      if (value === undefined || value === image || (value + image).includes('url(')) return [];
      const [found, wanted] = [image, value].map(withHexColours);
      const said = (css: string, ring: Rgb[]): string => (css === 'none' ? `plain ${hexOf(ring[0])}` : css);
      return propertyFinding(evidence, ['gradient', node, 'background-image'], {
        found,
        wanted,
        say: (subjects) =>
          `The background of ${subjects} is ${said(found, own)}, and should be ${read || wanted === 'none' ? '' : 'about '}${said(wanted, other)}`,
        explains: explainsFill(evidence, pair),
      });
    });
  },
};

function pointIn({ x, y, width, height }: Box, [u, v]: number[]): Point {
  return { x: x + width / 2 + u * (width / 2 - INSET), y: y + height / 2 + v * (height / 2 - INSET) };
}

function coloursAt(picture: Sampler, box: Box, spots: number[][]): Rgb[] | undefined {
  const colours = spots.map((spot) => pointIn(box, spot)).map(({ x, y }) => picture.at(x, y));
  const isEnough = spots.length >= RING.length / 2 && Math.min(box.width, box.height) > 4 * INSET;
  return isEnough && colours.every((colour) => colour !== undefined) ? colours : undefined;
}

/** No gradient, or the straight one of two colours that gives all spots. */
function fitOf(spots: number[][], colours: Rgb[], { width, height }: Box): string | undefined {
  if (colours.every((colour) => distance(colour, colours[0]) <= EVEN)) return 'none';
  const middle = [0, 1].map((axis) => sum(spots, (spot) => spot[axis]) / spots.length);
  const channels = (weightOf: (spot: number[]) => number): Rgb => {
    const total = sum(spots, (spot) => weightOf(spot) ** 2);
    return [0, 1, 2].map(
      (channel) => sum(spots.entries(), ([at, spot]) => weightOf(spot) * colours[at][channel]) / total,
    ) as Rgb;
  };
  const [mean, across, down] = [
    channels(() => 1),
    channels(([u]) => u - middle[0]),
    channels(([, v]) => v - middle[1]),
  ];
  const drawn = (u: number, v: number): Rgb =>
    mean.map((level, at) => level + (u - middle[0]) * across[at] + (v - middle[1]) * down[at]) as Rgb;
  if (spots.some(([u, v], at) => distance(drawn(u, v), colours[at]) > EVEN)) return undefined;
  const [x, y] = [across, down].map((slope) => 2 * distance(slope, [0, 0, 0]));
  if (x + y < LEAST_RANGE) return undefined;
  const sign = Math.sign(sum([0, 1, 2], (at) => across[at] * down[at])) || 1;
  const [u, v] = [x * 4 < y ? 0 : y * 4 < x ? 1 : sign, y * 4 < x ? 0 : 1];
  const [right, bottom] = [u / (1 - (2 * INSET) / width), v / (1 - (2 * INSET) / height)];
  const direction = ['to', v && 'bottom', u && (u > 0 ? 'right' : 'left')].filter(Boolean).join(' ');
  return `linear-gradient(${direction}, ${hexOf(drawn(-right, -bottom))}, ${hexOf(drawn(right, bottom))})`;
}
