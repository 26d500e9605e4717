import { FidelityError } from '../model/errors.js';
import { isUrl, shown } from '../system/files.js';
import { inNaturalOrder, likelyMeant } from '../system/text.js';
import type { Case, Project } from './case.js';
import { applyFilters, namesSuite } from './filters.js';
import { isRemote, matchOriginals, type PlannedOriginal, remoteOriginal } from './originals.js';
import type { SettingsInput, SuiteConfig } from './schema.js';
import { fillIn, pathFrom, resolveSettings, settingsForCase } from './settings.js';

const MAX_CASES = 200_000;

export interface PlanOptions {
  /** Suites, cases (`pages/blog`), views (`pages/blog@390`) or globs of them. */
  filters?: string[];
  /** Where the globs are matched. The holdout may be empty, and has no originals that the config gives by URL. */
  from?: 'corpus' | 'holdout';
  /** Settings that win over the config's. */
  overrides?: SettingsInput;
}

/** The project's cases, in a stable order. */
export async function planCases(project: Project, options: PlanOptions = {}): Promise<Case[]> {
  const { filters = [], from = 'corpus', overrides = {} } = options;
  const cases: Case[] = [];
  for (const [name, suite] of Object.entries(project.config.suites)) {
    if (suite.optional && !filters.some((filter) => namesSuite(filter, name))) continue;
    checkSuite(project, name, suite);
    const originals = await originalsOf(project, name, suite, from);
    if (cases.length + originals.length > MAX_CASES) {
      throw new FidelityError(
        'limit-exceeded',
        `The corpus has more than the limit of ${MAX_CASES} cases. Split it into projects.`,
        { limit: MAX_CASES },
      );
    }
    const hidden = [project.holdout, project.reports, project.baselines];
    const settings = resolveSettings([project.config, suite, overrides], project.folder, hidden);
    for (const original of originals) {
      cases.push({
        id: `${name}/${original.name}`,
        suite: name,
        ...original,
        candidate: candidateOf(suite, original.name, project.folder),
        cwd: project.folder,
        convert: suite.convert,
        inputs: suite.inputs === undefined ? undefined : [suite.inputs].flat(),
        server: suite.server,
        settings: settingsForCase(settings, name, original.name),
      });
    }
  }
  cases.sort((a, b) => inNaturalOrder(a.id, b.id));
  return filters.length > 0 ? applyFilters(cases, filters, from === 'corpus') : cases;
}

async function originalsOf(project: Project, name: string, suite: SuiteConfig, from: 'corpus' | 'holdout') {
  const entries = [suite.originals].flat();
  const globs = entries.filter((entry): entry is string => !isRemote(entry));
  const without = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const found: PlannedOriginal[] = [];
  for (const glob of globs.filter((entry) => !entry.startsWith('!'))) {
    for (const original of await matchOriginals(glob, without, project[from], name)) found.push(original);
  }
  if (from === 'corpus') {
    for (const entry of entries.filter(isRemote)) {
      found.push(remoteOriginal(typeof entry === 'string' ? { url: entry } : entry, project.corpus, name));
    }
    if (found.length === 0) throw nothingMatches(project, name, globs);
  }
  return withUniqueNames(found, name);
}

function nothingMatches(project: Project, suite: string, globs: string[]): FidelityError {
  const doubled = globs.find((glob) => /^(\.\/)?corpus\//.test(glob));
  const advice = doubled
    ? `Did you mean "${doubled.replace(/^(\.\/)?corpus\//, '')}"?`
    : 'Add originals there, or fix the glob.';
  return new FidelityError(
    'no-originals',
    `Suite "${suite}" has no originals: "${globs.join('", "')}" matches nothing below ${shown(project.corpus)}/. ${advice}`,
    { suite, path: shown(project.corpus) },
  );
}

function withUniqueNames(originals: PlannedOriginal[], suite: string): PlannedOriginal[] {
  const byName = new Map<string, PlannedOriginal>();
  const addressOf = (original: PlannedOriginal): string => original.remote?.url ?? shown(original.original);
  for (const original of originals) {
    const other = byName.get(original.name);
    if (other && addressOf(other) !== addressOf(original)) {
      throw new FidelityError(
        'name-clash',
        `${addressOf(other)} and ${addressOf(original)} would both be the case ${suite}/${original.name}. Rename one.`,
        { suite, name: original.name },
      );
    }
    byName.set(original.name, original);
  }
  return [...byName.values()];
}

function candidateOf({ candidate = '{out}' }: SuiteConfig, name: string, folder: string): string {
  if (isUrl(candidate)) return fillIn(candidate, { case: name.split('/').map(encodeURIComponent).join('/') });
  const path = candidate.startsWith('{out}') ? candidate.replaceAll('\\', '/') : pathFrom(folder, candidate);
  return fillIn(path, { case: name });
}

function checkSuite(project: Project, name: string, suite: SuiteConfig): void {
  const refuse = (problem: string): never => {
    throw new FidelityError('config-invalid', `${shown(project.configFile)}: suite "${name}" ${problem}`, {
      path: shown(project.configFile),
      name,
    });
  };
  const { candidate, convert, server } = suite;
  if (!candidate && !convert) refuse('has no "candidate" and no "convert". Say where the output is, or what makes it.');
  if (candidate?.includes('{out}') && !convert) refuse('has {out} in "candidate", but no "convert" that fills it.');
  if (convert && candidate && !candidate.startsWith('{out}') && !isUrl(candidate)) {
    refuse('has a "convert", so its "candidate" must start with {out}. Output anywhere else could be stale.');
  }
  const known = ['case', 'view', 'out', ...(server ? ['port'] : [])];
  for (const [, word] of candidate?.matchAll(/\{(\w+)\}/g) ?? []) {
    if (known.includes(word)) continue;
    const meant = likelyMeant(word, known);
    refuse(
      `has {${word}} in "candidate". ${meant ? `Did you mean {${meant}}?` : `Known are {${known.join('}, {')}}.`}`,
    );
  }
  // Other braces in a command may be its own, as in a script given with -e.
  for (const [, word] of Array.isArray(convert) ? convert.join(' ').matchAll(/(?:^|[\s=])\{(\w+)\}/g) : []) {
    const meant = { input: 'original', output: 'out' }[word] ?? likelyMeant(word, ['original']);
    if (meant && meant !== word) refuse(`has {${word}} in "convert". Did you mean {${meant}}?`);
  }
}
