// Cuts one side into pieces, by its layout first and by its pixels for the rest.
// It never looks at the other, so no candidate can change what the original weighs.

import { areaOf, between, bottomOf, grown, intersection, rightOf, shareInside } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { Graphic } from '../../model/layout.js';
import { type Canvas, CELL, EDGES, type Side, SPAN } from '../pixels/canvas.js';
import { type Content, FLAT_SPAN } from '../pixels/content.js';
import type { KnownWord } from '../text/words.js';
import { blobsOf, PHOTO_DETAIL } from './blobs.js';
import { componentsOf, Runs } from './components.js';
import { findFrames, leftOfFrames, stretchesByBlob } from './frames.js';
import { Labels } from './labels.js';
import { arrange } from './lines.js';
import { placePassages } from './passages.js';
import { picturesOf } from './pictures.js';
import type { Pieces, Rule } from './pieces.js';
import type { Blob } from './rows.js';
import { EDGE, rulesOf } from './rules.js';
import { CellSet, findTextures } from './textures.js';

/** The least contrast that counts: on a photo, and as a share of the highest nearby, which JPEG rings around. */
const FLOOR = { textured: 88, ofTextured: 0.6, ofPlain: 0.14 };

/** The words and graphics that a side's layout gives. */
export interface SourceContent {
  words: KnownWord[];
  graphics: Graphic[];
}

/** `band` limits it to some rows of cells. */
export function segment(
  canvas: Canvas,
  side: Side,
  content: Content,
  known: SourceContent,
  band = canvas.area,
): Pieces {
  const textures = findTextures(canvas, side, content, band);
  const textured = new CellSet(canvas, textures);
  const labels = new Labels(canvas, side, known.words, band);

  // The last row and column have no neighbour of their own to differ from.
  const own = canvas.areaOf(side);
  const area = between(own.x, Math.max(own.y, band.y), rightOf(own) - 1, Math.min(bottomOf(own) - 1, bottomOf(band)));
  const runs = markEdges(canvas, side, content, textured, area);
  const edges = { runs, ...componentsOf(runs) };
  const { frames, frameOf, straight } = findFrames(edges, stretchesByBlob(canvas, side, area, edges, textured));
  const rules = rulesOf(canvas, side, straight, textured).filter((rule) => !labels.isLetterStroke(rule));
  for (const rule of rules) canvas.fill(EDGES, rule.isUpright ? grown(rule, 0, 1) : grown(rule, 1, 0), 0);

  const blobs = blobsOf(canvas, side, edges, textured).filter((_, label) => frameOf[label] < 0);
  const leftovers = leftOfFrames(canvas, side, edges, { frames, frameOf }, textured);
  const rest = labels.claim(withoutRules([...blobs, ...leftovers], rules), textured);
  const { glyphs, words, lines } = arrange(rest, labels, {
    isCalmAround: (row) => isCalmAround(canvas, side, row),
    isSlanted: (glyph) => isSlanted(canvas, side, glyph),
    isBar: (glyph) => isBar(canvas, side, glyph),
  });
  placePassages(labels.all, glyphs, lines);

  const graphics = known.graphics
    .map((graphic) => ({ ...intersection(canvas.fromPx(graphic), own), kind: graphic.kind }))
    .filter(areaOf);
  const pictures = picturesOf(canvas, side, content, textures, graphics, { words, lines, glyphs, rules });
  return {
    glyphs,
    words,
    lines,
    labels: labels.all,
    rules,
    pictures,
    frames,
    knowsGraphics: graphics.length > 0,
    boxes: graphics.filter(({ kind }) => kind === 'box'),
    wordGrid: Grid.of(words),
    textured: textured.cells,
    weight: weightOf([...glyphs, ...rules, ...pictures]),
  };
}

function weightOf(pieces: { weight: number }[]): number {
  let sum = 0;
  for (const { weight } of pieces) sum += weight;
  return sum;
}

function withoutRules(blobs: Blob[], rules: Rule[]): Blob[] {
  const grid = Grid.of(rules);
  const kept: Blob[] = [];
  for (const blob of blobs) if (isVisible(blob) && !isOfRule(blob, grid)) kept.push(blob);
  return kept;
}

function isOfRule(blob: Blob, rules: Grid<Rule>): boolean {
  if (Math.min(blob.width, blob.height) > 3) return false;
  for (const rule of rules.near(blob)) if (shareInside(blob, grown(rule, 1)) > 0.8) return true;
  return false;
}

const isVisible = (blob: Blob): boolean => blob.weight >= 1.5 && !(blob.isOnPicture && blob.frame === PHOTO_DETAIL);

/** Whether there is far less contrast just over and under a row than in it, as with lettering and not with grain. */
function isCalmAround(canvas: Canvas, side: Side, { x, y, width, height }: Box): boolean {
  const spansAt = (row: number): Uint8Array =>
    canvas.bytes.slice(canvas.at(x, row, side + SPAN), canvas.at(x + width, row, side + SPAN)).sort();
  const inside = spansAt(y + (height >> 1))[Math.floor(0.8 * width)];
  return [y - 2, y + height + 2].every((row) => spansAt(row)[Math.floor(0.6 * width)] < 0.5 * inside);
}

/**
 * Whether ink runs from one corner of its box to the other, as turned text does. Its ink profile is then that of any
 * slanted line.
 */
function isSlanted(canvas: Canvas, side: Side, box: Box): boolean {
  if (Math.min(box.width, box.height) < 20 || box.width < 0.7 * box.height) return false;
  const [width, height] = [Math.round(0.3 * box.width), Math.round(0.3 * box.height)];
  const [a, b, c, d] = [0, 1, 2, 3].map((n) => {
    const [x, y] = [n & 1 ? rightOf(box) - width : box.x, n & 2 ? bottomOf(box) - height : box.y];
    let peak = 0;
    for (let row = y; row < y + height; row += 2)
      for (let at = canvas.at(x, row, side + SPAN), end = at + width; at < end; at += 2)
        peak = Math.max(peak, canvas.bytes[at]);
    return peak;
  });
  return Math.min(a, d) > 3 * Math.max(b, c) + 8 || Math.min(b, c) > 3 * Math.max(a, d) + 8;
}

/** Whether a tall glyph is one flat colour inside, as few letters are. */
function isBar(canvas: Canvas, side: Side, box: Box): boolean {
  return box.height >= 40 && box.width >= 10 && !canvas.exceeds(side + SPAN, grown(box, -4), FLAT_SPAN);
}

/** Fills the edge plane, and gives its runs. */
function markEdges(canvas: Canvas, side: Side, content: Content, textured: CellSet, area: Box): Runs {
  const { kernels, bytes, columns, stride } = canvas;
  const [floors, listAt] = [canvas.scratchAt, canvas.scratchAt + stride];
  const list = new Int32Array(bytes.buffer, listAt, stride + 2);
  const runs = new Runs();
  for (let top = area.y - (area.y % CELL); top <= bottomOf(area); top += CELL) {
    const highest = setFloors(canvas, content, textured.cells, (top / CELL) * columns, floors);
    if (!highest) bytes.fill(0, canvas.at(0, top, EDGES), canvas.at(0, top + CELL, EDGES));
    for (let y = Math.max(top, area.y); highest && y < Math.min(top + CELL, bottomOf(area)); y++) {
      kernels.markEdges(canvas.at(0, y, side), stride, floors, canvas.at(0, y, EDGES));
      const count = kernels.findRuns(canvas.at(area.x, y, EDGES), area.width, EDGE, 1, listAt);
      for (let n = 0; n < 2 * count; n += 2) runs.add(y, area.x + list[n], area.x + list[n + 1]);
    }
  }
  bytes.fill(0, canvas.at(0, bottomOf(area), EDGES), canvas.at(0, bottomOf(area) + 1, EDGES));
  return runs;
}

/** Writes the least contrast that counts in each cell of a row, and gives the row's highest. */
function setFloors(canvas: Canvas, content: Content, textured: Uint8Array, first: number, floors: number): number {
  let highest = 0;
  for (let column = 0, cell = first; column < canvas.columns; column++, cell++) {
    const peak = content.peak(cell);
    if (peak > highest) highest = peak;
    canvas.bytes[floors + column] = textured[cell]
      ? Math.max(FLOOR.textured, FLOOR.ofTextured * content.peakAround(cell, 3, 2))
      : FLOOR.ofPlain * peak;
  }
  return highest;
}
