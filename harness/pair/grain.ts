// How large a picture's details are, wherever they stand. That survives the shifts and restyling of a real candidate.
import type { Picture } from '../../renderers/renderer.js';
import type { Pixels } from '../model/pixels.js';

/** A rise or fall in brightness, of 255, that counts as an edge. */
const MIN_CONTRAST = 64;
/** Less from one pixel to the next is a gradient or noise. */
const MIN_STEP = 4;
const BINS_PER_OCTAVE = 8;
const OCTAVES = 12;
const MAX_LINES = 1200;
/** The share of distances that stand for a picture's finest detail, which is usually its smallest text. */
const FINEST = 0.05;
/** That distance in pixels. Body text gives 3.1 to 4.4 at 1×, and 5.2 to 7.4 at 2×; this is text of about 11 px. */
const LEGIBLE = 2.4;
const BODY_TEXT = 3;
/** Larger distances follow the layout more than the scale. */
const COMPARED = [0.05, 0.1, 0.25, 0.4];

/** The distances from each edge to the next of its direction, along rows and columns, as shares on a log scale. */
export type Grain = Float64Array;

const known = new WeakMap<Picture['decode'], Promise<Grain>>();

export function grainOfPicture({ decode }: Picture): Promise<Grain> {
  if (!known.has(decode)) known.set(decode, decode().then(grainOf));
  return known.get(decode) as Promise<Grain>;
}

/** Whether the picture, made `factor` times smaller, still shows its smallest text. */
export function isLegibleAt(grain: Grain, factor: number): boolean {
  return quantile(grain, FINEST) / factor >= LEGIBLE;
}

/** Whether its smallest text is then still of the size of body text. */
export function hasBodyTextAt(grain: Grain, factor: number): boolean {
  return quantile(grain, FINEST) / factor >= BODY_TEXT;
}

/** Whether it has details as fine as text at 1×. One without any details could be at any scale. */
export function couldBeAtOne(grain: Grain): boolean {
  return !isLegibleAt(grain, 2) || grain.every((share) => share === 0);
}

/** How much larger the details of `a` are than those of `b`: 1 is twice. Not finite where either has none. */
export function octavesBetween(a: Grain, b: Grain): number {
  return COMPARED.reduce((sum, share) => sum + Math.log2(quantile(a, share) / quantile(b, share)), 0) / COMPARED.length;
}

function grainOf({ data, width, height, channels }: Pixels): Grain {
  const bins = new Float64Array(BINS_PER_OCTAVE * OCTAVES + 2);
  const scan = (start: number, stride: number, length: number): void => {
    const last = [Number.NaN, Number.NaN];
    let [change, moment, before] = [0, 0, 0];
    for (let index = 0, at = start; index <= length; index++, at += stride) {
      const light = index < length ? (data[at] + 2 * data[at + 1] + data[at + 2]) >> 2 : before;
      const step = index > 0 ? light - before : 0;
      before = light;
      if (change !== 0 && step * Math.sign(change) < MIN_STEP) {
        if (Math.abs(change) >= MIN_CONTRAST) {
          const [direction, place] = [Number(change > 0), moment / change];
          if (place > last[direction]) count(bins, place - last[direction]);
          last[direction] = place;
        }
        change = moment = 0;
      }
      if (Math.abs(step) < MIN_STEP) continue;
      change += step;
      moment += step * index;
    }
  };
  const step = Math.ceil(Math.max(width, height) / MAX_LINES);
  for (let y = 0; y < height; y += step) scan(y * width * channels, channels, width);
  for (let x = 0; x < width; x += step) scan(x * channels, width * channels, height);
  const total = bins.reduce((sum, each) => sum + each);
  return total > 0 ? bins.map((each) => each / total) : bins;
}

function count(bins: Grain, distance: number): void {
  const place = BINS_PER_OCTAVE * Math.min(OCTAVES, Math.max(0, Math.log2(distance)));
  const bin = Math.floor(place);
  bins[bin] += bin + 1 - place;
  bins[bin + 1] += place - bin;
}

/** The distance in pixels that this share of them stays under. Infinite for a picture with no details. */
function quantile(grain: Grain, share: number): number {
  for (let bin = 0, sum = 0; bin < grain.length; sum += grain[bin++]) {
    if (sum + grain[bin] >= share) return 2 ** ((bin - 0.5 + (share - sum) / grain[bin]) / BINS_PER_OCTAVE);
  }
  return Number.POSITIVE_INFINITY;
}
