// What found no partner among the other side's pieces may still be in its pixels.

import { areaOf, bottomOf, grown, rightOf, shareInside, shifted } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import { Grid } from '../grid.js';
import { type Canvas, CELL, SHARP } from '../pixels/canvas.js';
import type { Rule, Span } from '../segment/pieces.js';
import type { Look } from './look.js';
import type { Anchor, Matching, Pair, Sheet } from './pairs.js';
import { rulePair } from './rules.js';

/** Pixels show a piece if they leave less than this share of its own contrast, and its look is this close. */
const [MISFIT, UNLIKE] = [0.5, 0.2];
/** How far around each expected place it is looked for. */
const PLAY = 2;
type Name = 'original' | 'candidate';

/** Pairs the original's leftovers that the candidate's pixels show, and drops the candidate's that the original's do. */
export function findInPixels(matching: Matching, rules: [Rule[], Rule[]]): void {
  const { original, candidate } = matching;
  const pictures = Grid.of(
    matching.pairs.filter(({ kind }) => kind === 'picture').map((pair) => ({ ...pair.original, pair })),
  );
  for (const span of original.freeSpans()) {
    const picture = pictures.near(span).find((box) => shareInside(span, grown(box, CELL)) > 0.6)?.pair;
    const look = findLook(matching, 'original', span, picture);
    if (look) {
      const pair = matching.pairOf(span, undefined, look);
      matching.add(pair, false);
      takeUnder(candidate, look.box, pair);
    } else if (picture && !original.isLettering(span)) {
      // A detail of a photo shares its fate.
      original.take(span, picture);
      picture.weight += original.weightOf(span);
    }
  }
  const shown = Grid.of(
    matching.pairs.filter(({ kind }) => kind === 'picture').map((pair) => ({ ...pair.candidate, pair })),
  );
  for (const span of candidate.freeSpans()) {
    const picture = shown.near(span).find((box) => shareInside(span, grown(box, CELL)) > 0.6)?.pair;
    const look = findLook(matching, 'candidate', span, picture);
    if (look || (picture && !candidate.isLettering(span))) {
      const source = look?.box ?? span;
      candidate.take(span, {
        original: source,
        candidate: span,
        offset: { x: span.x - source.x, y: span.y - source.y },
      });
    }
  }

  const taken = {
    original: Grid.of(matching.pairs.flatMap((pair) => (pair.rules ? [{ ...pair.original, pair }] : []))),
    candidate: Grid.of(matching.pairs.flatMap((pair) => (pair.rules ? [{ ...pair.candidate, pair }] : []))),
  };
  for (const [name, other, singles, photos] of [
    ['original', 'candidate', matching.lost, pictures],
    ['candidate', 'original', matching.added, shown],
  ] as const) {
    for (const rule of rules[name === 'original' ? 0 : 1]) {
      const room = grown(rule, rule.isUpright ? 2 : 0, rule.isUpright ? 0 : 2);
      const found = placesOf(matching, name, room).find((place) => {
        const owners = taken[other]
          .near(place)
          .filter((owner) => shareInside(shifted(rule, offsetTo(room, place)), grown(owner, 1)) > 0.7);
        return owners.every(({ pair }) => isSameMove(pair, name, room, place, rule.isUpright ? 'x' : 'y'));
      });
      const photo = photos.near(rule, CELL)[0]?.pair;
      if (name === 'original' && found) matching.add(rulePair(rule, shifted(rule, offsetTo(room, found))), false);
      else if (name === 'original' && photo) photo.weight += rule.weight;
      else if (!found && !photo)
        singles.push({
          kind: rule.stroke === undefined ? 'panel' : 'rule',
          box: rule,
          weight: rule.weight,
          frame: rule.frame,
          colour: rule.stroke,
        });
    }
  }
}

const offsetTo = (from: Box, to: Box): Point => ({ x: to.x - from.x, y: to.y - from.y });

/** Whether a pair that took some pixels moved as the piece that is found in them did. If not, that piece is a copy. */
function isSameMove({ offset }: Anchor, name: Name, box: Box, place: Box, ...axes: ('x' | 'y')[]): boolean {
  const sign = name === 'original' ? 1 : -1;
  return axes.every((axis) => Math.abs(sign * (place[axis] - box[axis]) - offset[axis]) <= 6);
}

function findLook(matching: Matching, name: Name, span: Span, picture: Pair | undefined): Look | undefined {
  const [sheet, other] =
    name === 'original' ? [matching.original, matching.candidate] : [matching.candidate, matching.original];
  const look = sheet.look(span);
  const places = placesOf(matching, name, grown(span, 1)).map((place) => grown(place, -1));
  if (picture) {
    const [from, to] =
      name === 'original' ? [picture.original, picture.candidate] : [picture.candidate, picture.original];
    const [across, down] = [to.width / from.width, to.height / from.height];
    const [x, y] = [to.x + (span.x - from.x) * across, to.y + (span.y - from.y) * down].map(Math.round);
    const place = { x, y, width: Math.ceil(span.width * across), height: Math.ceil(span.height * down) };
    if (isOnCanvas(matching.canvas, place)) places.push(place);
  }
  for (const place of places) {
    const owners = glyphsUnder(other, place).flatMap((id) => other.takers[id] ?? []);
    if (!owners.every((owner) => owner === picture || isSameMove(owner, name, span, place, 'x', 'y'))) continue;
    const found = matching.looks.read(other.side, place);
    if (found.peak > 0.5 * look.peak && matching.looks.distance(look, found) < (picture?.isWhole ? 2 : 1) * UNLIKE)
      return found;
  }
  return undefined;
}

const isOnCanvas = (canvas: Canvas, box: Box): boolean => shareInside(box, grown(canvas.area, CELL)) === 1;

/** Where the other side's pixels show what a box holds, among the places that its neighbours suggest. */
function placesOf(matching: Matching, name: Name, box: Box): Box[] {
  const { canvas } = matching;
  const [side, other] =
    name === 'original'
      ? [matching.original.side, matching.candidate.side]
      : [matching.candidate.side, matching.original.side];
  const sign = name === 'original' ? 1 : -1;
  const ground = canvas.bytes[canvas.at(box.x, box.y, side + SHARP)];
  const { width, height } = box;
  const from = canvas.at(box.x, box.y, side);
  const limit = MISFIT * canvas.kernels.misfit(from, from, width, height, 0, 0, 0, ground);
  const play = areaOf(box) > 20_000 ? 1 : PLAY;
  const room = grown(canvas.area, CELL);
  const places: { place: Box; error: number }[] = [];
  for (const offset of matching.offsetsNear(box, name)) {
    let best = { place: box, error: limit };
    for (let n = 0; n < (2 * play + 1) ** 2; n++) {
      const across = (n % (2 * play + 1)) - play;
      const down = Math.floor(n / (2 * play + 1)) - play;
      const x = box.x + Math.round(sign * offset.x) + across;
      const y = box.y + Math.round(sign * offset.y) + down;
      if (x < room.x || y < room.y || x + width > rightOf(room) || y + height > bottomOf(room)) continue;
      // Along a rule every place fits, so the expected one is preferred.
      const doubt = 0.01 * limit * (Math.abs(across) + Math.abs(down));
      const error = canvas.kernels.difference(from, canvas.at(x, y, other), width, height) + doubt;
      if (error < best.error) best = { place: { x, y, width, height }, error };
      if (!n && error > 4 * limit) break;
    }
    if (best.error < limit) places.push(best);
  }
  return places
    .sort((a, b) => Math.round((8 * a.error) / limit) - Math.round((8 * b.error) / limit))
    .map(({ place }) => place);
}

function glyphsUnder({ pieces }: Sheet, box: Box): number[] {
  const room = grown(box, 1);
  const ids: number[] = [];
  for (const { first, last } of pieces.wordGrid.near(box)) {
    for (let id = first; id <= last; id++) if (shareInside(pieces.glyphs[id], room) > 0.6) ids.push(id);
  }
  return ids;
}

export function takeUnder(sheet: Sheet, box: Box, taker: Anchor): number[] {
  const ids = glyphsUnder(sheet, box);
  for (const id of ids) sheet.takers[id] ??= taker;
  return ids;
}
