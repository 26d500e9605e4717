// Blocks of text, and the stops between which gaps are measured.
import { centreOf } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Dom } from '../css/dom.js';
import { edgeOf } from '../css/dom.js';
import type { BoxSide } from '../css/longhands.js';
import type { PageEvidence, WordLandmark } from './evidence.js';
import { lineErrorOf, lineHeightOf } from './kinds/line-height.js';
import { highest, unionOf } from './numbers.js';
import type { TextStyle } from './text-styles.js';

/** A side of a block of text, or of a painted node, that has a known place in both pictures. */
export interface Stop {
  node: number;
  side: BoxSide;
  /** The candidate's place, and that minus the original's. */
  at: number;
  error: number;
  /** How far off `error` may be, beyond rounding. */
  slack: number;
  /** In the candidate. */
  box: Box;
  /** Of text: its block, and the word that was measured. */
  block?: TextBlock;
  mark?: WordLandmark;
  /** Of one that is measured from the right: the stop that it mirrors. */
  source?: Stop;
}

/** The words of one block that no other block interrupts. */
export interface TextBlock {
  node: number;
  /** Its first and last word, marked or not. */
  first: number;
  last: number;
  marks: WordLandmark[];
  textStyle: TextStyle;
  /** In the candidate. */
  box: Box;
  isOneLine: boolean;
  /** Some word is on another line than in the original. */
  wrapsOtherwise: boolean;
}

export function textBlocksOf({ dom, words }: PageEvidence, textStyles: TextStyle[]): TextBlock[] {
  const textStyleOf = new Map(
    textStyles.flatMap((textStyle) => textStyle.marks.map((mark) => [mark, textStyle] as const)),
  );
  const markOf = new Map(words.map((mark) => [mark.word, mark]));
  const all = dom.page.words;
  const blocks: TextBlock[] = [];
  for (let first = 0, last = 0; first < all.length; first = ++last) {
    const node = dom.blockOf(all[first].node);
    while (all[last + 1] && (all[last + 1].node === all[last].node || dom.blockOf(all[last + 1].node) === node)) last++;
    const marks = all.slice(first, last + 1).flatMap((_, index) => markOf.get(first + index) ?? []);
    if (marks.length === 0) continue;
    const textStyle = highest(new Set(marks.map((mark) => textStyleOf.get(mark) as TextStyle)), (each) =>
      Number(each.nodes.includes(node)),
    ) as TextStyle;
    const breaks = (side: 'found' | 'wanted'): boolean[] =>
      marks
        .slice(1)
        .map((mark, index) => mark[side].y > centreOf(marks[index][side]).y + marks[index][side].height / 4);
    const [found, wanted] = [breaks('found'), breaks('wanted')];
    const box = unionOf(all.slice(first, last + 1));
    const isOneLine = box.height < all[first].height * 1.5 && !wanted.includes(true);
    const wrapsOtherwise = found.some((isBreak, index) => isBreak !== wanted[index]);
    blocks.push({ node, first, last, marks, textStyle, box, isOneLine, wrapsOtherwise });
  }
  return blocks;
}

export function stopsOf({ dom, edges }: PageEvidence, blocks: TextBlock[]): Stop[] {
  return [
    ...edges.map(({ node, side, error }) => ({
      node,
      side,
      at: dom.edge(node, side),
      error,
      slack: 0,
      box: dom.nodes[node],
    })),
    ...blocks.flatMap((block) => [...topAndBottomStops(block, dom), ...leftAndRightStops(block, dom)]),
  ];
}

/** At the edges of the first and last line, so that a wrong line height is no wrong gap. */
function topAndBottomStops(block: TextBlock, dom: Dom): Stop[] {
  const { node, marks, textStyle, box } = block;
  const stop = (mark: WordLandmark, side: BoxSide): Stop => {
    const found = Math.max(lineHeightOf(dom, mark.word), dom.px(node, 'line-height'));
    const scale = textStyle.size ? textStyle.size.wanted / textStyle.size.found : 1;
    const excess = textStyle.lineHeight
      ? textStyle.lineHeight.found - textStyle.lineHeight.wanted
      : found * (1 - scale);
    const outward = side === 'top' ? -0.5 : 0.5;
    const doubt = textStyle.otherFont || textStyle.isUnread || textStyle.family ? found / 8 : textStyle.isRough ? 3 : 0;
    return {
      node,
      side,
      box,
      block,
      mark,
      at: centreOf(dom.page.words[mark.word]).y + outward * found,
      error: lineErrorOf(mark, dom, textStyle) + outward * excess,
      slack: doubt + (textStyle.lineHeight ? Math.max(0, textStyle.lineHeight.slack - 1.2) : Math.abs(excess) / 2),
    };
  };
  const [first, last] = [marks[0], marks[marks.length - 1]];
  const isWhole = block.isOneLine && marks.length * 2 > block.last - block.first;
  return [
    ...(first.word - block.first <= 1 || isWhole ? [stop(first, 'top')] : []),
    ...(last.last === block.last || isWhole ? [stop(last, 'bottom')] : []),
  ];
}

/** Text of several lines has a place only on the side to which it is aligned. */
function leftAndRightStops(block: TextBlock, dom: Dom): Stop[] {
  const { node, marks, box, isOneLine } = block;
  const { direction, 'text-align': align } = dom.style(node);
  const [start, end]: BoxSide[] = direction === 'rtl' ? ['right', 'left'] : ['left', 'right'];
  const stop = (mark: WordLandmark, side: BoxSide): Stop => ({
    node,
    side,
    box,
    block,
    mark,
    at: edgeOf(box, side),
    error: edgeOf(mark.found, side) - edgeOf(mark.wanted, side),
    slack: block.textStyle.size || block.textStyle.weight || block.textStyle.otherFont ? 1 : 0,
  });
  const [first, last] = [marks[0], marks[marks.length - 1]];
  const startsLine = isOneLine || ['start', 'justify', start].includes(align);
  return [
    ...(first.word === block.first && startsLine ? [stop(first, start)] : []),
    ...(last.last === block.last && isOneLine ? [stop(last, end)] : []),
  ];
}
