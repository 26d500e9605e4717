import { resolve } from 'node:path';
import { digestOfFonts } from '../../renderers/fonts.js';
import type { Case, Project } from '../plan/case.js';
import { matchesGlob } from '../plan/settings.js';
import type { Environment, Report, Result } from '../run/results.js';
import { digestOfFile } from '../support/digest.js';
import { listed } from '../support/text.js';
import { type CaseCeilings, type CaseEnvironment, type Ceilings, type Limits, shortDigest } from './ceilings.js';

/** How one case of a run stands to what was recorded for it. The gate and the ratchet decide from this. */
export interface Standing {
  id: string;
  /** Absent where the case has left the corpus. */
  subject?: Case;
  results: Result[];
  recorded?: CaseCeilings;
  environment?: CaseEnvironment;
  /** The files of an original page as they are now: those that were recorded, and those that this run loaded. */
  files: Record<string, string>;
  changedFiles: string[];
  /** Views that have an entry and should have run, but did not. */
  obsolete: string[];
}

const NAMES: Record<keyof CaseEnvironment, string> = {
  platform: 'the platform',
  browser: 'the browser',
  libreoffice: 'LibreOffice',
  systemFonts: 'the installed fonts',
  projectFonts: "the project's fonts",
  fidelity: 'Fidelity',
};

export async function standingsOf(
  project: Project,
  report: Report,
  cases: Case[],
  ceilings: Ceilings,
): Promise<Standing[]> {
  const byCase = new Map<string, Result[]>(cases.map(({ id }) => [id, []]));
  for (const result of report.results) byCase.get(`${result.suite}/${result.case}`)?.push(result);
  const fonts = new Map<string, string>();
  const standings: Standing[] = [];
  for (const subject of cases) {
    const { id, settings, only } = subject;
    const [results, recorded] = [byCase.get(id) as Result[], ceilings.cases.get(id)];
    const key = settings.render.fonts.join('\n');
    if (!fonts.has(key)) fonts.set(key, await digestOfFonts(settings.render.fonts).catch(() => ''));
    const files = await filesNow(project, results, recorded);
    const ran = new Set(results.filter(({ auto }) => !auto).map(({ view }) => view));
    // Where the case broke before its views were known, nothing says that they are gone.
    const isMissed = (view: string): boolean =>
      !ran.has(view) && !ran.has('') && (!only || only.some((glob) => matchesGlob(view, glob)));
    standings.push({
      id,
      subject,
      results,
      recorded,
      environment: environmentOf(subject, results, report.environment as Environment, fonts.get(key) as string),
      files,
      changedFiles: Object.entries(recorded?.files ?? {}).flatMap(([path, was]) => (files[path] === was ? [] : path)),
      obsolete: Object.keys(recorded?.views ?? {}).filter(isMissed),
    });
  }
  for (const [id, recorded] of ceilings.cases) {
    if (byCase.has(id) || !shouldHaveRun(id, recorded, project, report.partial)) continue;
    standings.push({ id, results: [], recorded, files: {}, changedFiles: [], obsolete: Object.keys(recorded.views) });
  }
  return standings;
}

function shouldHaveRun(id: string, { suite, optional }: CaseCeilings, project: Project, filters?: string[]): boolean {
  if (filters)
    return filters.some((filter) => [suite, id].some((name) => matchesGlob(name, filter.replace(/\/$/, ''))));
  return !(optional && project.config.suites[suite]?.optional);
}

async function filesNow({ folder }: Project, results: Result[], recorded?: CaseCeilings): Promise<Standing['files']> {
  const paths = new Set([
    ...Object.keys(recorded?.files ?? {}),
    ...results.flatMap((each) => each.digests?.files ?? []),
  ]);
  const files: Standing['files'] = {};
  for (const path of paths) {
    const digest = await digestOfFile(resolve(folder, path));
    if (digest) files[path] = shortDigest(digest);
  }
  return files;
}

/** Only what can have drawn this case, so that a new browser excuses no picture file. */
function environmentOf(subject: Case, results: Result[], run: Environment, projectFonts: string): CaseEnvironment {
  const renderers = results.flatMap((each) => Object.values(each.renderers ?? {})).join(' ');
  const drawsText = subject.convert !== undefined || /Chrom|LibreOffice|PDFium/.test(renderers);
  return {
    platform: run.platform,
    browser: /Chrom/.test(renderers) ? run.browser : undefined,
    libreoffice: /LibreOffice/.test(renderers) ? run.libreoffice : undefined,
    systemFonts: (drawsText && shortDigest(run.systemFonts)) || undefined,
    projectFonts: shortDigest(projectFonts),
    fidelity: run.fidelity,
  };
}

export function differingParts(was?: CaseEnvironment, now?: CaseEnvironment): (keyof CaseEnvironment)[] {
  const parts = Object.keys(NAMES) as (keyof CaseEnvironment)[];
  return parts.filter((part) => was?.[part] !== undefined && now?.[part] !== undefined && was[part] !== now[part]);
}

/** Such as "the browser (Chromium 155 then, Chromium 156 now)". */
export function environmentChanges(was?: CaseEnvironment, now?: CaseEnvironment): string[] {
  return differingParts(was, now).map((part) =>
    part.endsWith('Fonts') ? NAMES[part] : `${NAMES[part]} (${was?.[part]} then, ${now?.[part]} now)`,
  );
}

/** What a ceiling was measured against that is no longer so, or undefined. */
export function changedBasis({ digests }: Result, limits: Limits, { changedFiles }: Standing): string | undefined {
  if (changedFiles.length > 0) return `The original changed (${listed(changedFiles, 3)})`;
  if (digests?.original && limits.original && shortDigest(digests.original) !== limits.original) {
    return 'The original changed';
  }
  if (shortDigest(digests?.settings ?? '') === limits.settings) return undefined;
  return 'A tolerance, ignore rule or render setting changed';
}
