import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { FidelityError, messageOf } from '../../model/errors.js';
import { keysOf, PREFIX, RUNS } from './protocol.js';

const CONNECT_SECONDS = 10;
/** A longer one would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** An address as a message gives it: without its password. */
export function shownAddress(url: string): string {
  const { protocol, host, pathname } = new URL(url);
  return `${protocol}//${host}${pathname}`;
}

/** Fails at once where Redis is not there. Once connected, it reconnects for ever, and commands wait for that. */
export async function connect(url: string): Promise<Redis> {
  if (!/^rediss?:\/\/[^/]/.test(url) || !URL.canParse(url)) {
    throw new FidelityError(
      'usage',
      "The queue's address is not a Redis URL. Write it as redis://host:6379, or rediss:// for TLS.",
    );
  }
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null, retryStrategy: () => 500 });
  let cause: unknown;
  redis.on('error', (error) => {
    cause = error;
  });
  try {
    await withTimeout(
      CONNECT_SECONDS,
      redis.connect().then(() => redis.ping()),
    );
    return redis;
  } catch (error) {
    redis.disconnect();
    const why = messageOf(cause ?? error) || 'no connection';
    throw new FidelityError(
      'queue-unreachable',
      `Redis at ${shownAddress(url)} cannot be used (${why}). Check the address, and that it runs.`,
    );
  }
}

export function queueOf<Data, Value>(redis: Redis, run: string): Queue<Data, Value> {
  const queue = new Queue<Data, Value>(run, {
    connection: redis,
    prefix: PREFIX,
    streams: { events: { maxLen: 100 } },
  });
  // A lost connection shows as commands that get no answer.
  return queue.on('error', () => {});
}

/** Removes all that a run has in Redis. */
export async function removeRun(redis: Redis, run: string): Promise<void> {
  const { offer, all } = keysOf(run);
  await redis.del(offer);
  for await (const keys of redis.scanStream({ match: all, count: 1000 })) if (keys.length > 0) await redis.unlink(keys);
  await redis.srem(RUNS, run);
}

/** Stops waiting for `work` after `seconds`, or once `signal` aborts. */
export function withTimeout<T>(seconds: number, work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error(`no answer within ${seconds} s`)),
      Math.min(seconds * 1000, LONGEST_TIMER_MS),
    ).unref();
    const abort = (): void => reject(signal?.reason);
    signal?.addEventListener('abort', abort);
    if (signal?.aborted) abort();
    work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    });
  });
}
