import { diagnostic, warned, warningsIn } from '../model/diagnostics.js';
import { diagnosticOf } from '../model/errors.js';
import type { CriticResult, Finding } from '../model/results.js';
import { redactedData } from '../system/secrets.js';

const MAX_FINDINGS = 200;

/** What a critic has to say. Without a status, it fails where it has findings. */
export type CriticAnswer = Partial<Omit<CriticResult, 'name' | 'seconds'>>;

export function resultOf(name: string, { findings = [], ...outcome }: CriticAnswer, seconds = 0): CriticResult {
  const distinct = [...new Map(findings.map((finding) => [keyOf(finding), finding])).values()];
  const cut =
    distinct.length > MAX_FINDINGS &&
    diagnostic('findings-cut', `Only ${MAX_FINDINGS} of ${distinct.length} findings are listed.`, {
      count: distinct.length,
      limit: MAX_FINDINGS,
    });
  return redactedData({
    name,
    code: distinct.length > 0 ? 'findings' : undefined,
    ...outcome,
    status: outcome.status ?? (distinct.length > 0 ? 'fail' : 'pass'),
    findings: distinct.slice(0, MAX_FINDINGS),
    ...warned([...warningsIn(outcome), cut]),
    seconds: Math.round(seconds * 100) / 100,
  });
}

/** Whatever `work` throws is the critic's error, never a pass or a failure. */
export async function timed(
  name: string,
  work: () => Promise<CriticAnswer>,
  signal?: AbortSignal,
): Promise<CriticResult> {
  const started = performance.now();
  const outcome = await work().catch((error: unknown): CriticAnswer => ({ status: 'error', ...diagnosticOf(error) }));
  signal?.throwIfAborted();
  return resultOf(name, outcome, (performance.now() - started) / 1000);
}

function keyOf({ rule, file, line, message }: Finding): string {
  return JSON.stringify([rule, file, line, message]);
}
