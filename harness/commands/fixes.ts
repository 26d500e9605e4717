import { withWarnings } from '../model/diagnostics.js';
import type { Report } from '../model/results.js';
import type { Case } from '../plan/case.js';
import { writeOwnFiles } from '../report/own-files.js';
import type { FoundFixes } from '../run/fixes/index.js';
import { type Measured, type MeasureOptions, measureInSession } from '../run/measure.js';
import type { Session } from '../run/session.js';

export interface FixOptions {
  /** Tries fixes on the candidate pages, and gives those that work together. No file of the user's is changed. */
  fixes?: boolean;
}

export type MeasuredAndFixed = Measured & { fixes?: FoundFixes };

const PATCH = 'fixes.patch';

export async function measureAndFix(
  cases: Case[],
  session: Session,
  options: MeasureOptions & FixOptions,
): Promise<MeasuredAndFixed> {
  if (!options.fixes) return measureInSession(cases, session, options);
  return (await import('../run/fixes/index.js')).measureWithFixes(cases, session, options);
}

/** Writes the patch into the report's folder, and adds what the search came to. */
export async function withFixes(report: Report, { fixes }: MeasuredAndFixed, folder: string): Promise<Report> {
  if (!fixes) return report;
  const { summary, patch, warnings } = fixes;
  if (patch) await writeOwnFiles(folder, { [PATCH]: () => patch });
  return withWarnings({ ...report, fixes: { ...summary, patch: patch && PATCH } }, warnings);
}
