// The wrong cells that no piece accounts for: ground of another colour, and differences that have no other name.
import type { Box } from '../../model/geometry.js';
import { costOf, groundPrice, groundShare, REPAINTED, UNEXPLAINED } from '../cost.js';
import type { Matching } from '../match/pairs.js';
import { CANDIDATE, type Canvas, CELL, ORIGINAL } from '../pixels/canvas.js';
import type { CellDiff } from '../pixels/cell-diff.js';
import { colourDistance, colourOn } from '../pixels/colours.js';
import type { Contents } from '../pixels/content.js';
import { clustersOf } from '../segment/components.js';
import type { Tolerance } from '../types.js';
import { findingOf, type PieceFinding } from './findings.js';
import { type Colours, GroundCells } from './ground-cells.js';

/** Patches of ground whose colours are this close on both sides are one. */
const SAME_PATCH = 32;
const PRICES = Array.from({ length: 256 }, (_, levels) => groundPrice(levels));

/**
 * The costs of the findings of the kind `ground` add up to the ground's share of the score, from 0 to 1. The `doubted`
 * cells show paint that the original may have wrong.
 */
export function measureGround(
  matching: Matching,
  found: PieceFinding[],
  cellDiff: CellDiff,
  contents: Contents,
  tolerance: Tolerance,
  doubted: Set<number>,
): PieceFinding[] {
  const { canvas } = matching;
  const ground = new GroundCells(matching, found, contents, tolerance.colour);
  for (const cell of cellDiff.cells) if (!doubted.has(cell)) ground.sort(cell);
  const { errors, colours, repainted } = ground;
  const unsure = new Set(repainted.filter((cell) => ground.isUnsure(cell)));
  for (const cell of unsure) errors[cell] = Math.min(errors[cell], tolerance.colour + 1);
  const patches = clustersOf(repainted, canvas.columns, 6, 5).flatMap((cells) => byColours(cells, colours));
  const share = shareOf(repainted, errors, matching.original.pieces.weight);
  const priceOf = (cells: number[]): number => cells.reduce((sum, cell) => sum + PRICES[errors[cell]], 0);
  const all = priceOf(repainted);
  const findings = patches.map((cells) => {
    const [{ cell: typical, share: usual }] = byFrequency(cells, colours);
    const box = cellDiff.boxOf(
      usual > 0.6 ? cells.filter((cell) => colours.original[cell] === colours.original[typical]) : cells,
    );
    const finding = findingOf('ground', box, box, 0);
    finding.colours = { original: colours.original[typical], candidate: colours.candidate[typical] };
    finding.faults.colour = errors[typical];
    finding.cost.style = (share * priceOf(cells)) / all;
    finding.cells = cells;
    finding.isSure = cells.filter((cell) => unsure.has(cell)).length <= cells.length / 2;
    return finding;
  });

  // The edge of what stands on doubtful paint differs with that.
  const around = [-1, 0, 1].flatMap((row) => [-1, 0, 1].map((column) => row * canvas.columns + column));
  const unexplained = ground
    .unexplained()
    .filter((cell) => !doubted.size || !around.some((by) => doubted.has(cell + by)));
  for (const cells of clustersOf(unexplained, canvas.columns)) {
    const box = cellDiff.boxOf(cells);
    const weight = cells.reduce(
      (sum, cell) => sum + Math.max(1, contents.original.weight(cell), contents.candidate.weight(cell)),
      0,
    );
    const finding = findingOf('icon', box, box, weight);
    finding.colours = ground.isStillAt(cells[0]) ? repaintIn(canvas, box, tolerance.colour) : undefined;
    if (finding.colours) {
      finding.faults.colour = colourDistance(finding.colours.original ?? 0, finding.colours.candidate ?? 0);
      finding.cost = costOf(finding.faults, REPAINTED * weight);
    } else {
      finding.cost.style = UNEXPLAINED * weight;
    }
    finding.isSure = Boolean(finding.colours);
    finding.cells = cells;
    findings.push(finding);
  }
  return findings;
}

/** Both colours, where most of a box is one colour on each side: a border or a strip too thin to be ground. */
function repaintIn(canvas: Canvas, box: Box, tolerance: number): PieceFinding['colours'] {
  const pairs: number[][] = [];
  for (let n = 0; n < 64; n++) {
    const [x, y] = [box.x + Math.floor(((n * 0.618034) % 1) * box.width), box.y + Math.floor((n * box.height) / 64)];
    pairs.push([colourOn(canvas, ORIGINAL, x, y), colourOn(canvas, CANDIDATE, x, y)]);
  }
  const around = colourOn(canvas, ORIGINAL, box.x - 1, box.y - 1);
  const [original, candidate] =
    pairs.find(
      ([a, b]) =>
        colourDistance(a, b) > tolerance &&
        a !== around &&
        b !== around &&
        pairs.filter(([c, d]) => a === c && b === d).length > 24,
    ) ?? [];
  return original === undefined ? undefined : { original, candidate };
}

/** Sums over the levels of error, each for the area that is at least so wrong. A mean would rise when a mild patch is fixed. */
function shareOf(cells: number[], errors: Uint8Array, content: number): number {
  const areas = new Float64Array(256);
  for (const cell of cells) areas[errors[cell]] += CELL * CELL;
  let share = 0;
  for (let level = 255, area = 0; level > 0; level--) {
    area += areas[level];
    share += (PRICES[level] - PRICES[level - 1]) * groundShare(area, content);
  }
  return share;
}

/** Splits touching cells by the flat colours that many of them have. A gradient has none, and stays in one piece. */
function byColours(cells: number[], { original, candidate }: Colours): number[][] {
  const apart = (a: number, b: number): number =>
    Math.max(colourDistance(original[a], original[b]), colourDistance(candidate[a], candidate[b]));
  const leaders: number[] = [];
  for (const { cell, share } of byFrequency(cells, { original, candidate }))
    if (
      !leaders.length ||
      (share > 0.04 && share * cells.length >= 6 && leaders.every((other) => apart(cell, other) > SAME_PATCH))
    )
      leaders.push(cell);
  if (leaders.length === 1) return [cells];
  const patches = leaders.map((): number[] => []);
  for (const cell of cells) {
    let nearest = 0;
    for (let n = 1; n < leaders.length; n++) if (apart(cell, leaders[n]) < apart(cell, leaders[nearest])) nearest = n;
    patches[nearest].push(cell);
  }
  return patches;
}

/** A cell for each pair of colours in a sample, from the commonest. */
function byFrequency(cells: number[], { original, candidate }: Colours): { cell: number; share: number }[] {
  const pairs = new Map<number, { cell: number; share: number }>();
  const step = Math.ceil(cells.length / 400);
  for (let n = 0; n < cells.length; n += step) {
    const key = original[cells[n]] * 2 ** 24 + candidate[cells[n]];
    const pair = pairs.get(key) ?? { cell: cells[n], share: 0 };
    pair.share += step / cells.length;
    pairs.set(key, pair);
  }
  return [...pairs.values()].sort((a, b) => b.share - a.share);
}
