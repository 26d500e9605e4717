import { candidate, plane, sharp, span, stride } from './layout';
import { least, most } from './vectors';

export function addRow(sums: usize, source: usize, bytes: usize, weight: i32): void {
  const factor = i16x8.splat(<i16>weight);
  for (let i: usize = 0; i < bytes; i += 8) {
    const at = sums + 2 * i;
    v128.store(at, i16x8.add(v128.load(at), i16x8.mul(v128.load8x8_u(source + i), factor)));
  }
}

export function shrinkRow(target: usize, sums: usize, taps: usize, tapCount: i32, width: usize): void {
  const half = i32x4.splat(1 << 15);
  for (let x: usize = 0; x < width; x++) {
    let sum = half;
    for (let n = 0; n < tapCount; n++) {
      sum = i32x4.add(sum, i32x4.mul(v128.load16x4_u(sums + load<u32>(taps)), v128.load32_splat(taps, 4)));
      taps += 8;
    }
    const levels = i32x4.shr_u(sum, 16);
    const words = i16x8.narrow_i32x4_u(levels, levels);
    v128.store32_lane(target + 4 * x, i8x16.narrow_i16x8_u(words, words), 0);
  }
}

export function convertRow(target: usize, gap: usize, source: usize, channels: usize, width: usize): void {
  const order =
    channels === 3
      ? i8x16(0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11, 0, 0, 0, 0)
      : i8x16(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 0, 0, 0, 0);
  const step = channels * 4;
  for (let x: usize = 0; x < width; x += 16) {
    const first = i8x16.swizzle(v128.load(source), order);
    const second = i8x16.swizzle(v128.load(source + step), order);
    const third = i8x16.swizzle(v128.load(source + 2 * step), order);
    const fourth = i8x16.swizzle(v128.load(source + 3 * step), order);
    source += 4 * step;
    const early = i32x4.shuffle(first, second, 0, 4, 1, 5);
    const late = i32x4.shuffle(third, fourth, 0, 4, 1, 5);
    const red = i64x2.shuffle(early, late, 0, 2);
    const green = i64x2.shuffle(early, late, 1, 3);
    const blue = i64x2.shuffle(
      i32x4.shuffle(first, second, 2, 6, 3, 7),
      i32x4.shuffle(third, fourth, 2, 6, 3, 7),
      0,
      2,
    );
    // Means of means give (5 red + 9 green + 2 blue) / 16, which is JPEG's luma to within 2%, without leaving 8 bits.
    const luma = i8x16.avgr_u(green, meanDown(red, i8x16.avgr_u(blue, meanDown(red, green))));
    const inverse = v128.not(luma);
    v128.store(target + x, luma);
    v128.store(target + gap + x, i8x16.avgr_u(blue, inverse));
    v128.store(target + 2 * gap + x, i8x16.avgr_u(red, inverse));
  }
  for (let at = target; at < target + 3 * gap; at += gap) {
    store<u8>(at - 1, load<u8>(at));
    store<u8>(at + width, load<u8>(at + width - 1));
  }
}

function meanDown(a: v128, b: v128): v128 {
  return v128.not(i8x16.avgr_u(v128.not(a), v128.not(b)));
}

export function smoothRow(
  at: usize,
  above: usize,
  row: usize,
  below: usize,
  gap: usize,
  width: usize,
  blur: bool,
): void {
  for (let x: usize = 0; x < width; x += 16) {
    v128.store(at + sharp + x, v128.load(row + x));
    const luma = smooth(at + x, above + x, row + x, below + x, blur);
    const blue = smooth(at + plane + x, above + gap + x, row + gap + x, below + gap + x, blur);
    const red = smooth(at + 2 * plane + x, above + 2 * gap + x, row + 2 * gap + x, below + 2 * gap + x, blur);
    const chroma = i8x16.max_u(blue, red);
    v128.store(at + span + x, i8x16.max_u(luma, i8x16.add_sat_u(chroma, chroma)));
  }
}

/** Writes 16 pixels of one channel, and gives their ranges. */
function smooth(target: usize, above: usize, row: usize, below: usize, blur: bool): v128 {
  const a = v128.load(above - 1);
  const c = v128.load(above + 1);
  const d = v128.load(row - 1);
  const e = v128.load(row);
  const f = v128.load(row + 1);
  const g = v128.load(below - 1);
  const i = v128.load(below + 1);
  // Most of a page is flat. These seven cover all 3 × 18 pixels.
  const uneven = v128.or(differing(d, f, e), v128.or(differing(a, c, e), differing(g, i, e)));
  if (!v128.any_true(uneven)) {
    v128.store(target, e);
    return uneven;
  }
  if (blur) {
    const ninth = i16x8.splat(3641);
    const left = i16x8.add(i16x8.add(sumOfThree(above), sumOfThree(row)), sumOfThree(below));
    const right = i16x8.add(i16x8.add(sumOfThree(above + 8), sumOfThree(row + 8)), sumOfThree(below + 8));
    v128.store(target, i8x16.narrow_i16x8_u(i16x8.q15mulr_sat_s(left, ninth), i16x8.q15mulr_sat_s(right, ninth)));
  } else {
    v128.store(target, e);
  }
  const b = v128.load(above);
  const h = v128.load(below);
  const high = most(most(a, b, c), most(d, e, f), most(g, h, i));
  return i8x16.sub(high, least(least(a, b, c), least(d, e, f), least(g, h, i)));
}

function differing(a: v128, b: v128, from: v128): v128 {
  return v128.or(v128.xor(a, from), v128.xor(b, from));
}

function sumOfThree(at: usize): v128 {
  return i16x8.add(i16x8.add(v128.load8x8_u(at - 1), v128.load8x8_u(at)), v128.load8x8_u(at + 1));
}

export function extendRow(rowStart: usize, left: usize, width: usize): void {
  const right = left + width;
  for (let n: usize = 0; n < 5; n++) {
    const at = rowStart + n * plane;
    const isSpan = n === 3;
    spread(at, left, isSpan ? 0 : load<u8>(at + left));
    spread(at + right, stride - right, isSpan ? 0 : load<u8>(at + right - 1));
  }
}

/** Fills at least 16 bytes, without the call into the engine that `memory.fill` costs. */
function spread(at: usize, count: usize, value: u8): void {
  const values = i8x16.splat(value);
  for (let i: usize = 0; i + 16 < count; i += 16) v128.store(at + i, values);
  v128.store(at + count - 16, values);
}

export function areEqual(first: usize, second: usize, bytes: usize): bool {
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16)
    if (v128.any_true(v128.xor(v128.load(first + at), v128.load(second + at)))) return false;
  for (; at < bytes; at++) if (load<u8>(first + at) !== load<u8>(second + at)) return false;
  return true;
}

export function shareRow(rowStart: usize): void {
  for (let from = rowStart; from < rowStart + candidate; from += plane) {
    for (let x: usize = 0; x < stride; x += 16) v128.store(from + candidate + x, v128.load(from + x));
  }
}
