// Where a picture is cut off before its page ends, a shift moves content in or out across its last row.

import { bottomOf, centreOf, gapBetween } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { NO_FAULTS } from '../cost.js';
import type { Matching } from '../match/pairs.js';
import type { PieceFinding } from '../measure/findings.js';

/** Which pictures end before their pages do. */
export type Cuts = Record<'original' | 'candidate', boolean>;

/**
 * Content that may have crossed the cut is neither lost nor added. A piece that the cut runs through is checked only
 * for its position.
 */
export function forgiveCut(
  { canvas, original, candidate, inPlace }: Matching,
  findings: PieceFinding[],
  cuts: Cuts,
): void {
  const [wantedEnd, foundEnd] = [original, candidate].map(({ side, name }) =>
    cuts[name] ? bottomOf(canvas.areaOf(side)) - 3 : Infinity,
  );
  const found = findings.filter(({ pair, faults }) => pair && !faults.garbled);
  for (const finding of findings) {
    const { original: from, candidate: to, expected, faults } = finding;
    if (from && to) {
      const isCut = bottomOf(from) >= wantedEnd || bottomOf(to) >= foundEnd;
      if (!isCut || Math.abs(to.y - from.y) < 2) continue;
      Object.assign(finding, {
        faults: { ...NO_FAULTS, shift: faults.shift || canvas.unit * Math.abs(to.y - from.y) },
        isSure: true,
        scale: undefined,
        picture: undefined,
      });
      continue;
    }
    const [box, end, side] = from
      ? [from, foundEnd, 'original' as const]
      : [to as Box, wantedEnd, 'candidate' as const];
    const by = (expected as Box).y - box.y;
    if (by > 1 && bottomOf(expected as Box) >= end) {
      const shift = from ? canvas.unit * by : 0;
      Object.assign(finding, {
        original: from ?? expected,
        candidate: to ?? expected,
        faults: { ...NO_FAULTS, shift },
        offset: { x: 0, y: by },
        isSure: true,
        isForgiven: true,
        single: undefined,
      });
    } else if (end < Infinity) {
      const follows = (other: Box): boolean =>
        bottomOf(other) < end &&
        other.y + other.height > centreOf(box).y &&
        other.height < 200 &&
        gapBetween(other, box).x < 40;
      finding.isSure &&= inPlace.some(follows) || found.some((other) => follows(other[side] as Box));
    }
  }
}
