import { type InForce, idOf } from '../css/cascade.js';
import type { Dom } from '../css/dom.js';
import { partsOf, pxOf } from '../css/longhands.js';
import type { Stop, TextBlock } from './blocks.js';
import type { Evidence } from './evidence.js';
import { type Finding, px, values } from './finding.js';
import { groupBy, highest, unionOf } from './numbers.js';

/** A place whose error follows from the widths of the boxes around it. */
interface Upright {
  node: number;
  at: number;
  error: number;
}

const LEAST_WIDTH_ERROR = 3;
/** How far inside a container's edge content may stand, and still show where that edge is. */
const NEAR_EDGE = 48;
const MOST_PADDING_ERROR = 32;

/** Containers and boxes of the wrong width or height. The outermost wrong one explains those inside it. */
export function sizeFindings(
  evidence: Evidence,
  blocks: TextBlock[],
  stops: Stop[],
  isRearranged: (node: number) => boolean,
): Finding[] {
  const { dom } = evidence;
  const findings: Finding[] = [];
  const visit = (node: number, around: Upright[]): void => {
    const inside = around.filter((each) => dom.holds(node, each.node));
    if (inside.length === 0 && !blocks.some((block) => dom.holds(node, block.node))) return;
    const limits = limitsOf(evidence, node);
    const finding =
      limits.length > 0
        ? (containerFinding(evidence, node, inside, limits) ?? wrapFinding(evidence, node, blocks, limits))
        : unlimitedFinding(evidence, node, inside);
    if (finding) findings.push(finding);
    if (isRearranged(node)) return;
    // A box with a fixed width has its own error inside a wrong container too.
    const next = finding ? inside.filter((each) => each.node !== node && isFixed(evidence, each.node)) : inside;
    if (!finding || next.length > 0) for (const child of dom.children[node]) visit(child, next);
  };
  const uprights = uprightsOf(evidence, blocks, stops).filter(
    ({ node }) => !dom.pathUp(dom.nodes[node].parent).some(isRearranged),
  );
  if (dom.nodes.length > 0) visit(0, uprights);
  return [...findings, ...heightFindings(evidence, stops)];
}

function uprightsOf({ dom, original }: Evidence, blocks: TextBlock[], stops: Stop[]): Upright[] {
  const upright = stops.filter(({ side }) => side === 'left' || side === 'right');
  const ofBlocks = groupBy(upright, ({ block }) => block);
  const ofText = blocks.flatMap((block): Upright[] => {
    const { node, marks, isOneLine } = block;
    const twin = marks.find((mark) => mark.twin !== undefined)?.twin;
    if (original && twin !== undefined && !isOneLine) {
      const other = original.blockOf(original.page.words[twin].node);
      return (['left', 'right'] as const).map((side) => {
        const at = dom.contentEdge(node, side);
        return { node, at, error: at - original.contentEdge(other, side) };
      });
    }
    const [start, end] = ofBlocks.get(block) ?? [];
    const align = dom.style(node)['text-align'];
    if (!align.includes('center')) return [/right|end/.test(align) ? (end ?? start) : start].filter(Boolean);
    return start && end ? [{ node, at: (start.at + end.at) / 2, error: (start.error + end.error) / 2 }] : [];
  });
  return [...(ofBlocks.get(undefined) ?? []), ...ofText];
}

/** The declarations that hold a node to its width. */
function limitsOf({ dom, cascade }: Evidence, node: number): InForce[] {
  const most = dom.style(node)['max-width'];
  const widths = [dom.nodes[node].width, dom.contentEdge(node, 'right') - dom.contentEdge(node, 'left')];
  const binds = most.endsWith('px') && widths.some((width) => Math.abs(width - Number.parseFloat(most)) < 1);
  const chain = cascade.chain(node, binds ? 'max-width' : 'width');
  if (!/^(auto|100%|100vw|.*-content)$/.test(chain[0]?.part.value ?? 'auto')) return chain;
  const { parent, width } = dom.nodes[node];
  const layout = parent < 0 ? '' : dom.style(parent).display;
  const tracks = layout.includes('grid') ? [cascade.declared(parent, 'grid-template-columns')] : [];
  const bases = layout.includes('flex') ? ['flex-basis', 'flex'].map((each) => cascade.declared(node, each)) : [];
  const setsWidth = ({ part }: InForce): boolean =>
    partsOf(part.value).some(({ value }) => Math.abs(pxOf(value) - width) < 1);
  return [...tracks, ...bases].filter((place) => place !== undefined).filter(setsWidth);
}

function isFixed(evidence: Evidence, node: number): boolean {
  return /^[\d.]+(px|r?em)$/.test(limitsOf(evidence, node)[0]?.part.value ?? '');
}

function containerFinding(evidence: Evidence, node: number, inside: Upright[], limits: InForce[]): Finding | undefined {
  const { dom } = evidence;
  const own = inside.filter(
    (each) => each.node === node && [dom.edge(node, 'left'), dom.edge(node, 'right')].includes(each.at),
  );
  // No edge shows where a box meets the side of the page.
  const atSide = (['left', 'right'] as const).find((side) => Math.abs(dom.edge(node, side) - dom.edge(0, side)) < 1);
  if (own.length === 1 && atSide && own[0].at !== dom.edge(node, atSide))
    own.push({ node, at: dom.edge(node, atSide), error: 0 });
  const isSeen = own.length >= 2;
  const [left, right] = (['left', 'right'] as const).map((side) =>
    isSeen ? dom.edge(node, side) : dom.contentEdge(node, side),
  );
  const near = Math.min(NEAR_EDGE, (right - left) / 5);
  const points = isSeen ? own : inside;
  const first = highest(points, ({ at }) => -at);
  const last = highest(points, ({ at }) => at);
  if (!first || !last) return undefined;
  const [atLeft, atRight] = [first.at - left <= near, right - last.at <= near];
  const isCentred =
    autoMarginsOf(evidence, node).length === 2 ||
    (dom.px(node, 'margin-left') > 0 && Math.abs(dom.px(node, 'margin-left') - dom.px(node, 'margin-right')) < 1);
  if (!(atLeft && atRight) && !(isCentred && (atLeft || atRight))) return undefined;
  const errors = [atLeft ? first.error : -last.error, atRight ? last.error : -first.error];
  const error = errors[1] - errors[0];
  const fits = (point: Upright): boolean =>
    Math.abs(point.error - errors[0] - (error * (point.at - left)) / (right - left)) <= 2 + Math.abs(error) / 6;
  if (Math.abs(error) < LEAST_WIDTH_ERROR || points.filter(fits).length < 0.6 * points.length) return undefined;
  const [found, wanted] = [Math.round(right - left), Math.round(right - left - error)];
  const hasPadding = !isSeen && right - left < dom.nodes[node].width - 1;
  return {
    ...widthFinding(evidence, node, limits, found),
    ...values(found, wanted),
    say: (subjects, isPlural) =>
      `${hasPadding ? `The content of ${subjects} is` : `${subjects} ${isPlural ? 'are' : 'is'}`} ${px(found)} wide, and should be ${px(wanted)}`,
  };
}

/** A centred container that fills the page, where the original's is far narrower, lacks a limit and not padding. */
function unlimitedFinding(evidence: Evidence, node: number, inside: Upright[]): Finding | undefined {
  const { dom, cascade } = evidence;
  const margins = autoMarginsOf(evidence, node);
  if (margins.length < 2) return undefined;
  const limits = cascade.chain(node, 'max-width');
  const finding = containerFinding(evidence, node, inside, limits.length > 0 ? limits : margins.slice(0, 1));
  const [found, wanted] = [finding?.found, finding?.wanted].map((value) => Number.parseFloat(value ?? ''));
  const isFarWider = (found - wanted) / 2 > Math.max(MOST_PADDING_ERROR, dom.px(node, 'padding-left'));
  return finding && isFarWider ? { ...finding, target: { node, longhand: 'max-width' } } : undefined;
}

function autoMarginsOf({ cascade }: Evidence, node: number): InForce[] {
  const margins = ['margin-left', 'margin-right'].flatMap((longhand) => cascade.declared(node, longhand) ?? []);
  return margins.filter(({ part }) => part.value === 'auto');
}

/** Where no edge shows, the longest lines of a screenshot tell roughly how much room its text has. */
function wrapFinding(evidence: Evidence, node: number, blocks: TextBlock[], limits: InForce[]): Finding | undefined {
  const { dom } = evidence;
  const isNearest = (block: TextBlock): boolean =>
    dom.holds(node, block.node) && dom.pathUp(block.node, node).every((each) => limitsOf(evidence, each).length === 0);
  const long = blocks.filter((block) => !block.isOneLine && isNearest(block));
  const rewrapped = long.filter(
    ({ wrapsOtherwise, look }) =>
      wrapsOtherwise && !(look.size || look.weight || look.spacing || look.isOtherFace || look.family),
  );
  if (rewrapped.length === 0 || rewrapped.length * 3 < long.length) return undefined;
  const [found, wanted] = (['found', 'wanted'] as const).map((side) =>
    Math.round(Math.max(...rewrapped.map(({ marks }) => unionOf(marks.map((mark) => mark[side])).width))),
  );
  if (Math.abs(found - wanted) < LEAST_WIDTH_ERROR) return undefined;
  return {
    ...widthFinding(evidence, node, limits, found),
    ...values(found, wanted),
    say: (subjects) =>
      `The text in ${subjects} wraps otherwise: its lines are up to ${px(found)} long, and should be up to ${px(wanted)}`,
  };
}

function widthFinding(evidence: Evidence, node: number, limits: InForce[], found: number): Omit<Finding, 'say'> {
  const { dom, cascade } = evidence;
  const { parent, y, height } = dom.nodes[node];
  const isBeside = (other: number): boolean =>
    other !== node && dom.nodes[other].y < y + height && y < dom.edge(other, 'bottom');
  // What stands beside it gives way to it.
  const scope =
    parent >= 0 && /flex|grid/.test(dom.style(parent).display) && dom.children[parent].some(isBeside) ? parent : node;
  // A share of its parent is as wrong as the parent.
  const above = limits[0].part.value.includes('%') ? dom.pathUp(dom.nodes[node].parent) : [];
  const outer = above.find((each) => limitsOf(evidence, each).length > 0);
  const paddings = [node, outer ?? []]
    .flat()
    .flatMap((each) =>
      (['padding-left', 'padding-right'] as const).flatMap(
        (longhand) => (dom.px(each, longhand) > 0 && cascade.declared(each, longhand)) || [],
      ),
    );
  return {
    kind: 'width',
    key: `width|${idOf(limits[0])}|${found}`,
    subject: dom.name(node),
    declarations: [...(outer === undefined ? [] : limitsOf(evidence, outer)), ...limits, ...paddings],
    nodes: [node],
    target: { node: limits[0].node, longhand: limits[0].longhand },
    explains: (match, owner) => partsInside(dom, scope, owner, match.candidate?.kind === 'word'),
    pushes: [{ y: dom.nodes[node].y, by: growthInside(evidence, node) }],
  };
}

export function partsInside(dom: Dom, node: number, owner: number, isWord: boolean): ('style' | 'position')[] {
  if (!dom.holds(node, owner)) return [];
  return isWord ? ['position'] : ['style', 'position'];
}

/** How much taller a node's text and pictures come out than the original's. Gaps between them have their own causes. */
export function growthInside({ dom, words, edges }: Evidence, node: number): number {
  const errorAt = ({ found, wanted }: (typeof words)[number]): number => found.y - wanted.y;
  const texts = groupBy(
    words.filter((mark) => dom.holds(node, mark.node)),
    (mark) => mark.node,
  );
  const pictures = groupBy(
    edges.filter((edge) => dom.holds(node, edge.node) && dom.children[edge.node].length === 0 && !texts.has(edge.node)),
    (edge) => edge.node,
  );
  const growths = [
    ...[...texts.values()].map((marks) => errorAt(marks[marks.length - 1]) - errorAt(marks[0])),
    ...[...pictures.values()].map((sides) => {
      const [top, bottom] = ['top', 'bottom'].map((side) => sides.find((edge) => edge.side === side));
      return top && bottom ? bottom.error - top.error : 0;
    }),
  ];
  return growths.reduce((total, growth) => total + growth, 0);
}

function heightFindings({ dom, cascade }: Evidence, stops: Stop[]): Finding[] {
  const level = stops.filter(({ block, side }) => !block && (side === 'top' || side === 'bottom'));
  return [...groupBy(level, ({ node }) => node)].flatMap(([node, [top, bottom]]): Finding | [] => {
    const error = bottom ? bottom.error - top.error : 0;
    const declarations = Math.abs(error) < LEAST_WIDTH_ERROR ? [] : cascade.chain(node, 'height');
    if (!/^[\d.]+(px|r?em|vh)$/.test(declarations.at(-1)?.part.value ?? '')) return [];
    const found = Math.round(dom.nodes[node].height);
    return {
      kind: 'height',
      key: `height|${idOf(declarations[0])}|${found}`,
      ...values(found, found - error),
      subject: dom.name(node),
      declarations,
      nodes: [node],
      pushes: [{ y: top.at, by: error }],
      say: (subjects, isPlural) =>
        `${subjects} ${isPlural ? 'are' : 'is'} ${px(found)} high, and should be ${px(found - error)}`,
      explains: (match, owner) => partsInside(dom, node, owner, match.candidate?.kind === 'word'),
    };
  });
}
