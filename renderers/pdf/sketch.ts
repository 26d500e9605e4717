import { Standard14Font } from '@libpdf/core';
import { grown, union } from '../../harness/model/boxes.js';
import type { Box, Point } from '../../harness/model/geometry.js';
import { boxOfPoints } from './objects.js';

/** Gray, RGB or CMYK, by its length. Empty is transparent. */
export type PdfColour = number[];

export interface Pen {
  stroke: PdfColour;
  fill: PdfColour;
  width: number;
  dashes: number[];
}

const FILL_OPERATORS: Record<number, string> = { 1: 'g', 3: 'rg', 4: 'k' };
/** How far from its end the control point of a quarter circle lies, in radii. */
const KAPPA = 0.5523;
const HELVETICA = Standard14Font.of('Helvetica');
/** Where WinAnsiEncoding differs from Latin-1, from 0x80. */
const WIN_ANSI = '€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ';

/** Writes a content stream, and keeps the box around what it paints. */
export class Sketch {
  box?: Box;
  private readonly parts: string[] = [];

  get content(): string {
    return this.parts.join('\n');
  }

  line(points: Point[], pen: Pen): void {
    this.paint(pathThrough(points), points, { ...pen, fill: [] });
  }

  polygon(points: Point[], pen: Pen): void {
    this.paint(`${pathThrough(points)} h`, points, pen);
  }

  rectangle(box: Box, pen: Pen, radii = { x: 0, y: 0 }): void {
    const [rx, ry] = [Math.min(radii.x, box.width / 2), Math.min(radii.y, box.height / 2)];
    const [left, bottom, right, top] = [box.x, box.y, box.x + box.width, box.y + box.height];
    const [cx, cy] = [rx * (1 - KAPPA), ry * (1 - KAPPA)];
    const rounded = [
      operation('m', left + rx, bottom),
      operation('l', right - rx, bottom),
      operation('c', right - cx, bottom, right, bottom + cy, right, bottom + ry),
      operation('l', right, top - ry),
      operation('c', right, top - cy, right - cx, top, right - rx, top),
      operation('l', left + rx, top),
      operation('c', left + cx, top, left, top - cy, left, top - ry),
      operation('l', left, bottom + ry),
      operation('c', left, bottom + cy, left + cx, bottom, left + rx, bottom),
    ];
    const path = rx > 0 && ry > 0 ? `${rounded.join(' ')} h` : operation('re', left, bottom, box.width, box.height);
    this.paint(path, [box, { x: right, y: top }], pen);
  }

  ellipse(box: Box, pen: Pen): void {
    this.rectangle(box, pen, { x: Infinity, y: Infinity });
  }

  /** In Helvetica, wrapped and clipped to the box, from its top. `align` is 0 for left, 0.5 for centre and 1 for right. */
  text(text: string, box: Box, size: number, colour: PdfColour, align: number): void {
    const shown = wrapped(text, size, box.width).map((line, row) => {
      const x = box.x + align * (box.width - widthOfText(line, size));
      return `${operation('Tm', 1, 0, 0, 1, x, box.y + box.height - (row + 0.85) * size)} <${encoded(line)}> Tj`;
    });
    const clip = `${operation('re', box.x, box.y, box.width, box.height)} W n`;
    // PDFium takes its own Helvetica for a font that no resources define.
    this.add(`${clip} ${fillWith(colour)} BT /Undefined ${operation('Tf', size)} ${shown.join(' ')} ET`, box);
  }

  private paint(path: string, points: Point[], { stroke, fill, width, dashes }: Pen): void {
    const [strokeWith, filled] = [width > 0 ? fillWith(stroke).toUpperCase() : '', fillWith(fill)];
    if (points.length === 0 || (!strokeWith && !filled)) return;
    const operator = strokeWith ? (filled ? 'B' : 'S') : 'f';
    const style = `${strokeWith} ${filled} ${operation('w', width)} [${operation('', ...dashes)}] 0 d`;
    // The tip of an arrow sticks out by the line's width.
    this.add(`${style} ${path} ${operator}`, grown(boxOfPoints(points), width));
  }

  private add(content: string, box: Box): void {
    this.parts.push(`q ${content} Q`);
    this.box = this.box ? union(this.box, box) : box;
  }
}

export function widthOfText(text: string, size: number): number {
  return HELVETICA.widthOfTextAtSize(text, size);
}

function wrapped(text: string, size: number, width: number): string[] {
  return text.split(/\r\n?|\n/).flatMap((paragraph) => {
    const [first, ...words] = paragraph.split(' ');
    const lines = [first];
    for (const word of words) {
      const longer = `${lines.at(-1)} ${word}`;
      if (widthOfText(longer, size) > width) lines.push(word);
      else lines[lines.length - 1] = longer;
    }
    return lines;
  });
}

/** A letter that Helvetica lacks becomes a question mark. */
function encoded(text: string): string {
  const codes = [...text].map((letter) => {
    const code = letter.codePointAt(0) as number;
    if (code <= 0xff) return code;
    return WIN_ANSI.includes(letter) ? 0x80 + WIN_ANSI.indexOf(letter) : 0x3f;
  });
  return Buffer.from(codes).toString('hex');
}

function pathThrough(points: Point[]): string {
  return points.map(({ x, y }, at) => operation(at === 0 ? 'm' : 'l', x, y)).join(' ');
}

function fillWith(colour: PdfColour): string {
  return colour.length in FILL_OPERATORS ? operation(FILL_OPERATORS[colour.length], ...colour) : '';
}

function operation(operator: string, ...operands: number[]): string {
  return [...operands.map((operand) => Number(operand.toFixed(3))), operator].join(' ');
}
