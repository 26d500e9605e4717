import { cp } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { FidelityError } from '../../model/errors.js';
import { SCORE_VERSION } from '../../model/matches.js';
import { type Report, scoreVersionOf } from '../../model/results.js';
import type { Case, Project } from '../../plan/case.js';
import { planCases } from '../../plan/cases.js';
import { writeReportFiles } from '../../report/files.js';
import { withReportFolder } from '../../report/folder.js';
import { readStoredRun, type StoredRun } from '../../report/stored-run.js';
import { changedInputs } from '../../run/inputs.js';
import { PICTURES } from '../../run/pictures.js';
import { checkSeal } from '../../store/seal.js';
import { shown, statOrNothing } from '../../system/files.js';
import { listed } from '../../system/text.js';
import { type Judge, type RunOptions, runProject } from './project.js';

export interface JudgingOptions extends Pick<RunOptions, 'config' | 'cwd' | 'filters' | 'seal'>, CheckingOptions {
  /** A finished run to take the scores from: its folder, its report.json, or what `--json` printed. */
  report?: string;
}

type CheckingOptions = Pick<RunOptions, 'out' | 'workers' | 'cache' | 'signal' | 'onProgress'>;

/** Gives `verdict` a new run, or a finished one that still describes the project. */
export async function judgeRun(project: Project, options: JudgingOptions, verdict: Judge): Promise<Report> {
  const { report: path, cwd = '.', out, filters = [] } = options;
  if (path === undefined) return runProject(project, options, verdict);
  if (filters.length > 0)
    throw new FidelityError('usage', '--report judges all of a finished run, so it takes no filter.');
  await checkSeal(project, options.seal);
  const stored = await readStoredRun(resolve(cwd, path), cwd);
  const cases = await casesOf(stored.report, project, shown(resolve(cwd, path)));
  const { gate: _gate, ratcheted: _ratcheted, results, ...rest } = stored.report;
  const report = await verdict({ ...rest, results: results.filter(({ obsolete }) => !obsolete) }, cases);
  return out === undefined ? report : writeTo(resolve(cwd, out), report, stored);
}

async function casesOf(report: Report, project: Project, name: string): Promise<Case[]> {
  const refusal = (why: string): FidelityError =>
    new FidelityError('report-unusable', `${name} ${why}`, { path: name });
  const { inputs, environment, shard, partial, results } = report;
  if (report.holdout) throw refusal('is a run of the holdout, which has no ceilings.');
  if (shard) throw refusal(`is shard ${shard.index} of ${shard.count}. Join all shards with "fidelity merge" first.`);
  if (scoreVersionOf(report) !== SCORE_VERSION) {
    throw refusal(
      `holds scores of version ${scoreVersionOf(report)}, and this Fidelity gives version ${SCORE_VERSION}. Run again.`,
    );
  }
  if (results.length === 0) throw refusal(`measured nothing. ${report.message ?? ''}`.trim());
  if (!inputs?.cases || !inputs.files || !environment) {
    throw refusal('does not say what it measured. Give the report of "fidelity run" or "fidelity gate".');
  }
  const cases = await planCases(project, { filters: partial });
  const changes = [
    ...(await changedInputs(inputs, cases, project.folder)),
    ...cases.filter(({ id }) => !Object.hasOwn(inputs.cases, id)).map(({ id }) => `the case ${id} is new`),
  ];
  if (changes.length > 0) {
    throw refusal(`is stale: ${listed(changes, 8)}. Check out the commit that it measured, or run again.`);
  }
  const measured = new Set(results.map((result) => `${result.suite}/${result.case}`));
  const lacking = [
    ...cases.filter(({ id }) => !measured.has(id)).map(({ id }) => id),
    ...Object.entries(project.config.critics ?? {})
      .filter(([critic, setting]) => setting !== false && !report.critics?.some((each) => each.name === critic))
      .map(([critic]) => `the critic "${critic}"`),
  ];
  if (lacking.length > 0) throw refusal(`is incomplete: it has no result for ${listed(lacking)}. Run again.`);
  return cases;
}

async function writeTo(target: string, judged: Report, stored: StoredRun): Promise<Report> {
  const write = async (folder: string): Promise<Report> => {
    const report = { ...judged, folder: shown(folder) };
    await writeReportFiles(report, { into: folder });
    return report;
  };
  if (target === stored.folder) return write(target);
  return withReportFolder({ folder: target, isChosen: true }, async (folder) => {
    const pictures = join(stored.folder, PICTURES);
    if (stored.hasPictures && (await statOrNothing(pictures))) {
      await cp(pictures, join(folder, PICTURES), { recursive: true, force: false });
    }
    return write(folder);
  });
}
