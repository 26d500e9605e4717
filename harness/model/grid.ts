import type { Box } from './geometry.js';

const WIDTH = 128;
const HEIGHT = 32;

/** What lies left of or above the page shares its first tiles. */
const tileOf = (at: number, size: number): number => Math.max(0, Math.floor(at / size));

/** Finds things by place, in a time that does not grow with the page. */
export class Grid<Item> {
  private readonly items: Item[] = [];
  /** The left, top, right and bottom of each item, and the last search that met it. */
  private bounds = new Float64Array(5 * 16);
  /** By row and column, the indexes of the items in each tile. */
  private readonly tiles: (number[] | undefined)[][] = [];
  private searches = 0;

  static of<Item extends Box>(items: Iterable<Item>): Grid<Item> {
    const grid = new Grid<Item>();
    for (const item of items) grid.add(item, item);
    return grid;
  }

  add(item: Item, { x, y, width, height }: Box): void {
    const index = this.items.push(item) - 1;
    if (5 * index === this.bounds.length) {
      const full = this.bounds;
      this.bounds = new Float64Array(4 * full.length);
      this.bounds.set(full);
    }
    const { bounds, tiles } = this;
    bounds[5 * index] = x;
    bounds[5 * index + 1] = y;
    bounds[5 * index + 2] = x + width;
    bounds[5 * index + 3] = y + height;
    for (let row = tileOf(y, HEIGHT), lastRow = tileOf(y + height, HEIGHT); row <= lastRow; row++) {
      while (tiles.length <= row) tiles.push([]);
      const columns = tiles[row];
      for (let column = tileOf(x, WIDTH), last = tileOf(x + width, WIDTH); column <= last; column++) {
        while (columns.length <= column) columns.push(undefined);
        if (!columns[column]?.push(index)) columns[column] = [index];
      }
    }
  }

  /** What lies in or touches a box, once that is grown by `across` and `down`, in the order of adding. */
  near({ x, y, width, height }: Box, across = 0, down = across): Item[] {
    const { bounds, tiles, items } = this;
    const found: number[] = [];
    const search = ++this.searches;
    const left = x - across;
    const top = y - down;
    const right = x + width + across;
    const bottom = y + height + down;
    const firstColumn = tileOf(left, WIDTH);
    const lastColumn = tileOf(right, WIDTH);
    const lastRow = Math.min(tiles.length - 1, tileOf(bottom, HEIGHT));
    let isInOrder = true;
    for (let row = tileOf(top, HEIGHT); row <= lastRow; row++) {
      const columns = tiles[row];
      for (let column = firstColumn; column <= lastColumn && column < columns.length; column++) {
        const tile = columns[column];
        for (let n = 0; tile && n < tile.length; n++) {
          const at = 5 * tile[n];
          if (bounds[at + 4] === search) continue;
          bounds[at + 4] = search;
          if (bounds[at] > right || bounds[at + 1] > bottom || bounds[at + 2] < left || bounds[at + 3] < top) continue;
          if (found.length > 0 && found[found.length - 1] > tile[n]) isInOrder = false;
          found.push(tile[n]);
        }
      }
    }
    const indexes = isInOrder ? found : inOrder(found);
    const near: Item[] = [];
    for (let n = 0; n < indexes.length; n++) near.push(items[indexes[n]]);
    return near;
  }
}

/** A typed array sorts without calling back, but takes long to make. */
function inOrder(indexes: number[]): ArrayLike<number> {
  return indexes.length > 16 ? new Int32Array(indexes).sort() : indexes.sort((a, b) => a - b);
}
