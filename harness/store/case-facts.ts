import { resolve } from 'node:path';
import { digestOfFonts } from '../../renderers/fonts/folders.js';
import { type CaseComparison, type CaseFacts, compareCases, resultsByCase } from '../judge/case-comparison.js';
import { type Ceilings, shortDigest } from '../judge/ceilings.js';
import type { Report } from '../model/results.js';
import type { Case, Project, Settings } from '../plan/case.js';
import { resolveSettings } from '../plan/settings.js';
import { portable, scoredSettings } from '../run/digests.js';
import { digestOfData } from '../system/digest.js';
import { digestsByLineEnd } from '../system/line-ends.js';

/** Reads what the project's files are now, and sets each case of a run beside its ceilings. */
export async function readComparisons(
  project: Project,
  report: Report,
  cases: Case[],
  ceilings: Ceilings,
): Promise<CaseComparison[]> {
  const byCase = resultsByCase(report);
  const fonts = new Map<string, string>();
  const defaults = namedSettings(resolveSettings([], project.folder), project.folder);
  const facts = new Map<string, CaseFacts>();
  for (const { id, settings } of cases) {
    const key = settings.render.fonts.join('\n');
    // A folder that cannot be read has failed each view of the case already.
    if (!fonts.has(key)) fonts.set(key, await digestOfFonts(settings.render.fonts).catch(() => ''));
    const loaded = (byCase.get(id) ?? []).flatMap(({ digests }) => digests?.files ?? []);
    const files: CaseFacts['files'] = {};
    for (const path of new Set([...Object.keys(ceilings.cases.get(id)?.files ?? {}), ...loaded])) {
      const digests = await digestsByLineEnd(resolve(project.folder, path));
      if (digests) files[path] = digests.map(shortDigest);
    }
    const own = Object.entries(namedSettings(settings, project.folder)).filter(
      ([name, value]) => value !== defaults[name],
    );
    facts.set(id, { projectFonts: fonts.get(key) as string, settings: Object.fromEntries(own), files });
  }
  return compareCases(project, report, cases, ceilings, facts);
}

/** By the names that they have in a config. */
function namedSettings(settings: Settings, folder: string): CaseFacts['settings'] {
  const { metric, threshold, tolerance, render, paths } = scoredSettings(settings, folder);
  const rules = settings.ignore.map(({ reason: _reason, mask, ...rule }) =>
    digestOfData({ ...rule, mask: mask && portable(mask, folder) }),
  );
  const entries = [
    ...Object.entries({ metric, threshold, ...render, ...paths, ignore: shortDigest(digestOfData(rules.sort())) }),
    ...Object.entries(tolerance).map(([name, value]) => [`tolerance.${name}`, value] as const),
  ];
  return Object.fromEntries(
    entries.flatMap(([name, value]) =>
      value === undefined ? [] : [[name, typeof value === 'object' ? asText(value) : value]],
    ),
  );
}

function asText(value: object): string {
  return (Array.isArray(value) ? value : Object.entries(value).map((entry) => entry.join(': '))).join(', ');
}
