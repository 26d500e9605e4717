import type { Diagnostic } from '../model/diagnostics.js';
import type { Environment, Measurement, Report, Result } from '../model/results.js';
import type { Case, Project } from '../plan/case.js';
import { matchesGlob } from '../plan/settings.js';
import { listed } from '../system/text.js';
import {
  type CaseCeilings,
  type CaseEnvironment,
  type Ceilings,
  isOtherVersion,
  type Limits,
  shortDigest,
} from './ceilings.js';
import { type EnvironmentChanges, environmentChanges, environmentOf } from './environment.js';

/** What the gate needs to know about a case besides its results. */
export interface CaseFacts {
  /** A digest of the fonts in the case's `fonts` folders. */
  projectFonts: string;
  /** Those that are not the default. */
  settings: NonNullable<CaseCeilings['settings']>;
  /** The files of an original page, each with its short digests under every kind of line end. The first is recorded. */
  files: Record<string, string[]>;
}

export type BaseView = Pick<Measurement, 'view' | 'score' | 'defects' | 'realText' | 'fault' | 'code' | 'message'>;

/** A case at the commit that a branch is compared with. */
export interface CaseAtBase {
  ref: string;
  recorded?: CaseCeilings;
  /** Its candidates as measured here, or why they could not be. Absent where the ceilings are enough. */
  measured?: BaseView[] | Diagnostic;
}

/** How one case of a run stands to what was recorded for it. The gate and the ratchet decide from this. */
export interface CaseComparison {
  id: string;
  /** Absent where the case has left the corpus. */
  subject?: Case;
  results: Result[];
  recorded?: CaseCeilings;
  environment?: CaseEnvironment;
  changes: EnvironmentChanges;
  settings: CaseFacts['settings'];
  /** The files of an original page as they are now: those that were recorded, and those that this run loaded. */
  files: CaseFacts['files'];
  changedFiles: string[];
  /** Views that have an entry and should have run, but did not. */
  obsolete: string[];
  base?: CaseAtBase;
}

const NO_CHANGES: EnvironmentChanges = { certain: [], possible: [] };

export function resultsByCase({ results }: Pick<Report, 'results'>): Map<string, Result[]> {
  const byCase = new Map<string, Result[]>();
  for (const result of results) {
    const id = `${result.suite}/${result.case}`;
    if (!byCase.has(id)) byCase.set(id, []);
    byCase.get(id)?.push(result);
  }
  return byCase;
}

/** `facts` are by case id. */
export function compareCases(
  project: Project,
  report: Report,
  cases: Case[],
  ceilings: Ceilings,
  facts: Map<string, CaseFacts>,
): CaseComparison[] {
  const byCase = resultsByCase(report);
  const comparisons = cases.map((subject) =>
    compareCase(subject, byCase.get(subject.id) ?? [], {
      recorded: ceilings.cases.get(subject.id),
      run: report.environment as Environment,
      ...(facts.get(subject.id) as CaseFacts),
    }),
  );
  for (const [id, recorded] of ceilings.cases) {
    if (facts.has(id) || !shouldHaveRun(id, recorded, project, report.partial)) continue;
    const obsolete = Object.keys(recorded.views);
    comparisons.push({
      id,
      results: [],
      recorded,
      changes: NO_CHANGES,
      settings: {},
      files: {},
      changedFiles: [],
      obsolete,
    });
  }
  return comparisons;
}

function compareCase(
  subject: Case,
  results: Result[],
  { recorded, run, projectFonts, settings, files }: CaseFacts & { recorded?: CaseCeilings; run: Environment },
): CaseComparison {
  const { id, only } = subject;
  const ran = new Set(results.filter(({ auto }) => !auto).map(({ view }) => view));
  // Where the case broke before its views were known, nothing says that they are gone.
  const isMissed = (view: string): boolean =>
    !ran.has(view) && !ran.has('') && (!only || only.some((glob) => matchesGlob(view, glob)));
  const environment = environmentOf(results, run, projectFonts);
  const isWhole = !only && results.every(({ score }) => score !== null);
  const isChanged = ([path, was]: [string, string]): boolean => !files[path]?.includes(was);
  return {
    id,
    subject,
    results,
    recorded,
    environment,
    changes: recorded ? environmentChanges(recorded, environment, isWhole) : NO_CHANGES,
    settings,
    files,
    changedFiles: Object.entries(recorded?.files ?? {})
      .filter(isChanged)
      .map(([path]) => path),
    obsolete: Object.keys(recorded?.views ?? {}).filter(isMissed),
  };
}

function shouldHaveRun(id: string, { suite, optional }: CaseCeilings, project: Project, filters?: string[]): boolean {
  if (filters)
    return filters.some((filter) => [suite, id].some((name) => matchesGlob(name, filter.replace(/\/$/, ''))));
  return !(optional && project.config.suites[suite]?.optional);
}

/** What a ceiling was measured against that is no longer so, or undefined. */
export function changedBasis({ digests }: Result, limits: Limits, comparison: CaseComparison): Diagnostic | undefined {
  const { changedFiles: files } = comparison;
  const originals = [digests?.original, digests?.originalBytes].flatMap((each) => (each ? shortDigest(each) : []));
  if (files.length > 0 || (limits.original && originals.length > 0 && !originals.includes(limits.original))) {
    const message = `The original changed${files.length > 0 ? ` (${listed(files, 3)})` : ''}`;
    return { code: 'original-changed', message, fields: { files } };
  }
  return shortDigest(digests?.settings ?? '') === limits.settings ? undefined : changedSettings(comparison);
}

function changedSettings({ recorded, settings: now }: CaseComparison): Diagnostic {
  const was = recorded && !isOtherVersion(recorded) ? (recorded.settings ?? {}) : now;
  const settings = Object.keys({ ...was, ...now }).filter((name) => was[name] !== now[name]);
  const shown = (value: unknown): string => JSON.stringify(value) ?? 'the default';
  const names = settings.map((name) =>
    name === 'ignore' ? 'The ignore rules' : `"${name}" (${shown(was[name])} then, ${shown(now[name])} now)`,
  );
  const what = listed(names) || 'A mask, tolerance, ignore rule or render setting';
  return { code: 'settings-changed', message: `${what} changed`, fields: { settings } };
}
