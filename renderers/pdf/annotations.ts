// Annotations that have no appearance stream, and that PDFium leaves out or draws wrongly (ISO 32000-1, 12.5.6).
import { between, centreOf, grown, union } from '../../harness/model/boxes.js';
import type { Doubt } from '../../harness/model/doubts.js';
import type { Box, Point } from '../../harness/model/geometry.js';
import { oneLine } from '../../harness/system/text.js';
import type { Appearance } from './appearances.js';
import { lineWithEndings } from './line-endings.js';
import { boxOfPoints } from './objects.js';
import { type PdfColour, type Pen, Sketch, widthOfText } from './sketch.js';
import type { Value } from './value.js';

const FLAG = { hidden: 2, noRotate: 16, noView: 32 };
const FIELD_FLAG = { pushButton: 1 << 16, combo: 1 << 17 };
const BLACK = [0];
const ICON_SIZE = 24;
const CAPTION_SIZE = 9;
/** Of PDFium's button on a combo box. */
const BUTTON_WIDTH = 13;

interface Annotation {
  entries: Value;
  rect: Box;
  pen: Pen;
  sketch: Sketch;
}

/** What another PDF reader may draw differently. Its box is the annotation's, unless it has one. */
interface Unsure {
  reason: string;
  aspect: Doubt['aspect'];
  box?: Box;
  text?: string;
  isIcon?: boolean;
}

type Painter = (annotation: Annotation) => Unsure | undefined;

const PAINTERS = new Map<string, Painter>(
  Object.entries({
    Line: line,
    PolyLine: polyLine,
    Polygon: polygon,
    Square: (annotation) => shape(annotation, 'rectangle'),
    Circle: (annotation) => shape(annotation, 'ellipse'),
    Link: link,
    FreeText: freeText,
    Stamp: stamp,
    Caret: caret,
    Text: icon,
    FileAttachment: icon,
    Sound: icon,
    Redact: redaction,
    Highlight: highlight,
    Underline: (annotation) => markedText(annotation, 0.07),
    StrikeOut: (annotation) => markedText(annotation, 0.5),
    Squiggly: (annotation) => markedText(annotation, 0.07, { reason: leftToReader('its wave'), aspect: 'paint' }),
    Widget: field,
  } satisfies Record<string, Painter>),
);

/** With `remakesFields`, the form asks that the reader ignore its fields' appearance streams. */
export function appearancesOf(page: Value, remakesFields: boolean): Appearance[] {
  return page.get('Annots').items.flatMap((entries, index): Appearance | [] => {
    const subtype = entries.get('Subtype').name ?? '';
    const flags = entries.get('F').number ?? 0;
    const isRemade = remakesFields && entries.inherited('FT').name === 'Ch';
    const painter = PAINTERS.get(subtype);
    if (!painter || flags & (FLAG.hidden | FLAG.noView) || (entries.get('AP').exists && !isRemade)) return [];
    const corners = pointsOf(entries.get('Rect'));
    if (corners.length < 2) return [];
    const rect = boxOfPoints(corners);
    const sketch = new Sketch();
    const unsure = painter({ entries, rect, pen: penOf(entries), sketch });
    if (!unsure && !sketch.box) return [];
    // PDFium defines GS for an annotation that is not opaque.
    const opacity = (entries.get('CA').number ?? 1) < 1 ? '/GS gs\n' : '';
    const label = oneLine(entries.get('Contents').text ?? entries.inherited('T').text ?? '').slice(0, 40);
    return {
      index,
      box: unsure?.box ?? union(rect, sketch.box ?? rect),
      content: sketch.box && opacity + sketch.content,
      mayStayUpright: unsure?.isIcon || Boolean(flags & FLAG.noRotate),
      doubt: unsure && {
        feature: `Annot/${subtype}`,
        reason: unsure.reason,
        aspect: unsure.aspect,
        text: unsure.text,
        shape: `${subtype} annotation${label && ` "${label}"`}`,
      },
    };
  });
}

function penOf(entries: Value): Pen {
  const [style, border] = [entries.get('BS'), entries.get('Border').items];
  const styleDashes = style.get('D').exists ? style.get('D').numbers : [3];
  return {
    stroke: entries.get('C').exists ? entries.get('C').numbers : BLACK,
    fill: entries.get('IC').numbers,
    width: Math.max(0, (style.exists ? style.get('W') : border[2])?.number ?? 1),
    dashes: style.exists ? (style.get('S').name === 'D' ? styleDashes : []) : (border[3]?.numbers ?? []),
  };
}

function line({ entries, pen, sketch }: Annotation): Unsure | undefined {
  const [from, to] = pointsOf(entries.get('L'));
  if (!to) return undefined;
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const beside = ({ x, y }: Point, by: number): Point => ({
    x: x - (by * (to.y - from.y)) / length,
    y: y + (by * (to.x - from.x)) / length,
  });
  const [leader, beyond, gap] = ['LL', 'LLE', 'LLO'].map((key) => entries.get(key).number ?? 0);
  const ends = [beside(from, leader), beside(to, leader)];
  lineWithEndings(sketch, ends, endingsOf(entries), pen);
  const side = Math.sign(leader);
  for (const end of leader ? [from, to] : [])
    sketch.line([beside(end, side * gap), beside(end, leader + side * beyond)], pen);
  const caption = entries.get('Cap').isTrue && oneLine(entries.get('Contents').text ?? '');
  if (!caption) return undefined;
  const middle = centreOf(boxOfPoints(ends));
  const width = widthOfText(caption, CAPTION_SIZE) + 2;
  const box = { x: middle.x - width / 2, y: middle.y + pen.width, width, height: 1.2 * CAPTION_SIZE };
  sketch.text(caption, box, CAPTION_SIZE, BLACK, 0.5);
  return { reason: leftToReader('its caption'), aspect: 'all', text: caption };
}

function polyLine({ entries, pen, sketch }: Annotation): undefined {
  lineWithEndings(sketch, pointsOf(entries.get('Vertices')), endingsOf(entries), pen);
}

function polygon({ entries, pen, sketch }: Annotation): Unsure | undefined {
  sketch.polygon(pointsOf(entries.get('Vertices')), pen);
  return cloudOf(entries);
}

/** PDFium draws these rightly, but for their margins. */
function shape(annotation: Annotation, kind: 'rectangle' | 'ellipse'): Unsure | undefined {
  const { entries, pen, sketch } = annotation;
  if (entries.get('RD').exists) sketch[kind](grown(innerBox(annotation), -pen.width / 2), pen);
  return cloudOf(entries);
}

function link({ entries, rect, pen, sketch }: Annotation): Unsure | undefined {
  // The standard gives such a link a border. Poppler draws it, and most readers do not.
  if (!entries.get('Border').exists && !entries.get('BS').exists)
    return { reason: leftToReader('its border'), aspect: 'effects', box: grown(rect, 1) };
  const [x = 0, y = 0] = entries.get('BS').exists ? [] : entries.get('Border').numbers;
  const box = grown(rect, -pen.width / 2);
  if (entries.get('BS').get('S').name === 'U') sketch.line([box, { x: box.x + box.width, y: box.y }], pen);
  else sketch.rectangle(box, { ...pen, fill: [] }, { x, y });
  return undefined;
}

function freeText(annotation: Annotation): Unsure {
  const { entries, pen, sketch } = annotation;
  const style = entries.get('DA').text ?? '';
  const operands = (pattern: RegExp): number[] | undefined => pattern.exec(style)?.[1].trim().split(/\s+/).map(Number);
  const colour: PdfColour = operands(/(?:^|\s)((?:[\d.]+\s+){1,4})(?:g|rg|k)\b/) ?? BLACK;
  const size = operands(/\s([\d.]+)\s+Tf/)?.[0] || 10;
  const box = innerBox(annotation);
  // Here `C` is the background.
  const outline = { ...pen, stroke: colour, fill: entries.get('C').numbers };
  sketch.rectangle(grown(box, -pen.width / 2), outline);
  lineWithEndings(sketch, pointsOf(entries.get('CL')), [entries.get('LE').name], outline);
  const align = (entries.get('Q').number ?? 0) / 2;
  const text = entries.get('Contents').text ?? '';
  sketch.text(text, grown(box, -2 * pen.width), size, colour, align);
  return { reason: leftToReader('its text'), aspect: 'all', text };
}

function stamp({ entries, rect, pen, sketch }: Annotation): Unsure {
  const label = (entries.get('Name').name ?? 'Draft').replace(/^SB|^SH/, '').replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  const size = Math.min(0.6 * rect.height, (0.85 * rect.width) / (widthOfText(label, 1) || 1));
  const stroke = visibleColour(pen);
  sketch.rectangle(grown(rect, -1), { stroke, fill: [], width: 2, dashes: [] });
  sketch.text(label, grown(rect, 0, (1.1 * size - rect.height) / 2), size, stroke, 0.5);
  return { reason: leftToReader('the stamp'), aspect: 'all' };
}

function caret(annotation: Annotation): Unsure {
  const { x, y, width, height } = innerBox(annotation);
  const corners = [
    { x, y },
    { x: x + width / 2, y: y + height },
    { x: x + width, y },
  ];
  annotation.sketch.polygon(corners, { stroke: [], fill: visibleColour(annotation.pen), width: 0, dashes: [] });
  return { reason: leftToReader('the caret'), aspect: 'all' };
}

function icon({ entries, rect, sketch }: Annotation): Unsure {
  const box = { x: rect.x, y: rect.y + rect.height - ICON_SIZE, width: ICON_SIZE, height: ICON_SIZE };
  const fill = entries.get('C').exists ? entries.get('C').numbers : [1, 1, 0];
  sketch.rectangle(grown(box, -2), { stroke: BLACK, fill, width: 1, dashes: [] });
  return { reason: leftToReader('its icon'), aspect: 'all', box: union(rect, box), isIcon: true };
}

function redaction({ entries, rect, pen, sketch }: Annotation): Unsure {
  const quads = quadsOf(entries);
  const outline = { stroke: visibleColour(pen), fill: [], width: 1, dashes: [] };
  for (const box of quads.length > 0 ? quads.map(boxOfPoints) : [rect]) sketch.rectangle(box, outline);
  return { reason: leftToReader('the mark for redaction'), aspect: 'paint' };
}

/** PDFium fills upright boxes, and an appearance that is given to it cannot blend with the text as theirs does. */
function highlight({ entries }: Annotation): Unsure | undefined {
  const isSlanted = quadsOf(entries).some(([a, b]) => Math.min(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) > 1);
  return isSlanted ? { reason: 'PDFium draws a slanted highlight as an upright box.', aspect: 'paint' } : undefined;
}

/** PDFium draws these level, whichever way the text runs. `height` is the line's, as a share of the text's. */
function markedText({ entries, pen, sketch }: Annotation, height: number, unsure?: Unsure): Unsure | undefined {
  const quads = quadsOf(entries);
  if (quads.every(([a, b]) => b.x > a.x && Math.abs(a.y - b.y) <= 1)) return undefined;
  const up = (low: Point, high: Point): Point => ({
    x: low.x + height * (high.x - low.x),
    y: low.y + height * (high.y - low.y),
  });
  for (const [topLeft, topRight, left, right] of quads)
    sketch.line([up(left, topLeft), up(right, topRight)], { ...pen, width: 1, dashes: [] });
  return unsure;
}

/** PDFium draws every field. The font, size and colour of its text are in the file, and are not in doubt. */
function field({ entries, rect, pen }: Annotation): Unsure | undefined {
  const [type, flags] = [entries.inherited('FT').name, entries.inherited('Ff').number ?? 0];
  const isChecked = type === 'Btn' && !(flags & FIELD_FLAG.pushButton) && (entries.get('AS').name ?? 'Off') !== 'Off';
  if (isChecked) return { reason: leftToReader('its check mark'), aspect: 'all' };
  if (type !== 'Ch' || !(flags & FIELD_FLAG.combo)) return undefined;
  const width = Math.min(rect.width, BUTTON_WIDTH + 2 * pen.width);
  return { reason: leftToReader('its button'), aspect: 'all', box: { ...rect, x: rect.x + rect.width - width, width } };
}

function leftToReader(what: string): string {
  return `The PDF does not say how to draw ${what}, so each reader does it in its own way.`;
}

function cloudOf(entries: Value): Unsure | undefined {
  return entries.get('BE').get('S').name === 'C'
    ? { reason: leftToReader('its cloudy border'), aspect: 'effects' }
    : undefined;
}

function visibleColour({ stroke }: Pen): PdfColour {
  return stroke.length > 0 ? stroke : BLACK;
}

/** The rectangle without the margins that `RD` gives. */
function innerBox({ entries, rect: { x, y, width, height } }: Annotation): Box {
  const [left = 0, top = 0, right = 0, bottom = 0] = entries.get('RD').numbers;
  return between(x + left, y + bottom, x + width - right, y + height - top);
}

function endingsOf(entries: Value): (string | undefined)[] {
  return entries.get('LE').items.map(({ name }) => name);
}

function pointsOf({ numbers }: Value): Point[] {
  return Array.from({ length: numbers.length >> 1 }, (_, at) => ({ x: numbers[2 * at], y: numbers[2 * at + 1] }));
}

function quadsOf(entries: Value): Point[][] {
  const points = pointsOf(entries.get('QuadPoints'));
  return Array.from({ length: points.length >> 2 }, (_, at) => points.slice(4 * at, 4 * at + 4));
}
