import { mkdir, mkdtemp, rename, rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { digestOfData } from '../harness/system/digest.js';
import { statOrNothing } from '../harness/system/files.js';
import { programsEnded, runProgram } from '../harness/system/programs.js';
import { makeTempFolder } from '../harness/system/reaper.js';
import { buildDigest } from '../harness/system/version.js';
import type { Host } from './renderer.js';

export interface ClosableHost extends Host {
  close(): Promise<void>;
}

export interface HostSettings {
  /** Removed by its owner when the run ends. */
  scratch: string;
  /** Where `derive` keeps its folders: in the cache, or else in `scratch`. */
  derived: string;
  isWarm?: boolean;
}

export function createHost(settings: HostSettings, signal: AbortSignal): ClosableHost {
  const kept = new Map<string, Promise<unknown>>();
  const disposals: (() => Promise<void>)[] = [];
  const host: ClosableHost = {
    signal,
    isWarm: settings.isWarm,
    run: (spec) => runProgram(spec, signal),
    openPage: async (source, options) => new (await import('./page/open-page.js')).OpenPage(source, options, host),
    tempFolder: () => mkdtemp(join(settings.scratch, 't')),
    keep<T>(key: string, create: (forget: () => void) => Promise<T>, dispose?: (value: T) => Promise<void>) {
      if (kept.has(key)) return kept.get(key) as Promise<T>;
      const forget = (): void => void (kept.get(key) === value && kept.delete(key));
      const value: Promise<T> = Promise.resolve().then(() => create(forget));
      kept.set(key, value);
      value.catch(forget);
      if (dispose) disposals.push(() => value.then(dispose));
      return value;
    },
    derive: (key, produce) => derive(join(settings.derived, digestOfData([buildDigest(), key])), produce),
    async close() {
      // What crashed cannot be closed, and its processes are killed anyway.
      for (const dispose of disposals.splice(0).reverse()) await dispose().catch(() => {});
    },
  };
  return host;
}

async function derive(folder: string, produce: (folder: string) => Promise<void>): Promise<string> {
  if (await statOrNothing(folder)) {
    // The cache evicts what was used longest ago.
    await utimes(folder, new Date(), new Date());
    return folder;
  }
  await mkdir(join(folder, '..'), { recursive: true });
  const draft = await mkdtemp(`${folder}.draft-`);
  try {
    await produce(draft);
    await rename(draft, folder).catch(async (error: unknown) => {
      const anotherWorkerWon = await statOrNothing(folder);
      if (!anotherWorkerWon) throw error;
    });
    return folder;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** Lends a host on the main thread, without the cache, for work outside the pool. */
export async function withHost<T>(work: (host: Host) => Promise<T>, signal?: AbortSignal): Promise<T> {
  const scratch = await makeTempFolder();
  const lifetime = new AbortController();
  const settings = { scratch: scratch.path, derived: join(scratch.path, 'derived') };
  const host = createHost(settings, signal ? AbortSignal.any([signal, lifetime.signal]) : lifetime.signal);
  try {
    return await work(host);
  } finally {
    await host.close();
    lifetime.abort();
    await programsEnded();
    await scratch.remove();
  }
}
