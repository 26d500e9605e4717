import type { Report, Result } from '../run/results.js';
import { changeOf } from './figures.js';
import { caseId } from './wording.js';

/** An earlier run to set this one against. */
export interface PreviousRun {
  report: Report;
  /** Its folder, from the folder of the new report. Without it, only its scores are shown. */
  path?: string;
}

export type Direction = 'worse' | 'better' | 'same' | 'new';

export interface Change {
  direction: Direction;
  before?: Result;
  /** Now minus before, where both have a score. */
  by?: number;
}

/** Tells how each result has changed since `earlier`. Losing a score is worse, whatever that score was. */
export function changesSince(earlier: Report): (result: Result) => Change {
  const byId = new Map(earlier.results.map((result) => [result.id, result]));
  const scoredCases = new Set(earlier.results.filter(({ score }) => score !== null).map(caseId));
  return (result) => {
    // A fault can hit a case before its views are known, in either run.
    const before = byId.get(result.id) ?? byId.get(caseId(result));
    if (!before) return { direction: result.view === '' && scoredCases.has(result.id) ? 'worse' : 'new' };
    if (result.score === null) return { before, direction: before.score === null ? 'same' : 'worse' };
    if (before.score === null) return { before, direction: 'better' };
    const by = changeOf(before.score, result.score);
    return { before, by, direction: by > 0 ? 'worse' : by < 0 ? 'better' : 'same' };
  };
}
