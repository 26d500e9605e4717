import { explainRun } from '../explain/causes/rank.js';
import { withIdleRuleWarnings } from '../judge/idle-rules.js';
import { judgeMeasurement } from '../judge/verdict.js';
import { diagnosticOf } from '../model/errors.js';
import { SCORE_VERSION } from '../model/matches.js';
import { type Report, worstStatus } from '../model/results.js';
import type { Case } from '../plan/case.js';
import type { Measured } from '../run/measure.js';
import { shown } from '../system/files.js';
import { redactedData } from '../system/secrets.js';

/** The report of measured cases, each view with its verdict. */
export function reportOf(
  cases: Case[],
  { measurements, environment }: Measured,
  folder: string,
  started: Date,
  isShard = false,
): Report {
  const settings = new Map(cases.map((each) => [each.id, each.settings]));
  const results = withIdleRuleWarnings(measurements).map((each) =>
    judgeMeasurement(each, settings.get(`${each.suite}/${each.case}`) as Case['settings']),
  );
  const explained = explainRun(results);
  // Features are blamed again when the shards are joined.
  if (isShard) for (const [index, each] of explained.results.entries()) each.samples = results[index].samples;
  return {
    format: 1,
    status: worstStatus(results.map(({ status }) => status)),
    scoreVersion: SCORE_VERSION,
    folder: shown(folder),
    ...(results.length === 0 && { code: 'no-views', message: 'Nothing was measured: the run has no views.' }),
    ...explained,
    startedAt: started.toISOString(),
    seconds: Math.round((Date.now() - started.getTime()) / 10) / 100,
    environment,
  };
}

/** The report of a run that could not measure at all. */
export function errorReport(error: unknown, folder = ''): Report {
  const cause = diagnosticOf(error);
  if (error instanceof Error && error.name === 'AbortError') {
    Object.assign(cause, { code: 'interrupted', message: 'The run was interrupted, so it has no result.' });
  } else if (error instanceof TypeError) cause.message = error.stack ?? cause.message;
  return { format: 1, status: 'error', folder, ...redactedData(cause), results: [] };
}
