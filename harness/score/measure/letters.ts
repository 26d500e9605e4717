// One wrong letter hardly changes a word's ink profile. So a word is cut into strips of half a letter, and each is laid
// on the other side by itself. In the same font the strips fit, all but those of a wrong letter. In another font none
// does.

import { between, bottomOf, clamp, grown, median, rightOf, union } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { type InkProfile, widthOf } from '../match/ink-profile.js';
import type { PiecePair } from '../match/pairs.js';
import { CANDIDATE, type Canvas, ORIGINAL, type Side } from '../pixels/canvas.js';
import { hasOtherInkInBox } from '../pixels/lone.js';
import type { Paired } from './findings.js';

// All are shares of the contrast.
/** Below this, the same pixels were drawn. */
export const EXACT = 0.04;
/** The same letter has up to this fit error, at another fraction of a pixel or on a photo. */
const SAME_LETTER = 0.16;
/** In a wrong letter, two adjacent strips have at least these fit errors, and the worse one `times` the word's usual. */
const WRONG_LETTER = { worse: 0.35, better: 0.22, times: 3 };
/**
 * A wrong letter also makes the distance between ink profiles, times the number of strips, exceed this. Spacing or a
 * ligature does not.
 */
const PROFILE_CHANGE = 0.5;

/** How the other side's luma maps to this side's. */
function levelsBetween(own: InkProfile, other: InkProfile): { gain: number; bias: number } {
  // A photo has no one level, and what it adds to the ink's sum is chance.
  if (own.isOnPicture) return { gain: 1, bias: 0 };
  const rough = own.peak / other.peak;
  const gain = Math.sign(own.luma * other.luma) * clamp(Math.abs(own.luma / other.luma), rough / 1.15, rough * 1.15);
  return { gain, bias: (own.ground & 255) - gain * (other.ground & 255) };
}

/** The largest difference between a box of one side and the other, at a fraction of a pixel. */
function fitErrorOf(
  canvas: Canvas,
  side: Side,
  own: InkProfile,
  other: InkProfile,
  box: Box,
  x: number,
  y: number,
): number {
  const { gain, bias } = levelsBetween(own, other);
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const there = canvas.at(box.x + left, box.y + top, CANDIDATE - side);
  canvas.kernels.fitError(
    canvas.at(box.x, box.y, side),
    there,
    box.width + 1,
    box.height + 1,
    x - left,
    y - top,
    gain,
    bias,
  );
  return canvas.fractions[0] / own.peak;
}

/** The cell test at a word's own offset. Undefined where the two cannot be laid over each other. */
export function worstSpot(canvas: Canvas, original: InkProfile, candidate: InkProfile): number | undefined {
  if (Math.abs(widthOf(original) - widthOf(candidate)) > 2.5 || !canCompare(original, candidate)) return undefined;
  const [across, down] = [
    (candidate.left + candidate.right - original.left - original.right) / 2,
    candidate.y - original.y,
  ];
  let least = Infinity;
  for (const [x, y] of [
    [Math.round(across), Math.round(down)],
    [candidate.x - original.x, down],
    [across, Math.round(down)],
  ])
    if (least >= EXACT) least = Math.min(least, fitErrorOf(canvas, ORIGINAL, original, candidate, original.box, x, y));
  return least;
}

const canCompare = (a: InkProfile, b: InkProfile): boolean => a.luma * b.luma * a.peak * b.peak !== 0;

export function markOtherLetters(canvas: Canvas, phrases: Paired[][], spots: Map<Paired, number>): void {
  for (const phrase of phrases) {
    // Where a whole phrase is drawn otherwise, no letter stands out.
    const isResized = phrase.length > 4 && phrase[0].scale && Math.abs(phrase[0].scale.height - 1) > 0.02;
    if (isResized || (phrase.length > 2 && median(phrase.map(({ pair }) => pair.distance)) > 0.07)) continue;
    for (const word of phrase) {
      const { pair, faults, original } = word;
      const spot = spots.get(word) ?? 1;
      if (spot < EXACT || pair.labels || word.mark || faults.boldness || original.height < 7 || !pair.profiles)
        continue;
      if (
        (word.kind !== 'word' && original.height > 32) ||
        !canCompare(pair.profiles.original, pair.profiles.candidate)
      )
        continue;
      const down = median(phrase.map((each) => each.pair.offset.y));
      word.hasOtherLetter = hasOtherLetter(canvas, pair, pair.profiles, spot, down);
      if (word.hasOtherLetter) faults.garbled = 1;
    }
  }
}

/** `down` is how far the word's line went. */
function hasOtherLetter(
  canvas: Canvas,
  { offset, distance }: PiecePair,
  { original, candidate }: NonNullable<PiecePair['profiles']>,
  spot: number,
  down: number,
): boolean {
  const by = { x: Math.round(offset.x), y: Math.round(down) };
  const isWholePixels = Math.abs(down - by.y) < 0.1 && Math.abs(candidate.left - original.left - by.x) < 0.1;
  const isStill = isWholePixels || (Math.abs(offset.x) < 0.5 && Math.abs(offset.y) < 0.5);
  const isUnlike =
    spot > SAME_LETTER &&
    distance > EXACT &&
    Math.abs(widthOf(original) - widthOf(candidate)) < 1.5 * original.box.height &&
    distance * Math.max(3, (3 * original.box.width) / original.box.height) > PROFILE_CHANGE;
  if (!isStill && !isUnlike) return false;
  const downs = new Set([
    candidate.box.y - original.box.y,
    bottomOf(candidate.box) - bottomOf(original.box),
    Math.round(down),
    ...(Math.abs(down) < 3 ? [0] : []),
  ]);
  const forth = [...downs]
    .map((by) => stripsOf(canvas, ORIGINAL, original, candidate, by))
    .reduce((a, b) => (usualOf(b) < usualOf(a) ? b : a));
  const usual = usualOf(forth);
  if (forth.length < 3 || usual > SAME_LETTER) return false;
  const isWrong = (strips: Strip[]): boolean =>
    strips.some(({ fitError }, n) => {
      const next = strips[n + 1]?.fitError ?? 0;
      return (
        Math.max(fitError, next) > Math.max(WRONG_LETTER.worse, WRONG_LETTER.times * usual) &&
        Math.min(fitError, next) > Math.max(WRONG_LETTER.better, 2 * usual)
      );
    });
  const isRagged =
    forth.filter(({ fitError }, n) => fitError > SAME_LETTER && !(forth[n - 1]?.fitError > SAME_LETTER)).length > 2;
  if (
    isUnlike &&
    !isRagged &&
    (isWrong(forth) || isWrong(stripsOf(canvas, CANDIDATE, candidate, original, -forth[0].by.y)))
  )
    return true;
  // Among the very same pixels, less is enough: a 9 for an 8, or a comma for a point.
  const isOff = (strip?: Strip): boolean => (strip?.fitError ?? 0) > Math.max(WRONG_LETTER.better, 5 * usual);
  const hasSameStrips = forth.filter(({ fitError }) => fitError < EXACT / 4).length > 1;
  if (isStill && hasSameStrips && forth.some((strip, n) => isOff(strip) && isOff(forth[n + 1]))) return true;
  const odd = forth.filter(({ fitError }) => fitError > EXACT / 2).map(({ box }) => box);
  const letter = odd.length > 0 && odd.reduce(union);
  return (
    isStill &&
    usual < 0.01 &&
    letter &&
    letter.width <= original.box.height &&
    hasOtherInkInBox(canvas, grown(letter, 5, 1), original.peak, isWholePixels ? by : undefined)
  );
}

interface Strip {
  box: Box;
  by: Point;
  fitError: number;
}

/** What the better third of a word's strips do. */
const usualOf = (strips: Strip[]): number =>
  strips.map(({ fitError }) => fitError).sort((a, b) => a - b)[Math.floor(strips.length / 3)] ?? 1;

/** Each strip at the offset that fits it best, between those of the word's two ends. */
function stripsOf(canvas: Canvas, side: Side, own: InkProfile, other: InkProfile, down: number): Strip[] {
  const [left, right] = [other.left - own.left, other.right - own.right];
  const width = Math.max(3, Math.round(own.box.height / 3));
  // As high as both words and a little more, so that a comma's tail counts against a point.
  const [top, bottom] = [
    Math.min(own.box.y, other.box.y - down) - 1,
    Math.max(bottomOf(own.box), bottomOf(other.box) - down) + 1,
  ];
  const strips: Strip[] = [];
  for (let x = own.box.x + 1, last = left; x + width <= rightOf(own.box) + width / 2; x += width) {
    const box = between(x, top, x + width - 1, bottom);
    const strip = { box, by: { x: last, y: down }, fitError: Infinity };
    const tryAt = (across: number, by = down): void => {
      const fitError = fitErrorOf(canvas, side, own, other, box, across, by);
      if (fitError < strip.fitError) [strip.fitError, strip.by.x] = [fitError, across];
    };
    for (const across of [Math.round(last), last, right]) if (strip.fitError > EXACT / 4) tryAt(across);
    for (
      let across = Math.min(left, right) - 2;
      across <= Math.max(left, right) + 2 && strip.fitError > EXACT;
      across += 1 / 3
    )
      tryAt(across);
    // A letter from a fallback font may stand a pixel higher or lower.
    for (const by of strip.fitError > WRONG_LETTER.better ? [-1, 1] : [])
      for (const step of [0, -0.5, 0.5]) tryAt(last + step, down + by);
    strips.push(strip);
    last = strip.by.x;
  }
  return strips;
}
