// Draws a frame as SVG from its absolute coordinates alone. It shares nothing with the example converter.

/** How far below the middle of a line its baseline lies, in em: half of Corpus Sans's ascent less its descent. */
const BASELINE = 0.388;

/** Covers the frame's render bounds, as Figma's own export does. */
export function svgOf(frame, scale) {
  const { x, y, width, height } = frame.absoluteRenderBounds;
  const size = `width="${width * scale}" height="${height * scale}" viewBox="${x} ${y} ${width} ${height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${drawn(frame)}</svg>`;
}

function drawn(node) {
  const id = node.id.replace(':', '-');
  const { x, y } = node.absoluteBoundingBox;
  if (node.type === 'TEXT') return lines(node);
  if (node.type === 'VECTOR') {
    const [{ path }] = node.fillGeometry;
    return `<path transform="translate(${x} ${y})" d="${path}" fill-rule="evenodd" fill="${rgb(node.fills[0].color)}"/>`;
  }
  const children = (node.children ?? []).map(drawn).join('');
  return [
    ...node.effects.map((effect) => shadow(node, effect, `shadow-${id}`)),
    ...node.fills.map((paint) => filled(node, paint, `paint-${id}`)),
    node.clipsContent ? `<clipPath id="clip-${id}">${shape(node)}</clipPath><g clip-path="url(#clip-${id})">` : '<g>',
    `${children}</g>`,
    ...node.strokes.map((paint) => stroked(node, paint)),
  ].join('');
}

function shape(node, attributes = '', growth = 0) {
  const box = node.absoluteBoundingBox;
  const [width, height] = [box.width + 2 * growth, box.height + 2 * growth];
  const corner = node.cornerRadius ? Math.min(node.cornerRadius + growth, width / 2, height / 2) : 0;
  const radii = node.type === 'ELLIPSE' ? `rx="${width / 2}" ry="${height / 2}"` : `rx="${corner}"`;
  return `<rect x="${box.x - growth}" y="${box.y - growth}" width="${width}" height="${height}" ${radii} ${attributes}/>`;
}

function shadow(node, { color, offset, radius }, id) {
  const blur = `<filter id="${id}" x="-1" y="-1" width="3" height="3"><feGaussianBlur stdDeviation="${radius / 2}"/></filter>`;
  const place = `transform="translate(${offset.x} ${offset.y})" filter="url(#${id})" color-interpolation-filters="sRGB"`;
  return blur + shape(node, `${place} fill="${rgb(color)}" fill-opacity="${color.a}"`);
}

function filled(node, paint, id) {
  if (paint.type === 'SOLID') return shape(node, `fill="${rgb(paint.color)}"`);
  const [from, to] = paint.gradientHandlePositions;
  const stops = paint.gradientStops.map(
    ({ color, position }) => `<stop offset="${position}" stop-color="${rgb(color)}"/>`,
  );
  const ramp = `<linearGradient id="${id}" x1="${from.x}" y1="${from.y}" x2="${to.x}" y2="${to.y}">${stops.join('')}</linearGradient>`;
  return ramp + shape(node, `fill="url(#${id})"`);
}

function stroked(node, { color }) {
  const dashes = node.strokeDashes ? `stroke-dasharray="${node.strokeDashes.join(' ')}"` : '';
  const growth = (node.strokeAlign === 'OUTSIDE' ? 0.5 : -0.5) * node.strokeWeight;
  return shape(node, `fill="none" stroke="${rgb(color)}" stroke-width="${node.strokeWeight}" ${dashes}`, growth);
}

function lines({ absoluteBoundingBox: box, characters, style, fills }) {
  const [share, anchor] = { LEFT: [0, 'start'], CENTER: [0.5, 'middle'], RIGHT: [1, 'end'] }[style.textAlignHorizontal];
  const font = `font-family="${style.fontFamily}" font-size="${style.fontSize}" font-weight="${style.fontWeight}"`;
  const texts = characters.split('\n').map((line, index) => {
    const baseline = box.y + Math.round((index + 0.5) * style.lineHeightPx + BASELINE * style.fontSize);
    const words = line.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
    return `<text x="${box.x + share * box.width}" y="${baseline}">${words}</text>`;
  });
  return `<g ${font} text-anchor="${anchor}" fill="${rgb(fills[0].color)}">${texts.join('')}</g>`;
}

function rgb({ r, g, b }) {
  return `rgb(${[r, g, b].map((share) => Math.round(share * 255))})`;
}
