// Where the original has each of the candidate's words.
import { diffArrays } from 'diff';
import type { Match } from '../../model/matches.js';
import type { Dom } from '../css/dom.js';
import type { Pictures, WordMark } from './evidence.js';
import { showsTheSame } from './ink.js';
import { errorOf, groupBy, median } from './numbers.js';

export interface WordSources {
  dom: Dom;
  original?: Dom;
  pictures: Pictures;
  /** By word: its sure match. */
  matched: Map<number, WordMark>;
  /** The words that the score found a fault with. */
  faulted: Set<number>;
}

const MAX_TEXT_EDITS = 1000;
/** Fewer words in a row may be the same by chance. */
const SURE_RUN = 3;

/** In document order. */
export function markWords({ dom, original, pictures, matched, faulted }: WordSources): WordMark[] {
  const marks = new Map<number, WordMark>();
  const inPlace = new Set<WordMark>();
  const twins = original ? twinsByText(dom, original) : new Map<number, number>();
  for (const [word, box] of dom.page.words.entries()) {
    let mark = withTrueBoxes(matched.get(word), pictures);
    if (!mark && !faulted.has(word) && showsTheSame(pictures.candidate, pictures.original, box)) {
      mark = { node: box.node, word, last: word, found: box, wanted: box };
      inPlace.add(mark);
    }
    const twin = original && (twins.get(word) ?? (mark && twinUnder(mark, dom, original)));
    if (original && twin !== undefined) {
      const wanted = original.page.words[twin];
      const isSeen = mark ?? (pictures.candidate.inkIn(box) && pictures.original.inkIn(wanted));
      const match =
        mark?.match?.original && original.wordsUnder(mark.match.original).includes(twin) ? mark.match : undefined;
      if (isSeen) mark = { node: box.node, word, last: word, found: box, wanted, twin, match };
    }
    if (mark) marks.set(word, mark);
  }
  const inOrder = [...marks.values()].sort((a, b) => a.word - b.word);
  return [...groupBy(inOrder, ({ node }) => dom.blockOf(node)).values()]
    .flatMap((block) => levelled(withoutStrays(withoutChance(block, inPlace)), dom))
    .sort((a, b) => a.word - b.word);
}

/** The word of an original page that a lost piece is, where the candidate has it all the same. */
export function markOfLost(
  { original: piece }: Match,
  marks: Map<number | undefined, WordMark>,
  original: Dom,
): WordMark | undefined {
  const [twin] = piece ? original.wordsUnder(piece) : [];
  return twin === undefined ? undefined : marks.get(twin);
}

/** On a photo, a word's box may take in a bright spot beside it. That shows as a height that does not fit the other's. */
function withTrueBoxes(mark: WordMark | undefined, pictures: Pictures): WordMark | undefined {
  const isInProportion = ({ found, wanted }: WordMark): boolean =>
    Math.abs(wanted.height - (found.height * wanted.width) / found.width) <= 2.5 + wanted.height / 6;
  if (!mark || isInProportion(mark)) return mark;
  const found = pictures.candidate.trimmed(mark.found, mark.match?.candidate?.colour);
  const trimmed = { ...mark, found, wanted: pictures.original.trimmed(mark.wanted, mark.match?.original?.colour) };
  // Letter spacing, or a narrow font, changes the width alone.
  return isInProportion(trimmed) || Math.abs(found.height - trimmed.wanted.height) <= 2 ? trimmed : undefined;
}

/** Two pages tell their words, also those whose ink is too unlike to be matched. */
function twinsByText(dom: Dom, original: Dom): Map<number, number> {
  const [own, other] = [dom, original].map(({ page }) => page.words.map(({ text }) => text.toLowerCase()));
  const twins = new Map<number, number>();
  let [word, twin] = [0, 0];
  for (const { count, added, removed } of diffArrays(own, other, { maxEditLength: MAX_TEXT_EDITS }) ?? []) {
    for (let step = 0; step < count && !added && !removed && count >= SURE_RUN; step++)
      twins.set(word + step, twin + step);
    if (!added) word += count;
    if (!removed) twin += count;
  }
  return twins;
}

function twinUnder({ word, wanted }: WordMark, dom: Dom, original: Dom): number | undefined {
  const text = dom.page.words[word].text.toLowerCase();
  return original.wordsUnder(wanted).find((each) => original.page.words[each].text.toLowerCase() === text);
}

/** A box can look the same in both pictures by chance, as on a photo. Then the words beside it have moved. */
function withoutChance(marks: WordMark[], inPlace: Set<WordMark>): WordMark[] {
  const hasMoved = (mark?: WordMark): boolean => mark !== undefined && Math.abs(errorOf(mark, 'y')) > 1.5;
  return marks.filter((mark, index) => {
    const beside = [marks[index - 1], marks[index + 1]].filter(Boolean);
    return !inPlace.has(mark) || beside.length === 0 || !beside.every(hasMoved);
  });
}

/** A word that comes twice may be matched to the other one. Its neighbours in the text show that. */
function withoutStrays(marks: WordMark[]): WordMark[] {
  if (marks.length < 3) return marks;
  const apart = (a: WordMark, b: WordMark): number => Math.abs(errorOf(a, 'y') - errorOf(b, 'y'));
  return marks.filter((mark, index) => {
    if (mark.twin !== undefined) return true;
    const at = Math.max(1, Math.min(marks.length - 2, index));
    const [a, b] = marks.slice(at - 1, at + 2).filter((each) => each !== mark);
    // The last word may have gone to a line of its own.
    const limit = index === marks.length - 1 ? 4 * Math.max(mark.found.height, b.found.height) : 5;
    return apart(a, b) > 4 || Math.min(apart(mark, a), apart(mark, b)) <= limit;
  });
}

/** The box of one word's ink may be a pixel off. Words that share a line in both pictures have the same error. */
function levelled(marks: WordMark[], dom: Dom): WordMark[] {
  const lines: WordMark[][] = [];
  for (const mark of marks) {
    const before = lines.at(-1)?.at(-1);
    const isOnLine =
      before &&
      dom.page.words[before.word].y === dom.page.words[mark.word].y &&
      Math.abs(errorOf(before, 'y') - errorOf(mark, 'y')) <= 3;
    if (isOnLine) lines[lines.length - 1].push(mark);
    else lines.push([mark]);
  }
  return lines.flatMap((line) => {
    const error = median(line.map((mark) => errorOf(mark, 'y')));
    return line.map((mark) =>
      mark.twin === undefined
        ? { ...mark, wanted: { ...mark.wanted, y: mark.wanted.y + errorOf(mark, 'y') - error } }
        : mark,
    );
  });
}
