import type { Size } from '../../../harness/model/geometry.js';
import { allElements } from './shared.js';

export interface PageState {
  /** All that a visitor could scroll to. */
  extent: Size;
  /** The part of `extent` that lies left of the viewport, in a page that runs from right to left. */
  leftOverflow: number;
  /** How far down the window is. */
  scrolledBy: number;
  /** It has something that can change without a change to the DOM or a stroke on a canvas. */
  isRestless: boolean;
  /** It has something that keeps a trace of the sizes that it has had. */
  remembersSize: boolean;
  hasFrames: boolean;
  /** The content of its viewport tag, or '' without one. Undefined where it is not HTML. */
  viewportTag?: string;
  xmlError?: string;
}

export function readPageState(): PageState {
  const root = document.documentElement;
  const scroller = document.scrollingElement ?? root;
  const own = root && getComputedStyle(root);
  const ofBody = document.body && getComputedStyle(document.body);
  const { overflowX, overflowY } = (own?.overflow === 'visible' ? ofBody : own) ?? {};
  const scrolls = (overflow = 'visible'): boolean => root instanceof HTMLElement && !/hidden|clip/.test(overflow);
  const width = Math.max(innerWidth, scrolls(overflowX) ? scroller.scrollWidth : 0);
  const height = Math.max(innerHeight, scrolls(overflowY) ? scroller.scrollHeight : 0);
  const isRestless = allElements('video, iframe, frame, embed, object, progress:indeterminate').length > 0;
  const tags = document.querySelectorAll<HTMLMetaElement>('meta[name=viewport i]');
  const snaps = (element: Element): boolean => getComputedStyle(element).scrollSnapType !== 'none';
  return {
    extent: { width, height },
    leftOverflow: (ofBody ?? own)?.direction === 'rtl' ? width - innerWidth : 0,
    scrolledBy: Math.round(scrollY),
    isRestless,
    remembersSize:
      isRestless ||
      allElements('canvas, [srcset], [autofocus], :target, marquee').length > 0 ||
      allElements().some(snaps),
    hasFrames: isRestless && allElements('iframe, frame, embed, object').length > 0,
    viewportTag: root instanceof HTMLElement ? (tags[tags.length - 1]?.content ?? '') : undefined,
    xmlError: document.contentType.includes('xml')
      ? document.querySelector('parsererror div')?.textContent?.trim().split('\n')[0]
      : undefined,
  };
}

/** Also tells when the browser has passed a new size on to the page. */
export async function awaitViewport(width: number, height: number): Promise<void> {
  for (let frames = 0; frames < 30 && (innerWidth !== width || innerHeight !== height); frames++) {
    await new Promise(requestAnimationFrame);
  }
}

export function countMatches(selector: string): number {
  return document.querySelectorAll(selector).length;
}

export function invalidSelectors(selectors: string[]): string[] {
  return selectors.filter((selector) => {
    try {
      document.createDocumentFragment().querySelector(selector);
      return false;
    } catch {
      return true;
    }
  });
}

/** An adopted sheet comes after the page's own, adds no element, and is not subject to its security policy. */
export function addCss(css: string): void {
  const world = window as { addedSheet?: CSSStyleSheet };
  if (world.addedSheet && document.adoptedStyleSheets.includes(world.addedSheet)) return;
  world.addedSheet = new CSSStyleSheet();
  world.addedSheet.replaceSync(css);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, world.addedSheet];
}
