import type { CriticalKind, PieceKind } from './defects.js';
import type { Box, Point, Size } from './geometry.js';

/** Scores of different versions are never compared. What states no version is of version 1. */
export const SCORE_VERSION = 3;

/** Points of the score by what went wrong. They add up to the score. */
export interface ScoreParts {
  /** Content of the original that the candidate lacks. */
  lost: number;
  /** Content that only the candidate has. */
  added: number;
  /** Text that says something else. */
  wording: number;
  /** Another shape, font, size or colour. */
  style: number;
  /** Out of place against its neighbours. */
  position: number;
  /** Out of place only because what comes before it is. */
  shift: number;
}

/** One visible thing on one side, in px. */
export interface Piece extends Box {
  kind: PieceKind;
  /** Of its ink or fill, as #rrggbb. */
  colour?: string;
  /** Where its source knows it. */
  text?: string;
  /** Index into the `elements` of that side's layout, where that has some. */
  element?: number;
}

/** What can be wrong with a piece that is there. Each is 0 where nothing can be seen. */
export interface Faults {
  /** From 0 to 1: how far it is from saying or showing the same at all. */
  garbled: number;
  /** How unlike the shapes are, from 0 to about 1. */
  shape: number;
  /** Logarithms of the ratios of stroke weight and of size. */
  boldness: number;
  size: number;
  /** The same, of the distance between its paragraph's lines. */
  leading: number;
  /** In levels of 255. */
  colour: number;
  /** From 0 to 1: how much of its contrast is gone. */
  faded: number;
  /** From 0 to 1: how much of a picture's fine detail is gone, and how much of it is cut otherwise. */
  blurred: number;
  recropped: number;
  /** 1 if a picture is mirrored, or if a word's underline, strike-through or exponent is on one side only. */
  mirrored: number;
  mark: number;
  /** In px: how far it is from where its neighbours put it, and from its place in the original. */
  own: number;
  shift: number;
  /** The part of a price for `own` that falls to it, as it outweighs the piece whose error it follows. */
  carried: number;
  /** In heights of its letters: how far a word is from the word that it should follow. */
  torn: number;
  /** 1 if it is on another line. */
  rewrapped: number;
  /** 1 if it lies on or under other text. */
  overlaid: number;
}

interface Priced {
  /** The points that losing the piece would cost. */
  weight: number;
  /** All 0 where nothing can be seen to differ. */
  cost: ScoreParts;
  faults: Faults;
  /** Only a sure match makes a claim. An unsure one still costs, and says "differs here". */
  isSure: boolean;
  /** What a reader would call wrong in it. Only a sure match has one. */
  defect?: CriticalKind;
  /** Index of the region that reports it. */
  region?: number;
}

/** A piece of the original, and its counterpart. */
export interface PairedMatch extends Priced {
  type: 'paired';
  original: Piece;
  candidate: Piece;
  /** Candidate minus original, and the part of that which the piece's neighbours do not explain. */
  offset: Point;
  ownOffset: Point;
  /** Candidate over original. */
  scale: Size;
}

export interface LostMatch extends Priced {
  type: 'lost';
  original: Piece;
  candidate?: undefined;
  /** Where the candidate would have it, as its neighbours tell. */
  expected: Box;
}

export interface AddedMatch extends Priced {
  type: 'added';
  original?: undefined;
  candidate: Piece;
}

/** Pixels that differ where no piece is: ground of another colour, or a difference that has no name. */
export interface AreaMatch extends Priced {
  type: 'area';
  original: Piece;
  candidate: Piece;
}

export type Match = PairedMatch | LostMatch | AddedMatch | AreaMatch;

/** Whether a match pairs a piece with itself, and not with something else that stands in its place. */
export const isSameThing = (match: Match): match is PairedMatch =>
  match.type === 'paired' && match.faults.garbled < 0.5;
