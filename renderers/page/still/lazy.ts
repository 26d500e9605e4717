import { allElements, membersOf } from '../in-page/shared.js';

/** What loads or appears once it is scrolled into view is told that it is in view. Runs before the page's scripts. */
export function widenObservers(): void {
  const EVERYWHERE = '1000000px 0px';
  window.IntersectionObserver = new Proxy(IntersectionObserver, {
    construct(target, [callback, options], newTarget) {
      const { root, rootMargin = '' }: IntersectionObserverInit = options ?? {};
      // A margin that cuts the top off marks a scroll spy or a sticky header, which should see the page at rest.
      const watchesViewport = !(root instanceof Element) && !rootMargin.trim().startsWith('-');
      const widened = watchesViewport ? { ...options, root: root ?? document, rootMargin: EVERYWHERE } : options;
      return Reflect.construct(target, [callback, widened], newTarget);
    },
  });
}

/** `content-visibility: auto` leaves what is below the fold unpainted. Says whether it found any. */
export function paintSkippedContent(): boolean {
  const skipping = allElements().filter((element) => getComputedStyle(element).contentVisibility === 'auto');
  for (const { style } of skipping.map(membersOf)) {
    style.setProperty('content-visibility', 'visible', 'important');
    style.setProperty('contain', 'layout style paint');
  }
  return skipping.length > 0;
}

export function hasLazyMarkup(): boolean {
  const marks =
    '[data-src], [data-srcset], [data-original], [data-lazy], [data-bg], [data-aos], img:not([src], [srcset])';
  return allElements(marks).length > 0;
}
