import type { CriticalKind, PieceKind } from '../../model/defects.js';
import type { Box, Point, Size } from '../../model/geometry.js';
import type { Faults, ScoreParts } from '../../model/matches.js';
import type { Mark, PictureChange } from '../../model/regions.js';
import { NO_FAULTS, noCost } from '../cost.js';
import type { MatchSide, PiecePair, Single } from '../match/pairs.js';
import type { Label } from '../segment/pieces.js';

/** A piece with what was measured of it. Lengths are in pixels of the canvas, and costs in units of weight. */
export interface PieceFinding {
  kind: PieceKind;
  original?: Box;
  candidate?: Box;
  weight: number;
  pair?: PiecePair;
  single?: Single;
  /** Of words that a file gives, and that its picture does not have as text. */
  text?: string;
  /** Of a piece that only one side has: where the other would have it. */
  expected?: Box;
  /** Of such a piece, from 0 to 1: how much unmatched ink there could be it, and how much of its outline shows there. */
  unmatchedInk: number;
  outlineShare: number;
  faults: Faults;
  cost: ScoreParts;
  /** The outline that it is part of, on the original's side where it has one, and its paragraph. Else -1. */
  frame: number;
  block: number;
  /** Of the line or panel that it is part of: how far that moved, and how much of that is not inherited. */
  offset?: Point;
  own?: Point;
  /** Of its line, where that is seen to differ. */
  scale?: Size;
  /** How much further apart the lines of its paragraph are. */
  lineGap?: number;
  /** The piece whose own error it follows. */
  cause?: PieceFinding;
  /** Whether it is sure to be what it seems: lost, added, another word, or ground of another colour. */
  isSure: boolean;
  /** It is a spot on a picture. */
  isOnPicture?: boolean;
  defect?: CriticalKind;
  picture?: PictureChange;
  mark?: Mark;
  isMarkAdded?: boolean;
  /** Of a piece that is displaced or swapped: how far it is from where its neighbours put it. */
  away?: Point;
  /** Of a word that the candidate's source has, but in the colour of its ground. */
  isHidden?: boolean;
  /** One of its letters is another, while the rest are the same pixels. */
  hasOtherLetter?: boolean;
  /** As 0xrrggbb. */
  colours?: { original?: number; candidate?: number };
  /** The cells of a patch of ground, or of an unexplained difference. */
  cells?: number[];
  /** It differs in a way that costs nothing, as a paler hairline does, or text under the text-rendering rule. */
  isForgiven?: boolean;
  /** Its letters have other shapes only because one side drew the metric twin of the other's font. */
  isInTwinFont?: boolean;
}

export function findingOf(
  kind: PieceKind,
  original: Box | undefined,
  candidate: Box | undefined,
  weight: number,
): PieceFinding {
  return {
    kind,
    original,
    candidate,
    weight,
    pair: undefined,
    single: undefined,
    text: undefined,
    expected: undefined,
    unmatchedInk: 0,
    outlineShare: 0,
    faults: { ...NO_FAULTS },
    cost: noCost(),
    frame: -1,
    block: -1,
    offset: undefined,
    own: undefined,
    scale: undefined,
    lineGap: undefined,
    cause: undefined,
    isSure: true,
    isOnPicture: false,
    defect: undefined,
    picture: undefined,
    mark: undefined,
    isMarkAdded: false,
    away: undefined,
    isHidden: false,
    hasOtherLetter: false,
    colours: undefined,
    cells: undefined,
    isForgiven: false,
    isInTwinFont: false,
  };
}

/** A finding that has both sides. */
export type Paired = PieceFinding & { pair: PiecePair; original: Box; candidate: Box };

/** Where the original has a finding, or would have it. */
export const placeOf = ({ original, expected }: PieceFinding): Box => (original ?? expected) as Box;

/** The known words of a finding on one side. */
export function labelsOf(matchSide: MatchSide, finding: PieceFinding): Label[] {
  const { pair, single } = finding;
  const span = finding[matchSide.name] && (single?.span ?? pair?.spans?.[matchSide.name]);
  return pair?.labels?.[matchSide.name] ?? (span ? matchSide.labelsOf(span) : []);
}
