import { intersection, shareInside, union } from '../../harness/model/boxes.js';
import { WORD } from '../../harness/model/layout.js';
import type { SpacedWord } from '../text-runs.js';
import type { Letter, LetterStyle } from './letters.js';
import type { PageObject } from './objects.js';

/** In font sizes. A justified line's narrowest space is about 0.2, and kerning seldom adds more than 0.1. */
const GAP = { word: 0.16, widestTracking: 0.6, line: 1.2, baseline: 0.25 };
const NONSENSE = /[\ufffd\p{Co}\p{Cc}\p{Cs}\p{Cn}]/u;

export interface LineWord extends SpacedWord {
  objects: PageObject[];
}

/** Words in a row, in one style. */
export interface TextLine extends Pick<LetterStyle, 'along' | 'size' | 'font'> {
  words: LineWord[];
  baseline: number;
}

/** Letters in the page's order, as lines of the words that can be read and are not clipped away. */
export function linesOf(letters: Letter[]): TextLine[] {
  const rows: Letter[][] = [];
  let last: Letter | undefined;
  for (const letter of letters) {
    const row = rows.at(-1);
    if (isSpace(letter)) {
      row?.push(letter);
      if (last && continues(last, { ...letter, setting: last.setting })) last = { ...letter, setting: last.setting };
      continue;
    }
    if (row && last && continues(last, letter)) row.push(letter);
    else rows.push([letter]);
    last = letter;
  }
  return rows.map(lineOf).filter(({ words }) => words.length > 0);
}

const isSpace = ({ text }: Letter): boolean => text.trim() === '';

/** In either order, since text may run from right to left. */
const gapBetween = (a: Letter, b: Letter): number => Math.max(b.start - a.end, a.start - b.end);

function continues(last: Letter, next: Letter): boolean {
  const [a, b] = [last.setting, next.setting];
  const isParallel = a.along.x * b.along.x + a.along.y * b.along.y > 0.9999;
  const isInLine = Math.abs(next.baseline - last.baseline) < GAP.baseline * a.size;
  return a.style === b.style && isParallel && isInLine && gapBetween(last, next) < GAP.line * a.size;
}

function lineOf(row: Letter[]): TextLine {
  const { setting, baseline } = row[0];
  const { along, size, font } = setting;
  const all = piecesOf(row, size).flatMap(wordsOf);
  const readable = all.filter(({ text }) => !NONSENSE.test(text));
  // Where much has no meaning, the rest is only a letter by chance.
  const words = (readable.length < all.length / 2 ? [] : readable).flatMap((word) => {
    const clip = word.objects.map((object) => object.clip).reduce(union);
    return shareInside(word, clip) >= 0.4 ? { ...word, ...intersection(word, clip) } : [];
  });
  return { words, along, size, font, baseline };
}

/** Splits at spaces, and at gaps that are a space wider than those between the row's letters. */
function piecesOf(row: Letter[], size: number): Letter[][] {
  const gaps = row.map((letter, at) =>
    at === 0 || isSpace(letter) || isSpace(row[at - 1]) ? undefined : gapBetween(row[at - 1], letter),
  );
  const known = gaps.filter((gap) => gap !== undefined).sort((a, b) => a - b);
  const usual = known[known.length >> 2];
  // Digits that stand apart are the cells of a table or the ticks of an axis.
  const isTracked =
    known.length >= 3 && usual < GAP.widestTracking * size && row.some(({ text }) => /\p{L}/u.test(text));
  const widest = GAP.word * size + (isTracked ? Math.max(0, usual) : 0);
  const pieces: Letter[][] = [];
  row.forEach((letter, at) => {
    if (isSpace(letter)) return;
    if ((gaps[at] ?? Infinity) > widest) pieces.push([letter]);
    else pieces[pieces.length - 1].push(letter);
  });
  return pieces;
}

function wordsOf(piece: Letter[]): LineWord[] {
  const owners = piece.flatMap((letter) => new Array<Letter>(letter.text.length).fill(letter));
  const written = piece.map(({ text }) => text).join('');
  return [...written.matchAll(WORD)].map(({ 0: text, index }) => {
    const own = owners.slice(index, index + text.length);
    const objects = [...new Set(own.map(({ setting }) => setting.object))];
    return { ...own.map(({ box }) => box).reduce(union), text, isAfterSpace: index === 0, objects };
  });
}
