// Puts names to regions: the candidate's element, and the words that each side has there.
import { areaOf, bottomOf, gapBetween, grown, intersection, shareInside, shifted, union } from './boxes.js';
import { growthWords, hintFor, offsetWords, pushWords, px } from './hints.js';
import { linesOf, wordingOf } from './text/lines.js';
import type { Box, ElementBox, Layout, Layouts, Region, TextRun } from './types.js';

const QUOTED_LENGTH = 40;

/** Rewords each region's hint with what the sources know, and names the candidate's element. */
export function explainRegions(regions: Region[], layouts: Layouts): Region[] {
  if (!layouts.original && !layouts.candidate) return regions;
  return regions.map((region) => {
    const explained = region.offset && region.pushes ? explainPush(region, layouts) : explain(region, layouts);
    return { ...region, ...explained };
  });
}

function explain(region: Region, { original, candidate }: Layouts): Partial<Region> {
  const { kind, offset, growth, pushes } = region;
  // The box of a move holds both places.
  const place = offset ? intersection(region, shifted(region, offset)) : region;
  const resized = growth && resizedElement(region, { original, candidate });
  const element = resized || elementAround(place, candidate);
  const named = element && { selector: element.selector };
  const [wanted, found] = [textsIn(region, original), textsIn(place, candidate)];
  const subject = element?.selector ?? (found.length ? `the text ${quoted(found)}` : undefined);
  const tail = pushWords(pushes);

  if (kind === 'missing') {
    const lost = elementAround(region, original);
    const isWhole = lost && areaOf(region) > 0.5 * areaOf(lost);
    const what = wanted.length ? `the text ${quoted(wanted)}` : isWhole ? `the original's ${lost.selector}` : undefined;
    const partly = wanted.length && shareInside(wanted.reduce<Box>(union, region), grown(region, 12)) < 0.7;
    const where = `at ${region.x}, ${region.y}${element ? ` in ${element.selector}` : ''}`;
    if (what) return { ...named, hint: `${partly ? 'part of ' : ''}${what} is missing ${where}${tail}` };
  }
  if (kind === 'added' && element && areaOf(place) < 0.5 * areaOf(element)) {
    const what = found.length ? `the text ${quoted(found)}` : `something of ${region.width} × ${region.height} px`;
    return { ...named, hint: `${what} at ${region.x}, ${region.y} in ${subject} is not in the original${tail}` };
  }
  if (kind === 'changed' && wanted.length && found.length) {
    return { ...named, hint: `${element?.selector ?? 'the text'} ${textDifference(wanted, found)}${tail}` };
  }
  const several = offset && element && childrenIn(place, element, candidate);
  return { ...named, hint: hintFor(region, several || subject, found.length ? 'text' : undefined) };
}

/** Everything from some place down has moved. The cause is what ends just above it. */
function explainPush(region: Region, { original, candidate }: Layouts): Partial<Region> {
  const by = region.pushes?.y ?? 0;
  const top = region.y + Math.max(0, region.offset?.y ?? 0);
  const elements = candidate?.elements ?? [];
  const before = new Map(original?.elements.map((element) => [element.selector, element]));
  const grew = elements.findLast((element) => {
    const twin = before.get(element.selector);
    return twin && Math.abs(element.height - twin.height - by) <= 1 && element.y < top && bottomOf(element) > top - 200;
  });
  const tall = growthWords({ width: 0, height: by });
  // An ancestor grows with whatever is in it, so it is the cause only if it ends above the rest, or starts with it.
  if (grew && (bottomOf(grew) <= top + 32 || grew.y >= region.y - 32))
    return { selector: grew.selector, hint: `${grew.selector} is ${tall}${pushWords(region.pushes)}` };

  const inColumn = elements.filter((element) => gapBetween(element, region).x < 0);
  const first = inColumn
    .filter((element) => bottomOf(element) > top + 2 && element.y > top - 24)
    .reduce<ElementBox | undefined>((a, b) => (!a || b.y < a.y - 1 ? b : a), undefined);
  const above = inColumn
    .filter((element) => bottomOf(element) <= top + 2)
    .reduce<ElementBox | undefined>((a, b) => (!a || bottomOf(b) > bottomOf(a) + 1 ? b : a), undefined);
  if (!first) return {};
  if (above && Math.abs(above.height - (before.get(above.selector)?.height ?? Infinity)) < 1) {
    const gap = `the gap between ${above.selector} and ${first.selector} is ${px(by)} too ${by > 0 ? 'large' : 'small'}`;
    return { selector: first.selector, hint: `${gap}${pushWords(region.pushes)}` };
  }
  return { selector: first.selector, hint: hintFor(region, first.selector, undefined, above?.selector) };
}

/** The smallest element that holds a box, and of equals the innermost. */
function elementAround(box: Box, layout: Layout | undefined): ElementBox | undefined {
  let best: ElementBox | undefined;
  for (const element of layout?.elements ?? []) {
    if (shareInside(box, grown(element, 2)) >= 0.8 && (!best || areaOf(element) <= areaOf(best))) best = element;
  }
  return best;
}

/** Names the children that fill a box, where their parent is far more than that. */
function childrenIn(box: Box, parent: ElementBox, layout: Layout | undefined): string | undefined {
  if (!layout || areaOf(box) > 0.7 * areaOf(parent)) return undefined;
  const index = layout.elements.indexOf(parent);
  const children = layout.elements.filter((child) => child.parent === index && shareInside(child, box) > 0.1);
  return children.length > 1 ? `everything from ${children[0].selector} to ${children.at(-1)?.selector}` : undefined;
}

/** The element that has an edge where a region of a resize is. The region may lie just outside it. */
function resizedElement(region: Region, { candidate }: Layouts): ElementBox | undefined {
  const [start, length] = region.growth?.height ? (['x', 'width'] as const) : (['y', 'height'] as const);
  return candidate?.elements.findLast(
    (element) =>
      Math.max(...Object.values(gapBetween(element, region))) <= 2 &&
      Math.abs(element[start] - region[start]) <= 3 &&
      Math.abs(element[length] - region[length]) <= 6,
  );
}

function textsIn(box: Box, layout: Layout | undefined): TextRun[] {
  const runs = layout?.texts.filter((run) => Math.max(shareInside(run, box), shareInside(box, run)) > 0.3) ?? [];
  return linesOf(runs).sort((a, b) => a.y - b.y || a.x - b.x);
}

function textDifference(wanted: TextRun[], found: TextRun[]): string {
  const [before, after] = [wanted, found].map((lines) => lines.flatMap(({ text }) => text.trim().split(/\s+/)));
  if (wordingOf(before.join('')) !== wordingOf(after.join(''))) {
    while (Math.min(before.length, after.length) > 1 && before[0] === after[0])
      for (const words of [before, after]) words.shift();
    while (Math.min(before.length, after.length) > 1 && before.at(-1) === after.at(-1))
      for (const words of [before, after]) words.pop();
    return `says ${shortened(after.join(' '))}, should say ${shortened(before.join(' '))}`;
  }
  if (wanted.length !== found.length)
    return `takes ${found.length} line${found.length > 1 ? 's' : ''}, should take ${wanted.length}`;
  const [a, b] = [wanted[0], found[0]];
  if (wordingOf(a.text) !== wordingOf(b.text)) return `wraps in other places, first in ${shortened(b.text)}`;
  const clear = (length: number): number => (Math.abs(length) >= 1.5 ? Math.round(length) : 0);
  const wider = clear(b.width - a.width);
  const offset = { x: wider ? 0 : clear(b.x - a.x), y: clear(b.y + b.height / 2 - a.y - a.height / 2) };
  const figures = [growthWords({ width: wider, height: 0 }), offsetWords(offset)].filter(Boolean).join(' and ');
  return `has another font, weight or size${figures && `: ${shortened(b.text)} is ${figures}`}`;
}

function quoted(lines: TextRun[]): string {
  return shortened(lines.map(({ text }) => text).join(' '));
}

function shortened(text: string): string {
  const letters = [...text.replace(/[\s\p{Cc}]+/gu, ' ').trim()];
  return `"${letters.slice(0, QUOTED_LENGTH).join('')}${letters.length > QUOTED_LENGTH ? '…' : ''}"`;
}
