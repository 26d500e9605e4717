import { lazily } from '../support/lazy.js';

export type { MergeOptions } from './merge.js';
export type { WatchOptions } from './watch.js';
export type { WorkerOptions } from './worker.js';

/** Joins the reports of all shards of one run. A missing, doubled or foreign shard gives the status `error`. */
export const merge = lazily(async () => (await import('./merge.js')).merge);
/** Runs the corpus now and after every change to the project, until `signal` aborts. */
export const watch = lazily(async () => (await import('./watch.js')).watch);
/** Measures for the runs on a queue, until `signal` aborts. It runs only commands from its own config. */
export const worker = lazily(async () => (await import('./worker.js')).worker);
