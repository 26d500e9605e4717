// Matches straight edges by their colours, their ends, and where the things around them went.

import { bottomOf, grown, rightOf, shareInside, shifted, slightest } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import { colourDistance } from '../pixels/colours.js';
import type { Rule } from '../segment/pieces.js';
import { contrastOf, lengthOf } from '../segment/rules.js';
import type { Matching, PiecePair } from './pairs.js';

/** How far from where it is expected a rule is looked for in each round, and the highest penalty that is accepted there. */
const ROUNDS = [
  { reach: 6, penalty: 1.2 },
  { reach: 48, penalty: 2.2 },
  { reach: 320, penalty: 2 },
];

/** Gives the rules that are left on each side. */
export function matchRules(matching: Matching, wanted: Rule[], offered: Rule[]): [Rule[], Rule[]] {
  const grid = Grid.of(offered);
  const taken = new Set<Rule>();
  const frameOffsets = frameOffsetsOf(matching, wanted);
  const holders = new Map(
    wanted.map((rule) => [rule, matching.boxes.find(({ original }) => shareInside(rule, original) === 1)]),
  );
  // Words that both sources know are surely where they went, so the nearest one's offset counts for more.
  const step = matching.pairs.some(({ isSameText }) => isSameText) ? 0.2 : 0.02;
  for (const { reach, penalty: most } of ROUNDS) {
    const options: { rule: Rule; other: Rule; penalty: number }[] = [];
    for (const rule of wanted) {
      if (taken.has(rule)) continue;
      const frameOffset = frameOffsets.get(rule.frame);
      const offsets = [...(frameOffset ? [frameOffset] : []), ...matching.offsetsNear(rule, 'original', 6)];
      const box = holders.get(rule);
      const penalties = new Map<Rule, number>();
      for (const [rank, offset] of offsets.entries()) {
        for (const other of grid.near(shifted(rule, offset), reach)) {
          if (other.isUpright !== rule.isUpright || taken.has(other)) continue;
          if (box && !shareInside(other, grown(box.candidate, 3))) continue;
          const penalty = penaltyOf(rule, other, offset) + (frameOffset && rank ? 0.3 : 0) + step * rank;
          if (penalty < (penalties.get(other) ?? most)) penalties.set(other, penalty);
        }
      }
      for (const [other, penalty] of penalties) options.push({ rule, other, penalty });
    }
    for (const { rule, other } of options.sort((a, b) => a.penalty - b.penalty)) {
      if (taken.has(rule) || taken.has(other)) continue;
      taken.add(rule).add(other);
      // With other corners, the sides of a box of the same size have other lengths.
      const frameOffset = frameOffsets.get(rule.frame);
      const side = frameOffset && shifted(rule, frameOffset);
      const [start, end, across] = offsetsOf({ ...rule, ...side }, other);
      const hasOtherCorners =
        side && Math.abs(across) < 1 && Math.abs(start + end) <= 2 && Math.abs(start) > 2 && Math.abs(start) < 32;
      matching.add(rulePair(rule, hasOtherCorners ? side : other, other));
    }
  }
  return [wanted.filter((rule) => !taken.has(rule)), offered.filter((rule) => !taken.has(rule))];
}

/** For each outline, the offset to one of the same size nearby. That tells its top from its bottom, which look alike. */
function frameOffsetsOf(matching: Matching, rules: Rule[]): Map<number, Point> {
  const grid = Grid.of(matching.candidate.pieces.frames);
  const frameOffsets = new Map<number, Point>();
  for (const index of new Set(rules.map(({ frame }) => frame))) {
    const frame = matching.original.pieces.frames[index];
    if (!frame || Math.min(frame.width, frame.height) < 6) continue;
    let least = 64;
    for (const expected of matching.offsetsNear(frame)) {
      for (const other of grid.near(shifted(frame, expected), 48)) {
        const offset = { x: other.x - frame.x, y: other.y - frame.y };
        const away = Math.hypot(offset.x - expected.x, offset.y - expected.y);
        if (away >= least || Math.abs(other.width - frame.width) > 2 || Math.abs(other.height - frame.height) > 2)
          continue;
        frameOffsets.set(index, offset);
        least = away;
      }
    }
  }
  return frameOffsets;
}

/** The offsets of a rule's start and end, and across it. */
function offsetsOf(rule: Rule, other: Box): [number, number, number] {
  const [left, top] = [other.x - rule.x, other.y - rule.y];
  const [right, bottom] = [rightOf(other) - rightOf(rule), bottomOf(other) - bottomOf(rule)];
  return rule.isUpright ? [top, bottom, (left + right) / 2] : [left, right, (top + bottom) / 2];
}

function penaltyOf(rule: Rule, other: Rule, expected: Point): number {
  const [start, end, across] = offsetsOf(rule, other);
  const [along, sideways] = rule.isUpright ? [expected.y, expected.x] : [expected.x, expected.y];
  const slide = Math.abs(slightest(start - along, end - along, (start + end) / 2 - along));
  const place = 0.4 * Math.log1p(Math.hypot(across - sideways, 0.5 * slide) / 6);
  const length = 1.2 * Math.abs(Math.log(lengthOf(other) / lengthOf(rule)));
  const unlike = (a: number, b: number): number => Math.min(0.45, colourDistance(a, b) / 80);
  const sides = rule.isOnPicture ? 0.3 : unlike(rule.before, other.before) + unlike(rule.after, other.after);
  // A line that is gone leaves an edge in its place, between what was on its two sides.
  const strokes = [rule, other].map((each) => (each.stroke === undefined ? 0 : contrastOf(each)));
  return place + length + sides + (Math.min(...strokes) === 0 && Math.max(...strokes) > 0 ? 0.3 : 0);
}

export function rulePair(rule: Rule, box: Box, other?: Rule): PiecePair {
  const [start, end, across] = offsetsOf(rule, box);
  const along = slightest(start, end, (start + end) / 2);
  const stretch = (lengthOf(rule) + end - start) / lengthOf(rule);
  return {
    kind: rule.stroke === undefined ? 'panel' : 'rule',
    original: rule,
    candidate: box,
    weight: rule.weight,
    offset: rule.isUpright ? { x: across, y: along } : { x: along, y: across },
    scale: rule.isUpright ? { width: 1, height: stretch } : { width: stretch, height: 1 },
    distance: 0,
    frame: rule.frame,
    rules: { original: rule, candidate: other },
  };
}
