import { basename, dirname, join, resolve } from 'node:path';
import { loadProject, type ProjectOptions } from '../plan/config.js';
import { matchesGlob } from '../plan/settings.js';
import { HISTORY_FILE, readHistory, suiteOf } from '../report/history.js';
import { suiteTrends, type Trend, viewTrends, worsenings } from '../report/trends.js';
import { FidelityError } from '../support/errors.js';
import { shown } from '../support/files.js';
import { likelyMeant } from '../support/text.js';

export interface TrendOptions extends ProjectOptions {
  /** Suites, cases, views or globs of them. With filters, each matching view's trend is given too. */
  filters?: string[];
  /** The folder that holds history.json, such as a downloaded artifact. Default: the project's reports. */
  reports?: string;
  /** Gives every view's trend. */
  all?: boolean;
}

export async function trend(options: TrendOptions = {}): Promise<Trend> {
  const { filters = [], cwd = '.' } = options;
  const given = options.reports ? resolve(cwd, options.reports) : (await loadProject(options)).reports;
  const folder = basename(given) === HISTORY_FILE ? dirname(given) : given;
  const history = await readHistory(folder);
  if (history.runs.length === 0) {
    throw new FidelityError(
      `${shown(join(folder, HISTORY_FILE))} holds no runs yet. Each "fidelity run" of a whole suite adds one.`,
    );
  }
  const ids = [...history.views.keys()];
  const chosen = filters.length === 0 ? undefined : new Set(filters.flatMap((filter) => idsMatching(ids, filter)));
  const suites = chosen && new Set([...chosen].map(suiteOf));
  return {
    format: 1,
    suites: suiteTrends(history).filter(({ suite }) => suites?.has(suite) ?? true),
    worse: worsenings(history).filter(({ id }) => chosen?.has(id) ?? true),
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
  throw new FidelityError(`No view in the history matches "${filter}".${meant ? ` Did you mean "${meant}"?` : ''}`);
}
