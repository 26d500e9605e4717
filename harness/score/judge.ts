// What follows the cell test: segment, match, measure, price and group.

import { areaOf, between, bottomOf, grown, shareInside, union } from '../model/boxes.js';
import type { Box } from '../model/geometry.js';
import type { Layout, Layouts, TextRun } from '../model/layout.js';
import { totalOf } from './cost.js';
import { matchPieces } from './match/index.js';
import { IN_PLACE, Matching } from './match/pairs.js';
import { readTokens, wordingOf } from './match/tokens.js';
import { compareWording } from './match/wording.js';
import { matchesOf } from './matches.js';
import type { Finding } from './measure/findings.js';
import { measureGround } from './measure/ground.js';
import { measurePairs, priceFindings } from './measure/index.js';
import { CANDIDATE, type Canvas, CELL, ORIGINAL } from './pixels/canvas.js';
import type { Contents } from './pixels/content.js';
import { percentOf } from './pixels/ignore.js';
import type { Verdicts } from './pixels/verdicts.js';
import { inPoints } from './points.js';
import { regionOf } from './regions/describe.js';
import { groupsOf } from './regions/groups.js';
import { costOfGroup } from './regions/verdicts.js';
import { segment } from './segment/index.js';
import type { Pieces } from './segment/pieces.js';
import type { Figures, OriginalMemo, Tolerance } from './types.js';

const BAND_MARGIN = 96;

export function saySame({ original, candidate }: Layouts): boolean {
  const [a, b] = [original, candidate].map((layout) => layout?.texts.map(({ text }) => text).join('') ?? '');
  return !a || !b || a === b || wordingOf(a) === wordingOf(b);
}

interface Judged
  extends Pick<Figures, 'score' | 'parts' | 'regions' | 'matches' | 'defectArea' | 'lostArea' | 'ignoredAsText'> {
  /** Those that cost something. */
  findings: Finding[];
  /** The text that the text-rendering rule forgives, in px. */
  forgiven: Box[];
}

export function judge(
  canvas: Canvas,
  contents: Contents,
  verdicts: Verdicts,
  {
    tolerance,
    layouts,
    ignoreText,
    memo,
  }: { tolerance: Tolerance; layouts: Layouts; ignoreText: boolean; memo: OriginalMemo },
): Judged {
  if (memo.stride !== canvas.stride)
    Object.assign(memo, { stride: canvas.stride, pieces: segment(canvas, ORIGINAL, contents.original) });
  const pieces = memo.pieces as Pieces;
  const band = saySame(layouts) ? bandInDoubt(canvas, pieces, verdicts) : undefined;
  const matching = new Matching(canvas, pieces, segment(canvas, CANDIDATE, contents.candidate, band));
  const rows = band && canvas.toPx(band);
  const inBand = (layout?: Layout): TextRun[] =>
    layout?.texts.filter((run) => !rows || shareInside(run, rows) > 0.5) ?? [];
  const wanted = readTokens(canvas, matching.original, inBand(layouts.original));
  const found = readTokens(canvas, matching.candidate, inBand(layouts.candidate));
  matchPieces(matching, verdicts, tolerance.colour);
  compareWording(matching, wanted, found);

  const measured = measurePairs(matching, tolerance, ignoreText);
  priceFindings(measured);
  const ground = measureGround(matching, measured, verdicts, contents, tolerance);
  const all = [...measured, ...ground.findings];
  const findings = all.filter(({ cost }) => totalOf(cost) > 0);
  const { score, parts, points } = inPoints(findings, pieces.weight, ground.share);

  const groups = groupsOf(findings)
    .map((group) => ({ group, cost: costOfGroup(group), region: regionOf(canvas, group) }))
    .sort((a, b) => b.cost - a.cost || a.region.y - b.region.y || a.region.x - b.region.x);
  const ranks = new Map(
    groups.flatMap(({ group }, rank) =>
      [...group.members, ...group.followers].map((finding) => [finding, rank] as const),
    ),
  );
  const text = ignoreText ? forgivenText(matching, measured) : [];
  const area = (some: Finding[]): number =>
    Math.ceil(
      canvas.unit ** 2 *
        some.reduce(
          (sum, { cells, original, candidate }) =>
            sum + (cells ? cells.length * CELL * CELL : areaOf((original ?? candidate) as Box)),
          0,
        ),
    );
  return {
    score,
    parts,
    regions: groups.map(({ region }) => region),
    matches: matchesOf(matching, all, ranks, points, layouts),
    defectArea: area(findings),
    lostArea: area(findings.filter(({ candidate }) => !candidate)),
    ignoredAsText: percentOf(
      text.reduce((sum, { weight }) => sum + weight, 0),
      pieces.weight || 1,
    ),
    findings,
    forgiven: text.map(({ box }) => canvas.toPx(box)),
  };
}

/** The rows of the candidate that are worth cutting up: around what differs, and all of each piece that this touches. */
function bandInDoubt(canvas: Canvas, { lines, rules, frames, pictures }: Pieces, verdicts: Verdicts): Box | undefined {
  const doubts = verdicts.extent();
  if (!doubts) return { ...canvas.area, height: 0 };
  const touched = [...lines, ...rules, ...frames].filter(
    (piece) => verdicts.isWrongIn(piece) || verdicts.isTintedIn(piece),
  );
  const all = grown(
    [...touched, ...pictures.filter((picture) => verdicts.isWrongAllOver(picture))].reduce<Box>(union, doubts),
    0,
    BAND_MARGIN,
  );
  return between(canvas.area.x, CELL * Math.floor(all.y / CELL), canvas.stride, bottomOf(all));
}

function forgivenText({ original }: Matching, findings: Finding[]): { box: Box; weight: number }[] {
  const inPlace = original.pieces.words.filter(
    (word) => original.takers[word.first] === IN_PLACE && original.kindOf(word) === 'word',
  );
  return [
    ...inPlace.map((word) => ({ box: word, weight: original.weightOf(word) })),
    ...findings.flatMap(({ pair, weight, cost, isForgiven }) =>
      pair && isForgiven && !totalOf(cost) ? [{ box: grown(union(pair.original, pair.candidate), 1), weight }] : [],
    ),
  ];
}
