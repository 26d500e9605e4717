// Measures the gaps between stops in both pictures, and lists the margins and paddings that make up each.
import type { Box } from '../../model/geometry.js';
import type { InForce } from '../css/cascade.js';
import type { BoxSide } from '../css/longhands.js';
import type { Stop } from './blocks.js';
import type { PageEvidence } from './evidence.js';
import { highest, sum } from './numbers.js';

/** The space between a stop and the nearest one above it, or before it on its row. */
export interface Gap {
  before: Stop;
  after: Stop;
  /** It starts at the last of these, which need not be the same one in each picture. */
  row: Stop[];
  found: number;
  error: number;
  /** It ends at the far side of the box that holds it. */
  isClosing: boolean;
  /** The margins, paddings and gaps in it, also those of no size. */
  spacers: Spacer[];
  /** Those that make it up. Undefined where they do not add up to it, as in centred content. */
  parts?: Spacer[];
}

export interface Spacer {
  node: number;
  longhand: string;
  px: number;
  place?: InForce;
}

const AXES = {
  y: { start: 'top', end: 'bottom', across: 'x', length: 'height', breadth: 'width', gap: 'row-gap' },
  x: { start: 'left', end: 'right', across: 'y', length: 'width', breadth: 'height', gap: 'column-gap' },
  rtl: { start: 'right', end: 'left', across: 'y', length: 'width', breadth: 'height', gap: 'column-gap' },
} as const;
type Axis = keyof typeof AXES;

/** Less may be rounding. */
export const LEAST_ERROR = 1.5;
/** The line that holds an inline box, or a space beside it, adds this much. */
const UNDECLARED = 8;
const LOOK_BACK = 400;

export const isVerticalGap = ({ after }: Gap): boolean => after.side === 'top' || after.side === 'bottom';

export function measureGaps(evidence: PageEvidence, all: Stop[], axis: Axis): Gap[] {
  const { dom } = evidence;
  const { start, end, across, breadth } = AXES[axis];
  const page: Stop = { node: 0, side: start, at: 0, error: 0, slack: 0, box: { x: 0, y: 0, width: 1e6, height: 1e6 } };
  // From right to left, places count from the page's right side.
  const along = (stop: Stop): Stop =>
    axis === 'rtl' ? { ...stop, at: dom.edge(0, 'right') - stop.at, error: -stop.error, source: stop } : stop;
  const stops = all
    .filter(({ side }) => side === start || side === end)
    .map(along)
    .sort((a, b) => a.at - b.at);
  const isBeside = ({ box: a }: Stop, { box: b }: Stop): boolean =>
    a[across] + a[breadth] <= b[across] + 1 || b[across] + b[breadth] <= a[across] + 1;
  const isOutOfFlow = (node: number): boolean => /absolute|fixed/.test(dom.style(node).position);
  const mayPrecede = (before: Stop, after: Stop): boolean => {
    if (before === after || before.at > after.at + 1) return false;
    if (after.side === end) return before.side === end && dom.holds(after.node, before.node) && isInside(before, after);
    if (before.side === start) return !before.block && isInside(after, before) && dom.holds(before.node, after.node);
    const apart = [...dom.pathUp(before.node, after.node), ...dom.pathUp(after.node, before.node)];
    return !apart.some(isOutOfFlow);
  };
  let reach = 0;
  return stops.flatMap((after): Gap | [] => {
    while (reach < stops.length && stops[reach].at <= after.at + 1) reach++;
    if (after.block && after.side === end) return [];
    const earlier = stops.slice(axis === 'y' ? Math.max(0, reach - LOOK_BACK) : 0, reach);
    const nearest = earlier.findLast((each) => !isBeside(each, after) && mayPrecede(each, after));
    if (!nearest && after.side === end) return [];
    let before = nearest ?? page;
    let wantedBefore = before.at - before.error;
    const row = [before];
    if (axis === 'y' && before.side === end) {
      // A row ends with its longest column, which may be another one in each picture.
      const holder = dom.commonAncestor(before.node, after.node);
      const others = earlier.filter(
        (each) =>
          each.side === end &&
          dom.holds(holder, each.node) &&
          each.at - each.error <= after.at - after.error + 1 &&
          Math.max(each.at - before.at, each.at - each.error - wantedBefore) > 1 &&
          mayPrecede(each, after),
      );
      row.push(...others);
      wantedBefore = Math.max(...row.map((each) => each.at - each.error));
      before = highest(row, ({ at }) => at) as Stop;
    }
    const found = after.at - before.at;
    const error = found - (after.at - after.error - wantedBefore);
    if (holdsLostOrAdded(evidence, before, after, axis) || found - error < -UNDECLARED) return [];
    const holder = dom.commonAncestor(before.node, after.node);
    const standsBetween = ({ node, at, error: own }: Stop): boolean =>
      at - own > wantedBefore + UNDECLARED &&
      at - own < after.at - after.error - UNDECLARED &&
      at > after.at &&
      dom.holds(holder, node);
    // The original has something there that the candidate has further on.
    if (axis === 'y' && error < -3 * UNDECLARED && stops.some(standsBetween)) return [];
    return {
      before,
      after,
      row,
      found,
      error,
      isClosing: after.side === end,
      ...spacersBetween(evidence, before, after, axis),
    };
  });
}

function isInside(inner: Stop, outer: Stop): boolean {
  return inner.node !== outer.node || inner.block !== undefined;
}

function holdsLostOrAdded({ dom, lost, added }: PageEvidence, before: Stop, after: Stop, axis: Axis): boolean {
  const { length, across, breadth } = AXES[axis];
  const isBetween = (box: Box, from: number, to: number): boolean => {
    const centre = box[axis === 'y' ? 'y' : 'x'] + box[length] / 2;
    const middle = axis === 'rtl' ? dom.edge(0, 'right') - centre : centre;
    const isOnRow =
      box[across] < after.box[across] + after.box[breadth] && after.box[across] < box[across] + box[breadth];
    return from < middle && middle < to && (axis === 'y' || isOnRow) && Math.min(box.width, box.height) > 3;
  };
  return (
    added.some((box) => isBetween(box, before.at, after.at)) ||
    lost.some((box) => isBetween(box, before.at - before.error, after.at - after.error))
  );
}

function spacersBetween(
  { dom, cascade }: PageEvidence,
  before: Stop,
  after: Stop,
  axis: Axis,
): Pick<Gap, 'spacers' | 'parts'> {
  const { start, end, gap } = AXES[axis];
  const holder = dom.commonAncestor(before.node, after.node);
  const inner = (node: number, side: BoxSide): [number, string][] => [
    [node, `padding-${side}`],
    [node, `border-${side}-width`],
  ];
  const outward = (stop: Stop): [number, string][] =>
    dom
      .pathUp(stop.node, holder)
      .flatMap(
        (node) =>
          [...(stop.block || node !== stop.node ? inner(node, stop.side) : []), [node, `margin-${stop.side}`]] as [
            number,
            string,
          ][],
      );
  const sides = [
    ...(before.side === start ? inner(holder, start) : outward(before)),
    ...(after.side === end ? inner(holder, end) : outward(after)),
    ...(before.side === end && after.side === start && /flex|grid/.test(dom.style(holder).display)
      ? [[holder, gap] as const]
      : []),
  ];
  const spacers = sides.map(([node, longhand]): Spacer => {
    const px = dom.px(node, longhand);
    return { node, longhand, px, place: px === 0 ? undefined : cascade.declared(node, longhand) };
  });
  // What is centred in a row has room around it that no margin gives.
  const isCentredInRow = (node: number): boolean => {
    const { parent, height } = dom.nodes[node];
    const { display, 'align-items': align, 'flex-direction': direction } = dom.style(parent);
    const room =
      dom.contentEdge(parent, 'bottom') -
      dom.contentEdge(parent, 'top') -
      dom.px(node, 'margin-top') -
      dom.px(node, 'margin-bottom');
    const isRow = dom.children[parent].every(
      (child) => dom.nodes[child].y < dom.edge(node, 'bottom') && dom.edge(child, 'bottom') > dom.nodes[node].y,
    );
    return (
      /flex|grid/.test(display) &&
      direction.startsWith('row') &&
      align === 'center' &&
      isRow &&
      room - height > LEAST_ERROR
    );
  };
  const isLoose = axis === 'y' && [before, after].some(({ node }) => dom.pathUp(node, holder).some(isCentredInRow));
  const sized = spacers.filter(({ px }) => px !== 0);
  return { spacers, parts: isLoose ? undefined : partsOf(sized, after.at - before.at) };
}

function partsOf(spacers: Spacer[], found: number): Spacer[] | undefined {
  if (spacers.some(({ place }) => place?.part.value === 'auto')) return undefined;
  const isMargin = ({ longhand, px }: Spacer): boolean => longhand.startsWith('margin') && px > 0;
  const widest = highest(spacers.filter(isMargin), (spacer) => spacer.px);
  const collapsed = spacers.filter((spacer) => !isMargin(spacer) || spacer === widest);
  const [least, most] = [collapsed, spacers].map((some) => sum(some, (spacer) => spacer.px));
  if (found < least - UNDECLARED || found > most + UNDECLARED) return undefined;
  return found - least < most - found ? collapsed : spacers;
}
