import { basename, dirname, join, resolve } from 'node:path';
import { FidelityError } from '../model/errors.js';
import { loadProject, type ProjectOptions } from '../plan/config.js';
import { matchesGlob } from '../plan/settings.js';
import { HISTORY_FILE, readHistory, suiteOf } from '../report/history.js';
import { ofScoreVersion, regressions, suiteTrends, type Trend, viewTrends } from '../report/trends.js';
import { shown } from '../system/files.js';
import { likelyMeant } from '../system/text.js';

export interface TrendOptions extends ProjectOptions {
  /** Suites, cases, views or globs of them. With filters, each matching view's trend is given too. */
  filters?: string[];
  /** The folder that holds history.json, such as a downloaded artifact. Default: the project's reports. */
  reports?: string;
  /** Takes the runs of this version of the score. Default: that of each suite's last run. */
  scoreVersion?: number;
  /** Gives every view's trend. */
  all?: boolean;
}

export async function trend(options: TrendOptions = {}): Promise<Trend> {
  const { filters = [], scoreVersion, cwd = '.' } = options;
  const given = options.reports ? resolve(cwd, options.reports) : (await loadProject(options)).reports;
  const folder = basename(given) === HISTORY_FILE ? dirname(given) : given;
  const stored = await readHistory(folder);
  const history = scoreVersion === undefined ? stored : ofScoreVersion(stored, scoreVersion);
  if (history.runs.length === 0 && stored.runs.length > 0) {
    const path = shown(join(folder, HISTORY_FILE));
    throw new FidelityError('usage', `${path} holds no run of version ${scoreVersion} of the score.`, {
      path,
      scoreVersion,
    });
  }
  if (history.runs.length === 0) {
    throw new FidelityError(
      'history-empty',
      `${shown(join(folder, HISTORY_FILE))} holds no runs yet. Each "fidelity run" of a whole suite adds one.`,
    );
  }
  const ids = [...history.views.keys()];
  const chosen = filters.length === 0 ? undefined : new Set(filters.flatMap((filter) => idsMatching(ids, filter)));
  const suites = chosen && new Set([...chosen].map(suiteOf));
  return {
    format: 1,
    suites: suiteTrends(history).filter(({ suite }) => suites?.has(suite) ?? true),
    worse: regressions(history).filter(({ id }) => chosen?.has(id) ?? true),
    views: viewTrends(history, (id) => chosen?.has(id) ?? Boolean(options.all)),
  };
}

function idsMatching(ids: string[], typed: string): string[] {
  const filter = typed.normalize('NFC').replace(/\/$/, '');
  const tests = [
    (id: string): boolean => id === filter || id.startsWith(`${filter}/`) || id.startsWith(`${filter}@`),
    (id: string): boolean => matchesGlob(id, filter) || id.includes(filter),
  ];
  const found = tests.map((test) => ids.filter(test)).find((some) => some.length > 0);
  if (found) return found;
  const meant = likelyMeant(filter, [...new Set(ids.flatMap((id) => [suiteOf(id), id.replace(/@.*/, '')]))]);
  throw new FidelityError(
    'filter-unmatched',
    `No view in the history matches "${filter}".${meant ? ` Did you mean "${meant}"?` : ''}`,
    { filter, meant },
  );
}
