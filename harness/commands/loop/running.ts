import type { Ceilings } from '../../judge/ceilings.js';
import type { Brief } from '../../loop/brief.js';
import { type Decision, decide, regressionsSince } from '../../loop/decide.js';
import type { LoopState } from '../../loop/state.js';
import type { Workspace } from '../../loop/workspace.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import type { Report } from '../../model/results.js';
import type { Checker } from './check.js';

/** A loop under way. */
export interface Running {
  state: LoopState;
  /** The loop's own folder, under reports/. */
  folder: string;
  workspace: Workspace;
  checker: Checker;
  brief: Brief;
  ceilings: Ceilings;
  /** The report that the branch may not end worse than, and that of the last kept attempt. */
  baseline: Report;
  best: Report;
  /** `best` with the fixes that were found for it, and how long that took since the last attempt was recorded. */
  withFixes?: { tip: string; report: Report; seconds: number };
  secondsLeft(): number;
  save(): Promise<void>;
}

export function decisionOn({ baseline, best, ceilings }: Running, after: Report): Decision {
  return decide({ start: baseline, before: best, after, ceilings });
}

export function regressionsIn({ baseline, best, ceilings }: Running, report = best): Diagnostic[] {
  return regressionsSince(baseline, report, ceilings);
}
