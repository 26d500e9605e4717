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

export type PieceKind = 'word' | 'icon' | 'rule' | 'panel' | 'picture' | 'ground';

/** One visible thing on one side, in px. */
export interface Piece extends Box {
  kind: PieceKind;
  /** Of its ink or fill, as #rrggbb. */
  colour?: string;
  /** Where its source knows it. */
  text?: string;
  /** Indexes into `texts` and `elements` of that side's layout, where it has one. */
  run?: number;
  element?: number;
}

/** A piece of the original with its counterpart. A lost piece has no `candidate`, and an added one no `original`. */
export interface Match {
  original?: Piece;
  candidate?: Piece;
  /** The points that losing the piece would cost. */
  weight: number;
  /** All 0 where nothing can be seen to differ. */
  cost: ScoreParts;
  /** Candidate minus original. */
  offset?: Point;
  /** The part of `offset` that the piece's neighbours do not explain. */
  ownOffset?: Point;
  /** Candidate over original. */
  scale?: Size;
  /** From 0 to 1: how sure it is that the two are the same thing. */
  confidence: number;
  /** Index of the region that reports it. */
  region?: number;
}
