// Text that lands on other text looks like neither. It is found by laying the one over the other.
import { bottomOf, rightOf } from './boxes.js';
import { CANDIDATE, CELL, ORIGINAL, SHARP } from './canvas.js';
import { sampleOf } from './clusters.js';
import type { Mismatch } from './mismatch.js';
import { NEAR } from './offsets.js';
import type { Point } from './types.js';

const SAMPLED_CELLS = 24;
/** The share of the ink's contrast by which the candidate may differ from the two layers. */
const MISFIT = 0.08;

/** Where the ink of some cells, which are empty in the candidate, has been added to what the original has there. */
export function findOverlay(mismatch: Mismatch, cells: number[]): Point | undefined {
  const { canvas } = mismatch;
  const { bytes, stride, area } = canvas;
  const [a, b] = [ORIGINAL, CANDIDATE].map((side) => (side + SHARP) * canvas.planeBytes);
  const lossAt = (at: number): number => bytes[at + b] - bytes[at + a];

  // Each cell gives a stroke's core, which must be there, and a gap, which must have left things as they were.
  const [cores, gaps]: number[][] = [[], []];
  for (const cell of sampleOf(cells, SAMPLED_CELLS)) {
    let [core, gap] = [canvas.cellAt(cell), canvas.windowAt(cell) + 8 * stride + 8];
    for (let n = 0, corner = core; n < CELL * CELL; n++) {
      const at = corner + (n >> 3) * stride + (n & 7);
      if (Math.abs(lossAt(at)) > Math.abs(lossAt(core))) core = at;
      if (Math.abs(lossAt(at)) < Math.abs(lossAt(gap))) gap = at;
    }
    cores.push(core);
    gaps.push(gap);
  }
  const loss = cores.reduce((sum, at) => sum + lossAt(at), 0);
  const onTop = loss > 0 ? Math.min : Math.max;
  const points = cores.flatMap((core, n) => [core, gaps[n]]);

  const box = mismatch.boxOf(cells);
  const reach = Math.ceil(NEAR / Math.min(2, canvas.unit));
  let best: Point | undefined;
  let least = MISFIT * Math.abs(loss);
  for (let y = Math.max(-reach, area.y - box.y); y <= Math.min(reach, bottomOf(area) - bottomOf(box)); y++) {
    for (let x = Math.max(-reach, area.x - box.x); x <= Math.min(reach, rightOf(area) - rightOf(box)); x++) {
      let error = 0;
      let added = 0;
      for (let n = 0; n < points.length && error < least; n++) {
        const there = points[n] + y * stride + x;
        error += Math.abs(bytes[there + b] - onTop(bytes[points[n] + a], bytes[there + a]));
        added -= lossAt(there);
      }
      // On ground that is as dark as the ink, anything fits.
      if (error < least && added / loss > 0.3) [best, least] = [{ x, y }, error];
    }
  }
  return best;
}
