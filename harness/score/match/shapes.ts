// A shape's ink profile hardly changes when it loses a stroke, and changes much with the label that it holds. So shapes
// are compared edge by edge, and a part that only one side has is a piece of its own.

import { distanceBetween, mapped, median, shifted } from '../../model/boxes.js';
import { CELL } from '../pixels/canvas.js';
import { colourOn } from '../pixels/colours.js';
import { clustersOf } from '../segment/components.js';
import type { Span } from '../segment/pieces.js';
import { LARGE, outlineOf } from './leftovers.js';
import { boundsOf, type Coverage } from './outline.js';
import type { Matching, MatchSide } from './pairs.js';

/** Fewer edge points than this are no part that anyone would miss. */
const LEAST_POINTS = 10;
/** An edge that rises by less over two pixels is a shadow's. */
const SOFT = 24;

export function compareShapes(matching: Matching): void {
  const { original, candidate } = matching;
  for (const pair of matching.pairs) {
    const { spans } = pair;
    if (!spans || original.isLettering(spans.original) || Math.max(pair.original.width, pair.original.height) < LARGE)
      continue;
    // On a photo, pixels alone may not show that a piece is text.
    if (
      original.lineOf(spans.original.first).isOnPicture &&
      spans.candidate &&
      candidate.labelsOf(spans.candidate).length
    )
      continue;
    const [from, to] = [pair.original, pair.candidate];
    const corners = [{ x: to.x - from.x, y: to.y - from.y }, ...matching.offsetsNear(from, 'original', 1)];
    const outline = outlineOf(matching, original, spans.original);
    const fits = [...corners.map((offset) => shifted(from, offset)), to].map((place) => ({
      place,
      ...outline.coverageOf(place),
    }));
    const fitErrorOf = ({ distance, missing }: Coverage): number =>
      distance + (8 * missing.length) / (outline.count || 1);
    const best = fits.reduce((a, b) => (fitErrorOf(b) < fitErrorOf(a) - 0.05 ? b : a));
    const { place } = best;
    if (best.missing.length > 0.6 * outline.count) continue;
    if (place !== to) pair.offset = { x: place.x - from.x, y: place.y - from.y };
    Object.assign(pair, {
      candidate: place,
      scale: { width: place.width / from.width, height: place.height / from.height },
      distance: best.distance / LARGE,
      profiles:
        Math.max(from.width, from.height) > 64 || best.missing.length || !pair.profiles ? undefined : pair.profiles,
    });
    pair.weight -= splitOff(matching, original, spans.original, best, outline.count);
    if (spans.candidate) matching.candidateShapes.push({ span: spans.candidate, place: mapped(to, place, from) });
  }
  for (const { span, place } of matching.candidateShapes) {
    if (Math.max(span.width, span.height) < LARGE) continue;
    const outline = outlineOf(matching, candidate, span);
    splitOff(matching, candidate, span, outline.coverageOf(place), outline.count);
  }
  // A part that is lost where another is added is one part that changed.
  for (const lost of original.singles.filter(({ isPart, kind }) => isPart && kind === 'icon')) {
    const [offset] = matching.offsetsNear(lost.box);
    const added = candidate.singles.find(
      ({ isPart, box }) => isPart && distanceBetween(box, shifted(lost.box, offset)) < 12,
    );
    if (!added) continue;
    original.singles.splice(original.singles.indexOf(lost), 1);
    candidate.singles.splice(candidate.singles.indexOf(added), 1);
    const { box, kind, weight, frame } = lost;
    matching.add(
      {
        kind,
        original: box,
        candidate: added.box,
        weight,
        offset,
        scale: { width: 1, height: 1 },
        distance: 1,
        frame,
        replacementWeight: added.weight,
      },
      false,
    );
  }
}

/** Makes a single piece of each cluster of missing edges, and gives their weight. */
function splitOff(
  { canvas }: Matching,
  matchSide: MatchSide,
  span: Span,
  { missing }: Coverage,
  count: number,
): number {
  const byCell = new Map<number, Coverage['missing']>();
  for (const point of missing) {
    const cell = Math.floor(point.y / CELL) * canvas.columns + Math.floor(point.x / CELL);
    if (!byCell.get(cell)?.push(point)) byCell.set(cell, [point]);
  }
  let all = 0;
  for (const cells of clustersOf(
    [...byCell.keys()].sort((a, b) => a - b),
    canvas.columns,
    2,
    2,
  )) {
    const points = cells.flatMap((cell) => byCell.get(cell) ?? []);
    if (
      points.length < Math.max(LEAST_POINTS, 4 * cells.length) ||
      median(points.map(({ strength }) => strength)) < SOFT
    )
      continue;
    const box = boundsOf(points);
    const weight = (matchSide.weightOf(span) * points.length) / count;
    const colour = colourOn(canvas, matchSide.side, points[points.length >> 1].x, points[points.length >> 1].y);
    matchSide.singles.push({
      kind: matchSide.kindOf(span) === 'panel' ? 'panel' : 'icon',
      box,
      weight,
      frame: matchSide.pieces.glyphs[span.first].frame,
      colour,
      isPart: true,
    });
    all += weight;
  }
  return all;
}
