import type { Pair } from './pairing/pair.js';

const MOST_PAGE_VIEWS = 32;
const MOST_OTHER_VIEWS = 12;

/** Splits a case's views into jobs, enough of them for `workers` to share. */
export function batchesOf(pairs: Pair[], workers: number): Pair[][] {
  // A job loads its page once, so few large jobs are quickest. Dealing them out evens narrow and wide views.
  const sharesPage = pairs.some(({ original, candidate }) =>
    [original, candidate].some((side) => side.source.kind === 'page' && !side.isWhole),
  );
  const needed = Math.ceil(pairs.length / (sharesPage ? MOST_PAGE_VIEWS : MOST_OTHER_VIEWS));
  const count = Math.min(pairs.length, Math.ceil(needed / workers) * workers);
  const batches: Pair[][] = Array.from({ length: count }, () => []);
  pairs.forEach((pair, index) => {
    batches[sharesPage ? index % count : Math.floor((index * count) / pairs.length)].push(pair);
  });
  return batches;
}
