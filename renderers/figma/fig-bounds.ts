import type { Box } from '../../harness/score/types.js';
import { type FigNode, type FigTree, idOf, type Matrix } from './fig-nodes.js';
import { union } from './frames.js';

const IDENTITY: Matrix = { m00: 1, m01: 0, m02: 0, m10: 0, m11: 1, m12: 0 };
const CONTAINERS = new Set(['FRAME', 'GROUP', 'SYMBOL', 'INSTANCE']);
const STROKE_OUTSIDE: Record<string, number> = { INSIDE: 0, CENTER: 0.5, OUTSIDE: 1 };
const MAX_DEPTH = 200;
/** Components within components multiply, so a small file can describe any number of layers. */
const MAX_STEPS = 5_000_000;

/** The overrides of one instance that the walk is inside, and the path from that instance to here. */
interface Scope {
  overrides: Map<string, FigNode>;
  path: string;
}

/** A node's own box on the page. That of a rotated node is the upright box around it. */
export function boundingBox(node: FigNode, matrix: Matrix = node.transform ?? IDENTITY, margin = 0): Box {
  const xs = [-margin, (node.size?.x ?? 0) + margin];
  const ys = [-margin, (node.size?.y ?? 0) + margin];
  const { m00, m01, m02, m10, m11, m12 } = matrix;
  const corner = (x: number, y: number): Box => ({
    x: m00 * x + m01 * y + m02,
    y: m10 * x + m11 * y + m12,
    width: 0,
    height: 0,
  });
  return xs.flatMap((x) => ys.map((y) => corner(x, y))).reduce(union);
}

/**
 * Works out what Figma's export of a frame covers, which a .fig does not store: the box of every visible layer that
 * nothing clips, painted or not, with strokes, shadows and blurs.
 */
export class ExportBounds {
  private steps = 0;

  constructor(private readonly tree: FigTree) {}

  of(frame: FigNode): Box {
    return this.covered(frame, IDENTITY, [], 0);
  }

  private covered(node: FigNode, parent: Matrix, scopes: Scope[], depth: number): Box {
    const matrix = multiply(parent, node.transform ?? IDENTITY);
    let box = boundingBox(node, matrix, strokeMargin(node));
    const isOpen = node.frameMaskDisabled || node.resizeToFit || node.type === 'GROUP';
    if (!CONTAINERS.has(node.type ?? '') || !isOpen || depth > MAX_DEPTH) return withEffects(box, node);

    const isInstance = node.type === 'INSTANCE';
    const inner = isInstance ? this.enter(node, scopes) : scopes;
    const source = isInstance ? (node.overriddenSymbolID ?? node.symbolData?.symbolID) : node.guid;
    let mask: Box | undefined;
    for (const stored of this.tree.childrenOf(source)) {
      this.steps += 1 + inner.length;
      if (this.steps > MAX_STEPS) break;
      const child = overridden(stored, inner);
      if (child.visible === false || child.type === 'SLICE') continue;
      const covered = this.covered(child, matrix, inner, depth + 1);
      if (child.mask) mask = covered;
      const shown = mask ? intersection(covered, mask) : covered;
      if (shown) box = union(box, shown);
    }
    return withEffects(box, node);
  }

  /** Innermost first, since what an outer instance says has the last word. */
  private enter(instance: FigNode, scopes: Scope[]): Scope[] {
    const overrides = new Map<string, FigNode>();
    for (const change of [...(instance.symbolData?.symbolOverrides ?? []), ...(instance.derivedSymbolData ?? [])]) {
      const path = (change.guidPath?.guids ?? []).map(idOf).join('/');
      overrides.set(path, { ...overrides.get(path), ...change });
      this.steps++;
    }
    const outer = scopes.map((scope) => ({ ...scope, path: `${scope.path}${keyOf(instance)}/` }));
    return [{ overrides, path: '' }, ...outer];
  }
}

function keyOf(node: FigNode): string {
  return idOf(node.overrideKey ?? node.guid);
}

function overridden(node: FigNode, scopes: Scope[]): FigNode {
  if (scopes.length === 0) return node;
  const key = keyOf(node);
  return Object.assign({}, node, ...scopes.map(({ overrides, path }) => overrides.get(path + key)));
}

function strokeMargin(node: FigNode): number {
  if (!node.strokePaints?.some((paint) => paint.visible !== false)) return 0;
  return (node.strokeWeight ?? 0) * (STROKE_OUTSIDE[node.strokeAlign ?? 'CENTER'] ?? 0);
}

function withEffects(box: Box, node: FigNode): Box {
  let covered = box;
  for (const { type, visible, offset, radius = 0, spread = 0 } of node.effects ?? []) {
    if (visible === false) continue;
    if (type === 'DROP_SHADOW') covered = union(covered, grown(box, radius + spread, offset));
    if (type === 'FOREGROUND_BLUR') covered = union(covered, grown(box, radius));
  }
  return covered;
}

function grown({ x, y, width, height }: Box, by: number, offset = { x: 0, y: 0 }): Box {
  return { x: x + offset.x - by, y: y + offset.y - by, width: width + 2 * by, height: height + 2 * by };
}

function intersection(a: Box, b: Box): Box | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [right, bottom] = [Math.min(a.x + a.width, b.x + b.width), Math.min(a.y + a.height, b.y + b.height)];
  return right >= x && bottom >= y ? { x, y, width: right - x, height: bottom - y } : undefined;
}

function multiply(a: Matrix, b: Matrix): Matrix {
  return {
    m00: a.m00 * b.m00 + a.m01 * b.m10,
    m01: a.m00 * b.m01 + a.m01 * b.m11,
    m02: a.m00 * b.m02 + a.m01 * b.m12 + a.m02,
    m10: a.m10 * b.m00 + a.m11 * b.m10,
    m11: a.m10 * b.m01 + a.m11 * b.m11,
    m12: a.m10 * b.m02 + a.m11 * b.m12 + a.m12,
  };
}
