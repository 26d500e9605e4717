import { candidate, delta, sharp, span, stride } from './layout';
import { distance, isZero, within } from './vectors';

export function fadeRow(target: usize, luma: usize, width: usize): void {
  for (let x: usize = 0; x < width; x += 16) v128.store(target + x, i8x16.shr_u(v128.load(luma + x), 5));
}

export function overlayRow(target: usize, marks: usize, width: usize): bool {
  let any = i8x16.splat(0);
  for (let x: usize = 0; x < width; x += 16) {
    const colours = v128.load(marks + x);
    v128.store(target + x, v128.bitselect(v128.load(target + x), colours, isZero(colours)));
    any = v128.or(any, colours);
  }
  return v128.any_true(any);
}

export function paintCell(target: usize, at: usize, widestSpan: i32, colour: i32): void {
  for (let row: usize = 0; row < 8 * stride; row += stride) {
    const from = at + row;
    const unblurred = distance(v128.load(from + sharp), v128.load(from + candidate + sharp));
    const isRim = i8x16.lt_u(
      i8x16.add_sat_u(unblurred, unblurred),
      distance(v128.load(from), v128.load(from + candidate)),
    );
    const isDetail = i8x16.gt_u(v128.load(from + span), i8x16.splat(<i8>widestSpan));
    const isLeft = v128.or(isZero(v128.load(from + delta)), v128.or(isRim, isDetail));
    v128.store64_lane(target + row, v128.bitselect(v128.load(target + row), i8x16.splat(<i8>colour), isLeft), 0);
  }
}

export function paintInk(
  target: usize,
  at: usize,
  width: usize,
  height: usize,
  ground: i32,
  faintest: i32,
  colour: i32,
): void {
  for (let x: usize = 0; x < width; x += 16) {
    const mask = within(x, width);
    for (let from = x, end = x + height * stride; from < end; from += stride) {
      const contrast = distance(v128.load(at + from + sharp), i8x16.splat(<i8>ground));
      const isInk =
        faintest < 0
          ? isOutline(contrast, v128.load(at + from + span))
          : i8x16.gt_u(contrast, i8x16.splat(<i8>faintest));
      v128.store(
        target + from,
        v128.bitselect(i8x16.splat(<i8>colour), v128.load(target + from), v128.and(isInk, mask)),
      );
    }
  }
}

/** On an edge, and further from the ground than 0.4 of that edge's span. */
function isOutline(contrast: v128, spans: v128): v128 {
  const twice = i8x16.add_sat_u(contrast, contrast);
  const scaled = i8x16.add_sat_u(twice, i8x16.avgr_u(contrast, i8x16.splat(0)));
  return v128.and(
    i8x16.gt_u(spans, i8x16.splat(4)),
    isZero(i8x16.sub_sat_u(i8x16.add_sat_u(spans, i8x16.splat(1)), scaled)),
  );
}
