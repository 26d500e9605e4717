import { candidate, delta, sharp } from './layout';
import { distance, isZero } from './vectors';

/** A difference of up to this many levels is drawn pale, so that what is on a tinted ground still shows. */
const FAINT: i8 = 10;

export function fadeRow(target: usize, luma: usize, width: usize): void {
  for (let x: usize = 0; x < width; x += 16) v128.store(target + x, i8x16.shr_u(v128.load(luma + x), 5));
}

export function paintRow(target: usize, rowStart: usize, wrong: usize, cells: usize, strong: i32, pale: i32): bool {
  let any = false;
  for (let cell: usize = 0; cell < cells; cell++) {
    if (!load<u8>(wrong + cell)) continue;
    const at = rowStart + 8 * cell;
    const unblurred = distance(v128.load(at + sharp), v128.load(at + candidate + sharp));
    const isRim = i8x16.lt_u(i8x16.add_sat_u(unblurred, unblurred), distance(v128.load(at), v128.load(at + candidate)));
    const isFaint = i8x16.le_u(i8x16.max_u(unblurred, v128.load(at + delta)), i8x16.splat(FAINT));
    const colours = v128.bitselect(i8x16.splat(<i8>pale), i8x16.splat(<i8>strong), v128.or(isRim, isFaint));
    const painted = v128.bitselect(v128.load(target + 8 * cell), colours, isZero(v128.load(at + delta)));
    v128.store64_lane(target + 8 * cell, painted, 0);
    any = true;
  }
  return any;
}
