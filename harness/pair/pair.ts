import type { Manifest } from '../../renderers/image/manifest.js';
import type { RenderOptions, Source } from '../../renderers/renderer.js';
import type { Diagnostic } from '../model/diagnostics.js';
import { diagnosticOf, SourceFault } from '../model/errors.js';
import type { State } from '../model/states.js';
import type { Settings } from '../plan/case.js';

/** One view of one source. A page that takes any width has no view of its own. */
export interface Side {
  source: Source;
  view?: string;
  /** The file stands for this one view, and must hold no other. */
  isWhole?: boolean;
  /** Set on a page whose views are the elements that match. */
  viewSelector?: string;
  /** Set on a screenshot whose folder says how it was taken. */
  manifest?: Manifest;
  /** Set on a deck that LibreOffice draws, and on the page that is set against it. */
  deckFonts?: RenderOptions['deckFonts'];
  /** Set on a page that is set against screenshots whose folder says how their page was drawn. */
  drawnAs?: Manifest['drawnAs'];
  /** Set on a candidate that the suite's converter made from a design. */
  isConverted?: boolean;
}

/** What one view is measured from. */
export interface Pair {
  view: string;
  original: Side;
  candidate: Side;
  /** Set where neither side has a size of its own. */
  width?: number;
  auto?: boolean;
  /** The state that its pages are brought into, and the same view at rest, which that is judged against. */
  state?: State;
  rest?: Pair;
  checksOutline?: boolean;
}

export interface Fault extends Diagnostic {
  fault: 'candidate' | 'other';
}

/** A view that cannot be measured. With an empty `view`, that holds for the whole case. */
export interface Unpaired extends Fault {
  view: string;
}

/** A source's own fault, with the side on which it happened. */
export class CandidateFault extends SourceFault {
  override name = 'CandidateFault';
}

export async function blaming<T>(side: Source['side'], work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw side === 'candidate' && error instanceof SourceFault
      ? new CandidateFault(error.code, error.message, error.fields)
      : error;
  }
}

export function faultOf(error: unknown): Fault {
  return { fault: error instanceof CandidateFault ? 'candidate' : 'other', ...diagnosticOf(error) };
}

/** While fixes are tried, the candidate alone is drawn with edits. */
export type TrialSettings = Settings & { trial?: Pick<RenderOptions, 'replaced' | 'rewrites' | 'css'> };

/** Selectors are resolved on the original only, so that a candidate cannot hide itself. */
export function optionsFor(
  { source, viewSelector, deckFonts, drawnAs }: Side,
  { render, ignore, confined, trial }: TrialSettings,
): RenderOptions {
  if (source.side === 'candidate')
    return { ...render, ...drawnAs, ...trial, viewSelector, deckFonts, ...(confined && { network: 'local' }) };
  const selectors = ignore.flatMap((rule) => rule.selector ?? []);
  return { ...render, viewSelector, selectors, waitFor: undefined, project: undefined, hiddenFolders: [] };
}
