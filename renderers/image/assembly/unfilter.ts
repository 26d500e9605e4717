// PNG's five row filters. Each writes up to 16 bytes past its row, which the next row then covers.

export function unfilter(target: usize, source: usize, rowBytes: usize, rows: usize, pixelBytes: usize): bool {
  memory.fill(target - rowBytes, 0, rowBytes);
  for (let y: usize = 0; y < rows; y++) {
    const filter = load<u8>(source++);
    if (filter === 0) memory.copy(target, source, rowBytes);
    else if (filter === 1) addLeft(target, source, rowBytes, pixelBytes);
    else if (filter === 2) addAbove(target, source, rowBytes);
    else if (filter === 3) addMean(target, source, rowBytes, pixelBytes);
    else if (filter === 4) addPaeth(target, source, rowBytes, pixelBytes);
    else return false;
    source += rowBytes;
    target += rowBytes;
  }
  return true;
}

function addLeft(target: usize, source: usize, bytes: usize, step: usize): void {
  let left = i8x16.splat(0);
  for (let x: usize = 0; x < bytes; x += step) {
    left = i8x16.add(left, v128.load32_zero(source + x));
    v128.store32_lane(target + x, left, 0);
  }
}

function addAbove(target: usize, source: usize, bytes: usize): void {
  const above = target - bytes;
  for (let x: usize = 0; x < bytes; x += 16)
    v128.store(target + x, i8x16.add(v128.load(source + x), v128.load(above + x)));
}

function addMean(target: usize, source: usize, bytes: usize, step: usize): void {
  let left = i8x16.splat(0);
  for (let x: usize = 0; x < bytes; x += step) {
    const roundedDown = v128.not(i8x16.avgr_u(v128.not(left), v128.not(v128.load32_zero(target - bytes + x))));
    left = i8x16.add(roundedDown, v128.load32_zero(source + x));
    v128.store32_lane(target + x, left, 0);
  }
}

function addPaeth(target: usize, source: usize, bytes: usize, step: usize): void {
  const above = target - bytes;
  const lanes = (1 << (2 * <i32>step)) - 1;
  let left = i16x8.splat(0);
  let corner = left;
  for (let x: usize = 0; x < bytes; ) {
    // Where the left pixel is the corner's, the one above is chosen, so a run of zeros repeats the row above.
    const repeats = x + 16 <= bytes && !v128.any_true(v128.load(source + x));
    if (repeats && (i8x16.bitmask(i16x8.eq(left, corner)) & lanes) === lanes) {
      v128.store(target + x, v128.load(above + x));
      x += step === 3 ? 15 : 16;
      corner = v128.load8x8_u(above + x - step);
      left = corner;
      continue;
    }
    for (const stop = min(bytes, x + 4 * step); x < stop; x += step) {
      const up = v128.load8x8_u(above + x);
      const down = i16x8.sub(up, corner);
      const across = i16x8.sub(left, corner);
      const toLeft = i16x8.abs(down);
      const toUp = i16x8.abs(across);
      const toCorner = i16x8.abs(i16x8.add(down, across));
      const other = v128.bitselect(corner, up, i16x8.gt_s(toUp, toCorner));
      const guess = v128.bitselect(other, left, i16x8.gt_s(toLeft, i16x8.min_s(toUp, toCorner)));
      left = i8x16.add(guess, v128.load8x8_u(source + x));
      corner = up;
      v128.store32_lane(target + x, i8x16.narrow_i16x8_u(left, left), 0);
    }
  }
}
