import type { PieceKind } from '../model/defects.js';
import type { Box, Point, Size } from '../model/geometry.js';
import { isSameThing, type Match } from '../model/matches.js';
import { sharedArea } from '../model/places.js';
import { totalOf } from '../score/cost.js';
import { roundedBox, unionOf } from './causes/numbers.js';

const NEIGHBOURHOOD = 300;

/** One visible thing, as both sides have it. What is lost has no `candidate`, and what is added no `original`. */
export interface InspectedPiece {
  kind: PieceKind;
  original?: Box & { text?: string; colour?: string };
  candidate?: Box & { text?: string; colour?: string };
  /** Candidate minus original, and the part of that which the neighbours do not explain. */
  offset?: Point;
  ownOffset?: Point;
  scale?: Size;
  /** In points of the view's score. */
  cost: number;
}

export type SideName = 'original' | 'candidate';

/** The matches whose piece on `side` lies mostly in `box`. */
export function matchesIn(matches: Match[], side: SideName, box: Box): Match[] {
  return matches.filter((match) => {
    const piece = match[side];
    return piece && piece.kind !== 'ground' && sharedArea(piece, box) > (piece.width * piece.height) / 2;
  });
}

/** Where the other side has the content of `box`. `matches` may leave out what is in place. */
export function counterpartOf(matches: Match[], side: SideName, box: Box): Box {
  const other = side === 'original' ? 'candidate' : 'original';
  const inside = matchesIn(matches, side, box);
  const paired = inside.filter((match) => match[other]);
  if (paired.length === 0) return inside.length > 0 ? shiftedLikeNeighbour(matches, side, box) : box;
  const [here, there] = [side, other].map((name) => unionOf(paired.map((match) => match[name as SideName] as Box)));
  return unionOf([{ ...box, x: box.x + there.x - here.x, y: box.y + there.y - here.y }, there]);
}

/** What only one side has would stand where the page around it has shifted to. */
function shiftedLikeNeighbour(matches: Match[], side: SideName, box: Box): Box {
  const distance = (match: Match): number => Math.abs((match[side] as Box).y - box.y);
  const [nearest] = matches
    .filter(isSameThing)
    .filter((match) => distance(match) < NEIGHBOURHOOD)
    .sort((a, b) => distance(a) - distance(b));
  const shift = (nearest?.offset.y ?? 0) - (nearest?.ownOffset.y ?? 0);
  return { ...box, y: box.y + (side === 'original' ? shift : -shift) };
}

export function inspectedPiece(match: Match): InspectedPiece {
  const { original, candidate, cost } = match;
  const { offset, ownOffset, scale } = match.type === 'paired' ? match : {};
  const [left, right] = [original, candidate].map(
    (piece) => piece && { ...roundedBox(piece), text: piece.text, colour: piece.colour },
  );
  const kind = (original ?? candidate)?.kind as PieceKind;
  return {
    kind,
    original: left,
    candidate: right,
    offset,
    ownOffset,
    scale,
    cost: Math.ceil(totalOf(cost) * 1000) / 1000,
  };
}
