import { withIdleRuleWarnings } from '../judge/idle-rules.js';
import { judgeByPassLine } from '../judge/pass-line.js';
import type { Case } from '../plan/case.js';
import type { Measured, Progress } from '../run/measure.js';
import { type Report, worstStatus } from '../run/results.js';
import type { SessionOptions } from '../run/session.js';
import { FidelityError, messageOf } from '../support/errors.js';
import { shown } from '../support/files.js';

/** What every function that measures takes. */
export interface CheckOptions extends SessionOptions {
  /** The folder for the report and its pictures. */
  out?: string;
  onProgress?: (progress: Progress) => void;
}

/** The report of measured cases, each view judged by its pass line. */
export function reportOf(
  cases: Case[],
  { measurements, environment }: Measured,
  folder: string,
  started: Date,
): Report {
  const settings = new Map(cases.map((each) => [each.id, each.settings]));
  const results = withIdleRuleWarnings(measurements).map((each) =>
    judgeByPassLine(each, settings.get(`${each.suite}/${each.case}`) as Case['settings']),
  );
  return {
    format: 1,
    status: worstStatus(results.map(({ status }) => status)),
    folder: shown(folder),
    message: results.length === 0 ? 'Nothing was measured: the run has no views.' : undefined,
    results,
    startedAt: started.toISOString(),
    seconds: Math.round((Date.now() - started.getTime()) / 10) / 100,
    environment,
  };
}

/** The report of a run that could not measure at all. */
export function errorReport(error: unknown, folder = ''): Report {
  const wasInterrupted = error instanceof Error && error.name === 'AbortError';
  const message = wasInterrupted ? 'The run was interrupted, so it has no result.' : messageOf(error);
  const isOurBug = !wasInterrupted && !(error instanceof FidelityError) && error instanceof TypeError;
  return { format: 1, status: 'error', folder, message: isOurBug ? error.stack : message, results: [] };
}
