import type { Frame, RenderOptions } from '../renderer.js';
import type { Session } from './devtools.js';
import type { Tab } from './tab.js';

export interface Viewport {
  width: number;
  height: number;
  scale: number;
  /** What its picture shows: the first screen, all that the window scrolls to, or also all that panes and locks hide. */
  reach: 'screen' | 'window' | 'panes';
}

export function viewportOf(frame: Frame, options: RenderOptions): Viewport {
  const whole = (px: number): number => Math.max(1, Math.round(px));
  const height = whole(frame.viewportHeight ?? options.viewportHeight);
  // The other side is one screen, such as a slide or a design, and so cuts off what a faithful page cuts off.
  const isOneScreen = frame.height !== undefined && frame.height <= height + 1;
  const isTop = frame.extent === 'top' && (isOneScreen || frame.height === undefined);
  const isCut = options.viewSelector || (isOneScreen && !options.element);
  return {
    width: whole(frame.width),
    height,
    scale: frame.scale,
    reach: isTop ? 'screen' : isCut ? 'window' : 'panes',
  };
}

/** Makes a tab the same on every machine. */
export async function emulate({ session, browser }: Tab, options: RenderOptions): Promise<void> {
  const isPhone = options.device === 'phone';
  const chrome = `Chrome/${/\d+/.exec(browser.name)}.0.0.0`;
  const phone = `Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) ${chrome} Mobile Safari/537.36`;
  const [r, g, b] = [1, 3, 5].map((at) => Number.parseInt(options.backdrop.slice(at, at + 2), 16));
  const features = {
    'prefers-color-scheme': options.colorScheme,
    'prefers-reduced-motion': 'no-preference',
    'prefers-contrast': 'no-preference',
    'forced-colors': 'none',
  };
  await Promise.all([
    session.send('Emulation.setTimezoneOverride', { timezoneId: 'UTC' }),
    session.send('Emulation.setLocaleOverride', { locale: 'en-US' }),
    session.send('Emulation.setUserAgentOverride', { userAgent: isPhone ? phone : '', acceptLanguage: 'en-US' }),
    isPhone && session.send('Emulation.setTouchEmulationEnabled', { enabled: true, maxTouchPoints: 5 }),
    session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
    session.send('Emulation.setDefaultBackgroundColorOverride', { color: { r, g, b, a: 1 } }),
    session.send('Emulation.setEmulatedMedia', {
      features: Object.entries(features).map(([name, value]) => ({ name, value })),
    }),
  ]);
}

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
