import { type Diagnostic, diagnostic, withoutWarning, withWarnings } from '../model/diagnostics.js';
import { type Report, type Result, type Status, worstStatus } from '../model/results.js';
import type { Project } from '../plan/case.js';
import { counted, listed } from '../system/text.js';
import { againstBase, isInDoubt } from './base.js';
import { type CaseAtBase, type CaseComparison, changedBasis } from './case-comparison.js';
import {
  type CaseCeilings,
  type Ceilings,
  ceilingIn,
  isKnownFailure,
  isOtherVersion,
  type Limits,
  limitsIn,
  newReason,
  regressionAgainst,
  regressionText,
  viewId,
} from './ceilings.js';
import { judgeCritics, RAISE } from './critic-ceilings.js';
import { firstFew } from './critical-defects.js';
import { regionsOfDefects } from './new-defects.js';
import { ceilingAbove, hasLessRealText, type Regression, roundedUp } from './regression.js';
import { judgeMeasurement } from './verdict.js';

const WAYS_OUT =
  'Give "fidelity gate --base REF", which measures that commit here and holds this one to it, ' +
  'or record them anew with "fidelity ratchet --rerecord".';

/** Holds every view and every critic's number to its ceiling. No view excuses another. */
export function judgeByCeilings(
  project: Project,
  report: Report,
  comparisons: CaseComparison[],
  ceilings: Ceilings,
): Report {
  const results = comparisons.flatMap((comparison) => [
    ...comparison.results.map((result) => judgeView(withoutVerdict(result), comparison)),
    ...comparison.obsolete.flatMap((view) => judgeObsolete(view, comparison)),
  ]);
  const critics = judgeCritics(project, report.critics ?? [], ceilings);
  const statuses: Status[] = [
    ...results.map((each) => (each.knownFailure ? 'pass' : each.status)),
    ...critics.flatMap(({ status }) => (status === 'skipped' ? [] : [status])),
  ];
  const unlike = results.filter(({ code }) => code === 'ceiling-incomparable');
  const atBase = comparisons.filter(({ base }) => Array.isArray(base?.measured));
  const environment = [
    ...new Set([
      ...unlike.flatMap(({ fields }) => fields?.changes as string[]),
      ...atBase.flatMap(({ changes }) => [...changes.certain, ...changes.possible]),
    ]),
  ];
  const hasScore = results.some(({ score }) => score !== null);
  const known = results.filter(({ knownFailure }) => knownFailure).length;
  const [ref, what] = [
    atBase[0]?.base?.ref,
    `What changed since the ceilings were recorded: ${listed(environment, 8)}.`,
  ];
  const notes = [
    results.length === 0 && diagnostic('no-views', 'Nothing was measured: the run has no views.'),
    results.length > 0 && !hasScore && diagnostic('nothing-measured', 'No view got a score, so the gate cannot pass.'),
    unlike.length > 0 && diagnostic('environment-changed', `${what} ${WAYS_OUT}`, { changes: environment }),
  ].filter((note) => note !== false);
  const lines = [
    ...notes.map(({ message }) => message),
    ref &&
      `${counted(atBase.length, 'case is', 'cases are')} held to ${ref} as measured here.${environment.length > 0 ? ` ${what}` : ''}`,
    hasScore &&
      known > 0 &&
      `${counted(known, 'view is a known failure', 'views are known failures')}, which blocks no merge.`,
  ];
  return {
    ...report,
    status: worstStatus(hasScore ? statuses : [...statuses, results.length > 0 ? 'fail' : 'error']),
    code: notes[0]?.code,
    fields: notes[0]?.fields,
    message: lines.filter(Boolean).join('\n') || undefined,
    results,
    critics: critics.length > 0 ? critics : undefined,
    gate: { environment, loosened: [] },
  };
}

function judgeView(result: Result, comparison: CaseComparison): Result {
  const { subject, recorded } = comparison;
  if (result.score === null && result.fault !== 'candidate') return { ...result, status: 'error' };
  if (result.auto && subject) {
    const judged = judgeMeasurement(result, subject.settings);
    const rule = `This width lies at a breakpoint, so it has no ceiling and must reach the pass line of ${result.pass}.`;
    const { status, code, fields, message = status === 'fail' ? rule : undefined } = judged;
    return { ...result, status, code, fields, message };
  }
  const limits = limitsIn(recorded, result.view);
  if (result.score === null) {
    const knownFailure = isKnownFailure(ceilingIn(recorded, result.view)) || undefined;
    return { ...result, status: 'fail', knownFailure };
  }
  if (!limits) return { ...result, status: 'fail', ...withoutCeiling(result, recorded) };
  const changed = changedBasis(result, limits, comparison);
  if (!changed) return judgeScored(result, limits, comparison);
  const message = `${changed.message} since its ceiling was recorded. Undo that, or accept it with ${RAISE}.`;
  return { ...result, status: 'fail', ...changed, message };
}

function withoutCeiling({ view, unstable }: Result, recorded?: CaseCeilings): Diagnostic {
  if (unstable) {
    const message =
      'It has no ceiling, and gets none while it is flaky: its picture does not come to rest. Stop what moves.';
    return diagnostic('ceiling-missing', message, { unstable });
  }
  const start = ceilingIn(recorded, view) ? 'This known failure works now, and needs a ceiling' : 'It has no ceiling';
  return diagnostic('ceiling-missing', `${start}. Record one with "fidelity ratchet", and commit baselines/.`);
}

function judgeScored(result: Result, limits: Limits, comparison: CaseComparison): Result {
  const { changes, recorded, base } = comparison;
  const isComparable = changes.certain.length === 0;
  const broken = isComparable ? regressionAgainst(limits, result) : undefined;
  const passed: Result = { ...result, status: 'pass', ceiling: isComparable ? limits.score : undefined };
  const failed = (): Result => regressed(passed, broken as Regression, `its ceiling of ${limits.score}`);
  const verdict = againstBase(result, base);
  if (broken && !(verdict?.kind === 'measured' ? isInDoubt(comparison) : changes.possible.length > 0)) return failed();

  if (verdict?.kind === 'measured') {
    const { ref, recorded: atBase } = base as CaseAtBase;
    const { regression, before } = verdict;
    const held = { ...passed, ceiling: isComparable && !broken ? limits.score : ceilingAbove(before.score) };
    // A new raise is a loosening instead, which a reviewer approves.
    if (!regression || newReason(limitsIn(atBase, result.view), limits)) return held;
    const limit = `the ${roundedUp(before.score)} that ${ref} scores here`;
    return regressed({ ...held, ceiling: ceilingAbove(before.score) }, regression, limit, ref);
  }
  // A view without a fault cannot have got worse, wherever its ceiling comes from. A pasted picture scores 0 too.
  const isFaultless = result.score === 0 && !hasLessRealText(result, limits);
  if (isComparable ? !broken : isFaultless && !isOtherVersion(recorded as CaseCeilings)) return passed;
  if (verdict?.kind === 'new') {
    const message = `It is new since ${base?.ref}, and its ceiling comes from elsewhere, so nothing holds it yet.`;
    return broken ? failed() : withWarnings(passed, [diagnostic('new-since-base', message, { ref: base?.ref })]);
  }
  if (verdict) {
    const message = `Its ceiling comes from elsewhere, and ${base?.ref} could not be measured here. ${verdict.cause.message}`;
    const fields = { ref: base?.ref, cause: verdict.cause.code };
    return { ...passed, status: 'error', ...diagnostic('base-not-measured', message, fields) };
  }
  const all = [...changes.certain, ...changes.possible];
  const message = `Its ceiling cannot be compared with this score, since ${listed(all, 3)} changed.`;
  return { ...passed, status: 'error', ...diagnostic('ceiling-incomparable', message, { changes: all }) };
}

function regressed(result: Result, regression: Regression, limit: string, ref?: string): Result {
  const newDefects = regionsOfDefects(regression, result);
  const hints = newDefects.map(({ hint }) => hint);
  const sentences = [
    `A regression${ref ? ` against ${ref}` : ''}.`,
    regressionText(regression, result, limit),
    hints.length > 0 && `New: ${firstFew(hints)}.`,
    `Fix it, or accept it with ${ref ? RAISE.replace('GLOB', () => result.id) : RAISE}.`,
  ];
  const realText = regression.rule === 'real-text-fell' && {
    realText: result.realText ?? 0,
    realTextBefore: regression.before.realText,
  };
  const fields = { score: result.score, ceiling: result.ceiling, ref, ...realText };
  return {
    ...result,
    status: 'fail',
    ...diagnostic(regression.rule, sentences.filter(Boolean).join(' '), fields),
    newDefects: newDefects.length > 0 ? newDefects : undefined,
  };
}

/** A stored report may have been judged before, by the pass line or by other ceilings. */
function withoutVerdict({ ceiling: _ceiling, knownFailure: _known, newDefects: _new, ...result }: Result): Result {
  if (result.score === null) return result;
  return { ...withoutWarning(result, 'new-since-base'), code: undefined, message: undefined, fields: undefined };
}

function judgeObsolete(view: string, { id, recorded, subject }: CaseComparison): Result[] {
  const { suite, case: name, views } = recorded as CaseCeilings;
  // A surplus view that has gone away is a fixed one.
  if (isKnownFailure(views[view]) && subject) return [];
  return [
    {
      id: viewId(id, view),
      view,
      status: 'fail',
      suite,
      case: name,
      score: null,
      code: 'ceiling-obsolete',
      message: 'It has a ceiling, but did not run. Bring it back, or drop it with "fidelity ratchet --prune".',
      warnings: [],
      regions: [],
      images: {},
      pass: subject?.settings.pass ?? 0,
      obsolete: true,
    },
  ];
}
