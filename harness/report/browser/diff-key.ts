import type { PageView } from '../html-data.js';
import { el } from './dom.js';

const hatching = (degrees: number, colour: string): string =>
  `repeating-linear-gradient(${degrees}deg, ${colour} 0 1.5px, #fff 0 4px)`;

/** The colours are those of score/diff.ts. */
const DIFF_MARKS: [meaning: string, style: string][] = [
  ['lost, added or wrong', 'background: rgb(255 0 0)'],
  ['another background', 'background: rgb(255 190 190)'],
  ['restyled', 'background: rgb(240 130 0)'],
  ['only moved', 'background: rgb(125 165 200)'],
  ['region', 'border: 2px solid rgb(160 0 200)'],
  ['ignored', `background: ${hatching(135, 'rgb(70 130 220)')}`],
  ['original in doubt', `background: ${hatching(45, 'rgb(40 160 120)')}`],
];

/** What the colours in these views' diffs mean. A score without parts only counts the pixels that differ. */
export function diffKey(views: PageView[]): HTMLElement[] {
  const withDiff = views.filter(({ pictures }) => pictures.diff);
  if (withDiff.length === 0) return [];
  const marks = withDiff.some(({ parts }) => parts) ? DIFF_MARKS : [['differs', DIFF_MARKS[0][1]]];
  const entries = marks.map(([meaning, style]) => {
    const swatch = el('i');
    swatch.style.cssText = style;
    return el('span', '', swatch, meaning);
  });
  return [el('b', '', 'Diff:'), ...entries];
}
