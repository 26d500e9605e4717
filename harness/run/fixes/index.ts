import { dirname } from 'node:path';
import { Site } from '../../../renderers/page/site.js';
import { groupBy, highest, rounded, sum } from '../../explain/causes/numbers.js';
import { explainRun } from '../../explain/causes/rank.js';
import { EditedFiles, fixesOf } from '../../explain/fixes/edited-files.js';
import { noFix, whyNoFix } from '../../explain/fixes/no-fix.js';
import { causesWithFixes, isAt, type TriedFix } from '../../explain/fixes/tried-causes.js';
import { type FixSummary, MAX_VIEW_CAUSES, type NoFix } from '../../model/causes.js';
import { type Diagnostic, diagnostic } from '../../model/diagnostics.js';
import { messageOf } from '../../model/errors.js';
import type { Measurement } from '../../model/results.js';
import { listPairs } from '../../pair/case-pairs.js';
import type { Case } from '../../plan/case.js';
import { isInside, isUrl, shown } from '../../system/files.js';
import { redactedData } from '../../system/secrets.js';
import { listed } from '../../system/text.js';
import { hasWrittenCss } from '../explain-view.js';
import { type Measured, type MeasureOptions, measureInSession } from '../measure.js';
import type { Session } from '../session.js';
import { Bench, type FixableView, type Retake } from './bench.js';
import type { FoundEdit } from './repair.js';
import { repairSite } from './site-search.js';

export interface FoundFixes {
  summary: FixSummary;
  patch?: Buffer;
  warnings: Diagnostic[];
}

/** Measures the cases, and then searches for fixes to their pages. Those are added to the measurements' causes. */
export async function measureWithFixes(
  cases: Case[],
  session: Session,
  options: MeasureOptions,
): Promise<Measured & { fixes: FoundFixes }> {
  // With the port of its server filled in.
  const started = new Map<string, Case>();
  const measured = await measureInSession(cases, session, {
    ...options,
    inspect: async (subject, ...rest) => {
      started.set(subject.id, subject);
      await options.inspect?.(subject, ...rest);
    },
  });
  const scored = measured.measurements.filter(({ score }) => score !== null);
  const written = cases.flatMap(({ id, convert, settings }) =>
    convert || settings.metric === 'pixelmatch' ? [] : (started.get(id) ?? []),
  );
  const views = await fixableViews(written, scored, session);
  const bench = new Bench(session.host, session.signal);
  const edited: EditedFiles[] = [];
  const after = new Map<Measurement, Measurement>();
  const failures: Diagnostic[] = [];
  try {
    for (const site of sitesOf(views)) {
      try {
        edited.push(await fixSite(site, bench, after));
      } catch (error) {
        // The scores stand without fixes.
        session.signal.throwIfAborted();
        const { id } = site[0].measurement;
        failures.push(diagnostic('fixes-failed', `The search for fixes to ${id} stopped. ${messageOf(error)}`, { id }));
      }
    }
  } finally {
    await bench.close();
  }
  for (const cause of scored.flatMap(({ causes = [] }) => causes)) {
    if (!cause.fix) cause.noFix ??= noFix(failures.length > 0 ? 'not-finished' : 'not-tried');
  }
  const fixed = scored.map((each) => after.get(each) ?? each);
  const meanOf = (some: Measurement[]): number =>
    rounded(sum(some, ({ score }) => score as number) / (some.length || 1));
  const paths = edited.flatMap((files) => files.paths);
  const folder = paths.length > 0 ? patchFolder(cases[0].cwd, paths) : undefined;
  const count = sum(edited, ({ edits }) => edits.flatMap(fixesOf).length);
  const summary: FixSummary = {
    count,
    noFix: count > 0 ? undefined : whyNone(scored, views),
    before: meanOf(scored),
    after: meanOf(fixed),
    remaining:
      count > 0 ? explainRun(fixed).causes?.map(({ examples: _examples, fix: _fix, ...cause }) => cause) : undefined,
    applyIn: folder && (shown(folder) || '.'),
    trials: bench.trials,
    renders: bench.renders,
    seconds: rounded(bench.seconds, 1),
    exhausted: bench.exhausted,
  };
  const patch = folder === undefined ? undefined : Buffer.concat(edited.map((files) => files.patch(folder)));
  return {
    ...measured,
    fixes: { summary, patch, warnings: [...redactedData(failures), ...warningsOf(scored, views)] },
  };
}

/** Puts the fixes, or why there is none, into the views' causes, and the views as they are with the fixes into `after`. */
async function fixSite(views: FixableView[], bench: Bench, after: Map<Measurement, Measurement>): Promise<EditedFiles> {
  const { files, retakes, sources } = await repairSite(views, bench);
  for (const retake of retakes) {
    const { view, found, score } = retake;
    const { measurement } = view;
    const tried = triedOn(retake, files.edits);
    const [{ page }] = tried.length > 0 ? await bench.retake([view], new EditedFiles()) : [{ page: undefined }];
    const before = page && { ...measurement, score: measurement.score as number, page };
    if (before) measurement.causes = redactedData(causesWithFixes(before, { ...found, score }, tried));
    // A view lists only so many, so one that is not among them may still be there.
    const isComplete = found && (found.causes?.length ?? 0) < MAX_VIEW_CAUSES;
    for (const cause of measurement.causes?.filter(({ fix }) => !fix) ?? []) {
      const isGone = isComplete && !found.causes?.some(({ key, kind }) => key === cause.key || kind === cause.kind);
      cause.noFix = isGone ? noFix('other-fixes') : whyNoFix(cause, sources, !bench.exhausted);
    }
    // What a fix has set is not in the user's files yet.
    const left = found?.causes?.map((cause) => ({
      ...cause,
      declarations: cause.declarations?.filter((place) => !files.edits.some((edit) => isAt(place, edit))),
    }));
    if (found) after.set(measurement, { ...measurement, score, causes: redactedData(left) });
  }
  return files;
}

/** The reason of the costliest cause. */
function whyNone(scored: Measurement[], views: FixableView[]): NoFix {
  if (scored.length > 0 && scored.every(({ score }) => score === 0)) return noFix('nothing-wrong');
  const causes = views.flatMap(({ measurement }) => measurement.causes ?? []);
  return highest(causes, ({ cost }) => cost)?.noFix ?? noFix(views.length > 0 ? 'no-gain' : 'not-tried');
}

async function fixableViews(cases: Case[], scored: Measurement[], { host }: Session): Promise<FixableView[]> {
  const byId = new Map(scored.map((each) => [each.id, each]));
  const views: FixableView[] = [];
  for (const subject of cases) {
    for (const pair of await listPairs(subject, host)) {
      const measurement = byId.get(`${subject.id}@${pair.view}`);
      if (measurement && !('fault' in pair) && !pair.state && hasWrittenCss(pair))
        views.push({ pair, settings: subject.settings, measurement });
    }
  }
  return views;
}

/** Groups the views whose pages can load the same stylesheets. */
function sitesOf(views: FixableView[]): FixableView[][] {
  const rootOf = ({ pair, settings }: FixableView): string => {
    const { location } = pair.candidate.source;
    return isUrl(location) ? new URL(location).origin : new Site(location, settings.render).root;
  };
  const roots = [...new Set(views.map(rootOf))].sort((a, b) => a.length - b.length);
  const outermost = (root: string): string | undefined =>
    isUrl(root) ? root : roots.find((each) => each === root || isInside(each, root));
  return [...groupBy(views, (view) => outermost(rootOf(view))).values()];
}

function triedOn({ view, page }: Retake, edits: FoundEdit[]): TriedFix[] {
  const { id } = view.measurement;
  return edits.flatMap((edit) => {
    const { gains, views, rule, subjects } = edit;
    const applies = (): boolean | undefined =>
      page?.evidence.dom.nodes.some(({ name }) => subjects.includes(name)) &&
      page.evidence.cascade.rules.some(({ media, state }) => media === rule.media && state === 'on');
    const gain = gains[views.indexOf(id)] ?? (applies() ? Math.max(...gains) : 0);
    // Each fix must be on some view, or the set would be incomplete.
    return gain > 0.05 || views[gains.indexOf(Math.max(...gains))] === id ? { edit, gain } : [];
  });
}

/** `git apply` takes no path that leads out of its folder. */
function patchFolder(cwd: string, paths: string[]): string {
  let folder = paths.every((path) => isInside(cwd, path)) ? cwd : dirname(paths[0]);
  while (!paths.every((path) => isInside(folder, path)) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

function warningsOf(scored: Measurement[], views: FixableView[]): Diagnostic[] {
  const searched = new Set(views.map(({ measurement }) => measurement));
  const cases = [
    ...new Set(
      scored
        .filter((each) => each.score !== 0 && !each.state && !searched.has(each))
        .map((each) => `${each.suite}/${each.case}`),
    ),
  ];
  if (cases.length === 0) return [];
  const message = `No fixes were tried for ${listed(cases, 3)}. They need the content metric, and a page whose CSS someone writes: no picture, and no converter's output.`;
  return [diagnostic('fixes-not-tried', message, { cases: cases.slice(0, 20) })];
}
