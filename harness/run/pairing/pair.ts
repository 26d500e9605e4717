import type { Manifest } from '../../../renderers/image/manifest.js';
import type { RenderOptions, Source } from '../../../renderers/renderer.js';
import type { Settings } from '../../plan/case.js';
import { messageOf, SourceFault } from '../../support/errors.js';

/** One view of one source. A page that takes any width has no view of its own. */
export interface Side {
  source: Source;
  view?: string;
  /** The whole file stands for this one view. */
  isWhole?: boolean;
  /** Set on a page whose views are the elements that match. */
  viewSelector?: string;
  /** Set on a screenshot whose folder says how it was taken. */
  manifest?: Manifest;
}

/** What one view is measured from. */
export interface Pair {
  view: string;
  original: Side;
  candidate: Side;
  /** Set where neither side has a size of its own. */
  width?: number;
  auto?: boolean;
  warnings?: string[];
}

export interface Fault {
  fault: 'candidate' | 'other';
  message: string;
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
    throw side === 'candidate' && error instanceof SourceFault ? new CandidateFault(error.message) : error;
  }
}

export function faultOf(error: unknown): Fault {
  return { fault: error instanceof CandidateFault ? 'candidate' : 'other', message: messageOf(error) };
}

/** Selectors are resolved on the original only, so that a candidate cannot hide itself. */
export function optionsFor({ source, viewSelector }: Side, { render, ignore, confined }: Settings): RenderOptions {
  if (source.side === 'candidate') return { ...render, viewSelector, ...(confined && { network: 'local' }) };
  const selectors = ignore.flatMap((rule) => rule.selector ?? []);
  return { ...render, viewSelector, selectors, waitFor: undefined, hiddenFolders: [] };
}
