// Divides what a shape's text costs among the faults of its spans.

import type { FaultKind, TextSpan } from '../../model/features.js';
import type { Point } from '../../model/geometry.js';
import { isSameThing, type Match, type ScoreParts } from '../../model/matches.js';
import { pieceOf } from '../causes/content.js';
import type { FontCharge } from '../causes/fonts.js';
import { groupBy, sum } from '../causes/numbers.js';
import { savedShare } from '../causes/savings.js';
import { letterDiagnoses, styleShares } from './letters.js';
import { type PlacedWord, placementOf, type SpanDiagnosis, type TextPlacement } from './lines.js';
import { isMark, type ShownWord, wordingOf } from './words.js';

export interface TextAnalysis {
  /** By span: the faults that would have shown. */
  tested: Set<FaultKind>[];
  /** The faults to blame for a part of a word's cost, each with the share that fixing it would save. */
  blame(match: Match, part: keyof ScoreParts): [SpanDiagnosis, number][];
}

/** Of how unlike two words' shapes are: less than another font makes. */
const SLIGHT = 0.06;
const OF_ANY_TEXT = ['lost-text', 'extra-text', 'wording', 'case', 'weight', 'slant', 'ink', 'mark'] as const;
const OF_LETTERS = ['size', 'spacing', 'letters'] as const;
const OF_PLACE = ['wrap', 'across', 'down', 'baseline'] as const;

/** `inOtherFont` has the words whose shape, size and place a font explains already. */
export function analyseText(spans: TextSpan[], words: ShownWord[], inOtherFont: Map<Match, FontCharge>): TextAnalysis {
  const bySpan = groupBy(words, ({ span }) => span);
  const obscured = spans.map((_, index) => bySpan.get(index)?.some(({ match }) => inOtherFont.has(match)));
  const wholeText = spans.map(({ text }) => text).join('');
  const diagnoses = spans.map((span, index) =>
    letterDiagnoses(span, bySpan.get(index) ?? [], wholeText, obscured[index]).map(
      (diagnosis): SpanDiagnosis => ({ ...diagnosis, span: index }),
    ),
  );
  const tested = spans.map(({ paragraph }, index) => {
    const own = bySpan.get(index) ?? [];
    if (own.length > 0 && own.every(({ match }) => match.type === 'lost')) return new Set<FaultKind>(['lost-text']);
    const [main] = diagnoses[index];
    const letters = main
      ? diagnoses[index].map(({ kind }) => kind)
      : obscured[index]
        ? (['size'] as const)
        : OF_LETTERS;
    const starts = spans[index - 1]?.paragraph !== paragraph;
    // The score lists no words where all is in place.
    return new Set<FaultKind>([
      ...OF_ANY_TEXT,
      ...letters,
      ...(starts ? ['bullet' as const, ...(words.length > 0 ? [] : OF_PLACE)] : []),
    ]);
  });

  const placed = words.filter(
    (word): word is ShownWord & PlacedWord => isSameThing(word.match) && !word.isBullet && !isMark(word.match.original),
  );
  const placements = new Map<number, TextPlacement>();
  for (const [body, own] of groupBy(placed, ({ span }) => spans[span].body)) {
    const placement = placementOf(own, spans, (span) => diagnoses[span][0]);
    placements.set(body, placement);
    for (const [span, kind] of placement.tested)
      if (!obscured[span] || kind === 'down' || kind === 'across') tested[span].add(kind);
  }

  const byMatch = new Map(words.map((word) => [word.match, word]));
  const firstWords = new Set(
    [...groupBy(words, ({ span }) => spans[span].paragraph).values()].map(([{ match }]) => match),
  );
  const wrongBullets = new Map(
    words.flatMap(({ match, span, isBullet }) => {
      const amount = isBullet
        ? Number(!match.original) - Number(!match.candidate)
        : firstWords.has(match) && gluedBullet(match);
      return amount ? [[spans[span].paragraph, { kind: 'bullet', span, amount } as SpanDiagnosis] as const] : [];
    }),
  );
  // The words take the place of a bullet that is not there.
  const blame = (match: Match, part: keyof ScoreParts): [SpanDiagnosis, number][] =>
    blameAlone(match, part).map(([culprit, share]) => [
      ((culprit.kind === 'across' || culprit.kind === 'wrap') && wrongBullets.get(spans[culprit.span].paragraph)) ||
        culprit,
      share,
    ]);
  const blameAlone = (match: Match, part: keyof ScoreParts): [SpanDiagnosis, number][] => {
    const { span, isBullet } = byMatch.get(match) as ShownWord;
    const placement = placements.get(spans[span].body);
    const all = (kind: FaultKind, amount?: number): [SpanDiagnosis, number][] => [[{ kind, span, amount }, 1]];
    const isPlace = part === 'position' || part === 'shift';
    if (isBullet && isPlace) return placeShares(placed.find((word) => word.span === span)?.match, placement);
    if (isBullet) return all('bullet', Number(!match.original) - Number(!match.candidate));
    if (isPlace) return placeShares(match, placement);
    const glued = firstWords.has(match) && gluedBullet(match);
    if (glued) return all('bullet', glued);
    if (part === 'style') {
      // In its place, a word is forgiven what two rasterisers do differently, and meets no other ground.
      const isFar = match.type === 'paired' && Math.hypot(match.offset.x, match.offset.y) > spans[span].size;
      const moves =
        isFar || match.faults.shape < SLIGHT ? placeShares(match, placement).filter(([, share]) => share > 0.5) : [];
      return styleShares(match, diagnoses[span], inOtherFont.get(match)?.faults).map(([diagnosis, share]) => {
        const leading = diagnosis.kind === 'leading' && placement?.leadings.get(spans[span].paragraph);
        return [leading || (diagnosis.kind === 'letters' && moves[0]?.[0]) || { span, ...diagnosis }, share];
      });
    }
    if (isMark(pieceOf(match))) return all('mark');
    // Words in another case may not be known for the same.
    if (diagnoses[span][0]?.kind === 'case') return [[diagnoses[span][0], 1]];
    return all(({ lost: 'lost-text', added: 'extra-text', wording: 'wording' } as const)[part]);
  };
  for (const { span } of wrongBullets.values())
    for (const kind of ['across', 'wrap'] as const) tested[span].delete(kind);
  return { tested, blame };
}

/** A bullet that touches its first word is read as a part of that. -1 where only the original has it, and 1 where only the candidate. */
function gluedBullet({ original, candidate }: Match): number {
  const [wanted = '', found = ''] = [original?.text, candidate?.text];
  const isSameWord = wanted && found && wordingOf(wanted) === wordingOf(found);
  return isSameWord ? Number(found.endsWith(wanted)) - Number(wanted.endsWith(found)) : 0;
}

/** Faults of one kind are likely one bug, so they are taken back together. */
function placeShares(match: Match | undefined, placement?: TextPlacement): [SpanDiagnosis, number][] {
  if (match?.type !== 'paired') return [];
  const lengthOf = ([, { x, y }]: [SpanDiagnosis, Point]): number => Math.hypot(x, y);
  const moves = (placement?.moves.get(match) ?? []).filter((move) => lengthOf(move) > 0);
  return [...groupBy(moves, ([{ kind }]) => kind).values()].flatMap((some) => {
    const by = { x: sum(some, ([, { x }]) => x), y: sum(some, ([, { y }]) => y) };
    const share = Math.max(-1, savedShare(match.offset, by, ['own', 'shift']));
    return some.map((move): [SpanDiagnosis, number] => [move[0], (share * lengthOf(move)) / sum(some, lengthOf)]);
  });
}
