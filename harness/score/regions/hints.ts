// One sentence on a region, from its fields. ../../explain/ puts names to it where a source has them.
import type { Point, Size } from '../../model/geometry.js';
import type { Region } from '../../model/regions.js';

const QUOTED_LENGTH = 40;

export const px = (length: number): string => `${Math.round(Math.abs(length) * 100) / 100} px`;
const both = (...parts: (string | 0)[]): string => parts.filter(Boolean).join(' and ');

export function offsetWords({ x, y }: Point): string {
  return both(y && `${px(y)} too ${y > 0 ? 'low' : 'high'}`, x && `${px(x)} too far ${x > 0 ? 'right' : 'left'}`);
}

export function growthWords({ width, height }: Size): string {
  return both(
    width && `${px(width)} too ${width > 0 ? 'wide' : 'narrow'}`,
    height && `${px(height)} too ${height > 0 ? 'tall' : 'short'}`,
  );
}

/** What a defect does to the rest, as the end of a sentence. */
export function pushWords(pushes: Point | undefined): string {
  if (!pushes) return '';
  const { x, y } = pushes;
  if (y) return `, which ${y > 0 ? 'pushes' : 'pulls'} what follows ${px(y)} ${y > 0 ? 'down' : 'up'}`;
  return `, which ${x > 0 ? 'pushes' : 'pulls'} what follows ${px(x)} to the ${x > 0 ? 'right' : 'left'}`;
}

export function quoted(text: string): string {
  const letters = [...text.replace(/[\s\p{Cc}]+/gu, ' ').trim()];
  return `"${letters.slice(0, QUOTED_LENGTH).join('')}${letters.length > QUOTED_LENGTH ? '…' : ''}"`;
}

/** Height is measured less finely than width, so a small change says only that the text is wider. */
function scaleWords({ width, height }: Size): string {
  const percent = (ratio: number): string => `${Math.max(1, Math.round(100 * Math.abs(ratio - 1)))}%`;
  const isEven = Math.abs(Math.log(width / height)) < 0.6 * Math.abs(Math.log(width));
  if (isEven) return `${percent(width)} too ${width > 1 ? 'large' : 'small'}`;
  if (Math.abs(Math.log(height)) > 2 * Math.abs(Math.log(width)))
    return `${percent(height)} too ${height > 1 ? 'tall' : 'short'}`;
  return `${percent(width)} too ${width > 1 ? 'wide' : 'narrow'}`;
}

/** Where a layout tells, `subject` names the region, and `above` what precedes it. */
export function hintFor(region: Region, subject?: string, above = 'what is above'): string {
  const { kind, offset, growth, colours, pushes, textScale, lineGap, wording, isText } = region;
  const { x, y, width, height } = region.boxes?.original ?? region;
  const place = `${width} × ${height} px at ${x}, ${y}`;
  const name = subject ?? `the ${isText ? 'text' : 'area'} of ${place}`;
  const tail = pushWords(pushes);
  if (wording?.original && wording.candidate)
    return `${subject ?? `the text at ${x}, ${y}`} says ${quoted(wording.candidate)}, should say ${quoted(wording.original)}${tail}`;
  if (kind === 'missing')
    return `${isText ? 'text' : 'something'} of ${place} is missing${subject ? ` in ${subject}` : ''}${tail}`;
  if (kind === 'added') return `${name} is not in the original${tail}`;

  const paint = region.paint === 'background' ? 'background' : isText ? 'text colour' : 'colour';
  const recoloured = colours && `is ${colours.candidate}, should be ${colours.original}`;
  if (offset && region.repeats)
    return `in ${name}, each of ${region.repeats} rows is ${offsetWords(offset)} against what is above it`;
  if (kind === 'moved' && offset && pushes && !colours) {
    const start = subject ?? (offset.y ? `y = ${y}` : `${x}, ${y}`);
    if (!offset.y) return `everything from ${start} on is ${offsetWords(offset)}`;
    return `everything from ${start} down is ${offsetWords(offset)}: ${above} is ${growthWords({ width: 0, height: pushes.y })}, or the gap is`;
  }
  const faults = [
    region.reshaped && (isText ? 'has another font or weight' : 'has another shape'),
    textScale && `${subject ? 'has text that ' : ''}is ${scaleWords(textScale)}`,
    growth && `is ${growthWords(growth)}`,
    lineGap && `has lines ${px(lineGap)} too ${lineGap > 0 ? 'far apart' : 'close together'}`,
    region.wraps && 'wraps in other places',
    offset && `is ${offsetWords(offset)}`,
    region.overlaps && 'overlaps something else',
  ].filter(Boolean);
  if (faults.length)
    return `${name} ${faults.length > 2 ? `${faults.slice(0, -1).join(', ')}, and ${faults.at(-1)}` : faults.join(', and ')}${recoloured ? `, and its ${paint} ${recoloured}` : ''}${tail}`;
  if (recoloured) return `the ${paint} of ${name} ${recoloured}${tail}`;
  return `${name} has other shapes${isText ? ' or wording' : ''}${tail}`;
}
