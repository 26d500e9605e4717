import { SourceFault } from '../../harness/support/errors.js';
import { shown } from '../../harness/support/files.js';
import { MAX_VIEWS } from '../limits.js';
import type { Frame, Host, LoadedFiles, Rendering, RenderOptions, Source } from '../renderer.js';
import { breakpointsOf } from './breakpoints.js';
import { browserFor } from './browser.js';
import { readMediaQueries } from './in-page/media.js';
import { readSensors } from './in-page/sensors.js';
import { countMatches } from './in-page/survey.js';
import { LoadedPage, viewportOf } from './loaded-page.js';
import { Tab } from './tab.js';

/** Where a page must be loaded before any width is asked of it. */
const USUAL_WIDTH = 1280;

/** One source, with the tab that showed it last. */
export class OpenPage {
  loadedAtFault?: LoadedFiles;
  private page?: LoadedPage;

  constructor(
    private readonly source: Source,
    private readonly options: RenderOptions,
    private readonly host: Host,
  ) {}

  render(frame: Frame, view?: number): Promise<Rendering> {
    return this.inFrame(frame, (page) => page.capture(frame, view));
  }

  countViews(selector: string): Promise<number> {
    return this.inFrame(this.usualFrame, async ({ tab }) => {
      const count = await tab.run('isolated', countMatches, selector);
      if (count <= MAX_VIEWS) return count;
      const name = shown(this.source.location);
      throw new SourceFault(
        `"${selector}" matches ${count} elements of ${name}, past the limit of ${MAX_VIEWS} views. Narrow "viewSelector".`,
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

  async close(): Promise<void> {
    const { page } = this;
    this.page = undefined;
    await page?.tab.close();
  }

  private get usualFrame(): Frame {
    return { width: this.options.width ?? USUAL_WIDTH, scale: this.options.scale };
  }

  private async inFrame<T>(frame: Frame, work: (page: LoadedPage) => Promise<T>): Promise<T> {
    const { source, options, host, page: last } = this;
    const viewport = viewportOf(frame, options);
    try {
      if (last && (await last.inTime(() => last.resize(viewport)))) return await last.inTime(() => work(last));
      const browser = await browserFor(host, options.fonts, 'render');
      const [tab] = await Promise.all([Tab.open(browser, source.location, options), this.close()]);
      const page = new LoadedPage(tab, source.location, options, viewport);
      this.page = page;
      await page.inTime(() => page.load());
      return await page.inTime(() => work(page));
    } catch (error) {
      this.loadedAtFault = { ...this.page?.tab.site?.loaded };
      await this.close();
      throw error;
    }
  }
}
