import { join, resolve } from 'node:path';
import type { CriticOptions, Critics } from '../../critics/index.js';
import { measureOnQueue, type SpreadOptions, shardOf } from '../../distribute/spread.js';
import { unappliedRules } from '../../judge/idle-rules.js';
import { diagnostic, warned, withWarnings } from '../../model/diagnostics.js';
import { messageOf } from '../../model/errors.js';
import type { Report } from '../../model/results.js';
import type { Case, Project } from '../../plan/case.js';
import { planCases } from '../../plan/cases.js';
import type { ProjectOptions } from '../../plan/config.js';
import { type SettingsInput, settingsSchema } from '../../plan/schema.js';
import { withDoubts } from '../../report/doubts.js';
import { writeReportFiles } from '../../report/files.js';
import { type ReportTarget, withReportFolder } from '../../report/folder.js';
import { recordRun } from '../../report/history.js';
import { updateLastResults } from '../../report/last-results.js';
import { withMissingFonts } from '../../report/missing-fonts.js';
import { describeInputs } from '../../run/inputs.js';
import { type MeasureOptions, measureCases } from '../../run/measure.js';
import type { CheckOptions } from '../../run/options.js';
import { digestOfCode } from '../../run/project-code.js';
import { withSession } from '../../run/session.js';
import type { WarmWorkers } from '../../run/warm.js';
import { checkSeal } from '../../store/seal.js';
import { shown } from '../../system/files.js';
import { askGit } from '../../system/git.js';
import { validated } from '../../system/validate.js';
import { isAgentsCall } from '../agents-call.js';
import { reportOf } from '../check.js';
import { type FixOptions, type MeasuredAndFixed, measureAndFix, withFixes } from '../fixes.js';

export interface RunOptions extends CheckOptions, ProjectOptions, CriticOptions, SpreadOptions, FixOptions {
  /** Suites, cases (`pages/blog`), views (`pages/blog@390`) or globs of them. */
  filters?: string[];
  /** False leaves the run out of the history, where an afternoon's edits would push out every nightly run. */
  history?: false;
  /** Settings that win over the config's. */
  overrides?: SettingsInput;
  /** The digest that the project's seal must have. Default: `FIDELITY_SEAL`. */
  seal?: string;
  /** Scores what is held out instead, and gives totals alone. The ledger counts the look. */
  holdout?: boolean;
  /** With `holdout`: gives the results too, which spends those cases and widths. */
  reveal?: boolean;
  /** Runs on these workers, and leaves them running. */
  warm?: WarmWorkers;
}

/** Replaces the views' verdicts before the report is written, as the gate does. */
export type Judge = (report: Report, cases: Case[]) => Report | Promise<Report>;

/** Plans, measures, judges and writes the report. It throws where `run` would report an error with no results. */
export async function runProject(project: Project, options: RunOptions, verdict?: Judge): Promise<Report> {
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
        ? await measureHere(critics?.confine(cases) ?? cases, { ...options, folder, inspect: critics?.inspect })
        : await measureOnQueue(cases, project, { ...options, queue, overrides, folder });
    const scored = label({
      ...reportOf(cases, measured, folder, started, options.shard !== undefined),
      ...warned(filters.length > 0 || options.shard ? [] : unappliedRules(project, cases, measured.measurements)),
      commit: (await commit)?.trim(),
      partial: filters.length > 0 ? filters : undefined,
      inputs: await describeInputs(cases, measured.files, project.folder),
    });
    const report = await withFixes((await critics?.judge(scored, measured.critics)) ?? scored, measured, folder);
    // A command or a model judges files that no view loads.
    if (report.inputs && critics?.hasJudgedProject) report.inputs.code ??= await digestOfCode(project.folder);
    // Only now, since the seal covers the config.
    const config = options.history === false ? { ...project.config, history: 0 } : project.config;
    return publish({ ...project, config }, verdict ? await verdict(report, cases) : report, folder);
  });
}

function measureHere(cases: Case[], options: MeasureOptions & FixOptions): Promise<MeasuredAndFixed> {
  if (!options.fixes) return measureCases(cases, options);
  return withSession(options, (session) => measureAndFix(cases, session, options));
}

export async function criticsOf(project: Project, options: CriticOptions): Promise<Critics | undefined> {
  if (!project.config.critics && !options.guarded) return undefined;
  const defersModel = options.defersModel ?? (options.guarded && options.diff === undefined && isAgentsCall());
  return new (await import('../../critics/index.js')).Critics(project, { ...options, defersModel });
}

export function targetOf(project: Project, { out, cwd = '.' }: Pick<RunOptions, 'out' | 'cwd'>): ReportTarget {
  if (out !== undefined) return { folder: resolve(cwd, out), isChosen: true };
  return { folder: join(project.reports, 'latest'), isChosen: false, previous: join(project.reports, 'previous') };
}

/** Adds a finished run to the history, sets it against each view's last result, and writes it in every format. */
export async function publish(project: Project, finished: Report, folder: string): Promise<Report> {
  let report: Report = withDoubts(withMissingFonts({ ...finished, folder: shown(folder) }));
  const history = await recordRun(project.reports, report, project.config.history).catch((error: unknown) => {
    report = withWarnings(report, [
      diagnostic('history-not-updated', `The history was not updated. ${messageOf(error)}`),
    ]);
    return undefined;
  });
  if (history?.warning) report = withWarnings(report, [history.warning]);
  const isKept = !report.shard && (project.config.history !== 0 || folder === join(project.reports, 'latest'));
  if (isKept) {
    report = await updateLastResults(project.reports, report, folder).then(
      (changes) => (changes ? { ...report, changes } : report),
      (error: unknown) =>
        withWarnings(report, [
          diagnostic('last-results-not-updated', `This run is not compared with the last. ${messageOf(error)}`),
        ]),
    );
  }
  await writeReportFiles(report, { into: folder, history });
  return report;
}
