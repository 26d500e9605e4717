import { areaOf, shareInside, union } from '../model/boxes.js';
import {
  CRITICAL_KINDS,
  type Defect,
  type DefectKind,
  type Defects,
  type Place,
  parsePlaces,
} from '../model/defects.js';
import type { Box } from '../model/geometry.js';
import { isInk, joinBoxes, joinLines, sharedArea } from '../model/places.js';

/** Content of these kinds was not shown to be there, so it cannot get worse: a fix may turn it into any other kind. */
export const UNMATCHED_KINDS: DefectKind[] = ['lost', 'wording', 'swapped', 'differs'];

/** Besides its own kind and the unmatched ones, what a defect's content may have had before without it being new. */
const ALSO_KNOWN_AS: Partial<Record<DefectKind, DefectKind[]>> = {
  differs: ['mark', 'changed', 'displaced', 'style'],
  style: ['mark', 'changed'],
  position: ['displaced'],
  shift: ['displaced', 'position'],
};
const AREA_KINDS: DefectKind[] = ['style', 'position', 'shift'];
/** An added thing is still the same after a new font size or a wider column has resized it by this much. */
const RESIZED = { factor: 4 / 3, px: 2 };

/** What is wrong in `after` and was not in `before`, gravest first. Neighbouring words are one defect, and so is a box. */
export function newDefects(before: Defects, after: Defects): Defect[] {
  return [...CRITICAL_KINDS, 'differs' as const, ...AREA_KINDS].flatMap((kind) => {
    if (after[kind] === before[kind]) return [];
    return joinBoxes(joinLines(newPlaces(kind, before, parsePlaces(after[kind])))).map((place) => ({ kind, ...place }));
  });
}

export function placesOf(defects: Defects, kinds: DefectKind[]): Place[] {
  return [...new Set(kinds)].flatMap((kind) => parsePlaces(defects[kind]));
}

function newPlaces(kind: DefectKind, before: Defects, places: Place[]): Place[] {
  if (kind === 'added') return newAdditions(parsePlaces(before.added), places);
  const known = placesOf(before, [kind, ...UNMATCHED_KINDS, ...(ALSO_KNOWN_AS[kind] ?? [])]);
  const isKnown = AREA_KINDS.includes(kind) ? isInSameArea : isSamePiece;
  return places.filter((place) => !isKnown(place, known));
}

/** Added things are in the candidate's px, and move with every edit above them. So each known one excuses one of its size. */
function newAdditions(known: Place[], places: Place[]): Place[] {
  const unused = [...known];
  const hasSameSize = (a: Place, b: Place): boolean => a.width === b.width && a.height === b.height;
  const isUnmoved = (a: Place, b: Place): boolean => hasSameSize(a, b) && a.x === b.x && a.y === b.y;
  const isNear = (a: number, b: number): boolean => Math.max(a, b) <= Math.min(a, b) * RESIZED.factor + RESIZED.px;
  const isResized = (a: Place, b: Place): boolean => isNear(a.width, b.width) && isNear(a.height, b.height);
  let left = places;
  for (const isSame of [isUnmoved, hasSameSize, isResized]) {
    left = left.filter((place) => {
      const at = unused.findIndex((other) => isInk(other) === isInk(place) && isSame(other, place));
      if (at >= 0) unused.splice(at, 1);
      return at < 0;
    });
  }
  return left;
}

/** A lost card or photo does not stand for the words and buttons on it, so only like covers like. A state's lost change does. */
function isSamePiece(place: Place, known: Place[]): boolean {
  const isAlike = (other: Place): boolean =>
    other.piece === 'change' || (isInk(place) ? isInk(other) : place.piece === other.piece && place.piece !== 'panel');
  const hasSameBox = (other: Place): boolean =>
    sharedArea(place, other) >= 0.5 * Math.max(areaOf(place), areaOf(other));
  return known.some(hasSameBox) || coveredShare(place, known.filter(isAlike)) >= 0.5;
}

function isInSameArea(place: Place, known: Place[]): boolean {
  return isMadeOf(
    place,
    known.filter((other) => isInk(other) === isInk(place)),
  );
}

/**
 * Whether an area holds only these places. The more defects a view has, the wider they are joined, so two lines that
 * were apart may now be one area with the space between them.
 */
export function isMadeOf(area: Box, places: Box[]): boolean {
  const parts = places.filter((place) => shareInside(place, area) >= 0.9);
  return coveredShare(area, places) >= 0.9 || (parts.length > 0 && shareInside(area, parts.reduce(union)) >= 0.9);
}

function coveredShare(box: Box, others: Box[]): number {
  return others.reduce((sum, other) => sum + sharedArea(box, other), 0) / areaOf(box);
}
