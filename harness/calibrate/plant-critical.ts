import { areaOf, grown, shareInside } from '../model/boxes.js';
import type { Box } from '../model/geometry.js';
import type { Pixels } from '../model/pixels.js';
import { type Colour, commonestColour, overlaps } from './blocks.js';
import { type Planted, type SampledOriginal, textLines } from './plant.js';
import { erased, greyed, swapped } from './retouch.js';

/** In levels of 255: what differs from the ground by more is ink. */
const INK = 24;
/** In heights of a line: the narrowest space, and the shortest word that is worth erasing. */
const WORD = { space: 0.2, least: 1.5 };
/** Lines that change places differ this much in length, and lie this many of their heights apart. */
const SWAP = { lengths: 1.15, apart: 2 };
const MOST_LINES = 100;
/** A picture that is worth greying: its least side in px, and how far its channels lie apart on average. */
const PICTURE = { side: 32, chroma: 30 };

/** Faults that are small beside the view, and must fail all the same. Each needs fitting content. */
export function criticalVersions(sample: SampledOriginal): Planted[] {
  const { pixels } = sample;
  // On a photo or a gradient, erasing would leave a patch, which is another fault.
  const lines = textLines(sample)
    .filter((line) => hasPlainGround(pixels, line))
    .slice(0, MOST_LINES);
  const [word, pair, picture] = [typicalWord(pixels, lines), swappableLines(sample, lines), colourfulPicture(sample)];
  const planted = (name: string, places: Box[], draw: Planted['draw']): Planted => ({
    name,
    expects: 'critical',
    places,
    draw,
  });
  return [
    word && planted('a word erased', [word], () => erased(pixels, [word])),
    pair && planted('two lines swapped', pair, () => swapped(pixels, pair)),
    picture && planted('a picture greyed', [picture], () => greyed(pixels, picture)),
  ].filter((each) => each !== undefined);
}

function isInkAt({ data, width, channels }: Pixels, x: number, y: number, ground: Colour): boolean {
  return ground.some((level, channel) => Math.abs(data[(y * width + x) * channels + channel] - level) > INK);
}

/** For each column of a box, whether it holds ink. */
function inkColumns(pixels: Pixels, box: Box, ground: Colour): boolean[] {
  const rows = Array.from({ length: box.height }, (_, row) => box.y + row);
  return Array.from({ length: box.width }, (_, column) => rows.some((y) => isInkAt(pixels, box.x + column, y, ground)));
}

function hasPlainGround(pixels: Pixels, line: Box): boolean {
  const ground = commonestColour(pixels, line, true);
  const edges = [line.y, line.y + line.height - 1].map((y) => ({ ...line, y, height: 1 }));
  return edges.every((edge) => !inkColumns(pixels, edge, ground).includes(true));
}

/** One of middling length, with a column of ground on either side. */
function typicalWord(pixels: Pixels, lines: Box[]): Box | undefined {
  const words = lines.flatMap((line) => {
    const columns = inkColumns(pixels, line, commonestColour(pixels, line, true));
    const found: Box[] = [];
    for (const [column, hasInk] of columns.entries()) {
      if (!hasInk) continue;
      const [x, last] = [line.x + column, found.at(-1)];
      if (last && x - last.x - last.width < WORD.space * line.height) last.width = x + 1 - last.x;
      else found.push({ x, y: line.y, width: 1, height: line.height });
    }
    return found.filter(({ width, height }) => width >= WORD.least * height).map((word) => grown(word, 1, 0));
  });
  const whole = words.filter((word) => isInPicture(word, pixels));
  return whole.sort((a, b) => a.width - b.width)[Math.floor(whole.length / 2)];
}

/** The shortest two on one ground, of which each has room at the other's place. */
function swappableLines({ pixels, content }: SampledOriginal, lines: Box[]): [Box, Box] | undefined {
  const groundOf = (line: Box): string => commonestColour(pixels, line, true).join();
  const fitsAt = (line: Box, place: Box): boolean => {
    const box = { ...line, x: place.x, y: place.y };
    const isInTheWay = (other: Box): boolean => other !== place && overlaps(box, other) && shareInside(box, other) < 1;
    return isInPicture(box, pixels) && !content.blocks.some(isInTheWay);
  };
  const sorted = lines.toSorted((a, b) => a.width - b.width);
  for (const short of sorted) {
    const long = sorted.find(
      (other) =>
        other.width >= SWAP.lengths * short.width &&
        Math.abs(other.y - short.y) >= SWAP.apart * Math.max(other.height, short.height) &&
        groundOf(other) === groundOf(short) &&
        fitsAt(other, short) &&
        fitsAt(short, other),
    );
    if (long) return [short, long];
  }
  return undefined;
}

/** The smallest. */
function colourfulPicture({ pixels, scale, pictures = [] }: SampledOriginal): Box | undefined {
  return pictures
    .filter((box) => Math.min(box.width, box.height) >= PICTURE.side * scale && isInPicture(box, pixels))
    .sort((a, b) => areaOf(a) - areaOf(b))
    .find((box) => meanChroma(pixels, box) >= PICTURE.chroma);
}

function meanChroma({ data, width, channels }: Pixels, box: Box): number {
  let sum = 0;
  for (let y = box.y; y < box.y + box.height; y++) {
    for (let x = box.x, at = (y * width + x) * channels; x < box.x + box.width; x++, at += channels) {
      sum += Math.max(data[at], data[at + 1], data[at + 2]) - Math.min(data[at], data[at + 1], data[at + 2]);
    }
  }
  return sum / areaOf(box);
}

function isInPicture(box: Box, { width, height }: Pixels): boolean {
  return shareInside(box, { x: 0, y: 0, width, height }) === 1;
}
