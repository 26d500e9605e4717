// From units of weight to points of the score.
import type { ScoreParts } from '../model/matches.js';
import { groundPrice, noCost, PARTS, totalOf } from './cost.js';
import type { PieceFinding } from './measure/findings.js';

/** Turns the findings' costs into points of the score. `points` is what a unit of weight comes to. */
export function inPoints(
  findings: PieceFinding[],
  content: number,
): { score: number; parts: ScoreParts; points: number } {
  let [wrong, extra, groundShare] = [0, 0, 0];
  for (const { kind, cost, cells, original } of findings) {
    if (kind === 'ground') {
      groundShare += totalOf(cost);
      continue;
    }
    wrong += totalOf(cost);
    extra += cells || !original ? totalOf(cost) : cost.added;
  }
  const pieces = wrong && Math.min(1, wrong / (content + extra));
  // Without content, the ground is all there is to get right.
  const ground = content ? groundShare : groundShare / groundPrice(250);
  const total = 100 * Math.min(1, pieces + ground - pieces * ground);
  const points = wrong ? (total * pieces) / (pieces + ground) / wrong : 100 / (content || 1);
  const groundPoints = ground && (total * ground) / (pieces + ground) / groundShare;
  const parts = noCost();
  for (const { kind, cost } of findings) {
    for (const part of PARTS) {
      cost[part] *= kind === 'ground' ? groundPoints : points;
      parts[part] += cost[part];
    }
  }
  // The largest part takes up the rounding, so that they add up.
  const score = roundUp(total);
  for (const part of PARTS) parts[part] = roundUp(parts[part]);
  const largest = PARTS.reduce((a, b) => (parts[b] > parts[a] ? b : a));
  parts[largest] = Math.max(0, Math.round(1e4 * (parts[largest] + score - totalOf(parts))) / 1e4);
  return { score, parts, points };
}

/** To four decimals, which one word on a long page still changes. */
export function roundUp(points: number): number {
  return points > 0 ? Math.min(100, Math.max(1, Math.ceil(points * 1e4 - 1e-6)) / 1e4) : 0;
}
