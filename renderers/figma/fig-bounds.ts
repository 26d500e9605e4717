import { union } from '../../harness/model/boxes.js';
import type { Box } from '../../harness/model/geometry.js';
import { IDENTITY, intersection, type Matrix, multiply, placedBox } from '../affine.js';
import { type FigNode, type FigTree, type InstanceScope, isOpen } from './fig-nodes.js';
import { strokeOutside } from './layers.js';
import { withEffects } from './overhang.js';

const CONTAINERS = new Set(['FRAME', 'GROUP', 'SYMBOL', 'INSTANCE']);
const MAX_DEPTH = 200;

/** A node's own box on the page. That of a rotated node is the upright box around it. */
export function boundingBox(node: FigNode, matrix: Matrix = node.transform ?? IDENTITY, margin = 0): Box {
  return placedBox({ width: node.size?.x ?? 0, height: node.size?.y ?? 0 }, matrix, margin);
}

/**
 * What Figma's export of a node covers, which a .fig does not store: the box of every visible layer that nothing
 * clips, painted or not, with strokes, shadows and blurs.
 */
export function exportBounds(
  tree: FigTree,
  node: FigNode,
  outer = IDENTITY,
  scopes: InstanceScope[] = [],
  depth = 0,
): Box {
  const matrix = multiply(outer, node.transform ?? IDENTITY);
  let box = boundingBox(node, matrix, strokeMargin(node));
  if (!CONTAINERS.has(node.type ?? '') || !isOpen(node) || depth > MAX_DEPTH) return withEffects(box, node.effects);

  const inner = tree.shownIn(node, scopes);
  let mask: Box | undefined;
  for (const child of inner.nodes) {
    const covered = exportBounds(tree, child, matrix, inner.scopes, depth + 1);
    if (child.mask) mask = covered;
    const shown = mask ? intersection(covered, mask) : covered;
    if (shown) box = union(box, shown);
  }
  return withEffects(box, node.effects);
}

export function strokeMargin(node: FigNode): number {
  if (!node.strokePaints?.some((paint) => paint.visible !== false)) return 0;
  return strokeOutside(node.strokeWeight, node.strokeAlign);
}
