/** All that a link or a reload must bring back. What is left out has its default. */
export interface Address {
  tab?: string;
  search?: string;
  status?: string;
  suite?: string;
  order?: string;
  /** The numbers of the open causes, with commas between them. */
  causes?: string;
  view?: string;
  /** These count from 1. A region or a row of the spacing table is chosen before a cause's example. */
  region?: string;
  row?: string;
  cause?: string;
  example?: string;
  mode?: string;
}

const NOTHING_CHOSEN: Address = { region: undefined, row: undefined, cause: undefined, example: undefined };
export const NO_VIEW: Address = { ...NOTHING_CHOSEN, view: undefined, mode: undefined };

/** Marks a history entry that opened a view from this page, and that closing the view takes back. */
const OPENED_VIEW = 'opened view';

let onAddress = (): void => {};

export function address(): Address {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** The present address with some parts changed. */
export function hashOf(changes: Address): string {
  const parts = Object.entries({ ...address(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(parts)}`;
}

export function viewAddress(id: string, region?: number): Address {
  return { ...NOTHING_CHOSEN, view: id, region: region === undefined ? undefined : String(region + 1) };
}

export function exampleAddress(id: string, cause: number, example: number): Address {
  return { ...viewAddress(id), cause: String(cause + 1), example: String(example + 1) };
}

/** Notes what the page shows already, with no new history entry. */
export function record(changes: Address): void {
  // Safari allows only so many of these calls in a short time.
  if (hashOf(changes) !== hashOf({})) history.replaceState(history.state, '', hashOf(changes));
}

/** A tab, or the first view opened from one, gets a history entry. Going from view to view does not. */
export function go(changes: Address): void {
  if (hashOf(changes) === hashOf({})) return;
  if (changes.view && isViewOpen()) record(changes);
  else history.pushState(changes.view ? OPENED_VIEW : null, '', hashOf(changes));
  onAddress();
}

function isViewOpen(): boolean {
  return document.querySelector('#viewer[open]') !== null;
}

export function leaveView(): void {
  if (history.state === OPENED_VIEW) history.back();
  else {
    record(NO_VIEW);
    onAddress();
  }
}

/** Makes a link lead there from wherever the page is by then. Its `href` serves new tabs. */
export function leadTo<T extends HTMLElement | SVGElement>(anchor: T, changes: Address): T {
  anchor.setAttribute('href', hashOf(changes));
  anchor.onclick = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
  };
  return anchor;
}

export function followAddress(show: () => void): void {
  onAddress = show;
  addEventListener('popstate', show);
  show();
}
