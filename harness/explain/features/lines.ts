// Why the words of a text box or cell are out of place: its first baseline, line spacing, gaps, indents or wrapping.
import { centreOf, rightOf, slightest } from '../../model/boxes.js';
import type { FaultKind, TextSpan } from '../../model/features.js';
import type { Point } from '../../model/geometry.js';
import type { Match, PairedMatch } from '../../model/matches.js';
import { groupBy, highest, sum, upperMedian } from '../causes/numbers.js';
import type { FaultDiagnosis } from './faults.js';

/** In px: a smaller error is rounding. */
const LEAST = 1.25;
/** In em: from here on, it is the whole text that is in the wrong place, and not its baseline. */
const FAR = 0.45;

export interface PlacedWord {
  match: PairedMatch;
  span: number;
}

/** A fault, and the span that has it. */
export interface SpanDiagnosis extends FaultDiagnosis {
  span: number;
}

export interface TextPlacement {
  /** By span: the faults that would have shown. */
  tested: [span: number, kind: FaultKind][];
  /** For each word, how far each fault moves it. */
  moves: Map<Match, [SpanDiagnosis, Point][]>;
  /** By paragraph. */
  leadings: Map<number, SpanDiagnosis>;
}

/** `words` are those of one body, in order. `widened` gives a span's fault that changes how wide its letters are. */
export function placementOf(
  words: PlacedWord[],
  spans: TextSpan[],
  widened: (span: number) => SpanDiagnosis | undefined,
): TextPlacement {
  const placement: TextPlacement = { tested: [], moves: new Map(), leadings: new Map() };
  const { tested, moves, leadings } = placement;
  const resized = words.map(({ span }) => widened(span)).find((each) => each?.kind === 'size');
  /** How far each fault has moved the text down, so far. */
  const pushes: [SpanDiagnosis, number][] = [];
  let [first, last]: (number | undefined)[] = [];
  for (const paragraph of groupBy(words, ({ span }) => spans[span].paragraph).values()) {
    const [{ span }] = paragraph;
    const { size, align = 0 } = spans[span];
    const lines = linesOf(paragraph, size);
    const wider = paragraph.map((word) => widened(word.span)).find(Boolean);
    const isRewrapped =
      paragraph.some(({ match }) => match.faults.rewrapped) || lines.some((line) => spreadOf(line) > size / 2);
    const [start, end] = isRewrapped
      ? [paragraph[0], paragraph[paragraph.length - 1]].map(({ match }) => match.offset.y)
      : [lines[0], lines[lines.length - 1]].map(dropOf);
    const test = (kind: FaultKind, error: number, amount = error): SpanDiagnosis | undefined => {
      tested.push([span, kind]);
      return Math.abs(error) >= LEAST ? { kind, span, amount } : undefined;
    };
    const gap =
      last === undefined ? undefined : (resized ?? test('paragraph-gap', start - last, (start - last) / size));
    if (gap) pushes.push([gap, start - (last as number)]);
    const wrap = isRewrapped ? (wider ?? { kind: 'wrap' as const, span }) : undefined;
    if (!wider) tested.push([span, 'wrap']);
    const leading =
      wrap ??
      resized ??
      (lines.length > 1 ? test('leading', end - start, (end - start) / (lines.length - 1) / size) : undefined);
    if (leading) leadings.set(spans[span].paragraph, leading);
    const indents = isRewrapped ? (align === 0 ? [paragraph[0].match.offset.x] : []) : lines.map(indentOf);
    const indent = highest(indents, Math.abs);
    const across = indent === undefined || (wider && Math.abs(indent) < size / 2) ? undefined : test('across', indent);
    for (const [row, line] of lines.entries()) {
      const own = across ? (indents[isRewrapped ? 0 : row] ?? 0) : 0;
      for (const { match } of line) {
        const parts: [SpanDiagnosis | undefined, Point][] = [
          ...pushes.map(([culprit, y]): [SpanDiagnosis, Point] => [culprit, { x: 0, y }]),
          [leading, { x: 0, y: match.offset.y - start }],
          [across, { x: own, y: 0 }],
          [wrap ?? wider, { x: match.offset.x - own, y: 0 }],
        ];
        moves.set(
          match,
          parts.filter((part): part is [SpanDiagnosis, Point] => part[0] !== undefined),
        );
      }
    }
    if (leading) pushes.push([leading, end - start]);
    [first, last] = [first ?? start, end];
  }
  // Text that is anchored in its middle or at its end grows upwards too.
  const [{ span }] = words;
  const { size, anchor = 0 } = spans[span];
  const error = (first as number) + anchor * sum(pushes, ([, y]) => y);
  const isFar = Math.abs(error) > FAR * size * (resized ? 2 : 1);
  tested.push([span, 'down'], ...(isFar || resized ? [] : [[span, 'baseline'] as [number, FaultKind]]));
  const whole: SpanDiagnosis = isFar
    ? { kind: 'down', span, amount: error }
    : (resized ?? { kind: 'baseline', span, amount: error / size });
  for (const own of moves.values()) {
    if (anchor) own.push(...pushes.map(([culprit, y]): [SpanDiagnosis, Point] => [culprit, { x: 0, y: -anchor * y }]));
    if (Math.abs(error) >= LEAST) own.push([whole, { x: 0, y: error }]);
  }
  return placement;
}

function linesOf(words: PlacedWord[], size: number): PlacedWord[][] {
  const lines: PlacedWord[][] = [];
  for (const word of words) {
    const start = lines.at(-1)?.[0].match.original;
    if (start && Math.abs(centreOf(word.match.original).y - centreOf(start).y) < 0.6 * size) lines.at(-1)?.push(word);
    else lines.push([word]);
  }
  return lines;
}

const dropOf = (line: PlacedWord[]): number => upperMedian(line.map(({ match }) => match.offset.y));

function spreadOf(line: PlacedWord[]): number {
  const drops = line.map(({ match }) => match.offset.y).sort((a, b) => a - b);
  return drops[drops.length - 1] - drops[0];
}

/** A line that is wider stays put at its start, its middle or its end. */
function indentOf(line: PlacedWord[]): number {
  const [first, last] = [line[0].match, line[line.length - 1].match];
  const [left, right] = [first.candidate.x - first.original.x, rightOf(last.candidate) - rightOf(last.original)];
  return slightest(left, right, (left + right) / 2);
}
