// What a layer paints outside its own box, where the file does not store that.
import { between, bottomOf, rightOf, union } from '../../harness/model/boxes.js';
import type { Box, Point } from '../../harness/model/geometry.js';
import { grown } from '../affine.js';
import { strokeOutside } from './layers.js';

export interface FigmaEffect {
  type?: string;
  visible?: boolean;
  offset?: Point;
  radius?: number;
  spread?: number;
}

export type SideWeights = Partial<Record<'top' | 'right' | 'bottom' | 'left', number>>;

/** A .fig and the API each have their own name for it. */
const BLURS = ['FOREGROUND_BLUR', 'LAYER_BLUR'];

export function withEffects(box: Box, effects: FigmaEffect[] = []): Box {
  let covered = box;
  for (const { type = '', visible, offset, radius = 0, spread = 0 } of effects) {
    if (visible === false) continue;
    if (type === 'DROP_SHADOW') covered = union(covered, grown(box, radius + spread, offset));
    if (BLURS.includes(type)) covered = union(covered, grown(box, radius));
  }
  return covered;
}

/** `box` is the upright box around a layer that is turned by `rotation` radians. */
export function withStroke(box: Box, weights: SideWeights, align: string | undefined, rotation: number): Box {
  const [top, right, bottom, left] = [weights.top, weights.right, weights.bottom, weights.left].map((weight) =>
    strokeOutside(Number(weight), align),
  );
  if (Math.abs(rotation) < 1e-3)
    return between(box.x - left, box.y - top, rightOf(box) + right, bottomOf(box) + bottom);
  return grown(box, Math.max(top, right, bottom, left) * (Math.abs(Math.cos(rotation)) + Math.abs(Math.sin(rotation))));
}
