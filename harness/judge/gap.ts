import type { HoldoutFigures, HoldoutTotals, Result } from '../model/results.js';
import { roundedUp } from './regression.js';

/** Held-out examples are other examples, so their mean differs by chance as well. */
const CHANCE = { points: 1, share: 0.5, failures: 0.25 };

/** Sets the held-out views against the visible ones of the same suites. */
export function totalsOf(heldOut: Result[], visible: Result[], looks: number): HoldoutTotals {
  const inSuite = (results: Result[], name: string): Result[] => results.filter(({ suite }) => suite === name);
  const names = [...new Set(heldOut.map(({ suite }) => suite))];
  const suites = names.map((name) => {
    const [hidden, all] = [inSuite(heldOut, name), inSuite(visible, name)];
    const seen = all.filter(({ state }) => hidden.some((each) => each.state === state));
    // Some states are held out more often than others, so each view is set against those of its own.
    const counterparts = hidden.flatMap(({ score, state }) =>
      score === null ? [] : (meanOf(scoresOf(seen.filter((each) => each.state === state))) ?? []),
    );
    const figures = figuresOf(hidden, meanOf(counterparts) ?? meanOf(scoresOf(seen)));
    return [name, { ...figures, overfitted: suggestsOverfitting(figures, hidden, seen) }] as const;
  });
  // Each suite weighs the same on both sides, or an easy suite with many visible views would make a gap of its own.
  const counterparts = suites.flatMap(([name, { visibleMean }]) =>
    visibleMean === null ? [] : scoresOf(inSuite(heldOut, name)).map(() => visibleMean),
  );
  return {
    ...figuresOf(heldOut, meanOf(counterparts)),
    overfitted: suites.some(([, { overfitted }]) => overfitted),
    looks,
    suites: Object.fromEntries(suites),
  };
}

function figuresOf(results: Result[], visibleMean: number | null): Omit<HoldoutFigures, 'overfitted'> {
  const mean = meanOf(scoresOf(results));
  return {
    views: results.length,
    passed: results.filter(({ status }) => status === 'pass').length,
    unmeasured: results.filter(({ score }) => score === null).length,
    mean,
    visibleMean,
    gap: mean === null || visibleMean === null ? null : Number((mean - visibleMean).toFixed(2)),
  };
}

function suggestsOverfitting(figures: Omit<HoldoutFigures, 'overfitted'>, hidden: Result[], seen: Result[]): boolean {
  const { gap, visibleMean } = figures;
  if (visibleMean === null) return false;
  if (gap !== null && gap > Math.max(CHANCE.points, visibleMean * CHANCE.share)) return true;
  const failing = (results: Result[]): number =>
    results.filter(({ status }) => status === 'fail').length / results.length;
  const crashing = (results: Result[]): number =>
    results.filter(({ fault }) => fault === 'candidate').length / results.length;
  return (failing(seen) === 0 && failing(hidden) > 0) || crashing(hidden) - crashing(seen) > CHANCE.failures;
}

function scoresOf(results: Result[]): number[] {
  return results.flatMap(({ score }) => score ?? []);
}

function meanOf(scores: number[]): number | null {
  if (scores.length === 0) return null;
  return roundedUp(scores.reduce((sum, score) => sum + score, 0) / scores.length);
}
