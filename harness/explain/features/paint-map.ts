// Which shape each differing pixel belongs to. The score joins wrong ground into areas that may span several shapes.
import { areaOf, bottomOf, grown, rightOf } from '../../model/boxes.js';
import { distance, type Rgb } from '../../model/colours.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { ElementBox } from '../../model/layout.js';
import type { Pictures } from '../causes/evidence.js';
import { highest, sum } from '../causes/numbers.js';

/** In levels of 255: a difference that counts, and an edge. */
const [DIFFERS, EDGE] = [4, 14];
/** In px around a shape's box: its outline, and the least that is looked at for effects. */
const [RIM, HALO] = [2, 5];
const MOST_CELLS = { picture: 110_000, shapes: 20_000_000 };
/** A pair of colours is a shape's own fault where this many of its cells show it. */
const TELLING = 12;
/** In cells: with fewer, a shape only borders on a wrong area. */
const OWN_PART = 60;
const [NOBODY, TEXT] = [-1, -2];

/** Shares, from 0 to 1, and counts of cells. */
export interface PaintFacts {
  /** Of what shows of its box, and of the middle of that: the share that differs. */
  inside: number;
  middle: number;
  /** The share of its box that differs, and not just along a line. */
  thick: number;
  counts: { inside: number; thick: number; outside: number };
  /** Of the original's edges in it: the share that the candidate lacks, and how many others it has for each. */
  lostEdges: number;
  newEdges: number;
  /** Its commonest wrong colour. */
  colours?: [original: Rgb, candidate: Rgb];
}

export class PaintMap {
  private readonly step: number;
  private readonly columns: number;
  private readonly rows: number;
  /** For each cell: the top shape that may paint there, and the shape to blame where it differs. */
  private readonly top: Int32Array;
  private readonly blamed: Int32Array;

  /** Only what lies in `wrong`, and outside `text`, is looked at. A shape that `moves` also paints where it is now. */
  constructor(
    private readonly shapes: ElementBox[],
    private readonly reaches: number[],
    private readonly pictures: Pictures,
    wrong: Box[],
    text: Box[],
    moves: Map<number, Box>,
  ) {
    const { pixels, scale } = pictures.original;
    const size = { width: pixels.width / scale, height: pixels.height / scale };
    const painters = [...shapes.keys()].filter((index) => !shapes[index].source?.isClear || reaches[index] > 0);
    const covered = sum([...painters.map((index) => this.regionOf(index)), ...wrong], (box) =>
      Math.min(areaOf(box), areaOf(size)),
    );
    this.step = Math.ceil(Math.sqrt(Math.max(4, areaOf(size) / MOST_CELLS.picture, covered / MOST_CELLS.shapes)));
    [this.columns, this.rows] = [Math.floor(size.width / this.step), Math.floor(size.height / this.step)];
    this.top = new Int32Array(this.columns * this.rows).fill(NOBODY);
    this.blamed = this.top.slice();
    for (const index of painters)
      for (const box of [shapes[index], moves.get(index) ?? []].flat())
        this.eachCell(this.regionOf(index, box), (cell) => void this.top.fill(index, cell, cell + 1));
    for (const box of text) this.eachCell(grown(box, RIM), (cell) => void this.top.fill(TEXT, cell, cell + 1));
    this.blame(painters, wrong);
  }

  /** The shapes that the difference in a box belongs to, each with its share, the largest first. */
  sharesOf(box: Box): [shape: number, share: number][] {
    const counts = new Map<number, number>();
    this.eachCell(box, (cell) => {
      if (this.blamed[cell] >= 0) counts.set(this.blamed[cell], (counts.get(this.blamed[cell]) ?? 0) + 1);
    });
    const kept = [...counts].sort((a, b) => b[1] - a[1]).filter(([, count], rank) => rank === 0 || count >= OWN_PART);
    const total = sum(kept, ([, count]) => count);
    return kept.map(([shape, count]) => [shape, count / total]);
  }

  factsOf(index: number): PaintFacts {
    const { top, blamed, columns, step } = this;
    const shape = this.shapes[index];
    const [rim, middle] = [grown(shape, RIM), grown(shape, -shape.width / 4, -shape.height / 4)];
    const seen = { all: 0, inside: 0, inMiddle: 0, middle: 0, thick: 0, outside: 0, edges: 0, lost: 0, added: 0 };
    const pairs = new Map<number, { count: number; colours: [Rgb, Rgb] }>();
    this.eachCell(this.regionOf(index), (cell, x, y) => {
      const isWrong = blamed[cell] === index;
      if (top[cell] !== index && !isWrong) return;
      if (!holds(rim, x, y)) {
        seen.outside += Number(isWrong);
        if (!holds(grown(rim, step), x, y)) return;
      }
      const [wanted, found] = [this.pictures.original, this.pictures.candidate].map((picture) =>
        Math.max(
          ...[picture.at(x + step, y), picture.at(x, y + step)].map((next) =>
            next ? distance(picture.at(x, y) ?? next, next) : 0,
          ),
        ),
      );
      seen.edges += Number(wanted > EDGE);
      seen.lost += Number(wanted > EDGE && found <= DIFFERS);
      seen.added += Number(found > EDGE && wanted <= DIFFERS);
      if (!holds(rim, x, y)) return;
      seen.all++;
      seen.inMiddle += Number(holds(middle, x, y));
      if (!isWrong) return;
      seen.inside++;
      seen.middle += Number(holds(middle, x, y));
      seen.thick += Number([-1, 1, -columns, columns].every((by) => blamed[cell + by] === index));
      const colours = this.coloursAt(x, y) as [Rgb, Rgb];
      const key = keyOf(colours);
      pairs.set(key, { count: (pairs.get(key)?.count ?? 0) + 1, colours });
    });
    const usual = highest(pairs.values(), ({ count }) => count);
    return {
      inside: seen.inside / (seen.all || 1),
      middle: seen.middle / (seen.inMiddle || 1),
      thick: seen.thick / (seen.all || 1),
      counts: seen,
      lostEdges: seen.lost / (seen.edges || 1),
      newEdges: seen.added / (seen.edges || 1),
      colours: usual && usual.count > seen.inside / 2 ? usual.colours : undefined,
    };
  }

  /** A wrong background also shows in the corners of an ellipse's box. It has the same colours there as elsewhere. */
  private blame(painters: number[], wrong: Box[]): void {
    const cells = new Map<number, { x: number; y: number; key: number }>();
    const counts = this.shapes.map(() => new Map<number, number>());
    for (const box of wrong) {
      this.eachCell(grown(box, RIM), (cell, x, y) => {
        const colours = this.top[cell] >= 0 && !cells.has(cell) && this.coloursAt(x, y);
        if (!colours || distance(...colours) <= DIFFERS) return;
        const [key, own] = [keyOf(colours), counts[this.top[cell]]];
        cells.set(cell, { x, y, key });
        own.set(key, (own.get(key) ?? 0) + 1);
      });
    }
    const grid = new Grid<number>();
    for (const index of painters) grid.add(index, this.regionOf(index));
    for (const [cell, { x, y, key }] of cells) {
      const least = Math.max(TELLING, (counts[this.top[cell]].get(key) ?? 0) / 2);
      const lower = grid.near({ x, y, width: 0, height: 0 }).find((index) => (counts[index].get(key) ?? 0) >= least);
      this.blamed[cell] = lower ?? this.top[cell];
    }
  }

  private regionOf(index: number, box: Box = this.shapes[index]): Box {
    const { pixels } = this.pictures.original;
    return grown(box, Math.min(Math.max(HALO, this.reaches[index]), pixels.width));
  }

  private coloursAt(x: number, y: number): [Rgb, Rgb] | undefined {
    const [original, candidate] = [this.pictures.original.at(x, y), this.pictures.candidate.at(x, y)];
    return original && candidate && [original, candidate];
  }

  private eachCell(box: Box, visit: (cell: number, x: number, y: number) => void): void {
    const { step, columns, rows } = this;
    const [left, top] = [box.x, box.y].map((px) => Math.max(0, Math.ceil(px / step)));
    for (let row = top; row < rows && row * step < bottomOf(box); row++)
      for (let column = left; column < columns && column * step < rightOf(box); column++)
        visit(row * columns + column, column * step, row * step);
  }
}

const holds = (box: Box, x: number, y: number): boolean =>
  x >= box.x && x < rightOf(box) && y >= box.y && y < bottomOf(box);

/** The same for colours that are nearly the same. */
const keyOf = ([original, candidate]: Rgb[]): number => (coarse(original) << 15) | coarse(candidate);
const coarse = (rgb: Rgb): number => ((rgb[0] >> 3) << 10) | ((rgb[1] >> 3) << 5) | (rgb[2] >> 3);
