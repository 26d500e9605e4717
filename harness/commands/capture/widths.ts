import { randomInt } from 'node:crypto';
import type { OpenSource } from '../../../renderers/renderer.js';
import { type Diagnostic, diagnostic } from '../../model/diagnostics.js';
import { FidelityError } from '../../model/errors.js';
import type { Layout } from '../../model/layout.js';
import { ascending, MAX_DRAWN } from '../../plan/held-out-widths.js';
import { breaksAt } from '../page-breaks.js';

/** A small phone and a usual monitor, which a default capture always shoots. */
export const OUTER_WIDTHS = [320, 1920];
/** No screen is narrower or wider to speak of. */
const [NARROWEST, WIDEST] = [280, 2560];
const MAX_TRIED = 100;
const MAX_KEPT = 16;
/** One more px of width moves a box by up to a px. */
const LEAST_MOVE = 2;
const LEAST_HELD_OUT = 3;
/** A new width is at least this share as far from every known one as any in its stretch can be. */
const LEAST_DISTANCE = 0.6;

/** The breakpoints across which the page's layout changes. A framework's stylesheet has many that the page does not use. */
export async function usedBreakpoints(
  page: OpenSource,
  signal?: AbortSignal,
): Promise<{ breakpoints: number[]; warning?: Diagnostic }> {
  const written = ((await page.breakpoints?.()) ?? []).filter((at) => at > NARROWEST && at <= WIDEST);
  const layoutAt = async (width: number): Promise<Layout | undefined> =>
    (await page.render(String(width), { width, scale: 1 })).layout?.();
  const changes: { at: number; count: number }[] = [];
  for (const at of written.slice(0, MAX_TRIED)) {
    signal?.throwIfAborted();
    const count = countChanges(await layoutAt(at - 1), await layoutAt(at));
    if (count > 0) changes.push({ at, count });
  }
  const breakpoints = ascending(
    changes
      .sort((a, b) => b.count - a.count)
      .slice(0, MAX_KEPT)
      .map(({ at }) => at),
  );
  if (changes.length <= MAX_KEPT && written.length <= MAX_TRIED) return { breakpoints };
  const message = `The page has ${written.length} breakpoints. Only the ${breakpoints.length} that change most were used; name others in --widths.`;
  return { breakpoints, warning: diagnostic('breakpoints-left-out', message, { count: written.length }) };
}

function countChanges(before?: Layout, after?: Layout): number {
  const boxes = new Map(before?.elements.map((element) => [element.selector, element]));
  const changed = after?.elements.filter((element) => {
    const old = boxes.get(element.selector);
    boxes.delete(element.selector);
    return (
      !old || (['x', 'y', 'width', 'height'] as const).some((key) => Math.abs(old[key] - element[key]) > LEAST_MOVE)
    );
  });
  return (changed?.length ?? 0) + boxes.size;
}

/** The stretch of widths beyond each end of the visible ones, where the page holds together in it. */
export async function outerStretches(page: OpenSource, visible: number[], breakpoints: number[]): Promise<number[][]> {
  const [first, last] = [Math.min(...visible), Math.max(...visible)];
  // Past a further breakpoint lies a layout that no screenshot shows, and that nobody could rebuild.
  const narrowest = Math.max(NARROWEST, Math.round(first * 0.8), ...breakpoints.filter((at) => at <= first));
  const widest = Math.min(WIDEST, Math.round(last * 1.33), ...breakpoints.flatMap((at) => (at > last ? at - 1 : [])));
  const holds = async (end: number, far: number): Promise<boolean> =>
    !(await breaksAt(page, [far, Math.round((end + far) / 2)], end));
  return [
    ...(narrowest < first && (await holds(first, narrowest)) ? [[narrowest, first - 1]] : []),
    ...(widest > last && (await holds(last, widest)) ? [[last + 1, widest]] : []),
  ];
}

/**
 * One width in each stretch between breakpoints, and in each of the `outer` ones, each far from those that are known.
 * With a `count`, the stretches take turns, the longest first. No seed lets anyone draw them again.
 */
export function drawHeldOut(
  visible: number[],
  { breakpoints, outer }: { breakpoints: number[]; outer: number[][] },
  alsoKnown: number[],
  count?: number,
): number[] {
  if (count !== undefined && !(Number.isInteger(count) && count >= 0 && count <= MAX_DRAWN)) {
    const message = `The number of held-out widths lies between 0 and ${MAX_DRAWN}, not ${count}.`;
    throw new FidelityError('usage', message, { count, limit: MAX_DRAWN });
  }
  const [first, last] = [Math.min(...visible), Math.max(...visible)];
  const starts = [first, ...breakpoints.filter((at) => at > first && at <= last)];
  const within = starts.map((start, index) => [start, (starts[index + 1] ?? last + 1) - 1]);
  const known = [...visible, ...alsoKnown];
  const freeIn = ([from, to]: number[]): number[] =>
    Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => from + index).filter((at) => !known.includes(at));
  const stretches = [...within, ...outer].filter((each) => freeIn(each).length > 0);
  stretches.sort((a, b) => b[1] - b[0] - (a[1] - a[0]));

  const drawn = Array.from({ length: count ?? Math.max(LEAST_HELD_OUT, stretches.length) }, (_, turn) => {
    const open = stretches.map(freeIn).filter(({ length }) => length > 0);
    if (open.length === 0) throw new FidelityError('widths-exhausted', 'Every width has been seen already.');
    const free = open[turn % open.length];
    const distances = free.map((width) => Math.min(...known.map((each) => Math.abs(each - width))));
    const least = Math.max(...distances) * LEAST_DISTANCE;
    const choices = free.filter((_, index) => distances[index] >= least);
    known.push(choices[randomInt(choices.length)]);
    return known[known.length - 1];
  });
  return ascending(drawn);
}
