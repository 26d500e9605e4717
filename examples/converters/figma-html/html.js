import { visibleChildren } from './frames.js';
import { boxStyle, colourOf, layoutStyle, placeStyle, strokeStyle, textStyle, truncationStyle } from './styles.js';

const SHAPES = ['VECTOR', 'STAR', 'REGULAR_POLYGON', 'LINE', 'BOOLEAN_OPERATION'];

export function pageOf(frame, fileOf) {
  return `<!doctype html>
<meta charset="utf-8">
<title>${escaped(frame.name)}</title>
<style>body { margin: 0 } div { box-sizing: border-box }</style>
${element(frame, undefined, fileOf)}
`;
}

function element(node, parent, fileOf) {
  const place = placeStyle(node, parent);
  if (node.type === 'TEXT')
    return div({ ...place, ...textStyle(node) }, div(truncationStyle(node), escaped(node.characters)));
  if (SHAPES.includes(node.type)) return div(place, drawing(node));

  const children = visibleChildren(node).map((child) => element(child, node, fileOf));
  // A layer of its own, because Figma's strokes take no room and lie above the children.
  const stroke = strokeStyle(node);
  if (stroke) children.push(div(stroke, ''));
  return div({ ...place, ...boxStyle(node, fileOf), ...layoutStyle(node) }, children.join('\n'));
}

/** Needs a response with `geometry=paths`, in which strokes are outlines too. */
function drawing(node) {
  const paths = (geometry = [], paints = []) =>
    geometry.map(({ path, windingRule, paints: own }) => {
      const rule = windingRule === 'EVENODD' ? 'evenodd' : 'nonzero';
      return `<path d="${escaped(path)}" fill="${colourOf(own ?? paints)}" fill-rule="${rule}"/>`;
    });
  const [fills, strokes] = [paths(node.fillGeometry, node.fills), paths(node.strokeGeometry, node.strokes)];
  // The outline of an outside stroke lies on both sides of the edge.
  const all = node.strokeAlign === 'OUTSIDE' ? [...strokes, ...fills] : [...fills, ...strokes];
  const turn = node.geometryMatrix ? ` transform="matrix(${node.geometryMatrix.map(Number).join(' ')})"` : '';
  return `<svg style="position: absolute; overflow: visible; width: 1px; height: 1px"><g${turn}>${all.join('')}</g></svg>`;
}

function div(style, content) {
  const declarations = Object.entries(style).filter(([, value]) => value !== undefined && value !== '');
  return `<div style="${escaped(declarations.map(([name, value]) => `${name}: ${value}`).join('; '))}">${content}</div>`;
}

function escaped(text = '') {
  return String(text).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}
