import { stride } from './layout';

export function distance(a: v128, b: v128): v128 {
  return v128.or(i8x16.sub_sat_u(a, b), i8x16.sub_sat_u(b, a));
}

export function least(a: v128, b: v128, c: v128): v128 {
  return i8x16.min_u(i8x16.min_u(a, b), c);
}

export function most(a: v128, b: v128, c: v128): v128 {
  return i8x16.max_u(i8x16.max_u(a, b), c);
}

export function highest(bytes: v128): i32 {
  let peak = i8x16.max_u(bytes, i64x2.shuffle(bytes, bytes, 1, 0));
  peak = i8x16.max_u(peak, i64x2.shr_u(peak, 32));
  peak = i8x16.max_u(peak, i64x2.shr_u(peak, 16));
  return i8x16.extract_lane_u(i8x16.max_u(peak, i64x2.shr_u(peak, 8)), 0);
}

/** Two rows of a cell in one vector. */
export function loadPair(at: usize): v128 {
  return v128.load64_lane(at + stride, v128.load64_zero(at), 1);
}

/** Which of the 16 pixels from `x` on lie within `width`. */
export function within(x: usize, width: usize): v128 {
  return i8x16.lt_u(i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), i8x16.splat(<i8>min(16, width - x)));
}

/** Adds bytes to running sums of 16 bits. */
export function gather(sums: v128, bytes: v128): v128 {
  return i16x8.add(sums, i16x8.add(i16x8.extend_low_i8x16_u(bytes), i16x8.extend_high_i8x16_u(bytes)));
}

export function total32(sums: v128): i32 {
  const halves = i32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1));
  return i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1);
}

export function total16(sums: v128): i32 {
  return total32(i32x4.extadd_pairwise_i16x8_u(sums));
}

export function isZero(bytes: v128): v128 {
  return i8x16.eq(bytes, i8x16.splat(0));
}

/** The distance in bytes of a shift in half pixels, rounded down. */
export function wholePart(halfX: i32, halfY: i32): usize {
  return <usize>(halfY >> 1) * stride + <usize>(halfX >> 1);
}

/** Sixteen pixels, each the mean of itself and its neighbours `right` and `down` bytes away. */
export function loadBetween(at: usize, right: usize, down: usize): v128 {
  const upper = i8x16.avgr_u(v128.load(at), v128.load(at + right));
  return i8x16.avgr_u(upper, i8x16.avgr_u(v128.load(at + down), v128.load(at + down + right)));
}
