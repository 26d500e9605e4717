import { formatScore } from '../figures.js';
import type { PageCause, PageExample } from '../html-causes.js';
import { type Address, address, exampleAddress, record } from './address.js';
import { byId, type Child, data, el, link, plural, viewsById } from './dom.js';
import { noteList } from './notes.js';
import { closeUps, FRAMES } from './pieces.js';
import { causeSearch, isNoteFound, nothingFound } from './search.js';

/** More would push the causes off the first screen. Their own tab lists all. */
const MOST_CRITICAL = 3;

/** The gravest critical defects, the ranked causes, and what the fixes leave. */
export function drawCauses(): Child[] {
  const { list, unlisted, breakdown, fixes } = data.causes;
  const isFound = causeSearch();
  const items = list.flatMap((cause, index) =>
    isFound(cause) ? causeItem(cause, list, ...examplesOf(cause, index)) : [],
  );
  return [
    ...criticalPart(),
    el('h2', '', 'Causes ', el('small', '', 'each with its part of the mean score')),
    fixes && el('p', 'text lead', fixes, ' ', patchLink()),
    items.length > 0 ? el('ul', 'notes causes', ...items) : list.length > 0 && nothingFound('cause'),
    unlisted > 0 && el('p', 'aside', `And ${plural(unlisted, 'more cause')} in report.json.`),
    breakdown && el('p', 'text absent', breakdown),
    ...remainingPart(isFound),
  ];
}

function criticalPart(): Child[] {
  const all = data.criticalDefects.filter(({ view }) => view);
  // Close-ups, since a crop's three panels would be too small here.
  const shown = all
    .filter(isNoteFound)
    .slice(0, MOST_CRITICAL)
    .map((note) => ({ ...note, crop: undefined }));
  if (shown.length === 0) return [];
  const more = all.length > shown.length && link('action', { tab: 'critical defects' }, 'Show all');
  return [el('h2', '', 'Critical defects ', more), noteList(shown, 'critical')];
}

function remainingPart(isFound: (cause: PageCause) => boolean): Child[] {
  const { list = [], mean = 0 } = data.causes.remaining ?? {};
  if (mean === 0) return [];
  const items = list.filter(isFound).map((cause) => causeItem(cause, list));
  const none = list.length > 0 ? nothingFound('cause') : el('p', 'absent', 'No cause was found for it.');
  return [
    el('h2', '', 'Still wrong after the fixes ', el('small', '', `the mean is then ${formatScore(mean)}`)),
    items.length > 0 ? el('ul', 'notes remaining', ...items) : none,
  ];
}

function patchLink(): Child {
  return data.patch && Object.assign(el('a', 'action', 'Open the patch'), { href: data.patch, target: '_blank' });
}

export function detailLines(details: string[]): Child[] {
  return details.map((detail) => el('code', 'text detail', detail));
}

/** What to change. */
export function fixOf({ details, hasFix }: PageCause): Child[] {
  return [...detailLines(details), hasFix && patchLink()];
}

function causeItem(cause: PageCause, [costliest]: PageCause[], ...examples: Child[]): HTMLElement {
  const bar = el('i');
  bar.style.width = `${(100 * cause.cost) / (costliest.cost || 1)}%`;
  return el(
    'li',
    'cause',
    el('span', 'cost', el('b', '', formatScore(cause.cost)), bar),
    el('div', '', el('span', 'text', cause.hint), el('span', 'where', cause.where), ...fixOf(cause)),
    ...examples,
  );
}

/** The first is always in sight, and the others fold away. */
function examplesOf({ examples }: PageCause, index: number): Child[] {
  const item = (example: PageExample, at: number): Child =>
    exampleItem(example, exampleAddress(example.view, index, at), at > 0);
  if (examples.length < 2) return examples.map(item);
  const others = el('details', '', el('summary', '', plural(examples.length - 1, 'more example')));
  others.dataset.cause = String(index + 1);
  // The pictures load only when they are wanted.
  const addOthers = (): void => others.append(el('div', 'examples', ...examples.map(item).slice(1)));
  others.addEventListener('toggle', addOthers, { once: true });
  others.ontoggle = () => {
    const open = byId('panel').querySelectorAll<HTMLElement>('[data-cause][open]');
    record({ causes: [...open].map(({ dataset }) => dataset.cause).join() });
  };
  others.open = address().causes?.split(',').includes(others.dataset.cause) ?? false;
  return [item(examples[0], 0), others];
}

function exampleItem(example: PageExample, to: Address, hasCaption: boolean): Child {
  const { view: id, pieces, isCopied, source, details, cost } = example;
  const view = viewsById.get(id);
  if (!view) return false;
  const pictures = pieces && closeUps(view, pieces, FRAMES.wide, isCopied ? 'Candidate: the same place' : undefined);
  const caption = [
    el('b', 'text', id),
    el('span', 'where', [`costs ${formatScore(cost)} there`, source].filter(Boolean).join(' · ')),
    ...detailLines(details),
  ];
  return Object.assign(link('example', to, ...(hasCaption || !pictures ? caption : []), pictures), { title: id });
}
