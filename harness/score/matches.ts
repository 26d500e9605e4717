// The match list, which all that follows the score reads: findings in px, and in points of the score.

import type { Box, Point } from '../model/geometry.js';
import type { Match, Piece } from '../model/matches.js';
import { NO_FAULTS, noCost } from './cost.js';
import { IN_PLACE, type Matching, type Sheet } from './match/pairs.js';
import { labelsOf } from './measure/certainty.js';
import type { Finding } from './measure/findings.js';
import { hexOf } from './pixels/colours.js';
import { inPx } from './regions/describe.js';
import type { Label } from './segment/pieces.js';
import { textOf } from './text/words.js';

const UNSCALED = { width: 1, height: 1 };

/** `points` is what a unit of weight costs. */
export function matchesOf(matching: Matching, findings: Finding[], regions: Map<Finding, number>, points: number): Match[] {
  const { canvas } = matching;
  const pieceOf = (finding: Finding, sheet: Sheet): Piece => {
    const colour = finding.colours?.[sheet.name];
    const piece = pieceAt(inPx(canvas, finding[sheet.name] as Box, finding), finding.kind, labelsOf(sheet, finding));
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
    if (!finding.candidate) return { type: 'lost', original, expected: inPx(canvas, finding.expected as Box, finding), ...priced };
    const candidate = pieceOf(finding, matching.candidate);
    if (finding.cells) return { type: 'area', original, candidate, ...priced };
    const place = { offset: point(pair?.offset ?? finding.offset), ownOffset: point(finding.own), scale: finding.scale ?? UNSCALED };
    return { type: 'paired', original, candidate, ...place, ...priced };
  });
}

/** The candidate's known words that are right where they are. `isRight` is asked of those that were not cut out. */
export function wordsInPlace({ candidate }: Matching, isRight: (box: Box) => boolean): Match[] {
  const [cost, still] = [noCost(), IN_PLACE.offset];
  return candidate.pieces.labels.flatMap((label): Match[] => {
    const { span, box, word } = label;
    if (word.passage || (span ? candidate.matchedBy[span.first] !== IN_PLACE : !isRight(box))) return [];
    const piece = pieceAt(word, 'word', [label]);
    return [{ type: 'paired', original: piece, candidate: piece, offset: still, ownOffset: still, scale: UNSCALED, weight: 0, cost, faults: NO_FAULTS, isSure: true }];
  });
}

function pieceAt({ x, y, width, height }: Box, kind: Piece['kind'], labels: Label[]): Piece {
  const piece: Piece = { x, y, width, height, kind };
  if (labels.length) piece.text = textOf(labels.map(({ word }) => word));
  if (labels[0]?.word.element !== undefined) piece.element = labels[0].word.element;
  return piece;
}
