import { readFile } from 'node:fs/promises';
import { FidelityError } from '../../harness/model/errors.js';
import { shown, writeAtomically } from '../../harness/system/files.js';

/** Kept beside a fetched file, and written after it: where it came from. */
export interface SourceRecord {
  /** The same however the link was copied. */
  source: string;
  /** Of a Figma file: the version that its pictures are asked for at. */
  version?: string;
  /** Of a Figma file: the node id of each view, so that a complete fetch is known without reading the design. */
  views?: Record<string, string>;
  /** Of a download: its references, relative to its folder. */
  references?: string[];
}

/** One fetch in two steps, so that a complete original needs neither a lock nor a folder that can be written. */
export interface Fetcher {
  isComplete(): Promise<boolean>;
  fetch(signal?: AbortSignal): Promise<void>;
}

export function recordPath(path: string): string {
  return `${path}.source`;
}

/** Undefined where the file is absent or is no JSON, so that what it vouched for is fetched again. */
export async function readStored<T>(path: string): Promise<T | undefined> {
  const stored = await readFile(path, 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  if (stored?.format > 1)
    throw new FidelityError('newer-format', `${shown(path)} was written by a newer Fidelity. Upgrade it.`, {
      path: shown(path),
    });
  return stored?.format === 1 ? stored : undefined;
}

export function writeStored(path: string, data: object): Promise<void> {
  return writeAtomically(path, `${JSON.stringify({ format: 1, ...data }, null, 2)}\n`);
}
