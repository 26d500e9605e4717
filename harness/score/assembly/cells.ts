import { candidate, delta, plane, sharp, slack, span, stride } from './layout';
import { distance, gather, highest, isZero, loadPair, most, total16 } from './vectors';

/** A span up to this is not content. */
const FLAT: i8 = 8;
/** The weight of a pixel of full contrast. */
const FULL: i8 = 96;

export function weighRow(at: usize, cells: usize, target: usize): void {
  const flat = i8x16.splat(FLAT);
  const full = i8x16.splat(FULL);
  for (let cell: usize = 0; cell < cells; cell++) {
    const from = at + 8 * cell;
    const a = loadPair(from);
    const b = loadPair(from + 2 * stride);
    const c = loadPair(from + 4 * stride);
    const d = loadPair(from + 6 * stride);
    const peak = i8x16.max_u(most(a, b, c), d);
    if (!v128.any_true(peak)) {
      store<u32>(target + 4 * cell, 0);
      continue;
    }
    const wa = i8x16.min_u(i8x16.sub_sat_u(a, flat), full);
    const wb = i8x16.min_u(i8x16.sub_sat_u(b, flat), full);
    const wc = i8x16.min_u(i8x16.sub_sat_u(c, flat), full);
    const wd = i8x16.min_u(i8x16.sub_sat_u(d, flat), full);
    const weight = total16(gather(gather(i16x8.splat(0), i8x16.add(wa, wb)), i8x16.add(wc, wd)));
    const still = count(isZero(wa)) + count(isZero(wb)) + count(isZero(wc)) + count(isZero(wd));
    store<u32>(target + 4 * cell, weight | ((64 - still) << 16) | (highest(peak) << 24));
  }
}

function count(mask: v128): i32 {
  return popcnt(i8x16.bitmask(mask));
}

export function markRow(at: usize, cells: usize, colour: i32, target: usize): void {
  const limit = i8x16.splat(<i8>colour);
  const zero = i8x16.splat(0);
  for (let cell: usize = 0; cell < cells; cell += 2) {
    let any = zero;
    let anyChroma = zero;
    let anySharp = zero;
    let from = at + 8 * cell;
    for (let y = 0; y < 8; y++) {
      const other = from + candidate;
      const chroma = i8x16.max_u(
        distance(v128.load(from + plane), v128.load(other + plane)),
        distance(v128.load(from + 2 * plane), v128.load(other + 2 * plane)),
      );
      const largest = i8x16.max_u(distance(v128.load(from), v128.load(other)), chroma);
      const ignored = i8x16.eq(v128.load(from + slack), i8x16.splat(-1));
      const kept = v128.andnot(largest, v128.or(ignored, isZero(i8x16.sub_sat_u(largest, limit))));
      v128.store(from + delta, kept);
      any = v128.or(any, kept);
      anyChroma = i8x16.max_u(anyChroma, i8x16.min_u(chroma, kept));
      const unblurred = distance(v128.load(from + sharp), v128.load(other + sharp));
      anySharp = i8x16.max_u(anySharp, v128.andnot(unblurred, ignored));
      from += stride;
    }
    anyChroma = i8x16.sub_sat_u(anyChroma, limit);
    anySharp = i8x16.sub_sat_u(i8x16.sub_sat_u(anySharp, limit), limit);
    const marks = v128.or(flag(any, 1), v128.or(flag(anyChroma, 2), flag(anySharp, 4)));
    v128.store8_lane(target + cell, marks, 0);
    v128.store8_lane(target + cell + 1, marks, 8);
  }
}

/** `bit` in each half that is not all zero. */
function flag(bytes: v128, bit: i8): v128 {
  return v128.and(i64x2.ne(bytes, i64x2.splat(0)), i8x16.splat(bit));
}

export function setSlack(at: usize, floor: i32, edge: i32): void {
  const floors = i8x16.splat(<i8>floor);
  const share = i16x8.splat(<i16>edge);
  let above = floors;
  let here = floors;
  if (edge) {
    above = widestSpan(at - stride);
    here = widestSpan(at);
  }
  for (let y = 0; y < 8; y++) {
    let allowed = floors;
    if (edge) {
      const below = widestSpan(at + stride);
      const scaled = i16x8.shr_u(i16x8.mul(i16x8.extend_low_i8x16_u(most(above, here, below)), share), 8);
      allowed = i8x16.max_u(floors, i8x16.narrow_i16x8_u(scaled, scaled));
      above = here;
      here = below;
    }
    const ignored = i8x16.eq(v128.load64_zero(at + slack), i8x16.splat(-1));
    v128.store64_lane(at + slack, v128.or(allowed, ignored), 0);
    at += stride;
  }
}

function widestSpan(at: usize): v128 {
  const a = at + span;
  const b = a + candidate;
  return i8x16.max_u(
    most(v128.load(a - 1), v128.load(a), v128.load(a + 1)),
    most(v128.load(b - 1), v128.load(b), v128.load(b + 1)),
  );
}

export function compareCell(at: usize, channels: usize, radius: usize, floor: i32): i32 {
  const floors = i8x16.splat(<i8>floor);
  let verdict = 0;
  for (let y: usize = 0; y < 8; y += 2) {
    const from = at + y * stride;
    let allowed = loadPair(from + slack);
    for (let channel: usize = 0; channel < channels; channel++) {
      if (channel === 1) {
        // Chroma is stored at half its size. An ignored pixel keeps its slack.
        const halved = i8x16.max_u(floors, i8x16.avgr_u(allowed, floors));
        allowed = v128.or(halved, i8x16.eq(allowed, i8x16.splat(-1)));
      }
      const first = from + channel * plane;
      const a = loadPair(first);
      const b = loadPair(first + candidate);
      if (!v128.any_true(i8x16.sub_sat_u(distance(a, b), allowed))) continue;
      if (channel === 0) verdict = 1;
      const beyond = i8x16.max_u(outside(a, first + candidate, radius), outside(b, first, radius));
      if (v128.any_true(i8x16.sub_sat_u(beyond, allowed))) return 2;
    }
  }
  return verdict;
}

/** How far values lie outside the range that a plane has around them. */
function outside(values: v128, at: usize, radius: usize): v128 {
  let low = i8x16.splat(-1);
  let high = i8x16.splat(0);
  let row = at - radius * stride - radius;
  for (let y: usize = 0; y <= 2 * radius; y++) {
    for (let x: usize = 0; x <= 2 * radius; x++) {
      const near = loadPair(row + x);
      low = i8x16.min_u(low, near);
      high = i8x16.max_u(high, near);
    }
    row += stride;
  }
  return v128.or(i8x16.sub_sat_u(values, high), i8x16.sub_sat_u(low, values));
}
