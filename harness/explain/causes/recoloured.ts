import type { Match, Piece } from '../../model/matches.js';
import { distance, parseColour, type Rgb } from '../css/colours.js';
import type { Dom } from '../css/dom.js';
import type { WordMark } from './evidence.js';
import { groupBy, highest, median, sharesColumns } from './numbers.js';

/** Text that the candidate has in so wrong a colour that the score takes it for lost. */
export interface Recoloured {
  node: number;
  found: Rgb;
  wanted: Rgb;
  matches: Match[];
}

/** In px above and below. */
const REACH = 300;
const SURE_RUN = 3;
const OTHER_COLOUR = 60;
const MAX_PIECES = 400;

/** Words that have the widths of a run of lost words nearby, one after the other, are those words. */
export function findRecoloured(dom: Dom, marks: WordMark[], matches: Match[]): Recoloured[] {
  const lost = matches
    .filter(({ original, cost }) => original?.kind === 'word' && cost.lost + cost.wording > 0)
    .slice(0, MAX_PIECES)
    .map((match) => ({ match, piece: match.original as Piece }))
    .sort(({ piece: a }, { piece: b }) =>
      a.y < b.y + b.height * 0.8 && b.y < a.y + a.height * 0.8 ? a.x - b.x : a.y - b.y,
    );
  if (lost.length === 0) return [];
  const marked = groupBy(marks, ({ node }) => dom.blockOf(node));
  const blocks = groupBy(dom.page.words, ({ node }) => dom.blockOf(node));
  return [...blocks].flatMap(([block, words]) => {
    const box = dom.nodes[block];
    const isUnread = (marked.get(block)?.length ?? 0) * 3 < words.length * 2;
    const near = lost.filter(
      ({ piece }) => sharesColumns(piece, box) && piece.y > box.y - REACH && piece.y < box.y + box.height + REACH,
    );
    if (!isUnread || near.length === 0) return [];
    const fits = (word: number, at: number): boolean =>
      Boolean(words[word] && near[at]) &&
      Math.abs(words[word].width - 1 - near[at].piece.width) <= 2 + words[word].height / 12 &&
      near[at].piece.height <= words[word].height &&
      near[at].piece.height >= words[word].height / 4;
    const runs = words.flatMap((_, word) =>
      near.flatMap((_, at) => {
        if (fits(word - 1, at - 1)) return [];
        let length = 0;
        while (fits(word + length, at + length)) length++;
        const isInPlace = length === words.length && Math.abs(words[0].x - near[at].piece.x) < words[0].height;
        return length >= SURE_RUN || isInPlace ? [near.slice(at, at + length)] : [];
      }),
    );
    const colours =
      highest(runs, ({ length }) => length)?.flatMap(({ piece }) => parseColour(piece.colour) ?? []) ?? [];
    if (colours.length === 0) return [];
    const wanted = [0, 1, 2].map((channel) => median(colours.map(({ rgb }) => rgb[channel]))) as Rgb;
    const { rgb: found, alpha } = parseColour(dom.style(block).color) ?? {};
    if (!found || alpha !== 1 || distance(found, wanted) < OTHER_COLOUR) return [];
    const lines = runs.flat().map(({ piece }) => piece);
    const isOnThem = ({ y, height }: Piece): boolean =>
      lines.some((line) => Math.abs(line.y + line.height / 2 - y - height / 2) < 2 * line.height);
    const own = near.filter(({ piece }) => isOnThem(piece)).map(({ match }) => match);
    const nodes = [...new Set(words.map(({ node }) => node))].filter(
      (node) => dom.style(node).color === dom.style(block).color,
    );
    return nodes.map((node) => ({ node, found, wanted, matches: own }));
  });
}
