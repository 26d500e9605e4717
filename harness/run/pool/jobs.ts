import type { MessagePort } from 'node:worker_threads';
import type { Pair } from '../../pair/pair.js';
import type { Case } from '../../plan/case.js';
import type { CacheScope } from '../cache/views.js';

export interface ListingJob {
  type: 'listPairs';
  subject: Case;
  failure?: string;
}

/** One case with a batch of its views. A `ViewOutcome` is posted to `port` as each is done. */
export interface MeasureJob {
  type: 'measure';
  subject: Case;
  pairs: Pair[];
  /** Where two jobs share their views: how many neither has taken. A job owns its first, and claims each further one. */
  unclaimed?: Int32Array;
  /** The report's folder. */
  folder: string;
  cache?: CacheScope;
}

export type Job = ListingJob | MeasureJob;

export type PostedJob = Job & { port: MessagePort };
