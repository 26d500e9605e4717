import type { Options } from 'fast-glob';
import { errorCode, FidelityError } from '../model/errors.js';

/** The paths that a user's glob matches. */
export async function findFiles(pattern: string, options: Options): Promise<string[]> {
  const { default: glob } = await import('fast-glob');
  try {
    return await glob(pattern, options);
  } catch (error) {
    if (errorCode(error)) throw error;
    const message = `The glob "${pattern}" cannot be expanded (${(error as Error).message}). Write it more simply, as with *.`;
    throw new FidelityError('config-invalid', message, { glob: pattern });
  }
}
