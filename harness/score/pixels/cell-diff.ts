import { bottomOf, rightOf, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import { clustersOf } from '../segment/components.js';
import { BLUE, CANDIDATE, type Canvas, CELL, DELTA, RED } from './canvas.js';
import { Moments } from './moments.js';

/** Text in a neighbouring hue changes the mean chroma around it by more than this. */
const TINT = 0.2;
/** A photo is in doubt from this share of wrong cells, unless that share of its cells has the very same pixels. */
const ALL_OVER = { wrong: 0.08, same: 0.6 };

/** The result of the cell test, which can be queried for any box. */
export class CellDiff {
  private readonly tinted: Box[];
  private readonly wrong: Uint8Array;
  private readonly tints: Grid<Box>;

  /** Both in reading order: the wrong cells, and those that differ but were forgiven. */
  constructor(
    private readonly canvas: Canvas,
    readonly cells: number[],
    forgiven: number[],
  ) {
    this.wrong = new Uint8Array(cells.length && canvas.cellCount);
    for (const cell of cells) this.wrong[cell] = 1;
    const tinted = clustersOf(forgiven, canvas.columns).filter(
      (cluster) => cluster.length >= 4 && this.isTinted(cluster),
    );
    this.tinted = tinted.map((cluster) => this.boxOf(cluster));
    this.tints = Grid.of(this.tinted);
  }

  /** A box whose rows hold all that may be seen to differ, if anything may. */
  extent(): Box | undefined {
    const { canvas, cells } = this;
    const ends = [cells[0], cells[cells.length - 1]].map((cell) => ({
      x: canvas.cellX(cell),
      y: canvas.cellY(cell),
      width: CELL,
      height: CELL,
    }));
    const boxes = [...(cells.length ? ends : []), ...this.tinted];
    return boxes.length ? boxes.reduce(union) : undefined;
  }

  /** Whether forgiven cells in a box may still be of another hue. */
  isTintedIn(box: Box): boolean {
    return this.tints.near(box).length > 0;
  }

  /** Shifts and smoothing leave the mean chroma of an area as it is. */
  private isTinted(cells: number[]): boolean {
    const moments = new Moments(this.canvas);
    const step = Math.ceil(cells.length / 16);
    return [BLUE, RED].some((plane) => {
      const changes: number[] = [];
      for (let n = 0; n < cells.length; n += step) {
        const { meanA, meanB } = moments.measure(this.canvas.windowAt(cells[n]), plane, CANDIDATE + plane, 0, 0);
        changes.push(meanB - meanA);
      }
      return [1, -1].some((sign) => changes.filter((change) => sign * change > TINT).length > 0.75 * changes.length);
    });
  }

  /** Whether a pixel of a box of edges differs, in a cell that is wrong. */
  isWrongIn(box: Box): boolean {
    const { canvas, wrong } = this;
    const right = rightOf(box);
    const bottom = bottomOf(box);
    for (let row = box.y >> 3; row <= bottom >> 3; row++) {
      for (let column = box.x >> 3; column <= right >> 3; column++) {
        if (!wrong[row * canvas.columns + column]) continue;
        const left = Math.max(box.x, column * CELL);
        const width = Math.min(right + 1, (column + 1) * CELL) - left;
        for (let y = Math.max(box.y, row * CELL); y < Math.min(bottom + 1, (row + 1) * CELL); y++) {
          for (let at = canvas.at(left, y, DELTA), end = at + width; at < end; at++) if (canvas.bytes[at]) return true;
        }
      }
    }
    return false;
  }

  /** Whether any pixel of a box differs by more than the colour tolerance, forgiven or not. */
  differsIn(box: Box): boolean {
    return this.canvas.exceeds(DELTA, box, 0);
  }

  /** Whether a photo as a whole is in doubt, and not only something on it, such as a large heading. */
  isWrongAllOver({ cells }: { cells: number[] }): boolean {
    const { canvas, wrong } = this;
    let count = 0;
    for (let n = 0; n < cells.length && wrong.length > 0; n++) count += wrong[cells[n]];
    if (count <= ALL_OVER.wrong * cells.length) return false;
    const isSame = (cell: number): boolean =>
      !canvas.kernels.rangeOf(canvas.cellAt(cell) + DELTA * canvas.planeBytes, CELL, CELL);
    return cells.filter(isSame).length < ALL_OVER.same * cells.length;
  }

  /** The share of a box's cells that are wrong. */
  wrongShareOf(box: Box): number {
    const { x, y, width, height } = this.canvas.cellsUnder(box);
    let count = 0;
    for (let row = y; row < y + height && this.wrong.length > 0; row++)
      for (let cell = row * this.canvas.columns + x, end = cell + width; cell < end; cell++) count += this.wrong[cell];
    return count / (width * height || 1);
  }

  /** The box around the differing pixels of some wrong cells. */
  boxOf(cells: number[]): Box {
    const { canvas } = this;
    let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
    for (const cell of cells) {
      const x = canvas.cellX(cell);
      const y = canvas.cellY(cell);
      if (x >= left && y >= top && x + CELL <= right && y + CELL <= bottom) continue;
      for (let n = 0, at = canvas.at(x, y, DELTA); n < CELL * CELL; n++) {
        if (!canvas.bytes[at + (n >> 3) * canvas.stride + (n & 7)]) continue;
        left = Math.min(left, x + (n & 7));
        right = Math.max(right, x + (n & 7) + 1);
        top = Math.min(top, y + (n >> 3));
        bottom = Math.max(bottom, y + (n >> 3) + 1);
      }
    }
    if (!right) return { x: canvas.cellX(cells[0]), y: canvas.cellY(cells[0]), width: CELL, height: CELL };
    return { x: left, y: top, width: right - left, height: bottom - top };
  }
}
