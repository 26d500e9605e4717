import type { Box } from '../../model/geometry.js';
import type { ComputedStyle, PageNode, PageStyles } from '../../model/styles.js';
import type { BoxSide } from './longhands.js';

const ROW_HEIGHT = 64;

/** A page's nodes as a tree. A node is its index. */
export class Dom {
  readonly nodes: PageNode[];
  readonly children: number[][];
  /** The last node of each subtree. */
  private readonly ends: number[];
  private readonly wordCounts: number[];
  private readonly wordRows = new Map<number, number[]>();

  constructor(readonly page: PageStyles) {
    this.nodes = page.nodes;
    this.children = page.nodes.map(() => []);
    this.ends = page.nodes.map((_, node) => node);
    this.wordCounts = page.nodes.map(() => 0);
    for (const { node } of page.words) this.wordCounts[node]++;
    for (let node = page.nodes.length - 1; node > 0; node--) {
      const { parent } = page.nodes[node];
      this.children[parent].unshift(node);
      this.wordCounts[parent] += this.wordCounts[node];
      this.ends[parent] = Math.max(this.ends[parent], this.ends[node]);
    }
    for (const [index, { y, height }] of page.words.entries()) {
      for (let row = Math.floor(y / ROW_HEIGHT); row * ROW_HEIGHT <= y + height; row++) {
        this.wordRows.get(row)?.push(index) ?? this.wordRows.set(row, [index]);
      }
    }
  }

  style(node: number): ComputedStyle {
    return this.page.computed[this.nodes[node].style];
  }

  /** 0 for a keyword such as `normal`. */
  px(node: number, property: string): number {
    return Number.parseFloat(this.style(node)[property]) || 0;
  }

  name(node: number): string {
    return this.nodes[node].name;
  }

  holds(ancestor: number, node: number): boolean {
    return ancestor <= node && node <= this.ends[ancestor];
  }

  /** All nodes below one. */
  inside(node: number): number[] {
    return Array.from({ length: this.ends[node] - node }, (_, index) => node + 1 + index);
  }

  /** With those of the nodes below it. */
  wordCount(node: number): number {
    return this.wordCounts[node];
  }

  /** From the node itself up to, and without, the first one that holds `other`. */
  pathUp(node: number, other = -1): number[] {
    const path: number[] = [];
    for (let each = node; each >= 0 && !this.holds(each, other); each = this.nodes[each].parent) path.push(each);
    return path;
  }

  commonAncestor(a: number, b: number): number {
    const top = this.pathUp(a, b).at(-1);
    return top === undefined ? a : this.nodes[top].parent;
  }

  /** The nearest node, itself included, that has lines of its own. */
  blockOf(node: number): number {
    return this.pathUp(node).find((each) => !/^(inline|contents)$/.test(this.style(each).display)) ?? 0;
  }

  edge(node: number, side: BoxSide): number {
    return edgeOf(this.nodes[node], side);
  }

  contentEdge(node: number, side: BoxSide): number {
    const inset = this.px(node, `padding-${side}`) + this.px(node, `border-${side}-width`);
    return this.edge(node, side) + (side === 'top' || side === 'left' ? inset : -inset);
  }

  contentWidth(node: number): number {
    return this.contentEdge(node, 'right') - this.contentEdge(node, 'left');
  }

  /** The words that a box of ink lies on, from the left. */
  wordsUnder(box: Box): number[] {
    const middle = box.y + box.height / 2;
    const { words } = this.page;
    const isUnder = (index: number): boolean => {
      const { x, y, width, height } = words[index];
      const shared = Math.min(x + width, box.x + box.width) - Math.max(x, box.x);
      const isOnLine = y <= middle && middle <= y + height && box.height <= height * 1.3;
      return isOnLine && shared > Math.min(width, box.width) / 2;
    };
    const offCentre = (index: number): number => Math.abs(words[index].y + words[index].height / 2 - middle);
    const under = (this.wordRows.get(Math.floor(middle / ROW_HEIGHT)) ?? []).filter(isUnder);
    // Lines that are set tightly overlap.
    const nearest = Math.min(...under.map(offCentre));
    return under
      .filter((index) => offCentre(index) <= nearest + words[index].height / 4)
      .sort((a, b) => words[a].x - words[b].x);
  }

  /** The smallest node around a box, and of several alike the innermost. */
  nodeAround(box: Box): number {
    const slack = 2;
    let [best, least] = [0, Infinity];
    for (const [node, { x, y, width, height }] of this.nodes.entries()) {
      const isAround =
        x - slack <= box.x &&
        y - slack <= box.y &&
        x + width + slack >= box.x + box.width &&
        y + height + slack >= box.y + box.height;
      if (isAround && width * height <= least) [best, least] = [node, width * height];
    }
    return best;
  }
}

export function edgeOf({ x, y, width, height }: Box, side: BoxSide): number {
  return { top: y, right: x + width, bottom: y + height, left: x }[side];
}
