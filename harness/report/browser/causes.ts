import { formatScore } from '../figures.js';
import type { PageCause, PageView } from '../html-data.js';
import { address, record, viewAddress } from './address.js';
import { type Child, data, el, link, plural, viewsById } from './dom.js';
import { closeUps } from './pieces.js';

/** The ranked causes. Each opens its examples. */
export function drawCauses(): Child[] {
  const { list, notes, unlisted } = data.causes;
  const opened = address().causes?.split(',') ?? [];
  const items = list.map((cause, index) => causeItem(cause, opened.includes(String(index + 1))));
  for (const item of items) {
    item.addEventListener('toggle', () => {
      record({ causes: items.flatMap(({ open }, index) => (open ? index + 1 : [])).join() });
    });
  }
  return [
    el('div', 'lead', ...notes.map((note) => el('p', 'text', note))),
    items.length > 0 && el('p', 'aside lead', 'Each cause with its part of the mean score. Open one for examples.'),
    items.length > 0 && el('div', 'notes', ...items),
    unlisted > 0 && el('p', 'aside', `And ${plural(unlisted, 'more cause')} in report.json.`),
  ];
}

function causeItem(cause: PageCause, isOpen: boolean): HTMLDetailsElement {
  const bar = el('i');
  bar.style.width = `${(100 * cause.cost) / (data.causes.list[0].cost || 1)}%`;
  const summary = el(
    'summary',
    '',
    el('span', 'cost', el('b', '', formatScore(cause.cost)), bar),
    el(
      'span',
      '',
      el('span', 'text', cause.hint),
      el('span', 'where', cause.where),
      ...cause.details.map((detail) => el('code', 'text', detail)),
    ),
  );
  const item = Object.assign(el('details', 'cause', summary), { open: isOpen });
  // The pictures load only when they are wanted.
  const addExamples = (): void => item.append(el('div', 'examples', ...cause.examples.map(exampleItem)));
  if (isOpen) addExamples();
  else item.addEventListener('toggle', addExamples, { once: true });
  return item;
}

function exampleItem({ view: id, region, box, source, details, cost }: PageCause['examples'][number]): Child {
  const view = viewsById.get(id);
  if (!view) return false;
  const matched = view.regions[region ?? -1];
  const caption = [`costs ${formatScore(cost)} there`, source].filter(Boolean).join(' · ');
  return link(
    'example',
    viewAddress(id, region),
    el('b', 'text', id),
    el('span', 'where', caption),
    ...details.map((detail) => el('code', 'text', detail)),
    matched ? closeUps(view, matched) : box && closeUps(view, { ...box, boxes: { original: box } }, 'the same place'),
  );
}

export function spacingOf({ spacing }: PageView): Child {
  if (!spacing) return false;
  const { head, rows } = spacing;
  // A table of eight columns does not fit beside the pictures, so each block lists its own errors.
  const items = rows.map(([y, block, ...cells]) => {
    const errors = cells.flatMap((cell, index) => (cell ? `${head[index + 2]} ${cell}` : []));
    return el('tr', '', el('td', 'aside', y), el('td', 'text', el('span', 'where', block), errors.join(' · ')));
  });
  const titles = el('tr', 'aside', el('th', '', 'y'), el('th', '', 'candidate minus original, in px'));
  return el('table', 'spacing', titles, ...items);
}
