// Writes a report with pictures, and opens it from disk. A script error or a request off the disk fails the test.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { afterAll, afterEach, beforeAll } from 'vitest';
import { writeReportFiles } from '#harness/report/files.js';
import { boxesPng } from '../../helpers/pictures.js';
import { folderWith, writeFiles } from '../../helpers/project.js';
import { region, report, result } from '../../helpers/reports.js';
import { launchChromium } from './chromium.js';

export const SIZE = { width: 390, height: 3000 };
export const PICTURES = { original: 'é #1/50% a.png', candidate: 'é #1/b?.png', diff: 'é #1/diff.png' };
export const pictured = { sizes: { original: SIZE, candidate: SIZE }, images: PICTURES };
export const far = region({ x: 200, y: 2500, kind: 'missing', selector: 'footer', hint: 'footer is missing' });
export const RUN = report([
  result('pages/blog@390', 7, { ...pictured, regions: [region(), far] }),
  result('pages/blog@768', 0.5, pictured),
  result('pages/blog@1280', 3, { ...pictured, warnings: ['logo.png did not load.'] }),
  result('slides/locked', null, { message: 'locked.pptx needs a password.' }),
]);
export const EARLIER = report([result('pages/blog@390', 1, pictured), result('pages/blog@1280', 4, pictured)], {
  commit: 'good',
});

let browser;
export let page;
let problems;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser.close());
afterEach(async () => {
  await page.close();
  expect(problems).toEqual([]);
});

/** A reports folder with `latest` and `previous`. */
export async function written(run = RUN, options = {}) {
  const folder = folderWith();
  for (const [name, colour] of [
    ['latest', '#c33'],
    ['previous', '#27a'],
  ]) {
    const png = await boxesPng([[24, 80, 80, 30, colour]], SIZE);
    writeFiles(join(folder, name), Object.fromEntries(Object.values(PICTURES).map((path) => [path, png])));
  }
  await writeReportFiles(run, {
    into: join(folder, 'latest'),
    previous: { report: EARLIER, path: '../previous' },
    ...options,
  });
  return folder;
}

export async function open(folder, { hash = '', ...context } = {}) {
  problems = [];
  page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...context });
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => /Content Security/.test(message.text()) && problems.push(message.text()));
  page.on('request', (request) => /^(file|data):/.test(request.url()) || problems.push(request.url()));
  await page.goto(pathToFileURL(join(folder, 'latest/index.html')).href + hash);
  expect(problems).toEqual([]);
}

export const soon = expect.configure({ timeout: 30_000 });
export const BLOG = { hash: '#view=pages/blog@390' };
export const ids = () => page.locator('.card .id');
export const press = async (...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};
