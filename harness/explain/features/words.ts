// Which span of a shape's text each piece shows.

import { centreOf, rightOf } from '../../model/boxes.js';
import type { TextSpan } from '../../model/features.js';
import { Grid } from '../../model/grid.js';
import type { Layouts, TextFont } from '../../model/layout.js';
import type { Match, Piece } from '../../model/matches.js';
import { type KnownWord, wordsOf } from '../../score/text/words.js';
import { pieceOf } from '../causes/content.js';
import { highest } from '../causes/numbers.js';

export interface ShownWord {
  match: Match;
  span: number;
  /** It is none of the shape's words, and stands just before one that starts a line. */
  isBullet?: boolean;
  /** What each side says of its font. */
  fonts: [original?: TextFont, candidate?: TextFont];
}

/** Finds the word that each side's source has at a piece, with its place in that source's order. */
export type WordFinder = (side: 'original' | 'candidate', piece: Piece) => (KnownWord & { order: number }) | undefined;

/** Letters and digits alone, since the drawn text may be in another case. */
export const wordingOf = (text = ''): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

export const isMark = ({ kind, width, height }: Piece): boolean =>
  kind === 'rule' || (kind === 'panel' && width > 8 * height);

/** In the order of the text. A piece that the text does not have goes with the nearest word, and comes last. */
export function locateWords(matches: Match[], spans: TextSpan[], wordAt: WordFinder): ShownWord[] {
  const wordings = spans.map(({ text }) => wordingOf(text));
  const whole = wordings.join('');
  const spanAt = wordings.flatMap((wording, index) => new Array<number>(wording.length).fill(index));
  const placed = inLines(matches).map((match, place) => {
    const known = match.original && wordAt('original', match.original);
    const fonts: ShownWord['fonts'] = [known?.font, match.candidate && wordAt('candidate', match.candidate)?.font];
    const isListed = known && !known.passage;
    return {
      match,
      fonts,
      order: isListed ? known.order : place,
      text: match.original?.text ?? (isListed ? known.text : known && match.candidate?.text),
    };
  });
  const [found, others]: [(ShownWord & { at: number })[], ShownWord[]] = [[], []];
  let [start, end, last] = [0, 0, -1];
  for (const { match, fonts, order, text } of placed.sort((a, b) => a.order - b.order)) {
    const wording = wordingOf(text);
    // Several pieces may show one word.
    const ahead = whole.indexOf(wording, order === last ? start : end);
    const behind = whole.lastIndexOf(wording, end);
    // A number that is far ahead is more likely a list's own.
    const at =
      !wording || (/^\d{1,2}$/.test(wording) && ahead > end + 2 && spans.length > 1) ? -1 : ahead >= 0 ? ahead : behind;
    if (at < 0) others.push({ match, fonts, span: 0 });
    else {
      found.push({ match, fonts, span: spanAt[at], at });
      [start, end, last] = [at, at + wording.length, order];
    }
  }
  for (const word of others) Object.assign(word, neighbourOf(word.match, found, spans));
  return [...found.sort((a, b) => a.at - b.at), ...others];
}

function inLines(matches: Match[]): Match[] {
  const lines: Match[][] = [];
  for (const match of matches.toSorted((a, b) => centreOf(pieceOf(a)).y - centreOf(pieceOf(b)).y)) {
    const [first, piece] = [lines.at(-1)?.[0], pieceOf(match)];
    const isBeside =
      first && centreOf(piece).y - centreOf(pieceOf(first)).y < 0.6 * Math.max(piece.height, pieceOf(first).height);
    if (isBeside) lines.at(-1)?.push(match);
    else lines.push([match]);
  }
  return lines.flatMap((line) => line.sort((a, b) => pieceOf(a).x - pieceOf(b).x));
}

function neighbourOf(match: Match, words: ShownWord[], spans: TextSpan[]): Pick<ShownWord, 'span' | 'isBullet'> {
  const [piece, side] = [pieceOf(match), match.original ? 'original' : 'candidate'] as const;
  const boxOf = (word: ShownWord): Piece => word.match[side] ?? pieceOf(word.match);
  const away = (word: ShownWord): number => Math.abs(centreOf(boxOf(word)).y - centreOf(piece).y);
  const nearest = highest(
    words,
    (word) => -4 * away(word) - Math.max(0, boxOf(word).x - rightOf(piece), piece.x - rightOf(boxOf(word))),
  );
  if (!nearest) return { span: 0 };
  const { size, paragraph } = spans[nearest.span];
  const isFirst = words.find(({ span }) => spans[span].paragraph === paragraph) === nearest;
  const isBefore = away(nearest) < 0.6 * size && rightOf(piece) <= boxOf(nearest).x + 1 && piece.width < 2 * size;
  return { span: nearest.span, isBullet: isFirst && isBefore && !isMark(piece) };
}

export function wordFinder(layouts: Layouts): WordFinder {
  const [original, candidate] = [layouts.original, layouts.candidate].map((layout) =>
    Grid.of(wordsOf(layout).map((word, order) => ({ ...word, order }))),
  );
  return (side, piece) => {
    const near = (side === 'original' ? original : candidate).near({ ...centreOf(piece), width: 0, height: 0 });
    return near.find(({ text }) => text === piece.text) ?? near[0];
  };
}
