import { rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { withHost } from '../../renderers/host.js';
import type { Host } from '../../renderers/renderer.js';
import { type CheckOptions, errorReport } from '../api/check.js';
import { withReportFolder } from '../api/report-folder.js';
import { readSeal } from '../judge/seal.js';
import type { Case, Project } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import { loadProject, type ProjectOptions } from '../plan/config.js';
import { measureCases } from '../run/measure.js';
import { FidelityError, messageOf } from '../support/errors.js';
import { shown } from '../support/files.js';
import { makeTempFolder } from '../support/reaper.js';
import { counted } from '../support/text.js';
import { type Findings, OriginalProof, type OriginalView, viewsOf } from './originals.js';
import { findOwnPairs, scoreOwnPair } from './own-pairs.js';
import { plotSvg } from './plot.js';
import { Scoreboard, trialOf } from './scoreboard.js';
import { bestOf, separationOf, trialsAround } from './search.js';
import { storeProposal } from './store.js';
import type { Calibration } from './types.js';
import { fixtureProblems, movementText } from './wording.js';

const DEFAULT_SAMPLE = 4;
const [RESULT_FILE, PLOT_FILE] = ['calibration.json', 'margin.svg'];

export interface CalibrateOptions extends Omit<CheckOptions, 'cache'>, ProjectOptions {
  filters?: string[];
  /** In how many views of each suite every fault is planted. Default 4. */
  sample?: number;
  /** False leaves out the search for better tolerances, which takes most of the time. */
  search?: boolean;
  /** Stores what the search proposes in the config, and proves that. */
  write?: boolean;
}

export async function calibrate(options: CalibrateOptions = {}): Promise<Calibration> {
  try {
    const { sample = DEFAULT_SAMPLE, write, search = true, out, cwd = '.' } = options;
    if (!Number.isInteger(sample) || sample < 1)
      throw new FidelityError('--sample is a whole number of views, from 1.');
    if (write && !search) throw new FidelityError('--write stores what the search finds, so it takes no --no-search.');
    const project = await loadProject(options);
    const target = out === undefined ? join(project.reports, 'calibration') : resolve(cwd, out);
    const prove = (
      subject: Project,
      more: CalibrateOptions,
      change = (same: Calibration) => same,
    ): Promise<Calibration> =>
      withReportFolder({ folder: target, isChosen: out !== undefined }, async (folder) => {
        for (const name of [RESULT_FILE, PLOT_FILE]) await rm(join(folder, name), { force: true });
        const calibration = change(await proveProject(subject, { ...options, sample, search, ...more }, folder));
        await writeFile(join(folder, PLOT_FILE), plotSvg(calibration));
        await writeFile(join(folder, RESULT_FILE), `${JSON.stringify(calibration, null, 2)}\n`);
        return calibration;
      });
    const first = await prove(project, {});
    const { proposal } = first;
    if (!write || proposal?.state !== 'proposed' || first.status === 'error') return first;
    await storeProposal(project, await planCases(project, options), proposal);
    const next = (await readSeal(project)) ? '"fidelity seal", and "fidelity ratchet"' : '"fidelity ratchet"';
    const note = `The config changed. If it has ceilings, run ${next} with --raise '**' and a --reason.`;
    return await prove(await loadProject(options), { search: false }, (second) => ({
      ...second,
      proposal: { ...proposal, state: 'written' },
      warnings: [...second.warnings, note],
    }));
  } catch (error) {
    const { message = '' } = errorReport(error);
    const nothing = { problems: [], warnings: [], unstable: [], fixtures: [], margin: null };
    return {
      format: 1,
      status: 'error',
      folder: '',
      message,
      results: [],
      views: { rendered: 0, planted: 0 },
      ...nothing,
    };
  }
}

async function proveProject(project: Project, options: CalibrateOptions, folder: string): Promise<Calibration> {
  const { search, signal } = options;
  const cases = await planCases(project, options);
  const pairs = await findOwnPairs(project);
  const findings: Findings = { problems: [], errors: [], warnings: [], unstable: [] };
  const secondsPerCheck = await timeOneCheck(cases, options, findings);
  const board = new Scoreboard(search && cases.length > 0 ? trialsAround(trialOf(cases[0].settings)) : [], folder);
  const views = await withHost(
    (first) =>
      withHost(async (second) => {
        const counts = await proveOriginals(cases, [first, second], board, findings, options);
        for (const pair of pairs) {
          await noting(findings, pair.id, signal, () => scoreOwnPair(pair, project, cases, first, board));
        }
        return counts;
      }, signal),
    signal,
  );
  const critics = project.config.critics
    ? await (await import('../critics/index.js')).measureAgreement(project, { signal })
    : [];
  for (const { status, message } of critics) {
    ({ fail: findings.problems, error: findings.errors, skipped: findings.warnings, pass: [] as string[] })[
      status
    ].push(message);
  }

  const { fixtures } = board;
  const separation = separationOf(fixtures.map((fixture) => ({ ...fixture, isLocated: fixture.holds })));
  if (views.planted === 0 && findings.errors.length + findings.problems.length === 0) {
    findings.errors.push('No view has content in which a fault could be planted, so nothing is proved.');
  }
  const quiet = fixtures.filter(({ name, expects, holds }) => name === 'should-fail' && expects === 'region' && holds);
  if (quiet.length > 0 && cases.some(({ settings }) => settings.maxRegions === undefined)) {
    findings.warnings.push(
      `${quiet[0].id} has a region, but scores under the pass line. "maxRegions": 0 would fail it.`,
    );
  }
  const problems = [
    ...new Set([
      ...findings.errors,
      ...findings.problems,
      ...movementText(findings.unstable),
      ...fixtureProblems(fixtures),
    ]),
  ];
  const status = findings.errors.length > 0 ? 'error' : problems.length > 0 ? 'fail' : 'pass';
  const proposal = bestOf(board.trials, Math.max(...cases.map(({ settings }) => settings.pass)));
  // Suites may each have settings of their own that hold.
  if (proposal && status === 'fail' && proposal.state === 'current' && fixtures.some(({ holds }) => !holds))
    proposal.state = 'proposed';
  const verdicts = {
    pass: `The check holds on ${counted(views.rendered, 'view')} and ${counted(fixtures.length, 'fixture')}.`,
    fail: 'The check does not hold.',
    error: 'The check could not be proved.',
  };
  return {
    format: 1,
    status,
    folder: shown(folder),
    message: [verdicts[status], ...problems].join('\n'),
    results: [],
    problems,
    warnings: [...new Set(findings.warnings)],
    ...separation,
    proposal,
    secondsPerCheck,
    views,
    unstable: findings.unstable,
    critics: critics.length > 0 ? critics : undefined,
    plot: PLOT_FILE,
    fixtures,
  };
}

/** A real run, which also shows whether the candidates get their fonts. */
async function timeOneCheck(cases: Case[], options: CalibrateOptions, findings: Findings): Promise<number> {
  const scratch = await makeTempFolder();
  const started = performance.now();
  const { workers, signal, onProgress } = options;
  const { measurements } = await measureCases(cases, {
    workers,
    signal,
    onProgress,
    cache: false,
    folder: scratch.path,
  }).finally(scratch.remove);
  const seconds = Math.round((performance.now() - started) / 10) / 100;
  const unscored = measurements.filter(({ fault }) => fault === 'candidate');
  for (const { suite, case: name, message = '', warnings, fault } of measurements) {
    const causes = [fault === 'candidate' ? message : '', ...warnings.filter((each) => each.startsWith('Candidate: '))];
    const cause = causes.find((each) => /\b(The|A) font .*did not load/.test(each));
    if (cause) findings.problems.push(`${suite}/${name}: ${cause.replace(/^Candidate: /, '')}`);
  }
  if (unscored.length > 0) {
    findings.warnings.push(
      `${counted(unscored.length, 'view has', 'views have')} no candidate to score, so a full check will cost more.`,
    );
  }
  return seconds;
}

async function proveOriginals(
  cases: Case[],
  hosts: Host[],
  board: Scoreboard,
  findings: Findings,
  { sample = DEFAULT_SAMPLE, signal, onProgress }: CalibrateOptions,
): Promise<Calibration['views']> {
  const listed = new Map<Case, OriginalView[]>();
  for (const each of cases) {
    listed.set(each, (await noting(findings, each.id, signal, () => viewsOf(each, hosts[0], signal))) ?? []);
  }
  const chosen = sampleOf(listed, sample);
  const total = [...listed.values()].flat().length;
  const counts = { rendered: 0, planted: 0 };
  for (const [subject, views] of listed) {
    const proof = new OriginalProof(subject, hosts, board, findings);
    let isOwed = false;
    for (const view of views) {
      const wanted: boolean = isOwed || chosen.has(view);
      const isPlanted: boolean | undefined = await noting(findings, subject.id, signal, () =>
        proof.prove(view, wanted),
      );
      // A blank slide passes its turn to the next.
      isOwed = wanted && !isPlanted;
      counts.rendered += Number(isPlanted !== undefined);
      counts.planted += Number(isPlanted === true);
      onProgress?.({ done: counts.rendered, total, casesLeft: 0, id: `${subject.id}@${view.view}` });
    }
    await proof.close();
  }
  return counts;
}

/** Spread over each suite's cases, and over their views. */
function sampleOf(listed: Map<Case, OriginalView[]>, count: number): Set<OriginalView> {
  const chosen = new Set<OriginalView>();
  for (const suite of new Set([...listed.keys()].map((each) => each.suite))) {
    const cases = [...listed].flatMap(([each, views]) => (each.suite === suite && views.length > 0 ? [views] : []));
    const all = cases.flat();
    for (let index = 0; index < Math.min(count, all.length); index++) {
      const views = cases[Math.floor((index * cases.length) / Math.min(count, cases.length)) % cases.length];
      const preferred = views[Math.floor((index * (views.length - 1)) / Math.max(1, count - 1))];
      chosen.add([preferred, ...views, ...all].find((view) => !chosen.has(view)) as OriginalView);
    }
  }
  return chosen;
}

/** One original that cannot be read must not hide what the others show. */
async function noting<T>(
  findings: Findings,
  id: string,
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T | undefined> {
  signal?.throwIfAborted();
  try {
    return await work();
  } catch (error) {
    signal?.throwIfAborted();
    findings.errors.push(`${id}: ${messageOf(error)}`);
    return undefined;
  }
}
