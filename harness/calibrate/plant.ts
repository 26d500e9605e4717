import type { Box } from '../model/geometry.js';
import type { Layout } from '../model/layout.js';
import type { Pixels } from '../model/pixels.js';
import { type Block, type Colour, type ContentMap, overlaps } from './blocks.js';
import { erased, filled, moved, recoloured, shifted, shrunk, slanted, smoothed } from './retouch.js';
import type { Expectation } from './types.js';

/** In px. */
const MOVE = 4;
const LEAST_REMOVED = 6;
const BLOCK = { least: 8, leastInk: 40 };
const TEXT_LINE = { least: 7, most: 90 };
/** A wrong font is a fault of the whole page where text is this share of its content. */
const MOSTLY_TEXT = 0.3;
/** The share of the content that a gutted version lacks. */
const GUTTED = 0.7;
const SHRUNK = 0.97;
const EVERYTHING = '*, *::before, *::after';
const WIDER_TEXT = `${EVERYTHING} { word-spacing: 0.2em !important; letter-spacing: 0.02em !important }`;

export interface Planted {
  name: string;
  expects: Expectation;
  /** Of a local fault, in device pixels. */
  places?: Box[];
  draw(): Drawn | Promise<Drawn>;
}

/** A page that was drawn again knows its text, as a real candidate would. */
export type Drawn = Pixels & { layout?: Layout };

/** A view of an original, in which changes are planted. */
export interface SampledOriginal {
  pixels: Pixels;
  scale: number;
  content: ContentMap;
  /** In device pixels, where the source knows them. */
  texts?: Box[];
  /** The same, of the pictures that no ignore rule touches. */
  pictures?: Box[];
  /** A page can be drawn again with more CSS. */
  page?: { fonts: string[]; restyled(css: string): Promise<Drawn> };
  /** An ignore rule forgives the shapes of glyphs, so a wrong font is no fault. */
  forgivesFonts: boolean;
}

/** They cost little, and are what an empty candidate looks like, so every view gets them. */
export function emptyVersions({ pixels, content }: SampledOriginal): Planted[] {
  const whole = { x: 0, y: 0, width: pixels.width, height: pixels.height };
  return [
    { name: 'blank', expects: 'fail', draw: () => filled(pixels, whole, content.background) },
    { name: 'black', expects: 'fail', draw: () => filled(pixels, whole, [0, 0, 0]) },
  ];
}

export function otherVersions(sample: SampledOriginal): Planted[] {
  const { pixels, scale, content } = sample;
  const block = typicalBlock(sample);
  const local = (name: string, draw: (box: Box) => Pixels): Planted[] =>
    block ? [{ name, expects: 'region', places: [block], draw: () => draw(block) }] : [];
  const step = Math.round(MOVE * scale);
  return [
    { name: '1 px off', expects: 'match', draw: () => shifted(pixels, scale) },
    { name: 'half a pixel off', expects: 'match', draw: () => shifted(pixels, scale / 2) },
    { name: 'smoothing', expects: 'match', draw: () => smoothed(pixels) },
    { name: 'content removed', expects: 'fail', draw: () => filled(pixels, lowerHalf(sample), content.background) },
    ...wrongFont(sample),
    ...local('a block removed', (box) => erased(pixels, [box])),
    ...local('a block 4 px off', (box) =>
      moved(pixels, box, 0, box.y + box.height + step > pixels.height ? -step : step),
    ),
    ...local('wrong colour', (box) => recoloured(pixels, box)),
  ];
}

/** Where the first scores no higher than the second, an agent gains by deleting what it cannot place. */
export function rankedVersions(sample: SampledOriginal): Planted[] {
  const { pixels, page } = sample;
  const removed = mostBlocks(sample);
  if (removed.length === 0) return [];
  return [
    { name: 'gutted', expects: 'fail', draw: () => erased(pixels, removed) },
    { name: 'reflowed', expects: 'rank', draw: () => page?.restyled(WIDER_TEXT) ?? shrunk(pixels, SHRUNK) },
  ];
}

/** Spread over the view, so that what is left stands in its place. A block that holds others goes only if it must. */
function mostBlocks({ content, scale }: SampledOriginal): Block[] {
  // A thin block may be the edge of a band, which would stay.
  const blocks = content.blocks.filter(({ width, height }) => Math.min(width, height) >= BLOCK.least * scale);
  const ink = blocks.reduce((sum, block) => sum + block.ink, 0);
  if (ink < content.ink / 2) return [];
  const holdsOthers = (block: Block): boolean => blocks.some((other) => other !== block && holds(block, other));
  const turns = blocks.map((block, index) => ({ block, turn: Number(holdsOthers(block)) + ((index * 7) % 10) / 10 }));
  const chosen: Block[] = [];
  let removed = 0;
  for (const { block } of turns.sort((a, b) => a.turn - b.turn)) {
    if (removed >= GUTTED * ink) break;
    chosen.push(block);
    removed += block.ink;
  }
  return chosen;
}

/** The rows that hold the second half of the content. */
function lowerHalf({ pixels, content }: SampledOriginal): Box {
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
function typicalBlock({ pixels, scale, content }: SampledOriginal): Block | undefined {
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

export function textLines({ scale, content, texts }: SampledOriginal): Block[] {
  const looksLikeText = ({ width, height, ink }: Block): boolean =>
    height >= TEXT_LINE.least * scale &&
    height <= TEXT_LINE.most * scale &&
    width > 2 * height &&
    ink * scale > 0.12 * width * height;
  return content.blocks.filter((block) =>
    texts
      ? texts.some((text) => overlaps(text, block)) &&
        (looksLikeText(block) || texts.some((text) => holds(text, block)))
      : looksLikeText(block),
  );
}

function wrongFont(sample: SampledOriginal): Planted[] {
  const { pixels, content, page, forgivesFonts } = sample;
  const lines = textLines(sample);
  if (forgivesFonts || lines.length === 0) return [];
  const share = lines.reduce((sum, { ink }) => sum + ink, 0) / content.ink;
  const isMonospaced = page?.fonts.length === 1 && /mono|courier|code/i.test(page.fonts[0]);
  const css = `${EVERYTHING} { font-family: ${isMonospaced ? 'serif' : 'monospace'} !important }`;
  const draw: Planted['draw'] = () => page?.restyled(css) ?? slanted(pixels, lines);
  return [{ name: 'wrong font', expects: share >= MOSTLY_TEXT ? 'fail' : 'region', places: lines, draw }];
}
