import { setImmediate } from 'node:timers/promises';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { Piscina } from 'piscina';
import type { HostSettings } from '../../../renderers/host.js';
import { playwright } from '../../../renderers/page/playwright.js';
import { messageOf } from '../../model/errors.js';
import type { CasePairs } from '../../pair/case-pairs.js';
import type { ViewOutcome } from '../measure-view.js';
import { unmeasured } from '../unmeasured.js';
import { serveHost } from './host-link.js';
import type { Job, ListingJob, MeasureJob } from './jobs.js';

/** Each side may use its time limit twice, and the score needs some too. Past that, a worker is stuck. */
const stuckAfter = (timeout: number): number => 4 * timeout + 120;

/** Worker threads, for each of which the main thread drives a browser. None starts until a job needs it. */
export class Pool {
  private piscina?: Promise<Piscina>;

  constructor(
    readonly size: number,
    private readonly settings: HostSettings,
    private readonly signal: AbortSignal,
  ) {}

  get wasUsed(): boolean {
    return this.piscina !== undefined;
  }

  async listPairs(job: ListingJob): Promise<CasePairs> {
    let pairs: CasePairs = [];
    const attempt = (): Promise<void> => this.run(job, (item) => (pairs = item as CasePairs));
    await attempt().catch(attempt);
    return pairs;
  }

  /** Calls `onOutcome` exactly once for each pair that it takes, in order. A view that takes its worker down gets one more try. */
  async measure(job: MeasureJob, onOutcome: (index: number, outcome: ViewOutcome) => void): Promise<void> {
    const drawsPages = job.pairs.some(({ original, candidate }) =>
      [original, candidate].some(({ source }) => source.kind === 'page'),
    );
    this.piscina ??= this.start();
    // Playwright loads while the workers start. Whoever needs it next reports a failure.
    if (drawsPages)
      this.piscina
        .then(() => setImmediate())
        .then(playwright)
        .catch(() => {});
    let next = 0;
    let diedAt = -1;
    while (next < job.pairs.length) {
      try {
        await this.run({ ...job, pairs: job.pairs.slice(next) }, (item) => onOutcome(next++, item as ViewOutcome));
        return;
      } catch (error) {
        this.signal.throwIfAborted();
        if (diedAt !== next) diedAt = next;
        else
          onOutcome(
            next++,
            unmeasured({
              fault: 'other',
              code: 'worker-crashed',
              message: `Its worker stopped twice: ${messageOf(error)}`,
            }),
          );
      }
    }
  }

  async close(): Promise<void> {
    await (await this.piscina)?.destroy();
  }

  private async run(job: Job, onItem: (item: unknown) => unknown): Promise<void> {
    this.signal.throwIfAborted();
    this.piscina ??= this.start();
    const { port1, port2 } = new MessageChannel();
    const watchdog = new AbortController();
    const seconds = stuckAfter(job.subject.settings.render.timeout);
    const stop = (): void => watchdog.abort(`It made no progress for ${seconds} s.`);
    let timer: NodeJS.Timeout | undefined;
    const ended = new Promise<void>((resolve) => {
      port1.on('message', (message: { item?: unknown; ended?: true }) => {
        timer = timer?.refresh() ?? setTimeout(stop, seconds * 1000);
        if (message.item) onItem(message.item);
        if (message.ended) resolve();
      });
    });
    this.signal.addEventListener('abort', stop);
    try {
      await (await this.piscina).run({ ...job, port: port2 }, { transferList: [port2], signal: watchdog.signal });
      await ended;
    } catch (error) {
      throw watchdog.signal.aborted ? new Error(watchdog.signal.reason) : error;
    } finally {
      this.signal.removeEventListener('abort', stop);
      clearTimeout(timer);
      port1.removeAllListeners('message').close();
    }
  }

  private async start(): Promise<Piscina> {
    const { Piscina } = await import('piscina');
    const piscina = new Piscina({
      filename: new URL('./worker.js', import.meta.url).href,
      minThreads: 0,
      maxThreads: this.size,
      idleTimeout: Number.POSITIVE_INFINITY,
      workerData: this.settings,
      // Pixels lie outside the heap. Left alone, a long run would grow this part of it to 48 MB a worker.
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
      // A worker that waits for the main thread must not block its own event loop.
      atomics: 'disabled',
      // A test runner's or loader's flags are not for our workers.
      execArgv: [],
    });
    piscina.on('message', (message: { host?: MessagePort }) => {
      if (message?.host) serveHost(message.host, this.settings, this.signal);
    });
    // An idle worker that dies is replaced; one that dies in a job rejects that job.
    piscina.on('error', () => {});
    return piscina;
  }
}
