/** A fault that a user can act on. Its message names the thing, the cause and the next step. */
export class FidelityError extends Error {
  override name = 'FidelityError';
}

/**
 * The source itself is at fault: it is unreadable or locked, never loads, or lacks its font.
 * In a candidate that is a failure; in an original it is an error. Any other exception is an error on either side.
 */
export class SourceFault extends FidelityError {
  override name = 'SourceFault';
}

/** A helper program died under a job. The job is tried once more before it is reported. */
export class ProgramCrash extends FidelityError {
  override name = 'ProgramCrash';
}

export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  const isFull = ['ENOSPC', 'EDQUOT'].includes(errorCode(error) ?? '');
  return isFull ? `The disk is full (${message}). Free some space and run again.` : message;
}
