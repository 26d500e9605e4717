// Pairs the words that both sources say are the same. The pixels only have to show them.

import { distanceBetween, grown, shareInside, shifted, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../grid.js';
import type { Verdicts } from '../pixels/verdicts.js';
import type { Label, Span } from '../segment/pieces.js';
import type { Alignment, Twin } from '../text/align.js';
import { IN_PLACE, isUnrelated, type Matching, type Sheet } from './pairs.js';

const labelsOf = ({ pieces }: Sheet, { start, end }: Twin['original']): Label[] => pieces.labels.slice(start, end);
const boxOf = (labels: Label[]): Box => labels.reduce<Box>((all, { box }) => union(all, box), labels[0].box);

/** Tells whether the sources speak against a word that the cell test accepts where it is. That test can miss a 6 for an 8. */
export function contradiction({ original, candidate }: Matching, alignment: Alignment, verdicts: Verdicts): (word: Span) => boolean {
  const others = new Grid<Label>();
  for (const [index, label] of candidate.pieces.labels.entries())
    if (!alignment.ofCandidate[index] && label.span) others.add(label, label.span);
  const isContradicted = (index: number): boolean => {
    const { box, word, span } = original.pieces.labels[index];
    const twin = alignment.ofOriginal[index];
    if (twin) {
      const there = boxOf(labelsOf(candidate, twin.candidate));
      // In a page that has moved, a word may land on its like by chance.
      return distanceBetween(grown(box, -2), there) > 0 && verdicts.isWrongIn(there);
    }
    const here = others.near(grown(span as Span, -1));
    return here.length > 0 && !here.every((other) => isUnrelated(word.key, other.word.key)) && verdicts.differsIn(box);
  };
  return ({ first, last }) => original.pieces.glyphs.slice(first, last + 1).some(({ label }) => label >= 0 && isContradicted(label));
}

export function matchTwins(matching: Matching, alignment: Alignment): void {
  const { original, candidate } = matching;
  for (const twin of alignment.twins) {
    const labels = { original: labelsOf(original, twin.original), candidate: labelsOf(candidate, twin.candidate) };
    const [[wanted, ...rest], found] = [spansOf(original, labels.original), spansOf(candidate, labels.candidate)];
    if (!wanted || !found.length) continue;
    if (original.matchedBy[wanted.first] === IN_PLACE) {
      if (!distanceBetween(wanted, found[0])) for (const span of found) candidate.take(span, IN_PLACE);
      continue;
    }
    if (!original.isFree(wanted) || !found.every((span) => candidate.isFree(span))) continue;
    const pair = matching.pairOf(wanted, found[0]);
    Object.assign(pair, { labels, isSameText: true, isOtherText: false });
    const isBroken = rest.length > 0 || found.length > 1;
    if (isBroken || [...labels.original, ...labels.candidate].some(({ isRough }) => isRough)) {
      // Their ink cannot be compared, but their boxes can.
      const [from, to] = [labels.original[0].word, labels.candidate[0].word];
      const [unit, size] = [matching.canvas.unit, isBroken ? 1 : boxOf(labels.candidate).width / boxOf(labels.original).width];
      const offset = { x: (to.x - from.x) / unit, y: (to.y + 0.8 * to.height - from.y - 0.8 * from.height) / unit };
      const isOverlaid = labels.candidate[0].isOverlaid && !labels.original[0].isOverlaid;
      Object.assign(pair, { offset, scale: { width: size, height: size }, distance: 0, looks: undefined, isOverlaid });
    }
    matching.add(pair);
    for (const span of found) candidate.take(span, pair);
    for (const span of rest) {
      original.take(span, pair);
      pair.weight += original.weightOf(span);
    }
  }
  matchOtherWords(matching, alignment);
}

/** Pairs each word that has no twin with another such word that stands in its very place. */
function matchOtherWords(matching: Matching, { ofOriginal, ofCandidate }: Alignment): void {
  const { original, candidate } = matching;
  const others = Grid.of(candidate.pieces.labels.flatMap(({ span, index }) => (ofCandidate[index] ? [] : (span ?? []))));
  for (const { span, index } of ofCandidate.length ? original.pieces.labels : []) {
    if (!span || ofOriginal[index] || !original.isFree(span)) continue;
    const place = shifted(span, matching.offsetsNear(span)[0]);
    const other = others.near(place).find((each) => candidate.isFree(each) && Math.min(shareInside(each, place), shareInside(place, each)) > 0.5);
    if (other) matching.add({ ...matching.pairOf(span, other), standIn: candidate.weightOf(other) }, false);
  }
}

/** One for each line that some words stand on. */
function spansOf(sheet: Sheet, labels: Label[]): Span[] {
  const spans: Span[] = [];
  for (const { span } of labels) {
    const last = spans.at(-1);
    if (!span) continue;
    if (!last || sheet.lineOf(last.first) !== sheet.lineOf(span.first)) spans.push(span);
    else spans[spans.length - 1] = sheet.span(Math.min(last.first, span.first), Math.max(last.last, span.last));
  }
  return spans;
}
