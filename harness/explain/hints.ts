// Puts names to regions: the candidate's element, and the words that each side has there.

import { areaOf, bottomOf, gapBetween, grown, shareInside, shifted, union } from '../model/boxes.js';
import type { Box } from '../model/geometry.js';
import type { ElementBox, Layout, Layouts, TextRun } from '../model/layout.js';
import type { Match } from '../model/matches.js';
import type { Region } from '../model/regions.js';
import { growthWords, hintFor, offsetWords, pushWords, px, quoted } from '../score/regions/hints.js';

/** Rewords each region's hint with what the sources know, and names the candidate's element. */
export function explainRegions(regions: Region[], layouts: Layouts, matches: Match[] = []): Region[] {
  if (!layouts.original && !layouts.candidate) return regions;
  return regions.map((region, index) => {
    const own = matches.filter((match) => match.region === index);
    const edge = explainEdge(region, layouts);
    if (edge) return { ...region, ...edge };
    const isPush = region.kind === 'moved' && region.pushes?.y && !region.colours;
    return { ...region, ...(isPush ? explainPush(region, layouts) : explain(region, layouts, own, matches)) };
  });
}

function explain(region: Region, { original, candidate }: Layouts, own: Match[], all: Match[]): Partial<Region> {
  const { kind, pushes, boxes } = region;
  const wanted = boxes?.original ?? region;
  const place = boxes?.candidate ?? whereExpected(wanted, all);
  const element = elementAround(place, candidate);
  const named = element && { selector: element.selector };
  const tail = pushWords(pushes);
  const where = `at ${wanted.x}, ${wanted.y}`;

  if (kind === 'missing' && !region.wording) {
    const text = wordsOf(own, 'original', wanted, original);
    const lost = elementAround(wanted, original);
    const what = text
      ? `the text ${text}`
      : lost && areaOf(wanted) > 0.5 * areaOf(lost) && `the original's ${lost.selector}`;
    if (what)
      return {
        ...named,
        hint: `${what} is missing ${where}${element && text ? ` in ${element.selector}` : ''}${tail}`,
      };
  }
  const text = kind === 'missing' ? undefined : wordsOf(own, 'candidate', place, candidate);
  if (kind === 'added' && element && areaOf(place) < 0.5 * areaOf(element)) {
    const what = text ? `the text ${text}` : `something of ${region.width} × ${region.height} px`;
    return { ...named, hint: `${what} ${where} in ${element.selector} is not in the original${tail}` };
  }
  if (kind === 'missing' || region.wording) return { ...named, hint: hintFor(region, element?.selector) };
  const quote = text ?? wordsOf(own, 'original', wanted, original);
  const subject = element
    ? subjectIn(element, place, region, quote, candidate as Layout)
    : quote && `the text ${quote}`;
  return { ...named, hint: hintFor(region, subject) };
}

/** A lone edge that moved is the side of an element that has another size. */
function explainEdge(region: Region, { original, candidate }: Layouts): Partial<Region> | undefined {
  const { offset, colours, boxes, pushes } = region;
  const place = boxes?.candidate;
  if (!offset || !place || colours || Math.min(place.width, place.height) > 3) return undefined;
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
  const twin = original?.elements.find(({ selector }) => selector === element.selector);
  const error =
    twin && Math.abs(element[size] - twin[size] - offset[axis]) <= 1
      ? `${element.selector} is ${growthWords({ width: 0, height: 0, [size]: offset[axis] })}`
      : `the ${axis === 'x' ? 'right' : 'bottom'} edge of ${element.selector} is ${offsetWords({ x: 0, y: 0, [axis]: offset[axis] })}`;
  return { selector: element.selector, hint: `${error}${pushWords(pushes)}` };
}

/** The element's name where the region is all of it. A hint on a part must not seem to be on the whole. */
function subjectIn(element: ElementBox, place: Box, region: Region, quote: string | undefined, layout: Layout): string {
  const index = layout.elements.indexOf(element);
  const children = layout.elements.filter((child) => child.parent === index && shareInside(child, place) > 0.1);
  if (areaOf(place) > 0.7 * areaOf(element) || region.repeats) return element.selector;
  if (region.paint === 'background' && areaOf(place) > 0.4 * areaOf(element) && !children.length)
    return element.selector;
  if (children.length > 1 && !region.colours)
    return `everything from ${children[0].selector} to ${children.at(-1)?.selector}`;
  const runs = layout.texts.filter((run) => run.element === index);
  const isAllOfIt = runs.length > 0 && runs.every((run) => shareInside(run, grown(place, 0.5 * run.height)) > 0.8);
  if (region.isText && isAllOfIt) return element.selector;
  return `${region.isText && quote ? `the text ${quote}` : `the area of ${place.width} × ${place.height} px at ${place.x}, ${place.y}`} in ${element.selector}`;
}

/** Where a lost piece would be in the candidate: it goes with the nearest piece above it. */
function whereExpected(box: Box, matches: Match[]): Box {
  let nearest: Match | undefined;
  for (const match of matches) {
    if (!match.original || !match.offset || match.original.y > box.y || match.original.y < box.y - 200) continue;
    if (match.original.y > (nearest?.original?.y ?? -Infinity)) nearest = match;
  }
  return shifted(box, { x: 0, y: nearest?.offset?.y ?? 0 });
}

/** Everything from some place down has moved. The cause is what ends just above it. */
function explainPush(region: Region, { original, candidate }: Layouts): Partial<Region> {
  const by = region.pushes?.y ?? 0;
  const place = region.boxes?.candidate ?? region;
  const top = place.y;
  const inColumn = (candidate?.elements ?? []).filter((element) => gapBetween(element, place).x < 0);
  const before = new Map(original?.elements.map((element) => [element.selector, element]));
  // An ancestor grows with whatever is in it, so it is the cause only if it ends above the rest, or starts with it.
  const grew = inColumn.findLast((element) => {
    const twin = before.get(element.selector);
    const isNear =
      (bottomOf(element) <= top + 4 && bottomOf(element) > top - 200) ||
      (element.y >= top - by - 32 && element.y <= top);
    return twin && Math.abs(element.height - twin.height - by) <= 1 && isNear;
  });
  if (grew)
    return {
      selector: grew.selector,
      hint: `${grew.selector} is ${growthWords({ width: 0, height: by })}${pushWords(region.pushes)}`,
    };

  const first = inColumn
    .filter(
      (element) =>
        bottomOf(element) > top + 2 && element.y > top - 24 && element.y < bottomOf(place) && element.parent > 0,
    )
    .reduce<ElementBox | undefined>((a, b) => (!a || b.y < a.y - 1 ? b : a), undefined);
  const above = inColumn
    .filter((element) => bottomOf(element) <= top + 2)
    .reduce<ElementBox | undefined>((a, b) => (!a || bottomOf(b) > bottomOf(a) + 1 ? b : a), undefined);
  if (!first) return {};
  if (above && Math.abs(above.height - (before.get(above.selector)?.height ?? Infinity)) < 1 && !region.offset?.x) {
    const gap = `the gap between ${above.selector} and ${first.selector} is ${px(by)} too ${by > 0 ? 'large' : 'small'}`;
    return { selector: first.selector, hint: `${gap}${pushWords(region.pushes)}` };
  }
  return { selector: first.selector, hint: hintFor(region, first.selector, above?.selector) };
}

/** The smallest element that holds a box, and of equals the innermost. */
function elementAround(box: Box, layout: Layout | undefined): ElementBox | undefined {
  let best: ElementBox | undefined;
  for (const element of layout?.elements ?? []) {
    const { source } = element;
    if (source && (source.kind === 'background' || (source.isClear && !source.text))) continue;
    if (shareInside(box, grown(element, 2)) >= 0.8 && (!best || areaOf(element) <= areaOf(best))) best = element;
  }
  return best;
}

/** The words of a region on one side, in quotes: whole runs where it covers them, and else those of its pieces. */
function wordsOf(matches: Match[], side: keyof Layouts, box: Box, layout: Layout | undefined): string | undefined {
  const room = grown(box, 2);
  const pieces = matches.flatMap((match) => match[side] ?? []).filter((piece) => shareInside(piece, room) > 0.5);
  const indexes = matches.length
    ? [...new Set(pieces.flatMap(({ run }) => run ?? []))]
    : [...(layout?.texts.keys() ?? [])];
  const texts = indexes
    .sort((a, b) => a - b)
    .flatMap((index) => {
      const run = layout?.texts[index] as TextRun;
      if (!matches.length) return Math.max(shareInside(run, box), shareInside(box, run)) > 0.3 ? [run.text] : [];
      const own = pieces.filter((piece) => piece.run === index).sort((a, b) => a.x - b.x);
      if (own.reduce<Box>(union, own[0]).width > run.width - 0.5 * run.height) return [run.text];
      return own.map(({ text }) => text ?? '…');
    });
  const text = texts.join(' ').replace(/…( …)+/g, '…');
  return text && text !== '…' ? quoted(text) : undefined;
}
