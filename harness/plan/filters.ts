import { FidelityError } from '../model/errors.js';
import { likelyMeant, listed } from '../system/text.js';
import type { Case } from './case.js';
import { matchesGlob } from './settings.js';

export function namesSuite(filter: string, suite: string): boolean {
  return filter === suite || filter.startsWith(`${suite}/`);
}

/** The cases that any filter selects, narrowed to the views that the filters name. */
export function applyFilters(cases: Case[], filters: string[], mustMatch: boolean): Case[] {
  const views = new Map<Case, string[]>();
  for (const filter of filters.map((text) => text.normalize('NFC').replace(/\/$/, ''))) {
    const { chosen, view } = select(cases, filter);
    if (chosen.length === 0 && mustMatch) throw noMatch(cases, filter);
    for (const each of chosen) views.set(each, [...(views.get(each) ?? []), view]);
  }
  return cases.flatMap((each) => {
    const only = views.get(each);
    if (!only) return [];
    return [only.includes('**') ? each : { ...each, only }];
  });
}

/** Names can hold an @ themselves, so each one is tried as the start of the view. */
function select(cases: Case[], filter: string): { chosen: Case[]; view: string } {
  const cuts = [filter.length, ...[...filter.matchAll(/@/g)].map((match) => match.index)];
  for (const cut of cuts) {
    const chosen = casesNamed(cases, filter.slice(0, cut));
    if (chosen.length > 0) return { chosen, view: filter.slice(cut + 1) || '**' };
  }
  return { chosen: [], view: '' };
}

function casesNamed(cases: Case[], name: string): Case[] {
  const exact = cases.filter((each) => each.id === name || each.id.startsWith(`${name}/`));
  if (exact.length > 0) return exact;
  const byName = cases.filter((each) => [each.id, each.name, each.suite].some((text) => matchesGlob(text, name)));
  return byName.length > 0 ? byName : cases.filter((each) => each.id.includes(name));
}

function noMatch(cases: Case[], filter: string): FidelityError {
  const meant = likelyMeant(
    filter.split('@')[0],
    cases.flatMap((each) => [each.suite, each.id, each.name]),
  );
  const advice = meant ? `Did you mean "${meant}"?` : `The cases are ${listed(cases.map((each) => each.id))}.`;
  return new FidelityError('filter-unmatched', `No case matches "${filter}". ${advice}`, { filter });
}
