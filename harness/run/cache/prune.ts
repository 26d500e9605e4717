import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { FidelityError } from '../../model/errors.js';
import { CACHE_PARTS } from './store.js';

const DEFAULT_MEGABYTES = 2048;

export function cacheLimit(): number {
  const setting = process.env.FIDELITY_CACHE_MB;
  const megabytes = setting ? Number(setting) : DEFAULT_MEGABYTES;
  if (!(megabytes >= 0))
    throw new FidelityError('usage', `FIDELITY_CACHE_MB should be a number of megabytes, not "${setting}".`, {
      setting,
    });
  return megabytes * 2 ** 20;
}

/** Removes what was used longest ago, until the cache is within its limit. */
export function pruneCache(root: string, limit: number): void {
  const items = Object.values(CACHE_PARTS)
    .flatMap((part) => namesIn(join(root, part)).map((name) => join(root, part, name)))
    .map((path) => ({ path, ...usage(path) }))
    .sort((a, b) => b.used - a.used);
  let total = 0;
  for (const { path, bytes, used } of items) {
    total += bytes;
    const isAnotherRunsDraft = path.includes('.draft-') && Date.now() - used < 3_600_000;
    if (total > limit && !isAnotherRunsDraft) rmSync(path, { recursive: true, force: true });
  }
}

function usage(path: string): { bytes: number; used: number } {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  const inside = stats?.isDirectory() ? namesIn(path).map((name) => usage(join(path, name)).bytes) : [];
  return { bytes: inside.reduce((sum, bytes) => sum + bytes, stats?.size ?? 0), used: stats?.mtimeMs ?? 0 };
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // Not made yet, or pruned by another run just now.
    return [];
  }
}
