// Connected components, by union-find over runs. Pixels, cells and anything else on a grid go through it.
import type { Box } from '../../model/geometry.js';

/** Stretches of rows, in reading order. Each ends before its `right`. */
export class Runs {
  count = 0;
  /** The row, left and right of each. */
  data: Int32Array = new Int32Array(3 * 64);

  add(y: number, left: number, right: number): void {
    if (3 * this.count === this.data.length) {
      const full = this.data;
      this.data = new Int32Array(4 * full.length);
      this.data.set(full);
    }
    const at = 3 * this.count++;
    this.data[at] = y;
    this.data[at + 1] = left;
    this.data[at + 2] = right;
  }

  /** Adds one point, to the last run where it follows that. */
  addPoint(x: number, y: number): void {
    const last = 3 * (this.count - 1);
    if (this.count && this.data[last] === y && this.data[last + 2] === x) this.data[last + 2]++;
    else this.add(y, x, x + 1);
  }

  /** The run that holds a point, or -1. */
  indexAt(x: number, y: number): number {
    const { data } = this;
    let low = 0;
    let high = this.count;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (data[3 * middle] < y || (data[3 * middle] === y && data[3 * middle + 2] <= x)) low = middle + 1;
      else high = middle;
    }
    return low < this.count && data[3 * low] === y && data[3 * low + 1] <= x ? low : -1;
  }
}

export interface Component extends Box {
  /** How many points it has. */
  area: number;
}

export interface Components {
  /** In reading order of their first points. */
  components: Component[];
  /** The index of each run's component. */
  labels: Int32Array;
}

/** Joins runs whose points are at most `across` columns and `down` rows apart. By default they touch, also by a corner. */
export function componentsOf({ data, count }: Runs, across = 1, down = 1): Components {
  const parents = new Int32Array(count);
  const rootOf = (from: number): number => {
    let run = from;
    while (parents[run] !== run) run = parents[run] = parents[parents[run]];
    return run;
  };
  const join = (a: number, b: number): void => {
    const first = rootOf(a);
    const second = rootOf(b);
    if (first < second) parents[second] = first;
    else parents[first] = second;
  };
  for (let run = 0, at = 0; run < count; run++, at += 3) {
    parents[run] = run;
    if (run && data[at - 3] === data[at] && data[at + 1] - data[at - 1] < across) join(run - 1, run);
  }
  for (let up = 1; up <= down; up++) {
    for (let run = 0, first = 0; run < count; run++) {
      const y = data[3 * run] - up;
      const left = data[3 * run + 1] - across;
      const right = data[3 * run + 2] + across;
      while (data[3 * first] < y || (data[3 * first] === y && data[3 * first + 2] <= left)) first++;
      for (let above = first; data[3 * above] === y && data[3 * above + 1] < right; above++) join(above, run);
    }
  }

  const components: Component[] = [];
  const labels = new Int32Array(count);
  for (let run = 0; run < count; run++) {
    const y = data[3 * run];
    const left = data[3 * run + 1];
    const right = data[3 * run + 2];
    if (parents[run] === run) {
      labels[run] = components.push({ x: left, y, width: right - left, height: 1, area: right - left }) - 1;
      continue;
    }
    labels[run] = labels[parents[run]];
    const component = components[labels[run]];
    const end = Math.max(right, component.x + component.width);
    if (left < component.x) component.x = left;
    component.width = end - component.x;
    component.height = y + 1 - component.y;
    component.area += right - left;
  }
  return { components, labels };
}

/** Splits cells of a grid, given in reading order, into groups. By default they lie together as words and lines do. */
export function clustersOf(cells: number[], columns: number, across = 3, down = 2): number[][] {
  const runs = new Runs();
  for (const cell of cells) runs.addPoint(cell % columns, Math.floor(cell / columns));
  const { components, labels } = componentsOf(runs, across, down);
  const clusters = components.map((): number[] => []);
  for (let run = 0, next = 0; run < runs.count; run++) {
    for (let x = runs.data[3 * run + 1]; x < runs.data[3 * run + 2]; x++) clusters[labels[run]].push(cells[next++]);
  }
  return clusters;
}
