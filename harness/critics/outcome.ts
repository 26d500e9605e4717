import type { CriticResult, Finding } from '../run/results.js';
import { messageOf } from '../support/errors.js';

const MAX_FINDINGS = 200;

/** What a critic has to say. Without a status, it fails where it has findings. */
export type Outcome = Partial<Omit<CriticResult, 'name' | 'seconds'>>;

export function resultOf(name: string, { findings = [], ...outcome }: Outcome, seconds = 0): CriticResult {
  const distinct = [...new Map(findings.map((finding) => [keyOf(finding), finding])).values()];
  const cut = distinct.length > MAX_FINDINGS ? [`Only ${MAX_FINDINGS} of ${distinct.length} findings are listed.`] : [];
  return {
    name,
    ...outcome,
    status: outcome.status ?? (distinct.length > 0 ? 'fail' : 'pass'),
    findings: distinct.slice(0, MAX_FINDINGS),
    warnings: [...(outcome.warnings ?? []), ...cut],
    seconds: Math.round(seconds * 100) / 100,
  };
}

/** Whatever `work` throws is the critic's error, never a pass or a failure. */
export async function timed(name: string, work: () => Promise<Outcome>, signal?: AbortSignal): Promise<CriticResult> {
  const started = performance.now();
  const outcome = await work().catch((error: unknown): Outcome => ({ status: 'error', message: messageOf(error) }));
  signal?.throwIfAborted();
  return resultOf(name, outcome, (performance.now() - started) / 1000);
}

function keyOf({ rule, file, line, message }: Finding): string {
  return JSON.stringify([rule, file, line, message]);
}
