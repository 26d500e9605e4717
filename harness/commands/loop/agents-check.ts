import type { CheckRequest } from '../../loop/check-requests.js';
import { reasonText } from '../../loop/wording.js';
import { diagnostic, withWarnings } from '../../model/diagnostics.js';
import { type Report, worstStatus } from '../../model/results.js';
import { listed } from '../../system/text.js';
import { readWork } from './changes.js';
import { decisionOn, type Running, regressionsIn } from './running.js';

/** What `run --guarded` gives during an attempt. It passes only if the loop would stop on it with success. */
export async function answerAgentsCheck(
  loop: Running,
  request: CheckRequest,
  out: string,
  signal: AbortSignal,
): Promise<Report> {
  const { workspace, state, checker } = loop;
  const { tree, allowed, restored, refusal } = await readWork(workspace, state.tip, checker.protection);
  if (refusal) {
    const message = `The loop would revert this attempt without measuring it. ${refusal.message}`;
    const attempt = { kept: false, reasons: [refusal], regressions: [] };
    return { format: 1, status: 'error', folder: '', ...refusal, message, results: [], attempt };
  }
  const report = withWarnings(await checker.check(tree, out, { ...request, signal, defersModel: true }), [
    restored.length > 0 &&
      diagnostic(
        'protected-files',
        `This check and the loop leave out your changes to the protected ${listed(restored)}.`,
        {
          files: restored,
        },
      ),
    request.filters.length > 0 &&
      diagnostic('no-loop-verdict', 'Only a check without filters says whether the loop keeps the attempt.'),
  ]);
  if (request.filters.length > 0) return report;

  const decision = allowed.length > 0 ? decisionOn(loop, report) : undefined;
  const regressions = decision?.kept === false ? [] : regressionsIn(loop, report);
  const lines = [
    decision
      ? `The loop would ${decision.kept ? 'keep' : 'revert'} this attempt. ${reasonText(decision.reasons, 3)}`
      : 'This attempt has changed nothing yet that git tracks or would track.',
    regressions.length > 0 && `It cannot end on it yet. ${reasonText(regressions, 3)}`,
  ];
  const isAccepted = decision?.kept !== false && regressions.length === 0;
  return {
    ...report,
    status: worstStatus([report.status, isAccepted ? 'pass' : 'fail']),
    code: report.code ?? (decision ? (decision.kept ? 'attempt-kept' : 'attempt-reverted') : 'no-change'),
    message: lines.filter(Boolean).join('\n'),
    attempt: decision && { ...decision, regressions },
  };
}
