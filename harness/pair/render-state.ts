import type { Rendering } from '../../renderers/renderer.js';
import type { Diagnostic } from '../model/diagnostics.js';
import type { Settings } from '../plan/case.js';
import type { Shot } from '../score/states/index.js';
import { blaming, type Pair } from './pair.js';
import { type RenderedPair, renderPair } from './render-pair.js';
import type { OpenSources } from './sources.js';

/** What a state is judged against: one side at rest. */
export interface AtRest extends Shot, Pick<Rendering, 'loaded' | 'volatile' | 'unstable' | 'outline'> {
  isCut: boolean;
  warnings: Diagnostic[];
}

type Rests = Record<'original' | 'candidate', AtRest>;

export interface RenderedView extends RenderedPair {
  /** Of a state. */
  rest?: Rests;
}

/** In px. Where a screenshot ends before its page does, a candidate may have a state's target this much further down. */
const SPARE_HEIGHT = 400;

/** The states of one width follow each other, and share this. */
const lastRests = new WeakMap<OpenSources, { key: string; rests: Rests }>();

export async function renderView(pair: Pair, settings: Settings, sources: OpenSources): Promise<RenderedView> {
  if (!pair.rest || settings.metric !== 'content') return renderPair(pair, settings, sources);
  const key = JSON.stringify(pair.rest);
  if (lastRests.get(sources)?.key !== key) {
    const rendered = await renderPair(
      { ...pair.rest, checksOutline: settings.seeksOutline },
      settings,
      sources,
      SPARE_HEIGHT,
    );
    const rests = { original: await restOf(rendered, 'original'), candidate: await restOf(rendered, 'candidate') };
    lastRests.set(sources, { key, rests });
  }
  const rest = lastRests.get(sources)?.rests as Rests;
  const rendered = await renderPair(pair, settings, sources, SPARE_HEIGHT);
  const [original, candidate] = (['original', 'candidate'] as const).map((side) => joined(rendered[side], rest[side]));
  return { ...rendered, original, candidate, rest };
}

function restOf(rendered: RenderedPair, side: keyof Rests): Promise<AtRest> {
  const { loaded, volatile, unstable, warnings, layout, outline } = rendered[side];
  return blaming(side, async () => ({
    pixels: await rendered.pictures[side].decode(),
    layout: await layout?.(),
    isCut: rendered.isCut[side],
    loaded,
    volatile,
    unstable,
    warnings,
    outline,
  }));
}

/** A state depends on all that the page at rest does, and does not repeat its warnings. */
function joined(rendering: Rendering, rest: AtRest): Rendering {
  return {
    ...rendering,
    loaded: rendering.loaded && rest.loaded && { ...rest.loaded, ...rendering.loaded },
    volatile: rendering.volatile || rest.volatile,
    unstable: rendering.unstable || rest.unstable,
    warnings: rendering.warnings.filter(({ message }) => !rest.warnings.some((each) => each.message === message)),
  };
}
