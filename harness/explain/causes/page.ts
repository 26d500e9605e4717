import type { SpacingRow } from '../../model/causes.js';
import { pageSpacing } from '../spacing.js';
import { backgroundFindings } from './backgrounds.js';
import { type Stop, stopsOf, type TextBlock, textBlocksOf } from './blocks.js';
import { columnFindings, withBreakpoints } from './columns.js';
import type { Evidence } from './evidence.js';
import type { Finding } from './finding.js';
import { gapFindings } from './gap-findings.js';
import { type Gap, measureGaps } from './gaps.js';
import { type Look, measureLooks } from './looks.js';
import { inferLineHeights } from './single-lines.js';
import { textFindings } from './text.js';
import { sizeFindings } from './widths.js';

export interface PageAnalysis {
  evidence: Evidence;
  looks: Look[];
  blocks: TextBlock[];
  stops: Stop[];
  findings: Finding[];
  spacing: SpacingRow[];
}

/** What is wrong with a candidate page, in the terms of its CSS. */
export function analysePage(evidence: Evidence): PageAnalysis {
  const { dom, pictures } = evidence;
  const looks = measureLooks(evidence);
  const blocks = textBlocksOf(evidence, looks);
  const guessed = stopsOf(evidence, blocks);
  const isInferred = !evidence.original && inferLineHeights(evidence, looks, measureGaps(evidence, guessed, 'y'));
  const stops = isInferred ? stopsOf(evidence, blocks) : guessed;
  const columns = columnFindings(evidence);
  const rearranged = new Set(columns.map(({ nodes }) => nodes[0]));
  const sizes = sizeFindings(evidence, blocks, stops, (node) => rearranged.has(node));
  // Where cells stand in other rows, what comes before one is not what it follows in the original.
  const isSound = ({ before, after }: Gap): boolean =>
    !dom
      .pathUp(before.node, after.node)
      .concat(dom.commonAncestor(before.node, after.node))
      .some((node) => rearranged.has(node)) &&
    !(
      (after.side === 'left' || after.side === 'right') &&
      dom.pathUp(after.node).some((node) => rearranged.has(node) && !dom.holds(node, before.node))
    );
  const isRightToLeft = blocks.filter(({ node }) => dom.style(node).direction === 'rtl').length * 2 > blocks.length;
  const [down, across] = (['y', isRightToLeft ? 'rtl' : 'x'] as const).map((axis) =>
    measureGaps(evidence, stops, axis).filter(isSound),
  );
  const isInWrongBox = ({ before, after }: Gap): boolean =>
    sizes.some(({ kind, nodes: [node] }) => {
      const isAlong = (kind === 'width') === (after.side === 'left' || after.side === 'right');
      const crosses = dom.holds(node, after.node) !== dom.holds(node, before.node);
      return isAlong && (crosses || (before.side === after.side && [before.node, after.node].includes(node)));
    });
  const findings = [
    ...textFindings(evidence, looks, stops),
    ...backgroundFindings(evidence, looks),
    ...columns,
    ...sizes,
    ...gapFindings(evidence, [...down, ...across], isInWrongBox),
  ];
  const width = Math.round(pictures.original.pixels.width / pictures.original.scale);
  return {
    evidence,
    looks,
    blocks,
    stops,
    findings: withBreakpoints(evidence, findings, width),
    spacing: pageSpacing(dom, stops, [...down, ...across]),
  };
}
