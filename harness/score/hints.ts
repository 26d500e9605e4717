import type { Point, Region, Size } from './types.js';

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

/** One sentence on a region. Where a layout tells, `subject` names it, `ink` its strokes and `above` what precedes it. */
export function hintFor(region: Region, subject?: string, ink = 'text or line', above = 'what is above'): string {
  const { x, y, width, height, kind, offset, growth, colours, pushes } = region;
  const place = `${width} × ${height} px at ${x}, ${y}`;
  const name = subject ?? `the area of ${place}`;
  const within = subject ? ` in ${subject}` : '';
  if (offset && pushes) {
    const cause = `${above} is ${growthWords({ width: 0, height: pushes.y })}, or the gap is`;
    return `everything from ${subject ?? `y = ${y}`} down is ${offsetWords(offset)}: ${cause}`;
  }
  const repainted = colours ? `, and its background is ${colours.candidate}, should be ${colours.original}` : '';
  if (offset) return `${name} is ${offsetWords(offset)}${repainted}`;
  if (growth) return `${subject ?? `the block at ${x}, ${y}`} is ${growthWords(growth)}${pushWords(pushes)}`;
  if (colours) {
    const what = region.paint === 'background' ? 'background' : `${ink} colour`;
    return `the ${what} of ${name} is ${colours.candidate}, should be ${colours.original}${pushWords(pushes)}`;
  }
  if (kind === 'missing') return `something of ${place} is missing${within}${pushWords(pushes)}`;
  if (kind === 'added') return `${name} is not in the original${pushWords(pushes)}`;
  return `${subject ? `${subject} has other shapes or wording in ${place}` : `${name} has other shapes or wording`}${pushWords(pushes)}`;
}
