// Which shape each match falls on, and whether it is of that shape's text.

import { areaOf, centreOf, distanceBetween, grown, intersection } from '../../model/boxes.js';
import { distance, parseColour } from '../../model/colours.js';
import type { SourceFeatures } from '../../model/features.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { ElementBox, Layouts } from '../../model/layout.js';
import type { AreaMatch, Match, Piece } from '../../model/matches.js';
import { PARTS, totalOf } from '../../score/cost.js';
import { pieceOf, type Subject, shapeFinder } from '../causes/content.js';
import type { Pictures } from '../causes/evidence.js';
import { highest } from '../causes/numbers.js';
import { movedShapes } from './moves.js';
import { PaintMap } from './paint-map.js';
import { type WordFinder, wordingOf } from './words.js';

/** In levels of 255: letters cannot be seen on a ground that is as near to their colour. */
const UNSEEN = 32;

export interface ScoredShapes {
  matches: Match[];
  subjects: Map<Match, Subject>;
  gone: Set<ElementBox | undefined>;
  pictures: Pictures;
  layouts: Layouts;
}

export interface Owner {
  shape: number;
  /** `obscured` is another shape's word, which is wrong only because this one's fill has its colour, or its text covers it. */
  role: 'paint' | 'text' | 'obscured';
  /** The added word that covers it. */
  under?: Match;
}

export interface Ownership {
  owners: Map<Match, Owner>;
  /** A wrong area that spans several shapes is divided into a match for each, with its share of the cost. */
  parts: Map<Match, [Match, number][]>;
  /** The shapes whose words have the colour of their background, or lie under added ones. */
  unreadable: Set<number | undefined>;
  moves: Map<number, Box>;
  /** Absent where only words differ. */
  paint?: PaintMap;
}

export function ownershipOf(
  view: ScoredShapes,
  shapes: ElementBox[],
  features: SourceFeatures,
  wordAt: WordFinder,
): Ownership {
  const { matches, subjects, gone, pictures } = view;
  const indexes = new Map<ElementBox | undefined, number>(shapes.map((shape, index) => [shape, index]));
  const shapeUnder = shapeFinder({ elements: shapes });
  const writerOf = writerFinder(shapes, features);
  const isRight = matches.every(({ cost }) => totalOf(cost) === 0);
  const moves = movedShapes(isRight ? [] : shapes, view.layouts.candidate?.elements ?? [], pictures);
  const paint = paintMapOf(view, shapes, features, moves);
  const isText = (piece: Piece, shape: number): boolean => {
    const size = features.shapes[shape].spans?.[0]?.size;
    if (size === undefined || piece.kind === 'ground' || piece.kind === 'picture') return false;
    if (piece.kind === 'word' || piece.text !== undefined) return true;
    const above = piece.height < size / 4 && wordAt('original', { ...piece, y: piece.y - size / 4 });
    const isMark = above && !above.passage && piece.width < shapes[shape].width - size;
    return (
      Math.min(piece.width, piece.height) < 1.5 * size &&
      Boolean(piece.kind === 'icon' || shapes[shape].source?.isClear || isMark)
    );
  };
  const drawerOf = (match: Match): number | undefined => {
    const piece = pieceOf(match);
    const shape = match.original && (features.objects ? shapeUnder(piece) : subjects.get(match)?.shape);
    const own = indexes.get(shape);
    if (own !== undefined && (gone.has(shape) || isText(piece, own) || totalOf(match.cost) === 0)) return own;
    const isLoose = !match.original || own === 0;
    const writer =
      isLoose && (piece.kind === 'word' || (piece.kind === 'icon' && !match.original)) ? writerOf(piece) : undefined;
    // Text that a shape hid shows once that is gone.
    const cover = match.original ? undefined : indexes.get(subjects.get(match)?.shape);
    return (
      (writer === undefined ? undefined : Math.max(writer, cover ?? writer)) ??
      (isLoose || piece.kind === 'ground' || match.type === 'area' ? paint?.sharesOf(piece)[0]?.[0] : undefined) ??
      own
    );
  };
  const ownership: Ownership = { owners: new Map(), parts: new Map(), unreadable: new Set(), moves, paint };
  for (const match of matches) {
    const shares =
      match.type === 'area' && match.original.kind === 'ground' ? (paint?.sharesOf(match.original) ?? []) : [];
    const parts = shares.map(([shape, share]): [Match, number] => {
      const part = partOf(match as AreaMatch, shapes[shape], share);
      ownership.owners.set(part, { shape, role: 'paint' });
      return [part, share];
    });
    if (parts.length > 0) {
      ownership.parts.set(match, parts);
      continue;
    }
    const [piece, shape] = [pieceOf(match), drawerOf(match)];
    if (shape === undefined) continue;
    const role = isText(piece, shape) ? 'text' : 'paint';
    const ground =
      role === 'text' && isInGroundColour(match, pictures)
        ? indexes.get(shapeUnder({ ...piece, kind: 'ground' }))
        : undefined;
    if (ground !== undefined) ownership.unreadable.add(shape);
    ownership.owners.set(match, ground === undefined ? { shape, role } : { shape: ground, role: 'obscured' });
  }
  blameOverflow(ownership);
  return ownership;
}

function blameOverflow({ owners, unreadable }: Ownership): void {
  const words = [...owners].filter(([match, { role }]) => role === 'text' && totalOf(match.cost) > 0);
  const added = Grid.of(
    words.flatMap(([match, { shape }]) => (match.type === 'added' ? { ...match.candidate, match, shape } : [])),
  );
  for (const [match, { shape }] of words) {
    const piece = pieceOf(match);
    const isSpoilt = match.type === 'lost' || match.faults.garbled + match.faults.overlaid > 0;
    const reach = match.type === 'lost' ? 0 : 3 * piece.height;
    const over = isSpoilt && added.near(piece, 2 * reach, reach).find((each) => each.shape !== shape);
    if (!over) continue;
    owners.set(match, { shape: over.shape, role: 'obscured', under: over.match });
    unreadable.add(shape);
  }
}

function partOf(area: AreaMatch, shape: Box, share: number): AreaMatch {
  const box = intersection(area.original, grown(shape, 4));
  const cost = Object.fromEntries(PARTS.map((part) => [part, area.cost[part] * share]));
  return { ...area, original: { ...area.original, ...(areaOf(box) > 0 && box) }, cost: { ...area.cost, ...cost } };
}

function isInGroundColour({ type, original }: Match, pictures: Pictures): boolean {
  const ink = type === 'lost' && parseColour(original.colour)?.rgb;
  if (!ink) return false;
  const grounds = [original.x - 2, centreOf(original).x, original.x + original.width + 2].map((x) =>
    pictures.candidate.at(x, centreOf(original).y),
  );
  return grounds.every((ground) => ground && distance(ground, ink) <= UNSEEN);
}

function paintMapOf(
  { matches, pictures }: ScoredShapes,
  shapes: ElementBox[],
  features: SourceFeatures,
  moves: Map<number, Box>,
): PaintMap | undefined {
  const [painted, words] = [false, true].map((isWord): Box[] =>
    matches
      .filter((match) => totalOf(match.cost) > 0 && (pieceOf(match).kind === 'word') === isWord)
      .flatMap(({ original, candidate }) => [original, candidate].filter((piece) => piece !== undefined)),
  );
  const reaches = features.shapes.map(({ reach = 0 }) => reach);
  return painted.length > 0 ? new PaintMap(shapes, reaches, pictures, painted, words, moves) : undefined;
}

/** Text that overflows is of the nearest shape that has its wording, or else of one that it touches. */
function writerFinder(shapes: ElementBox[], features: SourceFeatures): (piece: Piece) => number | undefined {
  const wordings = features.shapes.map(({ spans = [] }) => wordingOf(spans.map(({ text }) => text).join('')));
  const written = [...shapes.keys()].filter((index) => wordings[index]).reverse();
  return (piece) => {
    const wording = wordingOf(piece.text);
    const away = (index: number): number => distanceBetween(shapes[index], piece);
    const holders = wording.length > 1 ? written.filter((index) => wordings[index].includes(wording)) : [];
    return highest(
      holders.length > 0 ? holders : written.filter((index) => away(index) <= piece.height / 2),
      (index) => -away(index),
    );
  };
}
