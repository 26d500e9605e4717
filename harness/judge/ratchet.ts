import type { Project } from '../plan/case.js';
import { matchesGlob } from '../plan/settings.js';
import type { CeilingChange, CriticResult, Result } from '../run/results.js';
import { digestOfData } from '../support/digest.js';
import { FidelityError } from '../support/errors.js';
import { likelyMeant, oneLine } from '../support/text.js';
import {
  breach,
  type CaseCeilings,
  type CaseEnvironment,
  type Ceiling,
  type CeilingFile,
  type Ceilings,
  isKnownFailure,
  type Limits,
  roundedUp,
  shortDigest,
  viewId,
} from './ceilings.js';
import { withoutCeilingVerdicts } from './gate.js';
import { changedBasis, differingParts, type Standing } from './standing.js';

/** One machine gives the same score every time, so the margins are flat: a share of a large area could hide a word. */
const MARGIN = { score: 0.05, area: 16 };
/** A critic's number is often a time, which never repeats. */
const CRITIC_MARGIN = 0.05;
const MAX_CAUSE_LENGTH = 200;

export interface RatchetRules {
  /** Globs of the suites, cases, views and critics whose ceilings may go up. */
  raise: string[];
  reason?: string;
  prune: boolean;
  /** Whether a case whose ceilings stay as they are still takes this run's environment. */
  adoptsEnvironment: boolean;
}

export interface Ratcheting {
  write: CeilingFile[];
  remove: CeilingFile[];
  changes: CeilingChange[];
}

/** Decides what becomes of the ceilings. It writes nothing. */
export function ratchetCeilings(
  project: Project,
  run: { standings: Standing[]; critics: CriticResult[] },
  ceilings: Ceilings,
  rules: RatchetRules,
): Ratcheting {
  const critics = withoutCeilingVerdicts(run.critics);
  checkGlobs(rules.raise, [
    ...run.standings.flatMap(({ results }) => results.flatMap(namesOfView)),
    ...critics.flatMap(namesOfCritic),
  ]);
  const steps = [
    ...run.standings.map((standing) => ratchetCase(project, standing, rules)),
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
    throw new FidelityError(`--raise "${glob}" matches nothing in this run, so no ceiling was changed. ${advice}`);
  }
}

function ratchetCase(project: Project, standing: Standing, rules: RatchetRules): Partial<Ratcheting> {
  const { id, subject, recorded, environment } = standing;
  const views = new Map(Object.entries(recorded?.views ?? {}));
  const changes: CeilingChange[] = [];
  for (const view of standing.obsolete) {
    if (!rules.prune && !(subject && isKnownFailure(views.get(view)))) continue;
    views.delete(view);
    changes.push({ id: viewId(id, view), change: 'pruned' });
  }
  const results = standing.results.filter(({ auto }) => !auto);
  const raised = new Set(results.filter((result) => mayRaise(namesOfView(result), rules)));
  const isOtherMachine = differingParts(recorded?.environment, environment).length > 0;
  const breaks = (result: Result): boolean => {
    const ceiling = views.get(result.view);
    return ceiling !== undefined && result.score !== null && !raised.has(result) && !!breach(result, ceiling);
  };
  // A case's ceilings all come from one machine, or the gate could not say which is to blame.
  const isLeftAlone = isOtherMachine && results.some(breaks);
  for (const result of isLeftAlone ? [] : results) {
    const step = nextCeiling(result, views.get(result.view), standing, raised.has(result) ? rules.reason : undefined);
    if (!step) continue;
    views.set(result.view, step.ceiling);
    changes.push({ id: result.id, ...step.change });
  }
  if (views.size === 0) return { remove: recorded ? [recorded] : [], changes };
  if (!subject || isLeftAlone) {
    return {
      write: changes.length > 0 ? [{ ...(recorded as CaseCeilings), views: Object.fromEntries(views) }] : [],
      changes,
    };
  }

  const isMeasured = results.some(({ score }) => score !== null);
  const isAdopted = isMeasured && (changes.length > 0 || rules.adoptsEnvironment || raised.size > 0);
  const takesFiles = standing.changedFiles.length === 0 || changes.some(({ change }) => change === 'raised');
  const files = takesFiles ? standing.files : recorded?.files;
  const file: CaseCeilings = {
    format: 1,
    suite: subject.suite,
    case: subject.name,
    optional:
      (recorded && raised.size === 0 ? recorded.optional : project.config.suites[subject.suite].optional) || undefined,
    environment: recorded && !isAdopted ? recorded.environment : (environment as CaseEnvironment),
    files: files && Object.keys(files).length > 0 ? files : undefined,
    views: Object.fromEntries(views),
  };
  if (isAdopted && isOtherMachine && changes.length === 0) changes.push({ id, change: 'confirmed' });
  return { write: changes.length > 0 && digestOfData(file) !== digestOfData(recorded) ? [file] : [], changes };
}

interface Step {
  ceiling: Ceiling;
  change: Omit<CeilingChange, 'id'>;
}

/** With a `reason`, the ceiling may go up. */
function nextCeiling(result: Result, old: Ceiling | undefined, standing: Standing, reason?: string): Step | undefined {
  if (result.score === null) {
    const hasCeilings = Object.values(standing.recorded?.views ?? {}).some((each) => !isKnownFailure(each));
    if (old || result.fault !== 'candidate' || (result.view === '' && hasCeilings)) return undefined;
    const knownFailure = oneLine(result.message ?? '').slice(0, MAX_CAUSE_LENGTH);
    return { ceiling: { knownFailure }, change: { change: 'known failure' } };
  }
  if (result.unstable) return undefined;
  const fresh = limitsOf(result, result.score);
  if (!old || isKnownFailure(old)) return { ceiling: fresh, change: { change: 'recorded', to: fresh.score } };
  const from = old.score;
  if (changedBasis(result, old, standing) || breach(result, old)) {
    if (reason === undefined) return undefined;
    return { ceiling: { ...fresh, raised: { from, reason } }, change: { change: 'raised', from, to: fresh.score } };
  }
  const [score, area] = [Math.min(fresh.score, old.score), Math.min(fresh.area, old.area)];
  if (score === old.score && area === old.area) return undefined;
  return { ceiling: { ...old, score, area }, change: { change: 'lowered', from, to: score } };
}

function limitsOf({ defectArea = 0, digests }: Result, score: number): Limits {
  return {
    score: Math.min(100, roundedUp(score + MARGIN.score)),
    area: Math.ceil(defectArea) + MARGIN.area,
    original: digests?.original && !digests.files ? shortDigest(digests.original) : undefined,
    settings: shortDigest(digests?.settings ?? ''),
  };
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
