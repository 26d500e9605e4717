import type { PageAnalysis } from '../explain/causes/page.js';
import type { ViewFacts } from '../explain/causes/view.js';
import type { ViewExplanation } from '../model/causes.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics.js';
import { messageOf, ProgramCrash } from '../model/errors.js';
import type { StyleLab } from '../model/styles.js';
import type { Pair } from '../pair/pair.js';
import type { RenderedPair } from '../pair/render-pair.js';

/** Is shown the analysis of a candidate page while that is still open, also where it matches. */
export type PageObserver = (page: PageAnalysis, lab: StyleLab) => void;

/** The causes and the spacing table of a scored view. */
export async function explanationOf(
  pair: Pair,
  { original, candidate }: RenderedPair,
  facts: Omit<ViewFacts, 'styles'>,
  observe?: PageObserver,
): Promise<ViewExplanation & { warning?: Diagnostic }> {
  const { analyseView, explainView } = await import('../explain/causes/view.js');
  if (!hasWrittenCss(pair)) return explainView(facts);
  try {
    const { PROPERTIES } = await import('../explain/causes/kinds/index.js');
    const own = await candidate.styles?.(PROPERTIES, true);
    const { tryOut } = candidate;
    const styles = own && tryOut && { original: await original.styles?.(PROPERTIES, false), candidate: own, tryOut };
    const page = await analyseView({ ...facts, styles });
    if (page && candidate.lab) observe?.(page, candidate.lab);
    return explainView(facts, page);
  } catch (error) {
    // The view has its score, whatever its page does afterwards.
    if (error instanceof ProgramCrash) throw error;
    const message = `The page's styles could not be read, so its causes name no CSS. ${messageOf(error)}`;
    return { ...explainView(facts), warning: diagnostic('styles-not-read', message) };
  }
}

/** A converter works out the styles of a slide, a PDF page or a design, so there the source's own terms say more. */
export function hasWrittenCss({ original, candidate }: Pair): boolean {
  const { kind, location } = candidate.source;
  const isWorkedOut = ['slides', 'pdf', candidate.isConverted && 'figma'].includes(original.source.kind);
  return kind === 'page' && !/\.svg$/i.test(location) && !isWorkedOut;
}
