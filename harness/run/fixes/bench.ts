import type { Host, Rendering } from '../../../renderers/renderer.js';
import type { PageAnalysis } from '../../explain/causes/page.js';
import type { EditedFiles } from '../../explain/fixes/edited-files.js';
import type { Budget } from '../../explain/fixes/search.js';
import { SourceFault } from '../../model/errors.js';
import type { Measurement } from '../../model/results.js';
import type { StyleLab } from '../../model/styles.js';
import type { Pair } from '../../pair/pair.js';
import { OpenSources, type RenderingStore } from '../../pair/sources.js';
import type { Settings } from '../../plan/case.js';
import { measureView, type ViewOutcome } from '../measure-view.js';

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
export class Bench implements Budget {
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
    private readonly host: Host,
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

  /** With `keepsOpen`, each view's page stays loaded until the next call. No view is drawn after one that it `stopsAt`. */
  async retake(
    views: FixableView[],
    files: EditedFiles,
    { keepsOpen, stopsAt }: { keepsOpen?: boolean; stopsAt?(retake: Retake): boolean } = {},
  ): Promise<Retake[]> {
    await this.close();
    const trial = await files.trial();
    const retakes: Retake[] = [];
    for (const [index, view] of views.entries()) {
      this.signal.throwIfAborted();
      const settings = { ...view.settings, trial };
      if (!keepsOpen && view.settings !== views[index - 1]?.settings) await this.close();
      if (keepsOpen || this.open.length === 0) this.open.push(new OpenSources(settings, this.host, this.store));
      const retake: Retake = { view, score: Infinity };
      this.renders++;
      try {
        const sources = this.open[this.open.length - 1];
        const { found } = await measureView(view.pair, settings, sources, (page, lab) =>
          Object.assign(retake, { page, lab }),
        );
        Object.assign(retake, { found, score: found.score });
      } catch (error) {
        if (!(error instanceof SourceFault)) throw error;
      }
      retakes.push(retake);
      if (stopsAt?.(retake)) break;
    }
    return retakes;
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
  const [layout, styles] = [await rendering.layout?.(), await rendering.styles?.(false)];
  const texts = layout && (async () => layout.texts);
  return { ...rendering, layout: layout && (async () => layout), texts, styles: styles && (async () => styles) };
}
