// Turns wrong cells into defects, and sets what each costs. A missing block costs its whole weight, and all else less.
import { areaOf, clamp, gapBetween, grown, shareInside, shifted, union } from './boxes.js';
import { CANDIDATE, CELL, LUMA } from './canvas.js';
import { clustersOf } from './clusters.js';
import { FLAT_WEIGHT } from './content.js';
import { absorb, type Defect, weightOf } from './defect.js';
import { type Mismatch, Tally } from './mismatch.js';
import { Moments } from './moments.js';
import type { Move } from './moves.js';
import { NEAR } from './offsets.js';
import type { Box, Point } from './types.js';

/** How many times the original's ink a wrong block may have, before the rest counts as added. */
const CLUTTER = 1.6;
/** Less than this share of the other picture's ink is no ink. */
const NO_INK = 0.12;
/** From this many levels on, nobody misses a wrong flat colour. */
const PLAIN_TO_SEE = 24;
/** No wrong cell is free, however faint. */
const LEAST_WEIGHT = 0.25;
/** The search for pairs is quadratic. */
const MAX_PAIRED = 500;
const MAX_COLLIDING = 100;

/** An area in px that is known to be nearly right, and the most that it may cost, as a share of its weight. */
export interface CostLimit {
  box: Box;
  share: number;
}

/** From 0.3 at 2 px to 0.7 at 32 px, and towards 0.9 beyond. */
export function moveShare(px: number): number {
  return px <= 32 ? 0.2 + 0.1 * Math.log2(Math.max(px, 0.5)) : 0.9 - 0.2 * Math.sqrt(32 / px);
}

export function defectsOf(mismatch: Mismatch, moves: Move[], limits: CostLimit[] = []): Defect[] {
  return new Accountant(mismatch, moves, limits).defects();
}

class Accountant {
  /** For each cell, the number from 1 of the move that explains the original's side, and the candidate's. */
  private readonly left: Int32Array;
  private readonly arrived: Int32Array;
  private readonly moments: Moments;
  private readonly limits = new Map<number, number>();

  constructor(
    private readonly mismatch: Mismatch,
    private readonly moves: Move[],
    limits: CostLimit[],
  ) {
    const { canvas } = mismatch;
    for (const { box, share } of limits) {
      const { x, y, width, height } = canvas.cellsUnder(canvas.fromPx(box));
      for (let n = 0; n < width * height; n++)
        this.limits.set((y + Math.floor(n / width)) * canvas.columns + x + (n % width), share);
    }
    this.left = new Int32Array(mismatch.canvas.cellCount);
    this.arrived = new Int32Array(mismatch.canvas.cellCount);
    this.moments = new Moments(mismatch.canvas);
    for (const [n, { sources, targets }] of moves.entries()) {
      for (const cell of sources) this.left[cell] = n + 1;
      for (const cell of targets) this.arrived[cell] ||= n + 1;
    }
  }

  defects(): Defect[] {
    const { mismatch } = this;
    const moved = this.moves.map((move, n) => this.movedDefect(move, n + 1));
    const rest = mismatch.cells.filter((cell) => this.isUnexplained(cell));
    const others: Defect[] = [];
    for (const cells of clustersOf(rest, mismatch.canvas.columns)) {
      const host = moved[this.hostOf(cells) - 1];
      if (host?.offset) absorb(host, this.crumb(cells, host.offset));
      else others.push(this.otherDefect(cells));
    }
    const rests = new Set(others);
    for (const move of moved.slice(0, MAX_COLLIDING)) this.takeInCollisions(move, rests);
    return [...moved, ...this.paired([...rests])];
  }

  /** A block that lands on its neighbour spoils both. That is one defect, and still cheaper than to delete the block. */
  private takeInCollisions(move: Defect, others: Set<Defect>): void {
    const { box, offset } = move;
    if (!offset || Math.max(Math.abs(offset.x), Math.abs(offset.y)) * this.mismatch.canvas.unit > NEAR) return;
    const reach = grown(union(box, shifted(box, offset)), CELL / 2);
    const ahead = { x: 3 * offset.x, y: 3 * offset.y };
    const hit = [...others].filter(
      (other) => shareInside(other.box, reach) > 0.9 && shareInside(shifted(other.box, ahead), box) < 0.3,
    );
    const share = this.shareOf(offset);
    const room = (0.6 * (1 - share) * weightOf(move)) / share;
    const discount = Math.min(1, room / hit.reduce((sum, other) => sum + weightOf(other), 0));
    // The rest of a line or of a page moves up to a shorter word or a lost block, which is then the defect to name.
    const mayBePulled = Math.abs(offset.y) <= 1 || (Math.abs(offset.x) <= 1 && offset.y < 0 && box.height > 100);
    for (const other of hit) {
      Object.assign(other, { wrong: discount * other.wrong, extra: discount * other.extra });
      if (mayBePulled) continue;
      absorb(move, { ...other, lost: 0 });
      others.delete(other);
    }
  }

  /** The original's ink in a cell that no move explains. What a moved block merely covers is explained. */
  private originalInk(cell: number): number {
    const { mismatch } = this;
    if (this.left[cell]) return 0;
    const isCovered =
      this.arrived[cell] && mismatch.of(cell, Tally.originalOwn) < 0.3 * mismatch.of(cell, Tally.candidateOwn);
    return isCovered ? 0 : mismatch.of(cell, Tally.originalInk);
  }

  private candidateInk(cell: number): number {
    const { mismatch } = this;
    if (this.arrived[cell]) return 0;
    const isUncovered =
      this.left[cell] && mismatch.of(cell, Tally.candidateOwn) < 0.3 * mismatch.of(cell, Tally.originalOwn);
    return isUncovered ? 0 : mismatch.of(cell, Tally.candidateInk);
  }

  private isUnexplained(cell: number): boolean {
    return !(this.left[cell] || this.arrived[cell]) || this.originalInk(cell) + this.candidateInk(cell) > 0;
  }

  private shareOf({ x, y }: Point): number {
    return moveShare(Math.hypot(x, y) * this.mismatch.canvas.unit);
  }

  private movedDefect({ offset, sources, targets }: Move, number: number): Defect {
    const { mismatch } = this;
    const cells = [...sources, ...targets.filter((cell) => !this.left[cell] && this.arrived[cell] === number)];
    let weight = LEAST_WEIGHT;
    for (const cell of sources)
      if (mismatch.of(cell, Tally.originalOwn)) weight += mismatch.contents.original.weight(cell);
    // A filled block is wrong both where it was and where it is.
    const flat = (FLAT_WEIGHT * mismatch.sum(cells, Tally.flatArea)) / 2;
    const share = this.shareOf(offset);
    return {
      kind: 'moved',
      box: mismatch.boxOf(cells),
      cells,
      offset,
      wrong: share * weight,
      extra: share * flat,
      lost: 0,
    };
  }

  /** The move whose leftovers some cells are: its rim, or the photo that shows through it. */
  private hostOf(cells: number[]): number {
    const { mismatch, left, arrived } = this;
    const { columns } = mismatch.canvas;
    let [host, touching, ink] = [0, 0, 0];
    for (const cell of cells) {
      let owner = 0;
      for (const near of [cell, cell - 1, cell + 1, cell - columns, cell + columns])
        owner ||= left[near] || arrived[near];
      if (owner) touching++;
      if (owner && (!host || owner < host)) host = owner;
      ink += this.originalInk(cell) + this.candidateInk(cell);
    }
    if (!host || touching < 0.7 * cells.length) return 0;
    const { sources } = this.moves[host - 1];
    const typical = mismatch.sum(sources.slice(0, 200), Tally.originalInk) / Math.min(200, sources.length);
    return ink < typical * Math.max(Math.min(3, sources.length / 4), Math.min(cells.length, sources.length) / 2)
      ? host
      : 0;
  }

  private crumb(cells: number[], offset: Point): Defect {
    const { mismatch } = this;
    let weight = 0;
    for (const cell of cells)
      if (!this.arrived[cell] && this.originalInk(cell)) weight += mismatch.contents.original.weight(cell);
    return {
      kind: 'moved',
      box: mismatch.boxOf(cells),
      cells,
      wrong: this.shareOf(offset) * weight,
      extra: 0,
      lost: 0,
    };
  }

  private otherDefect(cells: number[]): Defect {
    const { mismatch } = this;
    const { original, candidate } = mismatch.contents;
    let [inkA, inkB, countA, countB] = [0, 0, 0, 0];
    for (const cell of cells) {
      const a = this.originalInk(cell);
      const b = this.candidateInk(cell);
      inkA += a;
      inkB += b;
      if (a) countA += original.count(cell);
      if (b) countB += candidate.count(cell);
    }
    const kind = inkB < NO_INK * inkA ? 'missing' : inkA < NO_INK * inkB ? 'added' : 'changed';
    const surplus = countB > CLUTTER * countA ? 1 - (CLUTTER * countA) / countB : 0;
    const defect: Defect = { kind, box: mismatch.boxOf(cells), cells, wrong: 0, extra: 0, lost: 0 };
    for (const cell of cells) this.addCell(defect, cell, surplus);
    if (kind === 'changed') defect.lost = Math.max(defect.lost, countA - CLUTTER * countB);
    return defect;
  }

  /** Cell by cell, so that a wrong background, which joins everything into one defect, hides nothing in it. */
  private addCell(defect: Defect, cell: number, surplus: number): void {
    const { mismatch } = this;
    const { original, candidate } = mismatch.contents;
    const inkA = this.originalInk(cell);
    const inkB = this.candidateInk(cell);
    const flatArea = this.left[cell] || this.arrived[cell] ? 0 : this.flatAreaOf(cell);
    const isLost = defect.kind === 'missing' || (inkB < NO_INK * inkA && !this.hasInkNear(cell, inkA));
    const error = mismatch.of(cell, Tally.error);
    const colourError = error / mismatch.of(cell, Tally.area) / 255;
    const ink = Math.max(inkA, inkB);
    const kept = isLost ? 0 : ink ? this.keptShape(cell, inkA, inkB) : 1;
    const recoloured = 0.1 + 0.8 * Math.sqrt(Math.max(colourError, ink && Math.abs(inkA - inkB) / ink));
    const changed = isLost || surplus ? 1 : 0.6 + 0.35 * Math.min(1, error / (0.3 * ink || 1));
    const limit = this.limits.size ? this.limits.get(cell) : undefined;
    const share = Math.min(limit ?? 1, kept * recoloured + (1 - kept) * changed);

    if (inkA) defect.wrong += share * original.weight(cell);
    if (inkB && surplus && !limit) defect.extra += (1 - kept) * surplus * candidate.weight(cell);
    // A slide's whole ground outweighs its text, so a shade that is hard to see must cost little.
    const visible = isLost ? 1 : Math.min(1, (255 * colourError) / PLAIN_TO_SEE);
    defect.extra += share * Math.max(visible * FLAT_WEIGHT * flatArea, inkA && original.count(cell) ? 0 : LEAST_WEIGHT);
    if (isLost && !limit) defect.lost += (inkA ? original.count(cell) : 0) + flatArea;
  }

  /** Grain over a wrong colour is as wrong as the plain colour. */
  private flatAreaOf(cell: number): number {
    const { mismatch } = this;
    const { original, candidate } = mismatch.contents;
    const grainy = candidate.count(cell) === CELL * CELL ? mismatch.of(cell, Tally.area) - original.count(cell) : 0;
    return Math.max(grainy, mismatch.of(cell, Tally.flatArea));
  }

  /** 1 where both pictures have the same shapes around a cell, whatever their colours. */
  private keptShape(cell: number, inkA: number, inkB: number): number {
    if (!inkA || !inkB) return 0;
    const { correlation } = this.moments.measure(this.mismatch.canvas.windowAt(cell), LUMA, CANDIDATE + LUMA, 0, 0);
    return clamp((Math.abs(correlation) - 0.85) / 0.13, 0, 1);
  }

  private hasInkNear(cell: number, ink: number): boolean {
    const { columns } = this.mismatch.canvas;
    for (let row = cell - 2 * columns; row <= cell + 2 * columns; row += columns) {
      for (let near = row - 3; near <= row + 3; near++) if (this.candidateInk(near) > 2 * NO_INK * ink) return true;
    }
    return false;
  }

  /** A block that is both a little off and otherwise wrong is one changed block, not a missing and an added one. */
  private paired(defects: Defect[]): Defect[] {
    const reach = NEAR / this.mismatch.canvas.unit;
    const added = new Set(defects.filter(({ kind }) => kind === 'added').slice(0, MAX_PAIRED));
    const used = new Set<Defect>();
    const joined = defects.map((defect) => {
      if (defect.kind !== 'missing') return defect;
      for (const other of added) {
        const gap = gapBetween(defect.box, other.box);
        const ratio = areaOf(defect.box) / areaOf(other.box);
        const isNear = Math.abs(defect.box.x - other.box.x) <= reach && Math.abs(defect.box.y - other.box.y) <= reach;
        if (!isNear || Math.max(gap.x, gap.y) > reach || ratio > CLUTTER || ratio < 1 / CLUTTER) continue;
        added.delete(other);
        used.add(other);
        const both: Defect = {
          ...defect,
          kind: 'changed',
          wrong: 0.95 * defect.wrong,
          extra: 0.95 * defect.extra,
          lost: 0,
        };
        absorb(both, { ...other, wrong: 0, extra: 0 });
        return both;
      }
      return defect;
    });
    return joined.filter((defect) => !used.has(defect));
  }
}
