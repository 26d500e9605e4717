import { basename, join, relative } from 'node:path';
import type { Project } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import type { Loosening } from '../run/results.js';
import { isClutter, isInside, withSlashes } from '../support/files.js';
import { counted, listed } from '../support/text.js';
import { type Base, changedSince, textAtBase } from './base.js';
import { type CaseCeilings, type Ceilings, isKnownFailure, type Limits, viewId } from './ceilings.js';
import { LEDGER_NAME, ledgerSchema, readLedger } from './ledger.js';
import { isAsStrict, loosenedConfig } from './loosened-config.js';
import { digestOfSeal, readSeal, sealName } from './seal.js';
import { FIXTURE_FOLDERS, maskFiles } from './sealed-files.js';
import { differingParts, type Standing } from './standing.js';
import { parseStored } from './stored.js';

/** Every way in which the check asks less than it did at the base. It names nothing that is held out. */
export async function looseningsSince(
  base: Base,
  project: Project,
  ceilings: Ceilings,
  standings: Standing[],
): Promise<Loosening[]> {
  const machines = new Map(standings.map(({ id, environment }) => [id, environment]));
  const suites = [...new Set([...base.ceilings.cases.values()].map(({ suite }) => suite))];
  const strict = suites.filter((suite) => base.config && isAsStrict(base.config, project, suite));
  return [
    ...(base.config ? loosenedConfig(base.config, project) : []),
    ...[...base.ceilings.cases].flatMap(([id, was]) =>
      loosenedCase(id, was, strict.includes(was.suite), ceilings.cases.get(id), machines.get(id)),
    ),
    ...loosenedCritics(base.ceilings, ceilings),
    ...(await unmatchedExamples(base, project)),
    ...(await changedExamples(base, project)),
    ...(await changedSeal(base, project)),
  ];
}

function loosenedCase(
  id: string,
  was: CaseCeilings,
  hasStrictSettings: boolean,
  now?: CaseCeilings,
  machine?: Standing['environment'],
): Loosening[] {
  if (!now) return [{ kind: 'ceiling', what: `${id}: its ceilings were removed` }];
  const hasOtherFiles = Object.entries(was.files ?? {}).some(([path, digest]) => now.files?.[path] !== digest);
  const views = new Map(Object.entries(now.views));
  const found = Object.entries(was.views).flatMap(([view, old]): Loosening[] => {
    if (isKnownFailure(old)) return [];
    const [ceiling, name] = [views.get(view), viewId(id, view)];
    if (!ceiling) return [{ kind: 'ceiling', what: `${name}: its ceiling was removed` }];
    if (isKnownFailure(ceiling)) return [{ kind: 'ceiling', what: `${name}: its ceiling became a known failure` }];
    const ways = [
      ceiling.score > old.score && `its ceiling rose from ${old.score} to ${ceiling.score}`,
      ceiling.area > old.area && `its defect area may be ${ceiling.area} px² instead of ${old.area}`,
      (hasOtherFiles || ceiling.original !== old.original) && 'it is measured against another original',
      ceiling.settings !== old.settings && !hasStrictSettings && 'it is measured with other settings',
    ].filter((way) => way !== false);
    return ways.length > 0
      ? [{ kind: 'ceiling', what: `${name}: ${listed(ways)}`, reason: newReason(old, ceiling) }]
      : [];
  });
  // Ceilings that claim another machine would have every later break excused as a change of environment.
  const parts = Object.keys({ ...was.environment, ...now.environment }) as (keyof CaseCeilings['environment'])[];
  const foreign = differingParts(now.environment, machine ?? was.environment);
  if (parts.some((part) => now.environment[part] !== was.environment[part] && foreign.includes(part))) {
    found.push({ kind: 'ceiling', what: `${id}: its ceilings now come from another environment than this one` });
  }
  return found;
}

function loosenedCritics(before: Ceilings, ceilings: Ceilings): Loosening[] {
  return [...before.critics].flatMap(([name, old]): Loosening[] => {
    const now = ceilings.critics.get(name);
    if (now && now.value <= old.value) return [];
    const how = now ? `rose from ${old.value} to ${now.value}` : 'was removed';
    return [
      { kind: 'ceiling', what: `The ceiling of the critic "${name}" ${how}`, reason: now && newReason(old, now) },
    ];
  });
}

/** The reason of an earlier raise does not cover this one. */
function newReason(old: Pick<Limits, 'raised'>, { raised }: Pick<Limits, 'raised'>): string | undefined {
  return raised?.from === old.raised?.from && raised?.reason === old.raised?.reason ? undefined : raised?.reason;
}

/** Files that are still there, but that the globs no longer match. */
async function unmatchedExamples({ config }: Base, project: Project): Promise<Loosening[]> {
  const found: Loosening[] = [];
  for (const [name, was] of Object.entries(config?.suites ?? {})) {
    const now = project.config.suites[name];
    if (!now || JSON.stringify(now.originals) === JSON.stringify(was.originals)) continue;
    for (const from of ['corpus', 'holdout'] as const) {
      const [before, after] = await Promise.all(
        [was, now].map(async ({ originals }) => {
          const suites = { [name]: { ...now, originals, optional: false } };
          // Globs that match nothing any more have lost their files, which git shows.
          const cases = await planCases({ ...project, config: { ...project.config, suites } }, { from }).catch(
            () => [],
          );
          return new Map(cases.map((each) => [each.remote?.url ?? each.original, each.id]));
        }),
      );
      const dropped = [...before].flatMap(([original, id]) => (after.has(original) ? [] : id));
      if (dropped.length === 0) continue;
      const which = from === 'corpus' ? listed(dropped, 20) : counted(dropped.length, 'held-out case');
      found.push({ kind: 'example', what: `Suite "${name}": "originals" no longer matches ${which}` });
    }
  }
  return found;
}

async function changedExamples(base: Base, project: Project): Promise<Loosening[]> {
  const { folder, corpus, holdout } = project;
  const local = (path: string): string => withSlashes(relative(folder, path));
  const masks = new Set(await maskFiles(project));
  const pairs = FIXTURE_FOLDERS.map((name) => join(folder, name));
  const watched = [corpus, holdout, ...pairs, ...masks].filter((path) => isInside(folder, path));
  const ledger = local(join(holdout, LEDGER_NAME));
  const changes = (await changedSince(project, base, watched.map(local))).filter(
    ({ path }) => !isClutter(basename(path)) && !/(^|\/)README\.md$/i.test(path),
  );
  const isHidden = (path: string): boolean => isInside(holdout, join(folder, path));
  const found = changes
    .filter(({ path }) => !isHidden(path))
    .map(({ path, isGone }): Loosening => {
      if (masks.has(join(folder, path))) return { kind: 'ignore', what: `The mask ${path} changed` };
      return { kind: 'example', what: `${path} ${isGone ? 'was dropped' : 'changed'}` };
    });
  const hidden = changes.filter(({ path }) => isHidden(path) && path !== ledger).length;
  if (hidden > 0) found.push({ kind: 'example', what: `${counted(hidden, 'held-out file')} changed or went` });
  if (changes.some(({ path }) => path === ledger)) {
    const before = parseStored((await textAtBase(project, base, ledger)) ?? '', `${base.ref}:${ledger}`, ledgerSchema);
    const erased = before.looks.length - (await readLedger(project)).looks.length;
    if (erased > 0) found.push({ kind: 'example', what: `The holdout's ledger lost ${counted(erased, 'look')}` });
  }
  return found;
}

export async function changedSeal(base: Base, project: Project): Promise<Loosening[]> {
  if (!base.seal) return [];
  const seal = await readSeal(project);
  if (seal && digestOfSeal(seal) === digestOfSeal(base.seal)) return [];
  return [{ kind: 'seal', what: `The seal ${sealName(project)} was ${seal ? 'rewritten' : 'deleted'}` }];
}
