// A state is judged by what it changes.
import { between, bottomOf, rightOf } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Reached } from '../../model/states.js';
import { outline, repaint } from '../diff.js';
import { DEFAULT_TOLERANCE } from '../index.js';
import { boxesOf } from '../pixels/ignore.js';
import type { Score, ScoreOptions } from '../types.js';
import { changedAreas } from './changes.js';
import { composed, type Shot, screenOf, wordsOnlyIn } from './compose.js';
import { withReactions } from './figures.js';
import { type Changed, focusOf } from './focus.js';
import { type StateShots, scorePieces } from './pieces.js';
import { reactionsIn } from './reactions.js';

export type { Shot };

export interface StateSide extends Reached, StateShots {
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
  const isScrolled = Boolean(wanted.scroll?.asked);
  const reactions = reactionsIn(focus, { original: wanted, candidate: found, scale, tolerance, isScrolled });
  const score = scorePieces(wanted, found, focus, options);
  const regions = reactions.map(({ region }) => region);
  return {
    ...withReactions(score, regions),
    changesOriginal: changes[0].areas.length > 0,
    drawDiff() {
      const picture = score.drawDiff();
      for (const { area, isWrong } of reactions) repaint(picture, wanted.after.pixels, area, scale, isWrong);
      outline(picture, regions, scale);
      return picture;
    },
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
    unscrolled: screenOf(before, 0, rows, scale),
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
