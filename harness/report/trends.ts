import type { Environment } from '../run/results.js';
import { inNaturalOrder, listed } from '../support/text.js';
import { changeOf, formatScore, scoreText } from './figures.js';
import { type History, type RecordedRun, runsBySuite, type Step, type SuiteFigures, suiteOf } from './history.js';

export type RunName = Pick<RecordedRun, 'number' | 'startedAt' | 'commit'>;

export interface SuitePoint extends RunName, SuiteFigures {
  /** Today's mean, carried back by each run's `change`. It is the mean itself for as long as the views stay the same. */
  level: number | null;
}

export interface SuiteTrend {
  suite: string;
  /** Oldest first. */
  runs: SuitePoint[];
}

export interface ViewTrend {
  id: string;
  /** One for each run of its suite, oldest first. Null where it had no score, or was not in the corpus. */
  scores: (number | null)[];
}

/** A view that is above the best score that the history knows for it, or has lost its score. */
export interface Worsening {
  id: string;
  from: number;
  to: number | null;
  /** The last run that had `from`, and the first that was worse. The cause lies between their commits. */
  lastGood: RunName;
  since: RunName;
  /** What else differs between those two runs, such as "browser". */
  environmentChanges: string[];
}

/** What `fidelity trend --json` prints. */
export interface Trend {
  format: 1;
  suites: SuiteTrend[];
  worse: Worsening[];
  views: ViewTrend[];
}

const ENVIRONMENT_WORDS: Record<keyof Environment, string> = {
  platform: 'platform',
  browser: 'browser',
  libreoffice: 'LibreOffice',
  systemFonts: 'system fonts',
  projectFonts: 'project fonts',
  fidelity: 'Fidelity',
};
const BARS = '▁▂▃▄▅▆▇█';

export function suiteTrends(history: History): SuiteTrend[] {
  const trends = [...runsBySuite(history.runs)].map(([suite, runs]) => {
    const points: SuitePoint[] = runs.map((run) => ({ ...nameOf(run), ...run.suites[suite], level: null }));
    let level: number | null = null;
    for (const point of points.toReversed()) {
      if (point.mean === null) continue;
      point.level = level ?? point.mean;
      level = point.change === null ? null : changeOf(point.change, point.level);
    }
    return { suite, runs: points };
  });
  return trends.sort((a, b) => (a.suite < b.suite ? -1 : 1));
}

export function viewTrends(history: History, isWanted: (id: string) => boolean): ViewTrend[] {
  const bySuite = runsBySuite(history.runs);
  return [...history.views]
    .filter(([id]) => isWanted(id))
    .sort(([a], [b]) => inNaturalOrder(a, b))
    .map(([id, steps]) => ({ id, scores: scoresAt(steps, bySuite.get(suiteOf(id)) ?? []) }));
}

function scoresAt(steps: Step[], runs: RecordedRun[]): (number | null)[] {
  let at = -1;
  return runs.map(({ number }) => {
    while (at + 1 < steps.length && steps[at + 1][0] <= number) at++;
    const score = steps[at]?.[1];
    return typeof score === 'number' ? score : null;
  });
}

/** Lost scores first, then the largest rise. */
export function worsenings(history: History): Worsening[] {
  const bySuite = runsBySuite(history.runs);
  const found: Worsening[] = [];
  for (const [id, steps] of history.views) {
    const to = steps.at(-1)?.[1];
    if (steps.length < 2 || to === 'absent' || to === undefined) continue;
    const runs = bySuite.get(suiteOf(id)) ?? [];
    const scores = scoresAt(steps, runs);
    const measured = scores.filter((score) => score !== null);
    if (measured.length === 0) continue;
    const from = to === null ? (measured.at(-1) as number) : Math.min(...measured);
    if (to !== null && changeOf(from, to) <= 0) continue;
    const good = scores.lastIndexOf(from);
    const bad = to === null ? good + 1 : scores.findIndex((score, index) => index > good && score !== null);
    const environmentChanges = differences(runs[good].environment, runs[bad].environment);
    found.push({ id, from, to, lastGood: nameOf(runs[good]), since: nameOf(runs[bad]), environmentChanges });
  }
  const rise = ({ from, to }: Worsening): number => (to === null ? 1000 : to - from);
  return found.sort((a, b) => rise(b) - rise(a));
}

function nameOf({ number, startedAt, commit }: RecordedRun): RunName {
  return { number, startedAt, commit };
}

function differences(before?: Environment, after?: Environment): string[] {
  const keys = Object.keys(ENVIRONMENT_WORDS) as (keyof Environment)[];
  return keys
    .filter((key) => before?.[key] && after?.[key] && before[key] !== after[key])
    .map((key) => ENVIRONMENT_WORDS[key]);
}

export function shortCommit(commit: string): string {
  return commit.replace(/^([0-9a-f]{8})[0-9a-f]{4,}/, '$1');
}

export function timeText(iso: string): string {
  return `${iso.slice(0, 16).replace('T', ' ')} UTC`;
}

export function riseText({ from, to }: Worsening): string {
  return `${formatScore(from)} → ${scoreText({ score: to })}`;
}

/** The commits to look at, in the form that `git log` takes. */
export function commitsText({ lastGood, since, environmentChanges }: Worsening): string {
  const commits = [...new Set([lastGood.commit, since.commit])].flatMap((commit) =>
    commit ? shortCommit(commit) : [],
  );
  const also = environmentChanges.length ? `(${listed(environmentChanges, 6)} changed)` : '';
  return `${since.commit ? commits.join('..') : ''} ${also}`.trim();
}

/** Higher is worse. × is a run without a score. */
export function sparkline(values: (number | null)[], most = 30): string {
  const recent = values.slice(-most);
  const numbers = recent.filter((value) => value !== null);
  const least = Math.min(...numbers);
  const span = Math.max(...numbers) - least || 1;
  return recent.map((value) => (value === null ? '×' : BARS[Math.round(((value - least) / span) * 7)])).join('');
}
