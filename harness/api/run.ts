import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { CriticOptions, Critics } from '../critics/index.js';
import { unappliedRules } from '../judge/idle-rules.js';
import { checkSeal } from '../judge/seal.js';
import type { Case, Project } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import { loadProject, type ProjectOptions } from '../plan/config.js';
import { type SettingsInput, settingsSchema } from '../plan/schema.js';
import { validated } from '../plan/validate.js';
import { writeReportFiles } from '../report/files.js';
import { recordRun } from '../report/history.js';
import { describeInputs } from '../run/inputs.js';
import { measureCases } from '../run/measure.js';
import { digestOfCode } from '../run/project-code.js';
import type { Report } from '../run/results.js';
import { FidelityError, messageOf } from '../support/errors.js';
import { shown } from '../support/files.js';
import { askGit } from '../support/git.js';
import { type CheckOptions, errorReport, reportOf } from './check.js';
import { type ReportTarget, withReportFolder } from './report-folder.js';
import { measureOnQueue, type SpreadOptions, shardOf } from './spread.js';

export interface RunOptions extends CheckOptions, ProjectOptions, CriticOptions, SpreadOptions {
  /** Suites, cases (`pages/blog`), views (`pages/blog@390`) or globs of them. */
  filters?: string[];
  /** Settings that win over the config's. */
  overrides?: SettingsInput;
  /** The digest that the project's seal must have. Default: `FIDELITY_SEAL`. */
  seal?: string;
  /** Scores what is held out instead, and gives totals alone. The ledger counts the look. */
  holdout?: boolean;
  /** With `holdout`: gives the results too, which spends those cases and widths. */
  reveal?: boolean;
}

/** Replaces the pass line's verdict before the report is written, as the gate does. */
export type Verdict = (report: Report, cases: Case[]) => Report | Promise<Report>;

/** Scores the corpus against the pass line. Whatever prevents that is in the report, with the status `error`. */
export async function run(options: RunOptions = {}): Promise<Report> {
  try {
    if (options.reveal && !options.holdout) throw new FidelityError('--reveal goes with --holdout.');
    if (options.holdout && (options.shard ?? options.queue) !== undefined) {
      throw new FidelityError('The holdout stays on one machine, so --holdout takes no --shard and no --queue.');
    }
    const project = await loadProject(options);
    if (options.holdout) return await (await import('./holdout.js')).runHoldout(project, options);
    return await runProject(project, options);
  } catch (error) {
    return errorReport(error);
  }
}

/** Plans, measures, judges and writes the report. It throws where `run` would report an error with no results. */
export async function runProject(project: Project, options: RunOptions, verdict?: Verdict): Promise<Report> {
  const started = new Date();
  const { filters = [] } = options;
  return withReportFolder(targetOf(project, options), async (folder) => {
    await checkSeal(project, options.seal);
    const overrides = validated(settingsSchema, options.overrides ?? {}, () => 'run');
    const { cases, label } = await shardOf(await planCases(project, { filters, overrides }), project, options);
    const commit = askGit(project.folder, ['rev-parse', 'HEAD']);
    const critics = await criticsOf(project, options);
    const { queue } = options;
    const measured =
      queue === undefined
        ? await measureCases(critics?.confine(cases) ?? cases, { ...options, folder, inspect: critics?.inspect })
        : await measureOnQueue(cases, project, { ...options, queue, overrides, folder });
    const scored = label({
      ...reportOf(cases, measured, folder, started),
      warnings: filters.length > 0 || options.shard ? [] : unappliedRules(project, cases, measured.measurements),
      commit: (await commit)?.trim(),
      partial: filters.length > 0 ? filters : undefined,
      inputs: await describeInputs(cases, measured.files, project.folder),
    });
    const report = (await critics?.judge(scored, measured.critics)) ?? scored;
    // A command or a model judges files that no view loads.
    if (report.inputs && critics?.hasJudgedProject) report.inputs.code ??= await digestOfCode(project.folder);
    return publish(project, verdict ? await verdict(report, cases) : report, folder);
  });
}

export async function criticsOf(project: Project, options: CriticOptions): Promise<Critics | undefined> {
  if (!project.config.critics && !options.guarded) return undefined;
  return new (await import('../critics/index.js')).Critics(project, options);
}

export function targetOf(project: Project, { out, cwd = '.' }: Pick<RunOptions, 'out' | 'cwd'>): ReportTarget {
  if (out !== undefined) return { folder: resolve(cwd, out), isChosen: true };
  return { folder: join(project.reports, 'latest'), isChosen: false, previous: join(project.reports, 'previous') };
}

/** Adds a finished run to the history, and writes it in every format. */
export async function publish(project: Project, finished: Report, folder: string): Promise<Report> {
  const report = { ...finished, folder: shown(folder) };
  const history = await recordRun(project.reports, report, project.config.history).catch((error: unknown) => {
    report.warnings = [...(report.warnings ?? []), `The history was not updated. ${messageOf(error)}`];
    return undefined;
  });
  const before = folder === join(project.reports, 'latest') ? await previousReport(project) : undefined;
  await writeReportFiles(report, {
    into: folder,
    history,
    previous: before && { report: before, path: '../previous' },
  });
  return report;
}

async function previousReport(project: Project): Promise<Report | undefined> {
  try {
    const report: Report = JSON.parse(await readFile(join(project.reports, 'previous', 'report.json'), 'utf8'));
    return report.format === 1 && Array.isArray(report.results) ? report : undefined;
  } catch {
    return undefined;
  }
}
