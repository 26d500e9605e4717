// Compares two pages' roles: whether each heading, link, button, field or described image of the original is one in the
// candidate.
import { shareInside } from '../model/boxes.js';
import type { Box, Size } from '../model/geometry.js';
import type { OutlineItem, Semantics } from '../model/outline.js';
import type { Region } from '../model/regions.js';

const MOST_LISTED = 200;

const keyOf = (name: string): string => name.normalize('NFKC').toLowerCase().replace(/\s+/g, '');
/** Text that is only for screen readers is shrunk to a pixel, or moved off the page. */
const shows = ({ x, y, width, height }: Box): boolean => width > 2 && height > 2 && x + width > 0 && y + height > 0;

/** The items that show in a picture of this size. */
export function shownIn(outline: OutlineItem[], size: Size): OutlineItem[] {
  return outline.filter((item) => shows(item) && shareInside(item, { x: 0, y: 0, ...size }) > 0.5);
}

/** What a state brings into view. Where that is missing altogether, its `regions` say so already. */
export function broughtBy(outline: OutlineItem[], atRest: OutlineItem[], regions: Region[]): OutlineItem[] {
  const old = new Set(atRest.filter(shows).map(({ role, name }) => `${role} ${name}`));
  const missing = regions.filter(({ kind }) => kind === 'missing');
  return outline.filter(
    (item) => !old.has(`${item.role} ${item.name}`) && !missing.some((region) => shareInside(item, region) > 0.25),
  );
}

/** Items are paired by name, and then by place, since no picture tells what an icon or an image is called. */
export function compareOutlines(wanted: OutlineItem[], found: OutlineItem[]): Semantics {
  const spare = new Set(found.filter(shows));
  const without = (items: OutlineItem[], fits: (item: OutlineItem, other: OutlineItem) => boolean): OutlineItem[] =>
    items.filter((item) => {
      for (const other of spare) if (other.role === item.role && fits(item, other)) return !spare.delete(other);
      return true;
    });
  const overlaps = (a: Box, b: Box): boolean => Math.min(shareInside(a, b), shareInside(b, a)) > 0.25;
  const keys = new Map([...wanted, ...found].map((item) => [item, keyOf(item.name)]));
  const isNamed = (item: OutlineItem, other: OutlineItem): boolean => keys.get(item) === keys.get(other);
  const inPlace = without(wanted, (item, other) => isNamed(item, other) && overlaps(item, other));
  const lacking = without(
    without(inPlace, isNamed),
    (item, other) => overlaps(item, other) && Boolean(other.name || !item.name),
  );
  return { count: wanted.length, lacking: lacking.slice(0, MOST_LISTED) };
}
