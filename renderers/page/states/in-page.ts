// These run in the isolated world. See ../in-page/shared.ts.
import { allElements, membersOf } from '../in-page/shared.js';
import { findPanes, scrollAndTell } from '../scroll/helpers.js';

/** Scrolls what a reader's wheel would: the window, or the main pane of a page whose window has nowhere to go. */
export function scrollPage(top: number): void {
  const windowScrolls = (document.scrollingElement ?? document.documentElement).scrollHeight > innerHeight;
  scrollAndTell(top, windowScrolls ? undefined : findPanes()[0]?.element);
}

/** How far the page's content is scrolled, by the window and a pane together. */
export function readScroll(): number {
  const [pane] = findPanes();
  return Math.round(scrollY + (pane ? membersOf(pane.element).scrollTop : 0));
}

export function hasFocus(): boolean {
  return document.activeElement !== null && document.activeElement !== document.body;
}

export function blur(): void {
  (document.activeElement as HTMLElement | null)?.blur?.();
}

/** Notes what is hovered, and keeps the page's scripts from hearing the mouse leave it. Gives how many elements that is. */
export function keepHovered(): number {
  for (const kind of ['mouse', 'pointer']) {
    for (const type of ['out', 'leave', 'over', 'enter', 'move'])
      addEventListener(kind + type, (event) => event.stopImmediatePropagation(), true);
  }
  return Object.assign(window, { hovered: allElements(':hover') }).hovered.length;
}

export function hoveredElement(index: number): Element {
  return (window as unknown as { hovered: Element[] }).hovered[index];
}

/** From now on the page can submit no form and go nowhere. */
export function forbidLeaving(): void {
  const stop = (event: Event): void => {
    event.preventDefault();
    Object.assign(window, { triedToLeave: true });
  };
  addEventListener('submit', (event) => [stop(event), event.stopImmediatePropagation()], true);
  (window as unknown as { navigation?: EventTarget }).navigation?.addEventListener('navigate', (event) => {
    if (!(event as unknown as { hashChange: boolean }).hashChange) stop(event);
  });
}

export function triedToLeave(): boolean {
  return 'triedToLeave' in window;
}
