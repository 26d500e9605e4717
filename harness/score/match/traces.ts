// Text that cannot be cut out of the candidate, because it lies on other text or on a photo of like contrast, is traced
// by its strokes: wherever the original has the core of one, the candidate must have ink.

import { bottomOf, grown, median, rightOf, shareInside, shifted } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { CANDIDATE, type Canvas, ORIGINAL, SHARP } from '../pixels/canvas.js';
import { colourDistance, colourOn } from '../pixels/colours.js';
import type { Span } from '../segment/pieces.js';
import type { Look } from './look.js';
import type { Matching } from './pairs.js';

/** How many points of the strokes, and of the gaps between them, are read. Fewer than the least prove nothing. */
const POINTS = { most: 96, least: 24 };
/** How far from where it is expected a text is traced. */
const REACH = 36;
/** The share of the cores that may lack ink, and of the gaps that must be clear. A solid fill has no gaps. */
const [MISSES, CLEAR] = [0.04, 0.35];
/** Strokes in another colour are within this many levels of each other, and further from their gaps. */
const ONE_COLOUR = 20;

interface Stencil {
  cores: Point[];
  gaps: Point[];
}

export function traceLeftovers(matching: Matching): void {
  const { original, candidate, canvas } = matching;
  for (const span of joined(matching, original.freeSpans())) {
    if (span.height < 6 || span.height > 200) continue;
    const look = original.look(span);
    const stencil = stencilOf(canvas, look);
    if (Math.min(stencil.cores.length, stencil.gaps.length) < POINTS.least) continue;
    const expected = matching
      .offsetsNear(span, 'original', 2)
      .map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) }));
    const fits = (offset: Point): boolean => shareInside(shifted(span, offset), grown(canvas.area, 4)) === 1;
    const inked = expected
      .filter(fits)
      .map((offset) => findInk(matching, look, stencil, offset, fits))
      .find(Boolean);
    const repainted = inked ? undefined : expected.filter(fits).find((offset) => hasOneColour(canvas, stencil, offset));
    const offset = inked ?? repainted;
    if (!offset) continue;

    const place = shifted(span, offset);
    const pair = matching.pairOf(span, undefined, matching.looks.read(CANDIDATE, place));
    if (pair.distance > 0.05 || repainted) {
      const [core] = stencil.cores;
      const colours = {
        original: colourOn(canvas, ORIGINAL, core.x, core.y),
        candidate: colourOn(canvas, CANDIDATE, core.x + offset.x, core.y + offset.y),
      };
      const isOverlaid = !repainted && !original.lineOf(span.first).isOnPicture;
      Object.assign(pair, {
        offset,
        scale: { width: 1, height: 1 },
        distance: 0,
        looks: undefined,
        trace: { colours, isOverlaid },
      });
    }
    matching.add(pair, false);
    for (const word of candidate.pieces.wordGrid.near(place)) {
      for (let id = word.first; id <= word.last; id++)
        if (shareInside(candidate.pieces.glyphs[id], grown(place, 1)) > 0.3) candidate.takers[id] ??= pair;
    }
  }
}

/** Free words that follow each other on a line, as one span. */
function joined({ original }: Matching, spans: Span[]): Span[] {
  const phrases: Span[] = [];
  for (const span of spans) {
    const last = phrases[phrases.length - 1];
    const goesOn =
      last?.last === span.first - 1 && original.lineOf(last.first) === original.lineOf(span.first) && last.width < 600;
    if (goesOn) phrases[phrases.length - 1] = original.span(last.first, span.last);
    else phrases.push(span);
  }
  return phrases;
}

function stencilOf(canvas: Canvas, { box, ground, peak, luma }: Look): Stencil {
  const { bytes } = canvas;
  const step = Math.ceil(box.height / 24);
  const gain = Math.sign(luma);
  const level = ground & 255;
  const cores = [0, 0];
  const gaps: number[] = [];
  let most = 0;
  for (let x = box.x | 0, right = rightOf(box), bottom = bottomOf(box); x <= right; x += step) {
    for (let y = box.y | 0; y <= bottom; y += step) {
      const at = canvas.at(x, y, ORIGINAL + SHARP);
      const ink = (gain * (bytes[at] - level)) / peak;
      if (ink > most) {
        most = ink;
        cores[0] = x;
        cores[1] = y;
      }
      if (ink > 0.85) cores.push(x, y);
      if (!(ink < 0.2)) continue;
      const beside = Math.max(gain * (bytes[at - 2 * step] - level), gain * (bytes[at + 2 * step] - level));
      if (beside / peak > 0.6) gaps.push(x, y);
    }
  }
  return { cores: sampleOf(cores), gaps: sampleOf(gaps) };
}

/** From a list of x and y, in an order that jumps about, so that a wrong offset fails soon. */
function sampleOf(list: number[]): Point[] {
  const points: Point[] = [];
  for (let n = 0, count = list.length / 2; n < Math.min(POINTS.most, count); n++) {
    const at = 2 * Math.floor(((n * 0.618034) % 1) * count);
    points.push({ x: list[at], y: list[at + 1] });
  }
  return points;
}

/** The offset near `expected` at which the candidate has ink in all the cores, and the most gaps clear. */
function findInk(
  matching: Matching,
  look: Look,
  { cores, gaps }: Stencil,
  expected: Point,
  fits: (offset: Point) => boolean,
): Point | undefined {
  const { canvas, candidate } = matching;
  const { bytes, stride } = canvas;
  const room: Box = shifted(look.box, expected);
  if (!candidate.pieces.wordGrid.near(room, REACH).some((word) => !isAccountedFor(matching, word))) return undefined;
  const [first, second] = [cores, gaps].map((points) =>
    Int32Array.from(points, ({ x, y }) => canvas.at(x, y, CANDIDATE + SHARP)),
  );
  const sign = Math.sign(look.luma);
  const level = sign * (look.ground & 255) + 0.55 * look.peak;
  let best: Point | undefined;
  let most = CLEAR * second.length;
  for (let y = expected.y - REACH; y <= expected.y + REACH; y++) {
    for (let x = expected.x - REACH; x <= expected.x + REACH; x++) {
      const clear = clearGaps(bytes, first, second, (y * stride + x) | 0, sign, level);
      if (clear > most && fits({ x, y }) && hasSpareInk(matching, shifted(look.box, { x, y }))) {
        best = { x, y };
        most = clear;
      }
    }
  }
  return best;
}

/** How many gaps are clear at a shift, or 0 if the cores lack ink there. Ink times `sign` is at least `level`. */
function clearGaps(
  bytes: Uint8Array,
  cores: Int32Array,
  gaps: Int32Array,
  shift: number,
  sign: number,
  level: number,
): number {
  const allowed = Math.min(1, MISSES * cores.length);
  let misses = 0;
  for (let n = 0; n < cores.length; n++) if (!(sign * bytes[cores[n] + shift] >= level) && ++misses > allowed) return 0;
  let clear = -4 * misses;
  for (let n = 0; n < gaps.length; n++) if (sign * bytes[gaps[n] + shift] < level) clear++;
  return clear;
}

/** Whether a candidate's word is all that its pair says it is, so that no other text can be hidden in it. */
function isAccountedFor({ candidate }: Matching, { first, last }: Span): boolean {
  for (let id = first; id <= last; id++) {
    const taker = candidate.takers[id];
    if (!taker || 'trace' in taker || ('distance' in taker && Number(taker.distance) > 0.12)) return false;
  }
  return true;
}

function hasSpareInk(matching: Matching, box: Box): boolean {
  const words = matching.candidate.pieces.wordGrid.near(grown(box, -2));
  const accounted = words
    .filter((word) => isAccountedFor(matching, word))
    .reduce((sum, word) => sum + shareInside(box, word), 0);
  return accounted < 0.4;
}

function hasOneColour(canvas: Canvas, { cores, gaps }: Stencil, offset: Point): boolean {
  const [inside, outside] = [cores, gaps].map((points) =>
    points.map(({ x, y }) => colourOn(canvas, CANDIDATE, x + offset.x, y + offset.y)),
  );
  const colour = median(inside);
  const shareLike = (colours: number[]): number =>
    colours.filter((other) => colourDistance(other, colour) <= ONE_COLOUR).length / colours.length;
  return shareLike(inside) > 0.85 && shareLike(outside) < 0.2;
}
