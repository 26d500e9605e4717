import { setMaxListeners } from 'node:events';
import { programsEnded } from '../system/programs.js';
import { EnvironmentProbe } from './environment.js';
import { startWorkers, type WorkerSettings, type Workers } from './workers.js';

export interface SessionOptions extends WorkerSettings {
  signal?: AbortSignal;
}

/** What the cases of one run share. */
export interface Session extends Pick<Workers, 'pool' | 'host' | 'scratch' | 'cacheFolder'> {
  environment: EnvironmentProbe;
  /** Aborts when the run is interrupted or over, which ends its converters and servers. */
  signal: AbortSignal;
}

/** However `work` ends, no thread, program or temporary folder is left. */
export async function withSession<T>(options: SessionOptions, work: (session: Session) => Promise<T>): Promise<T> {
  const workers = await startWorkers(options);
  try {
    return await withSessionOn(workers, options.signal, new EnvironmentProbe(), work);
  } finally {
    await workers.close();
  }
}

/** The workers can serve another session afterwards, unless this one was interrupted. */
export async function withSessionOn<T>(
  workers: Workers,
  interruption: AbortSignal | undefined,
  environment: EnvironmentProbe,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const run = new AbortController();
  setMaxListeners(0, run.signal);
  const interrupt = (): void => {
    run.abort(interruption?.reason);
    workers.interrupt(interruption?.reason);
  };
  interruption?.addEventListener('abort', interrupt);
  if (interruption?.aborted) interrupt();
  const { pool, host, scratch, cacheFolder } = workers;
  try {
    return await work({ pool, host, scratch, cacheFolder, environment, signal: run.signal });
  } finally {
    interruption?.removeEventListener('abort', interrupt);
    run.abort();
    await programsEnded();
  }
}
