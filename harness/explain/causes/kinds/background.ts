import { distance, hexOf, parseColour, type Rgb } from '../../../model/colours.js';
import type { Piece } from '../../../model/matches.js';
import type { Dom } from '../../css/dom.js';
import type { PageEvidence } from '../evidence.js';
import { type CssFinding, type Detector, type DetectorContext, propertyFinding } from '../finding.js';
import { groupBy, highest } from '../numbers.js';
import type { TextStyle } from '../text-styles.js';
import { SAME_COLOUR } from './colour.js';
import { hasWrongOpacity } from './opacity.js';

const GRID = [0.1, 0.3, 0.5, 0.7, 0.9];
/** A thinner patch of ground is the edge of something that has moved. */
const LEAST_PATCH = 24;

/** Boxes with the wrong fill. */
export const background: Detector = { find: backgroundFindings };

function backgroundFindings(context: DetectorContext): CssFinding[] {
  const { evidence, textStyles, findings } = context;
  const { dom } = evidence;
  const wantedFills = new Map([
    ...fillsOfPatches(evidence),
    ...fillsBehindText(dom, textStyles),
    ...fillsWithinEdges(evidence),
  ]);
  return [...wantedFills].flatMap(([node, wanted]): CssFinding | [] => {
    const found = fillOf(dom, node) as Rgb;
    const isNamed =
      hasWrongOpacity(context, node) || findings.some(({ kind, nodes }) => kind === 'gradient' && nodes[0] === node);
    if (distance(found, wanted) <= SAME_COLOUR || isNamed) return [];
    return propertyFinding(evidence, ['background', node, 'background-color'], {
      found: hexOf(found),
      wanted: hexOf(wanted),
      say: (subjects) => `The background of ${subjects} is ${hexOf(found)}, and should be ${hexOf(wanted)}`,
      explains: ({ original, candidate }, owner) => {
        const has = (piece: Piece | undefined, fill: Rgb): boolean => {
          const colour = piece?.kind === 'ground' ? parseColour(piece.colour)?.rgb : undefined;
          return colour !== undefined && distance(colour, fill) <= SAME_COLOUR;
        };
        const isFill = has(candidate, found) || (has(original, wanted) && dom.holds(owner, node));
        return isFill || painterOf(dom, owner) === node ? ['style'] : [];
      },
    });
  });
}

function fillOf(dom: Dom, node: number): Rgb | undefined {
  const fill = parseColour(dom.style(node)['background-color']);
  return fill?.alpha === 1 && dom.style(node)['background-image'] === 'none' ? fill.rgb : undefined;
}

/** The node whose plain fill shows behind this one. */
function painterOf(dom: Dom, node: number): number | undefined {
  const painter = dom.pathUp(node).find((each) => fillOf(dom, each) || dom.style(each)['background-image'] !== 'none');
  return painter !== undefined && fillOf(dom, painter) ? painter : undefined;
}

function commonest(colours: Rgb[], least: number): Rgb | undefined {
  const countOf = (colour: Rgb): number => colours.filter((other) => distance(other, colour) <= 1).length;
  const colour = highest(colours, countOf);
  return colour && countOf(colour) >= least ? colour : undefined;
}

/** Where a box's top or bottom is known in the original, its fill is read there, right or wrong. */
function fillsWithinEdges({ dom, edges, pictures }: PageEvidence): [number, Rgb][] {
  return [...groupBy(edges, ({ node }) => node)].flatMap(([node, sides]): [number, Rgb][] => {
    const found = fillOf(dom, node);
    if (!found) return [];
    const { x, y, width, height } = dom.nodes[node];
    const [left, right] = ['left', 'right'].map((name) => sides.find(({ side }) => side === name)?.error ?? 0);
    const colours = sides.flatMap(({ side, error }) => {
      if (side === 'left' || side === 'right') return [];
      const rows = [2.5, 4.5]
        .filter((depth) => depth < height)
        .map((depth) => (side === 'top' ? y + depth : y + height - depth));
      return rows.flatMap((row) =>
        GRID.flatMap((share): Rgb[] => {
          const own = pictures.candidate.at(x + share * width, row);
          const other = pictures.original.at(x + share * width - left - share * (right - left), row - error);
          return own && other && distance(own, found) <= 1 ? [other] : [];
        }),
      );
    });
    const wanted = commonest(colours, Math.max(3, 0.7 * colours.length));
    return wanted ? [[node, wanted]] : [];
  });
}

/** Where most of a box's text has the right ground, it is an inner box that lacks a fill. */
function fillsBehindText(dom: Dom, textStyles: TextStyle[]): [number, Rgb][] {
  const texts = textStyles.flatMap(({ nodes, ground }) =>
    nodes.map((node) => ({ painter: painterOf(dom, node), ground })),
  );
  return [...groupBy(texts, ({ painter }) => painter)].flatMap(([painter, inside]): [number, Rgb][] => {
    if (painter === undefined) return [];
    const found = fillOf(dom, painter) as Rgb;
    const colours = inside.map(({ ground }) =>
      ground && distance(ground.found, found) <= SAME_COLOUR ? ground.wanted : found,
    );
    return [[painter, commonest(colours, 0.6 * colours.length) ?? found]];
  });
}

function fillsOfPatches({ dom, owners }: PageEvidence): [number, Rgb][] {
  return [...owners].flatMap(([{ original, candidate }, owner]): [number, Rgb][] => {
    if (candidate?.kind !== 'ground' || Math.min(candidate.width, candidate.height) < LEAST_PATCH) return [];
    const [found, wanted] = [candidate, original].map((piece) => parseColour(piece?.colour)?.rgb);
    const painter = painterOf(dom, owner);
    if (painter === undefined || !found || !wanted || distance(fillOf(dom, painter) as Rgb, found) > SAME_COLOUR)
      return [];
    const { width, height } = dom.nodes[painter];
    return candidate.width * candidate.height * 2 > width * height ? [[painter, wanted]] : [];
  });
}
