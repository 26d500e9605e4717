// Estimates the best value of a tunable from one small step, so that the search has few values to try.
import type { Readings } from '../../model/styles.js';
import { highest, penalty, sum, upperMedian } from '../causes/numbers.js';
import type { LayoutLoss } from './layout-loss.js';
import { type Option, roundValuesIn, roundValuesNear } from './round-values.js';
import type { Tunable } from './tunable.js';

/** The page under some settings: by view, what was read and each term's error. */
export interface SearchState {
  readings: Readings[];
  errors: number[][];
}

/**
 * What one step of a tunable from `value` did. Layout is nearly linear in a length, so that tells what any value would
 * do.
 */
export interface Probe {
  value: number;
  isChosen: boolean;
  slopes: { view: number; weight: number; error: number; slope: number }[];
  /** The shifts that give text which wraps otherwise the room that it has in the original. */
  wraps: { view: number; ends: number[] }[];
}

/** How much wider than its longest line a box of text may be, in px. */
const WRAP_ROOM = 56;

/** Undefined where the step changed nothing. */
export function slopesOf(
  losses: LayoutLoss[],
  before: SearchState,
  after: SearchState,
  step: number,
  counted: RegExp,
): Pick<Probe, 'slopes' | 'wraps'> | undefined {
  const slopes = losses.flatMap(({ terms }, view) =>
    terms.flatMap(({ weight, about }, at) => {
      if (!counted.test(about)) return [];
      const [error, change] = [before.errors[view][at], after.errors[view][at] - before.errors[view][at]];
      return Math.abs(change) > 0.05 ? { view, weight, error, slope: change / step } : [];
    }),
  );
  const wraps = losses.flatMap(({ rewraps, terms }, view) =>
    rewraps.flatMap(({ node, least, exact, widthIn }) => {
      const width = widthIn(before.readings[view]);
      const slope = (widthIn(after.readings[view]) - width) / step;
      const isWrong = terms.some(
        ({ about, nodes }, at) => about === 'sideways' && nodes[0] === node && Math.abs(before.errors[view][at]) > 8,
      );
      if (!isWrong || Math.abs(slope * step) < 0.1) return [];
      const ends = exact === undefined ? [least, least + WRAP_ROOM] : [exact - 1, exact + 1];
      return { view, ends: ends.map((end) => (end - width) / slope).sort((a, b) => a - b) };
    }),
  );
  return slopes.length + wraps.length > 0 ? { slopes, wraps } : undefined;
}

/**
 * The values to try for some of the views, and the most loss that one is expected to remove there. Less than `least` is
 * not worth a trial.
 */
export function estimatesOf(
  tunable: Tunable,
  probe: Probe,
  views: boolean[],
  least: number,
): { gain: number; options: Option[] } {
  const slopes = probe.slopes.filter(({ view }) => views[view]);
  const gainOf = (shift: number): number =>
    sum(slopes, ({ weight, error, slope }) => weight * (penalty(error) - penalty(error + slope * shift)));
  const shifts = slopes
    .filter(({ error }) => Math.abs(error) >= (probe.isChosen ? 0.3 : 0.7))
    .map(({ error, slope }) => -error / slope);
  const spread = shifts.sort((a, b) => a - b).filter((_, index) => index % Math.ceil(shifts.length / 40) === 0);
  const shift = highest(spread, gainOf) ?? 0;
  const gain = Math.max(0, gainOf(shift));
  const px = /font-size|letter-spacing/.test(tunable.longhand) ? 0.5 : 1.5;
  const reach = Math.max(px / (tunable.number?.px ?? 1), Math.abs(shift) / 12);
  const near = gain < least ? [] : roundValuesNear(tunable, probe.value + shift, reach);
  return { gain, options: [...near, ...wrapEstimates(tunable, probe, views)] };
}

function wrapEstimates(tunable: Tunable, { wraps, value }: Probe, views: boolean[]): Option[] {
  const ranges = wraps.filter(({ view }) => views[view]).map(({ ends }) => ends.map((end) => value + end));
  if (ranges.length === 0) return [];
  const usual = [0, 1].map((end) => upperMedian(ranges.map((ends) => ends[end])));
  // Every block must have room for its longest line.
  const shared = [Math.max(...ranges.map(([from]) => from)), Math.min(...ranges.map(([, to]) => to))];
  return roundValuesIn(tunable, shared[0] <= shared[1] ? shared : usual, 8);
}
