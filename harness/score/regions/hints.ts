// One sentence on a region, from its fields and from what the sources call it.
import type { PieceKind } from '../../model/defects.js';
import type { Point, Size } from '../../model/geometry.js';
import type { PictureChange, Region } from '../../model/regions.js';
import type { Names } from './names.js';

const QUOTED_LENGTH = 40;

const px = (length: number): string => `${Math.round(Math.abs(length) * 100) / 100} px`;
const both = (...parts: (string | 0)[]): string => parts.filter(Boolean).join(' and ');

function offsetWords({ x, y }: Point): string {
  return both(y && `${px(y)} too ${y > 0 ? 'low' : 'high'}`, x && `${px(x)} too far ${x > 0 ? 'right' : 'left'}`);
}

function growthWords({ width, height }: Size): string {
  return both(
    width && `${px(width)} too ${width > 0 ? 'wide' : 'narrow'}`,
    height && `${px(height)} too ${height > 0 ? 'tall' : 'short'}`,
  );
}

/** What a defect does to the rest, as the end of a sentence. */
function pushWords(pushes: Point | undefined): string {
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

export interface Facts extends Names {
  /** What it mostly is. */
  piece?: PieceKind;
  isUnsure?: boolean;
  isHidden?: boolean;
  markIsAdded?: boolean;
}

const NOUNS: Record<PieceKind, string> = {
  word: 'text',
  icon: 'shape',
  rule: 'line',
  panel: 'box',
  picture: 'picture',
  ground: 'area',
  change: 'change',
};
const PICTURES: Record<PictureChange, string> = {
  another: 'is another picture',
  mirrored: 'is mirrored',
  grey: 'is grey, and should be in colour',
  blurred: 'is blurred',
  recropped: 'is cropped differently',
};

export function hintFor(region: Region, facts: Facts = {}): string {
  const { kind, offset, pushes, mark, isText } = region;
  const { shape, above, edge } = facts;
  const selector = shape ? shape.name : facts.selector;
  const { x, y, width, height } = region.boxes?.original ?? region;
  const words = kind === 'missing' ? facts.original : (facts.candidate ?? facts.original);
  const isEdge = facts.piece === 'panel' && Math.min(width, height) <= 4;
  const noun =
    (kind === 'missing' || kind === 'added') && mark
      ? mark
      : isText
        ? 'text'
        : isEdge
          ? 'edge'
          : NOUNS[facts.piece ?? 'ground'];
  const own =
    words && isText && !(mark && kind !== 'changed')
      ? `the text ${quoted(words)}`
      : `the ${noun} of ${width} × ${height} px at ${x}, ${y}`;
  const within = selector ? ` in ${selector}` : '';
  const name =
    facts.subject ?? (facts.isWhole && !mark && region.critical !== 'swapped' ? (selector as string) : own + within);
  const tail = pushWords(pushes);

  if (region.wording)
    return `${selector ?? `the text at ${x}, ${y}`} says ${quoted(region.wording.candidate)}, should say ${quoted(region.wording.original)}${tail}`;
  if (facts.isUnsure) return `something differs here: ${width} × ${height} px at ${x}, ${y}${within}${tail}`;
  if (facts.isHidden)
    return `${own} is missing from view${within}: it is there, in the colour of its background${tail}`;
  if (kind === 'missing')
    return `${facts.subject ?? own} is missing${facts.subject || own.endsWith('"') ? ` at ${x}, ${y}` : ''}${facts.subject ? '' : within}${tail}`;
  if (kind === 'added') return `${name} is not in the original${tail}`;
  if (facts.growth) return `${selector} is ${growthWords(facts.growth)}${tail}`;
  if (edge && offset)
    return `the ${edge} edge of ${selector} is ${offsetWords(edge === 'right' ? { x: offset.x, y: 0 } : { x: 0, y: offset.y })}${tail}`;
  if (offset && region.repeats)
    return `in ${name}, each of ${region.repeats} rows is ${offsetWords(offset)} against what is above it`;
  if (kind === 'moved' && offset && pushes && !region.colours && !region.critical) {
    if (facts.isGap)
      return `the gap between ${above} and ${selector} is ${px(pushes.y)} too ${pushes.y > 0 ? 'large' : 'small'}${tail}`;
    const start = selector ?? (offset.y ? `y = ${y}` : `${x}, ${y}`);
    if (!offset.y) return `everything from ${start} on is ${offsetWords(offset)}`;
    return `everything from ${start} down is ${offsetWords(offset)}: ${above ?? 'what is above'} is ${growthWords({ width: 0, height: pushes.y })}, or the gap is`;
  }
  return `${faultWords(region, name, facts)}${tail}`;
}

function faultWords(region: Region, name: string, { markIsAdded }: Facts): string {
  const { offset, growth, colours, textScale, lineGap, isText, mark, picture, critical } = region;
  const paint = region.paint === 'background' ? 'background' : isText ? 'text colour' : 'colour';
  const recoloured =
    colours &&
    !picture &&
    `is ${colours.candidate}, should be ${colours.original}${critical === 'swapped' ? ': two colours have changed places' : ''}`;
  const faults = [
    picture && PICTURES[picture],
    mark && (markIsAdded ? `has an added ${mark}` : `lacks its ${mark}`),
    critical === 'swapped' && !colours && 'has changed places with another',
    region.reshaped && !mark && !picture && (isText ? 'has another font or weight' : 'has another shape'),
    textScale && `${name.startsWith('the text') ? '' : 'has text that '}is ${scaleWords(textScale)}`,
    growth && `is ${growthWords(growth)}`,
    lineGap && `has lines ${px(lineGap)} too ${lineGap > 0 ? 'far apart' : 'close together'}`,
    region.wraps && 'wraps in other places',
    offset && `is ${offsetWords(offset)}`,
    region.overlaps && 'overlaps something else',
  ].filter(Boolean);
  const listed = faults.length > 2 ? `${faults.slice(0, -1).join(', ')}, and ${faults.at(-1)}` : faults.join(', and ');
  if (faults.length) return `${name} ${listed}${recoloured ? `, and its ${paint} ${recoloured}` : ''}`;
  if (recoloured) return `the ${name.startsWith('the text') ? 'colour' : paint} of ${name} ${recoloured}`;
  if (critical === 'wording') return `${name} is not what the original says`;
  if (critical && isText) return `${name} is drawn with other letters than in the original`;
  return critical ? `${name} is not the one in the original` : `${name} looks different`;
}
