// The match list, which all that follows the score reads: findings in px, and in points of the score.

import type { Box, Point } from '../model/geometry.js';
import type { Match, Piece } from '../model/matches.js';
import { NO_FAULTS, noCost } from './cost.js';
import { IN_PLACE, type Matching, type MatchSide } from './match/pairs.js';
import { labelsOf, type PieceFinding } from './measure/findings.js';
import { hexOf } from './pixels/colours.js';
import { inPx } from './regions/describe.js';
import { type KnownWord, textOf } from './text/words.js';

const UNSCALED = { width: 1, height: 1 };

/** `points` is what a unit of weight costs. */
export function matchesOf(
  matching: Matching,
  findings: PieceFinding[],
  regions: Map<PieceFinding, number>,
  points: number,
): Match[] {
  const { canvas } = matching;
  const pieceOf = (finding: PieceFinding, matchSide: MatchSide): Piece => {
    const colour = finding.colours?.[matchSide.name];
    const piece = pieceAt(
      inPx(canvas, finding[matchSide.name] as Box, finding),
      finding.kind,
      labelsOf(matchSide, finding).map(({ word }) => word),
    );
    if (finding.text) piece.text = finding.text;
    if (colour !== undefined) piece.colour = hexOf(colour);
    return piece;
  };
  const point = ({ x, y }: Point = IN_PLACE.offset): Point => ({
    x: Math.round(100 * x * canvas.unit) / 100 + 0,
    y: Math.round(100 * y * canvas.unit) / 100 + 0,
  });
  return findings.map((finding): Match => {
    const { pair, faults, cost, isSure, defect } = finding;
    const priced = { weight: points * finding.weight, cost, faults, isSure, defect, region: regions.get(finding) };
    if (!finding.original) return { type: 'added', candidate: pieceOf(finding, matching.candidate), ...priced };
    const original = pieceOf(finding, matching.original);
    if (!finding.candidate)
      return { type: 'lost', original, expected: inPx(canvas, finding.expected as Box, finding), ...priced };
    const candidate = pieceOf(finding, matching.candidate);
    if (finding.cells) return { type: 'area', original, candidate, ...priced };
    const place = {
      offset: point(pair?.offset ?? finding.offset),
      ownOffset: point(finding.own),
      scale: finding.scale ?? UNSCALED,
    };
    return { type: 'paired', original, candidate, ...place, ...priced };
  });
}

/** A word of the candidate that is right where it is. It has the box of its source, and no weight. */
export function matchInPlace(word: KnownWord): Match {
  const [piece, still] = [pieceAt(word, 'word', [word]), IN_PLACE.offset];
  return {
    type: 'paired',
    original: piece,
    candidate: piece,
    offset: still,
    ownOffset: still,
    scale: UNSCALED,
    weight: 0,
    cost: noCost(),
    faults: NO_FAULTS,
    isSure: true,
  };
}

function pieceAt({ x, y, width, height }: Box, kind: Piece['kind'], words: KnownWord[]): Piece {
  const piece: Piece = { x, y, width, height, kind };
  if (words.length) piece.text = textOf(words);
  if (words[0]?.element !== undefined) piece.element = words[0].element;
  return piece;
}
