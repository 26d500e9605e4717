import type { RenderOptions } from '../renderer.js';
import type { Session } from './devtools.js';

export interface Viewport {
  width: number;
  height: number;
  scale: number;
}

/** Makes a tab the same on every machine. */
export async function emulate(session: Session, options: RenderOptions): Promise<void> {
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
    session.send('Emulation.setUserAgentOverride', { userAgent: '', acceptLanguage: 'en-US' }),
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
