import type { Box, Point, Size } from '../../model/geometry.js';
import type { PieceKind, ScoreParts } from '../../model/matches.js';
import { type Faults, NO_FAULTS, noCost } from '../cost.js';
import type { Pair } from '../match/pairs.js';

/** A piece with what was measured of it. Lengths are in pixels of the canvas, and costs in units of weight. */
export interface Finding {
  kind: PieceKind;
  original?: Box;
  candidate?: Box;
  weight: number;
  pair?: Pair;
  faults: Faults;
  cost: ScoreParts;
  /** The outline that it is part of, on the original's side where it has one, and its paragraph. Else -1. */
  frame: number;
  block: number;
  /** Of the line or panel that it is part of: how far that moved, and how much of it is its own doing. */
  offset?: Point;
  own?: Point;
  /** Of its line, where that is seen to differ. */
  scale?: Size;
  /** How much further apart the lines of its paragraph are. */
  lineGap?: number;
  /** The piece whose own error it follows. */
  cause?: Finding;
  /** The neighbour that its own error was measured against. */
  source?: Finding;
  /** Of ground that may just as well belong to something that moved far. */
  isUnsure?: boolean;
  /** As 0xrrggbb. */
  colours?: { original?: number; candidate?: number };
  /** What each side says, where both know and it differs. */
  wording?: { original: string; candidate: string };
  /** The cells of a patch of ground, or of an unexplained difference. */
  cells?: number[];
  /** The text-rendering rule forgives its shapes. */
  isForgiven?: boolean;
}

export function findingOf(
  kind: PieceKind,
  original: Box | undefined,
  candidate: Box | undefined,
  weight: number,
): Finding {
  return {
    kind,
    original,
    candidate,
    weight,
    pair: undefined,
    faults: { ...NO_FAULTS },
    cost: noCost(),
    frame: -1,
    block: -1,
    offset: undefined,
    own: undefined,
    scale: undefined,
    lineGap: undefined,
    cause: undefined,
    source: undefined,
    isUnsure: false,
    colours: undefined,
    wording: undefined,
    cells: undefined,
    isForgiven: false,
  };
}

/** A finding that has both sides. */
export type Paired = Finding & { pair: Pair; original: Box; candidate: Box };
