// A faint hairline is lost in the blur, and in the slack that strong contrast nearby allows. It is found by its length.
import { candidate, delta, sharp, slack, stride } from './layout';
import { distance, isZero, most } from './vectors';

export function markLoneLines(at: usize, colour: i32, radius: usize): bool {
  const limit = i8x16.splat(<i8>colour);
  const mark = i8x16.splat(<i8>min(255, colour + 1));
  let found = false;
  for (let y: usize = 0; y < 8; y++) {
    const row = at + y * stride;
    if (!i8x16.all_true(isLone(row - 4, stride, radius, limit))) continue;
    v128.store64_lane(row + delta, i8x16.max_u(v128.load64_zero(row + delta), mark), 0);
    found = true;
  }
  let columns = i64x2(-1, 0);
  for (let y: usize = 0; y < 16; y++) {
    columns = v128.and(columns, isLone(at + (y - 4) * stride, 1, radius, limit));
    if (!v128.any_true(columns)) return found;
  }
  for (let y: usize = 0; y < 8; y++) {
    const row = at + y * stride + delta;
    v128.store64_lane(row, i8x16.max_u(v128.load64_zero(row), v128.and(columns, mark)), 0);
  }
  return true;
}

/** Which of 16 pixels are on a thin line that only one picture has. `across` is a step across the line. */
function isLone(at: usize, across: usize, radius: usize, limit: v128): v128 {
  const a = at + sharp;
  const b = a + candidate;
  const excess = i8x16.sub_sat_u(i8x16.sub_sat_u(distance(v128.load(a), v128.load(b)), limit), limit);
  const same = v128.or(isZero(excess), i8x16.eq(v128.load(at + slack), i8x16.splat(-1)));
  if (i8x16.all_true(same)) return i8x16.splat(0);
  const lone = v128.or(standsAlone(a, b, across, radius, limit), standsAlone(b, a, across, radius, limit));
  return v128.andnot(lone, same);
}

/** The line lies outside the colours on its two sides, and the other picture has those sides with nothing between. */
function standsAlone(line: usize, other: usize, across: usize, radius: usize, limit: v128): v128 {
  const before = v128.load(other - 2 * across);
  const after = v128.load(other + 2 * across);
  const low = i8x16.min_u(before, after);
  const high = i8x16.max_u(before, after);
  let bump = beyond(v128.load(other), low, high);
  for (let step = across; step <= radius * across; step += across)
    bump = most(bump, beyond(v128.load(other - step), low, high), beyond(v128.load(other + step), low, high));
  const sides = i8x16.max_u(
    distance(v128.load(line - 2 * across), before),
    distance(v128.load(line + 2 * across), after),
  );
  const noise = i8x16.max_u(sides, i8x16.add_sat_u(bump, bump));
  // Resampling overshoots at a strong edge.
  const overshoot = i8x16.add_sat_u(i8x16.add_sat_u(limit, limit), i8x16.shr_u(i8x16.sub(high, low), 2));
  return v128.and(i8x16.le_u(noise, limit), i8x16.gt_u(beyond(v128.load(line), low, high), overshoot));
}

function beyond(values: v128, low: v128, high: v128): v128 {
  return v128.or(i8x16.sub_sat_u(values, high), i8x16.sub_sat_u(low, values));
}
