import { resolve } from 'node:path';
import type { LoadedFiles } from '../../../renderers/renderer.js';
import { FidelityError } from '../../model/errors.js';
import type { Case } from '../../plan/case.js';
import { digestOfFile } from '../../system/digest.js';
import { isInside, statOrNothing } from '../../system/files.js';
import { findFiles } from '../../system/glob.js';

/** The project's files that a suite's converter or server names in its command or declares as `inputs`. */
export async function converterFiles({ convert, server, inputs = [], cwd, suite }: Case): Promise<LoadedFiles> {
  const words = [...(Array.isArray(convert) ? convert : [convert?.module ?? '']), ...(server?.command ?? [])];
  const paths = words.map((word) => resolve(cwd, word)).filter((path) => isInside(cwd, path) && path.length < 255);
  const ignore = inputs.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  for (const pattern of inputs.filter((text) => !text.startsWith('!'))) {
    const isFolder = (await statOrNothing(resolve(cwd, pattern)))?.isDirectory();
    const matches = await findFiles(isFolder ? `${pattern}/**` : pattern, { cwd, ignore, dot: true, absolute: true });
    // A slip here would hide every change to the converter.
    if (matches.length === 0)
      throw new FidelityError('inputs-unmatched', `"${pattern}" in the "inputs" of suite "${suite}" matches no file.`, {
        pattern,
        suite,
      });
    for (const match of matches) paths.push(resolve(match));
  }
  const files: LoadedFiles = {};
  for (const path of paths.sort()) {
    const digest = await digestOfFile(path).catch(() => null);
    if (digest) files[path] = digest;
  }
  return files;
}
