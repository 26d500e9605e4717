import { FidelityError } from '../model/errors.js';
import { SCORE_VERSION } from '../model/matches.js';
import type { CeilingChange, CriticResult, Result } from '../model/results.js';
import type { Project } from '../plan/case.js';
import { matchesGlob } from '../plan/settings.js';
import { likelyMeant } from '../system/text.js';
import { type CaseComparison, changedBasis } from './case-comparison.js';
import {
  type CaseCeilings,
  type CaseEnvironment,
  type Ceiling,
  type CeilingFile,
  type Ceilings,
  isKnownFailure,
  isOtherVersion,
  type Limits,
  limitsIn,
  limitsOf,
  regressionAgainst,
  viewId,
} from './ceilings.js';
import { beforeCeilings } from './critic-ceilings.js';

/** A critic's number is often a time, which never repeats. */
const CRITIC_MARGIN = 0.05;

export interface RatchetRules {
  /** Globs of the suites, cases, views and critics whose ceilings may go up. */
  raise: string[];
  reason?: string;
  prune: boolean;
  /** Whether ceilings from another environment or version of the score are recorded anew. */
  rerecord: boolean;
}

export interface Ratcheting {
  write: CeilingFile[];
  remove: CeilingFile[];
  changes: CeilingChange[];
}

/** Decides what becomes of the ceilings. It writes nothing. */
export function ratchetCeilings(
  project: Project,
  run: { comparisons: CaseComparison[]; critics: CriticResult[] },
  ceilings: Ceilings,
  rules: RatchetRules,
): Ratcheting {
  const critics = beforeCeilings(run.critics);
  checkGlobs(rules.raise, [
    ...run.comparisons.flatMap(({ results }) => results.flatMap(namesOfView)),
    ...critics.flatMap(namesOfCritic),
  ]);
  // A missing dependency breaks every view at once, and must not turn them all into known failures.
  const hasScore = run.comparisons.some(({ results }) => results.some(({ score }) => score !== null));
  if (!hasScore) return { write: [], remove: [], changes: [] };
  const steps = [
    ...run.comparisons.map((comparison) => ratchetCase(project, comparison, rules)),
    ...critics.map((critic) => ratchetCritic(critic, ceilings, rules)),
    ...(rules.prune ? [pruneCritics(project, critics, ceilings)] : []),
  ];
  return {
    write: steps.flatMap(({ write = [] }) => write),
    remove: steps.flatMap(({ remove = [] }) => remove),
    changes: steps.flatMap(({ changes = [] }) => changes),
  };
}

function namesOfView(result: Result): string[] {
  return [result.id, `${result.suite}/${result.case}`, result.suite, result.case];
}

function namesOfCritic({ name }: CriticResult): string[] {
  return [name, `critics/${name}`];
}

function mayRaise(names: string[], { raise }: RatchetRules): boolean {
  return raise.some((glob) => names.some((name) => matchesGlob(name, glob)));
}

function checkGlobs(globs: string[], names: string[]): void {
  for (const glob of globs.filter((each) => !names.some((name) => matchesGlob(name, each)))) {
    const meant = likelyMeant(glob, [...new Set(names)]);
    const advice = meant ? `Did you mean "${meant}"?` : 'Give a suite, a case, a view, a critic, or a glob of them.';
    throw new FidelityError(
      'filter-unmatched',
      `--raise "${glob}" matches nothing in this run, so no ceiling was changed. ${advice}`,
      { glob },
    );
  }
}

function ratchetCase(project: Project, comparison: CaseComparison, rules: RatchetRules): Partial<Ratcheting> {
  const { id, subject, recorded, environment } = comparison;
  const views = new Map(Object.entries(recorded?.views ?? {}));
  const changes: CeilingChange[] = [];
  for (const view of comparison.obsolete) {
    if (!rules.prune && !(subject && isKnownFailure(views.get(view)))) continue;
    views.delete(view);
    changes.push({ id: viewId(id, view), change: 'pruned' });
  }
  const results = comparison.results.filter(({ auto }) => !auto);
  const raised = new Set(results.filter((result) => mayRaise(namesOfView(result), rules)));
  const mode = modeOf(comparison, views, raised, rules);
  for (const result of mode === 'leave' ? [] : results) {
    const raise = raised.has(result)
      ? { reason: rules.reason as string, isNamed: rules.raise.includes(result.id) }
      : undefined;
    const step = nextCeiling(result, views.get(result.view), comparison, { raise, isAnew: mode === 'rerecord' });
    if (!step) continue;
    views.set(result.view, step.ceiling);
    changes.push({ id: result.id, ...step.change });
  }
  if (views.size === 0) return { remove: recorded ? [recorded] : [], changes };
  if (mode === 'confirm' && changes.length === 0) changes.push({ id, change: 'confirmed' });
  if (changes.length === 0) return {};
  if (!subject || mode === 'leave')
    return { write: [{ ...(recorded as CaseCeilings), views: Object.fromEntries(views) }], changes };

  const isRaised = changes.some(({ change }) => change === 'raised');
  const current = Object.fromEntries(Object.entries(comparison.files).map(([path, [digest]]) => [path, digest]));
  const hasOldSettings = results.some(({ view, digests }) => {
    const ceiling = views.get(view);
    return ceiling && !isKnownFailure(ceiling) && !digests?.settings.startsWith(ceiling.settings);
  });
  const isWhole = !subject.only && results.every(({ score }) => score !== null);
  const file: CaseCeilings = {
    format: 1,
    scoreVersion: SCORE_VERSION,
    suite: subject.suite,
    case: subject.name,
    optional:
      (recorded && raised.size === 0 ? recorded.optional : project.config.suites[subject.suite].optional) || undefined,
    environment: withFontsOf(environment as CaseEnvironment, isWhole || mode === 'rerecord' ? undefined : recorded),
    settings: unlessEmpty(hasOldSettings ? recorded?.settings : comparison.settings),
    files: unlessEmpty(comparison.changedFiles.length === 0 || isRaised ? current : recorded?.files),
    views: Object.fromEntries(views),
  };
  return { write: [file], changes };
}

/** All ceilings of a case come from one place, so a case moves to this environment whole, or not at all. */
function modeOf(
  comparison: CaseComparison,
  views: Map<string, Ceiling>,
  raised: Set<Result>,
  rules: RatchetRules,
): 'ratchet' | 'confirm' | 'rerecord' | 'leave' {
  const { recorded, results, changes } = comparison;
  if (!recorded || changes.certain.length + changes.possible.length === 0) return 'ratchet';
  const held = [...views.keys()].filter((view) => limitsIn(recorded, view));
  if (held.length === 0) return 'rerecord';
  const measured = results.filter(({ view, score, unstable }) => held.includes(view) && score !== null && !unstable);
  const isBlocked = (result: Result): boolean =>
    !raised.has(result) && changedBasis(result, limitsIn(recorded, result.view) as Limits, comparison) !== undefined;
  if (measured.length < held.length || measured.some(isBlocked)) return 'leave';
  if (rules.rerecord || raised.size > 0) return 'rerecord';
  const breaks = (result: Result): boolean => !!regressionAgainst(limitsIn(recorded, result.view) as Limits, result);
  return isOtherVersion(recorded) || measured.some(breaks) ? 'leave' : 'confirm';
}

/** A run of some views has not met the fonts and programs of the others. */
function withFontsOf(now: CaseEnvironment, recorded?: CaseCeilings): CaseEnvironment {
  if (!recorded) return now;
  const known = Object.fromEntries(Object.entries(now).filter(([, value]) => value !== undefined));
  return { ...recorded.environment, ...known, fonts: unlessEmpty({ ...recorded.environment.fonts, ...now.fonts }) };
}

function unlessEmpty<T extends object>(table: T | undefined): T | undefined {
  return table && Object.keys(table).length > 0 ? table : undefined;
}

interface Step {
  ceiling: Ceiling;
  change: Omit<CeilingChange, 'id'>;
}

interface Allowance {
  /** `isNamed`: by its own id, and not by a glob. */
  raise?: { reason: string; isNamed: boolean };
  isAnew: boolean;
}

function nextCeiling(
  result: Result,
  old: Ceiling | undefined,
  comparison: CaseComparison,
  { raise, isAnew }: Allowance,
): Step | undefined {
  if (result.score === null) return knownFailure(result, old, comparison);
  if (result.unstable) return undefined;
  const fresh = limitsOf(result);
  if (!old || isKnownFailure(old)) return { ceiling: fresh, change: { change: 'recorded', to: fresh.score } };
  const isOfThisScore = !isOtherVersion(comparison.recorded as CaseCeilings);
  const from = isOfThisScore ? old.score : undefined;
  const holds = isOfThisScore && !changedBasis(result, old, comparison) && !regressionAgainst(old, result);
  // A view that holds here may still be worse than the base in CI, and its reason must be stored somewhere.
  if (raise && (!holds || raise.isNamed)) {
    const ceiling = { ...fresh, raised: { from, reason: raise.reason } };
    return { ceiling, change: { change: 'raised', from, to: fresh.score } };
  }
  const kept = { ...fresh, raised: old.raised };
  if (isAnew) return { ceiling: kept, change: { change: 'rerecorded', from, to: fresh.score } };
  const score = Math.min(fresh.score, old.score);
  // It only rises, or it could sink by the margin with every ratchet.
  const realText = (fresh.realText ?? -1) > (old.realText ?? -1) ? fresh.realText : old.realText;
  const hasSameDefects = JSON.stringify(fresh.defects) === JSON.stringify(old.defects);
  if (!holds || (score === old.score && realText === old.realText && hasSameDefects)) return undefined;
  return { ceiling: { ...kept, score, realText }, change: { change: 'lowered', from, to: score } };
}

/** It is stored by its code. Its message may quote a program, and with that a token. */
function knownFailure(result: Result, old: Ceiling | undefined, { recorded }: CaseComparison): Step | undefined {
  const { view, fault, code = 'failed' } = result;
  const hasCeilings = Object.values(recorded?.views ?? {}).some((each) => !isKnownFailure(each));
  const isRecorded = old && (!isKnownFailure(old) || old.knownFailure === code);
  if (isRecorded || fault !== 'candidate' || (view === '' && hasCeilings)) return undefined;
  return { ceiling: { knownFailure: code }, change: { change: 'known failure' } };
}

function ratchetCritic(critic: CriticResult, ceilings: Ceilings, rules: RatchetRules): Partial<Ratcheting> {
  const { name, value, status, margin } = critic;
  if (value === undefined || status !== 'pass') return {};
  const old = ceilings.critics.get(name);
  const to = Number((value + (margin ?? Math.abs(value) * CRITIC_MARGIN)).toPrecision(12));
  const step = (change: CeilingChange['change'], raised = old?.raised): Partial<Ratcheting> => ({
    write: [{ format: 1, critic: name, value: to, raised }],
    changes: [{ id: `critics/${name}`, change, from: old?.value, to }],
  });
  if (!old) return step('recorded');
  if (to < old.value) return step('lowered');
  if (value <= old.value || !mayRaise(namesOfCritic(critic), rules)) return {};
  return step('raised', { from: old.value, reason: rules.reason as string });
}

function pruneCritics({ config }: Project, critics: CriticResult[], ceilings: Ceilings): Partial<Ratcheting> {
  const isObsolete = (name: string): boolean =>
    !Object.hasOwn(config.critics ?? {}, name) ||
    critics.some((critic) => critic.name === name && critic.status === 'pass' && critic.value === undefined);
  const remove = [...ceilings.critics.values()].filter(({ critic }) => isObsolete(critic));
  return { remove, changes: remove.map(({ critic }) => ({ id: `critics/${critic}`, change: 'pruned' })) };
}
