export function fadeRow(target: usize, luma: usize, width: usize): void {
  for (let x: usize = 0; x < width; x += 16) v128.store(target + x, i8x16.shr_u(v128.load(luma + x), 5));
}
