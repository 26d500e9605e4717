// Pictures: those that the source knows, with their exact boxes, and the textures that lie in none of them.

import { areaOf, between, bottomOf, grown, intersection, rightOf, shareInside } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { Graphic } from '../../model/layout.js';
import { pictureWeight } from '../cost.js';
import { type Canvas, CELL, type Side, SPAN } from '../pixels/canvas.js';
import type { Content } from '../pixels/content.js';
import type { Glyph, Line, Picture, Pieces, Rule, Span } from './pieces.js';

/** A cell of this weight has as much detail as counts. */
const FULL_DETAIL = 6;
/** Anything smaller is an icon, for which an ink profile is enough. */
const SMALLEST = 24;

/** `textures` are lists of cells. The `words` that stand in them are weighed apart. */
export function picturesOf(
  canvas: Canvas,
  side: Side,
  content: Content,
  textures: number[][],
  graphics: Graphic[],
  { words, lines, glyphs, rules }: Pick<Pieces, 'words' | 'lines' | 'glyphs' | 'rules'>,
): Picture[] {
  const pictures = graphics.flatMap(({ x, y, width, height, kind }): Picture[] =>
    kind === 'box' || Math.min(width, height) < SMALLEST
      ? []
      : [{ x, y, width, height, weight: 0, cells: [], known: kind }],
  );
  if (!graphics.length) pictures.push(...framedPictures(rules, lines, glyphs, Grid.of(words)));
  const known = Grid.of(pictures);
  for (const cells of textures) {
    const bounds = canvas.boxAround(cells);
    // A backdrop may be far larger than the photo that some part of it shows.
    const holders = known.near(bounds).filter((box) => shareInside(box, bounds) > 0.25);
    holders.sort((a, b) => areaOf(a) - areaOf(b));
    const rest = cells.filter((cell) => {
      const box = { x: canvas.cellX(cell), y: canvas.cellY(cell), width: CELL, height: CELL };
      return !holders.find((holder) => shareInside(box, grown(holder, CELL / 2)) > 0)?.cells.push(cell);
    });
    if (rest.length < (holders.length ? 25 : 1)) continue;
    const { x, y, width, height } = trimmed(canvas, side, intersection(canvas.boxAround(rest), canvas.areaOf(side)));
    pictures.push({ x, y, width, height, weight: 0, cells: rest, known: undefined });
  }
  const covered = new Uint8Array(textures.length && canvas.cellCount);
  for (const word of textures.length ? words : []) canvas.fillCells(covered, word, 1);
  for (const picture of pictures) {
    let detail = 0;
    for (const cell of picture.cells) if (!covered[cell]) detail += Math.min(1, content.weight(cell) / FULL_DETAIL);
    picture.weight = pictureWeight(detail * CELL * CELL);
  }
  return pictures;
}

/** The rectangles between two level edges of one length that hold curved shapes, and little else. */
function framedPictures(rules: Rule[], lines: Line[], glyphs: Glyph[], words: Grid<Span>): Picture[] {
  const level = rules
    .filter((rule) => !rule.isUpright && rule.width >= 2 * SMALLEST && rule.stroke === undefined)
    .sort((a, b) => a.y - b.y);
  const straight = Grid.of(rules);
  return level.flatMap((top, index): Picture[] => {
    const bottom = level
      .slice(index + 1, index + 60)
      .find((other) => Math.abs(other.x - top.x) <= 4 && Math.abs(other.width - top.width) <= 8);
    const box = bottom && between(top.x + 1, bottomOf(top), rightOf(top), bottom.y + 1);
    if (!box || box.height < 2 * SMALLEST || box.height > 2.5 * box.width) return [];
    const inside = grown(box, -5);
    let [drawn, other] = [
      0,
      straight.near(inside).reduce((sum, rule) => sum + rule.weight * shareInside(rule, inside), 0),
    ];
    for (const word of words.near(inside)) {
      const line = lines[glyphs[word.first].line];
      const weight =
        glyphs.slice(word.first, word.last + 1).reduce((sum, glyph) => sum + glyph.weight, 0) * shareInside(word, box);
      if (line.size < 32 && !line.isOnPicture) other += weight;
      else drawn += weight;
    }
    return drawn > box.width && drawn > other ? [{ ...box, weight: 0, cells: [], known: 'frame' }] : [];
  });
}

/** Cells overshoot a picture by up to their own size. */
function trimmed(canvas: Canvas, side: Side, box: Box): Box {
  const isFlat = (x: number, y: number, step: number, length: number): boolean => {
    let uneven = 0;
    for (let n = 0, at = canvas.at(x, y, side + SPAN); n < length; n++, at += step) if (canvas.bytes[at] > 2) uneven++;
    return uneven < length / 8;
  };
  let [left, top, right, bottom] = [box.x, box.y, rightOf(box), bottomOf(box)];
  while (top < box.y + CELL && isFlat(box.x, top, 1, box.width)) top++;
  while (bottom > bottomOf(box) - CELL && isFlat(box.x, bottom - 1, 1, box.width)) bottom--;
  while (left < box.x + CELL && isFlat(left, box.y, canvas.stride, box.height)) left++;
  while (right > rightOf(box) - CELL && isFlat(right - 1, box.y, canvas.stride, box.height)) right--;
  return between(left, top, right, bottom);
}
