// Splits each offset into the piece's own error and the shift that it inherits from what comes before it.

import { bottomOf, median, rightOf, slightest, union } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { ownPrice } from '../cost.js';
import { IN_PLACE, type Matching, type MatchSide } from '../match/pairs.js';
import type { Line } from '../segment/pieces.js';
import type { Paired } from './findings.js';

/** Something that moves as one: a phrase, a rule or a picture. */
interface Unit {
  box: Box;
  members: Paired[];
  offset: Point;
  /** The offsets of its right end and its bottom, which what follows it inherits where it grew. */
  end: Point;
  own: Point;
  /** The neighbour that it was measured against, and the unit whose own error it follows in the end. */
  source?: Unit;
  cause?: Unit;
  /** On each axis, the weight of all that it follows, and the same with its own weight. */
  upstreamWeight: Point;
  chainWeight: Point;
  /** Its line on each side. */
  line?: Line;
  other?: Line;
  isRewrapped: boolean;
}

const COLUMN = 8;
/** How many of the latest units may pass their shift on, besides those right above. */
const RECENT = 6;
/** They end at most this far above it. */
const NEARBY = 80;
/** No position cost for a unit that follows content this many times as heavy. */
const FREE_BEHIND = 5;

/** `tolerancePx` is how far a piece may be off, in pixels of the canvas. */
export function measurePlaces(matching: Matching, groups: Paired[][], tolerancePx: (member: Paired) => Point): void {
  const { unit: px, stride } = matching.canvas;
  const units = groups.map((members) => unitOf(matching, members));
  markRewrapped(matching, units);
  const still = matching.inPlace.map(
    (box): Unit => ({
      box,
      members: [],
      offset: IN_PLACE.offset,
      end: IN_PLACE.offset,
      own: IN_PLACE.offset,
      upstreamWeight: IN_PLACE.offset,
      chainWeight: IN_PLACE.offset,
      isRewrapped: false,
    }),
  );
  const skyline: (Unit | undefined)[] = new Array(Math.ceil(stride / COLUMN) + 2).fill(undefined);
  const recent: Unit[] = [];
  const lastAtMargin = new Map<number, Unit>();
  const lastOnLine = new Map<Line, Unit>();
  const topOf = (unit: Unit): number => (unit.line ?? unit.box).y;
  for (const unit of [...units, ...still].sort(
    (a, b) => topOf(a) - topOf(b) || Number(a.isRewrapped) - Number(b.isRewrapped) || a.box.x - b.box.x,
  )) {
    const [from, to] = [Math.floor(unit.box.x / COLUMN), Math.floor(rightOf(unit.box) / COLUMN)];
    const [first] = unit.members;
    if (first) {
      const allowed = tolerancePx(first);
      const before = unit.line && lastOnLine.get(unit.line);
      const above = [...new Set(skyline.slice(Math.max(0, from - 2), to + 3))].filter((other) => other !== undefined);
      const aligned = marginsOf(unit).map((margin) => lastAtMargin.get(margin));
      const neighbours = [before, ...above, ...recent.filter(({ box }) => bottomOf(box) > unit.box.y - NEARBY)].filter(
        (other) => other !== undefined,
      );
      const alike = [...neighbours, ...aligned.filter((other) => other !== undefined)];
      inherit(unit, { x: alike, y: neighbours }, nearestAbove(unit, above) ?? recent[0], allowed);
      const isOff = Math.abs(unit.offset.x) > allowed.x || Math.abs(unit.offset.y) > allowed.y;
      const torn =
        before && unit.line && !unit.isRewrapped && !before.isRewrapped
          ? tearBetween(before, unit) / unit.line.size
          : 0;
      for (const { faults } of torn ? (before?.members ?? []) : [])
        faults.torn ||= Math.max(0, torn - 2) / (before?.members.length ?? 1) ** 2;
      if (unit.line) lastOnLine.set(unit.line, unit);
      const weight = unit.members.reduce((sum, member) => sum + member.weight, 0);
      const carried = isOff ? carriedBy(unit, weight, px) : 0;
      for (const member of unit.members) {
        member.faults.carried = carried;
        member.offset = unit.offset;
        member.own = unit.own;
        member.cause = unit.cause?.members[0];
        member.faults.shift = isOff ? px * Math.hypot(unit.offset.x, unit.offset.y) : 0;
        member.faults.own = px * errorOf(unit);
        member.faults.rewrapped = Number(unit.isRewrapped);
        member.faults.torn = Math.max(0, torn - 2) / unit.members.length ** 2;
      }
    }
    if (recent.unshift(unit) > RECENT) recent.pop();
    if (unit.box.width < 0.8 * stride) for (const margin of marginsOf(unit)) lastAtMargin.set(margin, unit);
    skyline.fill(unit, from, to + 1);
  }
  measureLineGaps(matching, units);
}

function unitOf({ original, candidate }: Matching, members: Paired[]): Unit {
  const [first, last] = [members[0].pair, members[members.length - 1].pair];
  const box = members.map((member) => member.original).reduce(union);
  const found = members.map((member) => member.candidate).reduce(union);
  const end = { x: rightOf(found) - rightOf(box), y: bottomOf(found) - bottomOf(box) };
  const unit: Unit = {
    box,
    members,
    offset: first.offset,
    end,
    own: IN_PLACE.offset,
    upstreamWeight: { x: 0, y: 0 },
    chainWeight: { x: 0, y: 0 },
    isRewrapped: false,
  };
  if (first.view || first.fills) {
    const { x, y } = first.offset;
    unit.offset = {
      x: slightest(found.x - box.x, x, end.x),
      y: slightest(found.y - box.y, y, first.fills ? end.y : y),
    };
  }
  if (!first.spans || !first.profiles || !last.spans || !last.profiles) return unit;

  const left = first.profiles.candidate.left - first.profiles.original.left;
  const right = last.profiles.candidate.right - last.profiles.original.right;
  const weight = members.reduce((sum, member) => sum + member.weight, 0);
  const down = members.reduce((sum, member) => sum + member.weight * member.pair.offset.y, 0) / weight;
  // Text that grows stays put at its start, its middle or its end, as it is aligned.
  const across = Math.abs(left - right) < 1.5 ? (left + right) / 2 : slightest(left, right, (left + right) / 2);
  unit.offset = { x: across, y: members[0].scale ? slightest(down, end.y, found.y - box.y) : down };
  if (first.kind !== 'word') return unit;
  const line = original.lineOf(first.spans.original.first);
  unit.line = line;
  if (!first.spans.candidate || !last.spans.candidate) return unit;
  const other = candidate.lineOf(first.spans.candidate.first);
  const starts = [first.spans.original.first === line.first, first.spans.candidate.first === other.first];
  const ends = [last.spans.original.last === line.last, last.spans.candidate.last === other.last];
  unit.other = other;
  const isBrokenOtherwise = starts[0] !== starts[1] || ends[0] !== ends[1];
  unit.isRewrapped =
    isBrokenOtherwise && (Math.abs(across) > line.size || Boolean(first.isSameText && first.isContinued));
  return unit;
}

/** A phrase that starts or ends a line on one side only has wrapped, if it stands with more of its paragraph. */
function markRewrapped({ candidate }: Matching, units: Unit[]): void {
  const { lines } = candidate.pieces;
  const keyOf = (block: number, line: Line | undefined): string => `${block} ${line?.first}`;
  const widths = new Map<string, number>();
  for (const { line, other, box } of units)
    if (line) widths.set(keyOf(line.block, other), (widths.get(keyOf(line.block, other)) ?? 0) + box.width);
  for (const unit of units) {
    const { line, other, box } = unit;
    if (!line || !other || !unit.isRewrapped) continue;
    const [own, ...beside] = [other, lines[other.above], lines[other.below]].map(
      (each) => widths.get(keyOf(line.block, each)) ?? 0,
    );
    const isInParagraph = Math.max(line.above, line.below, other.above, other.below) >= 0;
    const isWithMore =
      own > box.width ||
      unit.members.length > 1 ||
      unit.members[0].pair.isContinued ||
      Math.max(...beside) > 2 * box.width;
    unit.isRewrapped = isInParagraph && Boolean(isWithMore);
  }
}

/** What is right above may itself be out of place alone, so a unit pays for no more than its whole offset. */
const errorOf = ({ own, offset }: Pick<Unit, 'own' | 'offset'>): number =>
  Math.hypot(slightest(own.x, offset.x), slightest(own.y, offset.y));

/**
 * The position cost that a unit keeps though it only follows others. It falls to 0 as their weight grows, so a small
 * misplaced block pays as a whole.
 */
function carriedBy(unit: Unit, weight: number, px: number): number {
  const [across, down] = (['x', 'y'] as const).map((axis) => {
    const upstreamWeight = unit.upstreamWeight[axis];
    if (unit.offset[axis]) unit.chainWeight[axis] = weight + upstreamWeight;
    const own = Math.abs(slightest(unit.own[axis], unit.offset[axis]));
    const unpaid = upstreamWeight && !unit.isRewrapped ? Math.max(0, 1 - upstreamWeight / (FREE_BEHIND * weight)) : 0;
    return own + unpaid * (Math.abs(unit.offset[axis]) - own);
  });
  return Math.max(0, ownPrice(px * Math.hypot(across, down)) - ownPrice(px * errorOf(unit)));
}

/** Keys for its left end, middle and right end. What is aligned with it further down shares its sideways shift. */
const marginsOf = ({ box }: Unit): number[] =>
  [0, 1, 2].map((n) => 3 * Math.round((box.x + (n * box.width) / 2) / COLUMN) + n);

/** What ends last over a unit, or else what it lies on. */
function nearestAbove({ box }: Unit, above: Unit[]): Unit | undefined {
  const levelOf = (other: Unit): number => (bottomOf(other.box) <= box.y + 4 ? bottomOf(other.box) : other.box.y - 1);
  return above.reduce<Unit | undefined>((a, b) => (a && levelOf(a) >= levelOf(b) ? a : b), undefined);
}

/** On each axis, a unit that is as far off as a neighbour has no error of its own. Else that is against what is right above. */
function inherit(unit: Unit, neighbours: Record<'x' | 'y', Unit[]>, above: Unit | undefined, tolerancePx: Point): void {
  if (unit.isRewrapped) {
    const flow = neighbours.y.find(({ line }) => line?.block === unit.line?.block);
    unit.offset = { x: flow?.offset.x ?? 0, y: unit.offset.y };
    unit.cause = flow?.cause ?? unit;
    if (flow) {
      unit.upstreamWeight = flow.chainWeight;
      return;
    }
  }
  const own = { x: 0, y: 0 };
  let source: Unit | undefined;
  for (const axis of ['x', 'y'] as const) {
    const offset = unit.offset[axis];
    if (Math.abs(offset) <= tolerancePx[axis]) continue;
    const isNear = (inherited: number): boolean => Math.abs(offset - inherited) <= tolerancePx[axis];
    const counterpart =
      neighbours[axis].find(
        (other) => other.members.length && (isNear(other.offset[axis]) || isNear(other.end[axis])),
      ) ?? neighbours[axis].find((other) => other.source && isNear(other.offset[axis] - other.own[axis]))?.source;
    source = counterpart ?? above;
    unit.upstreamWeight[axis] = source?.chainWeight[axis] ?? 0;
    if (counterpart) continue;
    const isUnder = above && bottomOf(above.box) <= unit.box.y + 4;
    const inherited = above ? [above.offset[axis], ...(isUnder ? [above.end[axis]] : [])] : [0];
    own[axis] = slightest(...inherited.map((each) => offset - each), axis === 'x' ? offset : Infinity);
  }
  unit.source = source;
  // A block that moved on its own moved on both axes.
  const isOwn = (axis: 'x' | 'y'): boolean =>
    !own[axis] && Math.abs(unit.offset[axis]) > 0.75 && Math.abs(unit.offset[axis]) <= tolerancePx[axis];
  if (own.x && isOwn('y')) own.y = unit.offset.y;
  else if (own.y && isOwn('x')) own.x = unit.offset.x;
  unit.own = own;
  if (own.x || own.y) unit.cause = unit;
  else if (source) unit.cause = source.cause ?? source;
}

/** How far a phrase is from where the one before it on the original's line leaves off. */
function tearBetween(before: Unit, unit: Unit): number {
  const [last, next] = [before.members[before.members.length - 1], unit.members[0]];
  if (next.pair.isContinued || last.pair.isContinued) return 0;
  const gap = next.original.x - rightOf(last.original);
  const across = Math.abs(next.candidate.x - rightOf(last.candidate) - gap) - gap;
  return Math.hypot(Math.max(0, across), next.pair.offset.y - last.pair.offset.y);
}

/** Compares the distance between a paragraph's lines on both sides, wherever they break. */
function measureLineGaps({ original, candidate }: Matching, units: Unit[]): void {
  const pitchOf = ({ pieces }: MatchSide, line: Line): number =>
    line.baseline - (pieces.lines[line.above]?.baseline ?? Number.NaN);
  const blocks = new Map<number, Unit[]>();
  for (const unit of units)
    if (unit.line && !blocks.get(unit.line.block)?.push(unit)) blocks.set(unit.line.block, [unit]);
  for (const block of blocks.values()) {
    const pitches = new Map<Line, { wanted: number; gap: number }>();
    for (const { line, members } of block) {
      const span = members[0].pair.spans?.candidate;
      if (!line || !span) continue;
      const wanted = pitchOf(original, line);
      const gap = pitchOf(candidate, candidate.lineOf(span.first)) - wanted;
      if (Number.isFinite(gap)) pitches.set(line, { wanted, gap });
    }
    // Baselines are rounded to whole pixels, and a few of the steps are gaps between paragraphs.
    const usual = median([...pitches.values()].map(({ gap }) => gap));
    const steps = [...pitches.values()].filter(({ gap }) => Math.abs(gap - usual) <= 1);
    const total = steps.reduce((sum, { gap }) => sum + gap, 0);
    if (steps.length < 2 || steps.length < 0.6 * pitches.size || Math.abs(total) < Math.max(2.5, 0.3 * steps.length))
      continue;
    const length = steps.reduce((sum, { wanted }) => sum + wanted, 0);
    for (const member of block.flatMap(({ members }) => members)) {
      member.lineGap = total / steps.length;
      member.faults.leading = Math.abs(Math.log(1 + total / length));
    }
  }
}
