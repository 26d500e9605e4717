import { centreOf } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { isSameThing, type Match, type PairedMatch } from '../../model/matches.js';
import type { PageStyles } from '../../model/styles.js';
import { Cascade } from '../css/cascade.js';
import { Dom, edgeOf } from '../css/dom.js';
import { SIDES, type Side } from '../css/longhands.js';
import { findEdge, isPainted } from './edges.js';
import type { Sampler } from './ink.js';
import { errorOf } from './numbers.js';
import { markWords } from './words.js';

export interface Pictures {
  original: Sampler;
  candidate: Sampler;
}

/** A word or an icon of the candidate, and where the original has it. */
export interface Mark {
  node: number;
  found: Box;
  wanted: Box;
  /** Absent where nothing differs. */
  match?: Match;
}

export interface WordMark extends Mark {
  /** The first and last word of the page that its ink covers. */
  word: number;
  last: number;
  /** The same word of an original page. The boxes are then those of the two words' lines, and exact. */
  twin?: number;
}

/** One side of a node that can be seen in both pictures. `error` is candidate minus original. */
export interface Edge {
  node: number;
  side: Side;
  error: number;
}

/** The score's matches, tied to the candidate's nodes. */
export interface Evidence {
  dom: Dom;
  cascade: Cascade;
  original?: Dom;
  pictures: Pictures;
  /** In document order. */
  words: WordMark[];
  icons: Mark[];
  edges: Edge[];
  /** The node that draws each match's candidate piece. */
  owners: Map<Match, number>;
  /** Content of only one side. A gap that holds some says nothing about margins. */
  lost: Box[];
  added: Box[];
}

/** A shorter page may end where its viewport does. */
const TALLER_THAN_VIEWPORTS = 1200;

export function gatherEvidence(
  matches: Match[],
  styles: { original?: PageStyles; candidate: PageStyles },
  pictures: Pictures,
): Evidence {
  const dom = new Dom(styles.candidate);
  const original = styles.original && new Dom(styles.original);
  const owners = new Map<Match, number>();
  const boxes = new Map<number, Mark>();
  const [icons, texts]: [Mark[], PairedMatch[]] = [[], []];
  for (const match of matches) {
    const found = match.candidate;
    if (!found) continue;
    const isInk = found.kind === 'word' || found.kind === 'icon';
    const [word] = isInk ? dom.wordsUnder(found) : [];
    const node = word === undefined ? dom.nodeAround(found) : dom.page.words[word].node;
    owners.set(match, node);
    if (!isSameThing(match)) continue;
    const mark = { node, found, wanted: match.original, match };
    if (word !== undefined) texts.push(match);
    else if (SIDES.every((side) => Math.abs(edgeOf(found, side) - dom.edge(node, side)) <= 2)) boxes.set(node, mark);
    else if (isInk) icons.push(mark);
  }
  const strays = (type: 'lost' | 'added'): Box[] =>
    matches
      .flatMap((match) => (match.type === type ? (match.original ?? match.candidate) : []))
      .filter(({ kind }) => kind !== 'panel');
  const evidence = {
    dom,
    cascade: new Cascade(dom),
    original,
    pictures,
    words: markWords(texts, dom, original),
    icons,
    owners,
  };
  return { ...evidence, edges: findEdges(evidence, boxes), lost: strays('lost'), added: strays('added') };
}

function findEdges(
  { dom, pictures, words, icons }: Pick<Evidence, 'dom' | 'pictures' | 'words' | 'icons'>,
  boxes: Map<number, Mark>,
): Edge[] {
  const edges: Edge[] = [];
  const marks = [...words, ...icons, ...boxes.values()];
  const sizes = [pictures.candidate, pictures.original].map(({ pixels, scale }) => pixels.height / scale);
  const seen = new Set<string>();
  for (const [node, box] of dom.nodes.entries()) {
    const matched = boxes.get(node);
    if (!matched && (!isPainted(dom, node) || Math.max(box.width, box.height) < 16)) continue;
    const inside = marks.filter((mark) => dom.holds(node, mark.node));
    for (const side of SIDES) {
      const key = [side, ...[box.x, box.y, box.width, box.height].map(Math.round)].join();
      if (seen.has(key)) continue;
      const seenAt = findEdge(
        pictures,
        box,
        side,
        matched?.wanted ?? expectedBox(box, side, inside.length > 0 ? inside : marks),
      );
      const matchedAt =
        matched && edgeOf(matched.wanted, side) + Math.round(dom.edge(node, side)) - edgeOf(matched.found, side);
      // The score's box of a picture is the surer, and the edge itself the more exact.
      const at = matchedAt === undefined || Math.abs((seenAt ?? Infinity) - matchedAt) <= 4 ? seenAt : matchedAt;
      if (at === undefined) continue;
      seen.add(key);
      edges.push({ node, side, error: Math.round(dom.edge(node, side)) - at });
    }
  }
  if (dom.nodes.length > 0 && Math.abs(dom.edge(0, 'bottom') - sizes[0]) <= 1 && sizes[1] > TALLER_THAN_VIEWPORTS) {
    edges.push({ node: 0, side: 'bottom', error: sizes[0] - sizes[1] });
  }
  return edges;
}

/** The box, moved as the mark nearest to one of its sides is. Words move sideways as they wrap, so few count for that. */
function expectedBox(box: Box, side: Side, marks: Mark[]): Box {
  const isLevel = side === 'top' || side === 'bottom';
  const point = { ...centreOf(box), ...(isLevel && { y: edgeOf(box, side) }) };
  let [nearest, least]: [Mark | undefined, number] = [undefined, Infinity];
  for (const mark of marks) {
    const { x, y, width, height } = mark.found;
    const across = Math.max(0, box.x - x - width, x - box.x - box.width);
    const away = 3 * across + Math.max(0, y - point.y, point.y - y - height);
    if (away < least) [nearest, least] = [mark, away];
  }
  if (!nearest) return box;
  const isAlone = marks.length <= 4;
  return { ...box, x: box.x - (isAlone ? errorOf(nearest, 'x') : 0), y: box.y - errorOf(nearest, 'y') };
}
