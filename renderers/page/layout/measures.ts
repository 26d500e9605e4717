// Helpers of this folder's functions, which run in the isolated world. See ../in-page/shared.ts.
import type { Box } from '../../../harness/model/geometry.js';

/** Each read of a `DOMRect` is a call into the browser. */
export function plainBox({ x, y, width, height }: Box): Box {
  return { x, y, width, height };
}

export function cutTo(a: Box, b: Box): Box {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x);
  return { x, y, width, height: Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y) };
}

export function boxAround(a: Box, b: Box): Box {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

export function liesIn(inner: Box, outer: Box, slack: number): boolean {
  return (
    inner.x >= outer.x - slack &&
    inner.y >= outer.y - slack &&
    inner.x + inner.width <= outer.x + outer.width + slack &&
    inner.y + inner.height <= outer.y + outer.height + slack
  );
}

/** How much transforms and `zoom` enlarge an element. */
export function zoomOf(element: Element, rect: Box): number {
  const { offsetWidth } = element as HTMLElement;
  return offsetWidth && Math.abs(rect.width - offsetWidth) > 1 ? rect.width / offsetWidth : 1;
}

/** The `padding-box` or `content-box` within a border box. Any other name gives the border box. */
export function innerBox(rect: Box, style: CSSStyleDeclaration, name: string, zoom: number): Box {
  if (name !== 'padding-box' && name !== 'content-box') return rect;
  const pxOf = (property: string): number => (Number.parseFloat(style.getPropertyValue(property)) || 0) * zoom;
  const [left, top, right, bottom] = ['left', 'top', 'right', 'bottom'].map(
    (side) => pxOf(`border-${side}-width`) + (name === 'content-box' ? pxOf(`padding-${side}`) : 0),
  );
  return { x: rect.x + left, y: rect.y + top, width: rect.width - left - right, height: rect.height - top - bottom };
}

/** Of a computed colour or paint. */
export function alphaOf(colour: string): number {
  if (colour.startsWith('rgb(')) return 1;
  if (colour === 'none' || colour === 'rgba(0, 0, 0, 0)') return 0;
  return Number(/(?:^rgba\(.*,|\/) ([\d.e-]+)\)$/.exec(colour)?.[1] ?? 1);
}

/** What `opacity` and `filter` leave of an element. */
export function opacityOf({ opacity, filter }: CSSStyleDeclaration): number {
  if (filter === 'none') return Number(opacity);
  return [...filter.matchAll(/opacity\(([\d.e-]+)\)/g)].reduce((left, [, share]) => left * +share, Number(opacity));
}

export const MEASURE_HELPERS = [plainBox, cutTo, boxAround, liesIn, zoomOf, innerBox, alphaOf, opacityOf];
