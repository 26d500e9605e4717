import { scoreText, statusText } from '../figures.js';
import type { PageView } from '../html-data.js';
import { address, record, viewAddress } from './address.js';
import { diffKey } from './diff-key.js';
import { byId, changeBadge, data, el, fill, image, link, plural } from './dom.js';
import { viewSearch } from './search.js';

const CARD = { leastWidth: 270, height: 248, pictureHeight: 164, gap: 14 };
const SPARE_ROWS = 2;
const LONG_SELECTOR = 20;

const STATUS_FILTERS: Record<string, (view: PageView) => boolean> = {
  'All views': () => true,
  Failed: ({ status }) => status === 'fail',
  'Not measured': ({ status }) => status === 'error',
  Passed: ({ status }) => status === 'pass',
  'With critical defects': ({ criticalDefects }) => criticalDefects !== undefined,
  'With regions': ({ regionCount }) => regionCount > 0,
  'With warnings': ({ warnings }) => warnings.length > 0,
  Worse: ({ change }) => change?.direction === 'worse',
  Better: ({ change }) => change?.direction === 'better',
  New: ({ change }) => change?.direction === 'new',
};

const riseOf = ({ change }: PageView): number => change?.by ?? (change?.direction === 'worse' ? 1000 : 0);
const ORDERS: Record<string, (a: PageView, b: PageView) => number> = {
  'Worst first': () => 0,
  'By name': (a, b) => a.place - b.place,
  ...(data.hasChanges ? { 'By change': (a: PageView, b: PageView) => riseOf(b) - riseOf(a) } : {}),
};

/** The control that shows each part of the address. */
const CONTROLS = { search: 'search', status: 'status-filter', suite: 'suite-filter', order: 'order' } as const;

const sheet = byId('sheet');
const cards = new Map<number, HTMLElement>();
let appliedFilters: string | undefined;
let columns = 1;
let cardWidth = CARD.leastWidth;

/** What the filters let through, in the chosen order. */
export let shownViews = data.views;

export function startSheet(onFilter: () => void): void {
  const offer = (id: string, options: [label: string, value: string][]): void => {
    fill(byId(id), ...options.map(([label, value]) => new Option(label, value))).hidden = options.length < 2;
  };
  const counts = Object.entries(STATUS_FILTERS).map(([name, test]) => ({
    name,
    count: data.views.filter(test).length,
  }));
  const suites = [...new Set(data.views.map(({ suite }) => suite))].sort();
  const suiteOptions = suites.length > 1 ? suites.map((suite): [string, string] => [suite, suite]) : [];
  offer(
    'status-filter',
    counts
      .filter(({ name, count }) => count > 0 || (name === 'Worse' && data.hasChanges))
      .map(({ name, count }) => [`${name} (${count})`, name]),
  );
  offer('suite-filter', [['All suites', ''], ...suiteOptions]);
  offer(
    'order',
    Object.keys(ORDERS).map((name) => [name, name]),
  );
  byId('filters').oninput = () => {
    const chosen = Object.entries(CONTROLS).map(([part, id]) => {
      const control = byId<HTMLSelectElement>(id);
      return [part, control.selectedIndex === 0 ? '' : control.value];
    });
    record(Object.fromEntries(chosen));
    onFilter();
  };
  fill(byId('sheet-key'), ...diffKey(data.views));
  addEventListener('scroll', drawCards, { passive: true });
  addEventListener('resize', layOutSheet);
}

/** Sets the filters as the address has them, and gives whether that changed them. */
export function applyFilters(): boolean {
  const wanted = Object.keys(CONTROLS).map((part) => address()[part as keyof typeof CONTROLS] ?? '');
  if (JSON.stringify(wanted) === appliedFilters) return false;
  appliedFilters = JSON.stringify(wanted);
  for (const [index, id] of Object.values(CONTROLS).entries()) {
    const control = byId<HTMLSelectElement>(id);
    if (control.value !== wanted[index]) control.value = wanted[index];
    // A link from another report may name a choice that this one lacks.
    if (control.selectedIndex < 0) control.selectedIndex = 0;
  }
  const value = (id: string): string => byId<HTMLInputElement>(id).value;
  const suite = value('suite-filter');
  shownViews = data.views
    .filter(STATUS_FILTERS[value('status-filter') || 'All views'])
    .filter((view) => !suite || view.suite === suite)
    .filter(viewSearch())
    .sort(ORDERS[value('order')]);
  const isAll = shownViews.length === data.views.length;
  fill(
    byId('count'),
    !isAll && `${shownViews.length.toLocaleString('en-US')} of ${plural(data.views.length, 'view')} match.`,
  );
  return true;
}

export function layOutSheet(): void {
  const count = Math.max(1, Math.floor((sheet.clientWidth + CARD.gap) / (CARD.leastWidth + CARD.gap)));
  sheet.style.height = `${Math.ceil(shownViews.length / count) * (CARD.height + CARD.gap)}px`;
  // Read again: the new height may have brought a scrollbar.
  [columns, cardWidth] = [count, (sheet.clientWidth + CARD.gap) / count - CARD.gap];
  cards.clear();
  fill(sheet);
  drawCards();
}

/** Only the rows in sight exist, however many views there are. */
function drawCards(): void {
  if (sheet.clientWidth === 0) return;
  const rowAt = (y: number): number => Math.floor((y - sheet.getBoundingClientRect().top) / (CARD.height + CARD.gap));
  const start = Math.max(0, (rowAt(0) - SPARE_ROWS) * columns);
  const end = Math.min(shownViews.length, (rowAt(innerHeight) + 1 + SPARE_ROWS) * columns);
  for (const [index, card] of cards) {
    if (index >= start && index < end) continue;
    card.remove();
    cards.delete(index);
  }
  // Backwards, so that each card has its successor to stand before, and Tab follows the order of the sheet.
  for (let index = end - 1; index >= start; index--) {
    if (!cards.has(index)) cards.set(index, sheet.insertBefore(cardOf(index), cards.get(index + 1) ?? null));
  }
}

function cardOf(index: number): HTMLElement {
  const view = shownViews[index];
  const more = view.regionCount > 1 ? ` (+${view.regionCount - 1})` : '';
  const first = view.regions[view.newDefects?.[0] ?? view.criticalDefects?.[0] ?? 0];
  const label = view.newDefects ? 'New: ' : view.criticalDefects ? 'Critical: ' : '';
  const hint = first ? `${label}${briefHint(first)}${more}` : (view.warnings[0] ?? '');
  const summary =
    view.score === null ? (view.status === 'error' ? 'Could not be measured' : 'The candidate is at fault') : hint;
  const card = link(
    `card ${view.status}`,
    viewAddress(view.id),
    el('div', 'thumbnail', thumbnailOf(view)),
    el('div', 'title', el('span', 'id', el('bdi', '', view.id)), el('b', 'score', scoreText(view))),
    el(
      'div',
      'summary',
      el('span', `chip ${view.status}`, statusText(view)),
      el('span', 'hint', summary),
      changeBadge(view),
    ),
  );
  card.title = `${view.id}\n${summary}`;
  card.dataset.index = String(index);
  const [left, top] = [
    (index % columns) * (cardWidth + CARD.gap),
    Math.floor(index / columns) * (CARD.height + CARD.gap),
  ];
  card.style.cssText = `left:${left}px;top:${top}px;width:${cardWidth}px;height:${CARD.height}px`;
  return card;
}

/** A long selector would fill the card, and leave no room for what is wrong. */
function briefHint({ hint, selector }: PageView['regions'][number]): string {
  if (!selector || selector.length <= LONG_SELECTOR) return hint;
  return hint.replace(
    selector,
    () =>
      `…${selector
        .split(' ')
        .at(-1)
        ?.replace(/:nth-.*/, '')}`,
  );
}

function thumbnailOf({ pictures, regions, message, score }: PageView): HTMLElement {
  const picture = pictures.diff ?? pictures.candidate;
  if (!picture || score === null) return el('p', 'absent', message ?? 'No picture');
  const thumbnail = image(picture.url, '', 'The picture is not beside this report.');
  // Of a long page, the part with the worst region.
  const zoom = cardWidth / picture.width;
  const spare = picture.height * zoom - CARD.pictureHeight;
  const middle = regions[0] ? regions[0].y * zoom + Math.min(regions[0].height * zoom, CARD.pictureHeight) / 2 : 0;
  const top = spare < 0 ? spare / 2 : Math.max(0, Math.min(spare, middle - CARD.pictureHeight / 2));
  thumbnail.style.marginTop = `${-top}px`;
  return thumbnail;
}

export function focusCard(wanted: number): void {
  const index = Math.max(0, Math.min(shownViews.length - 1, wanted));
  const top = sheet.getBoundingClientRect().top + Math.floor(index / columns) * (CARD.height + CARD.gap);
  const ceiling = byId('bar').offsetHeight + CARD.gap;
  scrollBy(0, Math.min(top - ceiling, Math.max(0, top + CARD.height + CARD.gap - innerHeight)));
  drawCards();
  cards.get(index)?.focus({ preventScroll: true });
}

/** Whether the key was one of the sheet's. */
export function onSheetKey(key: string): boolean {
  const steps: Record<string, number> = {
    ArrowRight: 1,
    ArrowLeft: -1,
    j: 1,
    k: -1,
    ArrowDown: columns,
    ArrowUp: -columns,
    Home: -Infinity,
    End: Infinity,
  };
  const step = steps[key];
  if (step === undefined || sheet.clientWidth === 0) return false;
  const focused = (document.activeElement as HTMLElement | null)?.dataset.index;
  const firstInSight = Math.max(0, Math.ceil(-sheet.getBoundingClientRect().top / (CARD.height + CARD.gap))) * columns;
  focusCard(focused === undefined && Number.isFinite(step) ? firstInSight : Number(focused ?? 0) + step);
  return true;
}
