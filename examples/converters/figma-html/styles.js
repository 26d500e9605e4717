// Figma's properties as CSS. Every value is a number or comes from a table, so a design cannot add CSS of its own.

const ALIGN = {
  MIN: 'flex-start',
  CENTER: 'center',
  MAX: 'flex-end',
  SPACE_BETWEEN: 'space-between',
  BASELINE: 'baseline',
};
const TEXT_ALIGN = { LEFT: 'left', CENTER: 'center', RIGHT: 'right', JUSTIFIED: 'justify' };
const TEXT_PLACE = { TOP: 'flex-start', CENTER: 'center', BOTTOM: 'flex-end' };
const TEXT_CASE = { UPPER: 'uppercase', LOWER: 'lowercase', TITLE: 'capitalize' };
const DECORATION = { UNDERLINE: 'underline', STRIKETHROUGH: 'line-through' };
const IMAGE_SIZE = { FIT: 'contain', STRETCH: '100% 100%' };
const DIRECTION = { HORIZONTAL: 'row', VERTICAL: 'column' };
const STROKE_OUTSIDE = { INSIDE: 0, CENTER: 0.5, OUTSIDE: 1 };

const number = (value) => Number(Number(value ?? 0).toFixed(3));
const px = (value) => `${number(value)}px`;
const visible = (items = []) => items.filter((item) => item.visible !== false);

/** In its parent's auto layout where there is one, and otherwise at its coordinates. */
export function placeStyle(node, parent) {
  const { x, y, width, height } = node.absoluteBoundingBox;
  const style = {
    position: 'relative',
    width: px(width),
    height: px(height),
    opacity: node.opacity && number(node.opacity),
  };
  if (!parent) return style;
  if (!DIRECTION[parent.layoutMode] || node.layoutPositioning === 'ABSOLUTE') {
    const origin = parent.absoluteBoundingBox;
    return { ...style, position: 'absolute', left: px(x - origin.x), top: px(y - origin.y) };
  }
  style.flex = node.layoutGrow ? '1 1 0' : 'none';
  if (node.layoutAlign !== 'STRETCH') return style;
  return { ...style, 'align-self': 'stretch', [parent.layoutMode === 'VERTICAL' ? 'width' : 'height']: undefined };
}

export function layoutStyle(node) {
  if (!DIRECTION[node.layoutMode]) return {};
  const gap = node.primaryAxisAlignItems === 'SPACE_BETWEEN' ? 0 : node.itemSpacing;
  return {
    display: 'flex',
    'flex-flow': `${DIRECTION[node.layoutMode]} ${node.layoutWrap === 'WRAP' ? 'wrap' : 'nowrap'}`,
    'justify-content': ALIGN[node.primaryAxisAlignItems ?? 'MIN'],
    'align-items': ALIGN[node.counterAxisAlignItems ?? 'MIN'],
    gap: node.layoutWrap === 'WRAP' ? `${px(node.counterAxisSpacing)} ${px(gap)}` : px(gap),
    padding: [node.paddingTop, node.paddingRight, node.paddingBottom, node.paddingLeft].map(px).join(' '),
  };
}

/** `fileOf` gives the name of an image's file, where there is one. */
export function boxStyle(node, fileOf) {
  const shadows = visible(node.effects)
    .filter(({ type }) => type === 'DROP_SHADOW' || type === 'INNER_SHADOW')
    .map(({ type, offset, radius, spread, color }) => {
      const lengths = [offset.x, offset.y, radius, spread].map(px).join(' ');
      return `${type === 'INNER_SHADOW' ? 'inset ' : ''}${lengths} ${rgba(color)}`;
    });
  // Figma lists the bottom paint first, and CSS the top one.
  const layers = visible(node.fills).flatMap((paint) => imageOf(paint, node.absoluteBoundingBox, fileOf) ?? []);
  return {
    background: layers.reverse().join(', '),
    'border-radius': radiusOf(node),
    'box-shadow': shadows.reverse().join(', '),
    overflow: node.clipsContent ? 'hidden' : undefined,
  };
}

export function strokeStyle(node) {
  if (visible(node.strokes).length === 0) return undefined;
  const sides = ['top', 'right', 'bottom', 'left'];
  const weights = sides.map((side) => node.individualStrokeWeights?.[side] ?? node.strokeWeight);
  const outside = weights.map((weight) => weight * (STROKE_OUTSIDE[node.strokeAlign] ?? 0));
  return {
    position: 'absolute',
    inset: outside.map((length) => px(-length)).join(' '),
    border: `${node.strokeDashes?.length ? 'dashed' : 'solid'} ${colourOf(node.strokes)}`,
    'border-width': weights.map(px).join(' '),
    'border-radius': radiusOf(node, outside[0]),
  };
}

export function textStyle({ style = {}, fills }) {
  const family = String(style.fontFamily ?? '').replace(/[^\p{L}\p{N} _.-]/gu, '');
  const font = `${style.italic ? 'italic ' : ''}${number(style.fontWeight ?? 400)} ${px(style.fontSize)}`;
  return {
    display: 'flex',
    'flex-direction': 'column',
    'justify-content': TEXT_PLACE[style.textAlignVertical],
    font: `${font}/${style.lineHeightPx ? px(style.lineHeightPx) : 'normal'} "${family}", sans-serif`,
    color: colourOf(fills),
    'letter-spacing': style.letterSpacing ? px(style.letterSpacing) : undefined,
    'text-align': TEXT_ALIGN[style.textAlignHorizontal],
    'text-transform': TEXT_CASE[style.textCase],
    'text-decoration': DECORATION[style.textDecoration],
    'white-space': style.textAutoResize === 'WIDTH_AND_HEIGHT' ? 'pre' : 'pre-wrap',
  };
}

/** Ends the text in an ellipsis, after as many lines as it may have or as fit. */
export function truncationStyle({ style = {}, absoluteBoundingBox: { height } }) {
  if (style.textTruncation !== 'ENDING') return {};
  const lines = style.maxLines ?? Math.max(1, Math.floor(height / (style.lineHeightPx ?? 1.2 * style.fontSize)));
  return {
    display: '-webkit-box',
    '-webkit-box-orient': 'vertical',
    '-webkit-line-clamp': number(lines),
    overflow: 'hidden',
  };
}

/** The top solid paint. */
export function colourOf(paints) {
  const paint = visible(paints).findLast(({ type }) => type === 'SOLID');
  return paint ? rgba(paint.color, paint.opacity) : 'transparent';
}

function rgba({ r, g, b, a = 1 }, opacity = 1) {
  return `rgb(${[r, g, b].map((channel) => Math.round(channel * 255)).join(' ')} / ${number(a * opacity)})`;
}

function radiusOf(node, growth = 0) {
  if (node.type === 'ELLIPSE') return '50%';
  const radii = node.rectangleCornerRadii ?? (node.cornerRadius ? [node.cornerRadius] : []);
  return radii.map((radius) => px(radius && radius + growth)).join(' ');
}

function imageOf(paint, { width, height }, fileOf) {
  const file = paint.type === 'IMAGE' && fileOf(paint.imageRef);
  if (file) return `url(${file}) center / ${IMAGE_SIZE[paint.scaleMode] ?? 'cover'} no-repeat`;
  if (paint.type === 'SOLID') return `linear-gradient(${rgba(paint.color, paint.opacity)} 0 0)`;
  if (paint.type !== 'GRADIENT_LINEAR') return undefined;

  // Figma's handles are shares of the box, while CSS has an angle and a line through the box's centre.
  const [from, to] = paint.gradientHandlePositions;
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const [slopeX, slopeY] = [dx / width, dy / height];
  const angle = Math.atan2(slopeX, -slopeY);
  const span = (Math.abs(dx) + Math.abs(dy)) / (dx * dx + dy * dy);
  const centre = ((0.5 - from.x) * dx + (0.5 - from.y) * dy) / (dx * dx + dy * dy);
  const stops = paint.gradientStops.map(
    ({ color, position }) => `${rgba(color, paint.opacity)} ${number(50 + (100 * (position - centre)) / span)}%`,
  );
  return `linear-gradient(${number(angle)}rad, ${stops.join(', ')})`;
}
