// Photos and other textures: areas that have no flat ground between their details.

import { areaOf, bottomOf, grown, intersection, rightOf, shareInside, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { type Canvas, CELL, SHARP, type Side, SPAN } from '../pixels/canvas.js';
import type { Content } from '../pixels/content.js';
import { componentsOf, Runs } from './components.js';

/** A texture starts with 5 × 5 cells in which these shares of the pixels are uneven, and have clear contrast. */
const CORE = { uneven: 0.95, inked: 0.3 };
/** JPEG rings around letters and lines. Under that, these shares of the pixels are near one level, or near one of two. */
const GROUND = [0.6, 0.72];
/** It goes on through cells with this many uneven pixels, and ends in those with that many. */
const [UNEVEN_CELL, RIM_CELL] = [44, 8];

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
    private readonly canvas: Canvas,
    private readonly side: Side,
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
    const { state, columns } = this;
    const { data, count } = solid;
    const { components, labels } = componentsOf(solid);
    const hasCore = new Uint8Array(components.length);
    for (let run = 0; run < count; run++) {
      const label = labels[run];
      for (let x = data[3 * run + 1]; x < data[3 * run + 2] && !hasCore[label] && components[label].area >= 9; x++)
        if (this.isCore(data[3 * run] * columns + x)) hasCore[label] = 1;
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

  private isCore(cell: number): boolean {
    const { content, uneven, columns } = this;
    const shareOf = (count: (cell: number) => number): number => {
      let sum = 0;
      for (let row = cell - 2 * columns; row <= cell + 2 * columns; row += columns)
        for (let near = row - 2; near <= row + 2; near++) sum += count(near);
      return sum / (25 * CELL * CELL);
    };
    return (
      shareOf((near) => uneven[near]) >= CORE.uneven &&
      shareOf((near) => content.count(near)) >= CORE.inked &&
      !this.hasFlatGround(cell)
    );
  }

  private hasFlatGround(cell: number): boolean {
    const { canvas, content, side } = this;
    const contrast = content.peakAround(cell, 2, 2);
    if (contrast < 64) return false;
    const counts = new Int32Array(256);
    const corner = canvas.at(canvas.cellX(cell) - 2 * CELL, canvas.cellY(cell) - 2 * CELL, side + SHARP);
    for (let y = 0; y < 5 * CELL; y += 2)
      for (let x = 0; x < 5 * CELL; x += 2) counts[canvas.bytes[corner + y * canvas.stride + x]]++;
    const width = Math.min(24, contrast >> 2);
    let flat = 0;
    for (const least of GROUND) {
      let [most, end] = [0, 0];
      for (let level = 0, sum = 0; level < 256; level++) {
        sum += counts[level] - (level >= width ? counts[level - width] : 0);
        if (sum > most) [most, end] = [sum, level + 1];
      }
      flat += most;
      if (flat > (least * 25 * CELL * CELL) / 4) return true;
      counts.fill(0, Math.max(0, end - width), end);
    }
    return false;
  }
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
