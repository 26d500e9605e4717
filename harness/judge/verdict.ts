import type { CriticalDefect } from '../model/defects.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics.js';
import type { Measurement, Result } from '../model/results.js';
import type { Settings } from '../plan/case.js';
import { counted } from '../system/text.js';
import { criticalDefectText, firstFew } from './critical-defects.js';

export type VerdictRules = Pick<Settings, 'pass' | 'failOnCriticalDefects' | 'maxRegions'>;

interface Figures {
  score: number;
  regionCount: number;
  criticalDefects?: Pick<CriticalDefect, 'kind' | 'hint'>[];
}

/** The one verdict: why a scored view fails, or undefined where it passes. */
export function failureOf(
  { score, regionCount: regions, criticalDefects = [] }: Figures,
  { pass, failOnCriticalDefects, maxRegions }: VerdictRules,
): Partial<Diagnostic> | undefined {
  if (!(score <= pass)) return { code: 'above-pass-line', fields: { pass } };
  if (failOnCriticalDefects && criticalDefects.length > 0) {
    const count = criticalDefects.length;
    const named = firstFew(criticalDefects.map(criticalDefectText));
    const message = `Its score is within the pass line, but it has ${counted(count, 'critical defect')}: ${named}.`;
    return diagnostic('critical-defect', message, {
      count,
      kinds: [...new Set(criticalDefects.map(({ kind }) => kind))],
    });
  }
  if (maxRegions === undefined || regions <= maxRegions) return undefined;
  const message = `It has ${counted(regions, 'region')}, and "maxRegions" allows ${maxRegions}.`;
  return diagnostic('too-many-regions', message, { regions, maxRegions });
}

export function judgeMeasurement(measurement: Measurement, rules: VerdictRules): Result {
  const { id, view, ...rest } = measurement;
  const judged = (status: Result['status'], cause?: Partial<Diagnostic>): Result => ({
    id,
    view,
    status,
    ...rest,
    ...cause,
    pass: rules.pass,
    ...(!rules.failOnCriticalDefects && { failOnCriticalDefects: false as const }),
  });
  const { score, regions, regionCount = regions.length, criticalDefects } = rest;
  if (score === null) return judged(rest.fault === 'candidate' ? 'fail' : 'error');
  const failure = failureOf({ score, regionCount, criticalDefects }, rules);
  return judged(failure ? 'fail' : 'pass', failure);
}
