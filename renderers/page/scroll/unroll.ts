import { allRoots, membersOf } from '../in-page/shared.js';
import { findPanes, hasContentBelow, hiddenIn, isFixed, lineOf, restyle, viewportSource } from './helpers.js';

export interface Scrolling {
  hasPanes: boolean;
  /** The window cannot be scrolled, though the page goes on below it, as behind a dialog. */
  isLocked: boolean;
  /** It has animations that follow the scroll position. */
  hasTimelines: boolean;
  isScrolled: boolean;
}

export function readScrolling(): Scrolling {
  const root = document.documentElement;
  if (!root) return { hasPanes: false, isLocked: false, hasTimelines: false, isScrolled: false };
  const hasPanes = findPanes().length > 0;
  const isClipped = root instanceof HTMLElement && /hidden|clip/.test(getComputedStyle(viewportSource()).overflowY);
  const isTall = (document.scrollingElement ?? root).scrollHeight > innerHeight;
  const animations = allRoots().flatMap((each) => each.getAnimations());
  return {
    hasPanes,
    isLocked: isClipped && isTall && hasContentBelow(root, innerHeight - scrollY),
    hasTimelines: animations.some(({ timeline }) => timeline && !(timeline instanceof DocumentTimeline)),
    isScrolled: scrollX !== 0 || scrollY !== 0,
  };
}

export function unlockWindow(): void {
  restyle(viewportSource(), { 'overflow-y': 'auto' });
}

/**
 * Makes each pane as tall as its content, and the boxes around it taller by as much. `chosen` is the element that is
 * captured, which counts as a pane whatever its size.
 */
export function unrollPanes(chosen?: string): boolean {
  const MAX_PANES = 8;
  const heightOf = (element: Element): number => element.getBoundingClientRect().height;
  // With both limits set, no flex or grid container can shrink it again.
  const fix = (element: HTMLElement, px: number, more = {}): void =>
    restyle(element, { height: `${px}px`, 'min-height': `${px}px`, 'max-height': `${px}px`, ...more });

  const unroll = (pane: HTMLElement): void => {
    pane.scrollTo({ top: 0, behavior: 'instant' });
    const line = lineOf(pane);
    const before = line.map((each) => ({
      outer: heightOf(each),
      css: Number.parseFloat(getComputedStyle(each).height),
    }));
    const gain = hiddenIn(pane);
    const { paddingBottom, boxSizing } = getComputedStyle(pane);
    const layers = line.filter(isFixed);
    for (const each of layers) {
      restyle(each, { position: 'absolute' });
      if (each !== pane) fix(each, before[line.indexOf(each)].css);
    }
    fix(pane, before[0].css + gain);
    if (hiddenIn(pane) > 1 && !membersOf(pane).matches('iframe')) {
      // Its content is sized by its height, as with a hero of 100%. Padding leaves that as it was.
      const padding = { 'padding-bottom': `${Number.parseFloat(paddingBottom) + gain}px` };
      fix(pane, before[0].css + (boxSizing === 'border-box' ? gain : 0), padding);
    }
    for (const [index, ancestor] of line.entries()) {
      const { outer, css } = before[index];
      if (layers.some((layer) => layer !== ancestor && membersOf(ancestor).contains(layer))) {
        // It never made room for the fixed box, and may be as tall as its content already, to give a scrollbar.
        const lack = pane.getBoundingClientRect().bottom - ancestor.getBoundingClientRect().bottom;
        if (lack > 0 && css >= 0) fix(ancestor, css + lack);
        continue;
      }
      const hasGrown = heightOf(ancestor) > outer + 0.5;
      if (index > 0 && !hasGrown && outer >= before[0].outer - 1 && css > 0) {
        // A percentage of the parent must not grow a second time.
        fix(line[index - 1], Number.parseFloat(getComputedStyle(line[index - 1]).height));
        fix(ancestor, css + gain);
      }
    }
    pane.dispatchEvent(new Event('scroll'));
  };

  const done = new Set<Element>();
  const target = chosen && document.querySelector<HTMLElement>(chosen);
  const scrolls = (element: HTMLElement): boolean =>
    element !== viewportSource() && /auto|scroll/.test(getComputedStyle(element).overflowY) && hiddenIn(element) > 1;
  while (done.size < MAX_PANES) {
    const panes = [...findPanes().map(({ element }) => element), ...(target && scrolls(target) ? [target] : [])];
    const pane = panes.find((each) => !done.has(each));
    if (!pane) break;
    done.add(pane);
    unroll(pane);
  }
  if (done.size > 0 && /hidden|clip/.test(getComputedStyle(viewportSource()).overflowY)) {
    restyle(viewportSource(), { 'overflow-y': 'auto' });
  }
  return done.size > 0;
}
