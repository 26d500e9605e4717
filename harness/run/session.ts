import { setMaxListeners } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { createHost, ownPrograms } from '../../renderers/host.js';
import type { Host } from '../../renderers/renderer.js';
import { FidelityError } from '../support/errors.js';
import { programsEnded } from '../support/programs.js';
import { makeTempFolder } from '../support/reaper.js';
import { cacheLimit, pruneCache } from './cache/prune.js';
import { CACHE_PARTS, defaultCacheFolder } from './cache/store.js';
import { EnvironmentProbe } from './environment.js';
import { Pool } from './pool/pool.js';

const MAX_DEFAULT_WORKERS = 8;
const MAX_WORKERS = 256;

export interface SessionOptions {
  /** Default: the number of cores, up to 8. */
  workers?: number;
  /** False turns the cache off; a path moves it. */
  cache?: boolean | string;
  signal?: AbortSignal;
}

/** What the cases of one run share. */
export interface Session {
  pool: Pool;
  /** On the main thread. */
  host: Host;
  scratch: string;
  cacheFolder?: string;
  environment: EnvironmentProbe;
  /** Aborts when the run is interrupted or over, which ends every program. */
  signal: AbortSignal;
}

export function workerCount(workers = Math.min(availableParallelism(), MAX_DEFAULT_WORKERS)): number {
  if (Number.isInteger(workers) && workers >= 1 && workers <= MAX_WORKERS) return workers;
  throw new FidelityError(`The number of workers lies between 1 and ${MAX_WORKERS}, not ${workers}.`);
}

/** However `work` ends, no thread, program or temporary folder is left. */
export async function withSession<T>(options: SessionOptions, work: (session: Session) => Promise<T>): Promise<T> {
  const { cache = true } = options;
  const workers = workerCount(options.workers);
  const limit = cacheLimit();
  const cacheFolder = cache === false ? undefined : await usable(cache === true ? defaultCacheFolder() : cache);
  const scratch = await makeTempFolder();
  const lifetime = new AbortController();
  const interrupt = (): void => lifetime.abort(options.signal?.reason);
  options.signal?.addEventListener('abort', interrupt);
  if (options.signal?.aborted) interrupt();
  const { signal } = lifetime;
  setMaxListeners(0, signal);

  const folders = { scratch: scratch.path, derived: join(cacheFolder ?? scratch.path, CACHE_PARTS.derived) };
  const pool = new Pool(workers, folders, signal);
  const host = createHost(ownPrograms(signal), folders);
  try {
    return await work({ pool, host, scratch: scratch.path, cacheFolder, environment: new EnvironmentProbe(), signal });
  } finally {
    options.signal?.removeEventListener('abort', interrupt);
    await host.close();
    lifetime.abort();
    await Promise.all([pool.close(), programsEnded()]);
    await scratch.remove();
    if (cacheFolder && pool.wasUsed) pruneCache(cacheFolder, limit);
  }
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
