import type { Pair } from '../pair/pair.js';
import type { MeasureJob } from './pool/jobs.js';

const MOST_PAGE_VIEWS = 32;
const MOST_OTHER_VIEWS = 12;

type Batch = Pick<MeasureJob, 'pairs' | 'unclaimed'>;

/** Splits a case's views into jobs, enough of them for `workers` to share. */
export function batchesOf(pairs: Pair[], workers: number): Batch[] {
  // A job loads its page once, so few large jobs are quickest.
  const sharesPage = pairs.some(({ original, candidate }) =>
    [original, candidate].some((side) => side.source.kind === 'page' && !side.isWhole),
  );
  const needed = Math.ceil(pairs.length / (sharesPage ? MOST_PAGE_VIEWS : MOST_OTHER_VIEWS));
  const count = Math.min(pairs.length, Math.ceil(needed / workers) * workers);
  const stretch = (from: number, to: number): Pair[] =>
    pairs.slice(...[from, to].map((at) => Math.ceil((at * pairs.length) / count)));
  const batches: Batch[] = [];
  while (batches.length < count) {
    const at = batches.length;
    const isShared = sharesPage && workers > 1 && at + 2 <= count;
    batches.push(...(isShared ? fromBothEnds(stretch(at, at + 2)) : [{ pairs: stretch(at, at + 1) }]));
  }
  return batches;
}

/**
 * Two jobs that work towards each other until they meet. So they end together, though wide views cost more, and only
 * one of them crosses each breakpoint, at which a page may have to be loaded again.
 */
function fromBothEnds(pairs: Pair[]): Batch[] {
  const unclaimed = new Int32Array(new SharedArrayBuffer(4)).fill(pairs.length - 2);
  return [pairs.slice(0, -1), pairs.slice(1).reverse()].map((own) => ({ pairs: own, unclaimed }));
}
