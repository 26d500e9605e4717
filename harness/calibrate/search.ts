import { failureOf } from '../judge/verdict.js';
import { DEFAULT_PASS } from '../plan/settings.js';
import { DEFAULT_TOLERANCE } from '../score/index.js';
import { digestOfData } from '../system/digest.js';
import type { Fixture, Proposal, Separation, Trial } from './types.js';

/** A lower score than this is taken for it, so that the middle of the margin is not 0. */
const NOISE = 0.25;
/** Other tolerances must widen the margin by this share, or new ceilings for every view are not worth it. */
const LEAST_GAIN = 0.15;

/** A fixture as one trial scored it. */
export type ScoredFixture = Pick<
  Fixture,
  'name' | 'id' | 'expects' | 'score' | 'regions' | 'criticalDefects' | 'below'
> & {
  failOnCriticalDefects: boolean;
  /** Whether a region lies on the fault, where its place is known. */
  isLocated: boolean;
  /** Whether its regions are specks that would fail no run. */
  hasOnlySpecks?: boolean;
};

/** The defaults, and one step to either side for each tolerance. */
export function trialsAround(own: Trial): Trial[] {
  const { shift, colour, edge } = DEFAULT_TOLERANCE;
  const steps = [
    {},
    { colour: colour / 2 },
    { colour: colour * 2 },
    { colour: colour * 4 },
    { edge: Number((edge * 0.75).toFixed(2)) },
    { edge: Number((edge * 1.5).toFixed(2)) },
    { shift: shift * 2 },
    { shift: shift * 2, colour: colour * 2, edge: Number((edge * 1.5).toFixed(2)) },
  ];
  const trials = steps.map((step): Trial => ({ metric: 'content', tolerance: { ...DEFAULT_TOLERANCE, ...step } }));
  return [...new Map([own, ...trials].map((trial) => [digestOfData(trial), trial])).values()];
}

export function holdsAt(scored: ScoredFixture, pass: number): boolean {
  const { expects, score, regions, below = 0, isLocated, hasOnlySpecks, failOnCriticalDefects } = scored;
  // Without "maxRegions", which at 0 would fail every fault, and hide what is wrong with the other settings.
  const passes = !failureOf(scored, { pass, failOnCriticalDefects });
  if (expects === 'match') return passes && (regions === 0 || hasOnlySpecks === true);
  if (expects === 'rank') return score < below;
  return expects === 'region' ? isLocated : !passes;
}

export function separationOf(scored: Pick<Fixture, 'name' | 'id' | 'expects' | 'score'>[]): Separation {
  const extreme = (expects: ScoredFixture['expects'], sign: number): Separation['bestBad'] => {
    const [first] = scored.filter((each) => each.expects === expects).sort((a, b) => sign * (a.score - b.score));
    return first && { name: first.name, id: first.id, score: first.score };
  };
  const [worstAcceptable, bestBad] = [extreme('match', -1), extreme('fail', 1)];
  const margin = worstAcceptable && bestBad ? Number((bestBad.score - worstAcceptable.score).toFixed(2)) : null;
  return { worstAcceptable, bestBad, margin };
}

/** Of the trials under which every fixture can hold, the one with the widest margin. The first is the config's own. */
export function bestOf(trials: { trial: Trial; scored: ScoredFixture[] }[], ownPass: number): Proposal | undefined {
  const fitting = trials.flatMap(({ trial, scored }) => {
    const { worstAcceptable, bestBad, margin } = separationOf(scored);
    if (!worstAcceptable || !bestBad || !margin) return [];
    const pass = lineBetween(worstAcceptable.score, bestBad.score, ownPass);
    return scored.every((each) => holdsAt(each, pass))
      ? [{ ...trial, pass, margin, isOwn: trial === trials[0].trial }]
      : [];
  });
  if (fitting.length === 0) return undefined;
  const { isOwn, ...best } = fitting.reduce((a, b) => (b.margin > a.margin * (1 + LEAST_GAIN) ? b : a));
  return { ...best, state: isOwn && best.pass === ownPass ? 'current' : 'proposed' };
}

/**
 * The middle by ratio, since 1 is as far from 2 as 10 is from 20. A line is not loosened for the margin's sake:
 * the planted faults are gross, and real ones score lower.
 */
function lineBetween(acceptable: number, bad: number, own: number): number {
  const middle = Math.sqrt(Math.max(acceptable, NOISE) * bad);
  const limit = own < bad ? own : DEFAULT_PASS;
  const line = limit > acceptable ? Math.min(limit, middle) : middle;
  // A line near the middle stays, or every run would propose another.
  if (own >= acceptable && own < bad && own <= 2 * middle) return own;
  const rounded = Number(line.toPrecision(2));
  return rounded >= acceptable && rounded < bad ? rounded : Number(((acceptable + bad) / 2).toFixed(3));
}
