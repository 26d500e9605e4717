// The diff picture. What is lost, added or wrong is red, another font or size orange, and what only moved blue.

import { between, bottomOf, clamp, grown, intersection, median, rightOf, whole } from '../model/boxes.js';
import type { Box, Point } from '../model/geometry.js';
import { Grid } from '../model/grid.js';
import type { IndexedPixels, Pixels } from '../model/pixels.js';
import type { Region } from '../model/regions.js';
import type { PieceFinding } from './measure/findings.js';
import { CANDIDATE, type Canvas, EDGES, ORIGINAL, SHARP, type Side } from './pixels/canvas.js';
import { FLAT_SPAN } from './pixels/content.js';
import { type MainFault, mainFaultOf } from './regions/main-fault.js';

/** Eight faded greys, and then the marks. */
const GREYS = Array.from({ length: 8 }, (_, level) => Array<number>(3).fill(171 + 12 * level));
const MARKS = [
  [255, 0, 0],
  [255, 190, 190],
  [160, 0, 200],
  [70, 130, 220],
  [240, 130, 0],
  [125, 165, 200],
  [0, 95, 190],
  [40, 160, 120],
];
const PALETTE = [...GREYS, ...MARKS].flat();
const WHITE = 7;
const [RED, PALE_RED, OUTLINE, HATCH, ORANGE, CALM, ARROW, DOUBT] = MARKS.map((_, n) => GREYS.length + n);
const INKS: Partial<Record<MainFault, number>> = {
  follows: CALM,
  moved: CALM,
  restyled: ORANGE,
  recoloured: ORANGE,
  differs: ORANGE,
};
/** Up to this many levels, another colour is a matter of style. */
const SLIGHT = 24;
/** More outlines than this hide the picture. */
const OUTLINED = 10;
/** Arrows keep this far apart, and are this long. */
const ARROWS = { apart: 90, least: 9, most: 26 };

/** The faded original, as large as both pictures together, with what `markFindings` left on it if `isMarked`. */
export function fadedOriginal(canvas: Canvas, isMarked: boolean): IndexedPixels {
  const { kernels, bytes, original, size, step, area } = canvas;
  const { width, channels } = original;
  const data = new Uint8Array(size.width * size.height);
  const gap = size.width + canvas.stride;
  const [row, source, spare] = [1, 5, 10].map((gaps) => canvas.scratchAt + gaps * gap);
  const finished = bytes.subarray(row, row + size.width);
  const columnOf = Int32Array.from({ length: step === 1 ? 0 : size.width }, (_, x) => canvas.columnAt(x));

  for (let y = 0; y < size.height; y++) {
    if (step === 1) {
      kernels.fadeRow(row, canvas.at(area.x, area.y + y, ORIGINAL + SHARP), size.width);
      if (isMarked) kernels.overlayRow(row, canvas.at(area.x, area.y + y, EDGES), size.width);
    } else {
      bytes.set(original.data.subarray(y * width * channels, (y + 1) * width * channels), source);
      kernels.convertRow(row, gap, source, channels, width);
      kernels.fadeRow(row, row, width);
      finished.fill(WHITE, y < original.height ? width : 0);
      const marks = canvas.at(0, canvas.rowAt(y), EDGES);
      if (isMarked && kernels.overlayRow(spare, marks, canvas.stride))
        for (let x = 0; x < size.width; x++) finished[x] = bytes[marks + columnOf[x]] || finished[x];
    }
    data.set(finished, y * size.width);
  }
  return { ...size, data, palette: Uint8Array.from(PALETTE) };
}

/** Colours the findings in the edge plane, which is free by now. The gravest go on top. */
export function markFindings(canvas: Canvas, findings: PieceFinding[]): void {
  canvas.bytes.fill(0, canvas.at(0, 0, EDGES), canvas.at(0, 0, EDGES + 1));
  markGround(canvas, findings);
  // Where things have moved, a difference without a name is most often a side effect of that.
  const isReflowed = findings.some(({ faults }) => faults.shift);
  const inks = findings.map((finding) =>
    finding.defect || finding.faults.colour > SLIGHT || finding.faults.overlaid
      ? RED
      : (INKS[mainFaultOf(finding)] ?? RED),
  );
  for (const colour of [CALM, ORANGE, RED]) {
    for (const [n, { kind, cells, original, candidate }] of findings.entries()) {
      if (inks[n] !== colour || kind === 'ground') continue;
      if (cells) paintCells(canvas, cells, 255, isReflowed ? ORANGE : RED);
      else if (kind === 'picture') markPicture(canvas, (original ?? candidate) as Box, colour);
      else markInk(canvas, original ? ORIGINAL : CANDIDATE, (original ?? candidate) as Box, colour, kind === 'word');
    }
  }
  markArrows(canvas, findings);
}

function markGround(canvas: Canvas, findings: PieceFinding[]): void {
  const { columns } = canvas;
  const isGround = new Uint8Array(canvas.cellCount);
  for (const { kind, cells } of findings) {
    if (kind !== 'ground' || !cells) continue;
    // The cells that hold letters were not judged, but their ground is the same.
    for (const cell of cells)
      for (let row = cell - columns; row <= cell + columns; row += columns)
        isGround[row - 1] = isGround[row] = isGround[row + 1] = 1;
  }
  const cells: number[] = [];
  for (let cell = 0; cell < isGround.length; cell++) if (isGround[cell]) cells.push(cell);
  paintCells(canvas, cells, FLAT_SPAN, PALE_RED);
}

function paintCells(canvas: Canvas, cells: number[], widestSpan: number, colour: number): void {
  for (const cell of cells)
    canvas.kernels.paintCell(canvas.cellAt(cell) + EDGES * canvas.planeBytes, canvas.cellAt(cell), widestSpan, colour);
}

function markInk(canvas: Canvas, side: Side, box: Box, colour: number, isWord: boolean): void {
  const { bytes, kernels } = canvas;
  if (Math.min(box.width, box.height) <= 4) {
    canvas.fill(
      EDGES,
      { x: box.x + 1, y: box.y + 1, width: Math.max(1, box.width - 1), height: Math.max(1, box.height - 1) },
      colour,
    );
    return;
  }
  const [left, top, right, bottom] = [box.x - 1, box.y - 1, rightOf(box) + 1, bottomOf(box) + 1];
  const corners = [
    [left, top],
    [right, top],
    [left, bottom],
    [right, bottom],
    [(left + right) >> 1, bottom],
  ];
  const ground = median(corners.map(([x, y]) => bytes[canvas.at(x, y, side + SHARP)]));
  const at = canvas.at(box.x, box.y, side);
  if (isWord) kernels.weighInk(at, box.width + 1, box.height + 1, false);
  // Of a shape, only the outline, since its fill is ground.
  const faintest = isWord ? Math.floor(0.4 * canvas.fractions[6]) : -1;
  kernels.paintInk(canvas.at(box.x, box.y, EDGES), at, box.width + 1, box.height + 1, ground, faintest, colour);
}

/** A frame, and stripes where the picture is more than displaced. */
function markPicture(canvas: Canvas, box: Box, colour: number): void {
  const { x, y, width, height } = box;
  for (const side of [
    { x, y, width, height: 2 },
    { x, y: y + height - 2, width, height: 2 },
    { x, y, width: 2, height },
    { x: x + width - 2, y, width: 2, height },
  ])
    canvas.fill(EDGES, side, colour);
  for (let row = y; colour === RED && row < bottomOf(box); row += 4)
    canvas.fill(EDGES, { x, y: row, width, height: 1 }, colour);
}

/** Beside what has moved, an arrow points the way that it went. */
function markArrows(canvas: Canvas, findings: PieceFinding[]): void {
  const drawn = new Grid<Point>();
  for (const { original, offset, faults } of findings) {
    if (!original || !offset || !faults.shift || faults.rewrapped || faults.garbled) continue;
    const distance = Math.hypot(offset.x, offset.y);
    const [across, down] = [offset.x / distance, offset.y / distance];
    const length = clamp(distance, ARROWS.least, ARROWS.most);
    const x = Math.max(
      canvas.area.x + 5 + (length * Math.abs(across)) / 2,
      original.x - 8 - (length * Math.abs(across)) / 2,
    );
    const place = { x, y: original.y + Math.min(16, original.height / 2), width: 0, height: 0 };
    if (
      drawn
        .near(place, 4 * ARROWS.apart, ARROWS.apart / 2)
        .some((other) => Math.hypot(other.x - offset.x, other.y - offset.y) < 2 + 0.2 * distance)
    )
      continue;
    drawn.add(offset, place);
    const tip = { x: place.x + (across * length) / 2, y: place.y + (down * length) / 2 };
    for (const [turn, reach] of [
      [0, length],
      [0.6, 6],
      [-0.6, 6],
    ]) {
      const angle = Math.atan2(down, across) + turn;
      for (let step = 0; step <= reach; step++)
        canvas.fill(
          EDGES,
          {
            x: Math.round(tip.x - step * Math.cos(angle)),
            y: Math.round(tip.y - step * Math.sin(angle)),
            width: 2,
            height: 2,
          },
          ARROW,
        );
    }
  }
}

export function paintMask({ data }: IndexedPixels, differs: Uint8Array): void {
  for (let at = 0; at < data.length; at++) if (differs[at]) data[at] = RED;
}

/** Draws an area anew, as the faded original with red where `isWrong` says so of the area's pixels, row by row. */
export function repaint(
  picture: IndexedPixels,
  original: Pixels,
  area: Box,
  scale: number,
  isWrong: (pixel: number) => boolean,
): void {
  const [left, top, width, height] = [area.x, area.y, area.width, area.height].map((px) => Math.round(px * scale));
  for (let y = top; y < Math.min(top + height, picture.height); y++) {
    for (let x = left; x < Math.min(left + width, picture.width); x++) {
      const green = x < original.width ? original.data[(y * original.width + x) * original.channels + 1] : undefined;
      picture.data[y * picture.width + x] = isWrong((y - top) * width + x - left) ? RED : (green ?? 255) >> 5;
    }
  }
}

/** The two kinds slant opposite ways, so that they can be told apart without their colours. */
export function hatch(picture: IndexedPixels, boxes: Box[], scale: number, kind: 'ignored' | 'doubtful'): void {
  const line = Math.ceil(scale);
  const [slant, colour] = kind === 'ignored' ? [1, HATCH] : [8 * line - 1, DOUBT];
  for (const box of boxes) {
    const area = inDevicePixels(picture, box, scale);
    for (let y = area.y; y < bottomOf(area); y++) {
      for (let x = area.x; x < rightOf(area); x++)
        if ((x + slant * y) % (8 * line) < line && picture.data[y * picture.width + x] <= WHITE)
          picture.data[y * picture.width + x] = colour;
    }
  }
}

export function outline(picture: IndexedPixels, regions: Region[], scale: number): void {
  const line = Math.ceil(scale);
  for (const region of regions.slice(0, OUTLINED)) {
    const box = inDevicePixels(picture, grown(region, 4), scale);
    // Around a tiny picture, there is no room for an outline that would not cover it.
    if (box.width <= 4 * line || box.height <= 4 * line) continue;
    frame(picture, box, line);
  }
}

function frame({ data, width: stride }: IndexedPixels, { x, y, width, height }: Box, line: number): void {
  for (let row = 0, start = y * stride + x; row < height; row++, start += stride) {
    if (row < line || row >= height - line) data.fill(OUTLINE, start, start + width);
    else for (let n = 0; n < line; n++) data[start + n] = data[start + width - 1 - n] = OUTLINE;
  }
}

export function inDevicePixels(
  picture: { width: number; height: number },
  { x, y, width, height }: Box,
  scale: number,
): Box {
  const scaled = whole({ x: x * scale, y: y * scale, width: width * scale, height: height * scale });
  return intersection(scaled, between(0, 0, picture.width, picture.height));
}
