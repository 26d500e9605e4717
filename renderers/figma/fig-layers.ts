import { IDENTITY, type Matrix, multiply } from '../affine.js';
import { fontsOfWords } from '../text-fonts.js';
import { inCase, paintOfLayer } from './content.js';
import { propertiesOfFigNode } from './features/fig-names.js';
import { boundingBox, strokeMargin } from './fig-bounds.js';
import { type FigNode, type FigTree, type InstanceScope, idOf, isOpen } from './fig-nodes.js';
import type { Layer } from './layers.js';

/** Where the API has another name. */
const API_TYPES: Record<string, string> = { SYMBOL: 'COMPONENT', ROUNDED_RECTANGLE: 'RECTANGLE' };

/** `instances` are the ids of those that the node lies in, which the API puts before its own. */
export function layerOfFigNode(
  tree: FigTree,
  node: FigNode,
  outer: Matrix = IDENTITY,
  scopes: InstanceScope[] = [],
  instances: string[] = [],
): Layer {
  const matrix = multiply(outer, node.transform ?? IDENTITY);
  const { type = '' } = node;
  const path = [...instances, idOf(node.guid)];
  const identity = {
    id: `${instances.length > 0 ? 'I' : ''}${path.join(';')}`,
    name: String(node.name ?? ''),
    type: type === 'FRAME' && node.resizeToFit ? 'GROUP' : (API_TYPES[type] ?? type),
  };
  return {
    ...identity,
    properties: () => propertiesOfFigNode(node, identity),
    box: boundingBox(node, matrix, strokeMargin(node)),
    fills: (node.fillPaints ?? []).filter(({ visible }) => visible !== false).map((paint) => paint.type ?? ''),
    hasStroke: node.strokePaints?.some(({ visible }) => visible !== false) ?? false,
    clips: !isOpen(node),
    isMask: node.mask === true,
    opacity: node.opacity ?? 1,
    ...paintOfLayer(node.fillPaints ?? [], node.strokePaints ?? [], node.blendMode),
    isUpright: Math.abs(matrix.m00 * matrix.m01) < 1e-3,
    text: node.textData?.characters,
    shownText: shownTextOf(node),
    font: type === 'TEXT' ? node.fontName?.family : undefined,
    wordFonts: wordFontsOf(node),
    children() {
      const inner = tree.shownIn(node, scopes);
      return inner.nodes.map((child) =>
        layerOfFigNode(tree, child, matrix, inner.scopes, type === 'INSTANCE' ? path : instances),
      );
    },
  };
}

function wordFontsOf({ textData, fontName }: FigNode): string[] | undefined {
  const { characters, characterStyleIDs = [], styleOverrideTable = [] } = textData ?? {};
  const families = new Map(styleOverrideTable.map((style) => [style.styleID, style.fontName?.family]));
  return fontsOfWords(
    String(characters ?? ''),
    (index) => families.get(characterStyleIDs[index] ?? 0) ?? fontName?.family,
  );
}

function shownTextOf({ textData, textCase, derivedTextData }: FigNode): string | undefined {
  const { characters, characterStyleIDs = [], styleOverrideTable = [] } = textData ?? {};
  if (typeof characters !== 'string' || (derivedTextData?.truncationStartIndex ?? -1) >= 0) return undefined;
  const cases = new Map(styleOverrideTable.map((style) => [style.styleID, style.textCase]));
  return inCase(characters, (index) => cases.get(characterStyleIDs[index] ?? 0) ?? textCase);
}
