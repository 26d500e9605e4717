import type { BrowserContextOptions } from 'playwright-core';
import { scrolls } from '../../harness/model/states.js';
import type { Frame, RenderOptions } from '../renderer.js';
import type { Browser } from './browser.js';
import type { Session } from './session.js';

export interface Viewport {
  width: number;
  height: number;
  scale: number;
  /** What its picture shows: the first screen, all that the window scrolls to, or also all that panes and locks hide. */
  reach: 'screen' | 'window' | 'panes';
  colorScheme: RenderOptions['colorScheme'];
  /** Steps will scroll it, so it is shown what is really in view. */
  isScrolled: boolean;
}

/** Chromium's own. Playwright sets others, such as a wider `monospace`, which stored screenshots do not have. */
const GENERIC_FONTS = {
  standard: 'Times New Roman',
  serif: 'Times New Roman',
  sansSerif: 'Arial',
  fixed: process.platform === 'darwin' ? 'Menlo' : 'Courier New',
  cursive: 'Script',
  fantasy: 'Impact',
};

export function viewportOf(frame: Frame, options: RenderOptions): Viewport {
  const whole = (px: number): number => Math.max(1, Math.round(px));
  const height = whole(frame.viewportHeight ?? options.viewportHeight);
  // The other side is one screen, such as a slide or a design, and so cuts off what a faithful page cuts off.
  const isOneScreen = frame.height !== undefined && frame.height <= height + 1;
  const isTop = frame.extent === 'top' && (isOneScreen || frame.height === undefined);
  const isCut = options.viewSelector || (isOneScreen && !options.element);
  const isScrolled = Boolean(frame.state && scrolls(frame.state) && !options.element);
  return {
    width: whole(frame.width),
    height,
    scale: frame.scale,
    reach: isTop || isScrolled ? 'screen' : isCut ? 'window' : 'panes',
    colorScheme: frame.state?.colorScheme ?? options.colorScheme,
    isScrolled,
  };
}

/** Makes a page the same on every machine. */
export function contextOptions({ version }: Browser, options: RenderOptions): BrowserContextOptions {
  const chrome = `Chrome/${/\d+/.exec(version)}.0.0.0`;
  const userAgent = `Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) ${chrome} Mobile Safari/537.36`;
  return {
    ...(options.device === 'phone' && { userAgent, hasTouch: true }),
    timezoneId: 'UTC',
    locale: 'en-US',
    colorScheme: options.colorScheme,
    reducedMotion: 'no-preference',
    contrast: 'no-preference',
    forcedColors: 'none',
    acceptDownloads: false,
    viewport: null,
  };
}

/** What a page gets where it names no background or font. */
export async function setDefaults(session: Session, { backdrop }: RenderOptions): Promise<void> {
  const [r, g, b] = [1, 3, 5].map((at) => Number.parseInt(backdrop.slice(at, at + 2), 16));
  await Promise.all([
    session.send('Emulation.setDefaultBackgroundColorOverride', { color: { r, g, b, a: 1 } }),
    session.send('Page.setFontFamilies', { fontFamilies: GENERIC_FONTS }),
  ]);
}

/** A screenshot undoes a size that another session has set, so Playwright's own viewport cannot be used. */
export async function setViewport(session: Session, { width, height, scale }: Viewport): Promise<void> {
  await session.send('Emulation.setDeviceMetricsOverride', {
    width,
    height,
    screenWidth: width,
    screenHeight: height,
    deviceScaleFactor: scale,
    mobile: false,
  });
}
