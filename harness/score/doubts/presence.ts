// Whether the candidate shows anything in a doubtful shape's place, whatever that looks like.

import { areaOf, grown, shareInside } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Matching, MatchSide } from '../match/pairs.js';
import { labelsOf, type PieceFinding } from '../measure/findings.js';
import { type Canvas, CELL, type Side, SPAN } from '../pixels/canvas.js';
import { colourDistance, colourOn } from '../pixels/colours.js';
import { FLAT_SPAN } from '../pixels/content.js';
import type { DoubtedArea } from './area.js';

/** The share of the original's edges, strokes or area that the candidate must have. */
const PRESENT = 0.3;
/** With fewer cells of edges, a shape has no outline to look for. */
const LEAST_EDGES = 4;
const WHITE = 0xffffff;

export function isPresent(matching: Matching, area: DoubtedArea, findings: PieceFinding[]): boolean {
  const { canvas, original, candidate } = matching;
  const [wanted, found] = [original, candidate].map((matchSide) => edgesOf(canvas, matchSide, area));
  if (wanted < LEAST_EDGES || area.kind === 'background')
    return !isBlank(canvas, candidate.side, area) || isBlank(canvas, original.side, area);
  const outline = (2 * (area.box.width + area.box.height)) / CELL;
  if (found < PRESENT * Math.min(wanted, outline) || !hasStrokes(matching, area, findings)) return false;
  // What a lost shape uncovers of a photo has edges too.
  return !isOnPhoto(candidate, area) || isInLayout(candidate, area);
}

/** All that the original draws of a shape, besides known words. */
export function strokesOf({ original }: Matching, area: DoubtedArea): { box: Box; weight: number }[] {
  const { words, rules, pictures } = original.pieces;
  return [
    ...words.filter((span) => !original.labelsOf(span).length).map((box) => ({ box, weight: original.weightOf(box) })),
    ...[...rules, ...pictures].map((box) => ({ box, weight: box.weight })),
  ].filter(({ box }) => area.holds(box));
}

/** How many of its cells have an edge that is no letter's. */
function edgesOf(canvas: Canvas, { side, pieces }: MatchSide, area: DoubtedArea): number {
  const isLettered = new Uint8Array(canvas.cellCount);
  for (const { box, word } of pieces.labels) if (!word.passage) canvas.fillCells(isLettered, grown(box, 2), 1);
  const hasEdge = (cell: number): boolean => canvas.exceeds(side + SPAN, canvas.boxAround([cell]), FLAT_SPAN);
  return area.cells.filter((cell) => !isLettered[cell] && hasEdge(cell)).length;
}

/** Lines that only run through its place, and the shape itself where it lies elsewhere, do not count. */
function hasStrokes(matching: Matching, area: DoubtedArea, findings: PieceFinding[]): boolean {
  const lengthOf = (boxes: Box[]): number => boxes.reduce((sum, { width, height }) => sum + width + height, 0);
  const wanted = lengthOf(strokesOf(matching, area).map(({ box }) => box));
  const [lost, added] = [matching.original, matching.candidate].map((matchSide) =>
    lengthOf(
      findings.flatMap((finding) => {
        const isAlone =
          !labelsOf(matchSide, finding).length && !area.holdsSide(finding, matching.otherThan(matchSide).name);
        return isAlone && area.holdsSide(finding, matchSide.name) ? (finding[matchSide.name] as Box) : [];
      }),
    ),
  );
  return wanted - lost + added >= PRESENT * wanted;
}

function isOnPhoto({ pictures }: MatchSide, { box }: DoubtedArea): boolean {
  return pictures
    .near(box)
    .some((picture) => picture.weight > 0 && shareInside(picture, box) < 0.8 && shareInside(box, picture) > PRESENT);
}

function isInLayout({ pieces }: MatchSide, area: DoubtedArea): boolean {
  const graphics = [...pieces.boxes, ...pieces.pictures.filter(({ known }) => known)];
  const own = graphics.filter((graphic) => area.holds(graphic));
  return own.reduce((sum, graphic) => sum + areaOf(graphic), 0) >= PRESENT * areaOf(area.body);
}

/** Whether a side shows nothing but white paper in most of its cells. */
function isBlank(canvas: Canvas, side: Side, { cells }: DoubtedArea): boolean {
  const isWhite = (cell: number): boolean =>
    colourDistance(colourOn(canvas, side, canvas.cellX(cell) + CELL / 2, canvas.cellY(cell) + CELL / 2), WHITE) < 3;
  return cells.filter(isWhite).length > 0.7 * cells.length;
}
