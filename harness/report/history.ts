import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { type Diagnostic, diagnostic } from '../model/diagnostics.js';
import { errorCode, FidelityError } from '../model/errors.js';
import { type Environment, type Report, type Result, scoreVersionOf } from '../model/results.js';
import { readText, shown, writeAtomically } from '../system/files.js';
import { changeOf } from './figures.js';
import { whileLocked } from './lock.js';
import { caseId } from './wording.js';

export interface SuiteFigures {
  views: number;
  /** Views without a score. They are in none of the figures below. */
  unscored: number;
  mean: number | null;
  worst: number | null;
  /**
   * The mean of each view's score minus its last one of the same version, so views that come, go or lose their score
   * do not move it.
   */
  change: number | null;
}

export interface RecordedRun {
  /** Counts up from 1. */
  number: number;
  startedAt: string;
  commit?: string;
  scoreVersion?: number;
  /** A filter named the suites that it ran. */
  partial?: true;
  environment?: Environment;
  suites: Record<string, SuiteFigures>;
}

/** From the run of this number on, a view had this score, or none (null), or was not in the corpus. */
export type ScoreChange = [run: number, score: number | null | 'absent'];

/** Scores seldom change from run to run, so each view keeps only its changes. */
export interface History {
  /** Oldest first. */
  runs: RecordedRun[];
  /** By id. */
  views: Map<string, ScoreChange[]>;
  warning?: Diagnostic;
}

export const HISTORY_FILE = 'history.json';
const DEFAULT_RUNS = 90;
/** About 25 MB. Past it, the oldest runs go early. */
const MAX_STEPS = 2_000_000;

class DamagedHistory extends FidelityError {}

/** Adds a run, and keeps the last `keep`. A shard, or a run of less than a whole suite, is left out. */
export async function recordRun(reportsFolder: string, report: Report, keep = DEFAULT_RUNS): Promise<History> {
  const suites = wholeSuites(report);
  if (keep === 0 || suites.size === 0) return { runs: [], views: new Map() };
  const file = join(reportsFolder, HISTORY_FILE);
  return whileLocked(file, async () => {
    const history = await readHistory(reportsFolder).catch((error: unknown) => setAside(file, error));
    addRun(history, report, suites);
    for (let runs = keep; prune(history, runs) > MAX_STEPS && runs > 2; ) runs = Math.floor(runs * 0.75);
    await writeAtomically(file, serialised(history));
    return history;
  });
}

export async function readHistory(reportsFolder: string): Promise<History> {
  const file = join(reportsFolder, HISTORY_FILE);
  const damaged = new DamagedHistory(
    'file-damaged',
    `${shown(file)} is damaged. The next run sets it aside and starts a new history.`,
  );
  let stored: { format?: unknown; runs: RecordedRun[]; views: [string, ...ScoreChange[]][] };
  try {
    stored = JSON.parse(await readText(file));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return { runs: [], views: new Map() };
    throw error instanceof SyntaxError ? damaged : error;
  }
  if (typeof stored?.format === 'number' && stored.format > 1) {
    throw new FidelityError(
      'newer-format',
      `${shown(file)} was written by a newer Fidelity. Upgrade, or move the file away.`,
      { path: shown(file) },
    );
  }
  const isRun = (run: RecordedRun): boolean =>
    Number.isInteger(run?.number) && typeof run.startedAt === 'string' && run.suites instanceof Object;
  const isView = (view: unknown): boolean =>
    Array.isArray(view) && view.every((item, index) => (index === 0 ? typeof item === 'string' : Array.isArray(item)));
  if (stored?.format !== 1 || !stored.runs?.every?.(isRun) || !stored.views?.every?.(isView)) throw damaged;
  return { runs: stored.runs, views: new Map(stored.views.map(([id, ...steps]) => [id, steps])) };
}

export function suiteOf(id: string): string {
  return id.split('/', 1)[0];
}

/** The runs that covered each suite, oldest first. */
export function runsBySuite(runs: RecordedRun[]): Map<string, RecordedRun[]> {
  const bySuite = new Map<string, RecordedRun[]>();
  for (const run of runs) {
    for (const suite of Object.keys(run.suites)) bySuite.get(suite)?.push(run) ?? bySuite.set(suite, [run]);
  }
  return bySuite;
}

/** A view's score in each of these runs. Null where it had none, or was not in the corpus. */
export function scoresAt(steps: ScoreChange[], runs: RecordedRun[]): (number | null)[] {
  let at = -1;
  return runs.map(({ number }) => {
    while (at + 1 < steps.length && steps[at + 1][0] <= number) at++;
    const score = steps[at]?.[1];
    return typeof score === 'number' ? score : null;
  });
}

async function setAside(file: string, error: unknown): Promise<History> {
  if (!(error instanceof DamagedHistory)) throw error;
  const aside = `${file}.damaged`;
  await rename(file, aside);
  return {
    runs: [],
    views: new Map(),
    warning: diagnostic('history-damaged', `The history was damaged, and starts anew. It is kept as ${shown(aside)}.`, {
      path: shown(aside),
    }),
  };
}

function wholeSuites({ results, partial, shard }: Report): Map<string, Result[]> {
  const named = partial?.length ? new Set(partial.map((filter) => filter.replace(/\/(\*\*)?$/, ''))) : undefined;
  const suites = new Map<string, Result[]>();
  for (const result of shard ? [] : results.filter(({ obsolete }) => !obsolete)) {
    if (named && !named.has(result.suite)) continue;
    suites.get(result.suite)?.push(result) ?? suites.set(result.suite, [result]);
  }
  return suites;
}

function addRun({ runs, views }: History, report: Report, suites: Map<string, Result[]>): void {
  const number = (runs.at(-1)?.number ?? 0) + 1;
  const scores = new Map([...suites.values()].flat().map(({ id, score }): [string, ScoreChange[1]] => [id, score]));
  const faultyCases = new Set(report.results.filter(({ view }) => view === '').map(caseId));
  const known = new Set<string>();
  for (const [id, steps] of views) {
    if (scores.has(id) || !suites.has(suiteOf(id))) continue;
    // A case that broke before its views were known has lost the scores of all of them.
    const faulty = [...id.matchAll(/@/g)].map(({ index }) => id.slice(0, index)).find((name) => faultyCases.has(name));
    const isLost = faulty !== undefined && steps.at(-1)?.[1] !== 'absent';
    scores.set(id, isLost ? null : 'absent');
    if (isLost) known.add(faulty);
  }
  for (const id of known) scores.delete(id);

  const alike = runsBySuite(runs.filter((run) => scoreVersionOf(run) === scoreVersionOf(report)));
  const figures = [...suites].map(([suite, results]) => [suite, figuresOf(results, views, alike.get(suite) ?? [])]);
  const { startedAt = new Date().toISOString(), commit, scoreVersion, environment } = report;
  const partial = report.partial?.length ? true : undefined;
  runs.push({ number, startedAt, commit, scoreVersion, partial, environment, suites: Object.fromEntries(figures) });
  for (const [id, score] of scores) {
    const steps = views.get(id) ?? [];
    if (steps.at(-1)?.[1] !== score) steps.push([number, score]);
    views.set(id, steps);
  }
}

function figuresOf(results: Result[], views: History['views'], earlier: RecordedRun[]): SuiteFigures {
  const scores: number[] = [];
  const changes: number[] = [];
  for (const { id, score } of results) {
    if (score === null) continue;
    scores.push(score);
    const last = scoresAt(views.get(id) ?? [], earlier).findLast((each) => each !== null);
    if (typeof last === 'number') changes.push(changeOf(last, score));
  }
  const mean = (values: number[]): number | null =>
    values.length ? Number((values.reduce((a, b) => a + b) / values.length).toFixed(6)) : null;
  const worst = scores.length ? scores.reduce((a, b) => Math.max(a, b)) : null;
  const unscored = results.length - scores.length;
  return { views: results.length, unscored, mean: mean(scores), worst, change: mean(changes) };
}

/** Whole runs and partial ones each have `keep` places, so that neither pushes the other out. Returns the steps left. */
function prune(history: History, keep: number): number {
  const last = (partial?: true): RecordedRun[] => history.runs.filter((run) => run.partial === partial).slice(-keep);
  history.runs = [...last(), ...last(true)].sort((a, b) => a.number - b.number);
  const bySuite = runsBySuite(history.runs);
  let total = 0;
  for (const [id, steps] of history.views) {
    const runs = bySuite.get(suiteOf(id)) ?? [];
    let at = 0;
    const kept = steps.filter(([from], index) => {
      while (at < runs.length && runs[at].number < from) at++;
      return at < runs.length && runs[at].number < (steps[index + 1]?.[0] ?? Infinity);
    });
    if (kept.every(([, score]) => score === 'absent')) history.views.delete(id);
    else history.views.set(id, kept);
    total += kept.length;
  }
  return total;
}

function serialised({ runs, views }: History): string {
  const runLines = runs.map((run) => JSON.stringify(run));
  const viewLines = [...views.keys()].sort().map((id) => JSON.stringify([id, ...(views.get(id) as ScoreChange[])]));
  return `{"format":1,"runs":[\n${runLines.join(',\n')}\n],"views":[\n${viewLines.join(',\n')}\n]}\n`;
}
