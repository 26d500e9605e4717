import type { SpacingRow } from '../../model/causes.js';
import { pageSpacing } from '../spacing.js';
import { type Stop, stopsOf, type TextBlock, textBlocksOf } from './blocks.js';
import { boxPairsOf } from './boxes.js';
import type { PageEvidence } from './evidence.js';
import type { CssFinding, DetectorContext } from './finding.js';
import { type Gap, measureGaps } from './gaps.js';
import { withBreakpoints } from './kinds/breakpoint.js';
import { columnFindings } from './kinds/columns.js';
import { DETECTORS, TEXT_DETECTORS } from './kinds/index.js';
import { inferLineHeights } from './kinds/line-height.js';
import { LiveLayout, type TrialLayout } from './live-layout.js';
import { alike } from './rank.js';
import { measureTextStyles, type TextStyle } from './text-styles.js';

/** Findings that are one cause, and the page as it is laid out with that alone put right. */
export interface CssCause {
  findings: CssFinding[];
  layout?: TrialLayout;
}

export interface PageAnalysis {
  evidence: PageEvidence;
  textStyles: TextStyle[];
  blocks: TextBlock[];
  findings: CssFinding[];
  causes: CssCause[];
  /** With all causes put right. */
  repaired: TrialLayout;
  spacing: SpacingRow[];
}

const MOST_TRIED_CAUSES = 40;

/** What is wrong with a candidate page, in the terms of its CSS. Each kind is looked for in what those before it leave. */
export async function analysePage(scored: PageEvidence): Promise<PageAnalysis> {
  const { dom, pictures } = scored;
  const textStyles = await measureTextStyles(scored, TEXT_DETECTORS);
  const evidence = { ...scored, words: textStyles.flatMap(({ marks }) => marks).sort((a, b) => a.word - b.word) };
  const blocks = textBlocksOf(evidence, textStyles);
  const guessed = stopsOf(evidence, blocks);
  const isInferred = !evidence.original && inferLineHeights(evidence, textStyles, measureGaps(evidence, guessed, 'y'));
  const stops = isInferred ? stopsOf(evidence, blocks) : guessed;
  const rearranged = columnFindings(evidence);
  const gaps = soundGaps(evidence, blocks, stops, new Set(rearranged.map(({ nodes }) => nodes[0])));
  const layout = new LiveLayout(evidence, blocks);
  const context: DetectorContext = {
    evidence,
    textStyles,
    blocks,
    stops,
    gaps,
    boxes: boxPairsOf(evidence),
    rearranged,
    layout,
    findings: [],
  };
  for (const kind of DETECTORS) {
    const found = await kind.find(context);
    context.findings.push(...found);
    layout.adopt(found.flatMap(({ trial }) => trial));
  }
  const width = Math.round(pictures.original.pixels.width / pictures.original.scale);
  const findings = withBreakpoints(evidence, context.findings, width);

  const groups = alike(findings.map((finding) => ({ ...finding, cost: 0 })));
  const tried = groups.filter((group) => group.some(({ trial }) => trial.length > 0)).slice(0, MOST_TRIED_CAUSES);
  const layouts = await layout.alone(tried.map((group) => group.flatMap(({ trial }) => trial)));
  const causes = groups.map((group) => ({ findings: group, layout: layouts[tried.indexOf(group)] }));
  const repaired = await layout.now();
  return { evidence, textStyles, blocks, findings, causes, repaired, spacing: pageSpacing(dom, stops, gaps) };
}

/** Where cells stand in other rows, what comes before one is not what it follows in the original. */
function soundGaps(evidence: PageEvidence, blocks: TextBlock[], stops: Stop[], rearranged: Set<number>): Gap[] {
  const { dom } = evidence;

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
  return (['y', isRightToLeft ? 'rtl' : 'x'] as const).flatMap((axis) =>
    measureGaps(evidence, stops, axis).filter(isSound),
  );
}
