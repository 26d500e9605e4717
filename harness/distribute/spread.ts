import { FidelityError } from '../model/errors.js';
import type { Case, Project } from '../plan/case.js';
import type { Measured } from '../run/measure.js';
import type { QueueOptions } from './queue/coordinator.js';
import { requireQueuePackages } from './queue/peers.js';
import type { Shard } from './shards.js';

/** How a run is spread over machines. The code for either way is loaded only where it is asked for. */
export interface SpreadOptions {
  /** `I/N`: measures the `I`th of `N` even parts. `merge` joins their reports. */
  shard?: string;
  /** A Redis URL: has the workers on that queue measure, instead of this machine. */
  queue?: string;
  /** Seconds to wait for a worker, or for Redis to come back. Default 60. */
  queueWait?: number;
}

export async function shardOf(
  planned: Case[],
  project: Project,
  options: SpreadOptions & { guarded?: boolean; signal?: AbortSignal },
): Promise<Shard> {
  if (options.shard === undefined) return { cases: planned, label: (report) => report };
  if (options.queue !== undefined)
    throw new FidelityError('usage', '--shard and --queue are two ways to share a run. Use one.');
  return (await import('./shards.js')).takeShard(options.shard, planned, project.folder, options);
}

export async function measureOnQueue(cases: Case[], project: Project, options: QueueOptions): Promise<Measured> {
  requireQueuePackages();
  return (await import('./queue/coordinator.js')).measureOnQueue(cases, project.folder, options);
}
