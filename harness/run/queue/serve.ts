import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import type { Project } from '../../plan/case.js';
import { messageOf } from '../../support/errors.js';
import { type SessionOptions, workerCount } from '../session.js';
import { KEEP_SECONDS, keysOf, type Offer, type Presence, RUNS } from './protocol.js';
import { connect, removeRun, shownAddress, within } from './redis.js';
import { planLike, type Reviewer, workShift } from './shift.js';

const POLL_MS = 250;

export interface ServeOptions extends SessionOptions {
  queue: string;
  signal: AbortSignal;
  /** Called for each run, so that a checkout can be updated under a worker. */
  loadProject(): Promise<Project>;
  reviewerOf(project: Project, guarded?: boolean): Reviewer;
  log(line: string): void;
}

interface Attendance {
  presence: Presence;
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
      await within(KEEP_SECONDS, server.look(), options.signal).catch(() => {});
      await sleep(POLL_MS, undefined, { signal: options.signal }).catch(() => {});
    }
  } finally {
    await server.close();
  }
}

class QueueServer {
  readonly name = `${hostname()}:${process.pid}`;
  private readonly runs = new Map<string, Attendance>();

  constructor(
    private readonly redis: Redis,
    private readonly slots: number,
    private readonly options: ServeOptions,
  ) {}

  /** Joins new runs, says that it is alive to those it knows, and leaves those that are over. */
  async look(): Promise<void> {
    const { redis, runs, name } = this;
    for (const run of new Set([...(await redis.smembers(RUNS)), ...runs.keys()])) {
      const keys = keysOf(run);
      if (!(await redis.exists(keys.offer))) {
        await this.leave(run);
        continue;
      }
      const { presence, leave } = runs.get(run) ?? this.join(run);
      const objection = !presence.refusal && (await redis.hget(keys.barred, name));
      if (objection) {
        this.refuse(run, presence, objection);
        leave.abort();
      }
      presence.beat = Date.now();
      await Promise.all([
        redis.hset(keys.workers, name, JSON.stringify(presence)),
        redis.expire(keys.workers, KEEP_SECONDS),
      ]);
    }
  }

  async close(): Promise<void> {
    for (const { leave } of this.runs.values()) leave.abort();
    await Promise.all([...this.runs.values()].map(({ ended }) => ended));
    this.redis.disconnect();
  }

  private join(run: string): Attendance {
    const { redis, options, name: worker } = this;
    const presence: Presence = { beat: 0, slots: this.slots };
    const leave = new AbortController();
    const attend = async (): Promise<void> => {
      const text = await within(KEEP_SECONDS, redis.get(keysOf(run).offer), leave.signal);
      if (!text) return void this.runs.delete(run);
      const offer: Offer = JSON.parse(text);
      const { project, cases } = await planLike(offer, options.loadProject);
      options.log(`Joined ${run}.`);
      await workShift(cases, {
        ...options,
        cache: offer.cache && options.cache,
        redis,
        run,
        worker,
        signal: leave.signal,
        reviewer: () => options.reviewerOf(project, offer.guarded),
      });
    };
    const ended = attend().catch((error: unknown) => {
      if (!leave.signal.aborted) this.refuse(run, presence, messageOf(error));
    });
    const attendance = { presence, leave, ended };
    this.runs.set(run, attendance);
    return attendance;
  }

  /** Also clears up after a run that was killed. One that Redis merely forgot sends its jobs again. */
  private async leave(run: string): Promise<void> {
    const attendance = this.runs.get(run);
    attendance?.leave.abort();
    await attendance?.ended;
    this.runs.delete(run);
    if (!(await this.redis.exists(keysOf(run).offer))) await removeRun(this.redis, run);
  }

  private refuse(run: string, presence: Presence, reason: string): void {
    presence.refusal = reason;
    this.options.log(`Stays out of ${run}: this worker ${reason.replace(/\.$/, '')}.`);
  }
}
