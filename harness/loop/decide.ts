import { breach, type Ceilings, regressionText } from '../judge/ceilings.js';
import { firstFew } from '../judge/critical-defects.js';
import { newDefects } from '../judge/known-defects.js';
import { regionsOfDefects } from '../judge/new-defects.js';
import { harmsContent, realTextPercent, regressionOf, type Scored } from '../judge/regression.js';
import type { Code } from '../model/codes.js';
import type { Defect } from '../model/defects.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics.js';
import type { Report, Result } from '../model/results.js';
import { formatScore } from '../report/figures.js';
import { criticGain, criticLosses } from './critic-changes.js';
import { fixedCause } from './fixed-causes.js';
import { ownChange, ownErrors, scoreOf } from './own-errors.js';
import { standingOf } from './state.js';

/** A view may step back by this many points, where the others gain this many times as much. */
const STEP_BACK = { points: 3, gain: 3 };
/** Scores are rounded, so own errors can seem to fall by less than this where only the shift grew. */
const LEAST_OWN_GAIN = 0.02;
const EPSILON = 1e-9;

export interface Decision {
  kept: boolean;
  /** The first is the main one. One that is about a view has the field `view`, and one about a place also a box. */
  reasons: Diagnostic[];
}

export interface Evidence {
  /** Where the branch started, the last kept attempt, and this one. */
  start: Report;
  before: Report;
  after: Report;
  ceilings: Pick<Ceilings, 'views' | 'critics'>;
}

/** Whether an attempt is kept. It must gain something, and no gain makes up for a new critical defect or a lost score. */
export function decide(evidence: Evidence): Decision {
  const { before, after, ceilings } = evidence;
  const losses = [...viewLosses(evidence), ...criticLosses(before, after, ceilings.critics)];
  if (losses.length > 0) return { kept: false, reasons: losses };
  const pairs = pairsOf(before, after);
  const isSmallStep = pairs.every(({ was, is }) => ownErrors(is) - ownErrors(was) <= STEP_BACK.points);
  const cause = isSmallStep ? fixedCause(pairs) : undefined;
  const steps = cause ? [] : stepsBack(evidence, pairs);
  if (steps.length > 0) return { kept: false, reasons: steps };

  const [from, to] = [before, after].map((report) => standingOf(report).mean);
  const [fromText, toText] = [from, to].map(formatScore);
  const verdict = (kept: boolean, code: Code, message: string, more = {}): Decision => ({
    kept,
    reasons: [diagnostic(code, message, { from, to, ...more })],
  });
  const fall = sumOf(pairs, ({ was, is }) => scoreOf(was) - scoreOf(is));
  if (fall > EPSILON) return verdict(true, 'mean-fell', `The mean fell from ${fromText} to ${toText}.`);
  if (sumOf(pairs, ({ was, is }) => ownChange(was, is)) <= -LEAST_OWN_GAIN) {
    const [{ was, is }] = pairs.toSorted((a, b) => ownChange(a.was, a.is) - ownChange(b.was, b.is));
    const [ownFrom, ownTo] = [was, is].map((result) => Number(ownErrors(result).toFixed(4)));
    const message =
      `The pieces' own errors fell, in ${was.id} from ${formatScore(ownFrom)} to ${formatScore(ownTo)}. ` +
      `The mean went from ${fromText} to ${toText}, since what follows them has shifted: fix that gap next.`;
    return verdict(true, 'own-errors-fell', message, { view: was.id, ownFrom, ownTo });
  }
  if (cause) {
    const message =
      `This cause is gone: ${cause.hint}. ` +
      `The mean went from ${fromText} to ${toText}, since a wrong space had made up for it: fix that gap next.`;
    return verdict(true, 'cause-fixed', message, { cause: cause.kind });
  }
  const gain = criticGain(before, after);
  if (gain) return { kept: true, reasons: [gain] };
  const fixed = fall >= -EPSILON && pairs.find(({ was, is }) => rankOf(is) > rankOf(was))?.was.id;
  if (fixed) return verdict(true, 'view-fixed', `${fixed} is fixed.`, { view: fixed });
  // On a long page, one digit is too little to move the rounded score.
  const mended = fall >= -EPSILON && pairs.find(({ was, is }) => criticalCount(is) < criticalCount(was))?.was.id;
  if (mended) return verdict(true, 'critical-defect-fixed', `${mended} has fewer critical defects.`, { view: mended });
  if (after.status === 'pass' && before.status !== 'pass') return verdict(true, 'check-passes', 'The check passes.');
  const [open, openBefore] = [after, before].map((report) => regressionsSince(evidence.start, report, ceilings).length);
  if (open < openBefore) return verdict(true, 'regression-fixed', 'A view is no longer worse than at the start.');
  if (fall >= -EPSILON) return verdict(false, 'mean-unchanged', `The mean stayed at ${fromText}.`);
  const { was, is } = pairs.toSorted((a, b) => scoreOf(b.is) - scoreOf(b.was) - scoreOf(a.is) + scoreOf(a.was))[0];
  return verdict(false, 'mean-rose', `The mean rose from ${fromText} to ${toText}.`, placeOf(was, is));
}

/** The views that the gate would fail, if `start` were the base. */
export function regressionsSince(start: Report, now: Report, ceilings: Evidence['ceilings']): Diagnostic[] {
  return pairsOf(start, now).flatMap(({ was, is }) => {
    if (was.score === null || was.auto) return [];
    const fields = { ...placeOf(was, is), from: was.score, to: is?.score ?? null };
    if (!is || is.score === null) return diagnostic('score-lost', `${was.id} has lost its score.`, fields);
    const regression = regressionOf(was as Scored, is as Scored);
    if (regression) {
      const what = {
        'content-lost': 'lacks content that it had',
        'wording-wrong': 'has wrong wording that was right',
        'critical-defect': 'has a critical defect that it did not have',
        'real-text-fell': `has ${realTextPercent(is)} real text, and had ${realTextPercent(was)}`,
        'score-rose': `scores ${formatScore(is.score)}, and scored ${formatScore(was.score)}`,
        'new-defect': 'has a defect that it did not have',
      }[regression.rule];
      return diagnostic(regression.rule, `${was.id} ${what} at the start${atText(regression.defects[0])}.`, fields);
    }
    const ceiling = ceilings.views.get(was.id);
    const broken = ceiling && !breach(was, ceiling) && breach(is, ceiling);
    return broken ? diagnostic('ceiling-broken', `${was.id} breaks its ceiling. ${broken}`, fields) : [];
  });
}

interface ViewPair {
  was: Result;
  is?: Result;
}

/** "auto" widths come and go with the candidate's breakpoints, so only those of both runs are compared. */
function pairsOf(before: Report, after: Report): ViewPair[] {
  const now = new Map(after.results.map((result) => [result.id, result]));
  return before.results.filter(({ id, auto }) => !auto || now.has(id)).map((was) => ({ was, is: now.get(was.id) }));
}

function sumOf(pairs: ViewPair[], value: (pair: ViewPair) => number): number {
  return pairs.reduce((sum, pair) => sum + value(pair), 0);
}

function criticalCount(result: Result | undefined): number {
  return result?.criticalDefects?.length ?? 0;
}

function rankOf(result: Result | undefined): number {
  if (result?.status === 'pass') return 2;
  return typeof result?.score === 'number' ? 1 : 0;
}

/** Views that fell below their pass line or their start, unless the step is small and the others gain far more. */
function stepsBack({ start, after, ceilings }: Evidence, pairs: ViewPair[]): Diagnostic[] {
  const regressed = new Map(regressionsSince(start, after, ceilings).map((each) => [each.fields?.view, each]));
  const lostPass = ({ was, is }: ViewPair): boolean => was.status === 'pass' && is?.status !== 'pass';
  const stepOf = ({ was, is }: ViewPair): number => Math.min(ownChange(was, is), scoreOf(is) - scoreOf(was));
  const worse = pairs.filter((pair) => stepOf(pair) > EPSILON && (lostPass(pair) || regressed.has(pair.was.id)));
  const gain = sumOf(pairs, (pair) => Math.max(0, -stepOf(pair)));
  const isSmall = worse.every((pair) => stepOf(pair) <= STEP_BACK.points);
  if (isSmall && gain >= STEP_BACK.gain * sumOf(worse, stepOf)) return [];
  return worse
    .sort((a, b) => stepOf(b) - stepOf(a))
    .map((pair) => {
      const [from, to] = [pair.was, pair.is].map(scoreOf);
      const fields = { ...placeOf(pair.was, pair.is), from, to };
      const figures = `from ${formatScore(from)} to ${formatScore(to)}`;
      const why = isSmall ? 'The other views gain too little to make up for that.' : 'No gain makes up for that much.';
      return lostPass(pair)
        ? diagnostic('pass-lost', `${pair.was.id} lost its pass, going ${figures}. ${why}`, fields)
        : diagnostic('view-worse', `${pair.was.id} went ${figures}, which the gate would fail. ${why}`, fields);
    });
}

function viewLosses({ before, after }: Evidence): Diagnostic[] {
  const error = after.results.find(({ status }) => status === 'error');
  if (error) {
    const message = `${error.id} could not be measured. ${error.message}`;
    return [diagnostic('not-measured', message, { view: error.id, cause: error.code })];
  }
  if (after.results.length === 0) {
    return [diagnostic('not-measured', `Nothing could be measured. ${after.message}`, { cause: after.code })];
  }
  const known = new Set(before.results.map(({ id }) => id));
  const surplus = after.results.filter(({ id, score, auto }) => score === null && !auto && !known.has(id));
  return [
    ...pairsOf(before, after).flatMap((pair) => (pair.was.score === null ? [] : (viewLoss(pair) ?? []))),
    ...surplus.map(({ id, code, message }) =>
      diagnostic('surplus-view', `${id} is new, and has no score. ${message}`, { view: id, cause: code }),
    ),
  ];
}

function viewLoss({ was, is }: ViewPair): Diagnostic | undefined {
  const loss = (code: Code, what: string, more = {}): Diagnostic =>
    diagnostic(code, `${was.id} ${what}`.trim(), { view: was.id, ...more });
  if (!is || is.score === null) return loss('score-lost', `lost its score. ${is?.message ?? ''}`, { cause: is?.code });
  if (is.digests?.original !== was.digests?.original || is.digests?.settings !== was.digests?.settings) {
    const what = 'was measured against another original or mask: something changed them during the check.';
    return loss('original-changed', what);
  }
  if (is.unstable && !was.unstable) return loss('unstable', 'no longer comes to rest, so its score cannot be trusted.');
  const regression = regressionOf(was as Scored, is as Scored);
  if (!regression || !harmsContent(regression)) return undefined;
  const hints = regionsOfDefects(regression, is).map(({ hint }) => hint);
  const named = hints.length > 0 ? ` New: ${firstFew(hints)}.` : '';
  return loss(
    regression.rule,
    `got worse. ${regressionText(regression, is, 'its last score')}${named}`,
    placeOf(was, is),
  );
}

/** The view, with the box of its gravest new defect, or else of its worst region. */
function placeOf(was: Result, is: Result | undefined): NonNullable<Diagnostic['fields']> {
  const box = (was.defects && is?.defects && newDefects(was.defects, is.defects)[0]) ?? is?.regions[0];
  return { view: was.id, ...(box && { x: box.x, y: box.y, width: box.width, height: box.height }) };
}

function atText(defect: Defect | undefined): string {
  return defect ? ` (x ${defect.x}, y ${defect.y})` : '';
}
