import { type Changes, type Report, type Result, scoreVersionOf, type ViewChange } from '../model/results.js';
import { changeOf } from './figures.js';
import { caseId } from './wording.js';

/** An earlier run to set this one against. */
export interface PreviousRun {
  report: Report;
  /** Its folder, from the folder of the new report. Without it, only its scores are shown. */
  path?: string;
}

/** What is kept of a view's result, to compare the next with. */
export interface LastResult extends Pick<ViewChange, 'startedAt' | 'commit' | 'picture'> {
  caseId: string;
  score: number | null;
  scoreVersion: number;
  /** The digest of the settings that decided the score. */
  settings?: string;
}

/** By id. The pictures' paths start with `path`. */
export function lastResultsOf({ report, path }: PreviousRun): Map<string, LastResult> {
  const { startedAt, commit } = report;
  const scoreVersion = scoreVersionOf(report);
  const entries = report.results
    .filter(({ obsolete }) => !obsolete)
    .map((result): [string, LastResult] => {
      const { id, score, digests, images, sizes } = result;
      // The picture gets copied, and a report that was downloaded could name any file.
      const isPicture = images.candidate?.endsWith('.png') && !images.candidate.split(/[/\\]/).includes('..');
      const picture =
        path && isPicture && sizes ? { path: `${path}/${images.candidate}`, ...sizes.candidate } : undefined;
      const settings = digests?.settings;
      return [id, { caseId: caseId(result), score, scoreVersion, settings, startedAt, commit, picture }];
    });
  return new Map(entries);
}

/** Sets each view against its own last result. Losing a score is worse, whatever that score was. */
export function changesSince(last: Map<string, LastResult>, report: Report): Changes {
  const scoredCases = new Set([...last.values()].flatMap((each) => (each.score === null ? [] : each.caseId)));
  const changeIn = (result: Result): ViewChange | 'same' => {
    if (result.view === '' && scoredCases.has(result.id)) return { direction: 'worse' };
    // A fault can hit a case before its views are known, in either run.
    const earlier = last.get(result.id) ?? last.get(caseId(result));
    if (!earlier) return { direction: 'new' };
    const { score: before, startedAt, commit, picture, scoreVersion, settings } = earlier;
    if (before === null) return result.score === null ? 'same' : { direction: 'better', before, startedAt, commit };
    const hasOtherSettings = settings && result.digests && settings !== result.digests.settings;
    if (scoreVersion !== scoreVersionOf(report) || hasOtherSettings)
      return { direction: result.score === null ? 'worse' : 'incomparable' };
    if (result.score === null) return { direction: 'worse', before, startedAt, commit, picture };
    const by = changeOf(before, result.score);
    return by === 0 ? 'same' : { direction: by > 0 ? 'worse' : 'better', before, by, startedAt, commit, picture };
  };
  const views: [string, ViewChange][] = [];
  let [sum, compared] = [0, 0];
  for (const result of report.results.filter(({ obsolete }) => !obsolete)) {
    const change = changeIn(result);
    if (change !== 'same') views.push([result.id, change]);
    const by = change === 'same' ? 0 : change.by;
    if (result.score === null || by === undefined) continue;
    sum += by;
    compared++;
  }
  return { mean: compared > 0 ? changeOf(0, sum / compared) : null, compared, views: Object.fromEntries(views) };
}

/** The report with its changes since a given run, in place of those that it has. */
export function setAgainst(report: Report, previous?: PreviousRun): Report {
  return previous ? { ...report, changes: changesSinceRun(previous, report) } : report;
}

export function changesSinceRun(previous: PreviousRun, report: Report): Changes {
  return { sinceNamedRun: true, ...changesSince(lastResultsOf(previous), report) };
}
