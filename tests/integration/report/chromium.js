import { chromium } from 'playwright-core';
import { findChromium, NO_CHROMIUM } from '#renderers/page/find.js';

export async function chromiumPath() {
  const found = await findChromium();
  if (!found) throw new Error(NO_CHROMIUM);
  return found.path;
}

export async function launchChromium() {
  return chromium.launch({ executablePath: await chromiumPath() });
}
