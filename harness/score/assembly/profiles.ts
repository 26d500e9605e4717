// Computes ink profiles: the shape of a word or an icon, whatever its size and colour. ../match/ink-profile.ts has the
// meaning of the results.
import { plane, results, sharp, span, stride } from './layout';
import { distance, highest, total16, total32, within } from './vectors';

/** A profile is this many standard deviations of its ink high. */
const HEIGHT: f32 = 4.8;
/** Every word is dark at its x-height, so this share of each row's mean is taken out. */
const ROW_MEAN: f32 = 0.75;
/** The root mean square of a profile's bytes. */
const LEVEL: f32 = 28;
/** What it costs to line one column up with two, against 2 for two unrelated columns. */
const STRETCH: f32 = 0.22;
const RIM_POINTS: usize = 12;
/** On a photo, ink has at least this share of the letters' contrast. */
const ON_PICTURE: f32 = 0.5;

// Of the ink that was last weighed.
let inkPlane: usize = 0;
let ground = 0;
let noise = 0;
let middle: f32 = 0;
let spread: f32 = 0;
let left: f32 = 0;
let right: f32 = 0;

/** The median of twelve points just outside a box. Leaves them, sorted, after the results. */
function rimOf(at: usize, width: usize, height: usize): i32 {
  const sorted = results + 64;
  for (let n: usize = 0; n < RIM_POINTS; n++) {
    const x: usize = n < 8 ? ((2 * (n & 3) + 1) * width) >> 3 : n & 1 ? width : <usize>-1;
    const y: usize = n < 8 ? (n & 4 ? height : <usize>-1) : n & 2 ? height - 1 : 0;
    const value = load<u8>(at + y * stride + x);
    let to = sorted + n;
    for (; to > sorted && load<u8>(to - 1) > value; to--) store<u8>(to, load<u8>(to - 1));
    store<u8>(to, value);
  }
  return load<u8>(sorted + RIM_POINTS / 2);
}

function peakOf(at: usize, width: usize, height: usize, level: i32): i32 {
  const levels = i8x16.splat(<i8>level);
  let peak = i8x16.splat(0);
  for (let x: usize = 0; x < width; x += 16) {
    const mask = within(x, width);
    for (let y: usize = 0; y < height; y++)
      peak = i8x16.max_u(peak, v128.and(distance(v128.load(at + y * stride + x), levels), mask));
  }
  return highest(peak);
}

/** By how much a box's pixels exceed a level, in all. */
function excessOf(at: usize, width: usize, height: usize, level: i32): f32 {
  let sums = i32x4.splat(0);
  for (let x: usize = 0; x < width; x += 16) {
    const mask = within(x, width);
    for (let y: usize = 0; y < height; y++) {
      const pairs = i16x8.extadd_pairwise_i8x16_u(v128.and(v128.load(at + y * stride + x), mask));
      sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_u(pairs));
    }
  }
  return <f32>(total32(sums) - level * <i32>(width * height));
}

function inkAt(at: usize): i32 {
  return max(0, abs(<i32>load<u8>(at) - ground) - noise);
}

function columnOf(at: usize, height: usize): i32 {
  let peak = 0;
  for (let y: usize = 0; y < height; y++) peak = max(peak, inkAt(at + y * stride));
  return peak;
}

export function weighInk(at: usize, width: usize, height: usize, isOnPicture: bool): void {
  const groundLuma = rimOf(at + sharp, width, height);
  const rimDark = <i32>load<u8>(results + 64 + 2);
  const rimLight = <i32>load<u8>(results + 64 + 9);
  const rimRange = rimLight - rimDark;
  const groundBlue = rimOf(at + plane, width, height);
  const groundRed = rimOf(at + 2 * plane, width, height);
  inkPlane = sharp;
  ground = groundLuma;
  let peak = peakOf(at + sharp, width, height, ground);
  if (4 * peak < peakOf(at + span, width, height, 0)) {
    const blue = peakOf(at + plane, width, height, groundBlue);
    const red = peakOf(at + 2 * plane, width, height, groundRed);
    if (max(blue, red) > peak) {
      inkPlane = blue > red ? plane : 2 * plane;
      ground = blue > red ? groundBlue : groundRed;
      peak = max(blue, red);
    }
  }
  // The ground may have contrast of its own.
  noise = max(peak >> 3, inkPlane === sharp && rimRange < peak >> 1 ? min(2 * rimRange, peak >> 1) : 0);
  let strongest = peak - noise;
  if (isOnPicture && inkPlane === sharp) {
    // Letters are all lighter or all darker than a photo, so ink is measured one way only: from black, or from white.
    const fromBlack = peakOf(at + sharp, width, height, 0);
    const fromWhite = peakOf(at + sharp, width, height, 255);
    const isLight = fromBlack - rimLight >= fromWhite - (255 - rimDark);
    const reach = isLight ? fromBlack : fromWhite;
    ground = isLight ? 0 : 255;
    peak = max(0, reach - abs(groundLuma - ground));
    strongest = <i32>(<f32>peak - ON_PICTURE * <f32>peak);
    noise = reach - strongest;
  }

  const from = at + inkPlane;
  let total: f64 = 0;
  let sumX: f64 = 0;
  let sumY: f64 = 0;
  let squaresY: f64 = 0;
  let core: usize = 0;
  const grounds = i8x16.splat(<i8>ground);
  const noises = i8x16.splat(<i8>noise);
  const fullest = i8x16.splat(<i8>strongest);
  for (let y: usize = 0; y < height; y++) {
    let row = 0;
    let moment: i64 = 0;
    for (let x: usize = 0; x < width; x += 16) {
      const mask = within(x, width);
      const inks = v128.and(i8x16.sub_sat_u(distance(v128.load(from + y * stride + x), grounds), noises), mask);
      const cores = i8x16.bitmask(v128.and(i8x16.eq(inks, fullest), mask));
      if (cores) core = y * width + x + 31 - clz(cores);
      if (!v128.any_true(inks)) continue;
      const sum = total16(i16x8.extadd_pairwise_i8x16_u(inks));
      const low = i32x4.dot_i16x8_s(i16x8.extend_low_i8x16_u(inks), i16x8(0, 1, 2, 3, 4, 5, 6, 7));
      const high = i32x4.dot_i16x8_s(i16x8.extend_high_i8x16_u(inks), i16x8(8, 9, 10, 11, 12, 13, 14, 15));
      row += sum;
      moment += <i64>sum * <i64>x + total32(i32x4.add(low, high));
    }
    total += row;
    sumX += <f64>moment;
    sumY += <f64>row * <f64>y;
    squaresY += <f64>row * <f64>y * <f64>y;
  }
  const all = max(total, 1);
  middle = <f32>(sumY / all + 0.5);
  spread = <f32>sqrt(max(0, squaresY / all - (sumY / all) * (sumY / all)) + 1.0 / 12);

  // A column that is covered in part moves the end by that part.
  const full = <f32>max(1, strongest);
  let first: usize = 0;
  let last = width - 1;
  while (first < last && 8 * columnOf(from + first, height) < peak) first++;
  while (last > first && 8 * columnOf(from + last, height) < peak) last--;
  left = <f32>(first + 1) - <f32>columnOf(from + first, height) / full;
  right = max(left + 1, <f32>last + <f32>columnOf(from + last, height) / full);

  store<f32>(results, <f32>total / full, 0);
  store<f32>(results, <f32>(sumX / all + 0.5), 4);
  store<f32>(results, middle, 8);
  store<f32>(results, spread, 12);
  store<f32>(results, left, 16);
  store<f32>(results, right, 20);
  store<f32>(results, <f32>peak, 24);
  store<i32>(results, <i32>core, 28);
  store<f32>(results, excessOf(at + sharp, width, height, groundLuma), 32);
  store<f32>(results, excessOf(at + plane, width, height, groundBlue), 36);
  store<f32>(results, excessOf(at + 2 * plane, width, height, groundRed), 40);
  store<i32>(results, groundLuma | (groundBlue << 8) | (groundRed << 16), 44);
}

function addScaled(target: usize, source: usize, factor: f32): void {
  const factors = f32x4.splat(factor);
  for (let n: usize = 0; n < 64; n += 16)
    v128.store(target + n, f32x4.add(v128.load(target + n), f32x4.mul(v128.load(source + n), factors)));
}

function clear(at: usize, bytes: usize): void {
  for (let n: usize = 0; n < bytes; n += 16) v128.store(at + n, f32x4.splat(0));
}

/** How much a row of pixels at `level` adds to four rows of a profile, which are counted from its middle. */
function weightsOf(level: v128, rows: v128, rowHeight: f32, reach: f32): v128 {
  const away = f32x4.abs(f32x4.sub(level, f32x4.mul(rows, f32x4.splat(rowHeight))));
  return f32x4.pmax(f32x4.splat(0), f32x4.sub(f32x4.splat(1), f32x4.div(away, f32x4.splat(reach))));
}

export function drawProfile(
  at: usize,
  width: usize,
  height: usize,
  columns: usize,
  target: usize,
  scratch: usize,
): void {
  const means = scratch;
  const drawn = means + 64;
  const tall = drawn + 64 * columns;
  clear(means, 64 * (1 + columns + width));

  // Each column of pixels becomes 16 rows, through a triangle that is wide enough to hide the pixel grid.
  const rowHeight = (HEIGHT * spread) / 16;
  const rowReach = max<f32>(1.25, 2 * rowHeight);
  for (let y: usize = 0; y < height; y++) {
    const level = f32x4.splat(<f32>y + 0.5 - middle);
    const a = weightsOf(level, f32x4(-7.5, -6.5, -5.5, -4.5), rowHeight, rowReach);
    const b = weightsOf(level, f32x4(-3.5, -2.5, -1.5, -0.5), rowHeight, rowReach);
    const c = weightsOf(level, f32x4(0.5, 1.5, 2.5, 3.5), rowHeight, rowReach);
    const d = weightsOf(level, f32x4(4.5, 5.5, 6.5, 7.5), rowHeight, rowReach);
    const row = at + inkPlane + y * stride;
    for (let x: usize = 0; x < width; x += 16) {
      const isInk = i8x16.gt_u(distance(v128.load(row + x), i8x16.splat(<i8>ground)), i8x16.splat(<i8>noise));
      for (let inked = i8x16.bitmask(v128.and(isInk, within(x, width))); inked; inked &= inked - 1) {
        const column = x + ctz(inked);
        const ink = f32x4.splat(<f32>inkAt(row + column));
        const to = tall + 64 * column;
        v128.store(to, f32x4.add(v128.load(to), f32x4.mul(a, ink)));
        v128.store(to, f32x4.add(v128.load(to, 16), f32x4.mul(b, ink)), 16);
        v128.store(to, f32x4.add(v128.load(to, 32), f32x4.mul(c, ink)), 32);
        v128.store(to, f32x4.add(v128.load(to, 48), f32x4.mul(d, ink)), 48);
      }
    }
  }
  // The first and last column lie just outside the ink.
  const columnWidth = (right - left) / <f32>(columns - 2);
  const columnReach = max<f32>(1.25, 1.4 * columnWidth);
  for (let n: usize = 0; n < columns; n++) {
    const centre = left + (<f32>n - 0.5) * columnWidth - 0.5;
    const last = min(<i32>width - 1, <i32>floor(centre + columnReach));
    for (let x = max(0, <i32>ceil(centre - columnReach)); x <= last; x++)
      addScaled(drawn + 64 * n, tall + 64 * x, 1 - abs(<f32>x - centre) / columnReach);
    addScaled(means, drawn + 64 * n, 1 / <f32>columns);
  }
  for (let n: usize = 0; n < columns; n++) addScaled(drawn + 64 * n, means, -ROW_MEAN);
  writeLevelled(target, drawn, 16 * columns);

  clear(tall, 4 * 48);
  for (let n: usize = 0; n < columns; n++) {
    const place = (<f32>n * 11) / <f32>(columns - 1);
    const bin = min(10, <i32>place);
    const to = tall + 16 * bin;
    const bands = bandsOf(drawn + 64 * n);
    const next = place - <f32>bin;
    v128.store(to, f32x4.add(v128.load(to), f32x4.mul(bands, f32x4.splat(1 - next))));
    v128.store(to + 16, f32x4.add(v128.load(to + 16), f32x4.mul(bands, f32x4.splat(next))));
  }
  writeLevelled(target + 16 * columns, tall, 48);
}

function sumOf(values: v128): f32 {
  const halves = f32x4.add(values, f32x4.shuffle(values, values, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

function bandsOf(column: usize): v128 {
  return f32x4(
    sumOf(v128.load(column)),
    sumOf(v128.load(column + 16)),
    sumOf(v128.load(column + 32)),
    sumOf(v128.load(column + 48)),
  );
}

function rounded(at: usize, factor: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.mul(v128.load(at), factor)));
}

function writeLevelled(target: usize, source: usize, count: usize): void {
  let squares = f32x4.splat(0);
  for (let n: usize = 0; n < count; n += 4)
    squares = f32x4.add(squares, f32x4.mul(v128.load(source + 4 * n), v128.load(source + 4 * n)));
  const factor = f32x4.splat(LEVEL / sqrt(max<f32>(1e-6, sumOf(squares) / <f32>count)));
  for (let n: usize = 0; n < count; n += 16) {
    const at = source + 4 * n;
    const low = i16x8.narrow_i32x4_s(rounded(at, factor), rounded(at + 16, factor));
    const high = i16x8.narrow_i32x4_s(rounded(at + 32, factor), rounded(at + 48, factor));
    v128.store(target + n, i8x16.narrow_i16x8_s(low, high));
  }
}

/** Dynamic time warping in a band around the diagonal, as in word spotting (Rath and Manmatha, 2003). */
export function profileDistance(
  first: usize,
  firstColumns: i32,
  second: usize,
  secondColumns: i32,
  scratch: usize,
): f32 {
  const never = 1 << 29;
  const unit: f32 = LEVEL * LEVEL * 16;
  const stretch = <i32>(STRETCH * unit);
  const band = 2 + secondColumns / 12 + secondColumns / firstColumns;
  let above = scratch + 4;
  let row = above + 4 * (secondColumns + 1);
  for (let n = -1; n <= 2 * secondColumns; n++) store<i32>(above + 4 * n, never);
  store<i32>(above - 4, 0);
  for (let i = 0; i < firstColumns; i++) {
    const low = v128.load8x8_s(first + 16 * i);
    const high = v128.load8x8_s(first + 16 * i + 8);
    const centre = (i * (secondColumns - 1)) / (firstColumns - 1);
    const start = max(0, centre - band);
    let before = never;
    store<i32>(row + 4 * (start - 1), never);
    for (let j = start, end = min(secondColumns - 1, centre + band); j <= end; j++) {
      const a = i16x8.sub(low, v128.load8x8_s(second + 16 * j));
      const b = i16x8.sub(high, v128.load8x8_s(second + 16 * j + 8));
      const cost = total32(i32x4.add(i32x4.dot_i16x8_s(a, a), i32x4.dot_i16x8_s(b, b)));
      const sideways = min(before, load<i32>(above + 4 * j)) + cost + stretch;
      before = min(load<i32>(above + 4 * (j - 1)) + 2 * cost, sideways);
      store<i32>(row + 4 * j, before);
    }
    const done = row;
    row = above;
    above = done;
  }
  return <f32>load<i32>(above + 4 * (secondColumns - 1)) / (unit * 2 * <f32>(firstColumns + secondColumns));
}

function floatsAt(at: usize): v128 {
  return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(at))));
}

function mixed(a: v128, b: v128, share: v128): v128 {
  return f32x4.add(a, f32x4.mul(f32x4.sub(b, a), share));
}

export function fitError(
  first: usize,
  second: usize,
  width: usize,
  height: usize,
  across: f32,
  down: f32,
  gain: f32,
  bias: f32,
): f32 {
  const sideways = f32x4.splat(across);
  let sums = f32x4.splat(0);
  let peak = sums;
  for (let x: usize = 0; x < width; x += 4) {
    const mask = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(<i32>(width - x)));
    let upper = mixed(floatsAt(second + x), floatsAt(second + x + 1), sideways);
    for (let y: usize = 0; y < height; y++) {
      const next = second + (y + 1) * stride + x;
      const lower = mixed(floatsAt(next), floatsAt(next + 1), sideways);
      const found = f32x4.add(f32x4.mul(mixed(upper, lower, f32x4.splat(down)), f32x4.splat(gain)), f32x4.splat(bias));
      const error = v128.and(f32x4.abs(f32x4.sub(floatsAt(first + y * stride + x), found)), mask);
      sums = f32x4.add(sums, error);
      peak = f32x4.pmax(peak, error);
      upper = lower;
    }
  }
  peak = f32x4.pmax(peak, f32x4.shuffle(peak, peak, 2, 3, 0, 1));
  store<f32>(results, max(f32x4.extract_lane(peak, 0), f32x4.extract_lane(peak, 1)));
  return sumOf(sums);
}
