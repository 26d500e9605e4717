import { formatPlaces } from '../model/defects.js';
import type { Loosening, Result } from '../model/results.js';
import { listed } from '../system/text.js';
import { againstBase } from './base.js';
import type { CaseComparison } from './case-comparison.js';
import {
  type CaseCeilings,
  type Ceilings,
  ceilingIn,
  isKnownFailure,
  type Limits,
  limitsOf,
  newReason,
  regressionAgainst,
  viewId,
} from './ceilings.js';
import { areAlike } from './environment.js';
import { newDefects, placesOf, UNMATCHED_KINDS } from './known-defects.js';
import { hasLessRealText, type Regression, realTextPercent, roundedUp } from './regression.js';

const WAYS: Record<Regression['rule'], string> = {
  'content-lost': 'it may lose content that was there',
  'wording-wrong': 'wording that was right may be wrong',
  'critical-defect': 'it may have a new critical defect',
  'real-text-fell': 'it may have less real text',
  'score-rose': 'it may score worse',
  'new-defect': 'it may have a new defect',
};

/** The ways in which the ceilings allow more than those of the base. Settings of `strictSuites` only got stricter. */
export function loosenedCeilings(
  before: Ceilings,
  ceilings: Ceilings,
  comparisons: CaseComparison[],
  strictSuites: string[],
): Loosening[] {
  const byId = new Map(comparisons.map((comparison) => [comparison.id, comparison]));
  return [
    ...[...before.cases].flatMap(([id, was]): Loosening[] => {
      const now = ceilings.cases.get(id);
      if (!now) return [{ kind: 'ceiling', what: `${id}: its ceilings were removed` }];
      return loosenedCase(id, { was, now, comparison: byId.get(id) }, strictSuites.includes(was.suite));
    }),
    ...loosenedCritics(before, ceilings),
  ];
}

interface Versions {
  was: CaseCeilings;
  now: CaseCeilings;
  /** Absent where the case did not run. */
  comparison?: CaseComparison;
}

function loosenedCase(id: string, versions: Versions, hasStrictSettings: boolean): Loosening[] {
  const { was, now, comparison } = versions;
  const isSameFile = ([path, digest]: [string, string]): boolean =>
    now.files?.[path] === digest ||
    [digest, now.files?.[path] ?? ''].every((each) => comparison?.files[path]?.includes(each));
  const hasOtherFiles = !Object.entries(was.files ?? {}).every(isSameFile);
  return Object.entries(was.views).flatMap(([view, old]): Loosening[] => {
    if (isKnownFailure(old)) return [];
    const [ceiling, name] = [ceilingIn(now, view), viewId(id, view)];
    if (!ceiling) return [{ kind: 'ceiling', what: `${name}: its ceiling was removed` }];
    if (isKnownFailure(ceiling)) return [{ kind: 'ceiling', what: `${name}: its ceiling became a known failure` }];
    const result = comparison?.results.find((each) => each.view === view && each.score !== null);
    const isSameOriginal =
      ceiling.original === old.original || result?.digests?.originalBytes?.startsWith(`${old.original}`);
    const figures = areAlike(was, now) ? looserFigures(old, ceiling) : [];
    const ways = [
      ...(figures.length > 0 ? figures : [result && allowedHere(result, old, ceiling, versions)]),
      (hasOtherFiles || !isSameOriginal) && 'it is measured against another original',
      ceiling.settings !== old.settings && !hasStrictSettings && 'it is measured with other settings',
    ].filter((way) => typeof way === 'string');
    if (ways.length === 0) return [];
    return [{ kind: 'ceiling', what: `${name}: ${listed(ways)}`, reason: newReason(old, ceiling) }];
  });
}

function looserFigures(old: Limits, ceiling: Limits): string[] {
  return [
    ceiling.score > old.score && `its ceiling rose from ${old.score} to ${ceiling.score}`,
    (ceiling.realText ?? 0) < (old.realText ?? 0) &&
      `its real text was lowered from ${realTextPercent(old)} to ${realTextPercent(ceiling)}`,
  ].filter((way) => way !== false);
}

/** What this run shows the new ceiling to allow, that the base did not. */
function allowedHere(
  result: Result,
  old: Limits,
  ceiling: Limits,
  { was, now, comparison }: Versions,
): string | undefined {
  const verdict = againstBase(result, comparison?.base);
  if (verdict?.kind === 'measured' && verdict.regression && newReason(old, ceiling)) {
    const scores = `${roundedUp(verdict.before.score)} at the base, ${roundedUp(result.score as number)} now`;
    return `${WAYS[verdict.regression.rule]} (${scores})`;
  }
  // Here the gate does not go by a ceiling from elsewhere.
  if (comparison?.changes.certain.length) return undefined;
  if (!areAlike(was, now)) {
    if (verdict?.kind !== 'measured') return 'it was recorded anew, and the base could not be measured to check that';
    const isLoose = [limitsOf({ ...result, ...verdict.before }), limitsOf(result)].every((each) =>
      allowsMore(ceiling, each),
    );
    return isLoose ? `it was recorded anew at ${ceiling.score}, and allows more than is measured here` : undefined;
  }
  if (ceiling.settings !== old.settings) return undefined;
  const regression = !regressionAgainst(ceiling, result) && regressionAgainst(old, result);
  if (regression) return WAYS[regression.rule];
  return [old, limitsOf(result)].every((each) => allowsMore(ceiling, each)) ? 'it allows more defects' : undefined;
}

function allowsMore(limits: Limits, other: Limits): boolean {
  const { score, defects = {} } = limits;
  const { added, mark, changed, displaced } = defects;
  // Content of any unmatched kind may be lost.
  const critical = { lost: formatPlaces(placesOf(defects, UNMATCHED_KINDS)), added, mark, changed, displaced };
  return score > other.score || hasLessRealText(limits, other) || newDefects(other.defects ?? {}, critical).length > 0;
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
