// A window is 16 × 16 pixels around a cell, given by its corner. Shifts are of the candidate, in half pixels.
import { candidate, results, slack, stride } from './layout';
import { distance, gather, isZero, loadBetween, total16, total32, wholePart } from './vectors';

export function windowFits(at: usize, halfX: i32, halfY: i32): bool {
  const shift = candidate + wholePart(halfX, halfY);
  const down = <usize>(halfY & 1) * stride;
  for (let y = 0; y < 16; y++) {
    const error = distance(v128.load(at), loadBetween(at + shift, halfX & 1, down));
    if (v128.any_true(i8x16.sub_sat_u(error, v128.load(at + slack)))) return false;
    at += stride;
  }
  return true;
}

export function windowError(at: usize, halfX: i32, halfY: i32, mask: usize): i32 {
  const shift = candidate + wholePart(halfX, halfY);
  const down = <usize>(halfY & 1) * stride;
  const all = i8x16.splat(-1);
  let sums = i16x8.splat(0);
  for (let y: usize = 0; y < 16; y++) {
    const error = distance(v128.load(at), loadBetween(at + shift, halfX & 1, down));
    const counted = v128.andnot(mask ? v128.load(mask + 16 * y) : all, i8x16.eq(v128.load(at + slack), all));
    sums = gather(sums, v128.and(error, counted));
    at += stride;
  }
  return total16(sums);
}

export function markMismatches(at: usize, halfX: i32, halfY: i32, mask: usize): i32 {
  const shift = candidate + wholePart(halfX, halfY);
  const down = <usize>(halfY & 1) * stride;
  const zero = i8x16.splat(0);
  let inCell = 0;
  let above = zero;
  let here = zero;
  for (let y: usize = 0; y < 16; y++) {
    const error = distance(v128.load(at), loadBetween(at + shift, halfX & 1, down));
    const fitError = v128.not(isZero(i8x16.sub_sat_u(error, v128.load(at + slack))));
    if (y >= 4 && y < 12) inCell += popcnt(i8x16.bitmask(fitError) & 0x0ff0);
    const left = i8x16.shuffle(fitError, zero, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
    const right = i8x16.shuffle(zero, fitError, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30);
    const below = v128.or(fitError, v128.or(left, right));
    if (y) v128.store(mask + 16 * (y - 1), v128.or(above, v128.or(here, below)));
    above = here;
    here = below;
    at += stride;
  }
  v128.store(mask + 240, v128.or(above, here));
  return inCell;
}

export function windowMoments(at: usize, first: usize, second: usize, halfX: i32, halfY: i32): void {
  const shift = second + wholePart(halfX, halfY);
  const down = <usize>(halfY & 1) * stride;
  const zero = i8x16.splat(0);
  let count = 256;
  let sumA = zero;
  let sumB = zero;
  let squaresA = zero;
  let squaresB = zero;
  let products = zero;
  for (let y = 0; y < 16; y++) {
    const ignored = i8x16.eq(v128.load(at + slack), i8x16.splat(-1));
    const a = v128.andnot(v128.load(at + first), ignored);
    const b = v128.andnot(loadBetween(at + shift, halfX & 1, down), ignored);
    const lowA = i16x8.extend_low_i8x16_u(a);
    const highA = i16x8.extend_high_i8x16_u(a);
    const lowB = i16x8.extend_low_i8x16_u(b);
    const highB = i16x8.extend_high_i8x16_u(b);
    count -= popcnt(i8x16.bitmask(ignored));
    sumA = i16x8.add(sumA, i16x8.add(lowA, highA));
    sumB = i16x8.add(sumB, i16x8.add(lowB, highB));
    squaresA = i32x4.add(squaresA, i32x4.add(i32x4.dot_i16x8_s(lowA, lowA), i32x4.dot_i16x8_s(highA, highA)));
    squaresB = i32x4.add(squaresB, i32x4.add(i32x4.dot_i16x8_s(lowB, lowB), i32x4.dot_i16x8_s(highB, highB)));
    products = i32x4.add(products, i32x4.add(i32x4.dot_i16x8_s(lowA, lowB), i32x4.dot_i16x8_s(highA, highB)));
    at += stride;
  }
  store<i32>(results, count, 0);
  store<i32>(results, total16(sumA), 4);
  store<i32>(results, total16(sumB), 8);
  store<i32>(results, total32(squaresA), 12);
  store<i32>(results, total32(squaresB), 16);
  store<i32>(results, total32(products), 20);
}
