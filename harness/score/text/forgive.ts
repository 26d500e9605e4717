// The `ignoreText` rule. A line whose wording, place, extent and colour agree is not compared pixel by pixel.
import { colourDistance } from '../appearance.js';
import { areaOf, bottomOf, gapBetween, grown, rightOf, shareInside, union } from '../boxes.js';
import type { Canvas } from '../canvas.js';
import { type CostLimit, moveShare } from '../defects.js';
import { inDevicePixels } from '../diff.js';
import type { Box, Layouts, Pixels, TextRun, Tolerance } from '../types.js';
import { type Ink, inkIn, type Stretch } from './ink.js';
import { isOnOneLine, linesInPicture, linesOf, wordingOf } from './lines.js';

/** Two cuts of one font differ by this share of a line's length, and by this share of its height. */
const LENGTH_SLACK = 0.03;
const HEIGHT_SLACK = 0.15;
/** Thin strokes never reach their full colour. This is a share of their contrast. */
const CORE_SLACK = 0.2;
/** Bold has about 1.5 times the ink. A bar in place of the text has far more. */
const DENSITY_RATIO = 2;

/** Boxes are in px. */
export interface TextVerdicts {
  /** The lines that differ in their glyphs at most. */
  forgiven: Box[];
  /** Lines with the right wording in the wrong place or size, with the most that each may cost, as a share. */
  misplaced: CostLimit[];
}

export function judgeText(canvas: Canvas, layouts: Layouts, tolerance: Tolerance): TextVerdicts {
  const { scale } = canvas;
  const known = layouts.original?.texts ?? [];
  const lines = known.length ? linesOf(known) : linesInPicture(canvas, layouts.candidate);
  const others = known.length ? (layouts.candidate?.texts ?? []) : [];
  const twins = byWording(linesOf(others));
  const verdicts: TextVerdicts = { forgiven: [], misplaced: [] };
  const inkOf = (picture: Pixels, box: Box): Ink | undefined => {
    const room = inDevicePixels(picture, box, scale);
    return areaOf(room) ? inkIn(picture, room) : undefined;
  };
  const inPx = ({ x, y, width, height }: Box): Box => ({
    x: x / scale,
    y: y / scale,
    width: width / scale,
    height: height / scale,
  });

  for (const line of lines) {
    const twin = nearest(twins.get(wordingOf(line.text)) ?? [], line);
    if (!twin && saysOtherwise(line, others)) continue;
    const slack = { x: tolerance.shift + 1 + LENGTH_SLACK * line.width, y: tolerance.shift };
    // Without a twin, the room is wide enough to show where the candidate's ink goes on.
    const rooms = twin ? [line, twin].map((box) => grown(box, 1)) : Array(2).fill(grown(line, slack.x + 2, 1));
    const [first, second] = [inkOf(canvas.original, rooms[0]), inkOf(canvas.candidate, rooms[1])];
    if (!first || !second || !isSameInk(first, second, tolerance)) continue;

    const [a, b] = [inPx(first.box), inPx(second.box)];
    const across = Math.max(Math.abs(a.x - b.x), Math.abs(rightOf(a) - rightOf(b)));
    const down = Math.max(Math.abs(a.y - b.y), Math.abs(bottomOf(a) - bottomOf(b)));
    const moved = Math.min(Math.abs(a.x - b.x), Math.abs(rightOf(a) - rightOf(b)));
    const isShifted = moved > tolerance.shift + 1 && (a.x - b.x) * (rightOf(a) - rightOf(b)) > 0;
    const box = grown(union(a, b), 1);
    if (!isShifted && across <= slack.x && down <= slack.y + Math.min(2, HEIGHT_SLACK * a.height))
      verdicts.forgiven.push(box);
    else if (twin) verdicts.misplaced.push({ box, share: moveShare(Math.hypot(across, down)) });
  }
  return verdicts;
}

function byWording(lines: TextRun[]): Map<string, TextRun[]> {
  const groups = new Map<string, TextRun[]>();
  for (const line of lines) {
    const wording = wordingOf(line.text);
    if (!groups.get(wording)?.push(line)) groups.set(wording, [line]);
  }
  return groups;
}

function nearest(twins: TextRun[], line: Box): TextRun | undefined {
  const distance = (twin: Box): number =>
    Math.hypot(twin.x + twin.width / 2 - line.x - line.width / 2, twin.y - line.y);
  const best = twins.reduce((a, b) => (distance(b) < distance(a) ? b : a), twins[0]);
  return best && Math.max(gapBetween(best, line).x, Math.abs(best.y - line.y)) <= 32 ? best : undefined;
}

/** Whether the candidate is known to have other words in a line's place. */
function saysOtherwise(line: TextRun, runs: TextRun[]): boolean {
  const there = runs.filter((run) => isOnOneLine(run, line) && gapBetween(run, line).x < 0).sort((a, b) => a.x - b.x);
  if (!there.length) return false;
  const [found, wanted] = [wordingOf(there.map(({ text }) => text).join('')), wordingOf(line.text)];
  const goesOn = shareInside(there.reduce<Box>(union, line), grown(line, line.height)) < 0.9;
  return goesOn ? !found.includes(wanted) : found !== wanted;
}

function isSameInk(a: Ink, b: Ink, { colour }: Tolerance): boolean {
  if (a.isRuled !== b.isRuled || Math.max(a.density / b.density, b.density / a.density) > DENSITY_RATIO) return false;
  const isAlike = (own: Stretch, other: Stretch): boolean =>
    colourDistance(own.ground, other.ground) <= 2 * colour &&
    colourDistance(own.core, other.core) <= colour + CORE_SLACK * colourDistance(own.core, own.ground);
  // A word in another colour falls into neighbouring stretches.
  const isCovered = (own: Stretch[], others: Stretch[]): boolean =>
    own.every((stretch, n) => {
      const at = Math.floor((n * others.length) / own.length);
      return others.slice(Math.max(0, at - 1), at + 2).some((other) => isAlike(stretch, other));
    });
  return isCovered(a.stretches, b.stretches) && isCovered(b.stretches, a.stretches);
}
