import { grown, shareInside } from './boxes.js';
import { CELL } from './canvas.js';
import { clustersOf, sampleOf } from './clusters.js';
import { type Mismatch, Tally } from './mismatch.js';
import { NEAR, OffsetFinder } from './offsets.js';
import { findOverlay } from './overlays.js';
import type { Point, Tolerance } from './types.js';

/** A block of the original that is in the candidate, but elsewhere. */
export interface Move {
  offset: Point;
  /** The wrong cells that it left, and those where it arrived. */
  sources: number[];
  targets: number[];
}

/** A cluster up to this many cells is searched for as a whole, and a larger one patch by patch. */
const SMALL_CLUSTER = 64;
/** A match of this many cells is no coincidence, as that of a letter or two may be. */
const CONVINCING = 24;
const RECENT_OFFSETS = 6;
/** Looking for an overlay is slow, and of little use where much else is wrong. */
const MAX_OVERLAID = 16;
const LARGEST_OVERLAY = 2000;
/** How many of the largest moves take in what lies apart from them. */
const SWEEPING = 4;

export function findMoves(mismatch: Mismatch, tolerance: Tolerance): Move[] {
  const tracker = new Tracker(mismatch, tolerance);
  const clusters = clustersOf(mismatch.cells, mismatch.canvas.columns);
  for (const cluster of clusters) tracker.explain(cluster);
  if (clusters.length <= MAX_OVERLAID) for (const cluster of clusters) tracker.explainAsOverlay(cluster);
  const moves = tracker.settle();
  tracker.sweep(moves.slice(0, SWEEPING));
  return moves;
}

class Tracker {
  private readonly finder: OffsetFinder;
  private readonly moves: Move[] = [];
  private recent: Point[] = [];
  /** For each cell: its move's number from 1, how well that fits, whether it was searched for, and its last visit. */
  private readonly owners: Int32Array;
  private readonly misfits: Float32Array;
  private readonly searched: Uint8Array;
  private readonly visits: Int32Array;
  private visit = 0;
  private readonly neighbours: number[] = [];
  private readonly hasCandidateInk: boolean;

  constructor(
    private readonly mismatch: Mismatch,
    private readonly tolerance: Tolerance,
  ) {
    const { cellCount, columns } = mismatch.canvas;
    this.finder = new OffsetFinder(mismatch, tolerance);
    this.owners = new Int32Array(cellCount);
    this.misfits = new Float32Array(cellCount);
    this.searched = new Uint8Array(cellCount);
    this.visits = new Int32Array(cellCount);
    for (const step of [1, 2, 3, columns - 1, columns, columns + 1, 2 * columns]) this.neighbours.push(step, -step);
    this.hasCandidateInk = mismatch.sum(mismatch.cells, Tally.candidateOwn) > 0;
  }

  explain(cluster: number[]): void {
    if (!this.hasCandidateInk) return;
    const inked = cluster.filter((cell) => this.isOpen(cell));
    const ink = this.mismatch.sum(inked, Tally.originalOwn);
    let [failures, rest] = [0, 0];
    for (const cell of inked) {
      if (!this.isOpen(cell)) continue;
      const patch = inked.length <= SMALL_CLUSTER ? inked.filter((own) => this.isOpen(own)) : this.patchAt(cell);
      for (const own of patch) this.searched[own] = 1;
      if (patch.length < 4 && inked.length > SMALL_CLUSTER) continue;
      const sample = sampleOf(patch, 8);
      const known = this.recent.find((offset) => this.finder.shareFound(sample, false, offset) > 0.7);
      if (known && this.follow(patch, known, 0)) continue;

      // Where search after search finds nothing, the area has changed and not moved: look less and less often.
      if (rest-- > 0) continue;
      const offset = this.finder.search(patch, failures < 3 || failures % 8 === 0);
      failures = offset && this.follow(patch, offset, ink) ? 0 : failures + 1;
      rest = failures >> 2;
    }
  }

  explainAsOverlay(cluster: number[]): void {
    const { mismatch, owners } = this;
    const isEmptied = (cell: number): boolean =>
      !owners[cell] && mismatch.of(cell, Tally.candidateInk) < 0.2 * mismatch.of(cell, Tally.originalInk);
    const sources = this.hasCandidateInk && cluster.length <= LARGEST_OVERLAY ? cluster.filter(isEmptied) : [];
    const offset = sources.length >= 6 && findOverlay(mismatch, sources);
    if (!offset) return;
    const owner = this.moves.push({ offset, sources, targets: [] });
    for (const cell of sources) owners[cell] = owner;
  }

  /** Gives each place in the candidate to one move, the largest first: a lost row is not its twin below, moved. */
  settle(): Move[] {
    for (const [n, move] of this.moves.entries())
      move.sources = move.sources.filter((cell) => this.owners[cell] === n + 1);
    const arrivals: (Point | undefined)[] = new Array(this.moves.length ? this.mismatch.canvas.cellCount : 0);
    return this.moves
      .sort((a, b) => b.sources.length - a.sources.length)
      .filter((move) => {
        const step = this.stepOf(move.offset);
        const inked = move.sources.filter((cell) => this.mismatch.of(cell, Tally.originalOwn));
        const taken = inked.filter((cell) => !isAbout(arrivals[cell + step] ?? move.offset, move.offset));
        if (taken.length >= 0.6 * inked.length) return false;
        for (const cell of inked) arrivals[cell + step] ??= move.offset;
        move.targets = this.targetsOf(move.sources, move.offset);
        return true;
      });
  }

  /** Gives a move the bits in its area that went with it, but touch nothing else of it: a dot, a stretch of a rule. */
  sweep(moves: Move[]): void {
    if (!moves.length) return;
    const { mismatch, finder, visits } = this;
    const visit = ++this.visit;
    for (const cell of this.moves.flatMap(({ sources, targets }) => (targets.length ? [sources, targets] : [])).flat())
      visits[cell] = visit;
    const rest = mismatch.cells.filter((cell) => visits[cell] !== visit);
    const areas = moves.map(({ sources, targets }) => grown(mismatch.boxOf([...sources, ...targets]), 3 * CELL));
    for (const cells of clustersOf(rest, mismatch.canvas.columns)) {
      const [box, sample] = [mismatch.boxOf(cells), sampleOf(cells, 12)];
      const [left, came] = [Tally.originalOwn, Tally.candidateOwn].map((field) => mismatch.sum(cells, field));
      const move = moves.find(({ offset }, n) => {
        if (shareInside(box, areas[n]) < 1) return false;
        const back = { x: -offset.x, y: -offset.y };
        const found = left * finder.shareFound(sample, false, offset) + came * finder.shareFound(sample, true, back);
        return found > 0.8 * (left + came);
      });
      for (const cell of move ? cells : []) {
        if (left) move?.sources.push(cell);
        move?.targets.push(cell);
      }
    }
  }

  private isOpen(cell: number): boolean {
    return !this.owners[cell] && !this.searched[cell] && this.mismatch.of(cell, Tally.originalOwn) > 0;
  }

  private patchAt(first: number): number[] {
    const { columns } = this.mismatch.canvas;
    const column = first % columns;
    const patch: number[] = [];
    for (let row = first - column; row < first - column + 4 * columns; row += columns) {
      for (let x = Math.max(0, column - 4); x < Math.min(columns, column + 12); x++)
        if (this.isOpen(row + x)) patch.push(row + x);
    }
    return patch;
  }

  /** Spreads an offset from a patch over all that it explains, and keeps that if it is most of `ink` or convincing. */
  private follow(patch: number[], offset: Point, ink: number): boolean {
    const { mismatch, finder } = this;
    const reach = Math.max(Math.abs(offset.x), Math.abs(offset.y)) * mismatch.canvas.unit;
    if (reach <= this.tolerance.shift || !reach || finder.shareFound(sampleOf(patch, 16), false, offset) < 0.4)
      return false;

    const { cells, misfits, refused } = this.spread(patch, offset);
    const inked = cells.filter((cell) => !this.owners[cell] && mismatch.of(cell, Tally.originalOwn));
    const found = mismatch.sum(inked, Tally.originalOwn);
    if (!found || found < refused || (found < 0.7 * ink && inked.length < CONVINCING)) return false;
    // A digit that gave way to another is not the same digit somewhere far away.
    const isReplaced = mismatch.sum(inked, Tally.candidateInk) > 0.5 * mismatch.sum(inked, Tally.originalInk);
    if (reach > NEAR && isReplaced && inked.length < CONVINCING && !this.recent.includes(offset)) return false;
    if (!this.arrives(sampleOf(inked, 32), offset, inked.length < CONVINCING)) return false;

    const owner = this.moves.push({ offset, sources: cells, targets: [] });
    for (const [n, cell] of cells.entries()) {
      this.owners[cell] = owner;
      this.misfits[cell] = misfits[n];
    }
    this.recent = [offset, ...this.recent.filter((other) => other !== offset)].slice(0, RECENT_OFFSETS);
    return true;
  }

  private spread(patch: number[], { x, y }: Point): { cells: number[]; misfits: number[]; refused: number } {
    const { mismatch, finder, visits, owners } = this;
    const visit = ++this.visit;
    const cells: number[] = [];
    const misfits: number[] = [];
    let refused = 0;
    const consider = (cell: number): void => {
      visits[cell] = visit;
      if (owners[cell] && this.misfits[cell] < 0.3) return;
      let misfit = finder.misfit(cell, false, x, y);
      // Lines of text snap to whole pixels, each for itself, when their block moves by a fraction.
      for (let n = 0; n < 4 && misfit >= 1; n++) {
        const by = (n & 1 ? 1 : -1) * ((n < 2 ? y : x) % 1 ? 0.5 : 1);
        misfit = Math.min(misfit, 0.4 + finder.misfit(cell, false, n < 2 ? x : x + by, n < 2 ? y + by : y));
      }
      if (misfit < (owners[cell] ? this.misfits[cell] - 0.3 : 1)) {
        cells.push(cell);
        misfits.push(misfit);
      } else if (!owners[cell]) {
        refused += mismatch.of(cell, Tally.originalOwn) / 2;
      }
    };
    for (const cell of patch) consider(cell);
    for (const cell of cells) {
      for (let n = 0; n < this.neighbours.length; n++) {
        const next = cell + this.neighbours[n];
        if (visits[next] !== visit && mismatch.has(next)) consider(next);
      }
    }
    return { cells, misfits, refused };
  }

  /** Whether something is new at the far end. If the original has it there too, it is a twin that stayed. */
  private arrives(cells: number[], offset: Point, mustBeAlone: boolean): boolean {
    const landings = cells.map((cell) => this.landingsOf(cell, offset).filter((near) => this.mismatch.has(near)));
    if (landings.filter((wrong) => wrong.length).length < 0.6 * cells.length) return false;
    return (
      !mustBeAlone || this.finder.shareFound([...new Set(landings.flat())], true, { x: -offset.x, y: -offset.y }) > 0.5
    );
  }

  private stepOf({ x, y }: Point): number {
    return Math.round(y / CELL) * this.mismatch.canvas.columns + Math.round(x / CELL);
  }

  /** The up to four cells on which a cell lands. */
  private landingsOf(cell: number, { x, y }: Point): number[] {
    const { columns } = this.mismatch.canvas;
    const first = cell + Math.floor(y / CELL) * columns + Math.floor(x / CELL);
    const row = x % CELL ? [first, first + 1] : [first];
    return y % CELL ? [...row, ...row.map((near) => near + columns)] : row;
  }

  private targetsOf(sources: number[], offset: Point): number[] {
    const { mismatch, visits } = this;
    const visit = ++this.visit;
    const targets: number[] = [];
    const steps = this.landingsOf(0, offset);
    for (const cell of sources) {
      for (const step of steps) {
        if (visits[cell + step] === visit || !mismatch.has(cell + step)) continue;
        visits[cell + step] = visit;
        targets.push(cell + step);
      }
    }
    // Parts of a block that happened to match in place, such as its long edges, have arrived somewhere too.
    for (const cell of [...sources, ...targets]) {
      for (let n = -1; n < this.neighbours.length; n++) {
        const next = n < 0 ? cell : cell + this.neighbours[n];
        if (visits[next] === visit || !mismatch.has(next)) continue;
        visits[next] = visit;
        if (this.finder.misfit(next, true, -offset.x, -offset.y) < 1) targets.push(next);
      }
    }
    return targets;
  }
}

/** Whether two offsets differ by no more than text that snaps to whole pixels makes them. */
export function isAbout(a: Point, b: Point): boolean {
  return Math.abs(a.x - b.x) <= 1 && Math.abs(a.y - b.y) <= 1;
}
