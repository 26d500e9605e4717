import { type Diagnostic, diagnostic } from '../model/diagnostics.js';
import { diagnosticOf } from '../model/errors.js';
import type { FlakyView } from './types.js';

export interface Findings {
  /** Why the check does not hold. */
  problems: Diagnostic[];
  /** What could not be measured. */
  errors: Diagnostic[];
  warnings: Diagnostic[];
  unstable: FlakyView[];
}

/** One original that cannot be read must not hide what the others show. */
export async function collectingErrors<T>(
  findings: Findings,
  id: string,
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T | undefined> {
  signal?.throwIfAborted();
  try {
    return await work();
  } catch (error) {
    signal?.throwIfAborted();
    const { code, message, fields } = diagnosticOf(error);
    findings.errors.push(diagnostic(code, `${id}: ${message}`, { ...fields, id }));
    return undefined;
  }
}
