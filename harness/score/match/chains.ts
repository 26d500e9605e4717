// Extends one matched pair of words along its line. The two sides may be split into words differently, so each step
// chooses its own ends.
import { rightOf } from '../../model/boxes.js';
import type { Span } from '../segment/pieces.js';
import { widthOf } from './ink-profile.js';
import type { Matching, MatchSide, PiecePair } from './pairs.js';

/** Where an end is no space on both sides, there were more ways to make a pair fit, so it must be closer. */
const CUT = 0.67;
/** A chain ends once it has lost this much evidence since its best. */
const GIVE_UP = 1.5;
/** With ink profiles this close, no other pair is tried. */
const CLOSE = 0.08;

export type Direction = 1 | -1;

export interface Chain {
  pairs: PiecePair[];
  evidence: number;
}

/** The evidence that a pair is right: about 1 for each two letters that look the same, and below 0 for other letters. */
export function evidenceOf({ original, candidate, neutral: most }: Matching, pair: PiecePair): number {
  const { spans, profiles, scale } = pair;
  if (!spans?.candidate || !profiles) return 0;
  if (pair.isOtherText) return -1;
  const isWhole = original.isWord(spans.original) && candidate.isWord(spans.candidate);
  const neutral = isWhole ? most : CUT * most;
  const allowance = 0.15 + 1.5 / widthOf(profiles.original) + 0.15 / profiles.original.spread;
  const distortion = Math.max(0, Math.abs(Math.log(scale.width / scale.height)) - allowance);
  const distance = pair.distance + 0.5 * distortion;
  const length = Math.min(widthOf(profiles.original) / (4 * profiles.original.spread), pair.weight / 40, 6);
  return (Math.max(length, Math.min(3, pair.weight / 120)) * (neutral - distance)) / most;
}

/** The pairs that follow from two glyphs on, up to where they are most convincing. */
export function follow(matching: Matching, from: number, to: number, direction: Direction, scale: number): Chain {
  const { original, candidate } = matching;
  const [line, other] = [original.lineOf(from), candidate.lineOf(to)];
  const pairs: PiecePair[] = [];
  let [evidence, best, kept, wanted, found] = [0, 0, 0, 60, 60 * scale];
  for (let a = from, b = to; isOpen(original, a, line) && isOpen(candidate, b, other); ) {
    const pair = step(matching, a, b, direction, found / wanted);
    if (!pair?.spans?.candidate) break;
    pairs.push(pair);
    evidence += Math.max(-1, evidenceOf(matching, pair));
    if (evidence > best) [best, kept] = [evidence, pairs.length];
    if (evidence < best - GIVE_UP) break;
    wanted += pair.original.width;
    found += pair.candidate.width;
    a = glyphAfter(pair.spans.original, direction);
    b = glyphAfter(pair.spans.candidate, direction);
  }
  return { pairs: pairs.slice(0, kept), evidence: best };
}

/** A pair with all that follows from it on its line, from the left. */
export function chainThrough(matching: Matching, seed: PiecePair): Chain {
  const { original, candidate } = seed.spans as { original: Span; candidate: Span };
  const [before, after] = ([-1, 1] as const).map((direction): Chain => {
    const [from, to] = [glyphAfter(original, direction), glyphAfter(candidate, direction)];
    const goesOn =
      isOpen(matching.original, from, matching.original.lineOf(original.first)) &&
      isOpen(matching.candidate, to, matching.candidate.lineOf(candidate.first));
    return goesOn ? follow(matching, from, to, direction, scaleOf([seed])) : { pairs: [], evidence: 0 };
  });
  return {
    pairs: [...before.pairs.reverse(), seed, ...after.pairs],
    evidence: before.evidence + evidenceOf(matching, seed) + after.evidence,
  };
}

/** By how much the candidate's words are wider. A short word says little, so its height counts too. */
export function scaleOf(pairs: PiecePair[]): number {
  let [wanted, found] = [12, 12 * pairs[0].scale.height];
  for (const { original, scale } of pairs) {
    wanted += original.width;
    found += original.width * scale.width;
  }
  return found / wanted;
}

export const glyphAfter = (span: Span, direction: Direction): number =>
  direction > 0 ? span.last + 1 : span.first - 1;

export const isOpen = (matchSide: MatchSide, glyph: number, line: Span): boolean =>
  glyph >= line.first && glyph <= line.last && !matchSide.matchedBy[glyph];

/** The best pair that starts at two glyphs. */
export function step(
  matching: Matching,
  from: number,
  to: number,
  direction: Direction,
  scale: number,
): PiecePair | undefined {
  const { original, candidate } = matching;
  let best: PiecePair | undefined;
  let most = -Infinity;
  const consider = (a: Span | undefined, b: Span | undefined): boolean => {
    if (!a || !b || (best?.original.width === a.width && best.candidate.width === b.width)) return false;
    const fitError = Math.abs(b.width - scale * a.width) / (b.width + 8);
    if (fitError > 0.28) return false;
    const pair = matching.pairOf(a, b);
    const worth = evidenceOf(matching, pair) / Math.sqrt(a.width) - 0.3 * fitError;
    if (worth > most) [best, most] = [pair, worth];
    return pair.distance < CLOSE && fitError < (original.isWord(a) ? 0.1 : 0.04);
  };
  const [word, other] = [restOfWord(original, from, direction), restOfWord(candidate, to, direction)];
  if (consider(word, other)) return best;
  if (consider(word, spanOfWidth(candidate, to, direction, scale * word.width))) return best;
  consider(spanOfWidth(original, from, direction, other.width / scale), other);
  return best;
}

function between(matchSide: MatchSide, start: number, end: number): Span {
  return matchSide.span(Math.min(start, end), Math.max(start, end));
}

function restOfWord(matchSide: MatchSide, start: number, direction: Direction): Span {
  const word = matchSide.wordOf(start);
  let end = start;
  while (isOpen(matchSide, end + direction, word)) end += direction;
  return between(matchSide, start, end);
}

/** The free glyphs from one on that come nearest to a width, and rather end at a space. */
export function spanOfWidth(matchSide: MatchSide, start: number, direction: Direction, width: number): Span {
  const { glyphs } = matchSide.pieces;
  const line = matchSide.lineOf(start);
  let [best, least] = [start, Infinity];
  for (let end = start; isOpen(matchSide, end, line); end += direction) {
    const reached = direction > 0 ? rightOf(glyphs[end]) - glyphs[start].x : rightOf(glyphs[start]) - glyphs[end].x;
    const isAtSpace = glyphs[direction > 0 ? end : end - 1]?.endsWord ?? true;
    const fitError = Math.abs(reached - width) + (isAtSpace ? 0 : 0.06 * width);
    if (fitError < least) [best, least] = [end, fitError];
    if (reached > 1.3 * width) break;
  }
  return between(matchSide, start, best);
}
