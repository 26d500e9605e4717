// Matches photos by their pixels, since their outlines are never sure.

import {
  areaOf,
  between,
  bottomOf,
  distanceBetween,
  grown,
  intersection,
  rightOf,
  shareInside,
  shifted,
} from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../grid.js';
import { type Canvas, CELL } from '../pixels/canvas.js';
import { clustersOf } from '../segment/components.js';
import type { Picture, Pieces } from '../segment/pieces.js';
import type { Matching, Pair, Sheet } from './pairs.js';
import { type Found, Sample } from './sample.js';

/** From here on, it is another picture. One in another size must be far closer, as there are more to choose from. */
const [UNLIKE, RESIZED] = [0.5, 0.12];
const SMALLEST_FIGURE = 48;

/**
 * Matches pictures that have straight edges and another size as wholes. Piece by piece, they would be cut differently
 * at each size.
 */
export function matchFigures(matching: Matching, isWrong: (box: Box) => boolean): void {
  const { canvas, original, candidate } = matching;
  const offered = figuresOf(canvas, candidate.pieces, isWrong);
  const taken = new Set<Box>();
  for (const figure of figuresOf(canvas, original.pieces, isWrong)) {
    const [offset] = matching.offsetsNear(figure);
    const expected = shifted(figure, offset);
    const near = offered
      .filter((other) => !taken.has(other))
      .sort((a, b) => distanceBetween(a, expected) - distanceBetween(b, expected));
    const sample = new Sample(canvas, original, figure);
    const found = near.slice(0, 12).map((box) => ({ box, distance: sample.distanceTo(candidate.side, box) }));
    const best = found.reduce<Found | undefined>(
      (a, b) => (b.distance < 0.5 * (a?.distance ?? 2 * RESIZED) ? b : a),
      undefined,
    );
    if (!best) continue;
    taken.add(best.box);
    if (Math.max(Math.abs(best.box.width - figure.width), Math.abs(best.box.height - figure.height)) <= 2) continue;
    addWhole(matching, sample, figure, best);
  }
}

/** Pairs two boxes as pictures, with all that is left in them except text. */
function addWhole(matching: Matching, sample: Sample, picture: Picture, found: Found): void {
  const { original, candidate } = matching;
  const pair = { ...pairOf(matching, sample, picture, found), isWhole: true };
  matching.add(pair);
  for (const [sheet, box] of [
    [original, picture],
    [candidate, found.box],
  ] as const) {
    for (const span of sheet.freeSpans(sheet.pieces.wordGrid.near(box))) {
      if (sheet.isLettering(span) || shareInside(span, grown(box, 2)) < 0.7) continue;
      sheet.take(span, pair);
      if (sheet === original) pair.weight += sheet.weightOf(span);
    }
  }
}

/** A logo, a drawing or a photo with flat parts falls into other pieces at another size. What is left is tried as a picture. */
export function matchRemains(matching: Matching): void {
  const { canvas, original, candidate } = matching;
  const remainsOf = (sheet: Sheet): Box[] => {
    const cells = new Set(sheet.freeSpans().flatMap((span) => (sheet.isLettering(span) ? [] : cellsOf(canvas, span))));
    return clustersOf(
      [...cells].sort((a, b) => a - b),
      canvas.columns,
      2,
      2,
    )
      .map((cluster) => canvas.boxAround(cluster))
      .filter(({ width, height }) => Math.min(width, height) >= SMALLEST_FIGURE);
  };
  const wanted = remainsOf(original);
  const offered = Grid.of(wanted.length ? remainsOf(candidate) : []);
  for (const box of wanted) {
    const offsets = matching.offsetsNear(box);
    const others = offered.near(shifted(box, offsets[0]), 2 * SMALLEST_FIGURE);
    if (!others.length) continue;
    const picture = { ...box, cells: cellsOf(canvas, box), weight: 0 };
    const sample = new Sample(canvas, original, picture);
    const best = sample.search(candidate.side, offsets, others);
    if (best.distance < 1.5 * RESIZED) addWhole(matching, sample, picture, best);
  }
}

function cellsOf(canvas: Canvas, box: Box): number[] {
  const { x, y, width, height } = canvas.cellsUnder(box);
  const cells: number[] = [];
  for (let row = y; row < y + height; row++)
    for (let column = x; column < x + width; column++) cells.push((row * canvas.columns + column) | 0);
  return cells;
}

/** The rectangles between two level edges of one length that hold a photo or a drawing, and little text. */
function figuresOf(
  canvas: Canvas,
  { rules, lines, glyphs, wordGrid, textured }: Pieces,
  isWrong: (box: Box) => boolean,
): Picture[] {
  const level = rules.filter((rule) => !rule.isUpright && rule.width >= SMALLEST_FIGURE).sort((a, b) => a.y - b.y);
  const figures: Picture[] = [];
  for (const [index, top] of level.entries()) {
    const bottom = level
      .slice(index + 1, index + 60)
      .find((other) => Math.abs(other.x - top.x) <= 4 && Math.abs(other.width - top.width) <= 8);
    const box = bottom && between(top.x + 1, bottomOf(top), rightOf(top), bottom.y + 1);
    if (!box || box.height < SMALLEST_FIGURE || box.height > 2.5 * box.width || !(isWrong(top) || isWrong(bottom)))
      continue;
    const cells = cellsOf(canvas, grown(box, -CELL));
    let [text, drawn] = [0, CELL * CELL * cells.filter((cell) => textured[cell]).length];
    for (const word of wordGrid.near(grown(box, -4))) {
      const line = lines[glyphs[word.first].line];
      if (line.isText && line.size < 48 && !line.isOnPicture) text += areaOf(word);
      else drawn += areaOf(intersection(word, box));
    }
    if (drawn > 0.03 * areaOf(box) && text < drawn) figures.push({ ...box, cells, weight: 0 });
  }
  return figures;
}

export function matchPictures(matching: Matching, wanted: Picture[], offered: Picture[]): void {
  const { canvas, original, candidate } = matching;
  const wholes = matching.pairs.filter(({ isWhole }) => isWhole);
  const found = Grid.of(wholes.map((pair) => pair.candidate));
  const grid = Grid.of(offered);
  const isFree = (box: Box): boolean =>
    !found.near(box).some((other) => shareInside(box, other) > 0.8 && shareInside(other, box) > 0.5);
  for (const picture of wanted.toSorted((a, b) => b.weight - a.weight)) {
    const whole = wholes.find((pair) => shareInside(picture, pair.original) > 0.7);
    if (whole) {
      whole.weight += picture.weight;
      continue;
    }
    const sample = new Sample(canvas, original, picture);
    const offsets = matching.offsetsNear(picture);
    const expected = shifted(picture, offsets[0]);
    const others = grid.near(expected, canvas.stride, 2000).filter(isFree);
    const best = sample.search(candidate.side, offsets, others);
    const standIn = best.distance < UNLIKE ? undefined : others.find((other) => shareInside(expected, other) > 0.4);
    if (best.distance >= UNLIKE && !standIn) {
      matching.lost.push({ kind: 'picture', box: picture, weight: picture.weight, frame: -1 });
      continue;
    }
    found.add(standIn ?? best.box, standIn ?? best.box);
    matching.add({
      ...pairOf(matching, sample, picture, standIn ? { ...best, box: expected } : best),
      standIn: standIn && picture.weight,
    });
  }
  for (const picture of offered) {
    const covered = found.near(picture).reduce((sum, box) => sum + areaOf(intersection(box, picture)), 0);
    if (covered <= 0.3 * areaOf(picture) && !isInOriginal(matching, picture))
      matching.added.push({ kind: 'picture', box: picture, weight: picture.weight, frame: -1 });
  }
}

/** Whether the original's pixels show a picture that only the candidate was found to have. */
function isInOriginal(matching: Matching, picture: Picture): boolean {
  const { canvas, original, candidate } = matching;
  const back = matching.offsetsNear(picture, 'candidate').map(({ x, y }) => ({ x: -x, y: -y }));
  const sample = new Sample(canvas, candidate, picture);
  const { box, distance } = sample.search(original.side, back, []);
  const isGrain = sample.toneOf(original.side, box).detail < 0.4 * sample.toneOf(candidate.side, picture).detail;
  // What the original has as a picture too is taken, so this is a second copy.
  const isCopy = original.pieces.pictures.some(
    (other) => shareInside(other, box) > 0.7 && shareInside(box, other) > 0.7,
  );
  return distance < UNLIKE / 2 && !isGrain && !isCopy;
}

function pairOf({ original, candidate }: Matching, sample: Sample, picture: Picture, { box, distance }: Found): Pair {
  const [a, b] = [sample.toneOf(original.side, picture), sample.toneOf(candidate.side, box)];
  const scale = { width: box.width / picture.width, height: box.height / picture.height };
  return {
    kind: 'picture',
    original: picture,
    candidate: box,
    weight: picture.weight,
    offset: {
      x: box.x - picture.x + (box.width - picture.width) / 2,
      y: box.y - picture.y + (box.height - picture.height) / 2,
    },
    scale,
    distance,
    frame: -1,
    // Enlarging spreads the same detail over more pixels.
    tones: {
      original: a.colour,
      candidate: b.colour,
      detail: (Math.max(1, scale.width) * (b.detail + 1)) / (a.detail + 1),
    },
  };
}
