import type { CriticalKind } from './defects.js';
import type { Box, Point, Size } from './geometry.js';

export type RegionKind = 'moved' | 'missing' | 'added' | 'recoloured' | 'resized' | 'changed';

export type PictureChange = 'another' | 'mirrored' | 'grey' | 'blurred' | 'recropped';
export type Mark = 'underline' | 'strike-through' | 'overline' | 'exponent or index' | 'bullet' | 'arrowhead';

/** One located defect, in px. */
export interface Region extends Box {
  kind: RegionKind;
  /** Its kind of critical defect, where it is one. */
  critical?: CriticalKind;
  /** Around its pieces on each side. Lost content has no `candidate`, and added content no `original`. */
  boxes?: { original?: Box; candidate?: Box };
  /** Its own error in place, against its neighbours: candidate minus original. Any kind may have one. */
  offset?: Point;
  /** The candidate's element, where the candidate is a page. */
  selector?: string;
  /** What is wrong, with figures, such as "a.btn is 4 px too low". */
  hint: string;
  /** Of a recolouring, as #rrggbb. */
  colours?: { original: string; candidate: string };
  /** Of a recolouring: whether the colours are those of text or lines, or of a filled area. */
  paint?: 'ink' | 'background';
  /** How far this defect pushes what follows it. Those effects are part of its cost, and are no regions of their own. */
  pushes?: Point;
  /** Of a resize: candidate minus original. */
  growth?: Size;
  /** This many rows each have `offset` against the one above. */
  repeats?: number;
  /** Whether it is mostly text. */
  isText?: boolean;
  /** Of text in another size or spacing: candidate over original. */
  textScale?: Size;
  /** How much further apart its lines are. */
  lineGap?: number;
  /** Its lines break in other places. */
  wraps?: boolean;
  /** It lies on or under other content. */
  overlaps?: boolean;
  /** It is the same thing in other shapes, such as another font or weight. */
  reshaped?: boolean;
  /** What happened to a picture. */
  picture?: PictureChange;
  /** A mark that is on one side only. */
  mark?: Mark;
  /** What each side says, where both know their text and it differs. */
  wording?: { original: string; candidate: string };
  /** The points of the score that this defect costs. */
  cost: number;
}
