// Reads the pictures themselves, not the canvas, so that colours are exact.
import { type Canvas, CELL, type Side } from './canvas.js';
import type { Box, Pixels, Region } from './types.js';

/** As 0xrrggbb. Past the picture's end, its last pixel. */
export function colourAt({ data, width, height, channels }: Pixels, x: number, y: number): number {
  const at = (Math.min(y, height - 1) * width + Math.min(x, width - 1)) * channels;
  return (data[at] << 16) | (data[at + 1] << 8) | data[at + 2];
}

/** The largest difference of any channel. */
export function colourDistance(a: number, b: number): number {
  const red = Math.abs((a >> 16) - (b >> 16));
  return Math.max(red, Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)), Math.abs((a & 255) - (b & 255)));
}

export function hexOf(colour: number): string {
  return `#${colour.toString(16).padStart(6, '0')}`;
}

/** The colour just inside the middle of each side of a box of the canvas, if that is one colour. */
export function fillOf(canvas: Canvas, side: Side, { x, y, width, height }: Box): number | undefined {
  const [first, ...others] = [
    [x + width / 2, y + 2],
    [x + width / 2, y + height - 3],
    [x + 2, y + height / 2],
    [x + width - 3, y + height / 2],
  ].map(([column, row]) =>
    colourAt(canvas.pictureOf(side), Math.floor(canvas.deviceX(column)), Math.floor(canvas.deviceY(row))),
  );
  return others.every((other) => other === first) ? first : undefined;
}

function eachPixel(canvas: Canvas, cell: number, visit: (x: number, y: number) => void): void {
  const [left, top] = [Math.round(canvas.deviceX(canvas.cellX(cell))), Math.round(canvas.deviceY(canvas.cellY(cell)))];
  const right = Math.min(canvas.size.width, left + CELL * canvas.step);
  const bottom = Math.min(canvas.size.height, top + CELL * canvas.step);
  const skip = Math.ceil(canvas.step / 2);
  for (let y = Math.max(0, top); y < bottom; y += skip)
    for (let x = Math.max(0, left); x < right; x += skip) visit(x, y);
}

/** From 0 to 1: how well the edges of both pictures coincide where the pictures differ, whatever their contrast. */
export function edgeAgreement(canvas: Canvas, cells: number[], colour: number): number {
  const { original, candidate } = canvas;
  const reach = Math.round(canvas.step);
  let [agreed, all] = [0, 0];
  for (const cell of cells) {
    let [products, squaresA, squaresB] = [0, 0, 0];
    eachPixel(canvas, cell, (x, y) => {
      const a = colourAt(original, x, y);
      const b = colourAt(candidate, x, y);
      for (let down = 0; down <= reach; down += reach) {
        const nextA = colourAt(original, x + reach - down, y + down);
        const nextB = colourAt(candidate, x + reach - down, y + down);
        if (colourDistance(a, b) <= colour && colourDistance(nextA, nextB) <= colour) continue;
        const edgeA = colourDistance(a, nextA);
        const edgeB = colourDistance(b, nextB);
        products += edgeA * edgeB;
        squaresA += edgeA * edgeA;
        squaresB += edgeB * edgeB;
      }
    });
    const weight = Math.sqrt(Math.max(squaresA, squaresB));
    if (products) agreed += (weight * products) / Math.sqrt(squaresA * squaresB);
    all += weight;
  }
  return all ? agreed / all : 1;
}

/** The colours that some cells have in each picture: of a filled area, or else of the strokes' cores. */
export function coloursOf(canvas: Canvas, cells: number[], colour: number): Pick<Region, 'colours' | 'paint'> {
  const counts = new Map<number, number>();
  let all = 0;
  for (const cell of cells) {
    eachPixel(canvas, cell, (x, y) => {
      const [a, b] = [colourAt(canvas.original, x, y), colourAt(canvas.candidate, x, y)];
      if (colourDistance(a, b) > colour) counts.set(a * 2 ** 24 + b, (counts.get(a * 2 ** 24 + b) ?? 0) + 1);
      all++;
    });
  }
  const pairs = [...counts].map(([key, count]) => {
    const [a, b] = [Math.floor(key / 2 ** 24), key % 2 ** 24];
    return { a, b, count, distance: colourDistance(a, b) };
  });
  if (!pairs.length) return {};
  const differing = pairs.reduce((sum, { count }) => sum + count, 0);
  const commonest = pairs.reduce((best, pair) => (pair.count > best.count ? pair : best));
  const isFill = commonest.count > 0.5 * all || differing > 0.85 * all;
  // A pixel that a stroke covers in part differs by that part, so the cores differ most.
  const core = pairs.reduce((best, pair) =>
    pair.distance + Math.log2(pair.count) > best.distance + Math.log2(best.count) ? pair : best,
  );
  const { a, b } = isFill || commonest.count > 0.3 * differing ? commonest : core;
  return { colours: { original: hexOf(a), candidate: hexOf(b) }, paint: isFill ? 'background' : 'ink' };
}
