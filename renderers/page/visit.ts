import type { Frame, Host, LoadedFiles, Picture, RenderOptions, Source } from '../renderer.js';
import { viewportOf } from './emulation.js';
import { checkSource } from './index.js';
import { PageLoader } from './load.js';
import type { Tab } from './tab.js';

export { SITE_ORIGIN } from './site.js';

export interface Visit {
  /** Loaded and stilled. For another size, visit again. */
  tab: Tab;
  /** The page as it is now, stilled again, and exactly as wide as the frame. */
  screenshot(): Promise<Picture>;
  /** The local files that it has been served so far. Empty for a URL. */
  loaded(): LoadedFiles;
  /** The folder that `SITE_ORIGIN` stands for. Undefined for a URL. */
  root?: string;
  /** The bytes of a stylesheet, script, font or picture that the page has loaded. */
  read(url: string): Promise<Buffer | undefined>;
}

/** Lends a page that was loaded as it is for a score, and with the same faults. */
export async function visitPage<T>(
  source: Source,
  options: RenderOptions,
  host: Host,
  frame: Frame,
  work: (visit: Visit) => Promise<T>,
): Promise<T> {
  await checkSource(source.location);
  const loader = new PageLoader(source, options, host, true);
  try {
    const page = await loader.load(viewportOf(frame, options));
    const { tab } = page;
    await page.inTime(() => page.enter(frame).then(() => page.checkAssets()));
    const screenshot = async (): Promise<Picture> => {
      await page.rest();
      return page.pictureWithin(frame);
    };
    const loaded = (): LoadedFiles => ({ ...tab.site?.loaded });
    return await page.inTime(() =>
      work({ tab, screenshot, loaded, root: tab.site?.root, read: (url) => readResource(tab, url) }),
    );
  } finally {
    await loader.close();
  }
}

/** The page lets go of a font's bytes once it has decoded them, so those come from the record of the traffic. */
async function readResource({ session, mainFrameId, traffic }: Tab, url: string): Promise<Buffer | undefined> {
  const font = traffic.exchanges.find(({ type, hops }) => type === 'Font' && hops.includes(url));
  const decoded = (text: string, isBase64: boolean): Buffer => Buffer.from(text, isBase64 ? 'base64' : 'utf8');
  try {
    if (font?.requestId) {
      const { body, base64Encoded } = await session.send('Network.getResponseBody', { requestId: font.requestId });
      return decoded(body, base64Encoded);
    }
    const { content, base64Encoded } = await session.send('Page.getResourceContent', { frameId: mainFrameId, url });
    return decoded(content, base64Encoded);
  } catch {
    session.ended.throwIfAborted();
    return undefined;
  }
}
