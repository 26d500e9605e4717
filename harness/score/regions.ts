import { colourDistance, coloursOf, edgeAgreement, fillOf, hexOf } from './appearance.js';
import { grown } from './boxes.js';
import { CANDIDATE, ORIGINAL } from './canvas.js';
import { sampleOf } from './clusters.js';
import { type Defect, weightOf } from './defect.js';
import { hintFor } from './hints.js';
import { type Mismatch, Tally } from './mismatch.js';
import { matchingOutlines } from './outline.js';
import { growthAlong } from './strips.js';
import type { Point, Region, Tolerance } from './types.js';

/** How many of the worst regions are looked at for a change of size. */
const MEASURED = 12;

/** Looks closer at a defect that is no move, to tell what kind it is. */
export function refineKind(mismatch: Mismatch, defect: Defect, { colour }: Tolerance): void {
  const { cells } = defect;
  const flatShare = mismatch.sum(cells, Tally.flatArea) / mismatch.sum(cells, Tally.area);
  const growth = !defect.offset && flatShare > 0.2 && growthAlong(mismatch.canvas, defect.box, colour);
  if (growth) Object.assign(defect, { kind: 'resized', growth, lost: 0 });
  if (defect.kind !== 'changed') return;
  const [inkA, inkB] = [mismatch.sum(cells, Tally.originalInk), mismatch.sum(cells, Tally.candidateInk)];
  const inked = cells.filter((cell) => mismatch.of(cell, Tally.flatArea) < mismatch.of(cell, Tally.area));
  const agreement = edgeAgreement(mismatch.canvas, sampleOf(inked, 16), colour);
  const isOneSided = mismatch.oneSidedness(cells) > 0.75;
  // A border that is gone leaves an edge in its place, between what was on its two sides.
  const isLine = mismatch.sum(cells, Tally.area) < 5 * Math.max(defect.box.width, defect.box.height);
  // Most edges of a letter are also those of the letter that it is mistaken for.
  if (isLine && inkB < 0.45 * inkA) defect.kind = 'missing';
  else if (agreement > (cells.length > 6 ? 0.75 : 0.93)) defect.kind = 'recoloured';
  else if (isOneSided && inkB < 0.45 * inkA) defect.kind = 'missing';
  else if (isOneSided && inkA < 0.45 * inkB) defect.kind = 'added';
  else if (isOneSided && flatShare > 0.5) defect.kind = 'recoloured';
  if (defect.kind === 'missing') defect.lost = Math.max(defect.lost, mismatch.sum(cells, Tally.area));
}

/** Regions in px, worst first. `points` is what a unit of weight costs. */
export function regionsOf(mismatch: Mismatch, defects: Defect[], points: number, tolerance: Tolerance): Region[] {
  const { canvas } = mismatch;
  const inPx = (length: number): number => Math.round(100 * length * canvas.unit) / 100 + 0;
  const pointInPx = ({ x, y }: Point): Point => ({ x: inPx(x), y: inPx(y) });
  const sorted = defects.toSorted((a, b) => weightOf(b) - weightOf(a) || a.box.y - b.box.y || a.box.x - b.box.x);
  return sorted.map((defect, rank) => {
    const isMeasured = defect.kind === 'changed' && rank < MEASURED;
    const repaint = isMeasured && measureOutline(mismatch, defect, tolerance);
    const { kind, box, offset, growth, pushes } = defect;
    // The blur spread each difference by a pixel.
    const fringe = (start: number, length: number, room: number, all: number): number =>
      tolerance.subpixel && length > 2 && start > room && start + length < room + all ? -1 : 0;
    const { area } = canvas;
    const tight = grown(
      box,
      fringe(box.x, box.width, area.x, area.width),
      fringe(box.y, box.height, area.y, area.height),
    );
    const region: Region = {
      ...canvas.toPx(tight),
      kind,
      ...(offset && { offset: pointInPx(offset) }),
      ...(growth && { growth: { width: inPx(growth.width), height: inPx(growth.height) } }),
      ...(kind === 'recoloured' && coloursOf(canvas, sampleOf(defect.cells, 48), tolerance.colour)),
      ...repaint,
      ...(pushes && { pushes: pointInPx(pushes) }),
      hint: '',
      cost: roundUp(points * weightOf(defect)),
    };
    region.hint = hintFor(region);
    return region;
  });
}

/** Tells a block of another size or place by its outline, and gives its two fills if they differ too. */
function measureOutline(
  { canvas }: Mismatch,
  defect: Defect,
  { shift, colour }: Tolerance,
): Pick<Region, 'colours' | 'paint'> | undefined {
  const outlines = matchingOutlines(canvas, defect.box);
  if (!outlines) return undefined;
  const { original, candidate } = outlines;
  const growth = { width: candidate.width - original.width, height: candidate.height - original.height };
  const offset = { x: candidate.x - original.x, y: candidate.y - original.y };
  if (Math.max(Math.abs(growth.width), Math.abs(growth.height)) > 2) Object.assign(defect, { kind: 'resized', growth });
  else if (Math.max(Math.abs(offset.x), Math.abs(offset.y)) > shift + 1)
    Object.assign(defect, { kind: 'moved', offset });
  if (!defect.offset) return undefined;
  const [a, b] = [fillOf(canvas, ORIGINAL, original), fillOf(canvas, CANDIDATE, candidate)];
  if (a === undefined || b === undefined || colourDistance(a, b) <= colour) return undefined;
  return { colours: { original: hexOf(a), candidate: hexOf(b) }, paint: 'background' };
}

/** To four decimals, which one word on a long page still changes. */
export function roundUp(points: number): number {
  return points > 0 ? Math.min(100, Math.max(1, Math.ceil(points * 1e4 - 1e-6)) / 1e4) : 0;
}
