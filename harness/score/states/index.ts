// A state is judged by what it changes. docs/states.md describes the steps.
import { between, bottomOf, rightOf, shifted, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Match } from '../../model/matches.js';
import type { Reached } from '../../model/states.js';
import { outline, repaint } from '../diff.js';
import { DEFAULT_TOLERANCE, scorePictures } from '../index.js';
import { boxesOf } from '../pixels/ignore.js';
import type { Score, ScoreOptions } from '../types.js';
import { changedAreas } from './changes.js';
import { composed, layoutIn, type Patch, type Shot, screenOf, wordsOnlyIn } from './compose.js';
import { withReactions } from './figures.js';
import { type Changed, type Focus, focusOf } from './focus.js';
import { reactionsIn } from './reactions.js';

export type { Shot };

export interface StateSide extends Reached {
  /** The page at rest, and in the state. */
  before: Shot;
  after: Shot;
  /** The pictures end before the page does. */
  isCut?: boolean;
}

export interface StateScore extends Score {
  /** Whether the state does anything to the original. */
  changesOriginal: boolean;
}

const STILL = { x: 0, y: 0 };

export function scoreState(original: StateSide, candidate: StateSide, options: ScoreOptions = {}): StateScore {
  const { scale = 1, ignore = [] } = options;
  const rows = [original, candidate].find(({ scroll }) => scroll)?.after.pixels.height;
  const [wanted, found] = [original, candidate].map((side) =>
    withoutIgnored(rows ? onOneScreen(side, rows, scale) : side, ignore.flatMap(boxesOf), scale),
  );
  const changes = [wanted, found].map((side) => changesOf(side, scale));
  const focus = focusOf(changes[0], changes[1], limitOf(wanted, found, scale));
  const tolerance = options.tolerance?.colour ?? DEFAULT_TOLERANCE.colour;
  const reactions = reactionsIn(focus, { original: wanted, candidate: found, scale, tolerance, namesElements: !rows });
  const score = scorePieces(wanted, found, focus, options);
  const figures = withReactions(
    score,
    reactions.map(({ region }) => region),
  );
  return {
    ...figures,
    changesOriginal: changes[0].areas.length > 0,
    drawDiff() {
      const picture = score.drawDiff();
      for (const { area, isWrong } of reactions) repaint(picture, wanted.after.pixels, area, scale, isWrong);
      outline(
        picture,
        reactions.map(({ region }) => region),
        scale,
      );
      return picture;
    },
  };
}

/** The usual score, of the areas that both sides change. What is wrong there at rest too costs nothing. */
function scorePieces(wanted: StateSide, found: StateSide, focus: Focus, options: ScoreOptions): Score {
  const { scale = 1, ignore = [] } = options;
  const { offset } = focus;
  const areas = focus.areas.filter(({ reacts }) => reacts === 'both');
  const { width, height } = wanted.after.pixels;
  const reach = focus.areas.reduce<Box>(union, between(0, 0, width / scale, height / scale));
  const size = { width: Math.round(rightOf(reach) * scale), height: Math.round(bottomOf(reach) * scale) };
  // Around a change, both sides get the original's pixels: what differs there is the page's own fault.
  const cores = areas.map(({ core }) => core);
  const scoreAt = (when: 'before' | 'after', known?: Match[]): Score => {
    const ground: Patch = { shot: wanted[when], areas: [reach], offset: STILL };
    const patch: Patch = { shot: found[when], areas: cores, offset };
    return scorePictures(composed(size, [ground], scale), composed(size, [ground, patch], scale), {
      ...options,
      cuts: undefined,
      ignore: [...ignore, { boxes: around(areas, reach) }],
      layouts: { original: layoutIn({ ...ground, areas: cores }), candidate: layoutIn(patch) },
      known,
    });
  };
  let score = scoreAt('after');
  let { drawnText } = score;
  if (score.score > 0 || drawnText?.share) {
    const atRest = scoreAt('before');
    if (atRest.drawnText?.share) drawnText = undefined;
    score = scoreAt('after', atRest.matches);
  }
  const ignoredByRule = score.ignoredByRule.slice(0, -1);
  return {
    ...score,
    regions: score.regions.map(({ boxes, ...region }) => ({
      ...region,
      boxes: { ...boxes, candidate: boxes?.candidate && shifted(boxes.candidate, offset) },
    })),
    matches: score.matches.map((match) => inCandidate(match, focus)),
    // A share of so few words would swing with every area that the candidate changes.
    realText: undefined,
    drawnText,
    ignoredByRule,
    ignoredShare: Math.max(0, ...ignoredByRule),
    warnings: [],
  };
}

/** What is ignored does not change. */
function withoutIgnored(side: StateSide, areas: Box[], scale: number): StateSide {
  if (areas.length === 0) return side;
  const { before, after } = side;
  const all = between(0, 0, before.pixels.width / scale, before.pixels.height / scale);
  const patches = [
    { shot: before, areas: [all], offset: STILL },
    { shot: after, areas, offset: STILL },
  ];
  return { ...side, before: { ...before, pixels: composed(before.pixels, patches, scale) } };
}

/** A screen is set against the same part of the page at rest, so that only what scrolling does to it counts. */
function onOneScreen(side: StateSide, rows: number, scale: number): StateSide {
  const { before, after, scroll = { top: 0, asked: 0 } } = side;
  return {
    ...side,
    scroll,
    before: screenOf(before, scroll.asked, rows, scale),
    after: side.scroll ? after : screenOf(after, 0, rows, scale),
  };
}

function changesOf({ before, after, target, isCut = false, scroll }: StateSide, scale: number): Changed {
  const inPx = (box: Box): Box => between(box.x / scale, box.y / scale, rightOf(box) / scale, bottomOf(box) / scale);
  const areas = changedAreas(before.pixels, after.pixels, scale, isCut || scroll !== undefined).map(inPx);
  return { areas, target, words: [...wordsOnlyIn(after, before), ...wordsOnlyIn(before, after)] };
}

/** Of a page whose top alone is checked, nothing below counts, unless a state scrolls right past it. */
function limitOf({ before, after, isCut }: StateSide, candidate: StateSide, scale: number): Box {
  const { width, height } = after.pixels;
  const known = 3 * before.pixels.height >= height ? Math.min(height, before.pixels.height) : height;
  const rows = isCut ? known : Math.max(height, before.pixels.height, candidate.after.pixels.height);
  return between(0, 0, Math.max(width, candidate.after.pixels.width) / scale, rows / scale);
}

/** The rest of `all`, in horizontal bands. The areas do not overlap. */
function around(areas: Box[], all: Box): Box[] {
  const edges = [...new Set([all, ...areas].flatMap((box) => [box.y, bottomOf(box)]))].sort((a, b) => a - b);
  return edges.slice(1).flatMap((bottom, index) => {
    const top = edges[index];
    const row = areas.filter((area) => area.y < bottom && bottomOf(area) > top).sort((a, b) => a.x - b.x);
    const starts = [all.x, ...row.map(rightOf)];
    return starts.map((left, at) => between(left, top, row[at]?.x ?? rightOf(all), bottom));
  });
}

function inCandidate(match: Match, { offset }: Focus): Match {
  if (match.type === 'lost') return { ...match, expected: shifted(match.expected, offset) };
  return { ...match, candidate: { ...match.candidate, ...shifted(match.candidate, offset) } };
}
