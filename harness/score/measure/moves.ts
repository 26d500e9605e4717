import { grown } from '../../model/boxes.js';
import type { Point } from '../../model/geometry.js';
import { type BoxPair, IN_PLACE, type Matching } from '../match/pairs.js';
import { CELL } from '../pixels/canvas.js';
import type { PieceFinding } from './findings.js';

/** For each cell, the offsets of the nearest pieces on its four sides. The ground goes with one of them. */
export class Moves {
  private readonly offsets: Point[] = [IN_PLACE.offset, IN_PLACE.offset];
  private readonly nearest: Int32Array[] = [];
  /** What `around` found last, which the next cell most likely shares. */
  private readonly indexes = new Int32Array(7);
  private readonly boxes: BoxPair[];
  /** For each cell, 1 more than the index of the innermost box. */
  private readonly holders?: Int32Array;
  private found: Point[] = [IN_PLACE.offset];

  constructor({ canvas, inPlace, boxes }: Matching, findings: PieceFinding[], side: 'original' | 'candidate') {
    this.boxes = boxes;
    const moved = findings.filter(({ pair, faults }) => pair && !faults.garbled && (faults.shift || faults.size));
    if (!moved.length) return;
    const painted = new Int32Array(canvas.cellCount);
    for (const box of inPlace) canvas.fillCells(painted, box, 1);
    for (const { original, candidate, pair, offset, faults } of findings) {
      if (!original || !candidate || !pair || faults.garbled) continue;
      const by = faults.rewrapped && offset ? offset : pair.offset;
      const index = faults.shift || faults.size ? this.offsets.push(by) - 1 : 1;
      canvas.fillCells(painted, pair[side], index);
    }
    this.nearest = spread(painted, canvas.columns);
    if (!boxes.length) return;
    // The inside of a box goes with its nearest corner.
    const inBoxes = new Int32Array(canvas.cellCount);
    this.holders = new Int32Array(canvas.cellCount);
    for (const [index, { original: from, candidate: to, [side]: own }] of [...boxes.entries()].reverse()) {
      canvas.fillCells(this.holders, grown(own, -CELL / 2), index + 1);
      for (const [right, low] of [
        [0, 0],
        [1, 0],
        [0, 1],
        [1, 1],
      ]) {
        const offset = {
          x: to.x - from.x + right * (to.width - from.width),
          y: to.y - from.y + low * (to.height - from.height),
        };
        const quarter = {
          x: own.x + (right * own.width) / 2,
          y: own.y + (low * own.height) / 2,
          width: own.width / 2,
          height: own.height / 2,
        };
        canvas.fillCells(inBoxes, quarter, offset.x || offset.y ? this.offsets.push(offset) - 1 : 1);
      }
    }
    this.nearest.push(inBoxes);
  }

  /** The innermost box around a cell that both sources know. */
  boxAt(cell: number): BoxPair | undefined {
    return this.boxes[(this.holders?.[cell] ?? 0) - 1];
  }

  /** Whether the pieces around a cell went very different ways. */
  isTornAt(cell: number): boolean {
    const [first, ...others] = this.around(cell).slice(0, -1);
    return others.some(({ x, y }) => Math.abs(x - first.x) + Math.abs(y - first.y) > 80);
  }

  /** The different offsets, with none as the last. */
  around(cell: number): Point[] {
    const { nearest, indexes, offsets } = this;
    let isAsLast = true;
    for (let n = 0; n < nearest.length; n++) {
      isAsLast &&= indexes[n] === nearest[n][cell];
      indexes[n] = nearest[n][cell];
    }
    if (isAsLast) return this.found;
    this.found = [];
    for (let n = 0; n < indexes.length; n++)
      if (indexes[n] > 1 && !this.found.includes(offsets[indexes[n]])) this.found.push(offsets[indexes[n]]);
    this.found.push(IN_PLACE.offset);
    return this.found;
  }
}

/** For each cell, the nearest entry that is not 0 in each direction. */
function spread(painted: Int32Array, columns: number): Int32Array[] {
  const cellCount = painted.length;
  // Beside a column of content, the ground goes with what is level with it, or else with the last thing above.
  const [left, right] = [painted.slice(), painted.slice()];
  for (let row = 0; row < cellCount; row += columns) {
    for (let cell = row + 1; cell < row + columns; cell++) left[cell] ||= left[cell - 1];
    for (let cell = row + columns - 2; cell >= row; cell--) right[cell] ||= right[cell + 1];
  }
  const [above, below] = [painted, painted.slice()];
  const [rowAbove, rowBelow] = [left.slice(), right.slice()];
  for (let cell = 0; cell < cellCount; cell++) {
    rowAbove[cell] ||= right[cell];
    rowBelow[cell] ||= left[cell];
  }
  for (let cell = columns; cell < cellCount; cell++) {
    above[cell] ||= above[cell - columns];
    rowAbove[cell] ||= rowAbove[cell - columns];
    const up = cellCount - 1 - cell;
    below[up] ||= below[up + columns];
    rowBelow[up] ||= rowBelow[up + columns];
  }
  return [above, below, left, right, rowAbove, rowBelow];
}
