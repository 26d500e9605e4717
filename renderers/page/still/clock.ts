export interface Clock {
  /** Runs the timers that fall due within `span` ms. Gives the ms from then to the next, or null if there is none. */
  advance(span: number): Promise<number | null>;
  /** Lets time pass, and new timers run, as in any browser. Those that are waiting never run. */
  release(): void;
}

/**
 * Carousels, counters and dates depend on when a picture is taken. So time stands still unless we move it.
 * Merely fixing the date would leave every script that animates by it at its first frame.
 */
export function installClock(): void {
  interface Timer {
    due: number;
    run(): void;
    period?: number;
  }
  const START = Date.UTC(2025, 0, 15, 12);
  const FRAME = 16;
  const RealDate = Date;
  const realNow = performance.now.bind(performance);
  const realSetTimeout = setTimeout.bind(window);
  const timers = new Map<number, Timer>();
  const channel = new MessageChannel();
  // Far from the ids of real timers.
  let lastId = 1e9;
  let elapsed = 0;
  let reads = 0;
  let depth = 0;
  let releasedAt: number | undefined;

  const now = (): number => {
    if (releasedAt !== undefined) return elapsed + realNow() - releasedAt;
    // A loop that waits for the clock must end.
    if (++reads % 5000 === 0) elapsed++;
    return elapsed;
  };
  const date = (): number => START + Math.floor(now());

  const add = (timer: Timer): number => {
    timers.set(++lastId, timer);
    return lastId;
  };
  const addTimeout = (repeats: boolean, [handler, delay, ...args]: unknown[]): number => {
    const wait = Math.max(Number(delay) | 0, repeats || depth > 4 ? 4 : 0);
    const run = (): unknown =>
      typeof handler === 'function' ? handler.apply(window, args) : realSetTimeout(String(handler));
    return add({ due: elapsed + wait, run, period: repeats ? wait : undefined });
  };
  const addFrame = (run: () => void): number => add({ due: (Math.floor(elapsed / FRAME) + 1) * FRAME, run });
  const schedulers: Record<string, (args: unknown[]) => number> = {
    setTimeout: (args) => addTimeout(false, args),
    setInterval: (args) => addTimeout(true, args),
    requestAnimationFrame: ([draw]) => addFrame(() => (draw as FrameRequestCallback)(elapsed)),
    requestIdleCallback: ([work]) =>
      addFrame(() => {
        const end = elapsed + FRAME;
        (work as IdleRequestCallback)({ didTimeout: false, timeRemaining: () => Math.max(0, end - now()) });
      }),
  };
  const globals = window as unknown as Record<string, (...args: unknown[]) => unknown>;
  for (const [name, schedule] of Object.entries(schedulers)) {
    const real = globals[name].bind(window);
    globals[name] = (...args) => {
      if (releasedAt === undefined) return schedule(args);
      const [draw] = args as FrameRequestCallback[];
      return name === 'requestAnimationFrame' ? real(() => draw(now())) : real(...args);
    };
  }
  for (const name of ['clearTimeout', 'clearInterval', 'cancelAnimationFrame', 'cancelIdleCallback']) {
    const real = globals[name].bind(window);
    globals[name] = (id) => void (timers.delete(Number(id)) || real(id));
  }

  performance.now = now;
  RealDate.now = date;
  window.Date = new Proxy(RealDate, {
    apply: () => new RealDate(date()).toString(),
    construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [date()], newTarget),
  });
  RealDate.prototype.constructor = window.Date;
  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats;
  const boundFormat = Object.getOwnPropertyDescriptor(formats, 'format')?.get;
  formats.formatToParts = function (when = date()) {
    return formatToParts.call(this, when);
  };
  Object.defineProperty(formats, 'format', {
    get() {
      return (when = date()) => boundFormat?.call(this)(when);
    },
  });
  const temporalNow = (window as { Temporal?: { Now: object } }).Temporal?.Now;
  if (temporalNow) {
    const instant = () => (new RealDate(date()) as unknown as Record<string, CallableFunction>).toTemporalInstant();
    const zoned = (zone = 'UTC') => instant().toZonedDateTimeISO(zone);
    Object.assign(temporalNow, {
      instant,
      zonedDateTimeISO: zoned,
      plainDateTimeISO: (zone?: string) => zoned(zone).toPlainDateTime(),
      plainDateISO: (zone?: string) => zoned(zone).toPlainDate(),
      plainTimeISO: (zone?: string) => zoned(zone).toPlainTime(),
    });
  }

  const earliest = (): [number, Timer] | undefined => {
    let first: [number, Timer] | undefined;
    for (const entry of timers) if (!first || entry[1].due < first[1].due) first = entry;
    return first;
  };
  const nextTask = (): Promise<unknown> =>
    new Promise((resolve) => {
      channel.port1.onmessage = resolve;
      channel.port2.postMessage(0);
    });

  const clock: Clock = {
    async advance(span) {
      const end = elapsed + span;
      for (let next = earliest(); next && next[1].due <= end; next = earliest()) {
        const [id, timer] = next;
        depth = timer.due > elapsed ? 0 : depth + 1;
        elapsed = Math.max(elapsed, timer.due);
        if (timer.period) timer.due = elapsed + timer.period;
        else timers.delete(id);
        try {
          timer.run();
        } catch (error) {
          reportError(error);
        }
        await nextTask();
      }
      elapsed = Math.max(elapsed, end);
      const next = earliest();
      return next ? next[1].due - elapsed : null;
    },
    release() {
      releasedAt ??= realNow();
    },
  };
  Object.defineProperty(window, Symbol.for('fidelity.clock'), { value: clock });
}

/** A sandboxed frame runs no scripts, and so has no clock. */
export function advanceClock(span: number): Promise<number | null> | null {
  return (window as unknown as Record<symbol, Clock | undefined>)[Symbol.for('fidelity.clock')]?.advance(span) ?? null;
}

export function releaseClock(): void {
  (window as unknown as Record<symbol, Clock | undefined>)[Symbol.for('fidelity.clock')]?.release();
}
