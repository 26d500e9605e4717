import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job, Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Diagnostic } from '../../model/diagnostics.js';
import { errorCode, FidelityError, messageOf } from '../../model/errors.js';
import type { Measurement } from '../../model/results.js';
import type { Case } from '../../plan/case.js';
import type { SettingsInput } from '../../plan/schema.js';
import { EnvironmentProbe } from '../../run/environment.js';
import type { Measured, MeasureOptions } from '../../run/measure.js';
import { unmeasured } from '../../run/unmeasured.js';
import { fingerprintOf } from '../fingerprint.js';
import { joinCritics, joinParts } from '../join.js';
import { countViews, partOf } from '../view-counts.js';
import { Deliveries } from './deliveries.js';
import { BEAT_SECONDS, type Delivery, keysOf, type Offer, type QueueTask, RUNS, SILENCE_SECONDS } from './protocol.js';
import { connect, queueOf, removeRun, shownAddress, withTimeout } from './redis.js';
import { WorkerRegistry } from './worker-registry.js';

const DEFAULT_WAIT_SECONDS = 60;
const REFUSED_WAIT_SECONDS = 5;
const POLL_MS = 100;
const MAX_ATTEMPTS = 3;
/** Each part of a case runs its converter again. */
const VIEWS_PER_JOB = { plain: 16, converted: 64 };

export interface QueueOptions extends MeasureOptions {
  queue: string;
  queueWait?: number;
  filters?: string[];
  overrides?: SettingsInput;
  guarded?: boolean;
}

interface Batch {
  subject: Case;
  views: number;
  failures: number;
  measurements?: Measurement[];
}

/** Has the workers of a queue measure the cases. What none of them measured is in the result as an error. */
export async function measureOnQueue(cases: Case[], projectFolder: string, options: QueueOptions): Promise<Measured> {
  const { filters = [], overrides = {}, cache, guarded, signal = new AbortController().signal } = options;
  const redis = await connect(options.queue);
  try {
    const counts = await countViews(cases, signal);
    const fingerprint = await fingerprintOf(cases, projectFolder);
    const batches = cases.flatMap((subject, at) => batchesOf(subject, counts[at]));
    const deliveries = new Deliveries(options.folder, signal);
    await new Coordinator(redis, batches, deliveries, { ...options, signal }).run({
      filters,
      overrides,
      cache: cache !== false,
      guarded,
      fingerprint,
    });
    const environment = deliveries.environment ?? (await new EnvironmentProbe().describe());
    return {
      measurements: joinParts(batches.map(({ measurements }) => measurements as Measurement[])),
      files: deliveries.files,
      critics: joinCritics(batches.map(({ subject }) => deliveries.critics.get(subject) ?? [])),
      environment: { ...environment, projectFonts: fingerprint.fonts },
    };
  } finally {
    redis.disconnect();
  }
}

function batchesOf(subject: Case, views: number): Batch[] {
  const length = Math.ceil(views / VIEWS_PER_JOB[subject.convert ? 'converted' : 'plain']);
  return Array.from({ length }, (_, index) => {
    const [from, to] = [index, index + 1].map((at) => Math.round((at * views) / length));
    return { subject: partOf(subject, from, to, views), views: to - from, failures: 0 };
  });
}

/** This process, not Redis, knows what is done. So Redis may lose all that it holds, and a job that ran twice counts once. */
class Coordinator {
  private readonly id = `run-${randomBytes(8).toString('hex')}`;
  private readonly keys = keysOf(this.id);
  private readonly queue: Queue<QueueTask, Delivery>;
  private readonly registry = new WorkerRegistry();
  /** By job id. */
  private readonly open = new Map<string, Batch>();
  private readonly waiting: Batch[];
  private readonly wait: number;
  private readonly total: number;
  private jobs = 0;
  private done = 0;

  constructor(
    private readonly redis: Redis,
    private readonly batches: Batch[],
    private readonly deliveries: Deliveries,
    private readonly options: QueueOptions & { signal: AbortSignal },
  ) {
    this.queue = queueOf(redis, this.id);
    this.waiting = batches.toReversed();
    this.wait = options.queueWait ?? DEFAULT_WAIT_SECONDS;
    this.total = batches.reduce((sum, { views }) => sum + views, 0);
  }

  async run(offer: Offer): Promise<void> {
    const text = JSON.stringify(offer);
    // On a timer, as fetching pictures can take longer than a run may be silent.
    const announce = (): void => void (this.redis.status === 'ready' && this.announce(text).catch(() => {}));
    const beat = setInterval(announce, BEAT_SECONDS * 1000);
    try {
      await this.ask(this.announce(text));
      await this.drive();
    } catch (error) {
      if (!(error instanceof QueueFault)) throw error;
      for (const batch of this.batches) if (!batch.measurements) this.giveUp(batch, error);
    } finally {
      clearInterval(beat);
      await withTimeout(2, removeRun(this.redis, this.id)).catch(() => {});
      await withTimeout(1, this.queue.close()).catch(() => {});
    }
  }

  private async announce(offer: string): Promise<void> {
    const { redis, keys } = this;
    if (!(await redis.expire(keys.offer, SILENCE_SECONDS))) await redis.set(keys.offer, offer, 'EX', SILENCE_SECONDS);
    await redis.sadd(RUNS, this.id);
  }

  private async drive(): Promise<void> {
    const { registry, options } = this;
    let [served, resent] = [performance.now(), 0];
    while (this.open.size + this.waiting.length > 0) {
      const asked = performance.now();
      registry.update(await this.ask(this.redis.hgetall(this.keys.workers)));
      const now = performance.now();
      // While Redis was away, the workers were not at fault.
      served = registry.slots > 0 ? now : served + (now - asked);
      const waitSeconds = options.queueWait ?? (registry.refusals.size > 0 ? REFUSED_WAIT_SECONDS : this.wait);
      if (now - served > waitSeconds * 1000)
        throw new QueueFault('no-worker', registry.noWorkerMessage(shownAddress(options.queue), waitSeconds));
      const resends = now - resent > 2 * BEAT_SECONDS * 1000;
      if (resends) resent = now;
      await this.send(resends);
      const finished = await this.ask(this.queue.getJobs(['completed', 'failed'], 0, 49));
      for (const job of finished) if (job) await this.collect(job);
      if (finished.length === 0) await sleep(POLL_MS, undefined, { signal: options.signal });
    }
  }

  /** Only as many jobs as keep the workers busy, which bounds the pictures in Redis. Sending a job that is there does nothing. */
  private async send(all: boolean): Promise<void> {
    const { open, waiting } = this;
    const known = all ? 0 : open.size;
    while (waiting.length > 0 && open.size < 2 * this.registry.slots)
      open.set(`job-${++this.jobs}`, waiting.pop() as Batch);
    const jobs = [...open].slice(known).map(([jobId, { subject }]) => ({
      name: 'measure',
      data: { case: subject.id, part: subject.part },
      opts: { jobId },
    }));
    if (jobs.length > 0) await this.ask(this.queue.addBulk(jobs));
  }

  private async collect(job: Job<QueueTask, Delivery>): Promise<void> {
    const batch = this.open.get(job.id as string);
    const delivery = job.returnvalue;
    this.open.delete(job.id as string);
    if (batch && delivery) await this.receive(batch, delivery);
    else if (batch) this.retry(batch, job.failedReason);
    if (delivery) await this.ask(this.redis.unlink(this.keys.pictures + delivery.id));
    await this.ask(this.queue.remove(job.id as string));
  }

  private async receive(batch: Batch, delivery: Delivery): Promise<void> {
    const { redis, keys, deliveries } = this;
    const rejection =
      this.registry.refusals.get(delivery.worker) ?? (await deliveries.rejection(batch.subject, delivery));
    const read = (path: string): Promise<Buffer | null> =>
      this.ask(redis.hgetBuffer(keys.pictures + delivery.id, path));
    if (rejection) {
      this.registry.refusals.set(delivery.worker, rejection);
      this.waiting.push(batch);
      await this.ask(redis.hset(keys.barred, delivery.worker, rejection));
    } else if (await deliveries.accept(batch.subject, delivery, read)) this.finish(batch, delivery.measurements);
    else this.retry(batch, 'Redis lost its pictures');
  }

  private retry(batch: Batch, reason: string): void {
    if (++batch.failures < MAX_ATTEMPTS) this.waiting.push(batch);
    else
      this.giveUp(batch, {
        code: 'job-failed',
        message: `Its job failed ${MAX_ATTEMPTS} times on the queue. The last time: ${reason}`,
      });
  }

  private giveUp(batch: Batch, { code, message }: Diagnostic): void {
    const { id, suite, name } = batch.subject;
    this.finish(batch, [{ id, suite, case: name, view: '', ...unmeasured({ fault: 'other', code, message }).found }]);
  }

  private finish(batch: Batch, measurements: Measurement[]): void {
    batch.measurements = measurements;
    this.done += batch.views;
    this.options.onProgress?.({ done: this.done, total: this.total, casesLeft: 0, id: measurements.at(-1)?.id });
  }

  private ask<T>(command: Promise<T>): Promise<T> {
    const { queue, signal } = this.options;
    return withTimeout(Math.max(this.wait, 1), command, signal).catch((error: unknown) => {
      signal.throwIfAborted();
      throw new QueueFault(
        'queue-unreachable',
        `Redis at ${shownAddress(queue)} failed (${errorCode(error) ?? messageOf(error)}). Check it, and run again.`,
      );
    });
  }
}

/** Nothing more can be measured. */
class QueueFault extends FidelityError {}
