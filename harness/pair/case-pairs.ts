import { readPicture } from '../../renderers/image/decode.js';
import { isSvg, kindOf, openSource } from '../../renderers/kinds.js';
import type { Host } from '../../renderers/renderer.js';
import type { Diagnostic } from '../model/diagnostics.js';
import { diagnosticOf, FidelityError } from '../model/errors.js';
import { widthInName } from '../model/view-names.js';
import type { Case } from '../plan/case.js';
import { MAX_WIDTH } from '../plan/widths.js';
import { shown } from '../system/files.js';
import { counted, inNaturalOrder } from '../system/text.js';
import { type Entry, type Listing, listTemplate, listViews } from './listing.js';
import { matchNames } from './names.js';
import { blaming, CandidateFault, faultOf, optionsFor, type Pair, type Side, type Unpaired } from './pair.js';
import { checkStatesAreViews, pageViews, withOutlineChecks, withStates } from './state-pairs.js';

const LEAST_AUTO_WIDTH = 240;
const MAX_AUTO_WIDTHS = 400;

export type CasePairs = (Pair | Unpaired)[];

type Views = Exclude<Listing, { shape: 'page' }>;

/**
 * Opens both sides of a case, whose candidate exists by now, and says which view is set against which.
 * With `failure`, the candidate could not be made: the original still has to be readable for that to be its fault.
 */
export async function listPairs(subject: Case, host: Host, failure?: string): Promise<CasePairs> {
  const originals = new Map<string, Entry>();
  const views: CasePairs = [];
  for (const each of await pairViews(subject, host, failure, originals)) {
    // What is wrong with the original outranks what the candidate lacks.
    const original = originals.get(each.view);
    const cause = original?.fault ?? (original && 'fault' in each ? await whyUnreadable(original, subject) : undefined);
    views.push(cause ? { view: each.view, fault: 'other', ...cause } : withOrigin(each, subject));
  }
  const unusable = checkStatesAreViews(views, subject);
  if (unusable) return [unusable];
  return subject.settings.seeksOutline ? withOutlineChecks(views) : views;
}

/** What a candidate page takes from the deck or design that it is set against. */
function withOrigin(pair: Pair | Unpaired, { convert }: Case): Pair | Unpaired {
  if ('fault' in pair || pair.candidate.source.kind !== 'page') return pair;
  const { deckFonts, source } = pair.original;
  if (convert && source.kind === 'figma') return { ...pair, candidate: { ...pair.candidate, isConverted: true } };
  return deckFonts ? { ...pair, candidate: { ...pair.candidate, deckFonts } } : pair;
}

/** Listing does not open a picture, and one without a candidate is never rendered. */
async function whyUnreadable({ side: { source } }: Entry, { settings }: Case): Promise<Diagnostic | undefined> {
  if (source.kind !== 'image') return undefined;
  try {
    await (await readPicture(source.location, settings.render.backdrop)).decode();
    return undefined;
  } catch (error) {
    return diagnosticOf(error);
  }
}

async function pairViews(
  subject: Case,
  host: Host,
  failure: string | undefined,
  originals: Map<string, Entry>,
): Promise<CasePairs> {
  const { settings, candidate: location } = subject;
  let wanted: string[] = [];
  try {
    const original = await listViews(subject.original, { side: 'original', settings, host, selectsViews: true });
    wanted =
      original.shape === 'page'
        ? pageViews(settings).map(({ view }) => view)
        : original.entries.map(({ name }) => name);
    for (const entry of original.shape === 'page' ? [] : original.entries) originals.set(entry.name, entry);
    if (failure) throw new CandidateFault('converter-failed', failure);
    const list = location.includes('{view}') ? listTemplate : listViews;
    const context = { side: 'candidate', settings, host, selectsViews: true, wanted } as const;
    const candidate = await blaming('candidate', () => list(location, context));
    if (original.shape !== 'page') {
      return candidate.shape === 'page'
        ? againstOnePage(original, candidate.side, subject)
        : byName(original, candidate, subject);
    }
    if (candidate.shape === 'page') return await atWidths(original.side, candidate.side, subject, host);
    return pageAgainstViews(original.side, candidate, subject);
  } catch (error) {
    const fault = faultOf(error);
    return (fault.fault === 'candidate' ? wanted : ['']).map((view) => ({ view, ...fault }));
  }
}

/** Whether listing the views needs no parser and no program, so that it is quicker than starting a worker. */
export function isQuickToList({ original, candidate, settings }: Case): boolean {
  const isPlain = (location: string): boolean =>
    !isSvg(location) && ['image', 'page', undefined].includes(kindOf(location));
  return isPlain(original) && isPlain(candidate) && !settings.widths.auto && !settings.render.viewSelector;
}

async function atWidths(original: Side, candidate: Side, { settings }: Case, host: Host): Promise<Pair[]> {
  const { fixed, auto } = settings.widths;
  const widths = new Set(fixed);
  for (const side of auto ? [original, candidate] : []) {
    const breakpoints = await blaming(side.source.side, async () => {
      const page = await openSource(side.source, optionsFor(side, settings), host);
      return Promise.resolve(page.breakpoints?.() ?? []).finally(() => page.close());
    });
    const both = breakpoints.flatMap((at) => [at - 1, at]).filter((at) => at >= LEAST_AUTO_WIDTH && at <= MAX_WIDTH);
    if (both.length > MAX_AUTO_WIDTHS) {
      const message = `${shown(side.source.location)} has more than the limit of ${MAX_AUTO_WIDTHS / 2} breakpoints for "auto".`;
      throw new (side === candidate ? CandidateFault : FidelityError)('limit-exceeded', message, {
        limit: MAX_AUTO_WIDTHS / 2,
      });
    }
    for (const width of both) widths.add(width);
  }
  return pageViews(settings, [...widths]).map(({ view, width, state }) => {
    const rest = { view: String(width), original, candidate, width };
    return state ? { ...rest, view, state, rest } : { ...rest, auto: !fixed.includes(width) || undefined };
  });
}

function againstOnePage({ shape, entries }: Views, page: Side, subject: Case): CasePairs {
  const areNumbered = shape === 'document' ? entries[0].side.source.kind !== 'figma' : entries[0].name === '1';
  if (entries.length > 1 && areNumbered) {
    throw new CandidateFault(
      'view-selector-needed',
      `${shown(page.source.location)} is one page, but the original has ${entries.length} views. ` +
        'Set "viewSelector" to match each of them, or write one file for each view.',
      { path: shown(page.source.location), count: entries.length },
    );
  }
  const drawnAs = entries[0].side.manifest?.drawnAs;
  const pairs = entries.map(({ name, side }) => ({ view: name, original: side, candidate: { ...page, drawnAs } }));
  return shape === 'folder' ? withStates(pairs, subject) : pairs;
}

function pageAgainstViews(page: Side, candidate: Views, subject: Case): CasePairs {
  const { given } = subject.settings.widths;
  if (candidate.shape === 'document' && candidate.entries.length > 1) {
    throw new FidelityError(
      'view-selector-needed',
      `${shown(page.source.location)} is one page, but the candidate ${shown(subject.candidate)} has ${candidate.entries.length} views. ` +
        'Set "viewSelector" to match each of them in the page, or give a candidate with one view.',
      { path: shown(page.source.location), count: candidate.entries.length },
    );
  }
  // In a corpus the widths are the original's to decide: a candidate must not pass by leaving one out.
  const choosesWidths = candidate.shape !== 'folder' || (!given && subject.suite === AD_HOC_SUITE);
  if (choosesWidths) {
    const pairs = candidate.entries.map(({ name, side }) => ({ view: name, original: page, candidate: side }));
    return candidate.shape === 'folder' ? withStates(pairs, subject) : pairs;
  }
  const views = new Map(pageViews(subject.settings).map(({ view, width }) => [view, width]));
  const entries = [...views.keys()].map((name) => ({ name, side: page }));
  const pairs = byName({ shape: 'folder', entries }, candidate, subject)
    .filter(({ view }) => views.has(view))
    .map((pair) => ('fault' in pair ? pair : { ...pair, width: views.get(pair.view) }));
  return withStates(pairs, subject);
}

/** The suite of a comparison that has no config. */
export const AD_HOC_SUITE = 'compare';

function byName(original: Views, candidate: Views, subject: Case): CasePairs {
  const offered = new Map(renumbered(original, candidate).map((entry) => [entry.name, entry]));
  const skipped = original.skipped ?? [];
  const matches = matchNames([...original.entries.map(({ name }) => name), ...skipped], [...offered.keys()]);
  const areTwoFolders = original.shape === 'folder' && candidate.shape === 'folder';
  if (original.entries.length === 1 && offered.size === 1 && !areTwoFolders) {
    matches.set(original.entries[0].name, [...offered.keys()][0]);
  }
  const counts = `It has ${counted(offered.size, 'view')}, and the original ${original.entries.length + skipped.length}.`;
  const pairs = original.entries.map(({ name: view, side, hidden }): Pair | Unpaired => {
    const match = offered.get(matches.get(view) as string);
    if (match) return { view, original: side, candidate: match.side };
    const what = hidden ? `slide ${view}, which is hidden but still counts` : `the view "${view}"`;
    return {
      view,
      fault: 'candidate',
      code: 'view-missing',
      fields: { view },
      message: `The candidate ${shown(subject.candidate)} lacks ${what}. ${counts}`,
    };
  });

  const [used, names] = [new Set(matches.values()), new Set(original.entries.map(({ name }) => name))];
  // Held-out widths share their candidate with the visible ones.
  const isOtherWidth = (name: string): boolean => subject.suite !== AD_HOC_SUITE && [name, ...names].every(widthInName);
  const surplus = [...offered.values()].filter(({ name }) => !used.has(name) && !isOtherWidth(name));
  const extras = surplus.map(
    ({ name, side }): Unpaired => ({
      view: name,
      fault: 'candidate',
      code: 'view-surplus',
      fields: { view: name },
      message: `The candidate has a surplus view "${name}" (${shown(side.source.location)}), which the original lacks. ${counts}`,
    }),
  );
  return [...pairs, ...extras.sort((a, b) => inNaturalOrder(a.view, b.view))];
}

/** A candidate that left the hidden slides out and counted on gets the deck's numbers, so the rest is scored rightly. */
function renumbered(original: Views, { entries }: Views): Entry[] {
  const visible = original.entries.filter(({ hidden }) => !hidden);
  const hasHidden = visible.length < original.entries.length || (original.skipped ?? []).length > 0;
  if (!hasHidden || entries.length !== visible.length) return entries;
  const counting = visible.map((_, index) => String(index + 1));
  const matches = matchNames(
    counting,
    entries.map(({ name }) => name),
  );
  if (matches.size < counting.length) return entries;
  const byCount = new Map(entries.map((entry) => [entry.name, entry]));
  return visible.map(({ name }, index) => ({
    ...(byCount.get(matches.get(counting[index]) as string) as Entry),
    name,
  }));
}
