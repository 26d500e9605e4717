import type { Diagnostic } from '../model/diagnostics.js';
import type { Result } from '../model/results.js';
import type { CaseAtBase, CaseComparison } from './case-comparison.js';
import { type CaseCeilings, limitsIn, regressionAgainst } from './ceilings.js';
import { areAlike, hasOtherFonts } from './environment.js';
import { type Regression, regressionOf, type Scored } from './regression.js';

/** A view beside the base's own candidate, both measured here. */
export type BaseVerdict =
  | { kind: 'measured'; before: Scored; regression?: Regression }
  /** The base neither had a ceiling for it nor gives it a score. */
  | { kind: 'new' }
  | { kind: 'unmeasured'; cause: Diagnostic };

/** Whether stored figures cannot tell if the case got worse since the base, whose ceilings are `atBase`. */
export function needsBase(comparison: CaseComparison, atBase?: CaseCeilings): boolean {
  const { recorded, results, changes } = comparison;
  const held = results.flatMap((result) => {
    const limits = limitsIn(recorded, result.view);
    return limits && result.score !== null && !result.auto ? [{ result, limits }] : [];
  });
  if (!recorded || held.length === 0) return false;
  if (changes.certain.length > 0 || (atBase && !areAlike(atBase, recorded))) return true;
  return isInDoubt(comparison) && held.some(({ result, limits }) => regressionAgainst(limits, result));
}

/** Whether the machine could be why a ceiling broke. Font rules come and go with fonts, and can change any text. */
export function isInDoubt({ changes, recorded, environment }: CaseComparison): boolean {
  return (
    changes.possible.length > 0 || Boolean(recorded && environment && hasOtherFonts(recorded.environment, environment))
  );
}

/** Undefined where the base was not measured, or the view has no score. */
export function againstBase(result: Result, base?: CaseAtBase): BaseVerdict | undefined {
  const { view, score } = result;
  if (!base?.measured || score === null) return undefined;
  if (!Array.isArray(base.measured)) return { kind: 'unmeasured', cause: base.measured };
  const was = base.measured.find((each) => each.view === view) ?? base.measured.find((each) => each.view === '');
  if (was && was.score !== null) {
    const before = { score: was.score, defects: was.defects, realText: was.realText };
    return { kind: 'measured', before, regression: regressionOf(before, result as Scored) };
  }
  // A base that had a score and has none here was not built as it should be. Anything would pass against it.
  if (was?.fault !== 'other' && !limitsIn(base.recorded, view)) return { kind: 'new' };
  const cause = { code: was?.code ?? 'view-missing', message: was?.message ?? 'It has no such view.' };
  return { kind: 'unmeasured', cause };
}
