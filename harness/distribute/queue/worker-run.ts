import { randomBytes } from 'node:crypto';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { FidelityError, messageOf } from '../../model/errors.js';
import type { CriticResult } from '../../model/results.js';
import type { Case, Project } from '../../plan/case.js';
import { planCases } from '../../plan/cases.js';
import { settingsSchema } from '../../plan/schema.js';
import { type Inspector, runCase } from '../../run/case-run.js';
import { portable } from '../../run/digests.js';
import { sharedContext } from '../../run/measure.js';
import { type SessionOptions, withSession } from '../../run/session.js';
import { listFiles } from '../../system/files.js';
import { validated } from '../../system/validate.js';
import { differenceBetween, fingerprintOf } from '../fingerprint.js';
import {
  type Delivery,
  KEEP_SECONDS,
  keysOf,
  type Offer,
  PREFIX,
  type QueueTask,
  SHARED_SETTINGS,
} from './protocol.js';
import { withTimeout } from './redis.js';

/** A job whose worker has not renewed its lock for this long goes to another. */
const LOCK_MS = 10_000;

/** The critics of one job. */
export interface Reviewer {
  confine(cases: Case[]): Case[];
  inspect: Inspector;
  pageResults(): CriticResult[];
}

export interface WorkerRunOptions extends SessionOptions {
  redis: Redis;
  run: string;
  worker: string;
  /** Aborts when the run is over, or the worker is stopped. */
  signal: AbortSignal;
  log(line: string): void;
  reviewer(): Reviewer;
}

/** The run's cases, planned from this machine's own config. Throws what differs, worded to follow the worker's name. */
export async function planOfferedRun(
  offer: Offer,
  loadProject: () => Promise<Project>,
): Promise<{ project: Project; cases: Case[] }> {
  let difference: string | undefined;
  try {
    const project = await loadProject();
    const overrides = validated(settingsSchema.pick(SHARED_SETTINGS), offer.overrides, () => "the run's settings");
    const cases = await planCases(project, { filters: offer.filters, overrides });
    difference = differenceBetween(await fingerprintOf(cases, project.folder), offer.fingerprint);
    if (!difference) return { project, cases };
  } catch (error) {
    throw new FidelityError('worker-mismatch', `cannot plan the run: ${messageOf(error)}`);
  }
  throw new FidelityError('worker-mismatch', `has ${difference}`);
}

/** Takes one run's jobs, with browsers and servers that last as long as the run does. */
export function serveRun(cases: Case[], options: WorkerRunOptions): Promise<void> {
  const byId = new Map(cases.map((each) => [each.id, each]));
  return withSession(options, async (session) => {
    const context = sharedContext(session);
    const running = new Set<Promise<unknown>>();
    const take = ({ data }: { data: QueueTask }): Promise<Delivery> => {
      const subject = byId.get(data.case);
      if (!subject)
        throw new FidelityError('worker-mismatch', `${options.worker} has no case ${data.case}.`, {
          worker: options.worker,
          case: data.case,
        });
      const work = deliver({ ...subject, part: data.part }, context, options);
      const ended: Promise<unknown> = work.catch(() => {}).then(() => running.delete(ended));
      running.add(ended);
      return work;
    };
    const worker = new Worker<QueueTask, Delivery>(options.run, take, {
      connection: options.redis,
      prefix: PREFIX,
      concurrency: session.pool.size,
      lockDuration: LOCK_MS,
      stalledInterval: LOCK_MS / 4,
      maxStalledCount: 0,
      runRetryDelay: 500,
      drainDelay: 1,
    });
    // After a restart, Redis knows neither locks nor jobs. The run sends them again.
    worker.on('error', () => {});
    await new Promise((resolve) =>
      options.signal.aborted ? resolve(0) : options.signal.addEventListener('abort', resolve),
    );
    await withTimeout(3, worker.close()).catch(() => withTimeout(1, worker.disconnect()).catch(() => {}));
    await withTimeout(3, Promise.all(running)).catch(() => {});
  });
}

async function deliver(
  subject: Case,
  context: ReturnType<typeof sharedContext>,
  options: WorkerRunOptions,
): Promise<Delivery> {
  const id = randomBytes(8).toString('hex');
  const folder = join(context.scratch, id);
  await mkdir(folder);
  try {
    const reviewer = options.reviewer();
    const [confined] = reviewer.confine([subject]);
    const recorder = await runCase(confined, {
      ...context,
      folder,
      inspect: reviewer.inspect,
      hasCompany: true,
      onViews() {},
      onView() {},
    });
    context.signal.throwIfAborted();
    const measurements = await recorder.measurements();
    const pictures = await listFiles(folder);
    const key = keysOf(options.run).pictures + id;
    for (const path of pictures) {
      const bytes = await readFile(join(folder, path));
      await Promise.all([options.redis.hset(key, path, bytes), options.redis.expire(key, KEEP_SECONDS)]);
    }
    options.log(
      `Measured ${measurements.length === 1 ? measurements[0].id : `${measurements.length} views of ${subject.id}`}.`,
    );
    const files = Object.entries(recorder.files).map(([path, digest]) => [portable(path, subject.cwd), digest]);
    const environment = await context.environment.describe(measurements);
    return {
      id,
      worker: options.worker,
      measurements,
      files: Object.fromEntries(files),
      environment,
      pictures,
      critics: reviewer.pageResults(),
    };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
