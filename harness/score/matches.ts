// Findings as the rest of the program sees them: in px, and in points of the score.

import { shareInside } from '../model/boxes.js';
import type { Box, Point } from '../model/geometry.js';
import type { Layout, Layouts } from '../model/layout.js';
import type { Match, Piece } from '../model/matches.js';
import { Grid } from './grid.js';
import type { Matching } from './match/pairs.js';
import type { Finding } from './measure/findings.js';
import { hexOf } from './pixels/colours.js';
import { inPx } from './regions/describe.js';

/** `points` is what a unit of weight costs. */
export function matchesOf(
  matching: Matching,
  findings: Finding[],
  regions: Map<Finding, number>,
  points: number,
  layouts: Layouts,
): Match[] {
  const { canvas } = matching;
  const runs = { original: runGrid(layouts.original), candidate: runGrid(layouts.candidate) };
  const pieceOf = (finding: Finding, side: 'original' | 'candidate'): Piece | undefined => {
    const box = finding[side];
    if (!box) return undefined;
    const { x, y, width, height } = inPx(canvas, box, finding);
    const piece: Piece = { x, y, width, height, kind: finding.kind };
    const colour = finding.colours?.[side];
    if (colour !== undefined) piece.colour = hexOf(colour);
    if (finding.cells || (finding.kind !== 'word' && finding.kind !== 'icon')) return piece;
    const texts = layouts[side]?.texts ?? [];
    let most = 0.5;
    for (const run of runs[side].near(piece)) {
      const share = shareInside(piece, texts[run]);
      if (share > most) [piece.run, most] = [run, share];
    }
    if (piece.run === undefined) return piece;
    const span = finding.pair ? finding.pair.spans?.[side] : box;
    const text =
      span && 'first' in span
        ? matching[side].textOf(span as Parameters<Matching['original']['textOf']>[0])
        : undefined;
    const { element } = texts[piece.run];
    piece.kind = 'word';
    if (text) piece.text = text;
    if (element !== undefined) piece.element = element;
    return piece;
  };
  const point = ({ x, y }: Point): Point => ({
    x: Math.round(100 * x * canvas.unit) / 100 + 0,
    y: Math.round(100 * y * canvas.unit) / 100 + 0,
  });
  return findings.map((finding) => {
    const { pair, faults, own } = finding;
    const match: Match = {
      original: pieceOf(finding, 'original'),
      candidate: pieceOf(finding, 'candidate'),
      weight: points * finding.weight,
      cost: finding.cost,
      confidence: pair
        ? pair.isSameText
          ? 1
          : (1 - faults.garbled) * Math.max(0, 1 - pair.distance)
        : Number(!finding.cells || (finding.kind === 'ground' && !finding.isUnsure)),
      region: regions.get(finding),
    };
    if (pair)
      Object.assign(match, {
        offset: point(pair.offset),
        ownOffset: point(own ?? { x: 0, y: 0 }),
        scale: finding.scale ?? { width: 1, height: 1 },
      });
    return match;
  });
}

function runGrid(layout: Layout | undefined): Grid<number> {
  const grid = new Grid<number>();
  for (const [index, run] of (layout?.texts ?? []).entries()) grid.add(index, run as Box);
  return grid;
}
