// Searches the other side's pixels for the pieces that matched none of its pieces.

import { areaOf, grown, shareInside, shifted, union } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { Canvas } from '../pixels/canvas.js';
import { hasOtherInkInBox } from '../pixels/lone.js';
import type { Rule, Span } from '../segment/pieces.js';
import { type Fit, Outline } from './outline.js';
import { type Anchor, IN_PLACE, type Matching, type MatchSide, type PiecePair } from './pairs.js';
import { pairOnPhoto } from './photo-words.js';
import { rulePair } from './rules.js';

/** The share of its edges that must be there: of a small piece, of text on other ink, and of a large shape. */
const SUPPORT = { exact: 0.92, small: 0.85, overlaid: 0.74, covered: 0.45, large: 0.4, rule: 0.55 };
/** How far from each expected place a piece is looked for, and how far where it has that many edge points. */
const RADIUS = { near: 3, far: 40, points: 60 };
/** From this size up, a shape has room between its edges, so that no other passes for it. */
export const LARGE = 40;
/** Ink profiles this close are the same letters. */
const ALIKE = 0.2;

/** Pairs the original's leftovers that the candidate's pixels show, and takes the candidate's that the original's do. */
export function findLeftovers(matching: Matching): void {
  for (const matchSide of [matching.original, matching.candidate]) {
    for (const words of phrasesOf(matchSide)) {
      // Words together are found where one alone would prove nothing.
      const phrase =
        words.length > 1 && find(matching, matchSide, matchSide.span(words[0].first, words[words.length - 1].last));
      for (const span of words) {
        const fit = find(matching, matchSide, span, phrase ? phrase.offset : undefined);
        if (fit) keep(matching, matchSide, span, fit);
        if (matchSide !== matching.original || !matchSide.isLettering(span)) continue;
        for (const step of [findRepainted, findCovered]) if (matchSide.isFree(span)) step(matching, span);
      }
    }
  }
}

/** Free spans that follow each other on a line. */
function phrasesOf(matchSide: MatchSide): Span[][] {
  const phrases: Span[][] = [];
  for (const span of matchSide.freeSpans()) {
    const last = phrases.at(-1);
    const goesOn = last?.at(-1)?.last === span.first - 1 && matchSide.lineOf(span.first).first < span.first;
    if (goesOn && span.x - last[0].x < 600) last.push(span);
    else phrases.push([span]);
  }
  return phrases;
}

function find(matching: Matching, matchSide: MatchSide, span: Span, known?: Point): Fit | undefined {
  const other = matching.otherThan(matchSide);
  const around = matching.offsetsFrom(matchSide, span);
  const [nearest] = around;
  const offsets = around.filter((by) => matching.hasEdgesIn(other, shifted(span, by)));
  const isAvailable = ({ first }: Span): boolean => !other.matchedBy[first] || isInexact(other.matchedBy[first]);
  const mayBeFar = other.pieces.wordGrid.near(shifted(span, nearest), RADIUS.far).some(isAvailable);
  if (!known && !offsets.length && !mayBeFar) return undefined;
  const outline = outlineOf(matching, matchSide, span);
  const isText = matchSide.isLettering(span);
  const isLarge = !isText && Math.max(span.width, span.height) >= LARGE;
  const least = isLarge ? SUPPORT.large : isText && outline.count >= RADIUS.points ? SUPPORT.overlaid : SUPPORT.small;
  const isKnown = matchSide.labelsOf(span).length > 0;
  const isOpen = (offset: Point): boolean => {
    const claims = other.glyphsUnder(shifted(span, offset)).map((id) => other.matchedBy[id]);
    // Text may lie on other text, but the same ink is not two pieces.
    return claims.every(
      (claim) =>
        !claim ||
        isSameMove(matching, matchSide, claim, offset) ||
        // A picture takes whatever stands on it unmatched, also a word that was cut out badly.
        (isKnown && 'view' in claim) ||
        (isText && matchSide === matching.original && isInexact(claim)),
    );
  };
  const near = { x: RADIUS.near, y: RADIUS.near };
  if (known) return outline.search(known, { x: 1, y: 1 }, least - 0.1);
  const fits = offsets.flatMap((offset) => outline.search(offset, near, least, isLarge ? undefined : isOpen) ?? []);
  const best = fits.reduce<Fit | undefined>((a, b) => (b.support > (a?.support ?? 0) + 0.05 ? b : a), undefined);
  if (!mayBeFar || outline.count < RADIUS.points || (best && best.support > 0.8)) return best;
  const far = { x: RADIUS.far, y: RADIUS.far };
  return outline.search(nearest, far, isText ? least + 0.04 : SUPPORT.small, isOpen) ?? best;
}

/** A shape's own edges, without what it holds and the straight lines that cross it. */
export function outlineOf({ canvas }: Matching, matchSide: MatchSide, span: Span): Outline {
  const key = `${span.first} ${span.last}`;
  if (!matchSide.outlines.has(key)) matchSide.outlines.set(key, readOutline(canvas, matchSide, span));
  return matchSide.outlines.get(key) as Outline;
}

function readOutline(canvas: Canvas, matchSide: MatchSide, span: Span): Outline {
  if (Math.max(span.width, span.height) < LARGE || matchSide.isLettering(span))
    return new Outline(canvas, matchSide.side, span, [], matchSide.lineOf(span.first).isOnPicture);
  const { wordGrid, pictures } = matchSide.pieces;
  const held = [
    ...wordGrid
      .near(span)
      .filter((word) => (word.last < span.first || word.first > span.last) && 2 * areaOf(word) < areaOf(span)),
    ...matchSide.rules.near(span),
    ...pictures.filter((picture) => picture.weight && shareInside(picture, span) > 0.9),
  ];
  return new Outline(
    canvas,
    matchSide.side,
    span,
    held.map((box) => grown(box, 2)),
  );
}

const isInexact = (claim: Anchor): boolean => claim !== IN_PLACE && ((claim as PiecePair).distance ?? 1) > 0.12;

function isSameMove({ original }: Matching, matchSide: MatchSide, claim: Anchor, offset: Point): boolean {
  const sign = matchSide === original ? 1 : -1;
  return Math.max(Math.abs(sign * offset.x - claim.offset.x), Math.abs(sign * offset.y - claim.offset.y)) <= 6;
}

function keep(matching: Matching, matchSide: MatchSide, span: Span, { offset, support }: Fit): void {
  const other = matching.otherThan(matchSide);
  const place = shifted(span, offset);
  // Two words from the sources would have been aligned if they were the same.
  if (
    matchSide.labelsOf(span).length &&
    other.glyphsUnder(place).some((id) => other.pieces.glyphs[id].label >= 0 && !other.matchedBy[id])
  )
    return;
  const { isOnPicture } = matchSide.lineOf(span.first);
  const [profile, found] = [matchSide.profile(span), matching.profiler.read(other.side, place, { isOnPicture })];
  // Among the very same pixels, a photo is not what makes two profiles differ.
  const isAlike =
    matching.profiler.distance(profile, found) < ALIKE ||
    (isOnPicture && !offset.x && !offset.y && hasOtherInkInBox(matching.canvas, span, profile.peak));
  const isText = matchSide.isLettering(span);
  // Other letters have many of a word's edges too. They do not have more ink than it.
  const isOverlaid = isText && !isAlike && !isOnPicture && found.amount > 1.2 * profile.amount;
  if (isText && !isAlike && !isOverlaid && support < SUPPORT.small) return;
  if (matchSide === matching.candidate) {
    const free = other
      .freeSpans(other.pieces.wordGrid.near(place))
      .filter((each) => Math.max(shareInside(each, grown(place, 2)), shareInside(place, each)) > 0.6);
    // Two small pieces in one place are left to `matchReplacements`.
    const isSmall = (each: Span): boolean => Math.max(each.width, each.height) < LARGE / 2;
    // A piece that has lost its border or its shading is in the original's edges, though these are not all in its own.
    const pair =
      free.length === 1 &&
      Math.min(shareInside(free[0], grown(place, 2)), shareInside(place, grown(free[0], 2))) > 0.8 &&
      matching.pairOf(free[0], span);
    if (pair && found.amount < 1.7 * profile.amount)
      matching.add({ ...pair, distance: Math.min(pair.distance, isText ? ALIKE : ALIKE / 2) }, false);
    else if (!free.length || (!isText && !(isSmall(span) && free.some(isSmall)))) {
      const onPhoto = pairOnPhoto(matching, span, found);
      if (onPhoto) matching.add(onPhoto, false);
      matchSide.take(span, onPhoto ?? { original: place, candidate: span, offset: { x: -offset.x, y: -offset.y } });
      if (!isText) matching.candidateShapes.push({ span, place });
    }
    return;
  }
  const pair = matching.pairOf(span, undefined, found);
  if (!isAlike)
    Object.assign(pair, {
      offset,
      scale: { width: 1, height: 1 },
      distance: 1 - support,
      profiles: undefined,
      isOverlaid,
    });
  matching.add(pair, false);
  if (isText ? !isOverlaid : isAlike && Math.max(span.width, span.height) < LARGE) other.takeUnder(place, pair);
}

/** On a photo, text in another colour may have none of its edges. */
function findRepainted(matching: Matching, span: Span): void {
  const { original, candidate } = matching;
  if (!original.lineOf(span.first).isOnPicture) return;
  const [{ x, y }] = matching.offsetsNear(span);
  const offset = { x: Math.round(x), y: Math.round(y) };
  if (!matching.hasEdgesIn(candidate, shifted(span, offset))) return;
  const fills = outlineOf(matching, original, span).repaintAt(offset, original.profile(span).luma > 0);
  if (!fills) return;
  const pair = {
    ...matching.pairOf(span, undefined, original.profile(span)),
    candidate: shifted(span, offset),
    offset,
    profiles: undefined,
    fills,
  };
  matching.add(pair, false);
  candidate.takeUnder(pair.candidate, pair);
}

/** Few of a word's edges show under one that moved onto it. That one has all of its own, and more ink than it should. */
function findCovered(matching: Matching, span: Span): void {
  const { canvas, original } = matching;
  const { offset } = IN_PLACE;
  const near = { x: 1, y: 1 };
  const matchOf = (glyph: number): Partial<PiecePair> | undefined => original.matchedBy[glyph];
  const cover = original.pieces.wordGrid
    .near(span, RADIUS.far, 3 * span.height)
    .map(({ first }) => matchOf(first))
    .find((pair): pair is PiecePair => {
      if (
        !pair?.spans ||
        shareInside(span, pair.candidate as Box) < 0.3 ||
        isSameMove(matching, original, pair as PiecePair, offset)
      )
        return false;
      if (matchOf(original.lineOf(pair.spans.original.first).first)?.isOverlaid) return true;
      const hasMoreInk = pair.profiles && pair.profiles.candidate.amount > 1.15 * pair.profiles.original.amount;
      return Boolean(
        hasMoreInk &&
          new Outline(canvas, original.side, pair.spans.original).search(pair.offset as Point, near, SUPPORT.exact),
      );
    });
  if (!cover || !outlineOf(matching, original, span).search(offset, near, SUPPORT.covered)) return;
  const overlaid = { scale: { width: 1, height: 1 }, distance: 0, profiles: undefined, isOverlaid: true };
  Object.assign(cover, overlaid);
  matching.candidate.takeUnder(grown(union(cover.candidate, span), 2 * span.height, 0), cover);
  matching.add(
    { ...matching.pairOf(span, undefined, original.profile(span)), ...overlaid, candidate: span, offset },
    false,
  );
}

/** The same for the rules that are left on each side. Those that are in no pixels are lost or added. */
export function findRules(matching: Matching, rules: [Rule[], Rule[]]): void {
  const { canvas, original, candidate } = matching;
  for (const [matchSide, name] of [
    [original, 'candidate'],
    [candidate, 'original'],
  ] as const) {
    const taken = Grid.of(matching.pairs.flatMap((pair) => (pair.rules ? [{ ...pair[name], pair }] : [])));
    for (const rule of rules[matchSide === original ? 0 : 1]) {
      const outline = new Outline(canvas, matchSide.side, rule.isUpright ? grown(rule, 1, -2) : grown(rule, -2, 1));
      const axis = rule.isUpright ? 'x' : 'y';
      const isOpen = (offset: Point): boolean =>
        taken
          .near(shifted(rule, offset))
          .filter((owner) => shareInside(shifted(rule, offset), grown(owner, 2)) > 0.7)
          .every(({ pair }) => Math.abs(offset[axis] - (matchSide === original ? 1 : -1) * pair.offset[axis]) <= 6);
      // The feet of letters are much like an underline.
      const least =
        !rule.isUpright &&
        matchSide.pieces.wordGrid
          .near(rule, 0, 3)
          .some(({ first }) => shareInside(rule, grown(matchSide.lineOf(first), 4)) > 0.9)
          ? SUPPORT.small
          : SUPPORT.rule;
      const radius = { x: 0, y: 0, [axis]: RADIUS.near };
      const fit = matching
        .offsetsFrom(matchSide, rule)
        .map((offset) => outline.search(offset, radius, least, isOpen))
        .find(Boolean);
      if (fit && matchSide === original) matching.add(rulePair(rule, shifted(rule, fit.offset)), false);
      if (fit || matchSide.loseWithPicture(rule, rule.weight) || rule.isOnPicture) continue;
      const kind = rule.stroke === undefined ? 'panel' : 'rule';
      matchSide.singles.push({ kind, box: rule, weight: rule.weight, frame: rule.frame, colour: rule.stroke, rule });
    }
  }
}
