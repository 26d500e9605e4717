import { mkdir, mkdtemp, rename, rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { ProgramCrash } from '../harness/model/errors.js';
import { digestOfData } from '../harness/system/digest.js';
import { statOrNothing } from '../harness/system/files.js';
import { badEnding, type ProgramSpec, programsEnded, runProgram, startProgram } from '../harness/system/programs.js';
import { makeTempFolder } from '../harness/system/reaper.js';
import { buildDigest } from '../harness/system/version.js';
import type { Host, HostedProgram } from './renderer.js';

const START_SECONDS = 120;

export type Programs = Pick<Host, 'run' | 'start'>;

export interface ClosableHost extends Host {
  close(): Promise<void>;
}

export interface HostFolders {
  /** Removed by its owner when the run ends. */
  scratch: string;
  /** Where `derive` keeps its folders: in the cache, or else in `scratch`. */
  derived: string;
}

export function createHost(programs: Programs, folders: HostFolders): ClosableHost {
  const kept = new Map<string, Promise<unknown>>();
  const disposals: (() => Promise<void>)[] = [];
  return {
    run: programs.run,
    start: programs.start,
    tempFolder: () => mkdtemp(join(folders.scratch, 't')),
    keep<T>(key: string, create: (forget: () => void) => Promise<T>, dispose?: (value: T) => Promise<void>) {
      if (kept.has(key)) return kept.get(key) as Promise<T>;
      const forget = (): void => void (kept.get(key) === value && kept.delete(key));
      const value: Promise<T> = Promise.resolve().then(() => create(forget));
      kept.set(key, value);
      value.catch(forget);
      if (dispose) disposals.push(() => value.then(dispose));
      return value;
    },
    derive: (key, produce) => derive(join(folders.derived, digestOfData([buildDigest(), key])), produce),
    async close() {
      // What crashed cannot be closed, and its processes are killed anyway.
      for (const dispose of disposals.splice(0).reverse()) await dispose().catch(() => {});
    },
  };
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

/** Programs that end, at the latest, when `signal` aborts. For the main thread. */
export function ownPrograms(signal: AbortSignal): Programs {
  return {
    run: (spec) => runProgram(spec, signal),
    async start(spec: ProgramSpec, pattern: RegExp): Promise<HostedProgram> {
      const program = await startProgram(spec, signal);
      const timer = setTimeout(program.stop, START_SECONDS * 1000);
      const ready = await program.waitFor(pattern);
      clearTimeout(timer);
      if (ready) return { ready, stop: async () => void (await program.stop()) };
      const ending = badEnding(await program.ended) ?? 'ended';
      throw new ProgramCrash(
        'program-crashed',
        `${spec.command[0]} ${ending} before it was ready: ${program.output().trim().slice(-1500)}`,
      );
    },
  };
}

/** Lends a host on the main thread, without the cache, for work outside the pool. */
export async function withHost<T>(work: (host: Host) => Promise<T>, signal?: AbortSignal): Promise<T> {
  const scratch = await makeTempFolder();
  const lifetime = new AbortController();
  const host = createHost(ownPrograms(signal ? AbortSignal.any([signal, lifetime.signal]) : lifetime.signal), {
    scratch: scratch.path,
    derived: join(scratch.path, 'derived'),
  });
  try {
    return await work(host);
  } finally {
    await host.close();
    lifetime.abort();
    await programsEnded();
    await scratch.remove();
  }
}
