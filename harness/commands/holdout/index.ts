import { join, relative, resolve } from 'node:path';
import { totalsOf } from '../../judge/gap.js';
import { type Diagnostic, diagnostic, type Warned, warned } from '../../model/diagnostics.js';
import { FidelityError } from '../../model/errors.js';
import type { HoldoutTotals, Report, Result } from '../../model/results.js';
import type { Case, Project } from '../../plan/case.js';
import { planCases } from '../../plan/cases.js';
import { loadProject, type ProjectOptions } from '../../plan/config.js';
import { applyFilters } from '../../plan/filters.js';
import { ascending } from '../../plan/held-out-widths.js';
import { type Holdout, planHoldout, widthKeysOf } from '../../plan/holdout.js';
import { type SettingsInput, settingsSchema } from '../../plan/schema.js';
import { writeReportFiles } from '../../report/files.js';
import { withReportFolder } from '../../report/folder.js';
import { measureCases } from '../../run/measure.js';
import { type Ledger, readLedger, updateLedger } from '../../store/ledger.js';
import { checkSeal } from '../../store/seal.js';
import { isInside, shown, withSlashes } from '../../system/files.js';
import { askGit } from '../../system/git.js';
import { makeTempFolder } from '../../system/reaper.js';
import { counted, inNaturalOrder } from '../../system/text.js';
import { validated } from '../../system/validate.js';
import { reportOf } from '../check.js';
import { criticsOf, type RunOptions } from '../run/project.js';
import { keepHoldoutFromAgent } from './guard.js';

/** Each look tells a little about the holdout, and whoever looks begins to fit it. */
const MANY_LOOKS = 10;

export interface HoldoutStatus extends Warned {
  format: 1;
  folder: string;
  /** Held-out originals, and held-out widths, that nobody has seen. */
  hidden: { cases: number; widths: number };
  spent: { cases: string[]; widths: Record<string, number[]> };
  /** Since the last rotation. */
  looks: number;
  lastLook?: string;
}

/** Measures the held-out and the visible set, and gives the totals of the first and its gap to the second. */
export async function runHoldout(project: Project, options: RunOptions): Promise<Report> {
  const { reveal = false, out, cwd = '.' } = options;
  await checkSeal(project, options.seal);
  const { visible, holdout, cases } = await plan(project, options);
  const scratch = await makeTempFolder();
  const measure = async (folder: string): Promise<Report> => {
    const started = new Date();
    const commit = (await askGit(project.folder, ['rev-parse', 'HEAD']))?.trim();
    // Counted first, so that no look is had for nothing by ending the run early.
    const looks = await updateLedger(project, (ledger) => {
      ledger.looks.push({ at: started.toISOString(), commit, revealed: reveal });
      if (reveal) spend(ledger, holdout, cases, [], project);
      return ledger.looks.length - ledger.looksBeforeRotation;
    });
    const onProgress: RunOptions['onProgress'] = (progress) => options.onProgress?.({ ...progress, id: undefined });
    const critics = await criticsOf(project, options);
    const confined = (some: Case[]): Case[] => critics?.confine(some) ?? some;
    const seen = await measureCases(confined(visible), {
      ...options,
      onProgress,
      folder: join(scratch.path, 'visible'),
    });
    // The cache would keep held-out pictures where an agent can read them.
    const hidden = await measureCases(confined(cases), {
      ...options,
      onProgress,
      folder,
      cache: false,
      inspect: critics?.inspect,
    });
    // As a partial run, it gets only the critics that look at a case.
    const scored = { ...reportOf(cases, hidden, folder, started), partial: ['holdout'] };
    const report = (await critics?.judge(scored)) ?? scored;
    if (reveal) await updateLedger(project, (ledger) => spend(ledger, holdout, cases, report.results, project));
    const totals = totalsOf(report.results, reportOf(visible, seen, folder, started).results, looks);
    const warnings = [...holdout.warnings, ...warningsOf(totals, report.results, reveal)];
    const partial = options.filters?.length ? options.filters : undefined;
    const verdicts = report.critics?.filter(({ status }) => status !== 'skipped');
    const unnamed = verdicts?.map(({ name, status, seconds }) => ({
      name,
      status,
      seconds,
      findings: [],
      warnings: [],
    }));
    return { ...report, commit, partial, ...warned(warnings), critics: reveal ? verdicts : unnamed, holdout: totals };
  };
  try {
    if (!reveal)
      return {
        ...(await measure(scratch.path)),
        folder: '',
        results: [],
        causes: undefined,
        breakdown: undefined,
        features: undefined,
      };
    const folder = out === undefined ? join(project.reports, 'holdout') : resolve(cwd, out);
    return await withReportFolder({ folder, isChosen: true }, async () => {
      const report = await measure(folder);
      await writeReportFiles(report, { into: folder });
      return report;
    });
  } finally {
    await scratch.remove();
  }
}

async function plan(
  project: Project,
  options: RunOptions,
): Promise<{ visible: Case[]; holdout: Holdout; cases: Case[] }> {
  const { filters = [], reveal } = options;
  const overrides: SettingsInput = validated(settingsSchema, options.overrides ?? {}, () => 'run');
  if (overrides.widths !== undefined)
    throw new FidelityError('usage', 'The holdout has its own widths, so it takes no --widths.');
  const isSuite = (filter: string): boolean => Object.hasOwn(project.config.suites, filter);
  if (!reveal && !filters.every(isSuite)) {
    throw new FidelityError(
      'usage',
      'With --holdout, a filter names a whole suite. The totals of less would give details away.',
    );
  }
  const optional = Object.keys(project.config.suites).filter((name) =>
    filters.some((each) => each.split('/')[0] === name),
  );
  const isBySuite = filters.length > 0 && filters.every((filter) => optional.includes(filter.split('/')[0]));
  const all = await planCases(project, { filters: isBySuite ? optional : [], overrides });
  keepHoldoutFromAgent(project);
  const holdout = await planHoldout(project, all, { namesFaults: reveal, overrides });
  const { spentCases, spentWidths } = await readLedger(project);
  const whole = [...holdout.files, ...holdout.atWidths].sort((a, b) => inNaturalOrder(a.id, b.id));
  if (whole.length === 0) {
    throw new FidelityError(
      'holdout-empty',
      `Nothing is held out in ${shown(project.holdout)}. Put originals there as under corpus/, ` +
        'or draw widths with "fidelity holdout rotate --draw 5".',
      { path: shown(project.holdout) },
    );
  }
  const cases = filters.length > 0 ? applyFilters(whole, filters, reveal === true) : whole;
  if (Object.keys({ ...spentCases, ...spentWidths }).length > 0) {
    holdout.warnings.push(
      diagnostic(
        'holdout-spent',
        'Part of the holdout was revealed before, and is no fair test. Run "fidelity holdout rotate".',
      ),
    );
  }
  return { visible: all.filter(({ suite }) => cases.some((each) => each.suite === suite)), holdout, cases };
}

/** A width that was shown for one case is known for all that share it. */
function spend(ledger: Ledger, holdout: Holdout, cases: Case[], results: Result[], project: Project): void {
  for (const each of cases) {
    if (isInside(project.holdout, each.original)) {
      const loaded = results
        .filter((result) => `${result.suite}/${result.case}` === each.id)
        .flatMap(({ digests }) => digests?.files?.map((path) => resolve(project.folder, path)) ?? [])
        .filter((path) => isInside(project.holdout, path))
        .map((path) => withSlashes(relative(project.holdout, path)));
      ledger.spentCases[each.id] = [...new Set([...(ledger.spentCases[each.id] ?? []), ...loaded])].sort();
    }
    if (!each.settings.widths.given) continue;
    for (const key of widthKeysOf(each, holdout.widths)) {
      const shownWidths = holdout.widths[key].filter((width) => each.settings.widths.fixed.includes(width));
      if (shownWidths.length > 0)
        ledger.spentWidths[key] = ascending([...(ledger.spentWidths[key] ?? []), ...shownWidths]);
    }
  }
}

function warningsOf({ suites, looks }: HoldoutTotals, results: Result[], isRevealed: boolean): Diagnostic[] {
  const overfitted = Object.keys(suites).filter((name) => suites[name].overfitted);
  const errors = results.filter(({ status }) => status === 'error').length;
  return [
    ...overfitted.map((name) =>
      diagnostic(
        'overfitting',
        `Suite "${name}" does clearly worse on the holdout than on the visible set, which suggests overfitting.`,
        { suite: name },
      ),
    ),
    errors > 0 &&
      !isRevealed &&
      diagnostic(
        'holdout-unmeasured',
        `${counted(errors, 'held-out view')} could not be measured. --reveal says why.`,
        { count: errors },
      ),
    looks > MANY_LOOKS &&
      diagnostic(
        'holdout-worn',
        `The holdout has had ${looks} looks, and each one wears it out. Reveal it, and rotate it.`,
        { looks },
      ),
    isRevealed &&
      diagnostic('holdout-revealed', 'What is shown here is now spent. "fidelity holdout rotate" replaces it.'),
  ].filter((warning) => warning !== false);
}

export async function holdoutStatus(options: ProjectOptions = {}): Promise<HoldoutStatus> {
  const project = await loadProject(options);
  keepHoldoutFromAgent(project);
  const { files, widths, warnings } = await planHoldout(project, await planCases(project));
  const { looks, looksBeforeRotation, spentCases, spentWidths } = await readLedger(project);
  const unspent = Object.entries(widths).flatMap(([key, list]) =>
    list.filter((width) => !spentWidths[key]?.includes(width)),
  );
  return {
    format: 1,
    folder: shown(project.holdout),
    hidden: { cases: files.filter(({ id }) => !Object.hasOwn(spentCases, id)).length, widths: unspent.length },
    spent: { cases: Object.keys(spentCases), widths: spentWidths },
    looks: looks.length - looksBeforeRotation,
    lastLook: looks.at(-1)?.at,
    ...warned(warnings),
  };
}
