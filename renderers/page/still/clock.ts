import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as FakeTimers from '@sinonjs/fake-timers';

export interface PageClock {
  /** Runs the timers that fall due within `span` ms. Gives the ms from then to the next, or null if there is none. */
  advance(span: number): Promise<number | null>;
  /** Moves on by `span` ms at once, and runs each timer at most once. Says whether a timeout or interval was due. */
  jump(span: number): boolean;
  /** Timeouts and intervals that are waiting, as opposed to animation frames. */
  timers(): FakeTimers.Timer[];
  clear(id: unknown): void;
}

type WithClock = Record<symbol, PageClock | undefined>;

let script: string | undefined;

/** The library is one CommonJS file, which needs nothing of its dependency but the global object. */
export function clockScript(): string {
  script ??= `(${installClock})(((exports, require) => {
    ${readFileSync(createRequire(import.meta.url).resolve('@sinonjs/fake-timers'), 'utf8')}
    return exports })({}, () => ({ global: window })))`;
  return script;
}

/**
 * Carousels, counters and dates depend on when a picture is taken. So time stands still unless we move it.
 * Merely fixing the date would leave every script that animates by it at its first frame.
 */
function installClock(library: typeof FakeTimers): void {
  const START = Date.UTC(2025, 0, 15, 12);
  const FRAME = 16;
  const realSetTimeout = setTimeout.bind(window);
  const channel = new MessageChannel();
  const toFake: FakeTimers.FakeMethod[] = ['Date', 'Intl', 'Temporal', 'requestAnimationFrame'];
  const clock = library.install({ now: START, toFake, ignoreMissingTimers: true });

  // A loop that waits for the clock must end.
  let [now, reads] = [START, 0];
  Object.defineProperty(clock, 'now', {
    get: () => (++reads % 5000 === 0 ? ++now : now),
    set: (time) => {
      now = Math.max(now, time);
    },
  });
  performance.now = () => clock.now - START;

  // Browsers are more lenient than the library: they take code as text, and clear a timer of any kind.
  const lenient =
    (schedule: typeof clock.setTimeout) =>
    (work: unknown, delay: unknown, ...args: unknown[]) => {
      const run = (): unknown => (typeof work === 'function' ? work.apply(window, args) : realSetTimeout(String(work)));
      return schedule(run, Math.max(1, Number(delay) | 0));
    };
  const clear = (id: unknown): void => {
    const timer = clock.timers?.get(Number(id));
    if (timer) (timer.animation ? clock.cancelAnimationFrame : clock.clearTimeout)(Number(id));
  };
  const requestIdleCallback = (work: IdleRequestCallback): unknown =>
    clock.setTimeout(() => {
      const end = now + FRAME;
      work({ didTimeout: false, timeRemaining: () => Math.max(0, end - clock.now) });
    }, FRAME);
  Object.assign(window, {
    setTimeout: lenient(clock.setTimeout),
    setInterval: lenient(clock.setInterval),
    requestIdleCallback,
    clearTimeout: clear,
    clearInterval: clear,
    cancelAnimationFrame: clear,
    cancelIdleCallback: clear,
  });

  const nextDue = (): number => clock.timerHeap?.peek()?.callAt ?? Infinity;
  // The library's own `tickAsync` waits 4 ms of real time after each timer.
  const nextTask = (): Promise<unknown> =>
    new Promise((resolve) => {
      channel.port1.onmessage = resolve;
      channel.port2.postMessage(0);
    });
  const pageClock: PageClock = {
    async advance(span) {
      const end = now + span;
      while (nextDue() <= end) {
        try {
          clock.next();
        } catch (error) {
          reportError(error);
        }
        await nextTask();
      }
      clock.now = end;
      return nextDue() < Infinity ? nextDue() - now : null;
    },
    jump(span) {
      const isDue = this.timers().some(({ callAt = 0 }) => callAt <= now + span);
      try {
        clock.jump(span);
      } catch (error) {
        reportError(error);
      }
      return isDue;
    },
    timers: () => [...(clock.timers?.values() ?? [])].filter(({ animation }) => !animation),
    clear,
  };
  Object.defineProperty(window, Symbol.for('fidelity.clock'), { value: pageClock });
}

/** A sandboxed frame runs no scripts, and so has no clock. */
export function advanceClock(span: number): Promise<number | null> | null {
  return (window as unknown as WithClock)[Symbol.for('fidelity.clock')]?.advance(span) ?? null;
}

export function jumpClock(span: number): boolean {
  return (window as unknown as WithClock)[Symbol.for('fidelity.clock')]?.jump(span) ?? false;
}

export function hasTimers(): boolean {
  return Boolean((window as unknown as WithClock)[Symbol.for('fidelity.clock')]?.timers().length);
}

/** Time passes while a page is scrolled through, and a carousel must not turn further on a longer page. */
export function dropSlowTimers(): void {
  const SLOW_MS = 1000;
  const clock = (window as unknown as WithClock)[Symbol.for('fidelity.clock')];
  for (const { id, delay = 0 } of clock?.timers() ?? []) if (delay >= SLOW_MS) clock?.clear(id);
}
