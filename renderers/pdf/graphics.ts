import { areaOf, distanceBetween, grown, shareInside, union } from '../../harness/model/boxes.js';
import type { Box, Size } from '../../harness/model/geometry.js';
import type { Graphic } from '../../harness/model/layout.js';
import { OBJECT, type PageObject } from './objects.js';

/** Past this many, drawings take in what lies further off, which bounds the work for each path. */
const MAX_DRAWINGS = 400;

type Ordered = Graphic & { order: number };

/** A page's pictures, its rectangles, and its other paths as drawings, bottom first. */
export function graphicsOf(objects: PageObject[], page: Size): Graphic[] {
  const singles: Ordered[] = [];
  let drawings: Ordered[] = [];
  let reach = 0.5;
  objects.forEach(({ type, box, isRectangle, isFilled }, order) => {
    if (type === OBJECT.text || areaOf(box) === 0) return;
    const last = singles.at(-1);
    // What fills the page is its ground.
    if (type !== OBJECT.image && isFilled && areaOf(box) > 0.99 * areaOf(page)) return;
    if (type === OBJECT.image) singles.push({ ...box, kind: 'picture', order });
    else if (!isRectangle) addDrawing(drawings, { ...box, kind: 'drawing', order }, reach);
    else if (!isFilled && last?.kind === 'box' && last.order === order - 1 && isOutlineOf(box, last))
      Object.assign(last, box);
    else singles.push({ ...box, kind: 'box', order });
    while (drawings.length > MAX_DRAWINGS) {
      const crowded = drawings;
      [drawings, reach] = [[], reach * 2];
      for (const each of crowded) addDrawing(drawings, each, reach);
    }
  });
  return [...singles, ...drawings].sort((a, b) => a.order - b.order).map(({ order: _, ...graphic }) => graphic);
}

/** Many programs fill a rectangle, and then stroke it as a second path. */
function isOutlineOf(outline: Box, fill: Box): boolean {
  const half = (outline.width - fill.width) / 2;
  return (
    half >= 0 && half < 8 && shareInside(outline, grown(fill, half + 0.5)) > 0.999 && shareInside(fill, outline) > 0.99
  );
}

/** Joins it with every drawing that it reaches, and with those that the whole then reaches. */
function addDrawing(drawings: Ordered[], added: Ordered, reach: number): void {
  let whole = added;
  for (let at = drawings.length - 1; at >= 0; at--) {
    const other = drawings[at];
    if (distanceBetween(other, whole) > reach) continue;
    whole = { ...union(other, whole), kind: 'drawing', order: Math.min(other.order, whole.order) };
    drawings.splice(at, 1);
    if (areaOf(whole) <= areaOf(other)) break;
    at = drawings.length;
  }
  drawings.push(whole);
}
