import { grown, shareInside } from '../../../model/boxes.js';
import { distance, mixed, parseColour, type Rgb } from '../../../model/colours.js';
import type { Box, Point } from '../../../model/geometry.js';
import { SIDES } from '../../css/longhands.js';
import { explainsOutline, type PaintedBoxPair, pointAt, withHexColours } from '../boxes.js';
import type { PageEvidence } from '../evidence.js';
import { type Detector, propertyFinding, sentence, spaced } from '../finding.js';
import { highest, rounded, sum, upperMedian } from '../numbers.js';

interface Shape extends Point {
  blur: number;
  spread: number;
}

/** A point outside the original's box: its colour, and what the candidate has there without its own shadow. */
interface Sample {
  at: Point;
  seen: Rgb;
  own: Rgb;
  ground: Rgb;
}

const REACH = 56;
const DEPTHS = [1, 2, 3, 4, 6, 8, 11, 15, 20, 26, 34];
const ALTERNATIVES = [0, 1, 2, 4, 6, 8, 10, 12, 16, 20, 25].flatMap((y) =>
  [2, 3, 4, 6, 8, 10, 12, 15, 16, 20, 24, 30, 40, 50].flatMap((blur) =>
    [0, -Math.round(blur / 5)].map((spread) => ({ x: 0, y, blur, spread })),
  ),
);
const COARSE = ALTERNATIVES.filter(
  ({ y, blur, spread }) => [0, 2, 8, 16].includes(y) && [3, 8, 20, 40].includes(blur) && spread === 0,
);
/** In levels: more is something else than a shadow, such as a neighbour. */
const OUTLIER = 24;

export const shadow: Detector = {
  reads: ['box-shadow'],
  find({ evidence, boxes }) {
    const { dom, original, owners } = evidence;
    const costly = [...owners.keys()].flatMap(({ cost, candidate, original }) =>
      cost.style + cost.lost + cost.added > 0 && (candidate ?? original).kind !== 'word' ? (candidate ?? original) : [],
    );
    return boxes.flatMap((pair) => {
      const { node, counterpart, found: box } = pair;
      const own = dom.style(node)['box-shadow'];
      const read = counterpart === undefined ? undefined : original?.style(counterpart)['box-shadow'];
      const isAround = (piece: Box): boolean =>
        shareInside(piece, grown(box, REACH)) > 0.8 && shareInside(piece, box) < 1;
      if (read === own || !costly.some(isAround)) return [];
      const samples = samplesOf(evidence, pair, own);
      const error = errorOf(samples, (sample) => sample.own);
      const value = samples.length < DEPTHS.length || error < 1 ? undefined : (read ?? fitOf(samples, pair.wanted));
      if (value === undefined) return [];
      const [found, wanted] = [own, value].map(shortened);
      if (found === wanted) return [];
      const should = wanted === 'none' ? wanted : `${read ? '' : 'about '}${spaced(wanted)}`;
      return propertyFinding(evidence, ['shadow', node, 'box-shadow'], {
        found,
        wanted,
        say: sentence(
          'has',
          `${found === 'none' ? 'no shadow' : `the shadow ${spaced(found)}`}, and should have ${should}`,
        ),
        explains: explainsOutline(evidence, pair, REACH),
      });
    });
  },
};

function layersOf(css: string): (Shape & { rgb: Rgb; alpha: number; text: string; isInset: boolean })[] {
  return [...css.matchAll(/(rgba?\(.*?\)) (\S+)px (\S+)px (\S+)px (\S+)px( inset)?/g)].flatMap(
    ([, written, ...lengths]) => {
      const colour = parseColour(written);
      const [x, y, blur, spread] = lengths.map(Number);
      const sizes = [x, y, blur, ...(spread ? [spread] : [])].map((length) => (length ? `${length}px` : 0));
      const text = `${sizes.join(' ')} ${withHexColours(written)}${lengths[4] ?? ''}`;
      return colour?.alpha && (x || y || blur || spread)
        ? { x, y, blur, spread, ...colour, text, isInset: Boolean(lengths[4]) }
        : [];
    },
  );
}

/** As people write it, and without the empty layers that frameworks add. */
function shortened(css: string): string {
  return (
    layersOf(css)
      .map(({ text }) => text)
      .join(', ') || 'none'
  );
}

/** How much of a shadow's colour falls on a point: a box, blurred by a Gaussian of half the blur radius. */
function coverOf({ x, y, blur, spread }: Shape, box: Box, at: Point): number {
  const below = (length: number): number => 1 / (1 + Math.exp((-1.7 * length) / Math.max(0.2, blur / 2)));
  const within = (from: number, length: number): number => below(from + spread) - below(from - length - spread);
  return within(at.x - box.x - x, box.width) * within(at.y - box.y - y, box.height);
}

function samplesOf({ pictures }: PageEvidence, { found, wanted }: PaintedBoxPair, css: string): Sample[] {
  const layers = layersOf(css).filter(({ isInset }) => !isInset);
  const places = SIDES.flatMap((side) =>
    DEPTHS.flatMap((depth) => [0.35, 0.5, 0.65].map((along) => ({ side, depth, along }))),
  );
  return places.flatMap(({ side, depth, along }) => {
    const [from, at] = [found, wanted].map((box) => pointAt(box, side, -depth, along));
    const [own, seen] = [pictures.candidate.at(from.x, from.y), pictures.original.at(at.x, at.y)];
    if (!own || !seen) return [];
    const covers = layers.map((layer) => Math.min(0.9, layer.alpha * coverOf(layer, found, from)));
    // Where its own shadow does not show, a neighbour lies over it.
    if (covers.some((cover) => cover > 0.05) && distance(own, seen) === 0) return [];
    const ground = layers.reduce((colour, { rgb }, index) => mixed(rgb, colour, 1 / (1 - covers[index])), own);
    return { at, seen, own, ground };
  });
}

function errorOf(samples: Sample[], drawn: (sample: Sample) => Rgb): number {
  return sum(samples, (sample) => Math.min(OUTLIER, distance(drawn(sample), sample.seen)) ** 2) / samples.length;
}

/** No shadow, or the one that gives what the original shows around the box. */
function fitOf(samples: Sample[], box: Box): string | undefined {
  // The simplest other explanation is a background of another colour.
  const shade = [0, 1, 2].map((at) => upperMedian(samples.map(({ seen, own }) => seen[at] - own[at])));
  const before = Math.min(
    errorOf(samples, ({ own }) => own),
    errorOf(samples, ({ own }) => own.map((level, at) => level + shade[at]) as Rgb),
  );
  if (before < 1) return undefined;
  const isGood = (error: number): boolean => error < 0.15 * before;
  if (isGood(errorOf(samples, ({ ground }) => ground))) return 'none';
  // Most boxes have no shadow to find, and a few coarse trials show that.
  if (!COARSE.some((shape) => fitWith(shape).error < 0.6 * before)) return undefined;
  function fitWith(shape: Shape) {
    const covers = new Map(samples.map((sample) => [sample, coverOf(shape, box, sample.at)]));
    const meanOf = (of: (sample: Sample) => number, power: number): number =>
      sum(covers, ([sample, cover]) => cover * of(sample)) / sum(covers.values(), (cover) => cover ** power);
    const tint = [0, 1, 2].map((channel) => meanOf(({ seen, ground }) => seen[channel] - ground[channel], 2));
    const drawn = (sample: Sample): Rgb =>
      sample.ground.map((level, at) => level + tint[at] * (covers.get(sample) as number)) as Rgb;
    return { shape, tint, meanOf, error: errorOf(samples, drawn) };
  }
  const fits = ALTERNATIVES.map(fitWith);
  const { shape, tint, meanOf, error } = highest(fits, (fit) => -fit.error) as (typeof fits)[number];
  const ground = [0, 1, 2].map((channel) => meanOf((sample) => sample.ground[channel], 1));
  // Of all colours that tint the ground so, the strongest.
  const alpha = Math.max(...tint.map((by, at) => Math.abs(by) / Math.max(1, by < 0 ? ground[at] : 255 - ground[at])));
  if (!isGood(error) || alpha > 1.05) return undefined;
  const rgb = ground.map((level, at) => Math.max(0, Math.round(level + tint[at] / alpha)));
  const colour = Math.max(...rgb) < 32 ? [0, 0, 0] : rgb;
  return `rgba(${colour.join(', ')}, ${rounded(Math.min(1, alpha))}) 0px ${shape.y}px ${shape.blur}px ${shape.spread}px`;
}
