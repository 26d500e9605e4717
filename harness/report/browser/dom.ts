import { formatChange } from '../figures.js';
import type { PageData, PageView } from '../html-data.js';
import { type Address, leadTo } from './address.js';

/** A string child is always a text node: nothing in this page is ever parsed as HTML. */
export type Child = Node | string | false | undefined;

export const data: PageData = JSON.parse(byId('data').textContent ?? '');

export const viewsById = new Map(data.views.map((view) => [view.id, view]));

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function fill<T extends Element>(parent: T, ...children: Child[]): T {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return parent;
}

export function el<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className = '',
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  return fill(element, ...children);
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  return Object.assign(el('button', className, ...children), { type: 'button', onclick: onClick });
}

export function link(className: string, to: Address, ...children: Child[]): HTMLAnchorElement {
  return leadTo(el('a', className, ...children), to);
}

/** A picture that gives way to a sentence where its file is not there. */
export function image(url: string, alt: string, ifMissing = ''): HTMLImageElement {
  const picture = Object.assign(el('img'), { loading: 'lazy', decoding: 'async', draggable: false, alt, src: url });
  picture.onerror = () => picture.replaceWith(ifMissing && el('p', 'absent', ifMissing));
  return picture;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

export function changeBadge({ change }: PageView): Child {
  if (!change || change.direction === 'incomparable') return false;
  const badge = el('span', `change ${change.direction}`, change.by ? formatChange(change.by) : change.direction);
  return Object.assign(badge, { title: 'Against its last result' });
}
