import { ancestors, attribute, child, children, descendants, type Element } from './archive.js';
import { stylesOfRun } from './pptx-fonts.js';
import { isOn, type SlideParts } from './pptx-parts.js';

/** A shape's or table's text as it is drawn. A field, such as a date, is left out: the file holds only an old value. */
export function shownTextOf(holder: Element | undefined, parts: SlideParts): string | undefined {
  const shown = (run: Element): string => {
    const text = child(run, 't');
    if (run.localName === 'br' || run.localName === 'fld') return ' ';
    if (!text) return '';
    const own = child(run, 'rPr');
    if (child(own, 'noFill') && !child(own, 'ln', 'solidFill')) return ' ';
    const cap = stylesOfRun(text, parts)
      .map((style) => attribute(style, 'cap'))
      .find(Boolean);
    return cap === 'all' ? (text.textContent ?? '').toUpperCase() : (text.textContent ?? '');
  };
  // A cell that is merged into its neighbour keeps its text, unseen.
  const isMerged = (paragraph: Element): boolean =>
    ['hMerge', 'vMerge'].some((name) => isOn(attribute(ancestors(paragraph)[1], name)));
  const paragraphs = descendants(holder, 'p').filter((paragraph) => !isMerged(paragraph));
  return (
    paragraphs
      .map((paragraph) => children(paragraph).map(shown).join(''))
      .join('\n')
      .trim() || undefined
  );
}
