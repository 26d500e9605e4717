// The words that a source says it shows, each with its place on the canvas.

import { areaOf, bottomOf, grown, intersection, rightOf, shareInside, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { TextRun } from '../../model/layout.js';
import { Grid } from '../grid.js';
import { type Canvas, type Side, SPAN } from '../pixels/canvas.js';
import { FLAT_SPAN } from '../pixels/content.js';
import type { Span } from '../segment/pieces.js';
import type { Sheet } from './pairs.js';

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;
const PLAIN = /^[!-~]*$/;
const WIDE = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\u3000-\\u303f\\u30fc\\uff01-\\uff60';
/** A line may break between any two characters of these scripts. */
const TOKEN = new RegExp(`[${WIDE}]|[^\\s${WIDE}]+`, 'gu');
const IS_WIDE = new RegExp(`[${WIDE}]`, 'u');

export interface Token extends Box {
  text: string;
  /** What is compared. */
  key: string;
  run: number;
  /** Whether a space comes before it. */
  isSpaced: boolean;
  /** Other text claims the same pixels, so one of them is hidden. */
  isDisputed: boolean;
}

/** Wording without what sources disagree on: spaces, ligatures, bullets, and the order of right-to-left letters. */
export function wordingOf(text: string): string {
  if (PLAIN.test(text)) return text;
  const plain = text
    .normalize('NFKC')
    .replace(/[\s\p{Cf}\p{Co}•◦▪●]/gu, '')
    .replaceAll('\u2010', '-');
  return RIGHT_TO_LEFT.test(plain) ? [...plain].sort().join('') : plain;
}

/** In the source's order. Text that the pixels do not show is left out. Tells the sheet what its words say. */
export function readTokens(canvas: Canvas, sheet: Sheet, runs: TextRun[]): Token[] {
  const tokens: Token[] = [];
  const grid = Grid.of(runs);
  for (const [run, place] of runs.entries()) {
    const { text } = place;
    const box = intersection(canvas.fromPx(place), canvas.areaOf(sheet.side));
    if (!areaOf(box)) continue;
    const words = sheet.pieces.wordGrid
      .near(box)
      .filter((word) => shareInside(word, grown(box, 2)) > 0.6)
      .sort((a, b) => a.x - b.x);
    const own = estimated(text, box, run);
    const isDisputed = grid
      .near(place)
      .some((other) => other.text !== text && Math.max(shareInside(other, place), shareInside(place, other)) > 0.6);
    for (const token of own) token.isDisputed = isDisputed;
    const fromLeft = own.toSorted((a, b) => a.x - b.x);
    const isCutAlike =
      words.length === own.length && words.every((word, n) => overlapOf(word, grown(fromLeft[n], box.height, 0)) > 0.5);
    for (const [n, token] of fromLeft.entries()) {
      const word = isCutAlike
        ? words[n]
        : words.find((each) => Math.min(overlapOf(each, token), overlapOf(token, each)) > 0.7);
      if (!word) continue;
      Object.assign(token, { x: word.x, width: word.width });
      if (!isDisputed) sheet.texts[sheet.pieces.glyphs[word.first].word] = token.text;
    }
    for (const token of own) if (token.key && hasInk(canvas, sheet.side, token)) tokens.push(token);
  }
  return tokens;
}

/** The share of a box's width that another covers. */
const overlapOf = (box: Box | Span, other: Box): number =>
  (Math.min(rightOf(box), rightOf(other)) - Math.max(box.x, other.x)) / box.width;

/** Spreads a run's words over its box by the usual widths of letters. */
function estimated(text: string, box: Box, run: number): Token[] {
  const widthOf = (letters: string): number => {
    let width = 0;
    for (const letter of letters) {
      if (" iljtfrI.,:;!'|()".includes(letter)) width += 0.3;
      else if (letter < '\u0300')
        width += 'mwMW'.includes(letter) ? 0.85 : letter >= 'A' && letter <= 'Z' ? 0.67 : 0.55;
      else width += IS_WIDE.test(letter) ? 1 : 0.55;
    }
    return width;
  };
  const unit = box.width / (widthOf(text) || 1);
  const isMirrored = RIGHT_TO_LEFT.test(text);
  const isTurned = box.height > box.width && text.length > 3;
  let [before, end] = [0, 0];
  return [...text.matchAll(TOKEN)].map(({ 0: word, index }) => {
    const start = before + widthOf(text.slice(end, index));
    const isSpaced = !index || index > end;
    [before, end] = [start + widthOf(word), index + word.length];
    const x = Math.round(isMirrored ? rightOf(box) - unit * before : box.x + unit * start);
    const place = isTurned
      ? box
      : { x, y: box.y, width: Math.max(1, Math.round(unit * (before - start))), height: box.height };
    const { y, width, height } = place;
    return { x: place.x, y, width, height, text: word, key: wordingOf(word), run, isSpaced, isDisputed: false };
  });
}

function hasInk(canvas: Canvas, side: Side, box: Box): boolean {
  for (let y = box.y + (box.height >> 3); y < bottomOf(box) - (box.height >> 3); y++) {
    for (let at = canvas.at(box.x, y, side + SPAN), end = at + box.width; at < end; at++)
      if (canvas.bytes[at] > FLAT_SPAN) return true;
  }
  return false;
}

export const boxOfTokens = (tokens: Token[]): Box => tokens.reduce<Box>(union, tokens[0]);
export const textOfTokens = (tokens: Token[]): string =>
  tokens.map(({ text, isSpaced }, n) => (n && isSpaced ? ` ${text}` : text)).join('');
