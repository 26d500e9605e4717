// The gate fails a view for one word that is newly lost or wrong. On pixels alone, a matcher also loses a word now and
// then that is only restyled, so these two verdicts need more evidence here than they do for the score.

import { areaOf, grown } from '../model/boxes.js';
import { DEFECT_KINDS, type DefectKind, type Defects, formatPlaces, type Place } from '../model/defects.js';
import type { Box } from '../model/geometry.js';
import type { Match, Piece } from '../model/matches.js';
import { isInk, joinAreas, joinLines, sharedArea } from '../model/places.js';
import { Grid } from '../score/grid.js';

/** Below this confidence, a small change elsewhere can turn a match into a loss. */
const SURE = 0.5;
/** In px: a few lines up and down, and a column to either side. */
const AROUND = { x: 400, y: 80 };
/** Among things that have moved, a smaller or fainter piece may be a detail of a photo. Weight is by area, against text. */
const SPECK = { side: 7, weight: 0.3 };
/** As shares of a piece's weight: a style that changes the shapes of letters, and one that leaves nothing of the piece. */
const STYLE = { seen: 0.02, total: 0.8 };
/** In px: how far apart two edges end at a rounded corner. */
const CORNER = 32;
const MOST_AREAS: Partial<Record<DefectKind, number>> = { added: 12, style: 12, position: 12, shift: 3 };

type Verdict = 'lost' | 'wording' | 'differs' | undefined;

/** What the gate and the loop remember of a view's matches. */
export function defectsOf(matches: Match[]): Defects {
  const surroundings = new Surroundings(matches);
  const verdicts = matches.map((match) => verdictOf(match, surroundings));
  const defects: Defects = {};
  for (const kind of DEFECT_KINDS) {
    const most = MOST_AREAS[kind];
    const isOfKind = (match: Match, index: number): boolean =>
      most ? match.cost[kind as keyof Match['cost']] > 0 : verdicts[index] === kind;
    const places = matches.filter(isOfKind).map(placeOf);
    // Lost content and wrong wording stay piece by piece, since a single new one is a regression.
    const joined = most ? joinAreas(places, most) : kind === 'differs' ? joinLines(places) : places;
    if (joined.length > 0) defects[kind] = formatPlaces(joined);
  }
  return defects;
}

function verdictOf(match: Match, surroundings: Surroundings): Verdict {
  const { original, candidate, weight, cost, confidence } = match;
  if (!original || original.kind === 'ground') return undefined;
  const isGone = !candidate || cost.lost > weight / 2 || cost.style > STYLE.total * weight;
  const isOther = cost.wording > 0.4 * weight;
  if (!isGone && !isOther) return confidence < SURE && cost.style + cost.wording > 0.1 * weight ? 'differs' : undefined;
  const verdict = isGone ? 'lost' : 'wording';
  if (original.text && candidate?.text) return isGone || original.text !== candidate.text ? verdict : 'differs';

  const near = surroundings.of(original);
  const moved = near.filter((other) => other !== match && isMatched(other));
  if (moved.length === 0) return verdict;
  const isRedrawnHere = moved.some(isRedrawn);
  const doubts = [
    original.text === undefined && surroundings.isSpeck(match),
    candidate && (isRedrawnHere || original.kind === 'icon'),
    original.text === undefined && isRedrawnHere && near.some((other) => isEntangled(original, other)),
    original.kind === 'panel' && !near.some((other) => isLostWith(original, other)),
    isGone && surroundings.hasStandIn(match, moved),
  ];
  return doubts.some(Boolean) ? 'differs' : verdict;
}

/** A word on a photo may be cut out with it, and one within a line may have gone to another word like it. */
function isEntangled(piece: Piece, other: Match): boolean {
  const { original, candidate } = other;
  if (piece.kind !== 'word' || !original || !candidate || original === piece) return false;
  if (original.kind === 'picture') return sharedArea(original, piece) > 0;
  const line = { ...piece, x: piece.x - 2 * piece.height, width: piece.width + 4 * piece.height };
  return original.kind === 'word' && isMatched(other) && sharedArea(original, line) > 0;
}

/** One edge of a box comes and goes with the colours beside it. A lost box has several. */
function isLostWith(edge: Piece, { original, candidate }: Match): boolean {
  return original?.kind === 'panel' && original !== edge && !candidate && sharedArea(grown(edge, CORNER), original) > 0;
}

function isMatched({ original, candidate, confidence }: Match): boolean {
  return Boolean(original && candidate) && original?.kind !== 'ground' && confidence >= SURE;
}

/** In another font or size, one word can look like another. */
function isRedrawn({ original, weight, cost }: Match): boolean {
  return original?.kind === 'word' && cost.style > STYLE.seen * weight;
}

class Surroundings {
  private readonly byOriginal = new Grid<Match>();
  /** What the candidate shows and nothing accounts for. */
  private readonly strays = new Grid<Match>();
  private readonly textWeight: number;

  constructor(matches: Match[]) {
    for (const match of matches) {
      if (match.original) this.byOriginal.add(match, match.original);
      if (match.candidate && match.candidate.kind !== 'ground' && !isMatched(match))
        this.strays.add(match, match.candidate);
    }
    const words = matches.filter(({ original }) => original?.kind === 'word').map(weightByArea);
    this.textWeight = words.sort((a, b) => a - b)[Math.floor(words.length * 0.75)] ?? 0;
  }

  of(piece: Box): Match[] {
    return this.byOriginal.near(piece, AROUND.x, AROUND.y);
  }

  isSpeck(match: Match): boolean {
    const piece = match.original as Piece;
    if (!isInk(placeOf(match))) return Math.max(piece.width, piece.height) < 3 * SPECK.side;
    return Math.min(piece.width, piece.height) < SPECK.side || weightByArea(match) < SPECK.weight * this.textWeight;
  }

  /** Whether something of its kind and size is left over where its neighbours went. That may be the piece itself. */
  hasStandIn(match: Match, neighbours: Match[]): boolean {
    const piece = match.original as Piece;
    const distance = ({ original }: Match): number =>
      Math.hypot((original as Piece).x - piece.x, 4 * ((original as Piece).y - piece.y));
    const { offset = { x: 0, y: 0 } } = neighbours.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    const place = { ...piece, x: piece.x + offset.x, y: piece.y + offset.y };
    return this.strays.near(place, AROUND.x, AROUND.y).some((other) => {
      const stray = other.candidate as Piece;
      const words = stray.text?.toLowerCase().split(' ');
      const isOtherText =
        words &&
        piece.text
          ?.toLowerCase()
          .split(' ')
          .every((word) => !words.includes(word));
      const isAlike = isInk({ ...stray, piece: stray.kind }) === isInk(placeOf(match));
      return (
        other !== match && isAlike && !isOtherText && stray.height < 3 * piece.height && piece.height < 3 * stray.height
      );
    });
  }
}

function weightByArea({ weight, original }: Match): number {
  return weight / areaOf(original as Piece);
}

function placeOf({ original, candidate }: Match): Place {
  const { kind, x, y, width, height } = (original ?? candidate) as Piece;
  const [left, top] = [Math.round(x), Math.round(y)];
  return {
    piece: kind,
    x: left,
    y: top,
    width: Math.max(1, Math.round(width)),
    height: Math.max(1, Math.round(height)),
  };
}
