import { type Child, data, el } from './dom.js';

/** The support table: what a converter gets right, and what the corpus barely exercises. */
export function drawSupport(): Child[] {
  const { head, rows } = data.support;
  const [feature, shapes, right] = ['feature', 'shapes', 'right'].map((title) => head.indexOf(title));
  const items = rows.map((row) => {
    const bar = el('i');
    bar.style.width = `${(100 * Number(row[right])) / Number(row[shapes])}%`;
    const cells = row.map((cell, index) => el('td', index > feature ? 'figure' : 'text', cell));
    return el('tr', '', ...cells, el('td', '', el('span', 'share', bar)));
  });
  const titles = head.map((title, index) => el('th', index > feature ? 'figure' : '', title));
  return [
    el(
      'p',
      'aside lead',
      'Every feature that the corpus uses. A shape is right where it shows no error that the feature could explain. ' +
        "The cost is that of the feature's causes. One that is in few files is barely tested.",
    ),
    el('table', 'support', el('tr', 'aside', ...titles, el('th', '', 'share right')), ...items),
  ];
}
