// The usual score, of the areas that a state changes on both sides. What is wrong there at rest too costs nothing.
import { between, bottomOf, rightOf, shifted, union } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import type { Match } from '../../model/matches.js';
import { scorePictures } from '../index.js';
import type { FaultsAtRest, Score, ScoreOptions } from '../types.js';
import { composed, layoutIn, type Patch, type Shot, type Shots, wordsOnlyIn } from './compose.js';
import type { Focus } from './focus.js';

/** `unscrolled` is the first screen at rest, where a state shows another: a fixed header has its faults there. */
export type StateShots = Shots & { unscrolled?: Shot };

export function scorePieces(wanted: StateShots, found: StateShots, focus: Focus, options: ScoreOptions): Score {
  const { scale = 1, ignore = [] } = options;
  const { offset } = focus;
  const areas = focus.areas.filter(({ reacts }) => reacts === 'both');
  const { width, height } = wanted.after.pixels;
  const reach = focus.areas.reduce<Box>(union, between(0, 0, width / scale, height / scale));
  const size = { width: Math.round(rightOf(reach) * scale), height: Math.round(bottomOf(reach) * scale) };
  // Around a change, both sides get the original's pixels: what differs there is the page's own fault.
  const cores = areas.map(({ core }) => core);
  const scoreOf = (original: Shot, candidate: Shot, known?: FaultsAtRest): Score => {
    const ground: Patch = { shot: original, areas: [reach], offset: { x: 0, y: 0 } };
    const patch: Patch = { shot: candidate, areas: cores, offset };
    return scorePictures(composed(size, [ground], scale), composed(size, [ground, patch], scale), {
      ...options,
      cuts: undefined,
      ignore: [...ignore, { boxes: around(areas, reach) }],
      layouts: { original: layoutIn({ ...ground, areas: cores }), candidate: layoutIn(patch) },
      known,
    });
  };
  let score = scoreOf(wanted.after, found.after);
  let { drawnText } = score;
  if (score.score > 0 || drawnText?.share) {
    const atRest = [scoreOf(wanted.before, found.before)];
    if (wanted.unscrolled && found.unscrolled) atRest.push(scoreOf(wanted.unscrolled, found.unscrolled));
    if (atRest.some((each) => each.drawnText?.share)) drawnText = undefined;
    const covered = [coveredIn(wanted, { x: 0, y: 0 }), coveredIn(found, offset)].flat();
    score = scoreOf(wanted.after, found.after, { matches: atRest.flatMap(({ matches }) => matches), covered });
  }
  const ignoredByRule = score.ignoredByRule.slice(0, -1);
  return {
    ...score,
    regions: score.regions.map(({ boxes, ...region }) => ({
      ...region,
      boxes: { ...boxes, candidate: boxes?.candidate && shifted(boxes.candidate, offset) },
    })),
    matches: score.matches.map((match) => inCandidate(match, offset)),
    // A share of so few words would swing with every area that the candidate changes.
    realText: undefined,
    drawnText,
    ignoredByRule,
    ignoredShare: Math.max(0, ...ignoredByRule),
    warnings: [],
  };
}

function coveredIn({ before, after }: Shots, { x, y }: Point): Box[] {
  const gone = wordsOnlyIn(before, after).map((word) => shifted(word, { x: -x, y: -y }));
  return gone.length > 0 ? [gone.reduce(union)] : [];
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

function inCandidate(match: Match, offset: Point): Match {
  if (match.type === 'lost') return { ...match, expected: shifted(match.expected, offset) };
  return { ...match, candidate: { ...match.candidate, ...shifted(match.candidate, offset) } };
}
