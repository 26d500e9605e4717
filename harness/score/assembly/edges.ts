// An edge pixel differs from the one to its right or the one under it. ../segment/ makes pieces of them.
import { plane, sharp, span, stride } from './layout';
import { distance, highest, least, loadPair, most, within } from './vectors';

/** A span up to this is dithering or a gradient's step. */
const EVEN: i8 = 2;
/** A straight edge shows from this step up, which is far less than a letter needs. */
const FAINTEST: i8 = 4;
const LEAST_STEP: i8 = 9;

export function countUneven(at: usize, cells: usize, target: usize): void {
  const even = i8x16.splat(EVEN);
  for (let cell: usize = 0; cell < cells; cell++) {
    let count = 0;
    for (let y: usize = 0; y < 8; y += 2)
      count += popcnt(i8x16.bitmask(i8x16.gt_u(loadPair(at + 8 * cell + y * stride), even)));
    store<u8>(target + cell, count);
  }
}

export function markEdges(at: usize, width: usize, floors: usize, target: usize): void {
  const faintest = i8x16.splat(FAINTEST);
  const halves = i8x16(0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1);
  for (let x: usize = 0; x < width; x += 16) {
    const spans = v128.load(at + x + span);
    const isUneven = i8x16.gt_u(spans, faintest);
    if (!v128.any_true(isUneven)) {
      v128.store(target + x, isUneven);
      continue;
    }
    const luma = at + x + sharp;
    const here = v128.load(luma);
    const right = v128.load(luma + 1);
    const below = v128.load(luma + stride);
    const diagonal = v128.load(luma + stride + 1);
    const range = rangeAround(luma);
    // Where two colours are about as light as each other, only their blurred chroma tells them apart.
    const isChroma = i8x16.lt_u(range, i8x16.shr_u(spans, 2));
    const chromaAcross = chromaStep(at + x, 1);
    const chromaDown = chromaStep(at + x, stride);
    const across = v128.bitselect(chromaAcross, distance(here, right), isChroma);
    const down = v128.bitselect(chromaDown, distance(here, below), isChroma);
    const acrossBelow = v128.andnot(distance(below, diagonal), isChroma);
    const downRight = v128.andnot(distance(right, diagonal), isChroma);

    // A share of the contrast nearby, so that smoothing and ringing do not join one letter to the next.
    const share = v128.bitselect(
      i8x16.shr_u(spans, 1),
      i8x16.add(i8x16.shr_u(range, 2), i8x16.shr_u(range, 4)),
      isChroma,
    );
    const floor = i8x16.swizzle(v128.load16_splat(floors + (x >> 3)), halves);
    const isStep = i8x16.gt_u(i8x16.max_u(across, down), i8x16.max_u(i8x16.splat(LEAST_STEP), share));
    const isEdge = v128.and(isStep, i8x16.gt_u(i8x16.max_u(range, spans), floor));
    const isLevel = isStraight(down, i8x16.max_u(across, acrossBelow), faintest);
    const isUpright = isStraight(across, i8x16.max_u(down, downRight), faintest);
    const bits = v128.or(bit(isEdge, 1), v128.or(bit(isLevel, 2), bit(isUpright, 4)));
    v128.store(target + x, v128.and(bits, isUneven));
  }
}

function bit(mask: v128, value: i8): v128 {
  return v128.and(mask, i8x16.splat(value));
}

function isStraight(step: v128, sideways: v128, faintest: v128): v128 {
  return v128.and(i8x16.gt_u(step, faintest), i8x16.le_u(sideways, i8x16.avgr_u(i8x16.shr_u(step, 1), i8x16.splat(0))));
}

/** The range of the 4 × 4 pixels around a pixel's lower right corner. */
function rangeAround(at: usize): v128 {
  let low = i8x16.splat(-1);
  let high = i8x16.splat(0);
  for (let row = at - stride; row <= at + 2 * stride; row += stride) {
    const a = v128.load(row - 1);
    const b = v128.load(row);
    const c = v128.load(row + 1);
    const d = v128.load(row + 2);
    low = least(least(low, a, b), c, d);
    high = most(most(high, a, b), c, d);
  }
  return i8x16.sub(high, low);
}

export function rangeOf(at: usize, width: usize, height: usize): i32 {
  const mask = within(0, width);
  let low = i8x16.splat(-1);
  let high = i8x16.splat(0);
  for (let y: usize = 0; y < height; y++) {
    low = i8x16.min_u(low, v128.load(at + y * stride));
    high = i8x16.max_u(high, v128.load(at + y * stride));
  }
  return (highest(v128.and(high, mask)) << 8) | (255 - highest(v128.andnot(mask, low)));
}

/** Chroma is stored at half its size, and the blur spreads a step over three pixels. */
function chromaStep(at: usize, next: usize): v128 {
  const blue = at + plane;
  const red = blue + plane;
  const step = i8x16.max_u(
    distance(v128.load(blue), v128.load(blue + next)),
    distance(v128.load(red), v128.load(red + next)),
  );
  const twice = i8x16.add_sat_u(step, step);
  return i8x16.add_sat_u(twice, i8x16.add_sat_u(twice, twice));
}

export function findRuns(at: usize, width: i32, wanted: i32, shortest: i32, target: usize): i32 {
  const mask = i8x16.splat(<i8>wanted);
  let count = 0;
  let start = 0;
  let inside = 0;
  for (let x = 0; x <= width; x += 16) {
    let bits = i8x16.bitmask(i8x16.eq(v128.and(v128.load(at + x), mask), mask));
    if (width - x < 16) bits &= (1 << (width - x)) - 1;
    for (let changes = (bits ^ ((bits << 1) | inside)) & 0xffff; changes; changes &= changes - 1) {
      const column = x + ctz(changes);
      inside ^= 1;
      if (inside) {
        start = column;
      } else if (column - start >= shortest) {
        store<i32>(target + 8 * count, start);
        store<i32>(target + 8 * count, column, 4);
        count++;
      }
    }
  }
  return count;
}

export function findUprights(at: usize, width: i32, counts: usize, shortest: i32, target: usize): i32 {
  const upright = i8x16.splat(4);
  const long = i8x16.splat(<i8>shortest);
  let count = 0;
  for (let x = 0; x < width; x += 16) {
    const goesOn = i8x16.eq(v128.and(v128.load(at + x), upright), upright);
    const lengths = v128.load(counts + x);
    v128.store(counts + x, v128.and(i8x16.add_sat_u(lengths, i8x16.splat(1)), goesOn));
    for (let ends = i8x16.bitmask(v128.andnot(i8x16.ge_u(lengths, long), goesOn)); ends; ends &= ends - 1)
      if (x + ctz(ends) < width) store<i32>(target + 4 * count++, x + ctz(ends));
  }
  return count;
}
