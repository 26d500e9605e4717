import { readdir } from 'node:fs/promises';
import { extname, join, relative } from 'node:path';
import { kindOf } from '../../renderers/kinds.js';
import type { Host } from '../../renderers/renderer.js';
import { FidelityError } from '../model/errors.js';
import { AD_HOC_SUITE, listPairs } from '../pair/case-pairs.js';
import { renderPair } from '../pair/render-pair.js';
import { OpenSources } from '../pair/sources.js';
import type { Case, Project } from '../plan/case.js';
import { resolveSettings } from '../plan/settings.js';
import { FIXTURE_FOLDERS } from '../store/sealed-files.js';
import { isClutter, shown, statOrNothing, withSlashes } from '../system/files.js';
import { inNaturalOrder } from '../system/text.js';
import type { Scoreboard } from './scoreboard.js';

const MAX_PAIRS = 2000;
const ROLES = {
  original: /^(original|expected|reference|baseline|before|a)$/i,
  candidate: /^(candidate|actual|after|b)$/i,
};

export interface OwnPair {
  id: string;
  name: (typeof FIXTURE_FOLDERS)[number];
  original: string;
  candidate: string;
}

/** The pairs in `should-match/` and `should-fail/`, beside the config or in the corpus. */
export async function findOwnPairs(project: Project): Promise<OwnPair[]> {
  const pairs: OwnPair[] = [];
  for (const name of FIXTURE_FOLDERS) {
    for (const folder of [project.folder, project.corpus].map((root) => join(root, name))) {
      if (!(await statOrNothing(folder))?.isDirectory()) continue;
      for (const [place, pair] of await pairsIn(folder, true)) {
        pairs.push({ id: withSlashes(relative(project.folder, place)), name, ...pair });
      }
    }
  }
  if (pairs.length > MAX_PAIRS)
    throw new FidelityError('limit-exceeded', `${pairs.length} pairs are past the limit of ${MAX_PAIRS}.`, {
      count: pairs.length,
      limit: MAX_PAIRS,
    });
  return pairs;
}

/** `NAME/original.png` with `NAME/candidate.png`, or `NAME-expected.png` with `NAME-actual.png`. */
async function pairsIn(folder: string, isTop = false): Promise<[string, Pick<OwnPair, 'original' | 'candidate'>][]> {
  const sides = new Map<string, { original?: string; candidate?: string }>();
  const [below, strays]: string[][] = [[], []];
  for (const name of (await readdir(folder)).filter((each) => !isClutter(each)).sort(inNaturalOrder)) {
    const path = join(folder, name);
    const isFolder = (await statOrNothing(path))?.isDirectory();
    if (!isFolder && !kindOf(name)) continue;
    const stem = (isFolder ? name : name.slice(0, -extname(name).length)).replace(/@[\d.]+x$/i, '');
    const [, pair = '', word] = /^(?:(.*)[-_. ])?([^-_. ]*)$/s.exec(stem) as string[];
    // A folder called "a" is more likely a pair's name.
    const role = (['original', 'candidate'] as const).find(
      (each) => ROLES[each].test(word) && !(isFolder && word.length === 1),
    );
    // So is one called "text-before" that holds a pair.
    const holdsPair = role && isFolder && (await readdir(path)).some((each) => /^(original|expected)\b/i.test(each));
    if (role && !holdsPair) sides.set(join(folder, pair), { ...sides.get(join(folder, pair)), [role]: path });
    else if (isFolder) below.push(path);
    else if (word !== 'diff' && kindOf(name) !== 'figma') strays.push(path);
  }
  // Two sources that are alone in a folder are a pair whatever their names, and so is NAME.png with NAME-actual.png.
  for (const [place, side] of sides) {
    const lacking = side.original ? 'candidate' : 'original';
    const isPartner = (path: string): boolean =>
      path.slice(0, -extname(path).length) === place || (!isTop && sides.size + strays.length === 2);
    const at = side[lacking] ? -1 : strays.findIndex(isPartner);
    if (at >= 0) [side[lacking]] = strays.splice(at, 1);
  }
  if (!isTop && sides.size === 0 && strays.length === 2) {
    const [original, candidate] = strays.splice(0);
    sides.set(folder, { original, candidate });
  }
  const refusal = (path: string): FidelityError =>
    new FidelityError(
      'fixture-unpaired',
      `${shown(path)} is in no pair. Name the two NAME/original.png and NAME/candidate.png.`,
      { path: shown(path) },
    );
  const pairs = [...sides].map(
    ([place, { original, candidate }]): [string, { original: string; candidate: string }] => {
      if (!original || !candidate) throw refusal((original ?? candidate) as string);
      return [place, { original, candidate }];
    },
  );
  // Beside a pair of pages, all else is what they load.
  if (pairs.some(([place, { original }]) => place === folder && kindOf(original) !== 'image')) return pairs;
  if (strays.length > 0) throw refusal(strays[0]);
  for (const path of below) pairs.push(...(await pairsIn(path)));
  return pairs;
}

/** Scores a pair by the settings at the top of the config. Ignore rules are about the corpus, and do not apply. */
export async function scoreOwnPair(
  pair: OwnPair,
  project: Project,
  cases: Case[],
  host: Host,
  board: Scoreboard,
): Promise<void> {
  const suites = new Set(cases.map(({ suite }) => suite));
  // With one suite there is no doubt whose settings the pairs are about.
  const { pass, failOnCriticalDefects, metric, threshold, tolerance } =
    suites.size === 1 ? project.config.suites[cases[0].suite] : project.config;
  const settings = {
    ...resolveSettings([project.config, { pass, failOnCriticalDefects, metric, threshold, tolerance }], project.folder),
    ignore: [],
  };
  const { id, name, original, candidate } = pair;
  const subject: Case = { id, suite: AD_HOC_SUITE, name: id, original, candidate, cwd: project.folder, settings };
  const views = await listPairs(subject, host);
  const sources = new OpenSources(settings, host);
  try {
    for (const view of views) {
      if ('fault' in view) throw new FidelityError('fixture-unmeasured', view.message);
      const { pictures, ...sides } = await renderPair(view, settings, sources);
      const layouts = { original: await sides.original.layout?.(), candidate: await sides.candidate.layout?.() };
      await board.add({
        name,
        id: views.length > 1 ? `${id}@${view.view}` : id,
        expects: name === 'should-match' ? 'match' : 'either',
        original: await pictures.original.decode(),
        candidate: await pictures.candidate.decode(),
        settings,
        options: { scale: pictures.original.scale, layouts },
      });
    }
  } finally {
    await sources.close();
  }
}
