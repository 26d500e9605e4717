import { Critics } from '../critics/index.js';
import { requireQueuePackages } from '../distribute/queue/peers.js';
import { loadProject, type ProjectOptions } from '../plan/config.js';
import type { SessionOptions } from '../run/session.js';

export interface WorkerOptions extends ProjectOptions, SessionOptions {
  /** A Redis URL. */
  queue: string;
  /** Gets a line for each run that it joins or stays out of, and for each job. */
  log?: (line: string) => void;
}

export async function worker(options: WorkerOptions): Promise<void> {
  const { log = () => {}, signal = new AbortController().signal } = options;
  // A worker without a config should say so now, not when the first run comes.
  await loadProject(options);
  requireQueuePackages();
  const { serveQueue } = await import('../distribute/queue/serve.js');
  await serveQueue({
    ...options,
    log,
    signal,
    loadProject: () => loadProject(options),
    reviewerOf: (project, guarded) => new Critics(project, { guarded }),
  });
}
