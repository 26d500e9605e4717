// Pairs the words that both sources say are the same. The pixels only have to show them.

import { distanceBetween, grown, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { CellDiff } from '../pixels/cell-diff.js';
import type { Label, Span } from '../segment/pieces.js';
import type { Alignment, TextMatch } from '../text/align.js';
import { baselineOf } from '../text/words.js';
import { LARGE } from './leftovers.js';
import { Outline } from './outline.js';
import { IN_PLACE, isUnrelated, type Matching, type MatchSide } from './pairs.js';

const labelsOf = ({ pieces }: MatchSide, { start, end }: TextMatch['original']): Label[] =>
  pieces.labels.slice(start, end);
const boxOf = (labels: Label[]): Box => labels.reduce<Box>((all, { box }) => union(all, box), labels[0].box);

/**
 * Gives a test of whether the sources contradict a word that the cell test accepts in place. The cell test can miss a 6
 * for an 8.
 */
export function contradiction(
  { original, candidate }: Matching,
  alignment: Alignment,
  cellDiff: CellDiff,
): (word: Span) => boolean {
  const others = new Grid<Label>();
  for (const [index, label] of candidate.pieces.labels.entries())
    if (!alignment.ofCandidate[index] && label.span) others.add(label, label.span);
  const isContradicted = (index: number): boolean => {
    const { box, word, span } = original.pieces.labels[index];
    const textMatch = alignment.ofOriginal[index];
    if (textMatch) {
      const there = boxOf(labelsOf(candidate, textMatch.candidate));
      // In a page that has moved, a word may land on its like by chance.
      return distanceBetween(grown(box, -2), there) > 0 && cellDiff.isWrongIn(there);
    }
    const here = others.near(grown(span as Span, -1));
    return here.length > 0 && !here.every((other) => isUnrelated(word.key, other.word.key)) && cellDiff.differsIn(box);
  };
  const textMatches = new Grid<TextMatch>();
  for (const textMatch of alignment.textMatches)
    textMatches.add(textMatch, original.pieces.labels[textMatch.original.start].box);
  const hasLeftRow = (textMatch: TextMatch): boolean => {
    const [{ box }, there] = [
      original.pieces.labels[textMatch.original.start],
      candidate.pieces.labels[textMatch.candidate.start],
    ];
    return Math.abs(there.box.y - box.y) > 0.5 * box.height;
  };
  return (span) => {
    const labels = original.labelsOf(span);
    // A bullet or an icon goes with the words beside it.
    const beside = labels.length || span.height >= LARGE ? [] : textMatches.near(span, LARGE, 0);
    return labels.some(({ index }) => isContradicted(index)) || (beside.length > 0 && beside.every(hasLeftRow));
  };
}

export function matchKnownWords(matching: Matching, alignment: Alignment): void {
  const { original, candidate } = matching;
  for (const textMatch of alignment.textMatches) {
    const labels = {
      original: labelsOf(original, textMatch.original),
      candidate: labelsOf(candidate, textMatch.candidate),
    };
    const [[wanted, ...rest], found] = [spansOf(original, labels.original), spansOf(candidate, labels.candidate)];
    if (!wanted || !found.length) continue;
    if (original.matchedBy[wanted.first] === IN_PLACE) {
      if (!distanceBetween(wanted, found[0])) for (const span of found) candidate.take(span, IN_PLACE);
      continue;
    }
    if (!original.isFree(wanted) || !found.every((span) => candidate.isFree(span))) continue;
    const pair = matching.pairOf(wanted, found[0]);
    Object.assign(pair, {
      labels,
      isSameText: true,
      isOtherText: false,
      isContinued: wrapsOtherwise(matching, labels),
    });
    const isBroken = rest.length > 0 || found.length > 1;
    if (isBroken || [...labels.original, ...labels.candidate].some(({ isRough }) => isRough)) {
      // Their ink cannot be compared, but their boxes can.
      const [from, to] = [labels.original[0].word, labels.candidate[0].word];
      const [unit, size] = [
        matching.canvas.unit,
        isBroken ? 1 : boxOf(labels.candidate).width / boxOf(labels.original).width,
      ];
      const offset = { x: (to.x - from.x) / unit, y: (baselineOf(to) - baselineOf(from)) / unit };
      const isOverlaid = labels.candidate[0].isOverlaid && !labels.original[0].isOverlaid;
      // Under other text, a word counts as far as its edges show, or hidden text would earn points.
      const fit = isOverlaid && new Outline(matching.canvas, original.side, wanted).search(offset, { x: 2, y: 2 }, 0);
      const distance = isOverlaid ? 1 - (fit ? fit.support : 0) : 0;
      Object.assign(pair, { offset, scale: { width: size, height: size }, distance, profiles: undefined, isOverlaid });
    }
    matching.add(pair);
    for (const span of found) candidate.take(span, pair);
    for (const span of rest) {
      original.take(span, pair);
      pair.weight += original.weightOf(span);
    }
  }
}

/** Whether a word follows the same one on both sides, across a line break on only one. */
function wrapsOtherwise({ original, candidate }: Matching, labels: Record<MatchSide['name'], Label[]>): boolean {
  const [a, b] = [original, candidate].map((matchSide) => {
    const [{ index, span }] = labels[matchSide.name];
    const before = matchSide.pieces.labels[index - 1];
    if (!span || !before?.span) return undefined;
    const [line, last] = [matchSide.lineOf(span.first), matchSide.lineOf(before.span.first)];
    return line === last || matchSide.pieces.lines[line.above] === last
      ? { key: before.word.key, isBroken: line !== last }
      : undefined;
  });
  return Boolean(a && b && a.key === b.key && a.isBroken !== b.isBroken);
}

/** One for each line that some words stand on. */
function spansOf(matchSide: MatchSide, labels: Label[]): Span[] {
  const spans: Span[] = [];
  for (const { span } of labels) {
    const last = spans.at(-1);
    if (!span) continue;
    if (!last || matchSide.lineOf(last.first) !== matchSide.lineOf(span.first)) spans.push(span);
    else spans[spans.length - 1] = matchSide.span(Math.min(last.first, span.first), Math.max(last.last, span.last));
  }
  return spans;
}
