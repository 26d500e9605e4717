import { union } from '../../harness/model/boxes.js';
import { SourceFault } from '../../harness/model/errors.js';
import type { Box } from '../../harness/model/geometry.js';
import { oneLine } from '../../harness/system/text.js';
import { grown } from '../affine.js';
import { fontsOfWords } from '../text-fonts.js';
import { type FigmaPaint, inCase, paintOfLayer } from './content.js';
import { type DesignFrame, overflowsOf } from './frames.js';
import { elementsOfFrame, type Layer, strokeOutside } from './layers.js';
import { type FigmaEffect, type SideWeights, withEffects, withStroke } from './overhang.js';

const HOLDERS = new Set(['DOCUMENT', 'CANVAS', 'SECTION']);
const FRAME_TYPES = new Set(['FRAME', 'COMPONENT', 'COMPONENT_SET', 'INSTANCE']);
const MAX_DEPTH = 200;

interface TypeStyle {
  fontFamily?: string;
  textCase?: string;
  /** `ENDING` where an ellipsis cuts off what does not fit. Older files say it in `textAutoResize`. */
  textTruncation?: string;
  textAutoResize?: string;
}

interface ApiNode {
  id?: string;
  name?: string;
  type?: string;
  visible?: boolean;
  clipsContent?: boolean;
  isMask?: boolean;
  fills?: FigmaPaint[];
  strokes?: FigmaPaint[];
  strokeWeight?: number;
  individualStrokeWeights?: SideWeights | null;
  strokeAlign?: string;
  effects?: FigmaEffect[];
  characters?: string;
  style?: TypeStyle;
  /** For each character, the key of its style in the table. */
  characterStyleOverrides?: number[];
  styleOverrideTable?: Record<string, TypeStyle>;
  opacity?: number;
  blendMode?: string;
  /** In radians. */
  rotation?: number;
  children?: ApiNode[];
  absoluteBoundingBox?: Box | null;
  absoluteRenderBounds?: Box | null;
  exportSettings?: { suffix?: string; constraint?: { type?: string; value?: number } }[];
}

interface ApiResponse extends ApiNode {
  document?: ApiNode;
  nodes?: Record<string, { document?: ApiNode } | null>;
  err?: unknown;
}

/** The frames in the answer to `GET /v1/files/KEY` or `GET /v1/files/KEY/nodes`, or in one node cut out of it. */
export function framesOfResponse(data: unknown, name: string): DesignFrame[] {
  const response = (data ?? {}) as ApiResponse;
  const roots = response.nodes ? Object.values(response.nodes).map((entry) => entry?.document) : [response.document];
  const nodes = response.absoluteBoundingBox || HOLDERS.has(response.type ?? '') ? [response] : objectsIn(roots);
  if (nodes.length > 0) return nodes.flatMap((node) => (isHolder(node) ? framesIn(node, name) : frameOf(node, name)));

  const cause = response.err
    ? `it holds the error "${oneLine(String(response.err)).slice(0, 200)}"`
    : 'it has no "document", and no "nodes" that have one';
  throw new SourceFault(
    'wrong-file-type',
    `${name} is not a design from Figma's API: ${cause}. Save the answer to GET /v1/files/KEY or /v1/files/KEY/nodes.`,
    { path: name },
  );
}

function framesIn(holder: ApiNode, file: string, outerPage?: string, depth = 0): DesignFrame[] {
  if (depth > MAX_DEPTH)
    throw new SourceFault('limit-exceeded', `${file} nests sections more than ${MAX_DEPTH} deep.`, {
      file,
      limit: MAX_DEPTH,
    });
  const page = holder.type === 'CANVAS' ? String(holder.name ?? '') : outerPage;
  return visibleChildren(holder).flatMap((node) => {
    if (isHolder(node)) return framesIn(node, file, page, depth + 1);
    return FRAME_TYPES.has(node.type ?? '') ? [{ ...frameOf(node, file), page }] : [];
  });
}

function frameOf(node: ApiNode, file: string): DesignFrame {
  const name = String(node.name ?? '');
  const box = node.absoluteBoundingBox;
  if (!isBox(box)) {
    throw new SourceFault(
      'frame-without-box',
      `${file} gives no "absoluteBoundingBox" for the frame "${oneLine(name).slice(0, 100)}". Save the API's answer unchanged.`,
      { file },
    );
  }
  return {
    id: String(node.id ?? ''),
    name,
    width: box.width,
    height: box.height,
    overflows: overflowsOf(box, exportBoxes(node, box)),
    elements: () => elementsOfFrame(layerOf(node), box),
    presets: objectsIn(node.exportSettings).map(({ suffix, constraint }) => ({
      suffix: String(suffix ?? ''),
      scale: constraint?.type === 'SCALE' ? Number(constraint.value) : undefined,
    })),
  };
}

function layerOf(node: ApiNode): Layer {
  const [fills, strokes] = [node.fills, node.strokes].map((paints) =>
    objectsIn(paints).filter(({ visible }) => visible !== false),
  );
  const margin = strokes.length > 0 ? strokeOutside(Number(node.strokeWeight), node.strokeAlign) : 0;
  const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  return {
    id: String(node.id ?? ''),
    name: String(node.name ?? ''),
    type: String(node.type ?? ''),
    box: isBox(node.absoluteBoundingBox) ? grown(node.absoluteBoundingBox, margin) : undefined,
    fills: fills.map(({ type }) => String(type)),
    hasStroke: strokes.length > 0,
    clips: node.clipsContent === true,
    isMask: node.isMask === true,
    opacity: Number(node.opacity ?? 1),
    ...paintOfLayer(fills, strokes, node.blendMode),
    isUpright: Math.abs(Math.sin(2 * Number(node.rotation ?? 0))) < 2e-3,
    text: text(node.characters),
    shownText: shownTextOf(node),
    font: text(node.style?.fontFamily),
    wordFonts: fontsOfWords(text(node.characters) ?? '', (index) =>
      text(node.styleOverrideTable?.[node.characterStyleOverrides?.[index] ?? 0]?.fontFamily ?? node.style?.fontFamily),
    ),
    properties: () => ({ ...node }),
    children: () => visibleChildren(node).map(layerOf),
  };
}

function shownTextOf({ characters, style, characterStyleOverrides, styleOverrideTable }: ApiNode): string | undefined {
  const mayBeCut = style?.textTruncation === 'ENDING' || style?.textAutoResize === 'TRUNCATE';
  if (typeof characters !== 'string' || mayBeCut) return undefined;
  return inCase(
    characters,
    (index) => styleOverrideTable?.[characterStyleOverrides?.[index] ?? 0]?.textCase ?? style?.textCase,
  );
}

/** What an export of the frame may cover, the likeliest first. */
function exportBoxes(frame: ApiNode, box: Box): Box[] {
  const isStored = isBox(frame.absoluteRenderBounds);
  const stored = (node: ApiNode): Box | null | undefined => node.absoluteRenderBounds;
  const painted = union(box, paintedBox(frame) ?? box);
  // Exports also take in layers that paint nothing, which render bounds need not.
  return [isStored ? painted : withLayers(painted, frame, paintedBox), withLayers(painted, frame, stored)];
}

/** A node's render bounds, or else its box with its own stroke and effects. */
function paintedBox(node: ApiNode): Box | undefined {
  const { absoluteBoundingBox: box, strokeWeight: all } = node;
  if (isBox(node.absoluteRenderBounds)) return node.absoluteRenderBounds;
  if (!isBox(box)) return undefined;
  const weights = node.individualStrokeWeights ?? { top: all, right: all, bottom: all, left: all };
  const hasStroke = objectsIn(node.strokes).some(({ visible }) => visible !== false);
  const stroked = hasStroke ? withStroke(box, weights, node.strokeAlign, Number(node.rotation) || 0) : box;
  return withEffects(stroked, objectsIn(node.effects));
}

function withLayers(box: Box, node: ApiNode, boundsOf: (node: ApiNode) => Box | null | undefined, depth = 0): Box {
  if (node.clipsContent || node.type === 'BOOLEAN_OPERATION' || depth > MAX_DEPTH) return box;
  return visibleChildren(node).reduce((covered, child) => {
    const withChild = [child.absoluteBoundingBox, boundsOf(child)].filter(isBox).reduce(union, covered);
    return withLayers(withChild, child, boundsOf, depth + 1);
  }, box);
}

function isHolder(node: ApiNode): boolean {
  return HOLDERS.has(node.type ?? '');
}

function visibleChildren(node: ApiNode): ApiNode[] {
  return objectsIn(node.children).filter((child) => child.visible !== false);
}

function objectsIn<T>(list: (T | undefined)[] | undefined): T[] {
  return Array.isArray(list) ? list.filter((item): item is T => typeof item === 'object' && item !== null) : [];
}

function isBox(box: Box | null | undefined): box is Box {
  return !!box && [box.x, box.y, box.width, box.height].every(Number.isFinite);
}
