import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, SourceFault } from '../../harness/model/errors.js';
import type { State } from '../../harness/model/states.js';
import { shown, statOrNothing } from '../../harness/system/files.js';
import { parseJsonc } from '../../harness/system/jsonc.js';
import { decodeText, likelyMeant } from '../../harness/system/text.js';
import type { Frame, RenderOptions } from '../renderer.js';

export const MANIFEST_NAME = 'manifest.json';

/** How the screenshots in a folder were taken. */
export interface Manifest extends Pick<Frame, 'viewportHeight' | 'extent'> {
  viewportTag?: boolean;
  /** How the page was drawn, where that wins over the settings. */
  drawnAs?: Partial<Pick<RenderOptions, 'colorScheme' | 'device'>>;
  states?: State[];
}

type Written = Omit<Manifest, 'states'> &
  Manifest['drawnAs'] & { format?: number; fullPage?: boolean; states?: unknown };
type Checks = Record<string, [isValid: (value: unknown) => boolean, expected: string]>;

const CHECKS: Checks = {
  format: [(value) => value === 1 || value === 2, '1 or 2. A higher one needs a newer Fidelity'],
  viewportHeight: [
    (value) => Number.isInteger(value) && Number(value) > 0 && Number(value) <= 10_000,
    'a whole number of px',
  ],
  extent: [(value) => value === 'page' || value === 'top', '"page" or "top"'],
  viewportTag: [(value) => typeof value === 'boolean', 'true or false'],
  fullPage: [(value) => typeof value === 'boolean', 'true or false'],
};

/** In format 1, these names are the user's own. */
const CHECKS_OF_2: Checks = {
  colorScheme: [(value) => value === 'light' || value === 'dark', '"light" or "dark"'],
  device: [(value) => value === 'desktop' || value === 'phone', '"desktop" or "phone"'],
  states: [(value) => typeof value === 'object', 'an object in { }'],
};

export async function readManifest(folder: string): Promise<Manifest | undefined> {
  const path = join(folder, MANIFEST_NAME);
  if (!(await statOrNothing(path))) return undefined;
  try {
    return await parseManifest(decodeText(await readFile(path)), shown(path));
  } catch (error) {
    throw new SourceFault('manifest-invalid', messageOf(error));
  }
}

async function parseManifest(text: string, name: string): Promise<Manifest> {
  const { value, placeOf } = parseJsonc(text, name);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw new Error(`${name} holds no object.`);
  const { format, viewportHeight, viewportTag, extent, fullPage, colorScheme, device, states } = value as Written;
  const checks = { ...CHECKS, ...(format === 2 && CHECKS_OF_2) };
  for (const [key, entry] of Object.entries(value)) {
    // Other names are the user's own notes, unless they look like a slip.
    const meant = likelyMeant(key, Object.keys(checks));
    if (!meant || (meant !== key && Math.abs(meant.length - key.length) > 2)) continue;
    if (meant !== key) throw new Error(`${placeOf([key])}: "${key}" is not a setting. Did you mean "${meant}"?`);
    const [isValid, expected] = checks[key];
    if (!isValid(entry)) throw new Error(`${placeOf([key])}: "${key}" should be ${expected}.`);
  }
  const manifest: Manifest = { viewportHeight, viewportTag, extent: extent ?? (fullPage === false ? 'top' : 'page') };
  if (format !== 2) return manifest;
  if (colorScheme || device) manifest.drawnAs = { ...(colorScheme && { colorScheme }), ...(device && { device }) };
  if (states === undefined) return manifest;
  const [{ storedStates }, { validated }] = await Promise.all([
    import('../state-schema.js'),
    import('../../harness/system/validate.js'),
  ]);
  const named = Object.entries(validated(storedStates, states, (path) => placeOf(['states', ...path])));
  return { ...manifest, states: named.map(([name, { steps = [], colorScheme }]) => ({ name, steps, colorScheme })) };
}

/** Format 1 where that can say it all, so that an earlier release still reads it. */
export function formatManifest({ drawnAs, states = [], ...rest }: Manifest): string {
  const named = states.map(({ name, steps, colorScheme }) => [
    name,
    { steps: steps.length ? steps : undefined, colorScheme },
  ]);
  const added = { ...drawnAs, ...(named.length > 0 && { states: Object.fromEntries(named) }) };
  return `${JSON.stringify({ format: Object.keys(added).length > 0 ? 2 : 1, ...rest, ...added }, null, 2)}\n`;
}
