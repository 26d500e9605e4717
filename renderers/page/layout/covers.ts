// Which words lie under something opaque. These functions run in the isolated world. See ../in-page/shared.ts.
import type { Box, Point } from '../../../harness/model/geometry.js';
import { membersOf } from '../in-page/shared.js';
import { lineOf } from '../scroll/helpers.js';
import { boxAround, cutTo, innerBox, liesIn, opacityOf, plainBox } from './measures.js';
import { isPaintedAfter, type Painter, paintRanker } from './paint-order.js';
import { type Paint, paintsOfBox } from './paints.js';

/** A solid fill or a picture. Its box is what shows of it. */
export type Cover = Paint & Painter;

export interface PaintedLine extends Painter {
  words: Box[];
  /** It lies in something with a negative `z-index`, so even an ancestor's background may be above it. */
  isSunk: boolean;
}

/** Takes the words out of each line that something opaque is painted over. Where that is in doubt, they stay. */
export function removeCovered(lines: PaintedLine[], covers: Cover[], orders: Map<Element, number>): void {
  const BAND = 128;
  const SPOTS = [0.15, 0.5, 0.85].flatMap((x) => [0.25, 0.5, 0.75].map((y) => ({ x, y })));
  const bandsOf = ({ y, height }: Box): number[] =>
    Array.from(
      { length: Math.floor((y + height) / BAND) - Math.floor(y / BAND) + 1 },
      (_, at) => Math.floor(y / BAND) + at,
    );
  const bands = new Map<number, Cover[]>();
  for (const cover of covers) {
    for (const band of bandsOf(cover.box)) {
      if (!bands.has(band)) bands.set(band, []);
      bands.get(band)?.push(cover);
    }
  }
  const [rankOf, isOpaqueAt] = [paintRanker(orders), alphaReader()];

  for (const line of lines) {
    const box = line.words.reduce(boxAround);
    const near = [...new Set(bandsOf(box).flatMap((band) => bands.get(band) ?? []))].filter((cover) => {
      const shared = cutTo(cover.box, box);
      if (shared.width < 1 || shared.height < 1) return false;
      return line.isSunk || cover.pseudo || !membersOf(cover.element).contains(line.element);
    });
    const above = near
      .filter((cover) => isPaintedAfter(rankOf(cover, cover.isContent === true), rankOf(line, true)))
      .flatMap((cover) => {
        const outlines = outlinesOf(cover, line.element);
        return outlines ? { cover, outlines } : [];
      });
    if (above.length === 0) continue;
    const isHidden = (point: Point): boolean =>
      above.some(
        ({ cover, outlines }) =>
          liesIn({ ...point, width: 0, height: 0 }, cover.box, 0) &&
          outlines.every((outline) => isWithinCorners(point, outline)) &&
          (!cover.image || isOpaqueAt(cover.image, point)),
      );
    line.words = line.words.filter(
      ({ x, y, width, height }) => !SPOTS.every((spot) => isHidden({ x: x + spot.x * width, y: y + spot.y * height })),
    );
  }
}

/** A box whose corners are rounded by these radii. */
type Outline = Box & { across: number; down: number };

/** The rounded boxes that a cover is cut to. Nothing where it lets `text` through, or has a shape that is not known. */
export function outlinesOf({ element, pseudo, box }: Cover, text: Element): Outline[] | undefined {
  const shared = new Set<Element>(lineOf(text));
  const own = lineOf(element).filter((each) => !shared.has(each));
  const painters = [
    ...(pseudo || own.length === 0 ? [{ style: getComputedStyle(element, pseudo), rect: box }] : []),
    ...own.map((each) => ({ style: getComputedStyle(each), rect: plainBox(each.getBoundingClientRect()) })),
  ];
  const outlines: Outline[] = [];
  let opacity = 1;
  for (const [depth, { style, rect }] of painters.entries()) {
    const { a, b, c, d, is2D } = new DOMMatrix(style.transform);
    const isUpright =
      is2D &&
      a > 0 &&
      d > 0 &&
      Math.abs(b / a) + Math.abs(c / d) < 0.02 &&
      !(Math.abs(Number.parseFloat(style.rotate)) > 0.5 || style.rotate.includes(' '));
    const isWhole =
      /^(none|inset\(0(px|%)\))$/.test(style.clipPath) && style.maskImage === 'none' && style.clip === 'auto';
    opacity *= opacityOf(style);
    if (!isUpright || !isWhole || opacity < 0.9 || style.mixBlendMode !== 'normal' || /blur|url/.test(style.filter))
      return undefined;
    if (depth > 0 && style.overflow === 'visible') continue;
    const radii = style.borderRadius.match(/[\d.e+]+(px|%)/g) ?? [];
    const pxOf = (radius: string, side: number): number =>
      radius.endsWith('%')
        ? (Math.min(Number.parseFloat(radius), 50) * side) / 100
        : Math.min(Number.parseFloat(radius), rect.width / 2, rect.height / 2);
    const largest = (side: number): number => Math.max(0, ...radii.map((radius) => pxOf(radius, side)));
    outlines.push({ ...rect, across: largest(rect.width), down: largest(rect.height) });
  }
  return outlines;
}

export function isWithinCorners(point: Point, { x, y, width, height, across, down }: Outline): boolean {
  if (across === 0 || down === 0) return true;
  const out = (at: number, start: number, length: number, radius: number): number =>
    Math.max(0, start + radius - at, at - (start + length - radius)) / radius;
  return Math.hypot(out(point.x, x, width, across), out(point.y, y, height, down)) <= 1;
}

/** Gives a function that tells whether a picture is opaque at a point. It reads each picture once. */
export function alphaReader(): (image: NonNullable<Paint['image']>, point: Point) => boolean {
  const MAX_PIXELS = 1_000_000;
  const known = new Map<CanvasImageSource, ImageData | boolean>();
  const read = (source: CanvasImageSource, tile: Box): ImageData | boolean => {
    const shrink = Math.min(1, Math.sqrt(MAX_PIXELS / (tile.width * tile.height)));
    const [width, height] = [tile.width, tile.height].map((length) => Math.ceil(length * shrink));
    try {
      const pen = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
      pen?.drawImage(source, 0, 0, width, height);
      return pen?.getImageData(0, 0, width, height) ?? false;
    } catch {
      // The pixels of another origin cannot be read.
      return source instanceof HTMLVideoElement || /\.jpe?g($|\?)/i.test((source as HTMLImageElement).currentSrc ?? '');
    }
  };
  return ({ source, tile }, { x, y }) => {
    if (!known.has(source)) known.set(source, read(source, tile));
    const pixels = known.get(source) as ImageData | boolean;
    if (typeof pixels === 'boolean') return pixels;
    // A background repeats.
    const place = (share: number, count: number): number =>
      Math.min(count - 1, Math.floor((share - Math.floor(share)) * count));
    const [column, row] = [
      place((x - tile.x) / tile.width, pixels.width),
      place((y - tile.y) / tile.height, pixels.height),
    ];
    return pixels.data[(row * pixels.width + column) * 4 + 3] >= 230;
  };
}

/** What a `::before` or `::after` paints, where it is positioned absolutely, since only then is its place known. */
export function paintsOfPseudo(element: Element, pseudo: string): Paint[] {
  const style = getComputedStyle(element, pseudo);
  if (style.content === 'none' || !/absolute|fixed/.test(style.position) || style.display === 'none') return [];
  if (style.visibility !== 'visible' || [style.transform, style.translate, style.scale].some((each) => each !== 'none'))
    return [];
  const isFixed = style.position === 'fixed';
  const holder = lineOf(element).find((each) => {
    const { position, transform } = getComputedStyle(each);
    return transform !== 'none' || (!isFixed && position !== 'static');
  });
  const corner = holder
    ? innerBox(plainBox(holder.getBoundingClientRect()), getComputedStyle(holder), 'padding-box', 1)
    : { x: isFixed ? 0 : -scrollX, y: isFixed ? 0 : -scrollY };
  const [left, top, width, height, marginLeft, marginTop] = [
    style.left,
    style.top,
    style.width,
    style.height,
    style.marginLeft,
    style.marginTop,
  ].map(Number.parseFloat);
  const rect = { x: corner.x + left + marginLeft, y: corner.y + top + marginTop, width, height };
  return Number.isFinite(rect.x + rect.y + width + height) ? paintsOfBox(undefined, style, rect, false) : [];
}

export const COVER_HELPERS = [removeCovered, outlinesOf, isWithinCorners, alphaReader, paintsOfPseudo];
