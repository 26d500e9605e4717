import { type CauseKind, MAX_VIEW_CAUSES, type ViewCause } from '../model/causes.js';
import type { Result } from '../model/results.js';

/** A right value for one of these moves what follows, wherever some space had made up for the wrong one. */
const SIZES: CauseKind[] = [
  'font-size',
  'line-height',
  'font-weight',
  'font-family',
  'letter-spacing',
  'width',
  'height',
  'columns',
];
const SPACES: CauseKind[] = ['gap', 'padding', 'position'];

/** A wrong size that no view has any more, where all that has come instead is wrong space, or costs less than it did. */
export function fixedCause(pairs: { was: Result; is?: Result }[]): ViewCause | undefined {
  const before = pairs.flatMap(({ was }) => was.causes ?? []);
  const after = pairs.flatMap(({ is }) => is?.causes ?? []);
  const [known, left] = [before, after].map((causes) => new Set(causes.map(({ key }) => key)));
  const fixed = pairs.flatMap(({ was, is }) => {
    // A full list hides the causes that cost less than its last.
    const hidden = is?.causes?.[MAX_VIEW_CAUSES - 1]?.cost ?? 0;
    return (was.causes ?? []).filter(
      ({ kind, key, wanted, cost }) => SIZES.includes(kind) && wanted !== undefined && !left.has(key) && cost > hidden,
    );
  });
  const brought = after.filter(({ kind, key }) => !known.has(key) && !SPACES.includes(kind));
  const isRight = (cause: ViewCause): boolean =>
    !brought.some(({ kind, wanted }) => kind === cause.kind && wanted !== undefined);
  return costOf(brought) < costOf(fixed) ? fixed.filter(isRight).sort((a, b) => b.cost - a.cost)[0] : undefined;
}

function costOf(causes: ViewCause[]): number {
  return causes.reduce((sum, { cost }) => sum + cost, 0);
}
