import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, SourceFault } from '../../harness/model/errors.js';
import { shown, statOrNothing } from '../../harness/system/files.js';
import { parseJsonc } from '../../harness/system/jsonc.js';
import { decodeText, likelyMeant } from '../../harness/system/text.js';
import type { Frame } from '../renderer.js';

export const MANIFEST_NAME = 'manifest.json';

/** How the screenshots in a folder were taken. */
export type Manifest = Pick<Frame, 'viewportHeight' | 'extent'> & { viewportTag?: boolean };

const CHECKS: Record<string, [isValid: (value: unknown) => boolean, expected: string]> = {
  format: [(value) => value === 1, '1. A higher one needs a newer Fidelity'],
  viewportHeight: [
    (value) => Number.isInteger(value) && Number(value) > 0 && Number(value) <= 10_000,
    'a whole number of px',
  ],
  extent: [(value) => value === 'page' || value === 'top', '"page" or "top"'],
  viewportTag: [(value) => typeof value === 'boolean', 'true or false'],
  fullPage: [(value) => typeof value === 'boolean', 'true or false'],
};

export async function readManifest(folder: string): Promise<Manifest | undefined> {
  const path = join(folder, MANIFEST_NAME);
  if (!(await statOrNothing(path))) return undefined;
  try {
    return parseManifest(decodeText(await readFile(path)), shown(path));
  } catch (error) {
    throw new SourceFault('manifest-invalid', messageOf(error));
  }
}

function parseManifest(text: string, name: string): Manifest {
  const { value, placeOf } = parseJsonc(text, name);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw new Error(`${name} holds no object.`);
  for (const [key, entry] of Object.entries(value)) {
    // Other names are the user's own notes, unless they look like a slip.
    const meant = likelyMeant(key, Object.keys(CHECKS));
    if (!meant || (meant !== key && Math.abs(meant.length - key.length) > 2)) continue;
    if (meant !== key) throw new Error(`${placeOf([key])}: "${key}" is not a setting. Did you mean "${meant}"?`);
    const [isValid, expected] = CHECKS[key];
    if (!isValid(entry)) throw new Error(`${placeOf([key])}: "${key}" should be ${expected}.`);
  }
  const { viewportHeight, viewportTag, extent, fullPage } = value as Manifest & { fullPage?: boolean };
  return { viewportHeight, viewportTag, extent: extent ?? (fullPage === false ? 'top' : 'page') };
}
