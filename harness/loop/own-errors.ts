import type { Result } from '../model/results.js';

/** The matches of a far-off view vary with every small shift. As shares of its own errors, less than this is that. */
const NOISE = { gain: 0.02, rise: 0.05 };
/** A page that shifts also resizes its backgrounds and shows the gap that starts the shift. This share is for those. */
const COMES_WITH_SHIFT = 0.25;

/** A view without a score counts as 100. One that is gone was a surplus one, or a fault of its whole case. */
export function scoreOf(result: Result | undefined): number {
  return result ? (result.score ?? 100) : 0;
}

/** The score without the shift that pieces inherit from what comes before them. */
export function ownErrors(result: Result | undefined): number {
  return scoreOf(result) - (result?.parts?.shift ?? 0);
}

/** By how many points an attempt that lost no content raised a view's own errors. A gain is negative. */
export function ownChange(was: Result, is: Result | undefined): number {
  const change = ownErrors(is) - ownErrors(was);
  if (!was.parts || !is?.parts) return change;
  if (change < 0) return -change > NOISE.gain * ownErrors(was) ? change : 0;
  const growthOf = (part: 'lost' | 'wording' | 'shift'): number =>
    Math.max(0, (is.parts?.[part] ?? 0) - (was.parts?.[part] ?? 0));
  // Nothing was lost or reworded, so where those parts grew, only a match did.
  const unmatched = growthOf('lost') + growthOf('wording');
  return Math.max(0, change - unmatched - COMES_WITH_SHIFT * growthOf('shift') - NOISE.rise * ownErrors(was));
}
