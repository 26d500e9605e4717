import type { Host, RenderOptions, Source } from '../renderer.js';
import { browserFor } from './browser.js';
import type { Viewport } from './emulation.js';
import { LoadedPage } from './loaded-page.js';
import { Tab } from './tab.js';

/** Loads one source, at one size after another, and keeps what the first load has found out about it. */
export class PageLoader {
  /** The last that was opened, even if it did not load. */
  page?: LoadedPage;
  /** How far the page's clock has to run, in ms. */
  private clockSpan?: number;

  constructor(
    private readonly source: Source,
    private readonly options: RenderOptions,
    private readonly host: Host,
    private readonly keepsBodies = false,
  ) {}

  async load(viewport: Viewport): Promise<LoadedPage> {
    const { source, host } = this;
    const options = { ...this.options, colorScheme: viewport.colorScheme };
    const browser = await browserFor(host, options.fonts);
    const [tab] = await Promise.all([Tab.open(browser, source.location, options), this.close()]);
    const page = new LoadedPage(tab, source.location, options, viewport);
    this.page = page;
    const foundSpan = await page.inTime(() => page.load(this.clockSpan, this.keepsBodies));
    if (foundSpan === undefined) return page;
    this.clockSpan = foundSpan;
    return this.load(viewport);
  }

  async close(): Promise<void> {
    const { page } = this;
    this.page = undefined;
    await page?.tab.close();
  }
}
