import type { Case } from '../plan/case.js';
import { digestOfData } from '../system/digest.js';
import { EnvironmentProbe } from './environment.js';
import { type Session, type SessionOptions, withSession, withSessionOn } from './session.js';
import { startWorkers, type Workers } from './workers.js';

/** Closing the workers prunes the cache and empties their temporary folder, which a day of checks would fill. */
const RUNS_PER_START = 500;

/** Keeps threads and browsers running between runs, for a program that checks again and again. Close it at the end. */
export class WarmWorkers {
  private kept?: { workers: Workers; conditions: string; runs: number };
  private running?: Promise<unknown>;

  /** A second run at the same time gets workers of its own. */
  async withSession<T>(
    cases: Pick<Case, 'settings'>[],
    options: SessionOptions,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    if (this.running) return withSession(options, work);
    const running = this.run(cases, options, work);
    this.running = running.catch(() => {});
    return running.finally(() => {
      this.running = undefined;
    });
  }

  async close(): Promise<void> {
    await this.running;
    await this.discard();
  }

  private async run<T>(
    cases: Pick<Case, 'settings'>[],
    options: SessionOptions,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    const machine = new EnvironmentProbe();
    const conditions = await conditionsOf(cases, options, machine);
    if (this.kept && (this.kept.conditions !== conditions || this.kept.runs >= RUNS_PER_START)) await this.discard();
    this.kept ??= { workers: await startWorkers(options, true), conditions, runs: 0 };
    this.kept.runs++;
    let isSound = false;
    try {
      const result = await withSessionOn(this.kept.workers, options.signal, new EnvironmentProbe(machine), work);
      isSound = !options.signal?.aborted;
      return result;
    } finally {
      if (!isSound) await this.discard();
    }
  }

  private async discard(): Promise<void> {
    const { kept } = this;
    this.kept = undefined;
    await kept?.workers.close();
  }
}

/** All that a thread or a browser reads once, when it starts. */
async function conditionsOf(
  cases: Pick<Case, 'settings'>[],
  { workers, cache }: SessionOptions,
  probe: EnvironmentProbe,
): Promise<string> {
  const lists = new Map(cases.map(({ settings: { render } }) => [JSON.stringify(render.fonts), render.fonts]));
  const fonts = await Promise.all([...lists.values()].map((list) => probe.digestFor(['page'], list).catch(() => '')));
  // sharp sets this variable when it is first loaded.
  return digestOfData([workers, cache, { ...process.env, VIPSHOME: '' }, [...lists.keys()], fonts]);
}
