import { areaOf, union } from './boxes.js';
import type { Place } from './defects.js';
import type { Box } from './geometry.js';

/** As a share of the line's height: wider than a space, and too narrow to hold a word between two spaces. */
const WORD_GAP = 0.7;
const AREA_GAP = 12;

/** Segmenting pixels cannot always tell a word from an icon. */
export function isInk({ piece }: Place): boolean {
  return piece === 'word' || piece === 'icon';
}

export function sharedArea(a: Box, b: Box): number {
  const [across, down] = gapsBetween(a, b);
  return across < 0 && down < 0 ? across * down : 0;
}

/** Joins neighbouring words of a line. The result covers no content that the places did not. */
export function joinLines(places: Place[]): Place[] {
  const lines = joinWhere(places.filter(isInk), (a, b) => {
    const [across, down] = gapsBetween(a, b);
    const [low, high] = [Math.min(a.height, b.height), Math.max(a.height, b.height)];
    return -down >= 0.7 * low && high <= 2.2 * low && across <= WORD_GAP * low;
  });
  return inReadingOrder([...lines, ...places.filter((place) => !isInk(place))]);
}

/** Joins what lies close together into at most `most` areas, which may also cover content between them. */
export function joinAreas(places: Place[], most: number): Place[] {
  let areas = places;
  for (let gap = AREA_GAP; gap === AREA_GAP || areas.length > most; gap *= 2) {
    areas = joinWhere(areas, (a, b) => isInk(a) === isInk(b) && Math.max(...gapsBetween(a, b)) <= gap);
  }
  return inReadingOrder(areas);
}

/** Joins the edges of a box with each other and with what it holds, as a reader sees them. */
export function joinBoxes(places: Place[]): Place[] {
  return inReadingOrder(
    joinWhere(places, (a, b) => !(isInk(a) && isInk(b)) && Math.max(...gapsBetween(a, b)) <= AREA_GAP),
  );
}

/** Negative where the boxes overlap. */
function gapsBetween(a: Box, b: Box): [across: number, down: number] {
  return [
    Math.max(a.x, b.x) - Math.min(a.x + a.width, b.x + b.width),
    Math.max(a.y, b.y) - Math.min(a.y + a.height, b.y + b.height),
  ];
}

function joinWhere(places: Place[], belongTogether: (a: Place, b: Place) => boolean): Place[] {
  const joined: Place[] = [];
  for (let place of inReadingOrder(places)) {
    for (let index = joined.length - 1; index >= 0; index--) {
      if (!belongTogether(joined[index], place)) continue;
      place = around(joined.splice(index, 1)[0], place);
      index = joined.length;
    }
    joined.push(place);
  }
  return joined;
}

function around(a: Place, b: Place): Place {
  const piece = isInk(a) === isInk(b) ? (areaOf(a) >= areaOf(b) ? a : b).piece : 'panel';
  return { piece, ...union(a, b) };
}

function inReadingOrder(places: Place[]): Place[] {
  return [...places].sort((a, b) => a.y - b.y || a.x - b.x);
}
