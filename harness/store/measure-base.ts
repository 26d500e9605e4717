import { cp, mkdir, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import type { SourceKind } from '../../renderers/renderer.js';
import { needsBase } from '../judge/base.js';
import type { BaseView, CaseAtBase, CaseComparison } from '../judge/case-comparison.js';
import { ceilingIn, isKnownFailure } from '../judge/ceilings.js';
import { diagnosticOf, FidelityError } from '../model/errors.js';
import type { Environment } from '../model/results.js';
import type { Case, Project } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import { projectOf } from '../plan/config.js';
import type { Config } from '../plan/schema.js';
import { CacheStore, defaultCacheFolder } from '../run/cache/store.js';
import { EnvironmentProbe, joinEnvironments } from '../run/environment.js';
import { measureCases } from '../run/measure.js';
import type { CheckOptions } from '../run/options.js';
import { isInside, isUrl } from '../system/files.js';
import { askGit } from '../system/git.js';
import type { Base } from './base.js';
import { buildBase } from './build-base.js';
import { type Checkout, withCheckout } from './checkout.js';

type Measured = NonNullable<CaseAtBase['measured']>;
type BuiltBase = Base & { config: Config };

export interface BaseOptions extends Omit<CheckOptions, 'out'> {
  /** That of the run which the base is set against. */
  environment: Environment;
}

/** Adds the base to each case, and measures its candidates here wherever the ceilings cannot tell enough. */
export async function withBase(
  comparisons: CaseComparison[],
  base: Base,
  project: Project,
  options: BaseOptions,
): Promise<CaseComparison[]> {
  const { cache = true } = options;
  const store = cache === false ? undefined : new CacheStore(cache === true ? defaultCacheFolder() : cache);
  const keyOf = await cacheKeys(base, project);
  const measured = new Map<string, Measured>();
  const missing: CaseComparison[] = [];
  for (const comparison of comparisons.filter((each) => needsBase(each, base.ceilings.cases.get(each.id)))) {
    const known = withoutMeasuring(comparison, base) ?? (await store?.read<BaseView[]>(await keyOf(comparison)))?.value;
    if (known) measured.set(comparison.id, known);
    else missing.push(comparison);
  }
  try {
    const found = missing.length > 0 ? await measureBase(missing, base as BuiltBase, project, options) : undefined;
    for (const comparison of missing) {
      const { views = [], isFlaky } = found?.get(comparison.id) ?? {};
      measured.set(comparison.id, views);
      const recorded = base.ceilings.cases.get(comparison.id);
      const isSound = views.every(({ view, score }) => score !== null || isKnownFailure(ceilingIn(recorded, view)));
      if (isSound && !isFlaky) await store?.write(await keyOf(comparison), { value: views, files: {} });
    }
  } catch (error) {
    options.signal?.throwIfAborted();
    for (const { id } of missing) measured.set(id, diagnosticOf(error));
  }
  return comparisons.map((each) => ({
    ...each,
    base: { ref: base.ref, recorded: base.ceilings.cases.get(each.id), measured: measured.get(each.id) },
  }));
}

/** No base can be better than a perfect candidate, and one without the suite has nothing to measure. */
function withoutMeasuring({ subject, results }: CaseComparison, { config }: Base): BaseView[] | undefined {
  const isPerfect = ({ score, realText = 1 }: BaseView): boolean => !score && realText === 1;
  if (results.every((result) => result.auto || isPerfect(result))) return results;
  return config && Object.hasOwn(config.suites, (subject as Case).suite) ? undefined : [];
}

/** The commit stands for the base's candidates. The rest is what they are measured against, and where. */
async function cacheKeys(
  { commit }: Base,
  { folder, configFile, config }: Project,
): Promise<(comparison: CaseComparison) => Promise<unknown>> {
  const place = [await askGit(folder, ['rev-parse', '--show-prefix']), basename(configFile)];
  const probe = new EnvironmentProbe();
  return async ({ id, subject, results, environment: drawn }) => {
    const kinds = [drawn?.browser && 'page', drawn?.libreoffice && 'slides', drawn?.pdfium && 'pdf'].filter(Boolean);
    const machine = await probe.digestFor(kinds as SourceKind[], (subject as Case).settings.render.fonts);
    const views = results.filter(({ auto }) => !auto).map(({ view, digests }) => [view, digests]);
    return [
      'base',
      commit,
      place,
      config.gate,
      id,
      views,
      machine,
      drawn?.platform,
      drawn?.browser,
      drawn?.libreoffice,
      drawn?.systemFonts,
    ];
  };
}

async function measureBase(
  comparisons: CaseComparison[],
  base: BuiltBase,
  project: Project,
  options: BaseOptions,
): Promise<Map<string, { views: BaseView[]; isFlaky: boolean }>> {
  return withCheckout(project.folder, base.commit, async (checkout) => {
    const folder = checkout.pathOf(await realpath(project.folder));
    const prepare = project.config.gate?.prepare ?? base.config.gate?.prepare;
    await buildBase(checkout, folder, base.config, { prepare, signal: options.signal });
    const cases = await casesOfBase(
      comparisons,
      project,
      projectOf(join(folder, basename(project.configFile)), base.config),
      checkout,
    );
    const pictures = join(dirname(checkout.root), 'report');
    const { measurements, environment } = await measureCases(cases, { ...options, folder: pictures });
    const { difference } = joinEnvironments(options.environment, environment);
    if (difference) {
      const message = `This machine has ${difference}, unlike the one that made the report. Run the gate without --report.`;
      throw new FidelityError('environment-changed', message, { difference });
    }
    const byCase = new Map(cases.map(({ id }) => [id, { views: [] as BaseView[], isFlaky: false }]));
    for (const { suite, case: name, view, score, defects, realText, fault, code, message, unstable } of measurements) {
      const found = byCase.get(`${suite}/${name}`) as { views: BaseView[]; isFlaky: boolean };
      found.views.push({
        view,
        score,
        defects,
        realText,
        fault,
        code,
        message: message?.replaceAll(checkout.root, base.ref),
      });
      found.isFlaky ||= Boolean(unstable);
    }
    return byCase;
  });
}

/** The base's candidates against today's originals, settings and fonts, so that only the candidates differ. */
async function casesOfBase(
  comparisons: CaseComparison[],
  project: Project,
  atBase: Project,
  checkout: Checkout,
): Promise<Case[]> {
  const names = new Set(comparisons.map(({ subject }) => (subject as Case).suite));
  const suites = Object.fromEntries(
    [...names].map((name) => [
      name,
      { ...atBase.config.suites[name], originals: project.config.suites[name].originals, optional: false },
    ]),
  );
  const planned = await planCases({ ...atBase, corpus: project.corpus, config: { ...atBase.config, suites } });
  const byId = new Map(planned.map((each) => [each.id, each]));
  const cases: Case[] = [];
  for (const comparison of comparisons) {
    const subject = withCandidateOf(byId.get(comparison.id) as Case, comparison.subject as Case, checkout);
    cases.push(await withOriginalInRoot(subject, comparison));
  }
  return cases;
}

function withCandidateOf(old: Case, today: Case, checkout: Checkout): Case {
  const { viewSelector, waitFor, root, hiddenFolders } = old.settings.render;
  const { render, widths } = today.settings;
  const inCheckout = (command: string[]): string[] => command.map((word) => checkout.pathOf(word));
  const candidate = checkout.pathOf(old.candidate);
  // Such a candidate is the same for every commit, so the branch would be held to itself.
  const isShared = isUrl(candidate) ? !old.server : isAbsolute(candidate) && !isInside(checkout.root, candidate);
  return {
    ...old,
    only: today.only,
    candidate,
    convert: Array.isArray(old.convert)
      ? inCheckout(old.convert)
      : old.convert && { module: checkout.pathOf(old.convert.module) },
    server: old.server && { ...old.server, command: inCheckout(old.server.command) },
    // Its output is of no use again, as its results are cached.
    inputs: undefined,
    env: checkout.env,
    problem: isShared
      ? 'Its candidate does not come from the repository: it is a URL with no "server", or a path outside.'
      : old.problem,
    settings: {
      ...today.settings,
      widths: { ...widths, auto: false },
      render: {
        ...render,
        viewSelector,
        waitFor,
        root: root && checkout.pathOf(root),
        hiddenFolders: [...render.hiddenFolders, ...hiddenFolders],
      },
    },
  };
}

/** A `root` that holds both sides is one folder for both, so the original's files move into the checkout. */
async function withOriginalInRoot(subject: Case, { subject: today, files }: CaseComparison): Promise<Case> {
  const { cwd, original, settings } = today as Case;
  const { root } = settings.render;
  if (!root || !isAbsolute(root) || isUrl(original) || !isInside(root, original) || Object.keys(files).length === 0)
    return subject;
  const moved = (path: string): string => join(subject.cwd, relative(cwd, path));
  if (!subject.settings.render.root || !isInside(subject.settings.render.root, moved(original))) return subject;
  for (const path of Object.keys(files).map((each) => join(cwd, each))) {
    if (!isInside(subject.settings.render.root, moved(path))) continue;
    await mkdir(dirname(moved(path)), { recursive: true });
    await cp(path, moved(path), { dereference: true });
  }
  return { ...subject, original: moved(original) };
}
