import type { Box } from '../../../harness/model/geometry.js';
import type { ElementBox, Layout, TextRun } from '../../../harness/model/layout.js';
import { isFixed, viewportSource } from '../scroll/helpers.js';
import { allElements, parentOf } from './shared.js';

/** The elements and the lines of text that can be seen in `area`, measured from its corner. */
export function readLayout(area: Box): Layout {
  const MAX_ELEMENTS = 20_000;
  const elements: ElementBox[] = [];
  const texts: TextRun[] = [];
  const range = document.createRange();
  // A frame shows what it is scrolled to, so its area is given on its screen.
  const [dx, dy] = window === top ? [scrollX, scrollY] : [0, 0];
  const whole = new DOMRect(area.x - dx, area.y - dy, area.width, area.height);
  const frames = new Map<Element, { index: number; seen: DOMRect; whole: DOMRect }>();
  Object.assign(window, { listedFrames: frames });

  const cut = (a: DOMRect, b: DOMRect): DOMRect => {
    const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
    return new DOMRect(
      left,
      top,
      Math.max(0, Math.min(a.right, b.right) - left),
      Math.max(0, Math.min(a.bottom, b.bottom) - top),
    );
  };
  const round = (value: number): number => Math.round(value * 100) / 100;
  const boxOf = ({ x, y, width, height }: DOMRect): Box => ({
    x: round(x - whole.x),
    y: round(y - whole.y),
    width: round(width),
    height: round(height),
  });

  const selectors = new Map<Element, string>();
  /** The rows of a table would each search the page for the same selectors. */
  const ambiguous = new Set<string>();
  const counts = new Map<Node, Map<string, number>>();
  const namesOf = (element: Element): string[] => {
    const tag = CSS.escape(element.localName);
    const classes = [...element.classList].slice(0, 6).map((name) => `.${CSS.escape(name)}`);
    const names = [element.id && `#${CSS.escape(element.id)}`, ...classes.map((name) => tag + name), tag];
    return names.filter(Boolean);
  };
  const tally = (among: Iterable<Element>): Map<string, number> => {
    const count = new Map<string, number>();
    for (const element of among) {
      const all = [...element.classList].slice(6).map((name) => `${CSS.escape(element.localName)}.${CSS.escape(name)}`);
      for (const name of [...namesOf(element), ...all]) count.set(name, (count.get(name) ?? 0) + 1);
    }
    return count;
  };
  const uniqueName = (element: Element, scope: Node, among: () => Iterable<Element>): string | undefined => {
    if (!counts.has(scope)) counts.set(scope, tally(among()));
    return namesOf(element).find((name) => counts.get(scope)?.get(name) === 1);
  };
  const buildSelector = (element: Element): string => {
    const root = element.getRootNode() as Document | ShadowRoot;
    const parent = element.parentElement;
    const host = root instanceof ShadowRoot ? `${selectorOf(root.host)} >>> ` : '';
    const own = uniqueName(element, root, () => root.querySelectorAll('*'));
    if (own) return host + own;
    let position = 1;
    for (let before = element.previousElementSibling; before; before = before.previousElementSibling) {
      if (before.localName === element.localName) position++;
    }
    const nth = `${CSS.escape(element.localName)}:nth-of-type(${position})`;
    if (!parent) return host ? host + nth : ':root';
    const step = uniqueName(element, parent, () => parent.children) ?? nth;
    const path = `${selectorOf(parent)} > ${step}`;
    if (host || elements.length > 2000 || !path.includes(' > ', path.indexOf(' > ') + 1)) return path;
    // The steps between a named ancestor and the element can often go.
    const anchor = path.slice(0, path.search(/ (?<!\\ )/));
    const short = [...namesOf(element), step].map((name) => `${anchor} ${name}`);
    const isOnlyMatch = (selector: string): boolean => {
      if (ambiguous.has(selector)) return false;
      const matches = root.querySelectorAll(selector);
      if (matches.length > 1) ambiguous.add(selector);
      return matches.length === 1 && matches[0] === element;
    };
    return /\\/.test(anchor) ? path : (short.find(isOnlyMatch) ?? path);
  };
  const selectorOf = (element: Element): string => {
    if (!selectors.has(element)) selectors.set(element, buildSelector(element));
    return selectors.get(element) as string;
  };

  /** Where the line that holds the character at `start` ends. */
  const lineEnd = (node: Text, start: number): number => {
    const isOneLine = (end: number): boolean => {
      range.setStart(node, start);
      range.setEnd(node, end);
      const rects = [...range.getClientRects()].filter(({ width }) => width > 0);
      return rects.every(({ top, height }) => Math.abs(top - rects[0].top) < height / 2);
    };
    if (isOneLine(node.length)) return node.length;
    let [fits, breaks] = [start + 1, node.length];
    while (breaks - fits > 1) {
      const middle = (fits + breaks) >> 1;
      if (isOneLine(middle)) fits = middle;
      else breaks = middle;
    }
    return fits;
  };
  const asShown = (text: string, { textTransform }: CSSStyleDeclaration): string => {
    const plain = text.replace(/\s+/g, ' ').replaceAll('\u00ad', '');
    if (textTransform === 'capitalize') return plain.replace(/(?<=^|\s)\p{L}/gu, (letter) => letter.toUpperCase());
    if (textTransform === 'uppercase') return plain.toUpperCase();
    return textTransform === 'lowercase' ? plain.toLowerCase() : plain;
  };
  const addText = (node: Text, style: CSSStyleDeclaration, clip: DOMRect, element: number): void => {
    for (let start = 0; ; ) {
      const blanks = node.data.slice(start).search(/\S/);
      if (blanks < 0) return;
      start += blanks;
      const end = lineEnd(node, start);
      const line = node.data.slice(start, end).trimEnd();
      range.setStart(node, start);
      range.setEnd(node, start + line.length);
      const seen = cut(range.getBoundingClientRect(), clip);
      if (seen.width > 1 && seen.height > 2) {
        texts.push({ ...boxOf(seen), text: asShown(line, style), ...(element >= 0 && { element }) });
      }
      start = end;
    }
  };
  const isClear = (colour: string): boolean => colour === 'none' || /^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);
  const hasInk = (element: Element, style: CSSStyleDeclaration): boolean => {
    if (element instanceof SVGElement)
      return !(isClear(style.fill) || style.fillOpacity === '0') || !isClear(style.stroke);
    if (!isClear(style.webkitTextFillColor) || style.textShadow !== 'none') return true;
    if (style.webkitTextStrokeWidth !== '0px' && !isClear(style.webkitTextStrokeColor)) return true;
    for (let each: Element | null = element; each; each = parentOf(each)) {
      if (getComputedStyle(each).backgroundClip.includes('text')) return true;
    }
    return false;
  };

  /** What is left visible for content in the flow, and for content that is positioned absolutely. */
  interface Clips {
    flow: DOMRect;
    absolute: DOMRect;
  }
  const screen = cut(whole, new DOMRect(0, 0, innerWidth, innerHeight));
  const source = document.documentElement && viewportSource();
  const walk = (element: Element, parent: number, clips: Clips): void => {
    const style = getComputedStyle(element);
    const isErased = /^inset\((50|100)%|^circle\(0/.test(style.clipPath) || /^rect\((\dpx)(, \1){3}\)/.test(style.clip);
    if (style.display === 'none' || style.opacity === '0' || isErased || elements.length >= MAX_ELEMENTS) return;
    if (style.display !== 'contents' && !element.checkVisibility()) return;
    const rect = element.getBoundingClientRect();
    const isPlaced = style.position === 'absolute' || style.position === 'fixed';
    // What is fixed is cut off at the edge of the screen, unless it is a backdrop that has been stretched.
    const onScreen = style.clipPath === 'none' ? whole : screen;
    const clip = isPlaced ? (isFixed(element) ? onScreen : clips.absolute) : clips.flow;
    const seen = cut(rect, clip);
    const isVisible = style.visibility === 'visible';
    let index = parent;
    if (isVisible && seen.width * seen.height > 0) {
      index = elements.push({ ...boxOf(seen), selector: selectorOf(element), parent }) - 1;
      if (element.matches('iframe, frame, object')) frames.set(element, { index, seen, whole });
    }
    const canClip =
      element !== document.documentElement && element !== source && !/^(inline|contents)$/.test(style.display);
    const across = canClip && style.overflowX !== 'visible' ? rect : clip;
    const down = canClip && style.overflowY !== 'visible' ? rect : clip;
    const flow = cut(clip, new DOMRect(across.x, down.y, across.width, down.height));
    const holdsAbsolute = style.position !== 'static' || style.transform !== 'none';
    const inner = { flow, absolute: holdsAbsolute ? flow : clips.absolute };
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    const showsText = isVisible && !element.matches('details:not([open])') && style.contentVisibility !== 'hidden';
    for (const child of assigned.length > 0 ? assigned : (element.shadowRoot ?? element).childNodes) {
      if (child instanceof Element) walk(child, index, inner);
      else if (child instanceof Text && showsText && /\S/.test(child.data) && hasInk(element, style)) {
        addText(child, style, flow, index);
      }
    }
  };
  if (document.documentElement) walk(document.documentElement, -1, { flow: whole, absolute: whole });
  return { elements, texts };
}

/** For a frame's element that `readLayout` has listed: the part of the frame that shows, and where in the picture. */
export function placeOfFrame(
  this: HTMLElement,
): (Pick<Box, 'x' | 'y'> & { area: Box; zoom: number; index: number }) | null {
  type Listed = Map<Element, { index: number; seen: DOMRect; whole: DOMRect }>;
  const listed = (window as { listedFrames?: Listed }).listedFrames?.get(this);
  if (!listed) return null;
  const { index, seen, whole } = listed;
  const rect = this.getBoundingClientRect();
  const zoom = rect.width / (this.offsetWidth || rect.width);
  const style = getComputedStyle(this);
  const [left, top, right, bottom] = ['left', 'top', 'right', 'bottom'].map((side) =>
    Number.parseFloat(style.getPropertyValue(`padding-${side}`)),
  );
  const [originX, originY] = [rect.x + (this.clientLeft + left) * zoom, rect.y + (this.clientTop + top) * zoom];
  const [x, y] = [Math.max(originX, seen.x), Math.max(originY, seen.y)];
  const width = Math.min(originX + (this.clientWidth - left - right) * zoom, seen.right) - x;
  const height = Math.min(originY + (this.clientHeight - top - bottom) * zoom, seen.bottom) - y;
  const area = { x: (x - originX) / zoom, y: (y - originY) / zoom, width: width / zoom, height: height / zoom };
  return width > 0 && height > 0 ? { x: x - whole.x, y: y - whole.y, area, zoom, index } : null;
}

export function readSelected(selectors: string[], area: Box): Record<string, Box[]> {
  const boxesOf = (selector: string): Box[] =>
    allElements(selector)
      .map((element) => element.getBoundingClientRect())
      .filter(({ width, height }) => width * height > 0)
      .map(({ x, y, width, height }) => ({ x: x + scrollX - area.x, y: y + scrollY - area.y, width, height }));
  return Object.fromEntries(selectors.map((selector) => [selector, boxesOf(selector)]));
}
