import { CRITICAL_KINDS, type Defect, type DefectKind } from '../model/defects.js';
import type { Result } from '../model/results.js';
import { newDefects } from './known-defects.js';

/** One machine gives the same score every time, so the margin is flat. */
export const SCORE_MARGIN = 0.05;
/** A word that wraps or is hyphenated otherwise may come and go as a match. */
const REAL_TEXT_MARGIN = 0.01;

/** A view at one time. Without `defects`, as under the pixelmatch metric, only its score counts. */
export interface Scored extends Pick<Result, 'defects' | 'realText' | 'failOnCriticalDefects'> {
  score: number;
}

/** The rules that no lower score makes up for. */
const CONTENT_RULES = ['content-lost', 'wording-wrong', 'critical-defect', 'real-text-fell'] as const;

export interface Regression {
  /** The first rule that it breaks, in this order. */
  rule: (typeof CONTENT_RULES)[number] | 'score-rose' | 'new-defect';
  /** All that is wrong now and was right before, gravest first. */
  defects: Defect[];
  before: Scored;
}

/** The gate's rules: how `after` is worse than `before`, or undefined where it is not. */
export function regressionOf(before: Scored, after: Scored): Regression | undefined {
  const defects = before.defects && after.defects ? newDefects(before.defects, after.defects) : [];
  const has = (kind: DefectKind): boolean => defects.some((defect) => defect.kind === kind);
  const broken = (rule: Regression['rule']): Regression => ({ rule, defects, before });
  if (has('lost')) return broken('content-lost');
  if (has('wording')) return broken('wording-wrong');
  if (after.failOnCriticalDefects !== false && CRITICAL_KINDS.some(has)) return broken('critical-defect');
  if (hasLessRealText(after, before)) return broken('real-text-fell');
  if (!(after.score <= ceilingAbove(before.score))) return broken('score-rose');
  const hasFallen = roundedUp(after.score) < roundedUp(before.score);
  return defects.length > 0 && !hasFallen ? broken('new-defect') : undefined;
}

export function harmsContent({ rule }: Regression): boolean {
  return CONTENT_RULES.some((each) => each === rule);
}

/** A figure that has gone counts as 0, so that nothing passes for want of it. */
export function hasLessRealText(view: Pick<Scored, 'realText'>, other: Pick<Scored, 'realText'>): boolean {
  return Number(((other.realText ?? 0) - (view.realText ?? 0)).toFixed(6)) > REAL_TEXT_MARGIN;
}

/** Such as "98.5%". */
export function realTextPercent({ realText = 0 }: Pick<Scored, 'realText'>): string {
  return `${Number((100 * realText).toFixed(1))}%`;
}

export function ceilingAbove(score: number): number {
  return roundedUp(score + SCORE_MARGIN);
}

/** To two decimals, so that a score never prints as the limit that it broke. */
export function roundedUp(score: number): number {
  return Math.ceil(Number((score * 100).toFixed(6))) / 100;
}
