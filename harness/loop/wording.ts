import type { Code } from '../model/codes.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics.js';
import type { Report } from '../model/results.js';
import { formatScore } from '../report/figures.js';
import { VERDICTS } from '../report/wording.js';
import { withoutLogCommands } from '../report/wrap.js';
import { counted, listed, oneLine, printable } from '../system/text.js';
import {
  type Attempt,
  type DroppedWork,
  hasCurrentScores,
  type LoopResult,
  type LoopState,
  type Standing,
  type StopReason,
  standingOf,
} from './state.js';

const STOPS: Record<StopReason, string> = {
  success: 'The check passed',
  attempts: 'The budget of attempts ran out',
  minutes: 'The budget of minutes ran out',
  stall: 'The loop stalled',
  objection: 'The agent objected to the check',
};

/** Why a loop whose check passed has not: a code, and the end of the sentence. */
const LATE_FAILURES: Record<string, [Code, string] | undefined> = {
  afresh: ['unsteady', ', but not when they were checked afresh'],
  'holdout fail': ['holdout-failed', ', but the holdout failed'],
  'holdout error': ['holdout-unmeasured', ', but the holdout could not be measured'],
};

export function durationText(seconds: number): string {
  if (seconds < 120) return `${seconds.toFixed(1)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} minutes` : `${(seconds / 3600).toFixed(1)} hours`;
}

export function standingText({ mean, passed, views, findings }: Standing): string {
  return `mean ${formatScore(mean)}, ${passed} of ${counted(views, 'view')} passing${findings > 0 ? `, ${counted(findings, 'finding')}` : ''}`;
}

/** The first few reasons, and how many follow. */
export function reasonText(reasons: Diagnostic[], most = 1): string {
  const more = reasons.length > most ? ` (And ${reasons.length - most} more.)` : '';
  return `${reasons
    .slice(0, most)
    .map(({ message }) => message)
    .join(' ')}${more}`;
}

/** How a loop ended. Its first line gives the reason for the status. */
export function endingOf(
  { stopped = 'success', attempts, start, holdout, dropped }: LoopState,
  after: Report,
): Diagnostic {
  const kept = attempts.filter((attempt) => attempt.kept).length;
  const totals = holdout?.holdout;
  const [code, but]: [Code, string] =
    stopped !== 'success'
      ? [`stopped-on-${stopped}`, '']
      : (LATE_FAILURES[lateFailure(after, holdout)] ?? ['success', '']);
  const lines = [
    `${but ? 'The visible views passed' : STOPS[stopped]} after ${counted(attempts.length, 'attempt')}, with ${kept} kept${but}.`,
    dropped && droppedText(dropped),
    `Before: ${standingText(start)}. After: ${standingText(standingOf(after))}.`,
    totals &&
      `Holdout: ${totals.mean === null ? 'no score' : `mean ${formatScore(totals.mean)}`}, ${totals.passed} of ${counted(totals.views, 'view')} passing.`,
    holdout?.message && `${totals ? '' : 'The holdout could not be measured. '}${holdout.message}`,
  ];
  return diagnostic(code, lines.filter(Boolean).join('\n'), { attempts: attempts.length, kept });
}

function lateFailure(after: Report, holdout: LoopState['holdout']): string {
  return after.status === 'pass' ? `holdout ${holdout?.status}` : 'afresh';
}

function droppedText({ attempts, branch, regressions }: DroppedWork): string {
  const which = `${attempts.length === 1 ? 'attempt' : 'attempts'} ${listed(attempts.map(String), 10)}`;
  return (
    `The branch leaves out ${which}, since the gate would fail that work: ${reasonText(regressions, 2)} ` +
    `It is on the branch ${branch}, and "fidelity loop --resume" goes on from it.`
  );
}

/** The result of a loop that ended on a pass, given again with why there is no more to do. */
export function nothingToResume(result: LoopResult): LoopResult {
  const { holdout, branch } = result;
  const lines = [
    'There is nothing to resume: the last loop ended when every view that the agent can see passed.',
    holdout?.status === 'fail' &&
      `The holdout fails, but the agent cannot work on what is hidden. On the branch ${branch}, run "fidelity run --holdout --reveal" and "fidelity holdout rotate", and then start a new loop.`,
    !hasCurrentScores(result) && 'These figures are of an earlier version of the score.',
    result.message,
  ];
  return { ...result, code: 'nothing-to-resume', message: lines.filter(Boolean).join('\n') };
}

/** One line for the terminal. */
export function formatAttempt({ number, kept, reason, restored }: Attempt): string {
  const tampering = restored.length > 0 ? ` Restored: ${listed(restored)}.` : '';
  return withoutLogCommands(
    oneLine(`Attempt ${number}: ${kept ? 'kept' : 'reverted'}. ${reason.slice(0, 400)}${tampering}`),
  );
}

export function formatLoop({
  status,
  message,
  objection,
  flags,
  warnings,
  branch,
  folder,
  stopped,
}: LoopResult): string {
  const lines = [
    objection && `The agent's objection:\n${objection.slice(0, 2000).replace(/^/gm, '  │ ')}`,
    ...[...flags.map((flag) => flag.message), ...warnings].map((text) => `Warning: ${text}`),
    `${VERDICTS[status]}  ${message}`,
    branch && `Branch: ${branch}`,
    stopped && `Recap: ${folder}/recap.md`,
  ];
  return withoutLogCommands(printable(lines.filter(Boolean).join('\n')));
}
