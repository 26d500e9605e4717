import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { BrowserType } from 'playwright-core';

let chromium: BrowserType | undefined;

/**
 * Loads Playwright, which takes half a second, so only the main thread does and only once a page is drawn.
 * It is a copy of our own: Playwright Test puts a project's viewport, proxy and tracing into every context of the shared one.
 */
export function playwright(): BrowserType {
  if (chromium) return chromium;
  const require = createRequire(import.meta.url);
  const folder = dirname(require.resolve('playwright-core'));
  const shared = Object.entries(require.cache).filter(([path]) => path.startsWith(folder));
  for (const [path] of shared) delete require.cache[path];
  chromium = require('playwright-core').chromium as BrowserType;
  Object.assign(require.cache, Object.fromEntries(shared));
  return chromium;
}
