// The cause whose example is open, beside the pictures.
import { formatScore } from '../figures.js';
import type { PageCause, PageExample } from '../html-causes.js';
import { address, exampleAddress, go } from './address.js';
import { detailLines, fixOf } from './causes.js';
import { type Child, data, el, link } from './dom.js';

/** `index` is the cause's, and `at` the example's. A link from another report may name one that is not of this view. */
export function openExample(): { cause: PageCause; example: PageExample; index: number; at: number } | undefined {
  const parts = address();
  const [index, at] = [Number(parts.cause) - 1, Number(parts.example) - 1];
  const cause = data.causes.list[index];
  const example = cause?.examples[at];
  return example && example.view === parts.view ? { cause, example, index, at } : undefined;
}

export function stepExample(by: number): void {
  const open = openExample();
  if (!open) return;
  const { examples } = open.cause;
  const next = (open.at + by + examples.length) % examples.length;
  go(exampleAddress(examples[next].view, open.index, next));
}

export function causeCard(): Child {
  const open = openExample();
  if (!open) return false;
  const { cause, example, index } = open;
  const examples = cause.examples.map((each, at) =>
    Object.assign(link('action', exampleAddress(each.view, index, at), String(at + 1)), {
      title: each.view,
      ariaCurrent: each === example ? 'true' : null,
    }),
  );
  const doubt = example.pieces
    ? example.isCopied && 'Its place is known on one side only, so both are outlined at the same place.'
    : 'The report does not say where in this view it shows.';
  return el(
    'section',
    'cause-card chosen',
    el('small', '', `Cause ${index + 1} · ${formatScore(cause.cost)} of the mean · ${formatScore(example.cost)} here`),
    el('b', 'text', cause.hint),
    ...fixOf(cause),
    example.source && el('p', 'text', `Here: ${example.source}`),
    ...detailLines(example.details.filter((detail) => !cause.details.includes(detail))),
    doubt && el('p', 'aside', doubt),
    el('nav', 'aside', 'Example ', ...examples),
  );
}
