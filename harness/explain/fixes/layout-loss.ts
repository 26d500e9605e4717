import { centreOf } from '../../model/boxes.js';
import { distance, parseColour, type Rgb } from '../../model/colours.js';
import type { Box } from '../../model/geometry.js';
import type { Readings, Watched } from '../../model/styles.js';
import type { TextBlock } from '../causes/blocks.js';
import type { Landmark, WordLandmark } from '../causes/evidence.js';
import { isExact } from '../causes/kinds/text-detector.js';
import { groupBy, unionOf } from '../causes/numbers.js';
import type { PageAnalysis } from '../causes/page.js';
import type { TextStyle } from '../causes/text-styles.js';
import { edgeOf } from '../css/dom.js';
import { differenceOf, type WantedValue } from './wanted-values.js';

/** One error, which is 0 where the candidate matches the original. Its unit is about a px. */
export interface LossTerm {
  weight: number;
  /** What can change it: the space `between` two nodes, or one node's place (`sideways`, `drift`), its `glyphs`, or a property. */
  about: string;
  nodes: number[];
  of(readings: Readings): number;
}

/** Text that wraps otherwise, and the least width that its longest line in the original needs. */
export interface Rewrap {
  node: number;
  least: number;
  /** An original page tells the width itself. */
  exact?: number;
  widthIn(readings: Readings): number;
}

interface VerticalPosition {
  node: number;
  /** In the candidate and in the original. */
  found: number;
  wanted: number;
  weight: number;
  error(readings: Readings): number;
}

const WORDS_OF_BLOCK = 8;
const MAX_WORDS = 800;
const BETWEEN_BLOCKS = 1.5;
/** The error of a value that is plainly not the wanted one. */
const WRONG = 10;

/**
 * The loss function of the search for fixes: how far a live page is from the original, from its layout alone. That
 * takes milliseconds, where a picture and its score take a second. Vertical errors count against the neighbour above,
 * so that each shows where it arises.
 */
export class LayoutLoss {
  readonly watched: Watched = { words: [], nodes: [], styled: [] };
  readonly terms: LossTerm[] = [];
  readonly rewraps: Rewrap[] = [];
  private readonly positions = new Map<unknown, VerticalPosition>();

  constructor(
    private readonly page: PageAnalysis,
    wantedValues: WantedValue[],
  ) {
    const { blocks, textStyles, evidence } = page;
    const most = Math.max(2, Math.min(WORDS_OF_BLOCK, Math.floor(MAX_WORDS / blocks.length)));
    for (const block of blocks) this.addBlock(block, most);
    for (const icon of evidence.icons) this.addIcon(icon);
    this.addEdges();
    this.addChain();
    for (const textStyle of textStyles) this.addTextStyle(textStyle);
    this.addFills();
    for (const wantedValue of wantedValues) this.addWantedValue(wantedValue);
  }

  errorsIn(readings: Readings): number[] {
    return this.terms.map((term) => term.of(readings) || 0);
  }

  private boxReader(kind: 'words' | 'nodes', index: number): (readings: Readings) => Box {
    const list = this.watched[kind];
    const at = 4 * (list.includes(index) ? list.indexOf(index) : list.push(index) - 1);
    return ({ [kind]: all }) => ({ x: all[at], y: all[at + 1], width: all[at + 2], height: all[at + 3] });
  }

  private styleReader(node: number, property: string): (readings: Readings) => string {
    const at = this.watched.styled.push([node, property]) - 1;
    return ({ styled }) => styled[at];
  }

  /** A stated value counts whether or not the layout shows it. */
  private addWantedValue({ node, longhand, found, wanted, weight, otherNodes }: WantedValue): void {
    const read = this.styleReader(node, longhand);
    const start = Math.abs(differenceOf(found, wanted));
    const of = (readings: Readings): number => {
      const off = differenceOf(read(readings), wanted);
      return Number.isFinite(off) ? (WRONG * off) / (Number.isFinite(start) ? start : 1) : WRONG;
    };
    this.terms.push({ weight, about: longhand, nodes: [node], of });
    for (const other of otherNodes) {
      const readOther = this.styleReader(other, longhand);
      let own: string | undefined;
      // The first readings are those of the page as it is.
      const changed = (readings: Readings): number => {
        own ??= readOther(readings);
        return readOther(readings) === own ? 0 : WRONG;
      };
      this.terms.push({ weight: 0.5, about: longhand, nodes: [other], of: changed });
    }
  }

  private addBlock(block: TextBlock, most: number): void {
    const { marks } = block;
    const count = Math.min(most, marks.length);
    const sample = Array.from(
      { length: count },
      (_, index) => marks[Math.round((index * (marks.length - 1)) / Math.max(1, count - 1))],
    );
    for (const mark of sample) this.addWord(mark, 1 / Math.sqrt(count));
    if (!block.wrapsOtherwise) return;
    const { dom, original } = this.page.evidence;
    const counterpart = marks.find((mark) => mark.counterpart !== undefined)?.counterpart;
    const other = counterpart === undefined ? undefined : original?.blockOf(original.page.words[counterpart].node);
    const read = this.boxReader('nodes', block.node);
    const insets =
      dom.nodes[block.node].width - dom.contentEdge(block.node, 'right') + dom.contentEdge(block.node, 'left');
    this.rewraps.push({
      node: block.node,
      least: unionOf(marks.map(({ wanted }) => wanted)).width,
      exact: original && other !== undefined ? original.contentWidth(other) : undefined,
      widthIn: (readings) => read(readings).width - insets,
    });
  }

  /** Its ink keeps its place in the word's box, whatever size that takes. */
  private addWord(mark: WordLandmark, weight: number): void {
    const { node, found, wanted } = mark;
    const base = this.page.evidence.dom.page.words[mark.word];
    const read = this.boxReader('words', mark.word);
    const [own, asked] = [centreOf(found), centreOf(wanted)];
    const errorOn = (axis: 'x' | 'y', length: 'width' | 'height') => (readings: Readings) => {
      const box = read(readings);
      return box[axis] + ((own[axis] - base[axis]) * box[length]) / base[length] - asked[axis];
    };
    const width = (readings: Readings): number => (found.width * read(readings).width) / base.width - wanted.width;
    this.terms.push(
      { weight: weight / 2, about: 'sideways', nodes: [node], of: errorOn('x', 'width') },
      { weight, about: 'glyphs', nodes: [node], of: width },
    );
    this.positions.set(mark, { node, found: own.y, wanted: asked.y, weight, error: errorOn('y', 'height') });
  }

  /** An icon, or the text of a field, moves with the middle of its node. */
  private addIcon(icon: Landmark): void {
    const { node, found, wanted } = icon;
    const base = this.page.evidence.dom.nodes[node];
    const [own, asked, middle] = [found, wanted, base].map(centreOf);
    if (Math.abs(own.y - middle.y) > found.height / 2 + 2 || this.positions.has(`middle ${node}`)) return;
    const read = this.boxReader('nodes', node);
    const errorOn = (axis: 'x' | 'y') => (readings: Readings) =>
      centreOf(read(readings))[axis] - middle[axis] + own[axis] - asked[axis];
    if (base.width <= 3 * found.width)
      this.terms.push({ weight: 0.5, about: 'sideways', nodes: [node], of: errorOn('x') });
    this.positions.set(`middle ${node}`, { node, found: own.y, wanted: asked.y, weight: 1, error: errorOn('y') });
  }

  private addEdges(): void {
    const { dom, edges } = this.page.evidence;
    for (const { node, side, error } of edges) {
      const read = this.boxReader('nodes', node);
      const found = dom.edge(node, side);
      const wanted = Math.round(found) - error;
      const of = (readings: Readings): number => edgeOf(read(readings), side) - wanted;
      if (side === 'left' || side === 'right') this.terms.push({ weight: 0.7, about: 'sideways', nodes: [node], of });
      else this.positions.set(`${side} ${node}`, { node, found, wanted, weight: 1, error: of });
    }
  }

  private addChain(): void {
    const { dom, words, lost, added } = this.page.evidence;
    const wordsOf = groupBy(words, ({ node }) => node);
    const keysIn = (node: number): unknown[] => {
      const inside = [
        ...dom.children[node].map((child) => ({ at: dom.nodes[child].wordsBefore - 0.5, keys: keysIn(child) })),
        ...(wordsOf.get(node) ?? []).map((mark) => ({ at: mark.word, keys: [mark] })),
      ];
      return [
        `top ${node}`,
        `middle ${node}`,
        ...inside.sort((a, b) => a.at - b.at).flatMap(({ keys }) => keys),
        `bottom ${node}`,
      ];
    };
    const chain = keysIn(0).flatMap((key) => this.positions.get(key) ?? []);
    const pageTop: VerticalPosition = { node: 0, found: 0, wanted: 0, weight: 1, error: () => 0 };
    for (const [index, position] of chain.entries()) {
      const before = chain[index - 1] ?? pageTop;
      const holds = (boxes: Box[], side: 'found' | 'wanted'): boolean =>
        boxes.some(
          ({ y, height, width }) =>
            Math.min(width, height) > 3 && y > before[side] + 2 && y + height < position[side] - 2,
        );
      const isInBlock =
        dom.blockOf(before.node) === dom.blockOf(position.node) && position.weight < 1 && before.weight < 1;
      this.terms.push({ weight: 2 / chain.length, about: 'drift', nodes: [], of: position.error });
      // A margin must not stand in for content that is missing.
      if (holds(lost, 'wanted') !== holds(added, 'found')) continue;
      this.terms.push({
        weight: isInBlock ? position.weight : BETWEEN_BLOCKS,
        about: 'between',
        nodes: [before.node, position.node],
        of: (readings) => position.error(readings) - before.error(readings),
      });
    }
  }

  private addTextStyle(textStyle: TextStyle): void {
    const { dom } = this.page.evidence;
    const [node] = textStyle.nodes;
    const add = (about: string, weight: number, of: (value: string) => number): void => {
      const read = this.styleReader(node, about);
      this.terms.push({ weight, about, nodes: [node], of: (readings) => of(read(readings)) });
    };
    add('color', textStyle.colour ? 1.5 : 1, colourError(dom.style(node).color, textStyle.colour?.wanted));
    if (textStyle.otherFont) return;
    const size = textStyle.size?.wanted ?? dom.px(node, 'font-size');
    add('font-size', 1, (value) => (Number.parseFloat(value) / size - 1) * (isExact(textStyle) ? 100 : 30));
    const weight = textStyle.weight?.wanted ?? dom.px(node, 'font-weight');
    const doubt = textStyle.weight && !isExact(textStyle) ? Math.abs(weight - textStyle.weight.found) / 2 : 0;
    add(
      'font-weight',
      textStyle.weight ? 1.5 : 0.7,
      (value) => Math.max(0, Math.abs(Number(value) - weight) - doubt) / (isExact(textStyle) ? 40 : 30),
    );
    const { style, lineHeight } = textStyle;
    if (style) add('font-style', 1.5, (value) => (value === style.wanted ? 0 : WRONG));
    if (isExact(textStyle) && lineHeight) {
      add('line-height', 1, (value) => 3 * ((Number.parseFloat(value) || lineHeight.found) - lineHeight.wanted));
    }
  }

  private addFills(): void {
    const { findings, evidence } = this.page;
    const { dom, edges } = evidence;
    const wanted = new Map(
      findings.filter(({ kind }) => kind === 'background').map((each) => [each.nodes[0], each.wanted]),
    );
    for (const node of new Set([...wanted.keys(), ...edges.map((edge) => edge.node)])) {
      const read = this.styleReader(node, 'background-color');
      const error = colourError(dom.style(node)['background-color'], parseColour(wanted.get(node))?.rgb);
      this.terms.push({
        weight: wanted.has(node) ? 2 : 1,
        about: 'background-color',
        nodes: [node],
        of: (readings) => error(read(readings)),
      });
    }
  }
}

/** Without a wanted colour, the present one is right. */
function colourError(own: string, wanted: Rgb | undefined): (value: string) => number {
  const target = wanted ?? parseColour(own)?.rgb;
  return (value) => {
    if (!wanted && value === own) return 0;
    const colour = parseColour(value);
    return colour?.alpha === 1 && target ? distance(colour.rgb, target) / 1.5 : 20;
  };
}
