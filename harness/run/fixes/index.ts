import { dirname } from 'node:path';
import { Site } from '../../../renderers/page/site.js';
import { groupBy, rounded, sum } from '../../explain/causes/numbers.js';
import { keyOf } from '../../explain/fixes/edits.js';
import { causesWithFixes, type TriedFix } from '../../explain/fixes/tried-causes.js';
import type { FixSummary } from '../../model/causes.js';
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
import { type Repair, repairSite } from './site-search.js';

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
  const repairs: Repair[] = [];
  const failures: Diagnostic[] = [];
  try {
    for (const site of sitesOf(views)) {
      try {
        repairs.push(await repairSite(site, bench));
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
  const after = new Map<Measurement, number>();
  for (const repair of repairs) {
    for (const retake of repair.retakes.values()) {
      const { measurement } = retake.view;
      const before = { score: measurement.score as number, causes: measurement.causes };
      const tried = triedOn(retake, repair);
      if (tried.length > 0)
        measurement.causes = redactedData(causesWithFixes(before, { ...retake.found, score: retake.score }, tried));
      after.set(measurement, retake.score);
    }
  }
  const meanOf = (scoreOf: (each: Measurement) => number): number =>
    rounded(sum(scored, scoreOf) / (scored.length || 1));
  const paths = repairs.flatMap(({ files }) => files.paths);
  const folder = paths.length > 0 ? patchFolder(cases[0].cwd, paths) : undefined;
  const summary: FixSummary = {
    count: sum(repairs, ({ files }) => files.fixes.size),
    before: meanOf(({ score }) => score as number),
    after: meanOf((each) => after.get(each) ?? (each.score as number)),
    applyIn: folder && (shown(folder) || '.'),
    trials: bench.trials,
    renders: bench.renders,
    seconds: rounded(bench.seconds, 1),
    exhausted: bench.exhausted,
  };
  const patch = folder === undefined ? undefined : Buffer.concat(repairs.map(({ files }) => files.patch(folder)));
  return {
    ...measured,
    fixes: { summary, patch, warnings: [...redactedData(failures), ...warningsOf(scored, views)] },
  };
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

function triedOn({ view, page }: Retake, { files, proposals }: Repair): TriedFix[] {
  const applying = new Set(page?.evidence.cascade.rules.flatMap(({ id, state }) => (state === 'on' ? id : [])));
  return [...groupBy(proposals, keyOf)].flatMap(([key, made]) => {
    const [{ rule, longhand, subjects }] = made;
    const fix = files.fixes.get(key);
    const gain = sum(
      made,
      ({ gains, views }) =>
        gains[views.indexOf(view.measurement.id)] ?? (applying.has(rule.id) ? Math.max(...gains) : 0),
    );
    // Each fix must be on some view, or the set would be incomplete.
    const isFirst = made[0].views[made[0].gains.indexOf(Math.max(...made[0].gains))] === view.measurement.id;
    return fix && (gain > 0.05 || isFirst) ? { fix, longhand, subjects, gain } : [];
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
