import { formatScore } from '../report/figures.js';
import { withoutLogCommands } from '../report/terminal.js';
import { VERDICTS } from '../report/wording.js';
import type { Report } from '../run/results.js';
import { counted, listed, oneLine, printable } from '../support/text.js';
import { type Attempt, type LoopResult, type LoopState, type Standing, type StopReason, standingOf } from './state.js';

const STOPS: Record<StopReason, string> = {
  success: 'The check passed',
  attempts: 'The budget of attempts ran out',
  minutes: 'The budget of minutes ran out',
  stall: 'The loop stalled',
  objection: 'The agent objected to the check',
};

export function durationText(seconds: number): string {
  if (seconds < 120) return `${seconds.toFixed(1)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} minutes` : `${(seconds / 3600).toFixed(1)} hours`;
}

export function standingText({ mean, passed, views, findings }: Standing): string {
  return `mean ${formatScore(mean)}, ${passed} of ${counted(views, 'view')} passing${findings > 0 ? `, ${counted(findings, 'finding')}` : ''}`;
}

export function endingText({ stopped, attempts, start, holdout }: LoopState, after: Report): string {
  const kept = attempts.filter((attempt) => attempt.kept).length;
  const totals = holdout?.holdout;
  return [
    `${STOPS[stopped as StopReason]} after ${counted(attempts.length, 'attempt')}, with ${kept} kept.`,
    `Before: ${standingText(start)}. After: ${standingText(standingOf(after))}.`,
    totals &&
      `Holdout: ${totals.mean === null ? 'no score' : `mean ${formatScore(totals.mean)}`}, ${totals.passed} of ${counted(totals.views, 'view')} passing.`,
    holdout?.message && `${totals ? '' : 'The holdout could not be measured. '}${holdout.message}`,
  ]
    .filter(Boolean)
    .join('\n');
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
