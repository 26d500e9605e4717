import { type Environment, scoreVersionOf } from '../model/results.js';
import { counted, inNaturalOrder, listed } from '../system/text.js';
import { changeOf, formatScore, scoreText } from './figures.js';
import { type History, type RecordedRun, runsBySuite, type SuiteFigures, scoresAt, suiteOf } from './history.js';

export type RunName = Pick<RecordedRun, 'number' | 'startedAt' | 'commit'>;

export interface SuitePoint extends RunName, SuiteFigures {
  /** Today's mean, carried back by each run's `change`. It is the mean itself for as long as the views stay the same. */
  level: number | null;
}

export interface SuiteTrend {
  suite: string;
  /** Of the suite's last run, and of all `runs`. */
  scoreVersion: number;
  /** Oldest first. */
  runs: SuitePoint[];
  /** The suite's runs of other versions of the score. */
  otherVersions?: (RunName & SuiteFigures & { scoreVersion: number })[];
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
  const all = runsBySuite(history.runs);
  const trends = [...comparableRuns(history)].map(([suite, runs]) => {
    const points: SuitePoint[] = runs.map((run) => ({ ...nameOf(run), ...run.suites[suite], level: null }));
    let level: number | null = null;
    for (const point of points.toReversed()) {
      if (point.mean === null) continue;
      point.level = level ?? point.mean;
      level = point.change === null ? null : changeOf(point.change, point.level);
    }
    const scoreVersion = scoreVersionOf(runs[0]);
    const others = (all.get(suite) ?? [])
      .map((run) => ({ ...nameOf(run), ...run.suites[suite], scoreVersion: scoreVersionOf(run) }))
      .filter((run) => run.scoreVersion !== scoreVersion);
    return { suite, scoreVersion, runs: points, otherVersions: others.length > 0 ? others : undefined };
  });
  return trends.sort((a, b) => (a.suite < b.suite ? -1 : 1));
}

export function viewTrends(history: History, isWanted: (id: string) => boolean): ViewTrend[] {
  const bySuite = comparableRuns(history);
  return [...history.views]
    .filter(([id]) => isWanted(id) && bySuite.has(suiteOf(id)))
    .sort(([a], [b]) => inNaturalOrder(a, b))
    .map(([id, steps]) => ({ id, scores: scoresAt(steps, bySuite.get(suiteOf(id)) ?? []) }));
}

/** The runs of each suite that are of the same version of the score as its last. No trend joins two versions. */
function comparableRuns({ runs }: History): Map<string, RecordedRun[]> {
  const alike = (all: RecordedRun[]): RecordedRun[] =>
    all.filter((run) => scoreVersionOf(run) === scoreVersionOf(all[all.length - 1]));
  return new Map([...runsBySuite(runs)].map(([suite, all]) => [suite, alike(all)]));
}

/** Tells of the runs that the trends leave out. */
export function otherVersionsText(suites: SuiteTrend[]): string {
  const others = suites.flatMap(({ otherVersions = [] }) => otherVersions);
  const count = new Set(others.map(({ number }) => number)).size;
  if (count === 0) return '';
  const versions = listed([...new Set(others.map(({ scoreVersion }) => String(scoreVersion)))]);
  return `${counted(count, 'run')} of version ${versions} of the score ${count > 1 ? 'are' : 'is'} not compared with these. "fidelity trend --score-version ${others.at(-1)?.scoreVersion}" shows ${count > 1 ? 'them' : 'it'}.`;
}

/** The history as far as one version of the score wrote it. */
export function ofScoreVersion(history: History, version: number): History {
  return { ...history, runs: history.runs.filter((run) => scoreVersionOf(run) === version) };
}

/** Lost scores first, then the largest rise. */
export function regressions(history: History): Worsening[] {
  const bySuite = comparableRuns(history);
  const found: Worsening[] = [];
  for (const [id, steps] of history.views) {
    const runs = bySuite.get(suiteOf(id));
    if (!runs || steps.length < 2) continue;
    const to = steps.findLast(([from]) => from <= runs[runs.length - 1].number)?.[1];
    if (to === 'absent' || to === undefined) continue;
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
