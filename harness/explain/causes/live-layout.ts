// Lays the open page out under trial styles. That shows what a cause moves, and so what it costs and whether it is
// real.
import { centreOf, shifted } from '../../model/boxes.js';
import type { Box, Point } from '../../model/geometry.js';
import type { Override, Readings, Watched } from '../../model/styles.js';
import { totalOf } from '../../score/cost.js';
import { type Dom, edgeOf } from '../css/dom.js';
import type { Stop, TextBlock } from './blocks.js';
import type { Landmark, PageEvidence, WordLandmark } from './evidence.js';
import type { Gap } from './gaps.js';

/** Of words, and of nodes. The others are taken to move with the one before, or around. */
const MOST_WATCHED = 600;
const WORDS_OF_BLOCK = 16;

/** The candidate's layout under one trial. */
export class TrialLayout {
  constructor(
    private readonly dom: Dom,
    private readonly rows: Record<'words' | 'nodes', Map<number, number>>,
    private readonly readings?: Readings,
  ) {}

  /** Where a box goes that lies on a word, or else in a node. */
  moved(box: Box, node: number, word?: number): Box {
    const { dom, rows, readings } = this;
    if (!readings) return box;
    const words = dom.page.words;
    let near = word ?? -1;
    while (near >= 0 && words[near].node === node && !rows.words.has(near)) near--;
    const holder = dom.pathUp(node).find((each) => rows.nodes.has(each)) ?? 0;
    const [kind, index] = rows.words.has(near) ? (['words', near] as const) : (['nodes', holder] as const);
    const from = dom.page[kind][index];
    const at = 4 * (rows[kind].get(index) as number);
    const [x, y, width, height] = readings[kind].slice(at, at + 4);
    if (index !== (word ?? node)) return shifted(box, { x: x - from.x, y: y - from.y });
    const [wider, taller] = [width / from.width || 1, height / from.height || 1];
    const corner = { x: x + (box.x - from.x) * wider, y: y + (box.y - from.y) * taller };
    return { ...corner, width: box.width * wider, height: box.height * taller };
  }

  boxOf(node: number): Box {
    return this.moved(this.dom.nodes[node], node);
  }

  /** Of its centre: candidate minus original. */
  errorOf(mark: Landmark | WordLandmark): Point {
    const found = centreOf(this.moved(mark.found, mark.node, 'word' in mark ? mark.word : undefined));
    const wanted = centreOf(mark.wanted);
    return { x: found.x - wanted.x, y: found.y - wanted.y };
  }

  errorAt(stop: Stop): number {
    if (stop.source) return -this.errorAt(stop.source);
    const { mark, node, side, error } = stop;
    if (!mark) return error + edgeOf(this.boxOf(node), side) - this.dom.edge(node, side);
    if (side === 'top' || side === 'bottom') return this.errorOf(mark).y;
    return edgeOf(this.moved(mark.found, mark.node, mark.word), side) - edgeOf(mark.wanted, side);
  }

  /** By how much a gap is too large. */
  errorIn({ row, after, found, error }: Gap): number {
    const placeOf = (stop: Stop): number => stop.at - stop.error + this.errorAt(stop);
    return placeOf(after) - Math.max(...row.map(placeOf)) - (found - error);
  }
}

export class LiveLayout {
  /** The words that are measured themselves. */
  readonly marks: WordLandmark[];
  private readonly adopted = new Set<Override>();
  private latest?: TrialLayout;
  private readonly watched: Watched;
  private readonly rows: Record<'words' | 'nodes', Map<number, number>>;

  constructor(
    private readonly evidence: PageEvidence,
    blocks: TextBlock[],
  ) {
    const { dom, edges, icons, owners } = evidence;
    const ends = blocks.flatMap(({ marks }) => [marks[0], marks[marks.length - 1]]);
    const lines = blocks.flatMap(({ marks, wrapsOtherwise, textStyle: { lineHeight } }) => {
      if (wrapsOtherwise) return spread(marks, WORDS_OF_BLOCK);
      const startsLine = ({ word }: WordLandmark, at: number): boolean =>
        at > 0 && dom.page.words[word].y > dom.page.words[marks[at - 1].word].y;
      return lineHeight?.found === lineHeight?.wanted ? [] : marks.filter(startsLine);
    });
    this.marks = [...new Set([...ends, ...lines])].slice(0, MOST_WATCHED);
    const costly = [...owners].flatMap(([match, node]) => (totalOf(match.cost) > 0 ? node : []));
    const nodes = [...new Set([0, ...[...edges, ...icons].map(({ node }) => node), ...costly])].slice(0, MOST_WATCHED);
    this.watched = { words: this.marks.map(({ word }) => word), nodes, styled: [] };
    const rowsOf = (list: number[]): Map<number, number> => new Map(list.map((each, row) => [each, row]));
    this.rows = { words: rowsOf(this.watched.words), nodes: rowsOf(nodes) };
    this.latest = new TrialLayout(dom, this.rows);
  }

  /** Each trial on the page as it was scored. */
  async alone(trials: Override[][]): Promise<TrialLayout[]> {
    if (trials.length === 0) return [];
    const readings = await this.evidence.tryOut('layout', trials, this.watched);
    return readings.map((each) => new TrialLayout(this.evidence.dom, this.rows, each));
  }

  /** Each trial on top of what has been adopted. */
  next(trials: Override[][]): Promise<TrialLayout[]> {
    return this.alone(trials.map((trial) => [...this.adopted, ...trial]));
  }

  /** With all that has been adopted. */
  async now(): Promise<TrialLayout> {
    this.latest ??= (await this.next([[]]))[0];
    return this.latest;
  }

  adopt(trial: Override[]): void {
    if (trial.some((override) => !this.adopted.has(override))) this.latest = undefined;
    for (const override of trial) this.adopted.add(override);
  }
}

function spread<T>(items: T[], most: number): T[] {
  return items.filter((_, index) => index % Math.ceil(items.length / most) === 0);
}
