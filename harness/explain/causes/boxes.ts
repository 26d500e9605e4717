// The candidate's painted boxes, each with its place in the original, for the kinds of cause that are about paint.
import { between, grown, shareInside } from '../../model/boxes.js';
import { distance, hexOf, parseColour, type Rgb } from '../../model/colours.js';
import type { Box, Point } from '../../model/geometry.js';
import type { Match } from '../../model/matches.js';
import { edgeOf } from '../css/dom.js';
import { type BoxSide, SIDES } from '../css/longhands.js';
import { isPainted } from './edges.js';
import { expectedPlace, type PageEvidence } from './evidence.js';
import type { CssFinding } from './finding.js';
import type { Sampler } from './ink.js';
import { groupBy, upperMedian } from './numbers.js';

export interface PaintedBoxPair {
  node: number;
  /** The original page's node. */
  counterpart?: number;
  found: Box;
  wanted: Box;
  /** The sides at which a screenshot shows an edge, and whether that is enough to know the box. */
  seen: BoxSide[];
  isSeen: boolean;
}

const MOST_BOXES = 300;
/** In px: how far from its expected place an edge is looked for. */
const REACH = 6;

export function boxPairsOf(evidence: PageEvidence): PaintedBoxPair[] {
  const { dom, original, counterpartOf, pictures, owners } = evidence;
  const edgesOf = groupBy(evidence.edges, ({ node }) => node);
  const lostLines = [...owners.keys()].flatMap((match) =>
    match.type === 'lost' && match.original.kind === 'rule' ? match.expected : [],
  );
  const isAlong = (line: Box, node: number): boolean =>
    SIDES.some((side) =>
      SIDES.every((each) => Math.abs(edgeOf(stripOf(dom.nodes[node], side, 0), each) - edgeOf(line, each)) <= REACH),
    );
  const shows = (page: typeof dom, node: number): boolean =>
    isPainted(page, node) || page.px(node, 'opacity') < 1 || page.style(node)['box-shadow'] !== 'none';
  const nodes = [...dom.nodes.keys()].filter((node) => {
    const { x, y, width, height } = dom.nodes[node];
    if (Math.min(width, height) < 8 || !pictures.candidate.at(x + width / 2, y + 1)) return false;
    if (shows(dom, node) || lostLines.some((line) => isAlong(line, node))) return true;
    const counterpart = dom.wordCount(node) > 0 ? counterpartOf(node) : undefined;
    return original && counterpart !== undefined && shows(original, counterpart);
  });
  return nodes.slice(0, MOST_BOXES).map((node): PaintedBoxPair => {
    const [found, counterpart] = [dom.nodes[node], counterpartOf(node)];
    const known = original && counterpart !== undefined ? original.nodes[counterpart] : evidence.frames.get(node);
    if (known) return { node, counterpart, found, wanted: known, seen: [...SIDES], isSeen: true };
    const expected = expectedPlace(evidence, node);
    const errorAt = (side: BoxSide): number | undefined => edgesOf.get(node)?.find((edge) => edge.side === side)?.error;
    const [top, right, bottom, left] = SIDES.map((side, index) => {
      const isAtRim = side !== 'bottom' && !colourAt(pictures.candidate, found, side, -1);
      const error = isAtRim ? 0 : (errorAt(side) ?? errorAt(SIDES[(index + 2) % 4]));
      return Math.round(error === undefined ? edgeOf(expected, side) : edgeOf(found, side) - error);
    });
    const guess = between(left, top, right, bottom);
    const depths = SIDES.map((side) => {
      const looksAlike = [-2, -1, 0, 1].every((depth) => {
        const [own, other] = [
          colourAt(pictures.candidate, found, side, depth),
          colourAt(pictures.original, guess, side, depth),
        ];
        return own && other && distance(own, other) <= 2;
      });
      const depth = colourAt(pictures.original, guess, side, -1) && edgeNear(pictures.original, guess, side);
      return looksAlike && depth !== undefined ? 0 : depth;
    });
    const [down = 0, back = 0, up = 0, on = 0] = depths;
    const seen = SIDES.filter((_, index) => depths[index] !== undefined);
    // A side of the page is a side of the box.
    const isSeen = SIDES.every((side) => seen.includes(side) || !colourAt(pictures.candidate, found, side, -1));
    return { node, found, wanted: between(left + on, top + down, right - back, bottom - up), seen, isSeen };
  });
}

/** The depth of the outermost plain step. A shadow's are faint beside that of its box. */
function edgeNear(picture: Sampler, box: Box, side: BoxSide): number | undefined {
  const colours = Array.from({ length: 2 * REACH + 2 }, (_, at) => colourAt(picture, box, side, at - REACH - 1));
  const steps = colours.slice(1).map((colour, at) => (colour && colours[at] ? distance(colour, colours[at]) : 0));
  const at = steps.findIndex((step) => step >= Math.max(5, 0.3 * Math.max(...steps)));
  return at < 0 ? undefined : at - REACH;
}

/** The middle of the pixel that lies `depth` px inside a side, and a share of the way along it. */
export function pointAt(box: Box, side: BoxSide, depth: number, along: number): Point {
  const at = Math.round(edgeOf(box, side)) + (side === 'top' || side === 'left' ? 1 : -1) * (depth + 0.5);
  return side === 'top' || side === 'bottom'
    ? { x: box.x + along * box.width, y: at }
    : { x: at, y: box.y + along * box.height };
}

/** The usual colour along the middle of a side, at some depth. */
export function colourAt(picture: Sampler, box: Box, side: BoxSide, depth: number): Rgb | undefined {
  const colours = [0.3, 0.4, 0.5, 0.6, 0.7].flatMap((along): Rgb[] => {
    const { x, y } = pointAt(box, side, depth, along);
    const colour = picture.at(x, y);
    return colour ? [colour] : [];
  });
  return colours.length < 3
    ? undefined
    : ([0, 1, 2].map((at) => upperMedian(colours.map((colour) => colour[at]))) as Rgb);
}

/** One side of a box, as a box that reaches `by` px each way. */
export function stripOf(box: Box, side: BoxSide, by: number): Box {
  const at = edgeOf(box, side);
  return grown(
    side === 'top' || side === 'bottom'
      ? { x: box.x, y: at, width: box.width, height: 0 }
      : { x: at, y: box.y, width: 0, height: box.height },
    by,
  );
}

const placeOf = (match: Match): Box => (match.type === 'lost' ? match.expected : match.candidate);
/** A corner or a rim may be cut out like a word. */
const isText = ({ original, candidate }: Match): boolean => {
  const { kind, text, height } = original ?? candidate;
  return kind === 'word' && Boolean(text || candidate?.text || height > 8);
};

/** A finding about a box's fill explains the style of all in the box, but for inner boxes with a fill of their own. */
export function explainsFill({ dom }: PageEvidence, { node, wanted }: PaintedBoxPair): CssFinding['explains'] {
  return (match, owner) => {
    const isOwn = dom.holds(node, owner)
      ? !dom.pathUp(owner, node).some((each) => isPainted(dom, each))
      : shareInside(match.original ?? match.candidate, grown(match.original ? wanted : dom.nodes[node], 3)) > 0.8;
    if (!isOwn) return [];
    return isText(match)
      ? ['style']
      : owner === node || dom.holds(owner, node)
        ? ['style', 'lost', 'added', 'position']
        : ['style'];
  };
}

/** A finding about a box's outline explains what lies at its sides, up to `reach` px outside. */
export function explainsOutline(
  { dom }: PageEvidence,
  { node, found }: PaintedBoxPair,
  reach: number,
): CssFinding['explains'] {
  return (match, owner) => {
    const place = placeOf(match);
    const isAtSides =
      shareInside(place, grown(found, reach)) > 0.7 && shareInside(place, grown(found, -reach / 2 - 2)) < 1;
    const isOthers =
      owner !== node && !dom.holds(owner, node) && match.type === 'paired' && match.original.kind === 'picture';
    return isAtSides && !isText(match) && !isOthers ? ['style', 'lost', 'added'] : [];
  };
}

export function withHexColours(css: string): string {
  return css.replace(/rgba?\(.*?\)/g, (written) => {
    const colour = parseColour(written);
    return colour?.alpha === 1 ? hexOf(colour.rgb) : written;
  });
}
