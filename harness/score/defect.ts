import { union } from './boxes.js';
import type { Box, Point, RegionKind, Size } from './types.js';

/** A region in the making. Lengths are in pixels of the canvas, and weights in pixels of full contrast. */
export interface Defect {
  kind: RegionKind;
  box: Box;
  cells: number[];
  /** The weight of the original's content that counts as wrong. */
  wrong: number;
  /** The weight of what is wrong where the original has no content. It adds to the content, too. */
  extra: number;
  /** The area that has no counterpart in the candidate. */
  lost: number;
  offset?: Point;
  growth?: Size;
  pushes?: Point;
}

export const weightOf = (defect: Defect): number => defect.wrong + defect.extra;

/** Makes an effect part of its cause, which keeps its box. */
export function charge(cause: Defect, effect: Defect): void {
  cause.wrong += effect.wrong;
  cause.extra += effect.extra;
  cause.lost += effect.lost;
}

/** Makes two defects one. */
export function absorb(into: Defect, part: Defect): void {
  charge(into, part);
  into.box = union(into.box, part.box);
  for (const cell of part.cells) into.cells.push(cell);
}
