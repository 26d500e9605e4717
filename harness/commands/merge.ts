import { copyFile, link, mkdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { joinCritics, joinParts } from '../distribute/join.js';
import { completeSet } from '../distribute/shard-set.js';
import { explainRun } from '../explain/causes/rank.js';
import { unappliedRules, withIdleRuleWarnings, withoutIdleRuleWarnings } from '../judge/idle-rules.js';
import { diagnostic, warned, warningsIn } from '../model/diagnostics.js';
import { FidelityError } from '../model/errors.js';
import { type Report, type Result, worstStatus } from '../model/results.js';
import type { Project } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import { CONFIG_NAME, loadProject, type ProjectOptions, projectOf } from '../plan/config.js';
import { withReportFolder } from '../report/folder.js';
import { readStoredRun, type StoredRun } from '../report/stored-run.js';
import { PICTURES } from '../run/pictures.js';
import { listFiles, shown, statOrNothing } from '../system/files.js';
import { makeTempFolder } from '../system/reaper.js';
import { checkOptions } from './arguments.js';
import { errorReport } from './check.js';
import { publish, targetOf } from './run/project.js';

export interface MergeOptions extends ProjectOptions {
  /** The folder for the joined report and its pictures. */
  out?: string;
}

export async function merge(paths: string[], options: MergeOptions = {}): Promise<Report> {
  try {
    checkOptions('merge', options);
    const cwd = resolve(options.cwd ?? '.');
    if (!Array.isArray(paths) || paths.length === 0 || paths.some((path) => typeof path !== 'string'))
      throw new FidelityError('usage', "Give a list of the paths of the shards' reports, or of their folders.");
    const runs: (StoredRun & { name: string })[] = [];
    for (const path of paths.map((each) => resolve(cwd, each)))
      runs.push({ ...(await readStoredRun(path, cwd)), name: shown(path) });
    const project = await projectIfAny(options, cwd);
    const report = await joinedReport(runs, project);
    const target = targetOf(project, options);
    if (target.isChosen && runs.some(({ folder, hasPictures }) => hasPictures && folder === target.folder)) {
      throw new FidelityError(
        'out-unusable',
        `${shown(target.folder)} holds one of the shards, which would be lost. Choose another --out.`,
        { path: shown(target.folder) },
      );
    }
    // A shard may lie in reports/latest, which is cleared next.
    await mkdir(dirname(target.folder), { recursive: true });
    const draft = await makeTempFolder(join(dirname(target.folder), '.merge-'));
    try {
      for (const { folder, hasPictures } of runs)
        if (hasPictures) await gather(join(folder, PICTURES), join(draft.path, PICTURES));
      return await withReportFolder(target, async (folder) => {
        await gather(join(draft.path, PICTURES), join(folder, PICTURES));
        return publish(project, report, folder);
      });
    } finally {
      await draft.remove();
    }
  } catch (error) {
    return errorReport(error);
  }
}

/** Shards can be joined where there is no checkout. */
async function projectIfAny(options: MergeOptions, cwd: string): Promise<Project> {
  return loadProject(options).catch(async (error: unknown) => {
    if (options.config || (await statOrNothing(join(cwd, CONFIG_NAME)))) throw error;
    return projectOf(join(cwd, CONFIG_NAME), { suites: {}, history: 0 });
  });
}

async function joinedReport(runs: (StoredRun & { name: string })[], project: Project): Promise<Report> {
  const { shards, inputs, environment } = completeSet(runs);
  const results = withIdleRuleWarnings(
    withoutIdleRuleWarnings(joinParts(shards.map((shard) => shard.results))),
  ) as Result[];
  const [{ partial, scoreVersion }] = shards;
  const pictureless = runs.filter(({ hasPictures, report }) => !hasPictures && report.results.length > 0);
  const warnings = [
    ...shards.flatMap(warningsIn),
    ...pictureless.map(({ name }) =>
      diagnostic(
        'pictures-missing',
        `The pictures of ${name} are not beside it. Give the shard's whole folder to keep them.`,
        { path: name },
      ),
    ),
    ...(partial ? [] : unappliedRules(project, await planCases(project).catch(() => []), results)),
  ];
  const critics = joinCritics(shards.map((shard) => shard.critics ?? []));
  const statuses = [...results, ...critics].flatMap(({ status }) => (status === 'skipped' ? [] : [status]));
  return {
    format: 1,
    status: worstStatus(statuses),
    scoreVersion,
    folder: '',
    ...explainRun(results),
    ...warned(warnings),
    critics: critics.length > 0 ? critics : undefined,
    startedAt: shards.map(({ startedAt }) => startedAt).sort()[0],
    seconds: Math.max(...shards.map(({ seconds = 0 }) => seconds)),
    commit: shards.find(({ commit }) => commit)?.commit,
    partial,
    environment,
    inputs,
  };
}

/** By hard links where the disk allows it. Parts of one case each have the converter's log, and the first stays. */
async function gather(from: string, into: string): Promise<void> {
  for (const name of (await statOrNothing(from)) ? await listFiles(from) : []) {
    const [source, target] = [join(from, name), join(into, name)];
    if (await statOrNothing(target)) continue;
    await mkdir(dirname(target), { recursive: true });
    await link(source, target).catch(() => copyFile(source, target));
  }
}
