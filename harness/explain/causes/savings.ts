// What putting a piece back by some distance would save. The price of a distance is far from proportional to it.
import type { Point } from '../../model/geometry.js';
import { costOf, NO_FAULTS, totalOf } from '../../score/cost.js';

/** In px: what the default tolerance forgives. */
const FORGIVEN = 1.6;

/** The share of a piece's cost for `offset` that goes once it is moved back `by`. Below 0 where that moves it further off. */
export function savedShare(offset: Point, by: Point, faults: ('own' | 'shift')[]): number {
  const priceOf = (distance: number): number =>
    totalOf(costOf({ ...NO_FAULTS, ...Object.fromEntries(faults.map((name) => [name, distance])) }, 1));
  const [now, then] = [Math.hypot(offset.x, offset.y), Math.hypot(offset.x - by.x, offset.y - by.y)];
  if (now === then) return 0;
  return then <= FORGIVEN && then < now ? 1 : 1 - priceOf(then) / priceOf(Math.max(now, FORGIVEN));
}
