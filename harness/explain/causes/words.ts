// Where the original has each of the candidate's words, as the match list says.
import { rightOf } from '../../model/boxes.js';
import type { PairedMatch } from '../../model/matches.js';
import type { Dom } from '../css/dom.js';
import type { WordLandmark } from './evidence.js';

/** In document order. */
export function markWords(matches: PairedMatch[], dom: Dom, original: Dom | undefined): WordLandmark[] {
  const marks = new Map<number, WordLandmark>();
  for (const { candidate: found, original: wanted } of matches) {
    const under = dom.wordsUnder(found);
    if (under.length === 0) continue;
    const { node } = dom.page.words[under[0]];
    const counterparts = original?.wordsUnder(wanted) ?? [];
    // Between two pages, the boxes of the words themselves are exact.
    for (const word of under) {
      const box = dom.page.words[word];
      const counterpart = counterparts.find(
        (each) => original?.page.words[each].text.toLowerCase() === box.text.toLowerCase(),
      );
      if (original && counterpart !== undefined)
        marks.set(word, {
          node: box.node,
          word,
          last: word,
          found: box,
          wanted: original.page.words[counterpart],
          counterpart,
        });
    }
    if (marks.get(under[0])?.counterpart !== undefined || found.width <= (marks.get(under[0])?.found.width ?? 0))
      continue;
    marks.set(under[0], { node, word: Math.min(...under), last: Math.max(...under), found, wanted });
  }
  return [...marks.values()].sort((a, b) => a.word - b.word);
}

/** Of words that stand side by side. */
export function textOf(dom: Dom, words: number[]): string {
  const boxes = words.map((word) => dom.page.words[word]);
  return boxes.map(({ text, x }, at) => (at > 0 && x - rightOf(boxes[at - 1]) > 1 ? ` ${text}` : text)).join('');
}
