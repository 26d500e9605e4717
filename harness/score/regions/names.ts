// What the sources call a region: the candidate's element, and the words that each side has there.

import { areaOf, bottomOf, gapBetween, grown, shareInside } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { ElementBox, Layout, Layouts } from '../../model/layout.js';
import type { Region } from '../../model/regions.js';

export interface Names {
  /** The candidate's element that holds it, and whether it is all of that. */
  selector?: string;
  isWhole?: boolean;
  /** What a hint says in its place: the original's shape, or nothing where that has none there. */
  shape?: { name?: string };
  /** In place of one element: the first and last of several, or the original's element. */
  subject?: string;
  /** Its words on each side. */
  original?: string;
  candidate?: string;
  /** Where the region only shows that an element has another size, or the gap above it has. */
  growth?: Region['growth'];
  edge?: 'right' | 'bottom';
  above?: string;
  isGap?: boolean;
}

/** `place` is where the candidate has the region's content, or would have it. */
export function namesOf(region: Region, place: Box, layouts: Layouts): Names {
  const { original, namesShapes } = layouts;
  if (!namesShapes || !original?.elements[0]?.source) return elementNames(region, place, layouts);
  const box = region.boxes?.original;
  const shape = box && elementAround(box, original);
  const isWhole = box && shape && !region.isText && areaOf(box) > 0.7 * areaOf(shape);
  return {
    selector: elementNames(region, place, layouts).selector,
    shape: { name: shape?.selector },
    isWhole,
    subject: isWhole && region.kind === 'missing' ? shape.selector : undefined,
  };
}

function elementNames(region: Region, place: Box, layouts: Layouts): Names {
  const { original, candidate } = layouts;
  const { kind, pushes, colours, boxes } = region;
  if (kind === 'moved' && pushes?.y && !colours && !region.critical)
    return edgeOf(region, place, layouts) ?? pusherOf(region, place, layouts);
  const edge = edgeOf(region, place, layouts);
  const element = elementAround(place, candidate);
  if (edge || !element || kind === 'missing') {
    const lost = kind === 'missing' && !region.isText ? elementAround(boxes?.original as Box, original) : undefined;
    const isAllOfIt = lost && shareInside(lost, grown(boxes?.original as Box, 4)) > 0.9;
    return edge ?? { selector: element?.selector, subject: isAllOfIt ? `the original's ${lost.selector}` : undefined };
  }
  const { elements, texts } = candidate as Layout;
  const index = elements.indexOf(element);
  const children = elements.filter((child) => child.parent === index && shareInside(child, place) > 0.1);
  const runs = texts.filter((run) => run.element === index);
  const isWhole =
    areaOf(place) > (region.paint === 'background' && !children.length ? 0.4 : 0.7) * areaOf(element) ||
    Boolean(region.repeats) ||
    Boolean(
      region.isText &&
        !children.length &&
        runs.length &&
        runs.every((run) => shareInside(run, grown(place, 0.5 * run.height)) > 0.8),
    );
  const isSeveral = !isWhole && children.length > 1 && !colours && !region.critical;
  if (!isSeveral) return { selector: element.selector, isWhole };
  const first = firstIn(place, children[0], elements);
  // What moved as one was most likely pushed by the first of them.
  const { selector } = kind === 'moved' ? first : element;
  return { selector, subject: `everything from ${first.selector} to ${children.at(-1)?.selector}` };
}

/** An element, or where it starts far above a place, the first thing in it that lies there. */
function firstIn(place: Box, element: ElementBox, elements: ElementBox[]): ElementBox {
  const index = element.y < place.y - 24 ? elements.indexOf(element) : -1;
  const child = index >= 0 && elements.find((each) => each.parent === index && shareInside(each, place) > 0.1);
  return child ? firstIn(place, child, elements) : element;
}

/** A lone edge that moved is the side of an element that has another size. */
function edgeOf({ offset, colours }: Region, place: Box, { original, candidate }: Layouts): Names | undefined {
  if (!offset || colours || Math.min(place.width, place.height) > 3) return undefined;
  const [axis, size, along, length] =
    place.width < place.height ? (['x', 'width', 'y', 'height'] as const) : (['y', 'height', 'x', 'width'] as const);
  const element = candidate?.elements.findLast(
    (each) =>
      Math.abs(each[axis] + each[size] - place[axis]) <= 2 &&
      each[size] > 8 &&
      Math.abs(each[along] - place[along]) <= 16 &&
      Math.abs(each[length] - place[length]) <= 32,
  );
  if (!element || !offset[axis]) return undefined;
  const counterpart = original?.elements.find(({ selector }) => selector === element.selector);
  if (!counterpart || Math.abs(element[size] - counterpart[size] - offset[axis]) > 1)
    return { selector: element.selector, edge: axis === 'x' ? 'right' : 'bottom' };
  return { selector: element.selector, growth: { width: 0, height: 0, [size]: offset[axis] } };
}

/** Everything from some place down has moved. The cause is what ends just above it. */
function pusherOf(region: Region, place: Box, { original, candidate }: Layouts): Names {
  const [by, top] = [region.pushes?.y ?? 0, place.y];
  const inColumn = (candidate?.elements ?? []).filter((element) => gapBetween(element, place).x < 0);
  const before = new Map(original?.elements.map((element) => [element.selector, element]));
  // An ancestor grows with whatever is in it, so it is the cause only if it ends above the rest, or starts with it.
  const grew = inColumn.findLast((element) => {
    const counterpart = before.get(element.selector);
    const isNear =
      (bottomOf(element) <= top + 4 && bottomOf(element) > top - 200) ||
      (element.y >= top - by - 32 && element.y <= top);
    return counterpart && Math.abs(element.height - counterpart.height - by) <= 1 && isNear;
  });
  if (grew) return { selector: grew.selector, growth: { width: 0, height: by } };
  const first = inColumn
    .filter(
      (element) =>
        bottomOf(element) > top + 2 && element.y > top - 24 && element.y < bottomOf(place) && element.parent > 0,
    )
    .reduce<ElementBox | undefined>((a, b) => (!a || b.y < a.y - 1 ? b : a), undefined);
  const above = inColumn
    .filter((element) => bottomOf(element) <= top + 2)
    .reduce<ElementBox | undefined>((a, b) => (!a || bottomOf(b) > bottomOf(a) + 1 ? b : a), undefined);
  const isGap =
    above && Math.abs(above.height - (before.get(above.selector)?.height ?? Infinity)) < 1 && !region.offset?.x;
  return first ? { selector: first.selector, isWhole: true, above: above?.selector, isGap } : {};
}

/** The smallest element that holds a box, and of equals the innermost. */
export function elementAround(box: Box, layout: Layout | undefined): ElementBox | undefined {
  let best: ElementBox | undefined;
  for (const element of layout?.elements ?? []) {
    const { source } = element;
    if (source && (source.kind === 'background' || (source.isClear && !source.text))) continue;
    if (shareInside(box, grown(element, 2)) >= 0.8 && (!best || areaOf(element) <= areaOf(best))) best = element;
  }
  return best;
}
