import type { Matching } from '../match/pairs.js';
import type { Span } from '../segment/pieces.js';
import type { Paired } from './findings.js';

/** Words that follow each other on one line on both sides, from the left. They share their size and their place. */
export function phrasesOf({ original, candidate }: Matching, words: Paired[]): Paired[][] {
  const spanOf = (word: Paired): Span => word.pair.spans?.original as Span;
  const phrases: Paired[][] = [];
  let last: Paired | undefined;
  for (const word of words.toSorted((a, b) => spanOf(a).first - spanOf(b).first)) {
    const line = original.lineOf(spanOf(word).first);
    let goesOn = false;
    if (last && spanOf(last).last + 1 === spanOf(word).first && spanOf(word).first > line.first) {
      const [before, after] = [last.pair.spans?.candidate, word.pair.spans?.candidate];
      const wanted = word.original.x - last.original.x - last.original.width;
      const found = word.candidate.x - last.candidate.x - last.candidate.width;
      const isOnLine =
        before && after
          ? candidate.lineOf(before.first) === candidate.lineOf(after.first)
          : Math.abs(last.pair.offset.y - word.pair.offset.y) < 0.3 * line.size;
      goesOn = isOnLine && Math.abs(found - wanted) < 0.5 * line.size;
    }
    if (goesOn) phrases[phrases.length - 1].push(word);
    else phrases.push([word]);
    last = word;
  }
  return phrases;
}
