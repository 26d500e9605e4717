import { centreOf, distanceBetween, grown, shareInside, shifted, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { Span } from '../segment/pieces.js';
import { inkColour } from './ink-profile.js';
import type { Matching, MatchSide, PiecePair } from './pairs.js';

/** The weight of a large rounded corner. */
const CORNER = 80;
/** Whether a lone speck is cut out at all is chance. The cell test still reports one that can be seen. */
const SPECK = 6;

/** Pairs what is left with whatever stands in its place, so that a wrong word is one fault and not two. The rest is lost or added. */
export function matchReplacements(matching: Matching): void {
  const { original, candidate } = matching;
  const offered = Grid.of(candidate.freeSpans());
  const options: { span: Span; other: Span; expected: Box; penalty: number }[] = [];
  for (const span of original.freeSpans()) {
    const size = Math.min(60, original.lineOf(span.first).size);
    // Other words wrap elsewhere, but another icon stands where the right one did.
    const reach = original.kindOf(span) === 'word' ? 3 : 1;
    for (const [rank, offset] of matching.offsetsNear(span, 'original', 2).entries()) {
      const expected = shifted(span, offset);
      for (const other of offered.near(expected, reach * size, Math.min(reach, 2) * size)) {
        const [a, b] = [centreOf(expected), centreOf(other)];
        const taller = Math.abs(
          Math.log((candidate.lineOf(other.first).size + 2) / (original.lineOf(span.first).size + 2)),
        );
        const wider = Math.abs(Math.log((other.width + size) / (span.width + size)));
        const isDetail =
          candidate.lineOf(other.first).isOnPicture &&
          !candidate.labelsOf(other).length &&
          candidate.profile(other).peak < 0.7 * original.profile(span).peak;
        if (taller < 1 && !isDetail)
          options.push({
            span,
            other,
            expected,
            penalty: Math.hypot((a.x - b.x) / 3, a.y - b.y) / (size + 4) + taller + wider + 0.2 * rank,
          });
      }
    }
  }
  const replacements = new Grid<PiecePair>();
  for (const { span, other, expected } of options.sort((a, b) => a.penalty - b.penalty)) {
    if (!original.isFree(span) || !candidate.isFree(other)) continue;
    const pair = matching.pairOf(span, other);
    pair.replacementWeight = candidate.weightOf(other);
    matching.add(pair, false);
    replacements.add(pair, union(other, expected));
  }

  for (const span of original.freeSpans()) {
    const weight = original.weightOf(span);
    const expected = shifted(span, matching.offsetsNear(span)[0]);
    const host = replacements.near(expected).find((pair) => shareInside(expected, grown(pair.candidate, 2)) > 0.6);
    if (host)
      absorb(matching, original, host, span, { weight: host.weight + weight, original: union(host.original, span) });
    else addSingle(matching, original, span);
  }
  for (const span of candidate.freeSpans()) {
    const weight = candidate.weightOf(span);
    const [host] = replacements
      .near(span, 2 * span.height + 8, 4)
      .filter((pair) => (pair.replacementWeight ?? 0) + weight < 2 * pair.weight)
      .sort((a, b) => distanceBetween(a.candidate, span) - distanceBetween(b.candidate, span));
    if (host)
      absorb(matching, candidate, host, span, {
        replacementWeight: (host.replacementWeight ?? 0) + weight,
        candidate: union(host.candidate, span),
      });
    else addSingle(matching, candidate, span);
  }
}

function absorb(
  { profiler, original, candidate }: Matching,
  matchSide: MatchSide,
  host: PiecePair,
  span: Span,
  changes: Partial<PiecePair>,
): void {
  Object.assign(host, changes);
  const line = matchSide.lineOf(span.first);
  host.distance = profiler.distance(
    profiler.read(original.side, host.original, line),
    profiler.read(candidate.side, host.candidate, line),
  );
  host.labels?.[matchSide.name].push(...matchSide.labelsOf(span));
}

function addSingle({ canvas }: Matching, matchSide: MatchSide, span: Span): void {
  const [kind, weight, { frame }] = [
    matchSide.kindOf(span),
    matchSide.weightOf(span),
    matchSide.pieces.glyphs[span.first],
  ];
  if (weight < SPECK && kind !== 'word') return;
  if (!matchSide.isLettering(span) && matchSide.loseWithPicture(span, weight)) return;
  // How much of a rounded corner is left over beside its two sides is chance.
  if (frame >= 0 && weight < CORNER && matchSide.rules.near(span, 3).length > 1) return;
  matchSide.singles.push({
    kind,
    box: span,
    weight,
    frame,
    colour: inkColour(canvas, matchSide.side, matchSide.profile(span)),
    span,
  });
}
