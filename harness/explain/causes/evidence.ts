// Ties the score's matches to the candidate's DOM nodes, and finds where the original has each word, icon, edge and
// picture.
import { bottomOf, centreOf, grown, mapped, shareInside } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { isSameThing, type Match, type PairedMatch } from '../../model/matches.js';
import type { PageStyles } from '../../model/styles.js';
import type { TryOut } from '../../model/trials.js';
import { Cascade } from '../css/cascade.js';
import { Dom, edgeOf } from '../css/dom.js';
import { type BoxSide, SIDES } from '../css/longhands.js';
import { type CounterpartFinder, counterpartFinder } from './counterparts.js';
import { findEdge, isPainted, showsEdge } from './edges.js';
import type { Sampler } from './ink.js';
import { errorOf, groupBy, unionOf } from './numbers.js';
import { findPicture } from './picture-place.js';
import { markWords, textOf } from './words.js';

export interface Pictures {
  original: Sampler;
  candidate: Sampler;
}

/** A word or an icon of the candidate, and where the original has it. */
export interface Landmark {
  node: number;
  found: Box;
  wanted: Box;
}

export interface WordLandmark extends Landmark {
  /** The first and last word of the page that its ink covers. */
  word: number;
  last: number;
  /** The same word of an original page. The boxes are then those of the two words' lines, and exact. */
  counterpart?: number;
}

/** One side of a node that can be seen in both pictures. `error` is candidate minus original. */
export interface Edge {
  node: number;
  side: BoxSide;
  error: number;
}

/** Some words of the candidate, and the piece of the original that the score matched them with, rightly or not. */
export interface PairedWords {
  node: number;
  words: number[];
  text: string;
  match: PairedMatch;
}

/** What is known of the two pages before any cause is looked for. */
export interface PageEvidence {
  dom: Dom;
  cascade: Cascade;
  original?: Dom;
  /** The original page's node for one of the candidate's. */
  counterpartOf: CounterpartFinder;
  pictures: Pictures;
  tryOut: TryOut;
  /** In document order. */
  words: WordLandmark[];
  texts: PairedWords[];
  icons: Landmark[];
  edges: Edge[];
  /** Where the original has the picture of each node that is one. */
  frames: Map<number, Box>;
  /** The node that draws each match's candidate piece, or would draw one that is lost. */
  owners: Map<Match, number>;
  /** Content of only one side. A gap that holds some says nothing about margins. */
  lost: Box[];
  added: Box[];
}

/** The candidate while it is still open in the browser, so that styles can be tried on it. */
export interface LivePage {
  original?: PageStyles;
  candidate: PageStyles;
  tryOut: TryOut;
}

type Marked = Omit<PageEvidence, 'edges' | 'frames' | 'lost' | 'added'>;

/** A shorter page may end where its viewport does. */
const TALLER_THAN_VIEWPORTS = 1200;
const PICTURE = /^(img|svg|canvas|video)$/;
/** In px. A smaller picture is an icon, and is known by its ink. */
const LEAST_PICTURE = 20;
const MOST_PICTURES = 60;
const RIM = 6;

export function gatherEvidence(matches: Match[], page: LivePage, pictures: Pictures): PageEvidence {
  const dom = new Dom(page.candidate);
  const original = page.original && new Dom(page.original);
  const owners = new Map<Match, number>();
  const boxes = new Map<number, Landmark>();
  const [icons, texts]: [Landmark[], PairedWords[]] = [[], []];
  for (const match of matches) {
    const found = match.type === 'lost' ? match.expected : match.candidate;
    const { kind } = match.candidate ?? match.original;
    const isInk = kind === 'word' || kind === 'icon';
    const under = isInk ? dom.wordsUnder(found) : [];
    const node = under.length === 0 ? dom.nodeAround(found) : dom.page.words[under[0]].node;
    owners.set(match, node);
    // A word that a picture's end cuts off has no known place.
    const isCut =
      !pictures.candidate.at(found.x, bottomOf(found) + 2) ||
      !pictures.original.at(0, bottomOf(match.original ?? found) + 2);
    if (match.type === 'paired' && under.length > 0 && !isCut)
      texts.push({ node, words: under, text: textOf(dom, under), match });
    if (!isSameThing(match) || under.length > 0) continue;
    const mark = { node, found, wanted: match.original };
    const fillsNode = SIDES.every((side) => Math.abs(edgeOf(found, side) - dom.edge(node, side)) <= 2);
    // The score fits a picture that is cut otherwise to what it shows, and not to its box.
    if (fillsNode && kind !== 'picture') boxes.set(node, mark);
    else if (isInk) icons.push(mark);
  }
  const words = markWords(texts.map(({ match }) => match).filter(isSameThing), dom, original);
  const counterpartOf = original ? counterpartFinder(dom, original, words) : () => undefined;
  const marked = {
    dom,
    cascade: new Cascade(dom),
    original,
    counterpartOf,
    pictures,
    tryOut: page.tryOut,
    words,
    texts,
    icons,
    owners,
  };
  const frames = findFrames(marked);
  // What the score cuts off a picture's rim, or its shadow, is the picture's.
  for (const match of matches.filter(({ type, original }) => type === 'lost' && original.kind !== 'word')) {
    const [node] = [...frames].find(([, frame]) => shareInside(match.original as Box, grown(frame, RIM)) > 0.8) ?? [];
    if (node !== undefined) owners.set(match, node);
  }
  const piecesOf = (type: 'lost' | 'added'): Box[] =>
    matches
      .flatMap((match) =>
        match.type === type && !frames.has(owners.get(match) as number) ? (match.original ?? match.candidate) : [],
      )
      .filter(({ kind }) => kind !== 'panel');
  return {
    ...marked,
    icons: icons.filter(({ node }) => !frames.has(node)),
    frames,
    edges: findEdges(marked, boxes, frames),
    lost: piecesOf('lost'),
    added: piecesOf('added'),
  };
}

/** A node's box, moved as the content in or near it is. */
export function expectedPlace({ dom, words, icons }: Pick<PageEvidence, 'dom' | 'words' | 'icons'>, node: number): Box {
  const marks = [...words, ...icons];
  const inside = marks.filter((mark) => dom.holds(node, mark.node));
  return expectedBox(dom.nodes[node], 'top', inside.length > 0 ? inside : marks);
}

function findFrames(evidence: Marked): Map<number, Box> {
  const { dom, original, counterpartOf, pictures, owners } = evidence;
  const paired = groupBy([...owners.keys()].filter(isSameThing), (match) => owners.get(match));
  const nodes = [...dom.nodes.keys()].filter((node) => {
    const { tag, x, y, width, height } = dom.nodes[node];
    return PICTURE.test(tag) && Math.min(width, height) >= LEAST_PICTURE && pictures.candidate.at(x + width / 2, y + 1);
  });
  return new Map(
    nodes.slice(0, MOST_PICTURES).flatMap((node) => {
      const [box, counterpart] = [dom.nodes[node], counterpartOf(node)];
      if (original && counterpart !== undefined && PICTURE.test(original.nodes[counterpart].tag))
        return [[node, original.nodes[counterpart]]];
      const own = paired.get(node) ?? [];
      const [found, wanted] = (['candidate', 'original'] as const).map((side) =>
        unionOf(own.map((match) => match[side])),
      );
      const guesses = [expectedPlace(evidence, node), ...(own.length > 0 ? [mapped(box, found, wanted)] : [])];
      const place = findPicture(pictures, box, guesses);
      return place ? [[node, place] as const] : [];
    }),
  );
}

function findEdges(evidence: Marked, boxes: Map<number, Landmark>, frames: Map<number, Box>): Edge[] {
  const { dom, original, counterpartOf, pictures, words, icons } = evidence;
  const edges: Edge[] = [];
  const marks = [...words, ...icons, ...boxes.values()];
  const sizes = [pictures.candidate, pictures.original].map(({ pixels, scale }) => pixels.height / scale);
  const seen = new Set<string>();
  for (const [node, box] of dom.nodes.entries()) {
    const [matched, frame] = [boxes.get(node), frames.get(node)];
    if (
      !matched &&
      !frame &&
      (!isPainted(dom, node) || Math.max(box.width, box.height) < 16 || box.width * box.height === 0)
    )
      continue;
    const inside = marks.filter((mark) => dom.holds(node, mark.node));
    const counterpart = counterpartOf(node);
    const counterpartBox =
      original && counterpart !== undefined && isPainted(original, counterpart)
        ? original.nodes[counterpart]
        : undefined;
    const errorAt = (side: BoxSide): number | undefined => {
      const own = dom.edge(node, side);
      const showsInBoth =
        counterpartBox &&
        showsEdge(pictures.candidate, box, side) &&
        showsEdge(pictures.original, counterpartBox, side);
      const known = frame ?? (showsInBoth ? counterpartBox : undefined);
      if (known) return own - edgeOf(known, side);
      const expected = matched?.wanted ?? expectedBox(box, side, inside.length > 0 ? inside : marks);
      const seenAt = findEdge(pictures, box, side, expected);
      const matchedAt = matched && edgeOf(matched.wanted, side) + Math.round(own) - edgeOf(matched.found, side);
      // The score's box is the surer, and the edge itself the more exact.
      const at = matchedAt === undefined || Math.abs((seenAt ?? Infinity) - matchedAt) <= 4 ? seenAt : matchedAt;
      return at === undefined ? undefined : Math.round(own) - at;
    };
    for (const side of SIDES) {
      const key = [side, ...[box.x, box.y, box.width, box.height].map(Math.round)].join();
      const error = seen.has(key) && !frame ? undefined : errorAt(side);
      if (error === undefined) continue;
      seen.add(key);
      edges.push({ node, side, error });
    }
  }
  if (dom.nodes.length > 0 && Math.abs(dom.edge(0, 'bottom') - sizes[0]) <= 1 && sizes[1] > TALLER_THAN_VIEWPORTS) {
    edges.push({ node: 0, side: 'bottom', error: sizes[0] - sizes[1] });
  }
  return edges;
}

/** The box, moved as the mark nearest to one of its sides is. Words move sideways as they wrap, so few count for that. */
function expectedBox(box: Box, side: BoxSide, marks: Landmark[]): Box {
  const isLevel = side === 'top' || side === 'bottom';
  const point = { ...centreOf(box), ...(isLevel && { y: edgeOf(box, side) }) };
  let [nearest, least]: [Landmark | undefined, number] = [undefined, Infinity];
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
