// Helpers of this folder's functions, which run in the isolated world. See ../in-page/shared.ts.
import { allElements, membersOf, parentOf } from '../in-page/shared.js';

type Restyled = [element: HTMLElement, name: string, value: string, priority: string, hadStyle: boolean];

/** Forces styles on an element, in a way that `undoRestyles` can take back. Takes longhands only. */
export function restyle(element: HTMLElement, styles: Record<string, string>): void {
  const world = window as { restyles?: Restyled[] };
  world.restyles ??= [];
  const { style } = membersOf(element);
  for (const [name, value] of Object.entries({ 'transition-property': 'none', ...styles })) {
    const hadStyle = element.hasAttribute('style');
    world.restyles.push([element, name, style.getPropertyValue(name), style.getPropertyPriority(name), hadStyle]);
    style.setProperty(name, value, 'important');
  }
}

export function countRestyles(): number {
  return (window as { restyles?: Restyled[] }).restyles?.length ?? 0;
}

/** Takes back all but the first `kept` forced styles. */
export function undoRestyles(kept: number): void {
  const undone = (window as { restyles?: Restyled[] }).restyles?.splice(kept) ?? [];
  for (const [element, name, value, priority, hadStyle] of undone.reverse()) {
    membersOf(element).style.setProperty(name, value, priority);
    if (!hadStyle && element.getAttribute('style') === '') element.removeAttribute('style');
  }
}

/** The element and its ancestors, innermost first. */
export function lineOf(element: Element): HTMLElement[] {
  const line: HTMLElement[] = [];
  for (let each: Element | null = element; each; each = parentOf(each)) line.push(each as HTMLElement);
  return line;
}

/** Whether it stays on the screen. A transformed ancestor holds a fixed element as it would an absolute one. */
export function isFixed(element: Element): boolean {
  const holds = (ancestor: Element): boolean => {
    const { transform, translate, scale, rotate, perspective, filter, backdropFilter, willChange, contain } =
      getComputedStyle(ancestor);
    const effects = [transform, translate, scale, rotate, perspective, filter, backdropFilter];
    return (
      effects.some((each) => each !== 'none') || /transform|layout|paint|strict|content$/.test(willChange + contain)
    );
  };
  return getComputedStyle(element).position === 'fixed' && !lineOf(element).slice(1, -1).some(holds);
}

/** The element whose `overflow` the viewport has taken over. */
export function viewportSource(): HTMLElement {
  const root = document.documentElement;
  return getComputedStyle(root).overflow === 'visible' && document.body ? document.body : root;
}

export function ownText(element: Element): string {
  let text = '';
  for (let node = membersOf(element).firstChild; node; node = membersOf(node).nextSibling)
    if (node instanceof Text) text += node.data;
  return text.replace(/\s+/g, ' ').trim();
}

/** Its own text, or the address of its picture. */
export function contentOf(element: Element): string {
  return element instanceof HTMLImageElement ? element.currentSrc.slice(0, 300) : ownText(element);
}

/** Whether text or a picture follows in the flow below `edge`. A sheet that waits off the screen does not. */
export function hasContentBelow(holder: Element, edge: number): boolean {
  const isParked = (element: Element): boolean =>
    /absolute|fixed/.test(getComputedStyle(element).position) && element.getBoundingClientRect().top >= edge - 1;
  return [...holder.querySelectorAll('*')].some((element) => {
    const { bottom, width } = element.getBoundingClientRect();
    if (bottom <= edge + 1 || width <= 1 || !element.checkVisibility({ visibilityProperty: true })) return false;
    const isContent =
      ownText(element) || membersOf(element).matches('img, video, canvas, iframe') || membersOf(element).shadowRoot;
    const line = lineOf(element);
    const inside = line.slice(0, line.indexOf(holder as HTMLElement));
    return isContent && !inside.some((each) => isParked(each) || isFixed(each));
  });
}

/** How many px of its content lie below its lower edge. Of a frame, that is known once `measureFrames` has run. */
export function hiddenIn(element: Element): number {
  const { scrollHeight, clientHeight } = membersOf(element);
  return (element as { hiddenHeight?: number }).hiddenHeight ?? scrollHeight - clientHeight;
}

export interface Pane {
  element: HTMLElement;
  /** It has no scrollbar: a script moves its content, or it is locked. */
  isWrapper: boolean;
}

/** The large boxes in which the page's content scrolls instead of the window, those that hide most first. */
export function findPanes(): Pane[] {
  const root = document.documentElement;
  if (!(root instanceof HTMLElement) || !document.body) return [];
  const source = viewportSource();
  const windowScrolls = (document.scrollingElement ?? root).scrollHeight > innerHeight * 1.25;
  const shareOf = (element: HTMLElement): number =>
    // biome-ignore lint/performance/useDomNodeTextContent: textContent holds scripts and styles.
    membersOf(element).innerText.length / Math.max(1, document.body.innerText.length);

  const paneOf = (element: HTMLElement): Pane[] => {
    const { clientHeight, clientWidth } = membersOf(element);
    if (!(clientHeight >= innerHeight / 2 && clientWidth >= innerWidth * 0.3)) return [];
    if (element === root || !(element instanceof HTMLElement) || membersOf(element).matches('textarea, select, pre'))
      return [];
    const { top, bottom, left, right, width, height } = element.getBoundingClientRect();
    const isShown = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    if (!isShown || right <= 1 || left >= innerWidth - 1) return [];
    const isFrame = membersOf(element).matches('iframe:not([scrolling=no i])');
    const overflow = element === source ? 'visible' : isFrame ? 'auto' : getComputedStyle(element).overflowY;
    const isLarge = height >= innerHeight * 0.75 && width >= innerWidth / 2;
    const hangs = isFixed(element) && bottom + hiddenIn(element) > innerHeight + 1;
    if (!hangs && (overflow === 'visible' || hiddenIn(element) <= 1)) return [];
    const isInFixed = lineOf(element).some(isFixed);
    // A dialog or a menu lies over a page that has content of its own.
    if (
      isInFixed &&
      (top >= innerHeight / 2 || (isFrame ? windowScrolls : shareOf(element) < (windowScrolls ? 0.9 : 0.5)))
    )
      return [];
    if (/auto|scroll/.test(overflow) && hiddenIn(element) > 1) {
      // With `overflow-x: hidden`, any box scrolls by what an ornament or a waiting reveal sticks out.
      const hidesMuch =
        isLarge &&
        hiddenIn(element) > innerHeight / 4 &&
        (isFrame || hasContentBelow(element, bottom + innerHeight / 4));
      return hidesMuch || !windowScrolls ? [{ element, isWrapper: false }] : [];
    }
    const fillsScreen = isLarge && Math.min(bottom, innerHeight) - Math.max(top, 0) >= innerHeight * 0.75;
    const isPage = fillsScreen && (isInFixed || (!windowScrolls && shareOf(element) >= 0.5));
    const edge = hangs ? Math.min(bottom, innerHeight) : bottom;
    return isPage && hasContentBelow(element, edge) ? [{ element, isWrapper: true }] : [];
  };
  return allElements()
    .flatMap(paneOf)
    .sort((a, b) => hiddenIn(b.element) - hiddenIn(a.element));
}

/**
 * Scrolls, and tells the page's scripts at once. From the first call on they hear only these events, and not the
 * browser's own, which come a frame later and would also tell of the scrolling that a picture needs.
 */
export function scrollAndTell(top: number, pane?: Element): void {
  muteScrolling();
  (pane ?? window).scrollTo({ top, left: 0, behavior: 'instant' });
  for (const type of ['scroll', 'scrollend']) (pane ?? document).dispatchEvent(new Event(type, { bubbles: !pane }));
}

export function muteScrolling(): void {
  if ('isMuted' in muteScrolling) return;
  Object.assign(muteScrolling, { isMuted: true });
  for (const type of ['scroll', 'scrollend']) {
    addEventListener(type, (event) => event.isTrusted && event.stopImmediatePropagation(), true);
  }
}

export const SCROLL_HELPERS = [
  restyle,
  countRestyles,
  undoRestyles,
  lineOf,
  isFixed,
  viewportSource,
  ownText,
  contentOf,
  hasContentBelow,
  hiddenIn,
  findPanes,
  scrollAndTell,
  muteScrolling,
];
