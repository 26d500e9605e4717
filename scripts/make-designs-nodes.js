// Builds nodes in the shape of Figma's REST API, and works out the coordinates that Figma would give them.

export function colour(hex, a = 1) {
  const [r, g, b] = Buffer.from(hex.slice(1), 'hex');
  const share = (level) => Number((level / 255).toFixed(4));
  return { r: share(r), g: share(g), b: share(b), a };
}

export const fill = (hex) => ({ fills: [{ type: 'SOLID', color: colour(hex) }] });

export function stroke(hex, strokeWeight = 1, strokeAlign = 'INSIDE') {
  return { strokes: fill(hex).fills, strokeWeight, strokeAlign };
}

export function gradient(from, to, end = { x: 1, y: 0 }) {
  const gradientHandlePositions = [{ x: 0, y: 0 }, end, { x: -end.y / 2, y: end.x / 2 }];
  const gradientStops = [from, to].map((hex, position) => ({ color: colour(hex), position }));
  return { fills: [{ type: 'GRADIENT_LINEAR', gradientHandlePositions, gradientStops }] };
}

export function shadow(y, radius) {
  return {
    effects: [{ type: 'DROP_SHADOW', visible: true, color: colour('#0f172a', 0.2), offset: { x: 0, y }, radius }],
  };
}

export function padding(vertical, horizontal = vertical) {
  return { paddingTop: vertical, paddingRight: horizontal, paddingBottom: vertical, paddingLeft: horizontal };
}

/** `size` is `[width, height]`. A side that is 'fill' takes what its parent offers, and one that is 'hug' fits its children. */
export function node(type, name, size, more = {}) {
  return { name, type, size, fills: [], strokes: [], effects: [], ...more };
}

const stack = (layoutMode) => (name, size, more, children) =>
  node('FRAME', name, size, { clipsContent: false, layoutMode, itemSpacing: 0, ...padding(0), ...more, children });

export const row = stack('HORIZONTAL');
export const column = stack('VERTICAL');

/** Lines break only at `\n`, so that nothing needs measuring. */
export function text(characters, fontSize, hex, { width = 'fill', bold = false, align = 'LEFT' } = {}) {
  const lineHeightPx = 2 * Math.round(fontSize * 0.7);
  const style = { fontFamily: 'Corpus Sans', fontWeight: bold ? 700 : 400, fontSize, lineHeightPx };
  return node('TEXT', characters.split('\n')[0], [width, lineHeightPx * characters.split('\n').length], {
    ...fill(hex),
    characters,
    style: { ...style, textAlignHorizontal: align, textAlignVertical: 'TOP', textAutoResize: 'HEIGHT' },
  });
}

export function icon(name, side, path, hex) {
  return node('VECTOR', name, [side, side], { ...fill(hex), fillGeometry: [{ path, windingRule: 'EVENODD' }] });
}

/** The answer to GET /v1/files/KEY for these frames, side by side on one page. */
export function fileOf(name, frames) {
  const ids = { next: 2 };
  const children = frames.map((frame, index) => placed(frame, [index * 1200, 0], sizeOf(frame), ids));
  const page = { id: '0:1', name: 'Page 1', type: 'CANVAS', children };
  const document = { id: '0:0', name: 'Document', type: 'DOCUMENT', children: [page] };
  return { name, editorType: 'figma', version: '1', schemaVersion: 0, document, components: {}, styles: {} };
}

const mainAxis = (frame) => (frame.layoutMode === 'HORIZONTAL' ? 0 : 1);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const inFlow = (frame) => (frame.children ?? []).filter((child) => !child.at);
const paddingOf = (frame, axis) => (axis === 0 ? frame.paddingLeft : frame.paddingTop);

/** A side that fills counts as 0 until its parent is placed. */
function sizeOf(layer) {
  return layer.size.map((side, axis) => {
    if (side !== 'hug') return side === 'fill' ? 0 : side;
    const sides = inFlow(layer).map((child) => sizeOf(child)[axis]);
    const content = axis === mainAxis(layer) ? sum(sides) + layer.itemSpacing * (sides.length - 1) : Math.max(...sides);
    return content + 2 * paddingOf(layer, axis);
  });
}

function placed({ size: _size, at, ...layer }, corner, size, ids) {
  const box = { x: corner[0], y: corner[1], width: size[0], height: size[1] };
  const result = { id: `1:${ids.next++}`, ...layer, absoluteBoundingBox: box };
  if (at) result.layoutPositioning = 'ABSOLUTE';
  if (layer.children) result.children = placedChildren(layer, corner, size, ids);
  return { ...result, absoluteRenderBounds: renderBounds(result) };
}

function placedChildren(frame, corner, size, ids) {
  const [main, cross] = [mainAxis(frame), 1 - mainAxis(frame)];
  const room = size.map((side, axis) => side - 2 * paddingOf(frame, axis));
  const flow = inFlow(frame);
  const spare = room[main] - sum(flow.map((child) => sizeOf(child)[main])) - frame.itemSpacing * (flow.length - 1);
  const growing = flow.filter((child) => child.size[main] === 'fill').length;
  const share = (alignment) => ({ CENTER: 0.5, MAX: 1 })[alignment] ?? 0;
  const gap = frame.itemSpacing + (frame.primaryAxisAlignItems === 'SPACE_BETWEEN' ? spare / (flow.length - 1) : 0);
  let along = growing ? 0 : spare * share(frame.primaryAxisAlignItems);

  return frame.children.map((child) => {
    const own = sizeOf(child);
    if (child.at) return placed(child, [corner[0] + child.at[0], corner[1] + child.at[1]], own, ids);
    const sizing = {};
    if (child.size[main] === 'fill') [own[main], sizing.layoutGrow] = [spare / growing, 1];
    if (child.size[cross] === 'fill') [own[cross], sizing.layoutAlign] = [room[cross], 'STRETCH'];
    const across = (room[cross] - own[cross]) * share(frame.counterAxisAlignItems);
    const start = corner.map((edge, axis) => edge + paddingOf(frame, axis) + (axis === main ? along : across));
    along += own[main] + gap;
    return placed({ ...child, ...sizing }, start, own, ids);
  });
}

function renderBounds({
  absoluteBoundingBox: box,
  strokeWeight = 0,
  strokeAlign,
  effects,
  children = [],
  clipsContent,
}) {
  const grown = (by, down = 0) => ({
    x: box.x - by,
    y: box.y + down - by,
    width: box.width + 2 * by,
    height: box.height + 2 * by,
  });
  const boxes = [
    grown(strokeAlign === 'OUTSIDE' ? strokeWeight : 0),
    ...effects.map(({ radius, offset }) => grown(radius, offset.y)),
    ...(clipsContent ? [] : children.map((child) => child.absoluteRenderBounds)),
  ];
  const [x, y] = ['x', 'y'].map((axis) => Math.min(...boxes.map((one) => one[axis])));
  const right = Math.max(...boxes.map((one) => one.x + one.width));
  const bottom = Math.max(...boxes.map((one) => one.y + one.height));
  return { x, y, width: right - x, height: bottom - y };
}
