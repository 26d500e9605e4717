import type { Box, Pixels } from '../score/types.js';
import { type Block, type Colour, type ContentMap, overlaps } from './blocks.js';
import { erased, filled, moved, recoloured, reset, shifted, smoothed } from './retouch.js';
import type { Expectation } from './types.js';

/** In px. */
const MOVE = 4;
const LEAST_REMOVED = 6;
const BLOCK = { least: 8, leastInk: 40 };
const TEXT_LINE = { least: 7, most: 90 };
/** A wrong font is a fault of the whole page where text is this share of its content. */
const MOSTLY_TEXT = 0.3;

export interface Planted {
  name: string;
  expects: Expectation;
  /** Of a local fault, in device pixels. */
  places?: Box[];
  draw(): Pixels | Promise<Pixels>;
}

export interface Ground {
  pixels: Pixels;
  scale: number;
  content: ContentMap;
  /** In device pixels, where the source knows them. */
  texts?: Box[];
  /** Of a page: draws it with another font. */
  inOtherFont?: () => Promise<Pixels>;
  /** An ignore rule forgives the shapes of glyphs, so a wrong font is no fault. */
  forgivesFonts: boolean;
}

/** They cost little, and are what an empty candidate looks like, so every view gets them. */
export function emptyVersions({ pixels, content }: Ground): Planted[] {
  const whole = { x: 0, y: 0, width: pixels.width, height: pixels.height };
  return [
    { name: 'blank', expects: 'fail', draw: () => filled(pixels, whole, content.background) },
    { name: 'black', expects: 'fail', draw: () => filled(pixels, whole, [0, 0, 0]) },
  ];
}

export function otherVersions(ground: Ground): Planted[] {
  const { pixels, scale, content } = ground;
  const block = typicalBlock(ground);
  const local = (name: string, draw: (box: Box) => Pixels): Planted[] =>
    block ? [{ name, expects: 'region', places: [block], draw: () => draw(block) }] : [];
  const step = Math.round(MOVE * scale);
  return [
    { name: '1 px off', expects: 'match', draw: () => shifted(pixels, scale) },
    { name: 'half a pixel off', expects: 'match', draw: () => shifted(pixels, scale / 2) },
    { name: 'smoothing', expects: 'match', draw: () => smoothed(pixels) },
    { name: 'content removed', expects: 'fail', draw: () => filled(pixels, lowerHalf(ground), content.background) },
    ...wrongFont(ground),
    ...local('a block removed', (box) => erased(pixels, box)),
    ...local('a block 4 px off', (box) =>
      moved(pixels, box, 0, box.y + box.height + step > pixels.height ? -step : step),
    ),
    ...local('wrong colour', (box) => recoloured(pixels, box)),
  ];
}

/** The rows that hold the second half of the content. */
function lowerHalf({ pixels, content }: Ground): Box {
  let [y, above] = [0, 0];
  while (above + content.rows[y] <= content.ink / 2) above += content.rows[y++];
  // A band across the page has edges only where it ends, and below its last there is nothing to remove.
  const painted = paintedRows(pixels, content.background);
  if (painted.filter((row) => row >= y).length < LEAST_REMOVED) y = painted[Math.floor(painted.length / 2)] ?? y;
  return { x: 0, y, width: pixels.width, height: pixels.height - y };
}

function paintedRows({ width, height, data, channels }: Pixels, background: Colour): number[] {
  const isPainted = (y: number): boolean =>
    data
      .subarray(y * width * channels, (y + 1) * width * channels)
      .some((value, at) => at % channels < 3 && value !== background[at % channels]);
  return Array.from({ length: height }, (_, y) => y).filter(isPainted);
}

/** One of middling weight that stands free: neither the easiest to notice, nor a speck. */
function typicalBlock({ pixels, scale, content }: Ground): Block | undefined {
  const clearance = MOVE * scale;
  const large = content.blocks.filter(
    ({ width, height, ink }) => Math.min(width, height) >= BLOCK.least * scale && ink >= BLOCK.leastInk * scale,
  );
  const movable = large.filter(({ height }) => height + 2 * clearance < pixels.height);
  const standsFree = (block: Block): boolean => {
    const around = { ...block, y: block.y - clearance, height: block.height + 2 * clearance };
    return !content.blocks.some((other) => other !== block && overlaps(around, other) && !holds(other, around));
  };
  const byWeight = movable.sort((a, b) => a.ink - b.ink);
  const middle = Math.floor(byWeight.length / 2);
  return [...byWeight.slice(middle), ...byWeight.slice(0, middle).reverse()].find(standsFree) ?? byWeight[middle];
}

function holds(outer: Box, inner: Box): boolean {
  const [right, bottom] = [outer.x + outer.width, outer.y + outer.height];
  return outer.x <= inner.x && outer.y <= inner.y && inner.x + inner.width <= right && inner.y + inner.height <= bottom;
}

function wrongFont({ pixels, scale, content, texts, inOtherFont, forgivesFonts }: Ground): Planted[] {
  const looksLikeText = ({ width, height, ink }: Block): boolean =>
    height >= TEXT_LINE.least * scale &&
    height <= TEXT_LINE.most * scale &&
    width > 2 * height &&
    ink * scale > 0.12 * width * height;
  const lines = content.blocks.filter((block) =>
    texts
      ? texts.some((text) => overlaps(text, block)) &&
        (looksLikeText(block) || texts.some((text) => holds(text, block)))
      : looksLikeText(block),
  );
  if (forgivesFonts || lines.length === 0) return [];
  const share = lines.reduce((sum, { ink }) => sum + ink, 0) / content.ink;
  const draw = inOtherFont ?? ((): Pixels => reset(pixels, lines));
  return [{ name: 'wrong font', expects: share >= MOSTLY_TEXT ? 'fail' : 'region', places: lines, draw }];
}
