import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { messageOf } from '../../model/errors.js';
import type { Project } from '../../plan/case.js';
import type { SessionOptions } from '../../run/session.js';
import { workerCount } from '../../run/workers.js';
import { type Heartbeat, KEEP_SECONDS, keysOf, type Offer, RUNS } from './protocol.js';
import { connect, removeRun, shownAddress, withTimeout } from './redis.js';
import { planOfferedRun, type Reviewer, serveRun } from './worker-run.js';

const POLL_MS = 250;

export interface ServeOptions extends SessionOptions {
  queue: string;
  signal: AbortSignal;
  /** Called for each run, so that a checkout can be updated under a worker. */
  loadProject(): Promise<Project>;
  reviewerOf(project: Project, guarded?: boolean): Reviewer;
  log(line: string): void;
}

interface JoinedRun {
  heartbeat: Heartbeat;
  leave: AbortController;
  ended: Promise<void>;
}

/** Serves every run on the queue whose inputs this machine holds, until `signal` aborts. */
export async function serveQueue(options: ServeOptions): Promise<void> {
  const slots = workerCount(options.workers);
  const server = new QueueServer(await connect(options.queue), slots, options);
  options.log(`${server.name} serves ${shownAddress(options.queue)}.`);
  try {
    while (!options.signal.aborted) {
      // Redis may be restarting. The runs decide how long to wait for that.
      await withTimeout(KEEP_SECONDS, server.poll(), options.signal).catch(() => {});
      await sleep(POLL_MS, undefined, { signal: options.signal }).catch(() => {});
    }
  } finally {
    await server.close();
  }
}

class QueueServer {
  readonly name = `${hostname()}:${process.pid}`;
  private readonly runs = new Map<string, JoinedRun>();

  constructor(
    private readonly redis: Redis,
    private readonly slots: number,
    private readonly options: ServeOptions,
  ) {}

  /** Joins new runs, says that it is alive to those it knows, and leaves those that are over. */
  async poll(): Promise<void> {
    const { redis, runs, name } = this;
    for (const run of new Set([...(await redis.smembers(RUNS)), ...runs.keys()])) {
      const keys = keysOf(run);
      if (!(await redis.exists(keys.offer))) {
        await this.leave(run);
        continue;
      }
      const { heartbeat, leave } = runs.get(run) ?? this.join(run);
      const rejection = !heartbeat.refusal && (await redis.hget(keys.barred, name));
      if (rejection) {
        this.refuse(run, heartbeat, rejection);
        leave.abort();
      }
      heartbeat.beat = Date.now();
      await Promise.all([
        redis.hset(keys.workers, name, JSON.stringify(heartbeat)),
        redis.expire(keys.workers, KEEP_SECONDS),
      ]);
    }
  }

  async close(): Promise<void> {
    for (const { leave } of this.runs.values()) leave.abort();
    await Promise.all([...this.runs.values()].map(({ ended }) => ended));
    this.redis.disconnect();
  }

  private join(run: string): JoinedRun {
    const { redis, options, name: worker } = this;
    const heartbeat: Heartbeat = { beat: 0, slots: this.slots };
    const leave = new AbortController();
    const work = async (): Promise<void> => {
      const text = await withTimeout(KEEP_SECONDS, redis.get(keysOf(run).offer), leave.signal);
      if (!text) return void this.runs.delete(run);
      const offer: Offer = JSON.parse(text);
      const { project, cases } = await planOfferedRun(offer, options.loadProject);
      options.log(`Joined ${run}.`);
      await serveRun(cases, {
        ...options,
        cache: offer.cache && options.cache,
        redis,
        run,
        worker,
        signal: leave.signal,
        reviewer: () => options.reviewerOf(project, offer.guarded),
      });
    };
    const ended = work().catch((error: unknown) => {
      if (!leave.signal.aborted) this.refuse(run, heartbeat, messageOf(error));
    });
    const joined = { heartbeat, leave, ended };
    this.runs.set(run, joined);
    return joined;
  }

  /** Also clears up after a run that was killed. One that Redis merely forgot sends its jobs again. */
  private async leave(run: string): Promise<void> {
    const joined = this.runs.get(run);
    joined?.leave.abort();
    await joined?.ended;
    this.runs.delete(run);
    if (!(await this.redis.exists(keysOf(run).offer))) await removeRun(this.redis, run);
  }

  private refuse(run: string, heartbeat: Heartbeat, reason: string): void {
    heartbeat.refusal = reason;
    this.options.log(`Stays out of ${run}: this worker ${reason.replace(/\.$/, '')}.`);
  }
}
