import { listed } from '../../system/text.js';
import { type Heartbeat, SILENCE_SECONDS } from './protocol.js';

/** Which workers a run has, by the beats that it has heard. */
export class WorkerRegistry {
  /** By worker: why it does not take part. */
  readonly refusals = new Map<string, string>();
  private readonly heard = new Map<string, Heartbeat & { at: number }>();

  update(entries: Record<string, string>): void {
    for (const [worker, text] of Object.entries(entries)) {
      const heartbeat: Heartbeat = JSON.parse(text);
      if (heartbeat.refusal) this.refusals.set(worker, heartbeat.refusal);
      if (heartbeat.beat !== this.heard.get(worker)?.beat)
        this.heard.set(worker, { ...heartbeat, at: performance.now() });
    }
  }

  /** How many jobs the living workers take at once. */
  get slots(): number {
    const isAlive = (at: number): boolean => performance.now() - at < SILENCE_SECONDS * 1000;
    return [...this.heard].reduce(
      (sum, [worker, { at, slots }]) => sum + (isAlive(at) && !this.refusals.has(worker) ? slots : 0),
      0,
    );
  }

  noWorkerMessage(address: string, seconds: number): string {
    if (this.refusals.size === 0) {
      return `No worker served the queue for ${seconds} s. Start "fidelity worker --queue ${address}" in a checkout of this project.`;
    }
    const reasons = [...this.refusals].map(([worker, refusal]) => `${worker} ${refusal.replace(/\.$/, '')}`);
    return `No worker holds the same inputs as this run: ${listed(reasons, 3)}. Bring their checkouts up to date.`;
  }
}
