// What a state does to the pixels of one area. A hover's shadow or a darker hairline is too slight for the score of a page.
import type { Pixels } from '../../model/pixels.js';

/** One side's area, at rest and in the state. All have three channels and one size. */
export type Transition = Record<'before' | 'after', Pixels>;

export interface Effect {
  /** How many pixels change, and the sum of their levels. */
  count: number;
  amount: number;
  /** The most telling pair of colours, as 0xrrggbb, and how far apart they are. */
  from: number;
  to: number;
  levels: number;
}

export interface Mismatch {
  /** From 0 to 1: how much of the change is on one side only. */
  share: number;
  /** Each side's colour at rest and in the state, where they part most. */
  original: [number, number];
  candidate: [number, number];
  levels: number;
}

const MOST_SAMPLES = 20_000;
/** In px. Changes are compared as means over this radius, so that a shift of a px is little. */
const BLUR = 3;
/** In px. A fault at rest explains a difference this far from it, as a ring follows a box that is too wide. */
const REACH = 6;

const colourAt = ({ data }: Pixels, at: number): number =>
  (data[3 * at] << 16) | (data[3 * at + 1] << 8) | data[3 * at + 2];

export function levelsAt({ data: a }: Pixels, { data: b }: Pixels, pixel: number): number {
  const at = 3 * pixel;
  return Math.max(Math.abs(a[at] - b[at]), Math.abs(a[at + 1] - b[at + 1]), Math.abs(a[at + 2] - b[at + 2]));
}

/** Changes of up to `tolerance` levels are none. */
export function effectOf({ before, after }: Transition, tolerance: number): Effect {
  const pixels = before.width * before.height;
  const every = Math.ceil(pixels / MOST_SAMPLES);
  const tally = new PairTally();
  let [count, amount] = [0, 0];
  for (let at = 0; at < pixels; at++) {
    const levels = levelsAt(before, after, at);
    if (levels <= tolerance) continue;
    amount += levels;
    if (count++ % every === 0) tally.add(colourAt(before, at), colourAt(after, at), levels, at);
  }
  const at = tally.heaviest ?? 0;
  return { count, amount, from: colourAt(before, at), to: colourAt(after, at), levels: levelsAt(before, after, at) };
}

/** Finds the pair of colours that weighs most. The blends at an edge are all different, so they never do. */
class PairTally {
  /** A pixel that has it. */
  heaviest?: number;
  private most = 0;
  private readonly weights = new Map<number, number>();

  add(a: number, b: number, weight: number, pixel: number): void {
    const sum = (this.weights.get(a * 2 ** 24 + b) ?? 0) + weight;
    this.weights.set(a * 2 ** 24 + b, sum);
    if (sum > this.most) [this.most, this.heaviest] = [sum, pixel];
  }
}

export function mismatchOf(original: Transition, candidate: Transition, scale: number): Mismatch {
  const { width, height } = original.before;
  const [blur, reach] = [BLUR, REACH].map((px) => Math.round(px * scale));
  const [wanted, found, atRest] = [
    [original.after, original.before],
    [candidate.after, candidate.before],
    [candidate.before, original.before],
  ].map(([a, b]) =>
    [0, 1, 2].map((channel) => {
      const plane = Float32Array.from(
        { length: width * height },
        (_, at) => a.data[3 * at + channel] - b.data[3 * at + channel],
      );
      return filtered(plane, width, blur, (sum, value) => sum + value / (2 * blur + 1));
    }),
  );
  const largest = (inChannel: (channel: number) => number): number =>
    Math.max(Math.abs(inChannel(0)), Math.abs(inChannel(1)), Math.abs(inChannel(2)));
  const excused = filtered(
    atRest[0].map((_, at) => largest((channel) => atRest[channel][at])),
    width,
    reach,
    Math.max,
  );
  const tally = new PairTally();
  let [all, wrong] = [0, 0];
  for (let at = 0; at < width * height; at++) {
    all += Math.max(
      largest((channel) => wanted[channel][at]),
      largest((channel) => found[channel][at]),
    );
    const apart = largest((channel) => wanted[channel][at] - found[channel][at]) - excused[at];
    if (apart <= 0) continue;
    wrong += apart;
    const gained = levelsAt(original.after, candidate.after, at) - levelsAt(original.before, candidate.before, at);
    if (gained > 0) tally.add(colourAt(original.after, at), colourAt(candidate.after, at), gained, at);
  }
  const worst = tally.heaviest ?? 0;
  const coloursOf = ({ before, after }: Transition): [number, number] => [
    colourAt(before, worst),
    colourAt(after, worst),
  ];
  return {
    share: tally.heaviest === undefined ? 0 : Math.min(1, wrong / all),
    original: coloursOf(original),
    candidate: coloursOf(candidate),
    levels: levelsAt(original.after, candidate.after, worst),
  };
}

/** Folds the values within `radius` of each, across and then down. */
function filtered(
  plane: Float32Array,
  width: number,
  radius: number,
  fold: (sofar: number, value: number) => number,
): Float32Array {
  const height = plane.length / width;
  const pass = (source: Float32Array, step: number, placeOf: (at: number) => number, length: number): Float32Array =>
    source.map((_, at) => {
      const place = placeOf(at);
      let result = 0;
      for (let by = Math.max(-radius, -place); by <= Math.min(radius, length - 1 - place); by++)
        result = fold(result, source[at + by * step]);
      return result;
    });
  return pass(
    pass(plane, 1, (at) => at % width, width),
    width,
    (at) => Math.floor(at / width),
    height,
  );
}
