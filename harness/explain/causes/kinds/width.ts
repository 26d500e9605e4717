import { type InForce, idOf } from '../../css/cascade.js';
import { partsOf, pxOf } from '../../css/longhands.js';
import { isPainted } from '../edges.js';
import type { PageEvidence } from '../evidence.js';
import { type DetectorContext, partsInside, propertyFinding, px, setOn, values } from '../finding.js';
import { alikeNodes, type Guess, type GuessingDetector } from '../guesses.js';
import { unionOf } from '../numbers.js';

const NARROWEST = 8;
/** On each side. A box without a limit that is off by less has the wrong padding. */
const MOST_PADDING_ERROR = 32;

/** Containers and boxes that are held to the wrong width, or lack a limit. */
export const width: GuessingDetector = {
  guess(context, errorsIn) {
    const { evidence, blocks } = context;
    const { dom, cascade, frames } = evidence;
    const rewrapped = new Set(blocks.flatMap(({ node, wrapsOtherwise }) => (wrapsOtherwise ? node : [])));
    const suspects = [...dom.nodes.keys()].filter(
      (node) =>
        node > 0 &&
        !frames.has(node) &&
        errorsIn(node, 'x').length > 0 &&
        (limitsOf(evidence, node).length > 0 || autoMarginsOf(evidence, node).length === 2 || rewrapped.has(node)),
    );
    return alikeNodes(dom, suspects).map((nodes): Guess => {
      const [node] = nodes;
      const limits = limitsOf(evidence, node);
      // No edge shows where an unpainted box ends, but its content does.
      const insets = isPainted(dom, node) ? 0 : dom.nodes[node].width - dom.contentWidth(node);
      const found = dom.nodes[node].width - insets;
      const most =
        limits.length > 0 ? Infinity : found - 2 * Math.max(MOST_PADDING_ERROR, dom.px(node, 'padding-left'));
      const wraps = wrappingWidths(context, node, found)
        .filter((each) => each <= most)
        .map((each) => `${each}px`);
      const trial = (value: string): ReturnType<Guess['trial']> => {
        const outer = `${Number.parseFloat(value) + insets}px`;
        const isHeld = limits.length > 0 && limits[0].longhand !== 'max-width';
        return setOn(nodes, {
          'box-sizing': 'border-box',
          'max-width': outer,
          ...(isHeld && { width: outer, flex: 'none' }),
        });
      };
      return {
        id: `width ${node}`,
        axis: 'x',
        boxes: nodes,
        length: { start: found, least: NARROWEST, most },
        alternatives: wraps,
        trial,
        finding(value) {
          const [own, wanted] = [found, Number.parseFloat(value)].map(Math.round);
          const held =
            [limits, cascade.chain(node, 'max-width'), autoMarginsOf(evidence, node).slice(0, 1)].find(
              ({ length }) => length > 0,
            ) ?? [];
          const about = wraps.includes(value) && !evidence.original ? 'about ' : '';
          return propertyFinding(evidence, ['width', node, 'max-width'], {
            ...values(own, wanted),
            key: `width|${idOf(held[0]) ?? dom.name(node)}|${own}`,
            nodes,
            declarations: declarationsOf(evidence, node, held),
            target: { node: limits[0]?.node ?? node, longhand: limits[0]?.longhand ?? 'max-width' },
            trial: trial(value),
            say: (subjects, isPlural) =>
              `${insets > 0 ? `The content of ${subjects} is` : `${subjects} ${isPlural ? 'are' : 'is'}`} ${px(own)} wide, and should be ${about}${px(wanted)}`,
            explains: (match, owner) =>
              nodes.flatMap((each) => partsInside(dom, each, owner, match)).filter((part) => part === 'style'),
          });
        },
      };
    });
  },
};

/** The declarations that hold a node to its width. */
function limitsOf({ dom, cascade }: PageEvidence, node: number): InForce[] {
  const most = dom.style(node)['max-width'];
  const { parent, width } = dom.nodes[node];
  const binds =
    most.endsWith('px') && [width, dom.contentWidth(node)].some((each) => Math.abs(each - Number.parseFloat(most)) < 1);
  const chain = cascade.chain(node, binds ? 'max-width' : 'width');
  if (!/^(auto|100%|100vw|.*-content)$/.test(chain[0]?.part.value ?? 'auto')) return chain;
  const bases = parent >= 0 && dom.style(parent).display.includes('flex') ? ['flex-basis', 'flex'] : [];
  return bases
    .flatMap((each) => cascade.declared(node, each) ?? [])
    .filter(({ part }) => partsOf(part.value).some(({ value }) => Math.abs(pxOf(value) - width) < 1));
}

function autoMarginsOf({ cascade }: PageEvidence, node: number): InForce[] {
  const margins = ['margin-left', 'margin-right'].flatMap((longhand) => cascade.declared(node, longhand) ?? []);
  return margins.filter(({ part }) => part.value === 'auto');
}

/** Widths that give text which wraps otherwise the room of the original: a page's own, or else a little over its longest line. */
function wrappingWidths(
  { evidence: { dom, original }, blocks }: DetectorContext,
  node: number,
  found: number,
): number[] {
  const rewrapped = blocks.filter((block) => block.wrapsOtherwise && dom.holds(node, block.node));
  const [first] = rewrapped;
  if (!first || rewrapped.some((block) => dom.contentWidth(block.node) < 0.8 * found)) return [];
  const around = found - dom.contentWidth(first.node);
  if (original && first.textStyle.counterpart !== undefined)
    return [around + original.contentWidth(original.blockOf(first.textStyle.counterpart))];
  const least = around + Math.max(...rewrapped.map(({ marks }) => unionOf(marks.map(({ wanted }) => wanted)).width));
  return [...new Set([32, 16, 8, 2].map((step) => step * Math.ceil((least + 1) / step)))];
}

/** A share of its parent is as wrong as the parent, and paddings narrow the content too. */
function declarationsOf(evidence: PageEvidence, node: number, limits: InForce[]): InForce[] {
  const { dom, cascade } = evidence;
  const above = limits[0]?.part.value.includes('%') ? dom.pathUp(dom.nodes[node].parent) : [];
  const outer = above.find((each) => limitsOf(evidence, each).length > 0);
  const paddings = [node, outer ?? []]
    .flat()
    .flatMap((each) =>
      (['padding-left', 'padding-right'] as const).flatMap(
        (longhand) => (dom.px(each, longhand) > 0 && cascade.declared(each, longhand)) || [],
      ),
    );
  return [...(outer === undefined ? [] : limitsOf(evidence, outer)), ...limits, ...paddings];
}
