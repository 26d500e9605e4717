// What an OpenDocument slide shows, shape by shape, and where.
import { posix } from 'node:path';
import type { Box, Size } from '../../harness/model/geometry.js';
import type { ContentKind } from '../../harness/model/layout.js';
import { grown, IDENTITY, type Matrix, multiply, placedBox, rotation, scaling, translation } from '../affine.js';
import { type Archive, attribute, child, children, descendants, type Element, hrefOf } from './archive.js';
import type { Shape } from './deck.js';
import { type OdpStyles, pointsOf } from './odp-styles.js';

const LINES = ['line', 'connector', 'measure'];
const SHAPES = [
  'frame',
  'custom-shape',
  'rect',
  'ellipse',
  'circle',
  'path',
  'polygon',
  'polyline',
  'caption',
  ...LINES,
];
const KIND_OF_CLASS: Record<string, ContentKind> = {
  title: 'title',
  subtitle: 'body',
  outline: 'body',
  footer: 'footer',
  'date-time': 'footer',
  'page-number': 'footer',
};

interface Context {
  size: Size;
  styles: OdpStyles;
  archive: Archive;
}

export function shapesOfPage(page: Element, master: Element | undefined, context: Context): Shape[] {
  const showsMaster =
    context.styles.property(page, 'drawing-page-properties', 'background-objects-visible') !== 'false';
  // The placeholders of a master only hold prompts.
  const behind = showsMaster ? drawnIn(master).filter((element) => !attribute(element, 'class')) : [];
  return [
    { kind: 'background', name: 'Background', box: { x: 0, y: 0, ...context.size }, parent: -1, fonts: [] },
    ...behind.flatMap((element) => shapeOf(element, context) ?? []).map(asMasterGraphic),
    ...drawnIn(page).flatMap((element) => shapeOf(element, context) ?? []),
  ];
}

function asMasterGraphic(shape: Shape): Shape {
  return { ...shape, kind: 'master graphic', type: shape.type ?? shape.kind, part: 'styles.xml' };
}

/** Groups and links have no place of their own, so their shapes stand for them. */
function drawnIn(holder: Element | undefined): Element[] {
  return children(holder).flatMap((element) => {
    if (element.localName === 'g' || element.localName === 'a') return drawnIn(element);
    return SHAPES.includes(element.localName ?? '') && attribute(element, 'placeholder') !== 'true' ? element : [];
  });
}

function shapeOf(element: Element, { styles, archive }: Context): Shape | undefined {
  const paragraphs = descendants(element, 'p').map(({ textContent }) => textContent);
  const text = paragraphs.join(' ').trim() || undefined;
  const lacks = (paint: string): boolean => styles.property(element, 'graphic-properties', paint) === 'none';
  const embedded = embeddedIn(element, archive);
  const isClear = !embedded && lacks('fill') && lacks('stroke');
  if (isClear && !text) return undefined;
  const plain = LINES.includes(element.localName ?? '')
    ? 'line'
    : isClear || child(element, 'text-box')
      ? 'text'
      : 'shape';
  return {
    kind: KIND_OF_CLASS[attribute(element, 'class') ?? ''] ?? plain,
    name: attribute(element, 'name') ?? '',
    type: attribute(child(element, 'enhanced-geometry'), 'type'),
    part: 'content.xml',
    ...embedded,
    text,
    shownText:
      descendants(element, 'p')
        .map((paragraph) => shownTextOf(paragraph, styles))
        .join('\n')
        .trim() || undefined,
    ...(isClear && { isClear }),
    box: grown(boxOf(element), isClear || embedded ? 0 : 0.5),
    parent: -1,
    fonts: styles.fontsIn(element),
  };
}

/** Any element but a span or a link is a space, a break or a field, of which the file holds only an old value. */
function shownTextOf(holder: Element, styles: OdpStyles): string {
  const parts = [...holder.childNodes].map((node) => {
    if (node.nodeValue !== null) return styles.isInCapitals(holder) ? node.nodeValue.toUpperCase() : node.nodeValue;
    return node.localName === 'span' || node.localName === 'a' ? shownTextOf(node as Element, styles) : ' ';
  });
  return parts.join('');
}

/** A table or object comes with a picture of itself, so that is looked for last. */
function embeddedIn(frame: Element, archive: Archive): Pick<Shape, 'kind' | 'part'> | undefined {
  if (child(frame, 'table')) return { kind: 'table' };
  if (child(frame, 'plugin')) return { kind: 'media' };
  const object = child(frame, 'object') ?? child(frame, 'object-ole');
  if (!object) return child(frame, 'image') && { kind: 'picture' };
  const part = posix.join(hrefOf(object) ?? 'none', 'content.xml');
  return child(archive.xml(part), 'body', 'chart') ? { kind: 'chart', part } : { kind: 'object' };
}

function boxOf(shape: Element): Box {
  const length = (name: string): number => pointsOf(attribute(shape, name)) || 0;
  const isLine = attribute(shape, 'x1') !== undefined;
  const size = isLine
    ? { width: length('x2') - length('x1'), height: length('y2') - length('y1') }
    : { width: length('width'), height: length('height') };
  const corner = isLine ? translation(length('x1'), length('y1')) : translation(length('x'), length('y'));
  // Unlike in SVG, the first step is applied first.
  const steps = [...(attribute(shape, 'transform') ?? '').matchAll(/(\w+)\s*\(([^)]*)\)/g)].reverse();
  return placedBox(
    size,
    multiply(...steps.map(([, name, values]) => stepOf(name, values.trim().split(/[\s,]+/))), corner),
  );
}

function stepOf(name: string, [first, second]: string[]): Matrix {
  if (name === 'translate') return translation(pointsOf(first) || 0, pointsOf(second) || 0);
  if (name === 'scale') return scaling(Number(first) || 1, Number(second ?? first) || 1);
  return name === 'rotate' ? rotation(-Number(first) || 0) : IDENTITY;
}
