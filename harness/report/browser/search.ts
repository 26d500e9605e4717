// Something matches the search where each word is in it. A view is also found by its causes, and a cause by its views.
import type { PageCause } from '../html-causes.js';
import type { PageNote, PageView } from '../html-data.js';
import { address } from './address.js';
import { data, el } from './dom.js';

const viewTexts = new Map<PageView, string>();

function folded(...texts: (string | undefined)[]): string {
  return texts.join(' ').normalize().toLowerCase();
}

function searchWords(): string[] {
  return folded(address().search).split(/\s+/).filter(Boolean);
}

function viewText(view: PageView): string {
  if (!viewTexts.has(view)) {
    const regions = view.regions.flatMap(({ kind, critical, hint, selector }) => [kind, critical, hint, selector]);
    viewTexts.set(view, folded(view.id, view.message, ...view.warnings, ...regions));
  }
  return viewTexts.get(view) as string;
}

function causeText({ kind, hint, details }: PageCause): string {
  return folded(kind, hint, ...details);
}

export function viewSearch(): (view: PageView) => boolean {
  const tests = searchWords().map((word) => {
    const places = new Set(data.causes.list.flatMap((cause) => (causeText(cause).includes(word) ? cause.views : [])));
    return (view: PageView) => places.has(view.place) || viewText(view).includes(word);
  });
  return (view) => tests.every((test) => test(view));
}

export function causeSearch(): (cause: PageCause) => boolean {
  const tests = searchWords().map((word) => {
    const places = new Set(data.views.flatMap(({ id, place }) => (folded(id).includes(word) ? place : [])));
    return (cause: PageCause) => causeText(cause).includes(word) || cause.views.some((place) => places.has(place));
  });
  return (cause) => tests.every((test) => test(cause));
}

export function isNoteFound({ where, text }: PageNote): boolean {
  return searchWords().every((word) => folded(where, text).includes(word));
}

export function nothingFound(noun: string): HTMLElement {
  return Object.assign(el('p', 'absent', `No ${noun} matches.`), { role: 'status' });
}
