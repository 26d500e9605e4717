import type { Host, Rendering } from '../../../renderers/renderer.js';
import { PROPERTIES } from '../../explain/causes/kinds/index.js';
import { groupBy } from '../../explain/causes/numbers.js';
import type { PageAnalysis } from '../../explain/causes/page.js';
import type { EditedFiles } from '../../explain/fixes/edited-files.js';
import type { TrialBudget } from '../../explain/fixes/search.js';
import { SourceFault } from '../../model/errors.js';
import type { Measurement } from '../../model/results.js';
import type { PageStyles, StyleLab } from '../../model/styles.js';
import { withPixels } from '../../pair/decode.js';
import type { Pair, TrialSettings } from '../../pair/pair.js';
import { renderView } from '../../pair/render-state.js';
import { OpenSources, type RenderingStore } from '../../pair/sources.js';
import type { Settings } from '../../plan/case.js';
import { measureView, scoreRendered, type ViewOutcome } from '../measure-view.js';

/** A view of a page that fixes may change. */
export interface FixableView {
  pair: Pair;
  settings: Settings;
  /** Without any fix. */
  measurement: Measurement;
}

/** A view, measured with edits. */
export interface Retake {
  view: FixableView;
  /** Infinite where the edits broke the page. */
  score: number;
  styles?: PageStyles;
  /** These are absent from a view that was only scored. */
  found?: ViewOutcome['found'];
  page?: PageAnalysis;
  lab?: StyleLab;
}

const MAX_TRIALS = 6000;
const MAX_RENDERS = 200;
const MAX_SECONDS = 240;
/** What has been found by then may take this much longer to check. */
const OVERTIME = 1.5;

/** Measures views again with edited files, and keeps count of what the search costs. */
export class Bench implements TrialBudget {
  trials = 0;
  renders = 0;
  exhausted = false;
  private readonly started = performance.now();
  private open: OpenSources[] = [];
  private readonly originals = new Map<string, Promise<Rendering>>();
  /** An original is drawn once. A candidate never comes from a cache, which knows it by its files on disk. */
  private readonly store: RenderingStore = {
    rendering: (request, live, isOriginal) => {
      if (!isOriginal) return live();
      const key = JSON.stringify(request);
      if (!this.originals.has(key)) this.originals.set(key, live().then(detached));
      return this.originals.get(key) as Promise<Rendering>;
    },
  };

  constructor(
    readonly host: Host,
    private readonly signal: AbortSignal,
  ) {}

  get seconds(): number {
    return (performance.now() - this.started) / 1000;
  }

  isSpent({ forChecks = false } = {}): boolean {
    this.signal.throwIfAborted();
    const used = Math.max(this.renders / MAX_RENDERS, this.seconds / MAX_SECONDS);
    this.exhausted ||= this.trials >= MAX_TRIALS || used >= 1;
    return forChecks ? used >= OVERTIME : this.exhausted;
  }

  /** Scores and explains each view. With `keepsOpen`, their pages stay loaded until the next call. */
  async retake(views: FixableView[], files: EditedFiles, { keepsOpen = false } = {}): Promise<Retake[]> {
    const trial = await files.trial();
    const retakes: Retake[] = [];
    for (const [index, view] of views.entries()) {
      if (index === 0 || !keepsOpen) await this.close();
      const settings = { ...view.settings, trial };
      const sources = new OpenSources(settings, this.host, this.store);
      this.open.push(sources);
      retakes.push(
        await this.drawn(view, async () => {
          let seen: Partial<Retake> = {};
          const { found } = await measureView(view.pair, settings, sources, (page, lab) => {
            seen = { page, lab, styles: page.evidence.dom.page };
          });
          return { ...seen, found, score: found.score as number };
        }),
      );
    }
    return retakes;
  }

  /** Only scores them, which is much quicker, and leaves the open pages alone. No view is drawn after one that it `stopsAt`. */
  async score(
    views: FixableView[],
    trial: TrialSettings['trial'],
    stopsAt?: (retake: Retake) => boolean,
  ): Promise<Retake[]> {
    const retakes: Retake[] = [];
    for (const [own, alike] of groupBy(views, ({ settings }) => settings)) {
      const settings = { ...own, trial };
      const sources = new OpenSources(settings, this.host, this.store);
      try {
        for (const view of alike) {
          const retake = await this.drawn(view, async () => {
            const rendered = await renderView(view.pair, settings, sources);
            const { original, candidate } = rendered.pictures;
            const { score } = await withPixels(original, candidate, (...pixels) =>
              scoreRendered(view.pair, settings, rendered, pixels),
            );
            return { score: score.score, styles: await rendered.candidate.styles?.(PROPERTIES, true) };
          });
          retakes.push(retake);
          if (stopsAt?.(retake)) return retakes;
        }
      } finally {
        await sources.close();
      }
    }
    return retakes;
  }

  private async drawn(view: FixableView, draw: () => Promise<Omit<Retake, 'view'>>): Promise<Retake> {
    this.signal.throwIfAborted();
    this.renders++;
    try {
      return { view, ...(await draw()) };
    } catch (error) {
      if (!(error instanceof SourceFault)) throw error;
      return { view, score: Infinity };
    }
  }

  forgetOriginals(): void {
    this.originals.clear();
  }

  async close(): Promise<void> {
    await Promise.all(this.open.splice(0).map((sources) => sources.close()));
  }
}

/** Valid after its page has closed. */
async function detached(rendering: Rendering): Promise<Rendering> {
  const [layout, styles] = [await rendering.layout?.(), await rendering.styles?.(PROPERTIES, false)];
  const texts = layout && (async () => layout.texts);
  return { ...rendering, layout: layout && (async () => layout), texts, styles: styles && (async () => styles) };
}
