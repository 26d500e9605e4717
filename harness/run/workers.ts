import { setMaxListeners } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { createHost } from '../../renderers/host.js';
import type { Host } from '../../renderers/renderer.js';
import { FidelityError } from '../model/errors.js';
import { programsEnded } from '../system/programs.js';
import { makeTempFolder } from '../system/reaper.js';
import { cacheLimit, pruneCache } from './cache/prune.js';
import { CACHE_PARTS, defaultCacheFolder } from './cache/store.js';
import { Pool } from './pool/pool.js';

const MAX_DEFAULT_WORKERS = 8;
const MAX_WORKERS = 256;

export interface WorkerSettings {
  /** Default: the number of cores, up to 8. */
  workers?: number;
  /** False turns the cache off; a path moves it. */
  cache?: boolean | string;
}

/** Threads and browsers, which start when they are first needed. */
export interface Workers {
  pool: Pool;
  /** On the main thread. */
  host: Host;
  scratch: string;
  cacheFolder?: string;
  /** Ends every job and program at once. Only `close` may follow. */
  interrupt(reason: unknown): void;
  /** Leaves no thread, program or temporary folder. */
  close(): Promise<void>;
}

export function workerCount(workers = Math.min(availableParallelism(), MAX_DEFAULT_WORKERS)): number {
  if (Number.isInteger(workers) && workers >= 1 && workers <= MAX_WORKERS) return workers;
  throw new FidelityError('usage', `The number of workers lies between 1 and ${MAX_WORKERS}, not ${workers}.`, {
    limit: MAX_WORKERS,
    workers,
  });
}

export async function startWorkers({ workers, cache = true }: WorkerSettings, isWarm = false): Promise<Workers> {
  const size = workerCount(workers);
  const limit = cacheLimit();
  const cacheFolder = cache === false ? undefined : await usable(cache === true ? defaultCacheFolder() : cache);
  const scratch = await makeTempFolder();
  const lifetime = new AbortController();
  setMaxListeners(0, lifetime.signal);
  const settings = { scratch: scratch.path, derived: join(cacheFolder ?? scratch.path, CACHE_PARTS.derived), isWarm };
  const pool = new Pool(size, settings, lifetime.signal);
  const host = createHost(settings, lifetime.signal);
  return {
    pool,
    host,
    scratch: scratch.path,
    cacheFolder,
    interrupt: (reason) => lifetime.abort(reason),
    async close() {
      await host.close();
      lifetime.abort();
      await Promise.all([pool.close(), programsEnded()]);
      await scratch.remove();
      if (cacheFolder && pool.wasUsed) pruneCache(cacheFolder, limit);
    },
  };
}

/** A read-only home, as in some containers, only costs time. */
async function usable(folder: string): Promise<string | undefined> {
  try {
    await mkdir(join(folder, CACHE_PARTS.derived), { recursive: true, mode: 0o700 });
    return folder;
  } catch {
    return undefined;
  }
}
