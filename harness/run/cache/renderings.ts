import { pictureOfPng } from '../../../renderers/picture.js';
import type { Rendering } from '../../../renderers/renderer.js';
import type { Layout, TextRun } from '../../model/layout.js';
import type { PageStyles } from '../../model/styles.js';
import type { TryOut } from '../../model/trials.js';
import { FileDigests } from './file-digests.js';
import type { CacheStore } from './store.js';

interface Stored extends Omit<Rendering, 'picture' | 'layout' | 'texts' | 'styles' | 'tryOut' | 'lab'> {
  scale: number;
  layout?: Layout;
  /** Where they were asked for, and the layout was not. */
  texts?: TextRun[];
  /** Of an original. */
  styles?: PageStyles;
}

/** Pictures of pages, so that an edit to the candidate does not have the original drawn again. */
export class RenderingCache {
  private readonly digests = new FileDigests();

  constructor(
    private readonly store: CacheStore,
    private readonly environment: string,
    /** A converter's output, which is somewhere else each time. */
    private readonly out?: string,
  ) {}

  /** `withLayout` stores the layout at once. Otherwise a later run that needs it has to draw the page again. */
  async rendering(request: unknown, live: () => Promise<Rendering>, withLayout: boolean): Promise<Rendering> {
    if (this.out && JSON.stringify(request).includes(JSON.stringify(this.out).slice(1, -1))) return live();
    const key = ['rendering', this.environment, request];
    const hit = await this.store.read<Stored>(key);
    if (hit && (await this.digests.areUnchanged(hit.value.loaded ?? {}))) {
      const { scale, layout, texts, styles, ...facts } = hit.value;
      let redrawn: Promise<Rendering> | undefined;
      const redraw = (): Promise<Rendering> => {
        redrawn ??= live().then((rendering) => this.kept(key, rendering, withLayout));
        return redrawn;
      };
      const loadStyles = async (properties: string[], withRules: boolean): Promise<PageStyles> =>
        styles ?? ((await (await redraw()).styles?.(properties, withRules)) as PageStyles);
      const loadLayout = async (): Promise<Layout> =>
        layout ?? (await (await redraw()).layout?.()) ?? { elements: [], texts: [] };
      const loadTexts = async (): Promise<TextRun[]> =>
        layout?.texts ?? texts ?? (await (await redraw()).texts?.()) ?? [];
      const tryOut: TryOut = async (name, ...question) => ((await redraw()).tryOut as TryOut)(name, ...question);
      const picture = pictureOfPng(hit.files.png, scale);
      return { ...facts, picture, layout: loadLayout, texts: loadTexts, styles: loadStyles, tryOut };
    }
    return this.kept(key, await live(), withLayout);
  }

  /** Stores a rendering, and again if its layout or texts are asked for later. */
  private async kept(key: unknown, rendering: Rendering, withLayout: boolean): Promise<Rendering> {
    const {
      picture,
      layout: loadLayout,
      texts: loadTexts,
      styles: loadStyles,
      tryOut: _tryOut,
      lab: _lab,
      ...facts
    } = rendering;
    if (!facts.loaded || facts.volatile || facts.unstable || !picture.png) return rendering;
    const files = { png: picture.png };
    let layout = withLayout ? await loadLayout?.() : undefined;
    let texts: TextRun[] | undefined;
    const styles = withLayout
      ? await loadStyles?.((await import('../../explain/causes/kinds/index.js')).PROPERTIES, false)
      : undefined;
    const write = (): Promise<void> =>
      this.store.write<Stored>(key, { value: { ...facts, scale: picture.scale, layout, texts, styles }, files });
    await write();
    if (!loadLayout) return rendering;
    const storedLayout = async (): Promise<Layout> => {
      if (layout) return layout;
      layout = await loadLayout();
      texts = undefined;
      await write();
      return layout;
    };
    const storedTexts = async (): Promise<TextRun[]> => {
      const known = layout?.texts ?? texts;
      if (known) return known;
      if (!loadTexts) return (await storedLayout()).texts;
      const found = await loadTexts();
      texts = found;
      await write();
      return found;
    };
    return { ...rendering, layout: storedLayout, texts: storedTexts, styles: styles ? async () => styles : loadStyles };
  }
}
