// The steps after the cell test, for pictures that differ: segment, match, measure, price and group.

import { areaOf, between, bottomOf, grown, shifted, union } from '../model/boxes.js';
import { CRITICAL_KINDS } from '../model/defects.js';
import type { Box } from '../model/geometry.js';
import type { Layouts } from '../model/layout.js';
import { markCritical } from './certainty/critical.js';
import { forgiveCut } from './certainty/cut.js';
import { settleCertainty } from './certainty/index.js';
import { totalOf } from './cost.js';
import { sortOutDoubts } from './doubts/index.js';
import { forgiveFaultsAtRest } from './faults-at-rest.js';
import { matchPieces } from './match/index.js';
import { IN_PLACE, Matching, type PiecePair } from './match/pairs.js';
import { matchesOf, matchInPlace } from './matches.js';
import type { PieceFinding } from './measure/findings.js';
import { measureGround } from './measure/ground.js';
import { measurePairs, priceFindings } from './measure/index.js';
import { CANDIDATE, type Canvas, CELL, ORIGINAL } from './pixels/canvas.js';
import type { CellDiff } from './pixels/cell-diff.js';
import type { Contents } from './pixels/content.js';
import { percentOf } from './pixels/ignore.js';
import { inPoints } from './points.js';
import { regionsOf } from './regions/describe.js';
import { groupsOf } from './regions/groups.js';
import { segment } from './segment/index.js';
import { hasInk } from './segment/labels.js';
import type { Pieces } from './segment/pieces.js';
import type { Alignment } from './text/align.js';
import { drawnTextOf } from './text/real-text.js';
import type { Figures, OriginalMemo, ScoreOptions, Tolerance } from './types.js';

const BAND_MARGIN = 96;
const MOST_DEFECTS = 100;

export interface Judged extends Omit<Figures, 'ignoredShare' | 'ignoredByRule' | 'warnings'> {
  /** Those that cost something. */
  findings: PieceFinding[];
  /** The text that the text-rendering rule forgives, in px. */
  forgiven: Box[];
}

interface Settings extends Pick<ScoreOptions, 'ignoreText' | 'cuts' | 'known'> {
  tolerance: Tolerance;
  layouts: Layouts;
  alignment: Alignment;
  memo: OriginalMemo;
}

export function judge(canvas: Canvas, contents: Contents, cellDiff: CellDiff, settings: Settings): Judged {
  const { tolerance, layouts, alignment, ignoreText = false, cuts, known, memo } = settings;
  const [wanted, found] = (['original', 'candidate'] as const).map((name) => ({
    words: alignment[name],
    graphics: layouts[name]?.graphics ?? [],
  }));
  if (memo.stride !== canvas.stride)
    Object.assign(memo, { stride: canvas.stride, pieces: segment(canvas, ORIGINAL, contents.original, wanted) });
  const pieces = memo.pieces as Pieces;
  const band = alignment.hasUnmatchedOnBothSides ? undefined : bandToCut(canvas, pieces, cellDiff);
  const matching = new Matching(canvas, pieces, segment(canvas, CANDIDATE, contents.candidate, found, band));
  matchPieces(matching, alignment, cellDiff, tolerance.colour);

  const measured = measurePairs(matching, tolerance, ignoreText);
  settleCertainty(matching, measured, alignment, cellDiff);
  if (cuts) forgiveCut(matching, measured, cuts);
  const { counted, doubted, cells } = sortOutDoubts(matching, measured, alignment, layouts.original);
  priceFindings(counted);
  const all = [...counted, ...measureGround(matching, [...counted, ...doubted], cellDiff, contents, tolerance, cells)];
  if (known) forgiveFaultsAtRest(matching, all, known);
  const findings = all.filter(({ cost }) => totalOf(cost) > 0);
  markCritical(matching, all);
  const { score, parts, points } = inPoints(findings, pieces.weight);

  const described = regionsOf(matching, groupsOf(findings), layouts);
  const ranks = new Map(
    described.flatMap(({ group }, rank) =>
      [...group.members, ...group.followers].map((finding) => [finding, rank] as const),
    ),
  );
  const criticalDefects = described
    .flatMap(({ region: { critical: kind, hint, boxes }, region }, index) =>
      kind ? [{ kind, hint, box: boxes?.original ?? boxes?.candidate ?? region, region: index }] : [],
    )
    .sort((a, b) => CRITICAL_KINDS.indexOf(a.kind) - CRITICAL_KINDS.indexOf(b.kind));
  const text = ignoreText ? forgivenText(matching, counted) : [];
  const area = (some: PieceFinding[]): number =>
    Math.ceil(
      canvas.unit ** 2 *
        some.reduce(
          (sum, { cells, original, candidate }) =>
            sum + (cells ? cells.length * CELL * CELL : areaOf((original ?? candidate) as Box)),
          0,
        ),
    );
  const inPlace = matching.candidate.pieces.labels.filter(({ span, box }) =>
    span
      ? matching.candidate.matchedBy[span.first] === IN_PLACE
      : !cellDiff.isWrongIn(box) && hasInk(canvas, CANDIDATE, box),
  );
  return {
    score,
    parts,
    regions: described.map(({ region }) => region),
    criticalDefects: criticalDefects.slice(0, MOST_DEFECTS),
    matches: [...matchesOf(matching, all, ranks, points), ...inPlace.map(({ word }) => matchInPlace(word))],
    drawnText:
      layouts.candidate && !alignment.isWhole ? drawnTextOf(shownText(matching), alignment.candidate) : undefined,
    defectArea: area(findings),
    lostArea: area(findings.filter(({ candidate, isSure }) => !candidate && isSure)),
    ignoredAsText: percentOf(
      text.reduce((sum, { weight }) => sum + weight, 0),
      pieces.weight || 1,
    ),
    findings,
    forgiven: text.map(({ box }) => canvas.toPx(box)),
  };
}

/** The original's text in px, each word with where the candidate shows the same. */
function shownText({ canvas, original }: Matching): { width: number; found?: Box }[] {
  const knowsWords = original.pieces.labels.some(({ word }) => !word.passage);
  return original.pieces.words
    .filter((word) =>
      knowsWords
        ? original.labelsOf(word).length
        : original.isLettering(word) && !original.lineOf(word.first).isOnPicture,
    )
    .map((word) => {
      const match = original.matchedBy[word.first] as Partial<PiecePair> | undefined;
      const isShown = match && match.replacementWeight === undefined && !match.view;
      const box =
        match === IN_PLACE ? word : match?.spans ? match.candidate : shifted(word, match?.offset ?? IN_PLACE.offset);
      return { width: word.width, found: isShown ? canvas.toPx(box as Box) : undefined };
    });
}

/** The rows of the candidate that are worth cutting up: around what differs, and all of each piece that this touches. */
function bandToCut(canvas: Canvas, { lines, rules, frames, pictures }: Pieces, cellDiff: CellDiff): Box | undefined {
  const wrong = cellDiff.extent();
  if (!wrong) return { ...canvas.area, height: 0 };
  const touched = [...lines, ...rules, ...frames].filter(
    (piece) => cellDiff.isWrongIn(piece) || cellDiff.isTintedIn(piece),
  );
  const all = grown(
    [...touched, ...pictures.filter((picture) => cellDiff.isWrongAllOver(picture))].reduce<Box>(union, wrong),
    0,
    BAND_MARGIN,
  );
  return between(canvas.area.x, CELL * Math.floor(all.y / CELL), canvas.stride, bottomOf(all));
}

function forgivenText({ original }: Matching, findings: PieceFinding[]): { box: Box; weight: number }[] {
  const inPlace = original.pieces.words.filter(
    (word) => original.matchedBy[word.first] === IN_PLACE && original.kindOf(word) === 'word',
  );
  return [
    ...inPlace.map((word) => ({ box: word, weight: original.weightOf(word) })),
    ...findings.flatMap(({ pair, weight, cost, isForgiven }) =>
      pair && isForgiven && !totalOf(cost) ? [{ box: grown(union(pair.original, pair.candidate), 1), weight }] : [],
    ),
  ];
}
