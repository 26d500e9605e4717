import { resolve } from 'node:path';
import { overlap } from '../critics/page/grey.js';
import type { Report, Result } from '../run/results.js';
import type { Box } from '../score/types.js';
import { type Mark, marksIn } from './marks.js';

/** In px of edge: smaller marks are dots and specks, and a smaller loss is noise. */
const LEAST = { mark: 12, loss: 40 };
/** Marks are compared in pairs, so of a picture with more than these, the lightest are left out. */
const MOST_MARKS = 8000;
/** How much ink a mark can stand for, as a multiple of its own: a right one, as of a font that was far too large. */
const REACH = { right: 2.2, wrong: 1.5, stillWrong: 1.25 };
/** Smaller shares may seem lost by chance: some words look alike, and restyled ones join and part. */
const CHANCE = { ofRemoved: 0.3, ofChanged: 0.1 };

type Likeness = (a: Mark, b: Mark) => boolean;
/** The closest first. Any two words are of about one size, so that alone shows only what replaced a mark. */
const LIKENESSES: Likeness[] = [hasSameShape, isResized, isInSamePlace];
const REPLACEMENTS: Likeness[] = [hasSameShape, isRestyled, isResized, isInSamePlace];

/** A mark, with how much of its ink is not yet accounted for. */
interface Share {
  mark: Mark;
  ink: number;
}

/** For each view that lost content, where the original has it. */
export async function lostContent(before: Report, after: Report): Promise<Map<string, Box>> {
  const earlier = new Map(before.results.map((result) => [result.id, result]));
  const marksOf = ({ folder }: Report, { images, scale = 1 }: Result, side: 'original' | 'candidate') =>
    marksIn(resolve(folder, images[side] as string), scale);
  const lost = new Map<string, Box>();
  for (const is of after.results) {
    const was = earlier.get(is.id);
    if (!was?.images.candidate || !is.images.candidate || !is.score) continue;
    if (is.score === was.score && is.defectArea === was.defectArea) continue;
    const [original, then, now] = heaviestOf([
      await marksOf(after, is, 'original'),
      await marksOf(before, was, 'candidate'),
      await marksOf(after, is, 'candidate'),
    ]);
    const place = removedPlace(original, then, now) ?? newlyMissingPlace([original, then, now], was, is);
    if (place) lost.set(is.id, place);
  }
  return lost;
}

function heaviestOf(pictures: Mark[][]): Mark[][] {
  const limits = pictures.map((marks) => marks.map(({ ink }) => ink).sort((a, b) => b - a)[MOST_MARKS] ?? 0);
  const least = Math.max(LEAST.mark, ...limits);
  return pictures.map((marks) => marks.filter(({ ink }) => ink > least));
}

/**
 * Content is lost where a mark went with nothing in its stead, and looks like one of the original that the candidate
 * now lacks. Places count for little, since one change can move all that follows. The score cannot tell this: it
 * takes a block of the wrong size for a missing one, and a deleted one for a gap.
 */
function removedPlace(original: Mark[], before: Mark[], after: Mark[]): Box | undefined {
  const [gone, fresh] = differences(before, after);
  const [unmatched, wrong] = differences(original, after);
  // A first draft in place of a stub.
  if (inkOf(gone) > inkOf(before) / 2 && inkOf(after) > 2 * inkOf(before)) return undefined;
  const isWrong = new Set(wrong);
  const removed = remainder(gone, fresh, REPLACEMENTS, (mark) => (isWrong.has(mark) ? REACH.wrong : REACH.right));
  const lacking = remainder(unmatched, wrong, REPLACEMENTS, () => REACH.stillWrong);
  const surplus = new Set(remainder(removed, lacking, LIKENESSES, () => REACH.right));
  const lost = removed.filter((mark) => !surplus.has(mark));
  if (inkOf(lost) < Math.max(LEAST.loss, CHANCE.ofRemoved * inkOf(removed), CHANCE.ofChanged * inkOf(gone)))
    return undefined;
  return LIKENESSES.flatMap((isLike) => lacking.find((mark) => isLike(lost[0], mark)) ?? [])[0];
}

/** A loss amid many other changes: the score misses a part now, and the candidate had its like before. */
function newlyMissingPlace([original, before, after]: Mark[][], was: Result, is: Result): Box | undefined {
  if ((is.lostArea ?? 0) <= (was.lostArea ?? 0)) return undefined;
  const missingIn = ({ regions }: Result): Box[] => regions.filter(({ kind }) => kind === 'missing');
  const places = missingIn(is).filter((place) => !missingIn(was).some((old) => overlap(old, place) > 0));
  if (places.length === 0) return undefined;
  const isIn = (place: Box, mark: Mark): boolean => overlap(place, mark) > 0.7 * mark.width * mark.height;
  const isMissing = (mark: Mark): number => Number(places.some((place) => isIn(place, mark)));
  // The others choose first, or a missing word would take its like from one of them.
  const inTurn = [...original].sort((a, b) => isMissing(a) - isMissing(b));
  const [then, now] = [before, after].map(
    (marks) => new Set(differences(inTurn, marks, (a, b) => isRestyled(a, b) && hasSameColours(a, b))[0]),
  );
  return places.find((place) => {
    const marks = original.filter((mark) => isIn(place, mark));
    return inkOf(marks.filter((mark) => now.has(mark) && !then.has(mark))) > Math.max(LEAST.loss, 0.6 * inkOf(marks));
  });
}

/** The marks that only the first has, and those that only the second has. Of equal ones, the nearest pair up. */
function differences(first: Mark[], second: Mark[], isSame: Likeness = isEqual): [Mark[], Mark[]] {
  const left = new Set(second);
  const byPlace = new Map(second.map((mark) => [`${mark.x},${mark.y}`, mark]));
  const moved = first.filter((mark) => {
    const there = byPlace.get(`${mark.x},${mark.y}`);
    return !(there && isSame(mark, there) && left.delete(there));
  });
  const own = moved.filter((mark) => {
    const distance = (other: Mark): number => Math.abs(other.x - mark.x) + Math.abs(other.y - mark.y);
    let nearest: Mark | undefined;
    for (const other of left) {
      if (isSame(mark, other) && (!nearest || distance(other) < distance(nearest))) nearest = other;
    }
    return !(nearest && left.delete(nearest));
  });
  return [own, [...left]];
}

/** The marks, heaviest first, of which `others` stand for less than half. */
function remainder(marks: Mark[], others: Mark[], likenesses: Likeness[], reachOf: (other: Mark) => number): Mark[] {
  const open = marks.map((mark): Share => ({ mark, ink: mark.ink })).sort((a, b) => b.ink - a.ink);
  const stock = new Set(others.map((mark): Share => ({ mark, ink: mark.ink * reachOf(mark) })));
  for (const isLike of likenesses) {
    for (const share of open) {
      for (const other of stock) {
        if (share.ink === 0) break;
        if (!isLike(share.mark, other.mark)) continue;
        // Two of about one size stand for each other, and for nothing else.
        const isPair = isLike === hasSameShape || isLike === isRestyled;
        const ink = Math.min(share.ink, other.ink);
        [share.ink, other.ink] = isPair ? [0, 0] : [share.ink - ink, other.ink - ink];
        if (other.ink === 0) stock.delete(other);
      }
    }
  }
  return open.filter(({ mark, ink }) => ink > mark.ink / 2).map(({ mark }) => mark);
}

function isEqual(a: Mark, b: Mark): boolean {
  return hasSameShape(a, b) && hasSameColours(a, b);
}

function isRestyled(a: Mark, b: Mark): boolean {
  return ratio(a.height, b.height) <= 1.3 && ratio(a.width, b.width) <= 1.3;
}

function hasSameShape(a: Mark, b: Mark): boolean {
  return Math.abs(a.width - b.width) <= 1 && Math.abs(a.height - b.height) <= 1 && ratio(a.ink, b.ink) <= 1.1;
}

function isResized(a: Mark, b: Mark): boolean {
  return (ratio(a.height, b.height) <= 3 || ratio(a.width, b.width) <= 1.1) && hasSameColours(a, b);
}

function isInSamePlace(a: Mark, b: Mark): boolean {
  const areas = [a.width * a.height, b.width * b.height];
  return ratio(a.height, b.height) <= 3 && overlap(a, b) > 0.3 * Math.min(...areas);
}

/** Thin strokes never reach their full colour, so this is loose. */
function hasSameColours(a: Mark, b: Mark): boolean {
  const isNear = (side: 'darkest' | 'lightest'): boolean =>
    a[side].every((value, channel) => Math.abs(value - b[side][channel]) <= 40);
  return isNear('darkest') && isNear('lightest');
}

function ratio(a: number, b: number): number {
  return Math.max(a, b) / Math.min(a, b);
}

function inkOf(marks: Mark[]): number {
  return marks.reduce((sum, { ink }) => sum + ink, 0);
}
