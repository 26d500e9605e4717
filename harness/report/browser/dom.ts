import { formatChange } from '../figures.js';
import type { PageData, PageView } from '../html-data.js';

/** A string child is always a text node: nothing in this page is ever parsed as HTML. */
export type Child = Node | string | false | undefined;

export const data: PageData = JSON.parse(byId('data').textContent ?? '');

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

export function viewAddress(id: string, region?: number): string {
  return `#${new URLSearchParams({ view: id, ...(region === undefined ? {} : { region: String(region + 1) }) })}`;
}

export function link(className: string, address: string, ...children: Child[]): HTMLAnchorElement {
  return Object.assign(el('a', className, ...children), { href: address });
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
  if (!change || change.direction === 'same') return false;
  const badge = el('span', `change ${change.direction}`, change.by ? formatChange(change.by) : change.direction);
  return Object.assign(badge, { title: 'Against the earlier run' });
}
