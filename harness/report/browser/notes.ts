import type { PageNote } from '../html-data.js';
import { viewAddress } from './address.js';
import { el, image, link, viewsById } from './dom.js';
import { closeUps, FRAMES, piecesOf } from './pieces.js';

/** A note about a region shows its crop, or else its close-ups. */
export function noteList(notes: PageNote[], className = ''): HTMLElement {
  const items = notes.map(({ where = '', text, view: id = '', region, crop }) => {
    const view = viewsById.get(id);
    const subject = view?.regions[region ?? -1];
    const parts = [
      el('div', '', el('span', 'where', where), el('span', 'text', text)),
      crop ? image(crop, 'Original, candidate and diff') : subject && closeUps(view, piecesOf(subject), FRAMES.wide),
    ];
    return el('li', '', view ? link('note', viewAddress(id, region), ...parts) : el('div', 'note', ...parts));
  });
  return el('ul', `notes ${className}`, ...items);
}
