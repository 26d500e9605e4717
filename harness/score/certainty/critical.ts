// Marks critical defects: the sure findings that a reader would call wrong, however little of the score they are.

import {
  areaOf,
  bottomOf,
  centreOf,
  distanceBetween,
  grown,
  intersection,
  rightOf,
  shareInside,
  shifted,
} from '../../model/boxes.js';
import type { CriticalKind } from '../../model/defects.js';
import type { Box, Point } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import { CRITICAL, totalOf } from '../cost.js';
import { outlineOf } from '../match/leftovers.js';
import { IN_PLACE, type Matching, type MatchSide } from '../match/pairs.js';
import { labelsOf, type PieceFinding } from '../measure/findings.js';
import { markOf } from '../measure/marks.js';
import { colourDistance, tintDistance } from '../pixels/colours.js';
import { contrastOf } from '../segment/rules.js';
import { findBars } from './bars.js';
import { hasWrapped } from './wraps.js';

/** With this share of its edges in its place, a piece has not left it. */
const STILL_THERE = 0.92;
/** In pixels. A narrower patch of ground may be what a box has left by moving. */
const BROAD = 24;

export function markCritical(matching: Matching, findings: PieceFinding[]): void {
  const sure = findings.filter(({ isSure, isForgiven }) => isSure && !isForgiven);
  const places = new Places(matching, findings);
  for (const finding of sure.filter(({ cost }) => totalOf(cost) > 0)) {
    const matchSide = finding.original ? matching.original : matching.candidate;
    finding.defect =
      finding.original && finding.candidate
        ? defectOfPair(finding, places)
        : defectOfSingle(matchSide, finding, places);
  }
  for (const finding of findBars(matching, sure)) finding.defect ??= 'changed';
  markSwappedColours(sure);
  places.markDisplaced();
}

function defectOfSingle(matchSide: MatchSide, finding: PieceFinding, places: Places): CriticalKind | undefined {
  const { single, kind, weight } = finding;
  const plain = finding.original ? 'lost' : 'added';
  if (finding.isHidden) return 'changed';
  if (!single || kind === 'picture') return weight >= CRITICAL.weight ? plain : undefined;
  const { rule, span, box } = single;
  const contrast = rule ? contrastOf(rule) : span ? matchSide.profile(span).peak : Infinity;
  const isKnown = labelsOf(matchSide, finding).length > 0;
  if (!isKnown && contrast < (rule?.stroke === undefined ? CRITICAL.contrast : CRITICAL.lineContrast)) return undefined;
  finding.mark = markOf(matchSide, finding);
  if (finding.mark) return 'mark';
  const isSpeck = Math.max(box.width, box.height) < 12 && matchSide.pictures.near(box).length > 0;
  if (!isKnown && (weight < CRITICAL.weight || isSpeck)) return undefined;
  // The fill or border of a box whose content is there is a matter of style, and so is its corner.
  const outline = rule
    ? rule.stroke === undefined
      ? matchSide.pieces.frames[rule.frame]
      : undefined
    : box.height < 48
      ? box
      : undefined;
  if (kind !== 'word' && places.holdsContent(matchSide, outline)) return undefined;
  return kind === 'panel' && !rule && Math.min(box.width, box.height) < 32 ? undefined : plain;
}

function defectOfPair(finding: PieceFinding, places: Places): CriticalKind | undefined {
  const { kind, faults, colours, picture, mark, cells } = finding;
  const isSpeck = kind !== 'word' && Math.max(finding.original?.width ?? 0, finding.original?.height ?? 0) < 9;
  if (finding.pair?.isSameText && faults.garbled > CRITICAL.garbled) return 'changed';
  if (faults.garbled === 1 && kind !== 'picture') return isSpeck ? undefined : kind === 'word' ? 'wording' : 'changed';
  if (mark) return 'mark';
  if (kind === 'picture')
    return (picture && (picture !== 'recropped' || (faults.recropped > CRITICAL.crop && !faults.size))) ||
      faults.colour > CRITICAL.tone
      ? 'changed'
      : undefined;
  if (
    !faults.colour ||
    (cells && places.isDisturbed(finding.original as Box)) ||
    colours?.original === undefined ||
    colours.candidate === undefined
  )
    return undefined;
  // Thin strokes never reach their colour, and an ink profile that fits badly may have taken the background for the
  // ink.
  const { pair, original } = finding;
  const isThin =
    kind === 'rule' || (kind === 'panel' && !pair?.fills) || Math.min(original?.width ?? 0, original?.height ?? 0) <= 4;
  if (isSpeck && !pair?.fills) return undefined;
  if (pair?.profiles && !pair.isSameText && pair.distance > 0.12) return undefined;
  const isOther =
    tintDistance(colours.original, colours.candidate) > (isThin ? 1.7 : 1) * CRITICAL.tint ||
    (!isThin && colourDistance(colours.original, colours.candidate) > CRITICAL.levels);
  return isOther ? 'changed' : undefined;
}

function markSwappedColours(findings: PieceFinding[]): void {
  const recoloured = findings
    .filter(({ defect, faults, kind }) => defect === 'changed' && faults.colour && kind !== 'picture')
    .slice(0, 200);
  const isNear = (a = 0, b = 0): boolean => colourDistance(a, b) < 24;
  const swaps = ({ colours: a, original }: PieceFinding, { colours: b, ...other }: PieceFinding): boolean =>
    isNear(a?.original, b?.candidate) &&
    isNear(a?.candidate, b?.original) &&
    !areaOf(intersection(original as Box, other.original as Box));
  for (const finding of recoloured)
    if (recoloured.some((other) => other.kind === finding.kind && swaps(finding, other))) finding.defect = 'swapped';
}

interface Placed {
  box: Box;
  offset: Point;
  finding?: PieceFinding;
}

interface Displaced extends Placed {
  finding: PieceFinding;
  /** Its neighbours' offset. */
  usualOffset: Point;
}

/** Where each piece of content went. It tells one displaced piece from a whole page that shifted. */
class Places {
  private readonly all: Placed[];
  private readonly grid = new Grid<Placed>();
  private readonly disturbed = new Grid<PieceFinding>();

  constructor(
    private readonly matching: Matching,
    findings: PieceFinding[],
  ) {
    const { original } = matching;
    const isContent = ({ pair, faults, kind, isSure, weight }: PieceFinding): unknown =>
      pair && isSure && weight >= CRITICAL.weight && !faults.garbled && kind !== 'rule' && kind !== 'panel';
    this.all = findings
      .filter(isContent)
      .map((finding) => ({ box: finding.original as Box, offset: finding.pair?.offset as Point, finding }));
    for (const finding of findings) {
      const { faults, cells, isSure, kind } = finding;
      const isDisturbed =
        faults.own ||
        faults.carried ||
        (faults.size && kind !== 'word') ||
        !isSure ||
        !finding.original ||
        !finding.candidate;
      for (const box of cells || !isDisturbed ? [] : [finding.original, finding.candidate])
        if (box) this.disturbed.add(finding, box);
    }
    const still = original.pieces.words.filter((word) => original.matchedBy[word.first] === IN_PLACE);
    for (const placed of [...this.all, ...still.map((box) => ({ box, offset: IN_PLACE.offset }))])
      this.grid.add(placed, placed.box);
  }

  /**
   * Whether something near a patch of ground moved or went, which may have left it that colour. The edges of a broad
   * patch, on the side that has it, are the patch itself, unless they are a lost or added box already.
   */
  isDisturbed(box: Box): boolean {
    const isBroad = Math.min(box.width, box.height) >= BROAD;
    const isOwnEdge = ({ original, candidate, defect }: PieceFinding): boolean => {
      const { width, height } = (original ?? candidate) as Box;
      return isBroad && !defect && !(original && candidate) && Math.min(width, height) <= 3;
    };
    return !this.disturbed.near(box, 10).every(isOwnEdge);
  }

  holdsContent(matchSide: MatchSide, box: Box | undefined): boolean {
    return Boolean(
      box &&
        matchSide.pieces.wordGrid
          .near(box)
          .some((word) => word !== box && matchSide.matchedBy[word.first] && shareInside(word, grown(box, 1)) === 1),
    );
  }

  /** A piece that left its neighbours is displaced, or swapped if another such piece has taken its place. */
  markDisplaced(): void {
    const allDisplaced = this.all.flatMap((placed): Displaced[] => {
      const finding = placed.finding as PieceFinding;
      const { faults } = finding;
      // Text of another size wraps otherwise, and takes other words' places by chance.
      const mayBeDisplaced = faults.rewrapped ? !faults.size : faults.own || faults.carried || faults.torn;
      const usualOffset = mayBeDisplaced && this.usualOffsetOf(placed);
      return usualOffset && !this.showsAt(finding, usualOffset) ? [{ ...placed, finding, usualOffset }] : [];
    });
    const arrivals = Grid.of(allDisplaced.map((displaced) => ({ ...(displaced.finding.candidate as Box), displaced })));
    const isSame = (a: Point, b: Point): boolean => Math.hypot(a.x - b.x, a.y - b.y) < 8;
    const takes = (arrival: Box, place: Box): boolean =>
      Math.max(shareInside(arrival, place), shareInside(place, arrival)) > 0.5;
    for (const { finding, box, offset, usualOffset } of allDisplaced) {
      const place = shifted(box, usualOffset);
      // Where lines wrap otherwise, words take each other's places too, but not both ways.
      const isSwap = ({ finding: other, ...from }: Displaced): boolean =>
        other !== finding &&
        this.differ(finding, other) &&
        (takes(finding.candidate as Box, shifted(from.box, from.usualOffset)) ||
          (this.standsAlone(finding) && this.standsAlone(other) && !isSame(offset, from.offset)));
      const isTaken = arrivals.near(place).some((arrival) => takes(arrival, place) && isSwap(arrival.displaced));
      const away = this.matching.canvas.unit * Math.hypot(offset.x - usualOffset.x, offset.y - usualOffset.y);
      finding.away = { x: offset.x - usualOffset.x, y: offset.y - usualOffset.y };
      if (isTaken) finding.defect = 'swapped';
      else if (
        away > CRITICAL.distance &&
        !finding.faults.rewrapped &&
        !finding.faults.size &&
        !this.isRealigned(finding) &&
        !hasWrapped(this.matching, finding)
      )
        finding.defect ??= 'displaced';
    }
  }

  /** The offset that a piece's neighbours on all sides agree on, if it is not its own. */
  private usualOffsetOf({ box, offset }: Placed): Point | undefined {
    const isSame = (a: Point, b: Point): boolean =>
      Math.abs(a.x - b.x) <= 6 + 0.5 * Math.min(40, box.height) && Math.abs(a.y - b.y) <= 4;
    let near: Placed[] = [];
    let others: Placed[] = [];
    for (const reach of [100, 400]) {
      near = this.grid.near(box, 2 * reach, reach).filter((other) => other.box !== box);
      others = near.filter((other) => !isSame(other.offset, offset));
      if (others.length > 2) break;
    }
    if (others.length < Math.max(3, 0.5 * near.length)) return undefined;
    others.sort((a, b) => distanceBetween(a.box, box) - distanceBetween(b.box, box));
    const stayers = others
      .slice(0, 6)
      .map((each) => others.filter((other) => isSame(other.offset, each.offset)))
      .reduce((a, b) => (b.length > a.length ? b : a), []);
    if (stayers.length < 3 || stayers.length < 0.5 * near.length) return undefined;
    const [usualOffset] = stayers;
    if (
      Math.abs(offset.x - usualOffset.offset.x) < 0.6 * box.width &&
      Math.abs(offset.y - usualOffset.offset.y) < 0.6 * box.height &&
      Math.hypot(offset.x - usualOffset.offset.x, offset.y - usualOffset.offset.y) < CRITICAL.distance
    )
      return undefined;
    // What a gap pushes down goes with all that follows it.
    const follows = ({ box: other }: Placed): boolean =>
      other.y >= bottomOf(box) - 2 || (bottomOf(other) > box.y && other.x > rightOf(box));
    const isLast = !near.some(follows) && Math.abs(offset.x - usualOffset.offset.x) > CRITICAL.distance;
    return isLast || stayers.some(follows) ? usualOffset.offset : undefined;
  }

  /** Whether a piece still shows in its place, so that it was only paired with its like elsewhere. */
  private showsAt({ pair }: PieceFinding, usualOffset: Point): boolean {
    const { matching } = this;
    const span = !pair?.isSameText && pair?.spans?.original;
    return Boolean(
      span && outlineOf(matching, matching.original, span).search(usualOffset, { x: 1, y: 1 }, STILL_THERE),
    );
  }

  /** Whether text only slid along its line, to or from the middle of its page or box. */
  private isRealigned({ kind, pair, away }: PieceFinding): boolean {
    const { canvas, original, candidate } = this.matching;
    if (kind !== 'word' || Math.abs(away?.y ?? 0) > 4) return false;
    return [original, candidate].some((matchSide) => {
      const span = pair?.spans?.[matchSide.name];
      const line = span && matchSide.lineOf(span.first);
      const holders = [canvas.areaOf(matchSide.side), ...matchSide.pieces.frames, ...matchSide.pieces.boxes];
      return (
        line && holders.some((box) => shareInside(line, box) === 1 && Math.abs(centreOf(box).x - centreOf(line).x) < 4)
      );
    });
  }

  private standsAlone({ pair }: PieceFinding): boolean {
    const span = pair?.spans?.original;
    return !span || this.matching.original.lineOf(span.first).width < 2 * span.width;
  }

  private differ(a: PieceFinding, b: PieceFinding): boolean {
    const { original, profiler } = this.matching;
    const [first, second] = [a, b].map((finding) => labelsOf(original, finding)[0]?.word.key);
    if (first && second) return first !== second;
    return (
      !a.pair?.profiles ||
      !b.pair?.profiles ||
      profiler.distance(a.pair.profiles.original, b.pair.profiles.original) > 0.02
    );
  }
}
