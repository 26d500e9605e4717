import { between, bottomOf, rightOf } from '../model/boxes.js';
import type { SpacingRow } from '../model/causes.js';
import { hexOf, parseColour } from '../model/colours.js';
import type { Box } from '../model/geometry.js';
import type { Layout } from '../model/layout.js';
import { isSameThing, type Match } from '../model/matches.js';
import type { Stop } from './causes/blocks.js';
import { shapeFinder, subjectOf } from './causes/content.js';
import type { Gap } from './causes/gaps.js';
import { groupBy, highest, rounded, roundedBox, sum, unionOf, upperMedian } from './causes/numbers.js';
import type { Dom } from './css/dom.js';

/** A row, with its block in the original and in the candidate. */
interface Block {
  row: SpacingRow;
  wanted: Box;
  found: Box;
}

const MAX_ROWS = 30;
const QUOTED_CHARACTERS = 24;

/** Of a candidate page: a row for each block of text and each painted box, and for the end of a box. */
export function pageSpacing(dom: Dom, stops: Stop[], gaps: Gap[]): SpacingRow[] {
  const gapAt = new Map(gaps.map((gap) => [gap.after.source ?? gap.after, gap]));
  const errorOf = (stop?: Stop): number | undefined => {
    const gap = stop && gapAt.get(stop);
    return gap && whole(gap.error, gap.before.slack + gap.after.slack);
  };
  const rows = [...groupBy(stops, ({ block, node }) => block ?? node).values()].flatMap((sides): Block[] => {
    const [{ node, block, box }] = sides;
    const [top, right, bottom, left] = ['top', 'right', 'bottom', 'left'].map((name) =>
      sides.find(({ side }) => side === name),
    );
    const { size, colour } = block?.textStyle ?? {};
    const words = block && dom.page.words.slice(block.first, Math.min(block.last + 1, block.first + 8));
    const isLeaf = block !== undefined || !(bottom && gapAt.has(bottom));
    const row: SpacingRow = {
      block: dom.name(node),
      text: words && quoted(words.map(({ text }) => text)),
      y: Math.round(top ? top.at - top.error : box.y - (bottom?.error ?? 0)),
      gap: errorOf(top),
      x: errorOf([left, right].find((stop) => stop && gapAt.get(stop)?.parts && !gapAt.get(stop)?.isClosing)),
      width: left && right ? whole(right.error - left.error, 1) : undefined,
      height: top && bottom && isLeaf ? whole(bottom.error - top.error, top.slack + bottom.slack) : undefined,
      fontSize: size && { found: rounded(size.found, 1), wanted: rounded(size.wanted, 1) },
      colour: colour && { found: hexOf(colour.found), wanted: hexOf(colour.wanted) },
    };
    const found = block ? unionOf(block.marks.map((mark) => mark.found)) : box;
    // An edge that was not seen is taken to be as far off as the one across from it.
    const wanted = block
      ? unionOf(block.marks.map((mark) => mark.wanted))
      : between(
          box.x - ((left ?? right)?.error ?? 0),
          box.y - ((top ?? bottom)?.error ?? 0),
          rightOf(box) - ((right ?? left)?.error ?? 0),
          bottomOf(box) - ((bottom ?? top)?.error ?? 0),
        );
    if (!bottom || isLeaf) return [{ row, wanted, found }];
    const end = { block: `end of ${dom.name(node)}`, y: Math.round(bottom.at - bottom.error), gap: errorOf(bottom) };
    const lastLine = (each: Box): Box => ({ ...each, y: bottomOf(each) - 1, height: 1 });
    return [
      { row, wanted, found },
      { row: end, wanted: lastLine(wanted), found: lastLine(found) },
    ];
  });
  return tableOf(rows);
}

/** Of any other candidate: a row for each shape of the original, or else for each line of words and each other piece. */
export function pieceSpacing(matches: Match[], layout: Layout | undefined): SpacingRow[] {
  const shapeUnder = shapeFinder(layout);
  const paired = matches
    .filter(isSameThing)
    .filter(({ weight }) => weight > 0)
    .map((match) => ({ ...match, subject: subjectOf(match, shapeUnder) }));
  const blocks = groupBy(paired, ({ original, subject }) =>
    original.kind === 'word'
      ? (subject.shape ?? Math.round((original.y + original.height / 2) / 12))
      : (subject.shape ?? original),
  );
  const rows = [...blocks.values()].map((pieces): Block => {
    const first = highest(
      pieces,
      ({ original }) => -(original.y + original.height / 2) - original.x / 50,
    ) as (typeof pieces)[number];
    const { original, candidate, subject, ownOffset } = first;
    const words = pieces.filter((each) => each.original.kind === 'word').sort((a, b) => a.original.x - b.original.x);
    const [wanted, found] = [original, candidate].map((piece) => parseColour(piece?.colour)?.rgb);
    const isRecoloured = first.faults.colour > 0 && wanted && found;
    const growth = (length: 'width' | 'height'): number[] =>
      pieces.map((each) => each.candidate[length] - each.original[length]);
    const row = {
      block: subject.shape?.selector ?? subject.kind,
      text: quoted(subject.shape?.source?.text?.split(/\s+/) ?? words.flatMap((each) => each.original.text ?? [])),
      y: Math.round(original.y),
      gap: whole(ownOffset.y, 0.5),
      x: whole(ownOffset.x, 0.5),
      width: whole(
        words.length > 0 && !subject.shape ? sum(growth('width'), (each) => each) : upperMedian(growth('width')),
        1,
      ),
      height: whole(upperMedian(growth('height')), 1),
      colour: isRecoloured ? { found: hexOf(found), wanted: hexOf(wanted) } : undefined,
    };
    return {
      row,
      wanted: unionOf(pieces.map((each) => each.original)),
      found: unionOf(pieces.map((each) => each.candidate)),
    };
  });
  return tableOf(rows);
}

function whole(error: number, slack: number): number | undefined {
  return Math.abs(error) >= 0.95 + slack ? Math.round(error) : undefined;
}

function quoted(words: string[]): string | undefined {
  const characters = [...words.join(' ').replace(/(?<=\S-|\p{sc=Han}|\p{sc=Hiragana}|\p{sc=Katakana}) /gu, '')];
  if (characters.length === 0) return undefined;
  return characters.slice(0, QUOTED_CHARACTERS).join('') + (characters.length > QUOTED_CHARACTERS ? '…' : '');
}

/** Where there are too many, the largest errors stay. */
function tableOf(blocks: Block[]): SpacingRow[] {
  const weightOf = ({ gap = 0, x = 0, width = 0, height = 0, fontSize, colour }: SpacingRow): number =>
    2 * Math.abs(gap) + Math.abs(x) + Math.abs(height) + Math.abs(width) / 4 + (fontSize ? 6 : 0) + (colour ? 4 : 0);
  const seen = new Map<string, number>();
  const ranked = blocks
    .filter(({ row }) => weightOf(row) > 0)
    .sort((a, b) => a.row.y - b.row.y)
    .map((block) => {
      const { row } = block;
      // The twentieth row that says the same says little.
      const key = JSON.stringify({ ...row, y: 0, text: '' });
      seen.set(key, (seen.get(key) ?? 0) + 1);
      return { ...block, weight: weightOf(row) / (seen.get(key) as number) ** 2 };
    });
  const kept = new Set(ranked.toSorted((a, b) => b.weight - a.weight).slice(0, MAX_ROWS));
  const listed = ranked.filter((each) => kept.has(each));
  return [...groupBy(listed, ({ row }) => JSON.stringify({ ...row, text: '' })).values()].flatMap((alike) => {
    const boxOn = (side: 'wanted' | 'found'): Box => roundedBox(unionOf(alike.map((block) => block[side])));
    return alike.map(({ row }) => ({ ...row, box: boxOn('wanted'), candidateBox: boxOn('found') }));
  });
}
