import { messageOf } from '../support/errors.js';
import type { Movement } from './types.js';

export interface Findings {
  /** Why the check does not hold. */
  problems: string[];
  /** What could not be measured. */
  errors: string[];
  warnings: string[];
  unstable: Movement[];
}

/** One original that cannot be read must not hide what the others show. */
export async function noting<T>(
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
    findings.errors.push(`${id}: ${messageOf(error)}`);
    return undefined;
  }
}
