// Matches pictures as wholes, by their pixels. Piece by piece, a photo or a logo is cut differently at each size.

import {
  areaOf,
  centreOf,
  distanceBetween,
  grown,
  intersection,
  mapped,
  shareInside,
  shifted,
  union,
  whole,
} from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { PictureChange } from '../../model/regions.js';
import type { CellDiff } from '../pixels/cell-diff.js';
import { clustersOf } from '../segment/components.js';
import type { Picture } from '../segment/pieces.js';
import { LARGE, outlineOf } from './leftovers.js';
import { Outline } from './outline.js';
import { IN_PLACE, type Matching, type MatchSide, type PiecePair } from './pairs.js';
import { type Found, PictureSample } from './picture-sample.js';

/** From here on, it is another picture. Where there are more ways to fit, as with a crop, it must be far closer. */
const [UNLIKE, CLOSE] = [0.5, 0.15];
/** Two crops of a picture that share less than this are told apart. */
const SAME_CROP = 0.92;

/** Where a picture is on the other side: its frame, and where all of it would lie. */
interface Counterpart extends Found {
  frame: Box;
  change?: PictureChange;
}

export function matchPictures(matching: Matching, cellDiff: CellDiff): void {
  const { original, candidate } = matching;
  const open = new Map([original, candidate].map((matchSide) => [matchSide, figuresOf(matching, matchSide, cellDiff)]));
  const grids = new Map([...open].map(([matchSide, figures]) => [matchSide, Grid.of(figures)]));
  const all = [...open].flatMap(([matchSide, figures]) => figures.map((figure) => ({ matchSide, figure })));
  // Only something on it may differ.
  const isUnchanged = (matchSide: MatchSide, figure: Picture): boolean =>
    figure.weight > 0 && !cellDiff.isWrongAllOver(figure) && !isBare(matchSide, figure);
  // The candidate may be cut up only around what differs, which then seems to be all of its photo.
  const isInPlace = (matchSide: MatchSide, figure: Picture): boolean =>
    isUnchanged(matchSide, figure) ||
    (matchSide === candidate &&
      (grids.get(original) as Grid<Picture>)
        .near(figure)
        .some((each) => overlapOf(each, figure) > 0.7 && isUnchanged(original, each)));
  // What a source knows goes first, and the original before the candidate.
  const rank = ({ known, weight }: Picture): number =>
    known === 'picture' || known === 'drawing' ? 2 : Number(Boolean(known || weight));
  all.sort(({ figure: a }, { figure: b }) => rank(b) - rank(a));
  for (const { matchSide, figure } of all) {
    const other = matching.otherThan(matchSide);
    const offered = grids.get(other) as Grid<Picture>;
    if (matchSide.wholes.has(figure)) continue;
    if (isInPlace(matchSide, figure)) {
      if (matchSide === original) addWhole(matching, figure, figure, { box: figure, distance: 0, frame: figure });
      continue;
    }
    const offsets = matching.offsetsFrom(matchSide, figure);
    const expected = shifted(figure, offsets[0]);
    const others = offered
      .near(expected, matching.canvas.stride, figure.weight || figure.known ? 2000 : 200)
      .filter((each) => !other.wholes.has(each));
    if (!figure.weight && !figure.known && !others.length) continue;
    const found = counterpartOf(new PictureSample(matching.canvas, matchSide, figure), figure, offsets, others, {
      isAlone: isBare(matchSide, figure),
      isOff: figure.known === 'picture' && cellDiff.wrongShareOf(figure) > 0.5,
      isFilled: !other.pieces.knowsGraphics && hasFreeInk(other, expected),
    });
    const isFar = found && !figure.weight && !figure.known && distanceBetween(found.frame, expected) > LARGE;
    if (found && !isFar && !isCopy(matching, matchSide, figure, found)) {
      if (matchSide === original) addWhole(matching, figure, found.frame, found);
      else addWhole(matching, found.frame, figure, { ...found, box: mapped(found.frame, found.box, figure) });
    } else if (figure.weight) {
      matchSide.singles.push({ kind: 'picture', box: figure, weight: figure.weight, frame: -1 });
    }
  }
}

/** What may differ of a side's pictures, and its artwork that nothing has matched. The smallest come first, as they lie on top. */
function figuresOf({ canvas, inPlace }: Matching, matchSide: MatchSide, cellDiff: CellDiff): Picture[] {
  const { pictures, wordGrid } = matchSide.pieces;
  const isOpen = (picture: Picture): boolean =>
    cellDiff.isWrongIn(picture) &&
    (isPhoto(picture) ||
      matchSide.freeSpans(wordGrid.near(picture)).length > 0 ||
      matchSide.rules.near(picture).length > 0);
  for (const picture of pictures)
    if (picture.weight && !isOpen(picture) && matchSide.name === 'original') inPlace.push(picture);
  const cells = new Uint8Array(canvas.cellCount);
  for (const span of matchSide.freeSpans())
    if (
      !matchSide.isLettering(span) &&
      !matchSide.pictures.near(span).some((picture) => shareInside(span, picture) > 0.8)
    )
      canvas.fillCells(cells, span, 1);
  const inked: number[] = [];
  for (let cell = cells.indexOf(1); cell >= 0; cell = cells.indexOf(1, cell + 1)) inked.push(cell);
  const artwork = clustersOf(inked, canvas.columns, 2, 2)
    .map((cluster) =>
      matchSide
        .freeSpans(wordGrid.near(grown(canvas.boxAround(cluster), -1)))
        .filter((span) => !matchSide.isLettering(span)),
    )
    .flatMap((spans) =>
      spans.length ? [{ ...spans.reduce<Box>(union, spans[0]), weight: 0, cells: [], known: undefined }] : [],
    )
    .filter(({ width, height }) => Math.min(width, height) >= LARGE);
  return [...pictures.filter(isOpen), ...artwork].sort((a, b) => areaOf(a) - areaOf(b));
}

const isPhoto = ({ weight, known }: Picture): boolean => weight > 0 || known === 'picture' || known === 'frame';
const overlapOf = (a: Box, b: Box): number => areaOf(intersection(a, b)) / Math.max(areaOf(a), areaOf(b));
const isAsLarge = (a: Box, b: Box, slack: number): boolean =>
  Math.abs(a.width - b.width) <= slack && Math.abs(a.height - b.height) <= slack;

/** Whether nothing stands on a picture, as far as its source or its pieces tell. */
function isBare(matchSide: MatchSide, figure: Picture): boolean {
  const { pieces } = matchSide;
  const isOn = (box: Box): boolean => shareInside(box, figure) > 0.9 && areaOf(box) < 0.8 * areaOf(figure);
  if (figure.known !== 'picture' && figure.known !== 'frame') return false;
  const hasText = pieces.labels.length
    ? pieces.labels.some(({ box }) => isOn(box))
    : figure.known === 'frame' &&
      pieces.wordGrid
        .near(figure)
        .some((word) => isOn(word) && word.width > 3 * word.height && matchSide.isLettering(word));
  return !hasText && ![...pieces.boxes, ...pieces.pictures.filter(({ known }) => known)].some(isOn);
}

const hasFreeInk = (matchSide: MatchSide, box: Box): boolean =>
  matchSide
    .freeSpans(matchSide.pieces.wordGrid.near(grown(box, -8)))
    .some((span) => !matchSide.isLettering(span) && areaOf(intersection(span, box)) > 0.05 * areaOf(box));

interface Circumstances {
  /** Nothing stands on the figure. */
  isAlone: boolean;
  /** Most of it differs in place. */
  isOff: boolean;
  /** The other side shows something where it should be, though it knows no picture there. */
  isFilled: boolean;
}

function counterpartOf(
  sample: PictureSample,
  figure: Picture,
  offsets: Point[],
  others: Picture[],
  { isAlone, isOff, isFilled }: Circumstances,
): Counterpart | undefined {
  let best = sample.search(offsets, others);
  const isSquashed = Math.abs(Math.log((best.box.width * figure.height) / best.box.height / figure.width)) > 0.5;
  if (isSquashed && !others.some((each) => overlapOf(each, best.box) > 0.8)) best = { ...best, distance: 1 };
  const place = best.distance < CLOSE ? best.box : shifted(figure, offsets[0]);
  const other = others
    .filter((each) => isPhoto(each) && Math.max(shareInside(each, place), shareInside(place, each)) > 0.4)
    .reduce<Picture | undefined>((a, b) => (a && overlapOf(a, place) >= overlapOf(b, place) ? a : b), undefined);
  // The bounds of a texture are never sure, unless they are the same on both sides.
  const isExact =
    other && ((other.known && figure.known && overlapOf(other, place) > 0.25) || isAsLarge(other, figure, 10));
  const frame = isExact ? other : isAlone && isFilled && best.distance >= CLOSE ? whole(place) : undefined;
  if (frame && isPhoto(figure) && (best.distance >= CLOSE / 3 || overlapOf(best.box, frame) < SAME_CROP)) {
    const [mirrored, cropped] = [sample.mirroredIn(frame), sample.croppedIn(frame)];
    if (mirrored.distance < Math.min(CLOSE, best.distance / 3)) return { ...mirrored, frame, change: 'mirrored' };
    const crop = cropped.distance < best.distance ? cropped : best;
    if (crop.distance < Math.min(CLOSE, 0.4 * sample.at(frame).distance) && overlapOf(crop.box, frame) < SAME_CROP)
      return { ...crop, frame, change: 'recropped' };
  }
  if (isExact && isAlone && sample.at(other).distance < 2 * best.distance) best = sample.at(other);
  // A drawing or a backdrop that only moved is left to its pieces, which say more.
  const isWhole = figure.weight || isAlone || isOff || !isAsLarge(best.box, figure, 2);
  if (best.distance < (figure.weight ? UNLIKE : isAlone && frame ? 2 * CLOSE : CLOSE))
    return isWhole ? { ...best, frame: best.box } : undefined;
  const replacement = frame && isAlone ? frame : figure.weight ? other : undefined;
  if (!replacement || overlapOf(replacement, place) < 0.25) return undefined;
  const cropped = frame ? best : sample.croppedIn(replacement);
  return cropped.distance < CLOSE
    ? { ...cropped, frame: replacement, change: 'recropped' }
    : { box: replacement, distance: best.distance, frame: replacement, change: 'another' };
}

/** Whether what was found is the counterpart of another picture already, or only grain that follows a gradient. */
function isCopy(matching: Matching, matchSide: MatchSide, figure: Picture, { frame }: Counterpart): boolean {
  const name = matchSide === matching.original ? 'candidate' : 'original';
  const taken = matching.pairs.flatMap((pair) => (pair.view ? [pair[name]] : []));
  const isStill = (box: Box): boolean =>
    matchSide === matching.candidate && matching.inPlace.includes(box) && overlapOf(box, figure) < 0.5;
  return [...taken, ...matching.original.pieces.pictures.filter(isStill)].some((box) => overlapOf(box, frame) > 0.7);
}

/** Pairs two frames, with all in them that goes along with the picture. */
function addWhole(matching: Matching, from: Box, to: Box, { box, distance, change }: Counterpart): void {
  const [a, b] = [centreOf(from), centreOf(to)];
  const pair: PiecePair = {
    kind: 'picture',
    original: from,
    candidate: to,
    weight: 0,
    offset: { x: b.x - a.x, y: b.y - a.y },
    scale: { width: to.width / from.width, height: to.height / from.height },
    distance,
    frame: -1,
    view: box,
    change,
  };
  matching.add(pair, change !== 'another');
  const isAlone =
    from !== to && (isBare(matching.original, from as Picture) || isBare(matching.candidate, to as Picture));
  for (const matchSide of [matching.original, matching.candidate]) {
    const isOriginal = matchSide === matching.original;
    const room = grown(isOriginal ? from : to, 3);
    const take = (weight: number): void => {
      if (isOriginal) pair.weight += weight;
    };
    const goesAlong = (outline: Outline): boolean => {
      if (from === to || change === 'mirrored' || change === 'another') return false;
      const { missing, distance } = outline.coverageOf(
        isOriginal ? mapped(outline.box, from, box) : mapped(outline.box, box, from),
      );
      return missing.length < 0.3 * outline.count && distance < 2;
    };
    for (const picture of matchSide.pieces.pictures) {
      if (
        matchSide.wholes.has(picture) ||
        matchSide.singles.some(({ box }) => box === picture) ||
        shareInside(picture, room) < 0.7 ||
        (picture.known && !isAlone && overlapOf(picture, room) < 0.5)
      )
        continue;
      matchSide.wholes.set(picture, pair);
      take(picture.weight);
    }
    for (const span of matchSide.freeSpans(matchSide.pieces.wordGrid.near(room))) {
      if (
        matchSide.labelsOf(span).length ||
        shareInside(span, room) < 0.7 ||
        !(isAlone || goesAlong(outlineOf(matching, matchSide, span)))
      )
        continue;
      matchSide.take(span, pair);
      take(matchSide.weightOf(span));
    }
    for (const rule of matchSide.rules.near(room)) {
      const isRim =
        shareInside(rule, grown(room, -7)) === 0 && Math.max(rule.width / room.width, rule.height / room.height) > 0.2;
      if (matchSide.wholes.has(rule) || shareInside(rule, room) < 0.9) continue;
      if (!isAlone && !(isRim && from !== to) && !goesAlong(new Outline(matching.canvas, matchSide.side, rule)))
        continue;
      matchSide.wholes.set(rule, pair);
      take(rule.weight);
    }
  }
}

/** A detail of a photo that nothing has matched shares the photo's fate. */
export function takeDetails(matching: Matching): void {
  for (const pair of matching.pairs.filter(({ view }) => view)) {
    for (const [matchSide, frame] of [
      [matching.original, pair.original],
      [matching.candidate, pair.candidate],
    ] as const) {
      const [room, isResized] = [grown(frame, 4), !isAsLarge(pair.original, pair.candidate, 2)];
      for (const span of matchSide.freeSpans(matchSide.pieces.wordGrid.near(room))) {
        const isDetail = matchSide.isLettering(span)
          ? isResized && !matchSide.labelsOf(span).length && matchSide.lineOf(span.first).size < 10
          : isResized || pair.change || matchSide.lineOf(span.first).isOnPicture;
        if (!isDetail || shareInside(span, room) < 0.6) continue;
        matchSide.take(span, pair.original === pair.candidate ? IN_PLACE : pair);
        if (matchSide === matching.original) pair.weight += matchSide.weightOf(span);
      }
    }
  }
}
