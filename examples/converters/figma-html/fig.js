// A .fig as the REST API would give it, as far as the rest of this converter looks.
// A .fig holds the places that auto layout came to, so every layer is put at its coordinates.
import { nodeId, parseFig, parseFigBinary, resolveGradientGeometry, resolveVectorNodePaths } from 'openfig-core';

const TYPES = { SYMBOL: 'COMPONENT', ROUNDED_RECTANGLE: 'RECTANGLE' };
const WEIGHTS = {
  thin: 100,
  extralight: 200,
  light: 300,
  medium: 500,
  semibold: 600,
  extrabold: 800,
  bold: 700,
  black: 900,
};
const CORNERS = ['TopLeft', 'TopRight', 'BottomRight', 'BottomLeft'];
const IDENTITY = [1, 0, 0, 1, 0, 0];

export function responseOfFig(bytes) {
  const file = bytes.toString('latin1', 0, 2) === 'PK' ? parseFig(bytes) : parseFigBinary(bytes);
  const root = file.nodes.find(({ type }) => type === 'DOCUMENT');
  return { document: apiNode(file, root, IDENTITY, []), images: file.images };
}

/** `overrides` are those of the instances around the node, each with what is left of its path. */
function apiNode(file, node, outer, overrides) {
  const matrix = multiply(outer, node.transform);
  const { x: width = 0, y: height = 0 } = node.size ?? {};
  const box = boxAround(width, height, matrix);
  const isGroup = node.type === 'FRAME' && node.resizeToFit;
  const paths = resolveVectorNodePaths(file, node);
  const inner = node.type === 'INSTANCE' ? overridesInside(node, overrides) : overrides;
  return {
    id: nodeId(node),
    name: node.name ?? '',
    type: isGroup ? 'GROUP' : (TYPES[node.type] ?? node.type),
    visible: node.visible !== false && !node.internalOnly && !node.mask,
    opacity: node.opacity,
    absoluteBoundingBox: box,
    clipsContent: !isGroup && !node.frameMaskDisabled,
    fills: paintsOf(node.fillPaints),
    strokes: paintsOf(node.strokePaints),
    strokeWeight: node.strokeWeight,
    strokeAlign: node.strokeAlign,
    strokeDashes: node.dashPattern,
    effects: node.effects,
    cornerRadius: node.cornerRadius,
    rectangleCornerRadii: node.rectangleCornerRadiiIndependent
      ? CORNERS.map((corner) => node[`rectangle${corner}CornerRadius`] ?? 0)
      : undefined,
    fillGeometry: paths.fill.map(geometryOf),
    strokeGeometry: paths.stroke.map(geometryOf),
    geometryMatrix: [...matrix.slice(0, 4), matrix[4] - box.x, matrix[5] - box.y],
    characters: node.textData?.characters,
    style: node.type === 'TEXT' ? textStyleOf(node) : undefined,
    children: childrenOf(file, node).map((child) => apiNode(file, overridden(child, inner), matrix, inner)),
  };
}

/** An instance shows its component's layers. */
function childrenOf(file, node) {
  const guid = node.type === 'INSTANCE' ? (node.overriddenSymbolID ?? node.symbolData?.symbolID) : node.guid;
  return (file.childrenMap.get(nodeId({ guid })) ?? [])
    .filter(({ phase, isSoftDeleted }) => phase !== 'REMOVED' && !isSoftDeleted)
    .toSorted((a, b) => (a.parentIndex.position < b.parentIndex.position ? -1 : 1));
}

function keyOf(node) {
  return nodeId({ guid: node.overrideKey ?? node.guid });
}

/** Its own come first, since an outer instance has the last word. */
function overridesInside(instance, outer) {
  const own = [...(instance.symbolData?.symbolOverrides ?? []), ...(instance.derivedSymbolData ?? [])];
  return [
    ...own.map((change) => ({ change, path: (change.guidPath?.guids ?? []).map((guid) => nodeId({ guid })) })),
    ...outer
      .filter(({ path }) => path[0] === keyOf(instance))
      .map(({ change, path }) => ({ change, path: path.slice(1) })),
  ];
}

function overridden(node, overrides) {
  const own = overrides.filter(({ path }) => path.length === 1 && path[0] === keyOf(node));
  return Object.assign({}, node, ...own.map(({ change }) => change));
}

function paintsOf(paints = []) {
  return paints.flatMap((paint) => {
    if (paint.type === 'IMAGE')
      return {
        ...paint,
        imageRef: Buffer.from(paint.image?.hash ?? []).toString('hex'),
        scaleMode: paint.imageScaleMode,
      };
    if (paint.type !== 'GRADIENT_LINEAR') return paint;
    const line = resolveGradientGeometry({ type: 'linear', transform: paint.transform }, 1, 1);
    return line ? { ...paint, gradientHandlePositions: [line.start, line.end], gradientStops: paint.stops } : [];
  });
}

function geometryOf({ svgPath, windingRule, paints }) {
  return { path: svgPath, paints, windingRule: windingRule === 'ODD' ? 'EVENODD' : 'NONZERO' };
}

function textStyleOf({ fontName, fontSize, lineHeight, letterSpacing, ...node }) {
  const style = (fontName?.style ?? '').toLowerCase().replace(/\W/g, '');
  return {
    fontFamily: fontName?.family,
    fontWeight: Object.entries(WEIGHTS).find(([name]) => style.includes(name))?.[1],
    italic: style.includes('italic'),
    fontSize,
    // A line height in per cent is a share of the font's own.
    lineHeightPx: { PIXELS: lineHeight?.value, RAW: lineHeight?.value * fontSize }[lineHeight?.units],
    letterSpacing: letterSpacing?.units === 'PERCENT' ? (letterSpacing.value * fontSize) / 100 : letterSpacing?.value,
    textAlignHorizontal: node.textAlignHorizontal,
    textAlignVertical: node.textAlignVertical,
    textCase: node.textCase,
    textDecoration: node.textDecoration,
    textAutoResize: node.textAutoResize,
    textTruncation: node.textTruncation,
    maxLines: node.maxLines || undefined,
  };
}

/** Matrices are in SVG's order. */
function multiply([a, b, c, d, e, f], { m00 = 1, m10 = 0, m01 = 0, m11 = 1, m02 = 0, m12 = 0 } = {}) {
  const turned = (x, y) => [a * x + c * y, b * x + d * y];
  const [x, y] = turned(m02, m12);
  return [...turned(m00, m10), ...turned(m01, m11), x + e, y + f];
}

function boxAround(width, height, [a, b, c, d, e, f]) {
  return {
    x: e + Math.min(0, a * width) + Math.min(0, c * height),
    y: f + Math.min(0, b * width) + Math.min(0, d * height),
    width: Math.abs(a * width) + Math.abs(c * height),
    height: Math.abs(b * width) + Math.abs(d * height),
  };
}
