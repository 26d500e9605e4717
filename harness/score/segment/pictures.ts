// Photos and other textures: areas that have no flat ground between their details.

import { areaOf, between, bottomOf, grown, intersection, rightOf, shareInside, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { pictureWeight } from '../cost.js';
import { type Canvas, CELL, type Side, SPAN } from '../pixels/canvas.js';
import type { Content } from '../pixels/content.js';
import { componentsOf, Runs } from './components.js';
import type { Picture } from './pieces.js';

/** A texture starts with 5 × 5 cells in which these shares of the pixels are uneven, and have clear contrast. */
const CORE = { uneven: 0.95, inked: 0.3 };
/** It goes on through cells with this many uneven pixels, and ends in those with that many. */
const [UNEVEN_CELL, RIM_CELL] = [44, 8];
/** A cell of this weight has as much detail as counts. */
const FULL_DETAIL = 6;

/** What is known of a cell. */
const [BUSY, SOLID, TAKEN, APART] = [1, 2, 4, 8];

/** Some cells of a canvas. */
export class CellSet {
  readonly cells: Uint8Array;
  private readonly columns: number;

  constructor({ cellCount, columns }: Canvas, lists: number[][]) {
    this.cells = new Uint8Array(cellCount);
    this.columns = columns;
    for (const list of lists) for (let n = 0; n < list.length; n++) this.cells[list[n]] = 1;
  }

  /** Whether a pixel lies in one of them. */
  has(x: number, y: number): boolean {
    return this.cells[(y >> 3) * this.columns + (x >> 3)] === 1;
  }
}

/** The cells of each texture in a band. */
export function findTextures(canvas: Canvas, side: Side, content: Content, band: Box): number[][] {
  const first = canvas.columns * Math.max(2, Math.floor(band.y / CELL));
  const end = canvas.columns * Math.min(canvas.rows - 2, Math.ceil(bottomOf(band) / CELL));
  const finder = new TextureFinder(canvas, side, content, first, end);
  const cores = finder.cores(finder.solidRuns(first, end)).map((bounds) => grown(bounds, 1));
  return withOverlapsJoined(cores)
    .flatMap((whole) => finder.partedByPanels(whole, cores))
    .map((bounds) => finder.take(bounds, false).concat(finder.take(grown(bounds, 1), true)))
    .filter((cells) => cells.length);
}

class TextureFinder {
  private readonly columns: number;
  private readonly uneven: Uint8Array;
  private readonly state: Uint8Array;

  constructor(
    canvas: Canvas,
    side: Side,
    private readonly content: Content,
    first: number,
    end: number,
  ) {
    const { columns, kernels, bytes, scratchAt } = canvas;
    this.columns = columns;
    this.uneven = new Uint8Array(canvas.cellCount);
    this.state = new Uint8Array(canvas.cellCount);
    const row = bytes.subarray(scratchAt, scratchAt + columns);
    for (let start = first; start < end; start += columns) {
      kernels.countUneven(canvas.at(0, (start / columns) * CELL, side + SPAN), columns, scratchAt);
      this.uneven.set(row, start);
    }
  }

  /** The busy cells that have busy cells on all four sides. */
  solidRuns(first: number, end: number): Runs {
    const { state, uneven, columns } = this;
    for (let cell = first; cell < end; cell++) if (uneven[cell] >= UNEVEN_CELL) state[cell] = BUSY;
    const solid = new Runs();
    for (let cell = first; cell < end; cell++) {
      if (state[cell] && state[cell - 1] & state[cell + 1] & state[cell - columns] & state[cell + columns])
        solid.addPoint(cell % columns, Math.floor(cell / columns));
    }
    return solid;
  }

  /** The bounds, in cells, of the solid areas that have a core. */
  cores(solid: Runs): Box[] {
    const { state, uneven, columns, content } = this;
    const { data, count } = solid;
    const { components, labels } = componentsOf(solid);
    const hasCore = new Uint8Array(components.length);
    for (let run = 0; run < count; run++) {
      const label = labels[run];
      for (let x = data[3 * run + 1]; x < data[3 * run + 2] && !hasCore[label] && components[label].area >= 9; x++)
        if (isCore(content, uneven, data[3 * run] * columns + x, columns)) hasCore[label] = 1;
    }
    for (let run = 0; run < count; run++) {
      const row = data[3 * run] * columns;
      if (hasCore[labels[run]]) state.fill(BUSY | SOLID, row + data[3 * run + 1], row + data[3 * run + 2]);
    }
    return components.filter((_, label) => hasCore[label]);
  }

  /** What stands on a card is no part of the photo behind it. Inner photos come first, to take their own cells. */
  partedByPanels(whole: Box, cores: Box[]): Box[] {
    const { columns, content, state } = this;
    const inked = new Runs();
    for (let row = whole.y; row < bottomOf(whole); row++) {
      for (let column = whole.x; column < rightOf(whole); column++)
        if (content.peak(row * columns + column)) inked.addPoint(column, row);
    }
    const { components: islands, labels } = componentsOf(inked);
    const own = cores.filter((core) => shareInside(core, whole) === 1);
    const bySize = islands.toSorted((a, b) => areaOf(a) - areaOf(b));
    const homes = own.map((core) => bySize.find((island) => shareInside(grown(core, -1), island) === 1));
    for (let run = 0; run < inked.count; run++) {
      const island = islands[labels[run]];
      if (homes.includes(island) || shareInside(island, grown(whole, -1)) < 1) continue;
      const [row, left, right] = inked.data.subarray(3 * run, 3 * run + 3);
      state.fill(APART, row * columns + left, row * columns + right);
    }
    return [...new Set(homes)]
      .flatMap((home) => withOverlapsJoined(own.filter((_, n) => homes[n] === home)))
      .sort((a, b) => areaOf(a) - areaOf(b));
  }

  /** Takes the cells in some bounds that belong to a texture, or to the rim of what is taken. */
  take({ x, y, width, height }: Box, isRim: boolean): number[] {
    const { state, uneven, columns } = this;
    const cells: number[] = [];
    for (let row = y | 0; row < y + height; row++) {
      for (let cell = (row * columns + x) | 0, end = cell + width; cell < end; cell++) {
        if (state[cell] & (TAKEN | APART)) continue;
        const belongs = isRim
          ? uneven[cell] >= RIM_CELL && this.touches(cell, TAKEN)
          : (state[cell] & BUSY && this.touches(cell, SOLID)) || !this.isOnPanel(cell);
        if (belongs) cells.push(cell);
      }
    }
    for (let n = 0; n < cells.length; n++) state[cells[n]] |= TAKEN;
    return cells;
  }

  private touches(cell: number, bit: number): boolean {
    const { state, columns } = this;
    for (let row = cell - columns; row <= cell + columns; row += columns)
      if ((state[row - 1] | state[row] | state[row + 1]) & bit) return true;
    return false;
  }

  /** A card that lies on a photo is quite flat, over more than the stroke of a large letter. */
  private isOnPanel(cell: number): boolean {
    const { content, columns } = this;
    for (let row = cell - 2 * columns; row <= cell + 2 * columns; row += columns)
      if (!(content.peak(row - 1) || content.peak(row) || content.peak(row + 1) || content.peak(row + 2))) return true;
    return false;
  }
}

function isCore(content: Content, uneven: Uint8Array, cell: number, columns: number): boolean {
  let rough = 0;
  let inked = 0;
  for (let row = cell - 2 * columns; row <= cell + 2 * columns; row += columns) {
    for (let near = row - 2; near <= row + 2; near++) {
      rough += uneven[near];
      inked += content.count(near);
    }
  }
  return rough >= CORE.uneven * 25 * 64 && inked >= CORE.inked * 25 * 64;
}

/** The smooth parts of a photo cut it into several textures, whose bounds overlap. */
function withOverlapsJoined(boxes: Box[]): Box[] {
  const wholes: Box[] = [];
  for (let box of boxes) {
    for (let n = wholes.length - 1; n >= Math.max(0, wholes.length - 32); n--) {
      if (!areaOf(intersection(wholes[n], box))) continue;
      box = union(box, wholes.splice(n, 1)[0]);
      n = wholes.length;
    }
    wholes.push(box);
  }
  return wholes;
}

/** `covered` tells the cells that text stands in, which is weighed apart. */
export function pictureOf(canvas: Canvas, side: Side, content: Content, cells: number[], covered: Uint8Array): Picture {
  let detail = 0;
  for (const cell of cells) if (!covered[cell]) detail += Math.min(1, content.weight(cell) / FULL_DETAIL);
  const { x, y, width, height } = trimmed(canvas, side, intersection(canvas.boxAround(cells), canvas.areaOf(side)));
  return { x, y, width, height, cells, weight: pictureWeight(detail * CELL * CELL) };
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
