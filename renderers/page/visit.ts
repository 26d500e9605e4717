import type { Page, Response } from 'playwright-core';
import { messageOf } from '../../harness/support/errors.js';
import type { Frame, Host, LoadedFiles, Picture, RenderOptions, Source } from '../renderer.js';
import { type Browser, browserFor } from './browser.js';
import { checkSource } from './index.js';
import { LoadedPage, viewportOf } from './loaded-page.js';
import { releaseClock } from './still/clock.js';
import { Tab } from './tab.js';

export { SITE_ORIGIN } from './site.js';

export interface Visit {
  /** Loaded and stilled. Timers that it sets from now on run in real time. For another size, visit again. */
  page: Page;
  /** The page as it is now, stilled again, and exactly as wide as the frame. */
  screenshot(): Promise<Picture>;
  /** The local files that it has been served so far. Empty for a URL. */
  loaded(): LoadedFiles;
  /** The folder that `SITE_ORIGIN` stands for. Undefined for a URL. */
  root?: string;
  /** The bytes of a stylesheet, script, font or picture that the page has loaded. */
  read(url: string): Promise<Buffer | undefined>;
}

/** Lends Playwright's handle on a page that was loaded as it is for a score, and with the same faults. */
export async function visitPage<T>(
  source: Source,
  options: RenderOptions,
  host: Host,
  frame: Frame,
  work: (visit: Visit) => Promise<T>,
): Promise<T> {
  await checkSource(source.location);
  // Playwright takes hold of every tab in a browser, so visits have one of their own.
  const [browser, { chromium }] = await Promise.all([
    browserFor(host, options.fonts, 'visit'),
    import('playwright-core'),
  ]);
  const tab = await Tab.open(browser, source.location, options);
  try {
    const loaded = new LoadedPage(tab, source.location, options, viewportOf(frame, options));
    const page = await handleOf(tab, await connection(browser, host, chromium));
    page.setDefaultTimeout(options.timeout * 1000);
    // The tab answers them.
    page.on('dialog', () => {});
    // The page lets go of a font's bytes once it has decoded them.
    const fonts = new Map<string, Response>();
    page.on('response', (response) => {
      const request = response.request();
      if (request.resourceType() !== 'font') return;
      for (const url of [response.url(), request.redirectedFrom()?.url()]) if (url) fonts.set(url, response);
    });
    await loaded.inTime(async () => {
      await loaded.load();
      await loaded.checkAssets();
      await tab.runInFrames('page', releaseClock);
      await caughtUp(page, tab);
    });
    const screenshot = async (): Promise<Picture> => {
      await loaded.rest();
      return loaded.pictureWithin(frame);
    };
    return await work({
      page,
      screenshot: () => loaded.inTime(screenshot),
      loaded: () => ({ ...tab.site?.loaded }),
      root: tab.site?.root,
      read: async (url) =>
        (await fonts
          .get(url)
          ?.body()
          .catch(() => undefined)) ?? readResource(tab, url),
    });
  } catch (error) {
    // Playwright words a crash as any other failure.
    throw tab.session.ended.aborted ? tab.session.ended.reason : error;
  } finally {
    await tab.close();
  }
}

type Playwright = typeof import('playwright-core');
type Connection = Awaited<ReturnType<Playwright['chromium']['connectOverCDP']>>;

function connection(browser: Browser, host: Host, chromium: Playwright['chromium']): Promise<Connection> {
  return host.keep(
    `playwright ${browser.endpoint}`,
    async () => chromium.connectOverCDP(browser.endpoint, { noDefaults: true, timeout: 0 }),
    (connected) => connected.close(),
  );
}

async function handleOf(tab: Tab, connected: Connection): Promise<Page> {
  const [context] = connected.contexts();
  const mark = `about:blank#${tab.ids.target}`;
  const find = (): Page | undefined => context.pages().find((page) => page.url() === mark);
  await tab.session.send('Page.navigate', { url: mark });
  while (!find()) await tab.until(() => false, 0.01);
  return find() as Page;
}

/** Playwright hears of the navigation over its own connection, and until then speaks to the page that is gone. */
async function caughtUp(page: Page, tab: Tab): Promise<void> {
  for (;;) {
    const address = await page.evaluate('location.href').catch((error: unknown) => {
      if (!/context was destroyed/.test(messageOf(error))) throw error;
    });
    if (address !== undefined && !String(address).startsWith('about:blank#')) return;
    await tab.until(() => false, 0.01);
  }
}

async function readResource({ session, ids }: Tab, url: string): Promise<Buffer | undefined> {
  try {
    const { content, base64Encoded } = await session.send('Page.getResourceContent', { frameId: ids.target, url });
    return Buffer.from(content, base64Encoded ? 'base64' : 'utf8');
  } catch {
    session.ended.throwIfAborted();
    return undefined;
  }
}
