import { SourceFault } from '../../harness/model/errors.js';
import { shown } from '../../harness/system/files.js';
import { MAX_VIEWS } from '../limits.js';
import type { Frame, Host, LoadedFiles, PageSource, Rendering, RenderOptions, Source } from '../renderer.js';
import { breakpointsOf } from './breakpoints.js';
import { viewportOf } from './emulation.js';
import { readMediaQueries } from './in-page/media.js';
import { countMatches, readPageState } from './in-page/page-state.js';
import { readSensors } from './in-page/sensors.js';
import { PageLoader } from './load.js';
import type { LoadedPage } from './loaded-page.js';
import { layoutWidthOf, onScreen, zoomedOut } from './phone.js';

/** Where a page must be loaded before any width is asked of it. */
const USUAL_WIDTH = 1280;

/** One source, with the tab that showed it last. */
export class OpenPage implements PageSource {
  private servedAtFault?: LoadedFiles;
  private readonly loader: PageLoader;
  private viewportTag?: Promise<string | undefined>;

  constructor(
    private readonly source: Source,
    private readonly options: RenderOptions,
    host: Host,
  ) {
    this.loader = new PageLoader(source, options, host);
  }

  async render(asked: Frame, view?: number): Promise<Rendering> {
    const { extent, device, viewportHeight } = this.options;
    const frame = { ...asked, extent: asked.extent ?? (asked.height === undefined ? extent : undefined) };
    const zoom = device === 'phone' ? await this.zoomOnPhone(frame) : 1;
    if (zoom === 1) return this.inFrame(frame, (page) => page.capture(frame, view));
    const wide = zoomedOut(frame, zoom, viewportHeight);
    return onScreen(await this.inFrame(wide, (page) => page.capture(wide, view)), zoom, frame.scale);
  }

  private async zoomOnPhone(frame: Frame): Promise<number> {
    this.viewportTag ??= this.inFrame(
      { ...frame, state: undefined },
      async ({ tab }) => (await tab.run('isolated', readPageState)).viewportTag,
    );
    const tag = await this.viewportTag;
    return tag === undefined ? 1 : frame.width / layoutWidthOf(tag, frame.width);
  }

  countViews(selector: string): Promise<number> {
    return this.inFrame(this.usualFrame, async ({ tab }) => {
      const count = await tab.run('isolated', countMatches, selector);
      if (count <= MAX_VIEWS) return count;
      const name = shown(this.source.location);
      throw new SourceFault(
        'limit-exceeded',
        `"${selector}" matches ${count} elements of ${name}, past the limit of ${MAX_VIEWS} views. Narrow "viewSelector".`,
        { selector, count, path: name, limit: MAX_VIEWS },
      );
    });
  }

  /** Always of a fresh load at one width, since scripts may ask other questions at others. */
  async breakpoints(): Promise<number[]> {
    await this.close();
    return this.inFrame(this.usualFrame, async ({ tab }) => {
      const [{ medias }, written, { mediaQueries }] = await Promise.all([
        tab.session.send('CSS.getMediaQueries'),
        tab.run('isolated', readMediaQueries),
        tab.run('page', readSensors),
      ]);
      const queries = [...medias.map(({ text }) => text), ...written, ...mediaQueries];
      return [...new Set(queries.flatMap(breakpointsOf))].sort((a, b) => a - b);
    });
  }

  async loadedAtFault(): Promise<LoadedFiles | undefined> {
    return this.servedAtFault;
  }

  close(): Promise<void> {
    return this.loader.close();
  }

  private get usualFrame(): Frame {
    return { width: this.options.width ?? USUAL_WIDTH, scale: this.options.scale };
  }

  private async inFrame<T>(frame: Frame, work: (page: LoadedPage) => Promise<T>): Promise<T> {
    const { loader } = this;
    const last = loader.page;
    const viewport = viewportOf(frame, this.options);
    try {
      const isReused = last && (await last.inTime(() => last.reuse(viewport, frame.state)));
      const page = isReused ? last : await loader.load(viewport);
      return await page.inTime(() => page.enter(frame).then(() => work(page)));
    } catch (error) {
      this.servedAtFault = { ...loader.page?.tab.site?.loaded };
      await this.close();
      throw error;
    }
  }
}
