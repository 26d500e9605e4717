import type { Code } from './codes.js';
import type { Diagnostic, Fields } from './diagnostics.js';

/** A fault that a user can act on. Its message names the thing, the cause and the next step. */
export class FidelityError extends Error implements Diagnostic {
  override name = 'FidelityError';

  constructor(
    readonly code: Code,
    message: string,
    readonly fields?: Fields,
  ) {
    super(message);
  }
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

const FILE_IN_THE_WAY = {
  code: 'file-exists',
  cause: 'it, or a folder in its path, is a file. Rename that file, or give another path.',
} as const;

/** What the system says of a wrong path, by errno. */
const PATH_MISTAKES: Record<string, { code: Code; cause: string } | undefined> = {
  ENOTDIR: FILE_IN_THE_WAY,
  EEXIST: FILE_IN_THE_WAY,
  EISDIR: { code: 'not-a-file', cause: 'it is a folder, and should be a file. Rename it, or give another path.' },
  ENOENT: { code: 'file-missing', cause: 'it or its folder does not exist. Check the path.' },
  ELOOP: { code: 'file-missing', cause: 'its symlinks lead in a circle. Fix or remove them.' },
  ENAMETOOLONG: { code: 'limit-exceeded', cause: 'its name is too long. Give a shorter one.' },
};

/** Any exception with a code: its own, one for what the system refused, or `internal`. */
export function diagnosticOf(error: unknown): Diagnostic {
  if (error instanceof FidelityError) return { code: error.code, message: error.message, fields: error.fields };
  const message = error instanceof Error ? error.message : String(error);
  const { path, syscall } = (error ?? {}) as { path?: string; syscall?: string };
  const fields = { path, errno: errorCode(error) };
  switch (fields.errno) {
    case 'ENOSPC':
    case 'EDQUOT':
      return { code: 'disk-full', message: `The disk is full (${message}). Free some space and run again.`, fields };
    case 'EACCES':
    case 'EPERM':
    case 'EROFS': {
      if (path === undefined || syscall?.startsWith('spawn')) break;
      const cause = fields.errno === 'EROFS' ? 'its disk is read-only' : 'it or its folder is read-only, or not yours';
      const advice = 'Change the permissions, or work in a copy. A report can go elsewhere with --out.';
      return { code: 'permission-denied', message: `Fidelity cannot use ${path}: ${cause}. ${advice}`, fields };
    }
  }
  const mistake = PATH_MISTAKES[fields.errno ?? ''];
  if (mistake && path !== undefined && !syscall?.startsWith('spawn'))
    return { code: mistake.code, message: `Fidelity cannot use ${path}: ${mistake.cause}`, fields };
  return syscall ? { code: 'system', message, fields } : { code: 'internal', message };
}

export function messageOf(error: unknown): string {
  return diagnosticOf(error).message;
}
