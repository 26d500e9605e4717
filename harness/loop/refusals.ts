/** What the stop hook remembers of one session. */
export interface Refusals {
  /** How often in a row it has sent the agent back. */
  count: number;
  /** A digest of the failing check on which it last let the agent stop. */
  gaveUpAt?: string;
}

export interface FailingStop {
  /** A digest of the check's outcome. */
  outcome: string;
  /** The agent says that a stop hook sent it back. */
  wasSentBack: boolean;
}

/**
 * Whether a stop is refused while the check fails. After `limit` refusals the agent may stop. It is sent back again
 * only in a later turn that changed the outcome, so that a question about a failing project just gets its answer.
 */
export function nextRefusals(earlier: Refusals, stop: FailingStop, limit: number): Refusals & { refuse: boolean } {
  const { count, gaveUpAt } = earlier;
  const isSpent = gaveUpAt === undefined ? count >= limit : stop.wasSentBack || stop.outcome === gaveUpAt;
  return isSpent || limit < 1
    ? { refuse: false, count: 0, gaveUpAt: stop.outcome }
    : { refuse: true, count: count + 1 };
}
