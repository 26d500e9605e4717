import type { CriticalDefect } from '../model/defects.js';
import type { Diagnostic } from '../model/diagnostics.js';
import type { Measurement, Result } from '../model/results.js';
import type { Settings } from '../plan/case.js';
import { counted } from '../system/text.js';
import { criticalDefectText, firstFew } from './critical-defects.js';

export type VerdictRules = Pick<Settings, 'pass' | 'failOnCriticalDefects' | 'maxRegions'>;

export type Failure = 'above-pass-line' | 'critical-defect' | 'too-many-regions';

/** The one verdict: why a scored view fails, or undefined where it passes. */
export function failureOf(
  { score, criticalDefects, regions }: Record<'score' | 'criticalDefects' | 'regions', number>,
  { pass, failOnCriticalDefects, maxRegions = Infinity }: VerdictRules,
): Failure | undefined {
  if (!(score <= pass)) return 'above-pass-line';
  if (failOnCriticalDefects && criticalDefects > 0) return 'critical-defect';
  return regions > maxRegions ? 'too-many-regions' : undefined;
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
  const { score, regionCount: regions = rest.regions.length, criticalDefects = [] } = rest;
  if (score === null) return judged(rest.fault === 'candidate' ? 'fail' : 'error');
  const code = failureOf({ score, regions, criticalDefects: criticalDefects.length }, rules);
  return code ? judged('fail', { code, ...detailsOf(code, regions, criticalDefects, rules) }) : judged('pass');
}

function detailsOf(
  code: Failure,
  regions: number,
  defects: CriticalDefect[],
  { pass, maxRegions }: VerdictRules,
): Partial<Diagnostic> {
  if (code === 'above-pass-line') return { fields: { pass } };
  if (code === 'too-many-regions') {
    const message = `It has ${counted(regions, 'region')}, and "maxRegions" allows ${maxRegions}.`;
    return { message, fields: { regions, maxRegions } };
  }
  const named = firstFew(defects.map(criticalDefectText));
  return {
    message: `Its score is within the pass line, but it has ${counted(defects.length, 'critical defect')}: ${named}.`,
    fields: { count: defects.length, kinds: [...new Set(defects.map(({ kind }) => kind))] },
  };
}
