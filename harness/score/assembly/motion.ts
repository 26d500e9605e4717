import { candidate, delta, plane, results, span, stride } from './layout';
import { distance, gather, isZero, loadBetween, loadPair, most, owned, total16, wholePart } from './vectors';

export function cellError(at: usize, backwards: bool, halfX: i32, halfY: i32): i32 {
  const own = backwards ? candidate : 0;
  const other = candidate - own;
  const shift = other + wholePart(halfX, halfY);
  const right: usize = halfX & 1;
  const down = <usize>(halfY & 1) * stride;
  let errors = i16x8.splat(0);
  let deltas = errors;
  let area = 0;
  for (let y = 0; y < 8; y += 2) {
    const difference = loadPair(at + delta);
    const mask = owned(difference, loadPair(at + own + span), loadPair(at + other + span));
    if (v128.any_true(mask)) {
      const there = at + shift;
      let luma = loadPair(there);
      if (right | down)
        luma = i64x2.shuffle(loadBetween(there, right, down), loadBetween(there + stride, right, down), 0, 2);
      const error = most(
        distance(loadPair(at + own), luma),
        distance(loadPair(at + own + plane), loadPair(there + plane)),
        distance(loadPair(at + own + 2 * plane), loadPair(there + 2 * plane)),
      );
      errors = gather(errors, v128.and(error, mask));
      deltas = gather(deltas, v128.and(difference, mask));
      area += popcnt(i8x16.bitmask(mask));
    }
    at += 2 * stride;
  }
  store<i32>(results, area, 0);
  store<i32>(results, total16(deltas), 4);
  return total16(errors);
}

export function searchOffsets(
  points: usize,
  count: usize,
  channel: usize,
  left: i32,
  top: i32,
  right: i32,
  bottom: i32,
  limit: i32,
): i32 {
  const own = channel * plane;
  const there = own + candidate;
  const unchanged = i8x16.splat(3);
  const sums = results + 16;
  let best = limit;
  let nearest = 0;
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x += 16) {
      const shift = <usize>y * stride + <usize>x;
      const bound = i16x8.splat(<i16>best);
      let low = i16x8.splat(0);
      let high = low;
      let n: usize = 0;
      for (; n < count; n++) {
        const at = <usize>load<u32>(points + 4 * n);
        // A look-alike that is in the original too did not come from here.
        const penalty = v128.and(isZero(v128.load(at + shift + delta)), unchanged);
        const error = i8x16.add_sat_u(distance(v128.load8_splat(at + own), v128.load(at + shift + there)), penalty);
        low = i16x8.add(low, i16x8.extend_low_i8x16_u(error));
        high = i16x8.add(high, i16x8.extend_high_i8x16_u(error));
        if ((n & 3) === 3 && !v128.any_true(i16x8.le_s(i16x8.min_s(low, high), bound))) break;
      }
      if (n < count) continue;
      v128.store(sums, low);
      v128.store(sums + 16, high);
      for (let lane = 0; lane < 16 && x + lane <= right; lane++) {
        const error = <i32>load<u16>(sums + 2 * lane);
        const far = abs(x + lane) + abs(y);
        if (error > best || (error === best && far >= nearest)) continue;
        best = error;
        nearest = far;
        store<i32>(results, x + lane, 0);
        store<i32>(results, y, 4);
      }
    }
  }
  return best;
}
