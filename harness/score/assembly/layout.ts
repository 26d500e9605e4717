// Where the planes lie, as distances from a pixel's address in the first. ../pixels/canvas.ts describes them.
export let stride: usize = 0;
export let plane: usize = 0;
export let span: usize = 0;
export let sharp: usize = 0;
export let candidate: usize = 0;
export let delta: usize = 0;
export let slack: usize = 0;
/** Where kernels with several results leave them, as 32-bit integers. */
export let results: usize = 0;

export function configure(rowBytes: usize, planeBytes: usize, resultsAt: usize): void {
  stride = rowBytes;
  plane = planeBytes;
  span = 3 * plane;
  sharp = 4 * plane;
  candidate = 5 * plane;
  delta = 10 * plane;
  slack = 11 * plane;
  results = resultsAt;
}
