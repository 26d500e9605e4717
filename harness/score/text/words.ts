// The words that a source says it shows, in the form in which two sources can be compared.

import { bottomOf, rightOf, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { type Decoration, type Layout, type Passage, type TextFont, WORD, type Word } from '../../model/layout.js';

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;
const PLAIN = /^[!-~]*$/;
/** In heights of a word's box: a gap that is no space yet, and one that ends a line. */
const [TOUCHING, WIDEST_SPACE] = [0.08, 0.9];

/** In px. */
export interface KnownWord extends Word {
  /** What is compared. */
  key: string;
  /** Words that follow each other on one line have the same number. */
  line: number;
  element: number | undefined;
  isSpaced: boolean;
  /** It is raised or lowered against the word that it touches, as an exponent is. */
  isScript: boolean;
  decorations: Decoration[] | undefined;
  font: TextFont | undefined;
  /** Where the source gives only the box of its whole text, which is then the word's box too. */
  passage: Passage | undefined;
}

/** Wording without what is no other word to a reader: case, ligatures, bullets, the style of quotes and dashes. */
export function keyOf(text: string): string {
  if (PLAIN.test(text)) return text.toLowerCase();
  const plain = text
    .normalize('NFKC')
    .toUpperCase()
    .toLowerCase()
    .replace(/[\s\p{Cf}\p{Co}\p{Variation_Selector}•◦▪●■]/gu, '')
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
  // Sources give such letters in either order.
  return RIGHT_TO_LEFT.test(plain) ? [...plain].sort().join('') : plain;
}

/** Of a script without spaces, in which a line may break between any two characters. */
export const isUnspacedScript = (text: string): boolean =>
  text >= '\u1100' && `${text}${text}`.match(WORD)?.[0] !== `${text}${text}`;

/** In the source's order. */
export function wordsOf({ texts = [], passages = [] }: Partial<Layout> = {}): KnownWord[] {
  const words: KnownWord[] = [];
  let line = 0;
  const add = ({ x, y, width, height }: Box, text: string, source: Partial<KnownWord>): KnownWord => {
    const { element, decorations, font, passage, isSpaced = true, isScript = false } = source;
    const word = { x, y, width, height, text, key: '', line, element, isSpaced, isScript, decorations, font, passage };
    words.push(word);
    return word;
  };
  let last: KnownWord | undefined;
  for (const { words: parts, element, decorations, font } of texts) {
    for (const [index, part] of parts.entries()) {
      const gap = last ? gapAlong(last, part) : Infinity;
      const isSpaced =
        gap > TOUCHING || (index > 0 && !isUnspacedScript(part.text) && !isUnspacedScript(parts[index - 1].text));
      const isScript = !isSpaced && isOffBaseline(last as KnownWord, part);
      // Whole words of two elements may touch for want of room.
      const isAfterBullet = last && !index && isBullet(words, words.length - 1) && /^\p{L}/u.test(part.text);
      const isPart =
        last && !isAfterBullet && (last.element === element || Math.min(last.text.length, part.text.length) < 3);
      if (last && isPart && !isSpaced && !isScript && !isUnspacedScript(part.text) && !isUnspacedScript(last.text)) {
        Object.assign(last, union(last, part), { text: last.text + part.text });
        if (last.font?.drawn !== font?.drawn) last.font = undefined;
        continue;
      }
      if (gap > WIDEST_SPACE) line++;
      const isSmaller = isScript && part.height < (last as KnownWord).height;
      if (last && isScript && !isSmaller) last.isScript = true;
      last = add(part, part.text, { element, decorations, font, isSpaced, isScript: isSmaller });
    }
  }
  for (const passage of passages) {
    line++;
    for (const [n, { 0: text, index }] of [...passage.text.matchAll(WORD)].entries()) {
      const family = passage.wordFonts?.[n] ?? passage.font;
      const font = family ? { asked: [family], drawn: family } : undefined;
      add(passage, text, {
        element: passage.element,
        font,
        passage,
        isSpaced: !/\S/.test(passage.text[index - 1] ?? ''),
      });
    }
  }
  for (const word of words) word.key = keyOf(word.text);
  // Most sources do not count a bullet as text, so bullets are left to the pixels.
  return words.filter(({ key, line }, n) => key && !(isBullet(words, n) && words[n + 1]?.line === line));
}

function isBullet(words: KnownWord[], n: number): boolean {
  return words[n - 1]?.line !== words[n].line && /^[\p{Pd}\p{So}*·›»‣>]$/u.test(words[n].text);
}

/** In heights of the taller. Infinite where two boxes are not beside each other. */
function gapAlong(a: Box, b: Box): number {
  const overlap = Math.min(bottomOf(a), bottomOf(b)) - Math.max(a.y, b.y);
  const gap = Math.max(b.x - rightOf(a), a.x - rightOf(b)) / Math.max(a.height, b.height);
  return overlap < 0.4 * Math.min(a.height, b.height) || gap < -0.2 ? Infinity : gap;
}

/** It lies at about four fifths of a word's box. */
export const baselineOf = ({ y, height }: Box): number => y + 0.8 * height;

function isOffBaseline(a: Box, b: Box): boolean {
  return Math.abs(baselineOf(a) - baselineOf(b)) > 0.12 * Math.max(a.height, b.height);
}

export const textOf = (words: KnownWord[]): string =>
  words.map(({ text, isSpaced }, n) => (n && isSpaced ? ` ${text}` : text)).join('');
