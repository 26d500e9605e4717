import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { errorCode, FidelityError } from '../model/errors.js';
import { shown, statOrNothing, writeAtomically } from './files.js';
import { parseJsonc } from './jsonc.js';
import { reapOnExit } from './reaper.js';
import { decodeText, inNaturalOrder } from './text.js';
import { validated } from './validate.js';

const MAX_BYTES = 256 * 2 ** 20;
const LOCK = '.lock';

/** Reads one of the files that Fidelity keeps in a project. `name` is how messages call it. */
export function parseStored<T>(text: string, name: string, schema: z.ZodType<T>): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    const marker = /^(<{7}|={7}|>{7})( |\r?$)/m.exec(text);
    if (marker) {
      const line = text.slice(0, marker.index).split('\n').length;
      throw new FidelityError(
        'merge-conflict',
        `${name}:${line}: it holds merge conflict markers. Keep one side, and run again.`,
        { path: name, line },
      );
    }
    value = parseJsonc(text, name).value;
  }
  const format = (value as { format?: unknown } | null)?.format;
  if (typeof format === 'number' && format > 1) {
    throw new FidelityError(
      'newer-format',
      `${name} has format ${format}, which a newer Fidelity wrote. Upgrade to read it.`,
      { path: name, format },
    );
  }
  return validated(schema, value, (path) => parseJsonc(text, name).placeOf(path));
}

/** Undefined where there is no such file. */
export async function readStored<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  const stats = await statOrNothing(path);
  if (!stats) return undefined;
  if (!stats.isFile()) throw new FidelityError('not-a-file', `${shown(path)} should be a file.`, { path: shown(path) });
  if (stats.size > MAX_BYTES)
    throw new FidelityError('limit-exceeded', `${shown(path)} is larger than the limit of 256 MiB.`, {
      path: shown(path),
    });
  return parseStored(decodeText(await readFile(path)), shown(path), schema);
}

/** Each of `tables` gets one entry a line, sorted by name, so that diffs are small and merges rarely conflict. */
export function formatStored(value: object, tables: string[]): string {
  const lines = Object.entries(value).flatMap(([key, field]) => {
    if (field === undefined) return [];
    return [`  ${JSON.stringify(key)}: ${tables.includes(key) ? formatTable(field) : JSON.stringify(field)}`];
  });
  return `{\n${lines.join(',\n')}\n}\n`;
}

function formatTable(table: unknown[] | Record<string, unknown>): string {
  const rows = Array.isArray(table)
    ? table.map((entry) => JSON.stringify(entry))
    : Object.entries(table)
        .sort(([a], [b]) => inNaturalOrder(a, b))
        .map(([name, entry]) => `${JSON.stringify(name)}: ${JSON.stringify(entry)}`);
  const [open, close] = Array.isArray(table) ? '[]' : '{}';
  return rows.length === 0 ? open + close : `${open}\n    ${rows.join(',\n    ')}\n  ${close}`;
}

export function writeStored(path: string, value: object, tables: string[]): Promise<void> {
  return writeAtomically(path, formatStored(value, tables));
}

/** Runs `work` while no other Fidelity changes the folder. A writer that was killed holds nobody up for long. */
export async function withFolderLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const { default: lockfile } = await import('proper-lockfile');
  await mkdir(folder, { recursive: true });
  const lockfilePath = join(folder, LOCK);
  const retries = { retries: 600, factor: 1, minTimeout: 50, maxTimeout: 200, randomize: true };
  const unlock = await lockfile.lock(folder, { lockfilePath, stale: 10_000, retries }).catch((error: unknown) => {
    if (errorCode(error) !== 'ELOCKED') throw error;
    throw new FidelityError(
      'folder-busy',
      `Another Fidelity is writing to ${shown(folder)}. Wait for it, and run again.`,
      { path: shown(folder) },
    );
  });
  const release = reapOnExit({ folder: lockfilePath });
  try {
    return await work();
  } finally {
    release();
    await unlock();
  }
}
