// Opening a tab starts a process, which takes about a tenth of a check. So a warm browser opens the next one in advance.
import type { BrowserContextOptions, Page } from 'playwright-core';
import type { RenderOptions } from '../renderer.js';
import type { Browser } from './browser.js';
import { contextOptions } from './emulation.js';
import { proxySettings, usersProxy } from './routes.js';
import { type Gateway, openGateway } from './server.js';
import { crashOf, Session } from './session.js';
import { signedInContext } from './sign-in.js';

/** A page that has loaded nothing, in a browser context of its own. */
export interface BlankTab {
  page: Page;
  session: Session;
  gateway: Gateway;
  mainFrameId: string;
}

const CLOSE_SECONDS = 20;
const spares = new WeakMap<Browser, { key: string; tab: Promise<BlankTab | undefined> }>();

/** The spare tab if it was opened with the same settings, or else a new one. */
export async function blankTab(browser: Browser, url: string, options: RenderOptions): Promise<BlankTab> {
  const spare = spares.get(browser);
  if (!spare || spare.key !== keyOf(browser, url, options)) return open(browser, url, options);
  spares.delete(browser);
  const tab = await spare.tab;
  if (tab && !tab.session.ended.aborted) return tab;
  if (tab) await closeTab(browser, tab);
  return open(browser, url, options);
}

/** Starts to open a tab for a later page with these settings. If that fails, the page opens its own and reports it. */
export function openSpareTab(browser: Browser, url: string, options: RenderOptions): void {
  const [last, key] = [spares.get(browser), keyOf(browser, url, options)];
  if (key === undefined || key === last?.key) return;
  last?.tab.then((tab) => tab && closeTab(browser, tab));
  spares.set(browser, { key, tab: open(browser, url, options).catch(() => undefined) });
}

/** Also ends a page that loops for ever. A browser that cannot do that is stopped. */
export async function closeTab(browser: Browser, { page, session }: Pick<BlankTab, 'page' | 'session'>): Promise<void> {
  session.end(new Error('The page has been closed.'));
  const timer = setTimeout(() => browser.stop().catch(() => {}), CLOSE_SECONDS * 1000);
  await page
    .context()
    .close()
    .catch(() => {});
  clearTimeout(timer);
}

/** Undefined with a storage state, whose file may change before the next page. */
function keyOf(browser: Browser, url: string, options: RenderOptions): string | undefined {
  if (options.credentials?.storageState) return undefined;
  return JSON.stringify([settingsOf(browser, url, options, 0), usersProxy(options)]);
}

function settingsOf(browser: Browser, url: string, options: RenderOptions, port: number): BrowserContextOptions {
  return { ...contextOptions(browser, options), proxy: proxySettings(url, options, port) };
}

async function open(browser: Browser, url: string, options: RenderOptions): Promise<BlankTab> {
  const gateway = await openGateway(usersProxy(options));
  try {
    const context = await signedInContext(
      browser,
      settingsOf(browser, url, options, gateway.port),
      options.credentials,
    );
    const page = await context.newPage();
    const session = new Session(browser, page, await context.newCDPSession(page));
    session.ended.addEventListener('abort', gateway.close);
    const { targetInfo } = await session.send('Target.getTargetInfo');
    return { page, session, gateway, mainFrameId: targetInfo.targetId };
  } catch (error) {
    gateway.close();
    throw (await browser.answers()) ? error : crashOf('Chromium');
  }
}
