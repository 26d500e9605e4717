// Matches words and icons: finds a likely pair, follows it along its line and across line breaks, and keeps the chain
// if its evidence outweighs how far it is from where its neighbours went.

import { bottomOf, shareInside, shifted } from '../../model/boxes.js';
import type { Point } from '../../model/geometry.js';
import type { Span } from '../segment/pieces.js';
import {
  type Chain,
  chainThrough,
  type Direction,
  evidenceOf,
  follow,
  glyphAfter,
  isOpen,
  scaleOf,
  spanOfWidth,
  step,
} from './chains.js';
import { aspectOf, type InkProfile, roughDistance } from './ink-profile.js';
import { EXACT_PROFILE, type Matching, type MatchSide, type PiecePair } from './pairs.js';

/**
 * The evidence that a chain needs in each round, and the distance between ink profiles up to which a pair adds
 * evidence. The sure ones come first, and tell the others where to look.
 */
export const ROUNDS = [
  { needed: 3, neutral: 0.12 },
  { needed: 0.7, neutral: 0.12 },
  { needed: 4, neutral: 0.3 },
  { needed: 1.2, neutral: 0.3 },
  { needed: 0, neutral: 0.3 },
];
/** More evidence than this makes no difference, so that of two copies of a text the nearer wins. */
const CONVINCING = 3;
/** Words are bucketed by aspect ratio, in steps of this. Of each bucket, this many are tried above and below a given y. */
const [ASPECT_STEP, TRIED] = [0.18, 14];
const FINALISTS = 3;

export function matchWords(matching: Matching, rounds: typeof ROUNDS): void {
  const { original, candidate } = matching;
  for (const { needed, neutral } of rounds) {
    matching.neutral = neutral;
    // The first round only finds the way for the pictures, so it leaves what is in them alone.
    const spansOf = (matchSide: MatchSide): Span[] =>
      matchSide
        .freeSpans()
        .filter(
          (span) =>
            neutral > ROUNDS[0].neutral ||
            needed < 3 ||
            (matchSide.kindOf(span) === 'word' && !matchSide.isInPicture(span)),
        );
    const index = new ProfileIndex(candidate, spansOf(candidate));
    for (const word of spansOf(original)) {
      if (!original.isFree(word) || (needed > 2 && word.width < 1.5 * word.height && word.height < 20)) continue;
      const offsets = matching.offsetsNear(word);
      const chains = seedsFor(matching, word, offsets, index, needed).map((seed) => {
        const chain = chainThrough(matching, seed);
        const penalty = penaltyOf(seed, offsets);
        return { chain, penalty, worth: Math.min(CONVINCING, chain.evidence) - penalty };
      });
      const [best, second] = chains.sort((a, b) => b.worth - a.worth);
      if (!best || Math.min(3 * CONVINCING, best.chain.evidence) - best.penalty <= needed) continue;
      const isAmbiguous = second && second.worth > best.worth - 1 && best.penalty > 0.7;
      const isFarFetched = best.penalty > 1.5 && best.chain.pairs.every(({ distance }) => distance > 0.1);
      if ((needed > 2 && isAmbiguous) || (needed > 1 && isFarFetched)) continue;
      keep(matching, best.chain);
    }
  }
}

/** How much evidence a pair's offset and scale call for. A word that slid along its line needs less. */
function penaltyOf(
  { offset, scale, original, kind }: Pick<PiecePair, 'offset' | 'scale' | 'original' | 'kind'>,
  offsets: Point[],
): number {
  const reach = 8 + Math.min(40, original.height);
  const slide = kind === 'word' ? 0.25 : 1;
  let least = Infinity;
  for (let n = 0; n < offsets.length; n++) {
    const [across, down] = [slide * (offset.x - offsets[n].x), offset.y - offsets[n].y];
    least = Math.min(least, 0.7 * Math.log1p(Math.sqrt(across * across + down * down) / reach) + 0.03 * n);
  }
  return least + 1.5 * Math.abs(Math.log(scale.height));
}

/** The few pairs that are worth following for a word: by ink profile, and by what stands where it should be. */
function seedsFor(matching: Matching, word: Span, offsets: Point[], index: ProfileIndex, needed: number): PiecePair[] {
  const { original, candidate } = matching;
  const profile = original.profile(word);
  const kind = original.kindOf(word);
  // After a long stretch that is lost or added, the rest lines up with the end of the page.
  const growth =
    needed < 2 ? bottomOf(matching.canvas.areaOf(candidate.side)) - bottomOf(matching.canvas.areaOf(original.side)) : 0;
  const heights = [offsets[0].y, 0, growth].filter(
    (y, n, all) => all.findIndex((other) => Math.abs(other - y) < 100) === n,
  );
  const finalists: { span: Span; rank: number }[] = [];
  const consider = (span: Span, found: InkProfile): void => {
    const rough = roughDistance(profile, found);
    const worst = finalists[FINALISTS - 1]?.rank ?? 1;
    if (
      rough > Math.min(2.5 * matching.neutral, 0.6, worst) ||
      !candidate.isFree(span) ||
      finalists.some((each) => each.span === span)
    )
      return;
    const offset = { x: found.x - profile.x, y: found.y - profile.y };
    const scale = { width: 1, height: found.spread / profile.spread };
    const rank = rough + 0.1 * penaltyOf({ offset, scale, original: word, kind }, offsets);
    if (rank >= worst) return;
    finalists.push({ span, rank });
    finalists.sort((a, b) => a.rank - b.rank).splice(FINALISTS);
  };
  index.search(profile, heights, consider);
  const expected = shifted(word, offsets[0]);
  // Where there are no spaces, the candidate is cut in other places, so each of its letters nearby may be the start.
  if (!original.isWord(word) && word.width > 3 * word.height && needed < 1) {
    for (const { first, last } of candidate.freeSpans(
      candidate.pieces.wordGrid.near(expected, 40 * word.height, 3 * word.height),
    )) {
      for (let id = first; id <= last; id++) {
        const span = spanOfWidth(candidate, id, 1, word.width);
        if (Math.abs(span.width - word.width) < 0.15 * word.width && !candidate.isWord(span))
          consider(span, candidate.profile(span));
      }
    }
  }
  const seeds = finalists.map(({ span }) => matching.pairOf(word, span));

  const start = glyphAt(candidate, expected.x, expected.y + expected.height / 2, 0.5 * word.height);
  const there =
    start >= 0 && !finalists.some(({ span }) => span.first === start) && step(matching, word.first, start, 1, 1);
  if (there) seeds.push(there);
  const closest = Math.min(...seeds.map(({ distance }) => distance));
  return seeds.filter((seed) => evidenceOf(matching, seed) > 0 && seed.distance < 2 * closest + 0.06);
}

/** The free glyph that starts nearest to a point, or -1. */
function glyphAt(matchSide: MatchSide, x: number, y: number, reach: number): number {
  let [best, least] = [-1, reach];
  for (const word of matchSide.pieces.wordGrid.near({ x, y, width: 0, height: 0 }, reach, 0)) {
    for (let id = word.first; id <= word.last; id++) {
      const away = Math.abs(matchSide.pieces.glyphs[id].x - x);
      if (away < least && !matchSide.matchedBy[id]) [best, least] = [id, away];
    }
  }
  return best;
}

/** A word that looks wrong on a photo, or beside one that looks exactly right, may only be cut out badly. */
function addAll(matching: Matching, pairs: PiecePair[]): void {
  for (const [n, pair] of pairs.entries()) {
    const isOnPicture = matching.original.lineOf((pair.original as Span).first).isOnPicture;
    const exact =
      pair.distance > EXACT_PROFILE && [pairs[n - 1], pairs[n + 1]].find((other) => other?.distance < EXACT_PROFILE);
    // Only where it is as wide, or an added letter would be cut off.
    const isAsWide = Math.abs(pair.candidate.width - pair.original.width) < 0.15 * pair.original.height;
    if (exact) readAgain(matching, pair, exact.offset);
    else if (isOnPicture && pair.distance > EXACT_PROFILE && isAsWide)
      readAgain(matching, pair, matching.offsetsNear(pair.original)[0]);
    if (!(exact && isOnPicture && pair.distance > 3 * EXACT_PROFILE)) matching.add(pair);
  }
}

/** Reads the candidate in the original's own box at an offset, and keeps that where it is far more alike. */
function readAgain(matching: Matching, pair: PiecePair, { x, y }: Point): void {
  const { original, candidate, profiler, canvas } = matching;
  const place = shifted(pair.original, { x: Math.round(x), y: Math.round(y) });
  if (!pair.spans || shareInside(place, canvas.area) <= 0.9) return;
  const found = profiler.read(candidate.side, place, original.lineOf(pair.spans.original.first));
  const again = matching.pairOf(pair.spans.original, pair.spans.candidate, found);
  if (again.distance < 0.5 * pair.distance) Object.assign(pair, again, { isContinued: pair.isContinued });
}

function keep(matching: Matching, { pairs }: Chain): void {
  addAll(matching, pairs);
  if (pairs[0].kind !== 'word') return;
  goOn(matching, pairs, 1);
  goOn(matching, pairs.toReversed(), -1);
}

function goOn(matching: Matching, pairs: PiecePair[], direction: Direction): void {
  for (let next = acrossBreak(matching, pairs, direction); next; next = acrossBreak(matching, next.pairs, direction)) {
    next.pairs[0].isContinued = true;
    addAll(matching, next.pairs);
  }
}

/** How a chain goes on where a line ends on either side. Right-to-left text goes on in the line above. */
function acrossBreak(matching: Matching, pairs: PiecePair[], direction: Direction): Chain | undefined {
  const spans = pairs[pairs.length - 1].spans as { original: Span; candidate: Span };
  const next = (
    matchSide: MatchSide,
    span: Span,
    way: 'above' | 'below',
  ): { glyph: number; breaks: boolean } | undefined => {
    const line = matchSide.lineOf(span.first);
    const glyph = glyphAfter(span, direction);
    if (glyph >= line.first && glyph <= line.last)
      return matchSide.matchedBy[glyph] ? undefined : { glyph, breaks: false };
    const other = matchSide.pieces.lines[line[way]];
    const start = other && (direction > 0 ? other.first : other.last);
    return other && isOpen(matchSide, start, other) ? { glyph: start, breaks: true } : undefined;
  };
  let best: Chain | undefined;
  for (const way of direction > 0 ? (['below', 'above'] as const) : (['above', 'below'] as const)) {
    const [from, to] = [next(matching.original, spans.original, way), next(matching.candidate, spans.candidate, way)];
    if (!from || !to || !(from.breaks || to.breaks)) continue;
    const chain = follow(matching, from.glyph, to.glyph, direction, scaleOf(pairs));
    if (chain.evidence > (best?.evidence ?? 0.3)) best = chain;
  }
  return best;
}

/** One side's free words by aspect ratio, each file from the top down. */
class ProfileIndex {
  private readonly files = new Map<number, { span: Span; profile: InkProfile }[]>();

  constructor(matchSide: MatchSide, spans: Span[]) {
    const entries = spans.map((span) => ({ span, profile: matchSide.profile(span) }));
    for (const entry of entries.sort((a, b) => a.profile.y - b.profile.y)) {
      const key = Math.round(aspectOf(entry.profile) / ASPECT_STEP);
      if (!this.files.get(key)?.push(entry)) this.files.set(key, [entry]);
    }
  }

  search(profile: InkProfile, offsets: number[], visit: (span: Span, profile: InkProfile) => void): void {
    const aspect = Math.round(aspectOf(profile) / ASPECT_STEP);
    for (const key of [aspect, aspect - 1, aspect + 1]) {
      const file = this.files.get(key) ?? [];
      for (const offset of file.length > 2 * TRIED ? offsets : [0]) {
        let [low, high] = [0, file.length];
        while (low < high) {
          const middle = (low + high) >> 1;
          if (file[middle].profile.y < profile.y + offset) low = middle + 1;
          else high = middle;
        }
        const start = Math.max(0, Math.min(low - TRIED, file.length - 2 * TRIED));
        for (let n = start; n < Math.min(file.length, start + 2 * TRIED); n++) visit(file[n].span, file[n].profile);
      }
    }
  }
}
