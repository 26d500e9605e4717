// Pairs the boxes that both sources know, by the words that they hold and then by their order. Their edges and corners
// follow, however far a box moved or shrank.

import { areaOf, bottomOf, centreOf, grown, mapped, rightOf, shareInside, shifted } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { CellDiff } from '../pixels/cell-diff.js';
import { colourOn } from '../pixels/colours.js';
import type { Rule } from '../segment/pieces.js';
import type { Alignment } from '../text/align.js';
import { Outline } from './outline.js';
import type { BoxPair, Matching, MatchSide, PiecePair } from './pairs.js';
import { rulePair } from './rules.js';

/** How far an edge may lie from its box's side. */
const RIM = 3;
/** Frames that the pixels gave have lower numbers. */
const FIRST_FRAME = 1e6;

export function matchBoxes(matching: Matching, alignment: Alignment, cellDiff: CellDiff): void {
  const { original, candidate, boxes } = matching;
  if (!original.pieces.boxes.length || !candidate.pieces.boxes.length) return;
  const [wanted, found] = [original, candidate].map((matchSide) => byWords(matchSide, alignment));
  for (const [words, own] of wanted) if (words) boxes.push(...paired(own, found.get(words) ?? []));
  const [empty, others] = [original, candidate].map(({ name }, n) =>
    byParent([wanted, found][n].get('') ?? [], boxes, name),
  );
  for (const [parent, own] of empty) {
    const fits = (pair: BoxPair): boolean =>
      isNear(
        parent
          ? mapped(pair.original, parent.original, parent.candidate)
          : shifted(pair.original, matching.offsetsNear(pair.original)[0]),
        pair.candidate,
      );
    const pairs = own.length === others.get(parent)?.length ? paired(own, others.get(parent) ?? []) : [];
    if (pairs.every(fits)) boxes.push(...pairs);
  }
  boxes.sort((a, b) => areaOf(a.original) - areaOf(b.original));
  for (const [index, pair] of boxes.entries())
    if (cellDiff.isWrongIn(grown(pair.original, 1)) || cellDiff.isWrongIn(grown(pair.candidate, 1)))
      takeOutline(matching, pair, FIRST_FRAME + index, cellDiff);
}

/** Of boxes that lie in each other, the smaller side's are paired with those nearest in size. */
function paired(wanted: Box[], found: Box[]): BoxPair[] {
  if (wanted.length === found.length) return wanted.map((original, n) => ({ original, candidate: found[n] }));
  const unlike = (a: Box, b: Box): number =>
    Math.abs(Math.log(a.width / b.width)) + Math.abs(Math.log(a.height / b.height));
  const options = wanted.flatMap((original) => found.map((candidate) => ({ original, candidate })));
  const pairs: BoxPair[] = [];
  for (const option of options.sort((a, b) => unlike(a.original, a.candidate) - unlike(b.original, b.candidate)))
    if (!pairs.some(({ original, candidate }) => original === option.original || candidate === option.candidate))
      pairs.push(option);
  return pairs;
}

function isNear(expected: Box, found: Box): boolean {
  const [a, b] = [centreOf(expected), centreOf(found)];
  return (
    Math.abs(a.x - b.x) < 24 + expected.width && Math.abs(a.y - b.y) < 24 + Math.max(expected.height, found.height)
  );
}

/** By the first and the last text match that each holds, or by '' for none. */
function byWords({ pieces, name }: MatchSide, { textMatches }: Alignment): Map<string, Box[]> {
  const grid = new Grid<number>();
  for (const [index, textMatch] of textMatches.entries())
    grid.add(index, { ...centreOf(pieces.labels[textMatch[name].start].box), width: 0, height: 0 });
  const groups = new Map<string, Box[]>();
  for (const box of pieces.boxes) {
    const held = grid.near(box);
    const key = held.length ? `${held[0]} ${held.at(-1)}` : '';
    if (!groups.get(key)?.push(box)) groups.set(key, [box]);
  }
  return groups;
}

function byParent(boxes: Box[], parents: BoxPair[], name: MatchSide['name']): Map<BoxPair | undefined, Box[]> {
  const grid = new Grid<BoxPair>();
  for (const pair of parents.toSorted((a, b) => areaOf(a[name]) - areaOf(b[name]))) grid.add(pair, pair[name]);
  const groups = new Map<BoxPair | undefined, Box[]>();
  for (const box of boxes) {
    const parent = grid.near(box).find((pair) => shareInside(box, grown(pair[name], 1)) > 0.5);
    if (!groups.get(parent)?.push(box)) groups.set(parent, [box]);
  }
  return groups;
}

/** Left, top, right and bottom, as strips. */
function sidesOf(box: Box): Box[] {
  const sides = [
    { ...box, width: 0 },
    { ...box, height: 0 },
    { ...box, x: rightOf(box), width: 0 },
    { ...box, y: bottomOf(box), height: 0 },
  ];
  return sides.map((side) => grown(side, RIM));
}

function takeOutline(
  matching: Matching,
  { original: from, candidate: to }: BoxPair,
  frame: number,
  cellDiff: CellDiff,
): void {
  const { canvas, original, candidate } = matching;
  const rulesOn = (matchSide: MatchSide, side: Box): Rule[] =>
    matchSide.rules
      .near(side)
      .filter(
        (rule) =>
          !matchSide.wholes.has(rule) && rule.isUpright === side.height > side.width && shareInside(rule, side) > 0.7,
      );
  const pairs: PiecePair[] = [];
  const sides = sidesOf(to);
  for (const [n, side] of sidesOf(from).entries()) {
    const found = rulesOn(candidate, sides[n]);
    for (const rule of rulesOn(original, side)) {
      const place = {
        ...mapped(rule, side, sides[n]),
        ...(rule.isUpright ? { width: rule.width } : { height: rule.height }),
      };
      const counterpart = found.find(
        (other) =>
          !candidate.wholes.has(other) &&
          Math.max(shareInside(other, grown(place, RIM)), shareInside(place, grown(other, RIM))) > 0.6,
      );
      if (!cellDiff.isWrongIn(rule) && (!counterpart || !cellDiff.isWrongIn(counterpart))) continue;
      const outline = counterpart ? undefined : new Outline(canvas, original.side, rule);
      if (outline && outline.coverageOf(place).missing.length > 0.5 * outline.count) continue;
      const pair = { ...rulePair(rule, counterpart ?? place, counterpart), frame };
      original.wholes.set(rule, pair);
      if (counterpart) candidate.wholes.set(counterpart, pair);
      pairs.push(pair);
    }
  }
  const [wanted, found] = [original, candidate].map((matchSide) => {
    const box = matchSide === original ? from : to;
    return matchSide
      .freeSpans(matchSide.pieces.wordGrid.near(box))
      .filter((span) => !matchSide.isLettering(span) && isOutline(matching, matchSide, span, box));
  });
  const [a, b] = [centreOf(from), centreOf(to)];
  if (!pairs.length && wanted.length) {
    const fills = {
      original: colourOn(canvas, original.side, a.x, a.y),
      candidate: colourOn(canvas, candidate.side, b.x, b.y),
    };
    const scale = { width: to.width / from.width, height: to.height / from.height };
    pairs.push({
      kind: 'panel',
      original: from,
      candidate: to,
      weight: 0,
      offset: { x: b.x - a.x, y: b.y - a.y },
      scale,
      distance: 0,
      frame,
      fills,
    });
  }
  if (!pairs.length) return;
  // The side of a box that grew says little about where anything beside it went.
  for (const pair of pairs) matching.add(pair, Math.abs(pair.candidate.height - pair.original.height) < 2 * RIM);
  for (const span of wanted) {
    pairs[0].weight += original.weightOf(span);
    original.take(span, pairs[0]);
  }
  for (const span of found) candidate.take(span, pairs[0]);
  for (const side of sides)
    for (const rule of rulesOn(candidate, side)) if (!pairs[0].rules) candidate.wholes.set(rule, pairs[0]);
}

/** Whether a piece is some of a box's outline. The outlines of boxes that nearly touch are one piece. */
function isOutline({ boxes }: Matching, { name }: MatchSide, span: Box, box: Box): boolean {
  if (shareInside(span, grown(box, RIM)) > 0.9)
    return (
      sidesOf(box).some((side) => shareInside(span, side) > 0) &&
      (shareInside(box, grown(span, RIM)) > 0.9 ||
        Math.max(span.width, span.height) <= Math.min(box.width, box.height) + RIM)
    );
  const joined = boxes.filter((pair) => shareInside(pair[name], grown(span, RIM)) > 0.5);
  return (
    joined.reduce((sum, pair) => sum + areaOf(grown(pair[name], 1)), 0) > 0.4 * areaOf(span) &&
    shareInside(box, grown(span, RIM)) > 0.5
  );
}
