import { basename, join, relative } from 'node:path';
import type { CaseComparison } from '../judge/case-comparison.js';
import type { Ceilings } from '../judge/ceilings.js';
import { loosenedCeilings } from '../judge/loosened-ceilings.js';
import { isAsStrict, loosenedConfig } from '../judge/loosened-config.js';
import type { Loosening } from '../model/results.js';
import type { Project } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import { isClutter, isInside, withSlashes } from '../system/files.js';
import { parseStored } from '../system/stored.js';
import { counted, listed } from '../system/text.js';
import { type Base, changedSince, textAtBase } from './base.js';
import { LEDGER_NAME, ledgerSchema, readLedger } from './ledger.js';
import { digestOfSeal, readSeal, sealName } from './seal.js';
import { FIXTURE_FOLDERS, fontFolders, maskFiles } from './sealed-files.js';

/** Every way in which the check asks less than it did at the base. It names nothing that is held out. */
export async function looseningsSince(
  base: Base,
  project: Project,
  ceilings: Ceilings,
  comparisons: CaseComparison[],
): Promise<Loosening[]> {
  const suites = [...new Set([...base.ceilings.cases.values()].map(({ suite }) => suite))];
  const strict = suites.filter((suite) => base.config && isAsStrict(base.config, project, suite));
  return [
    ...(base.config ? loosenedConfig(base.config, project) : []),
    ...loosenedCeilings(base.ceilings, ceilings, comparisons, strict),
    ...(await unmatchedExamples(base, project)),
    ...(await changedExamples(base, project)),
    ...(await changedSeal(base, project)),
  ];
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
  const watched = [corpus, holdout, ...pairs, ...masks, ...fontFolders(project)].filter((path) =>
    isInside(folder, path),
  );
  const ledger = local(join(holdout, LEDGER_NAME));
  const changes = (await changedSince(project, base, watched.map(local))).filter(
    ({ path }) => !isClutter(basename(path)) && !/(^|\/)README\.md$/i.test(path),
  );
  const isInFonts = (path: string): boolean => fontFolders(project).some((each) => isInside(each, join(folder, path)));
  const isHidden = (path: string): boolean => isInside(holdout, join(folder, path));
  const found = changes
    .filter(({ path }) => !isHidden(path) && (!isInFonts(path) || /\.(ttf|otf|ttc|woff2?)$/i.test(path)))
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
