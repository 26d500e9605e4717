// The floor: loads a page once in each browser, resizes it, and saves a quick screenshot of each width. It compares nothing.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chromium } from 'playwright-core';

const { url, widths, workers, executablePath, folder } = JSON.parse(process.env.BENCH);

async function capture(own) {
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage();
  const session = await page.context().newCDPSession(page);
  await page.goto(url);
  await page.addStyleTag({ content: '*{transition:none!important}' });
  for (const width of own) {
    await page.setViewportSize({ width, height: 800 });
    const height = await page.evaluate('document.fonts.ready.then(() => document.documentElement.scrollHeight)');
    const clip = { x: 0, y: 0, width, height, scale: 1 };
    const { data } = await session.send('Page.captureScreenshot', {
      clip,
      captureBeyondViewport: true,
      optimizeForSpeed: true,
    });
    await writeFile(join(folder, `${width}.png`), data, 'base64');
  }
  await browser.close();
}

await Promise.all(
  Array.from({ length: workers }, (_, worker) => capture(widths.filter((_, at) => at % workers === worker))),
);
