import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import { test } from 'vitest';
import { recordRun } from '#harness/report/history.js';
import { scorePictures } from '#harness/score/index.js';
import { oneLine } from '#harness/system/text.js';
import { boxesPng } from '../../helpers/pictures.js';
import { folderWith, writeFiles } from '../../helpers/project.js';
import { cause, critical, hostileReport, region, report, result } from '../../helpers/reports.js';
import {
  BLOG,
  EARLIER,
  far,
  ids,
  open,
  PICTURES,
  page,
  pictured,
  press,
  RUN,
  SIZE,
  soon,
  written,
} from './open-report.js';

const loadedWidths = () =>
  page.locator('#stage img').evaluateAll((images) => images.map((image) => image.naturalWidth));

test('the sheet lists the worst first, and can be searched, filtered and sorted', async () => {
  await open(await written());
  await soon(ids()).toHaveText(['slides/locked', 'pages/blog@390', 'pages/blog@1280', 'pages/blog@768']);
  await soon(page.locator('.card').first()).toContainText('needs a password');
  await press('/');
  await page.keyboard.type('FOOTER blog');
  await soon(ids()).toHaveText(['pages/blog@390']);
  await page.getByLabel('Search').fill('');
  await page.getByLabel('Status').selectOption('Better');
  await soon(ids()).toHaveText(['pages/blog@1280']);
  await page.getByLabel('Status').selectOption('All views');
  await page.getByLabel('Suite').selectOption('pages');
  await page.getByLabel('Order').selectOption('By name');
  await soon(ids()).toHaveText(['pages/blog@390', 'pages/blog@768', 'pages/blog@1280']);
});

test('works by keyboard alone, and with the back button', async () => {
  await open(await written());
  await press('ArrowRight', 'ArrowRight', 'Enter');
  await soon(page.locator('#name')).toContainText('pages/blog@390');
  await press('j');
  await soon(page.locator('#name')).toContainText('pages/blog@1280');
  await press('Escape');
  await soon(page.locator('.card:focus .id')).toHaveText('pages/blog@1280');
  await press('Enter');
  await soon(page.locator('#viewer')).toBeVisible();
  await page.goBack();
  await soon(page.locator('#viewer')).toBeHidden();
});

test('a link keeps the tab, filters and mode, and closing a view leaves no dead history entry', async () => {
  await open(await written(), { viewport: { width: 1280, height: 300 } });
  const scrollY = () => page.evaluate(() => window.scrollY);
  await page.getByLabel('Status').selectOption('Worse');
  await page.getByLabel('Search').fill('blog');
  await page.mouse.wheel(0, 60);
  await soon.poll(scrollY).toBeGreaterThan(0);
  await page.getByRole('button', { name: 'Widths' }).dispatchEvent('click');
  expect(await scrollY()).toBe(0);
  await page.locator('#panel circle').first().click();
  await press('4', 'j');
  await page.reload();
  await soon(page.locator('#modes [aria-pressed="true"]')).toHaveText('Diff');
  await page.getByLabel('Close the view').click();
  await soon.poll(() => page.url()).not.toContain('view=');
  await soon(page.locator('#tabs [aria-pressed="true"]')).toHaveText('Widths');
  await page.goBack();
  await soon(ids()).toHaveText(['pages/blog@390']);
  await soon(page.getByLabel('Search')).toHaveValue('blog');
  await page.goto(`${page.url().split('#')[0]}#view=pages/gone@390&status=Nothing`);
  await soon(page.getByRole('alert')).toContainText('pages/gone@390, which is not in this report');
  await soon(ids()).toHaveCount(4);
});

test.each([1280, 390])('at %i px, numbers hide nothing, and names, tabs and hints are in sight', async (width) => {
  const size = { width: 1280, height: 800 };
  const regions = Array.from({ length: 27 }, (_, i) => region({ x: 200 + 9 * i, y: 100 + 5 * i }));
  const name = `pages/${'a-long-name-'.repeat(12)}`;
  const results = [1280, 1440].map((view) =>
    result(`${name}@${view}`, 9, { ...pictured, sizes: { original: size, candidate: size }, regions, warnings: ['!'] }),
  );
  const causes = [cause('a.btn is too low', 7, [results[0].id])];
  await open(await written(report(results, { causes })), { viewport: { width, height: 780 }, hash: '#tab=views' });
  for (const tab of await page.locator('#tabs button').all()) await soon(tab).toBeInViewport({ ratio: 1 });
  await page.locator('.card').first().click();
  await soon(page.locator('.region .text').first()).toBeInViewport({ ratio: 1 });
  const boxesOf = (selector) =>
    page.locator(selector).evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
  const [[text], [frame], [stage], canvases, numbers] = await Promise.all(
    ['#name bdi', '#name .id', '#stage', '.canvas', '.number'].map(boxesOf),
  );
  expect(text.right).toBeLessThanOrEqual(frame.right + 1);
  expect(canvases[0].width).toBeGreaterThan(stage.width / 2);
  const overlaps = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(numbers.length).toBeGreaterThan(8);
  expect(numbers.filter((each) => [...numbers, ...canvases].some((other) => overlaps(each, other)))).toEqual([]);
});

test("a regression's new defects come first, and lead to their place", async () => {
  const regressed = result('pages/blog@390', 7, { ...pictured, regions: [region()], newDefects: [far] });
  await open(await written(report([regressed], { causes: [cause('a.btn is too low', 7, [regressed.id])] })));
  await page.locator('a.note', { hasText: 'footer is missing' }).click();
  await soon(page.locator('.region .text')).toHaveText(['footer is missing', 'a.btn is 4 px too low']);
  await soon(page.locator('.region.chosen')).toContainText('footer is missing');
  await soon(page.locator('.outline.chosen').first()).toBeInViewport({ ratio: 1 });
});

test('critical defects come first with their kind, and lead to their place although no listed region has them', async () => {
  const criticalDefects = [critical({ kind: 'lost', hint: 'svg.tick is missing', region: 100 })];
  const view = result('pages/blog@390', 0.4, { ...pictured, regions: [region()], criticalDefects, realText: 0.5 });
  await open(await written(report([view], { causes: [cause('a.btn is too low', 0.4, [view.id])] })));
  await page.locator('a.note', { hasText: '[lost] svg.tick is missing' }).click();
  await soon(page.locator('.region .text')).toHaveText(['svg.tick is missing', 'a.btn is 4 px too low']);
  await soon(page.locator('.region.chosen')).toContainText('critical: lost');
  await soon(page.locator('#side')).toContainText('real text 50%');
});

test('with reduced motion, blink stands still and has a button', async () => {
  await open(await written(), { hash: `${BLOG.hash}&mode=blink`, reducedMotion: 'reduce' });
  await soon(page.locator('.blinking')).toHaveText('Candidate');
  await page.getByRole('button', { name: 'Switch', exact: true }).click();
  await soon(page.locator('.blinking')).toHaveText('Original');
});

test('a click on a region brings it into sight in every pane, and zoom and scrolling are linked', async () => {
  await open(await written(), BLOG);
  await soon.poll(loadedWidths).toEqual([390, 390, 390]);
  const outlines = page.locator('.outline[data-region="1"]');
  await soon(outlines.first()).not.toBeInViewport();
  await page.getByRole('button', { name: 'footer is missing' }).click();
  for (const outline of await outlines.all()) await soon(outline).toBeInViewport({ ratio: 1 });
  const zoomed = (await outlines.first().boundingBox()).width;
  expect(zoomed).toBeGreaterThan(far.width);
  await press('+');
  expect((await outlines.last().boundingBox()).width).toBeCloseTo(zoomed * Math.SQRT2, 0);
  const before = (await outlines.first().boundingBox()).y;
  await page.locator('.port').last().hover();
  await page.mouse.wheel(0, 100);
  await soon.poll(async () => Math.round(before - (await outlines.first().boundingBox()).y)).toBe(100);
  await page.reload();
  await soon(outlines.first()).toBeInViewport({ ratio: 1 });
});

test('the slider parts the two pictures, and blink takes turns', async () => {
  await open(await written(), BLOG);
  const layerAtMiddle = () =>
    page.evaluate(() => {
      const { x, y, width } = document.querySelector('.port').getBoundingClientRect();
      return document.elementFromPoint(x + width / 2 + 20, y + 200).alt;
    });
  await press('2');
  await soon.poll(layerAtMiddle).toBe('candidate');
  const thumb = await page.getByRole('slider').boundingBox();
  await page.mouse.move(thumb.x + thumb.width / 2, thumb.y + thumb.height / 2);
  await page.mouse.down();
  await page.mouse.move(thumb.x + thumb.width / 2 + 100, thumb.y);
  await page.mouse.up();
  await soon.poll(layerAtMiddle).toBe('original');
  await press('3');
  await soon(page.locator('.blinking')).toHaveText('Original');
  await press('b');
  const first = await layerAtMiddle();
  await press('b');
  expect([first, await layerAtMiddle()].sort()).toEqual(['candidate', 'original']);
  await press('4');
  await soon(page.locator('#stage img')).toHaveAttribute('src', /diff\.png$/);
});

test('before and after shows the earlier picture, whatever lies in ../previous by then', async () => {
  const folder = await written();
  const earlier = readFileSync(join(folder, 'previous', PICTURES.candidate));
  rmSync(join(folder, 'previous'), { recursive: true });
  writeFiles(join(folder, 'previous'), { [PICTURES.candidate]: await boxesPng([], SIZE) });
  await open(folder, BLOG);
  await press('5');
  await soon(page.locator('.label')).toHaveText(['Original', 'Before: 1.00', 'After: 7.00']);
  await soon.poll(loadedWidths).toEqual([390, 390, 390]);
  expect(readFileSync(fileURLToPath(await page.locator('.before img').evaluate(({ src }) => src)))).toEqual(earlier);
});

test('plots score over width and over runs, and both lead to the view', async () => {
  const reports = folderWith();
  await recordRun(reports, EARLIER);
  await open(await written(RUN, { history: await recordRun(reports, { ...RUN, commit: 'bad' }) }));
  await page.getByRole('button', { name: 'Trend' }).click();
  await soon(page.locator('a.note')).toHaveText([/pages\/blog@390.*1\.00 → 7\.00.*good\.\.bad/]);
  await page.getByRole('button', { name: 'Widths' }).click();
  await soon(page.locator('#panel circle title')).toHaveText(['390: 7.00', '768: 0.50', '1280: 3.00']);
  await soon(page.locator('#panel svg text')).toContainText(['390', '1280', '768']);
  await page.getByLabel('Order').focus();
  await press('Tab', 'ArrowRight', 'ArrowRight', 'Enter');
  await soon(page.locator('#name')).toContainText('pages/blog@1280');
  await soon(page.getByLabel('Trend of pages/blog@1280').locator('title')).toHaveText([/good: 4\.00/, /bad: 3\.00/]);
});

test('the widths show a page that has no score at all', async () => {
  const unscored = ['pages/dark@390', 'pages/dark@768', 'pages/gone'].map((id) => result(id, null, { message: '404' }));
  await open(await written(report(unscored)), { hash: '#tab=widths' });
  await soon(page.locator('figure')).toHaveText([
    /pages\/dark.*390: no score/,
    /pages\/gone.*No score at any width. 404/,
  ]);
});

test('the widths say so when no page matches', async () => {
  await open(await written(), { hash: '#tab=widths&search=locked' });
  await soon(page.locator('#panel')).toHaveText('No page matches.');
});

test("a link's mode wins over the last one used", async () => {
  await open(await written(), BLOG);
  const link = page.url().replace('390', '768');
  await press('3', 'j');
  await soon(page.locator('#modes [aria-pressed="true"]')).toHaveText('Blink');
  await page.goto(link);
  await soon(page.locator('#name')).toContainText('pages/blog@768');
  await soon(page.locator('#modes [aria-pressed="true"]')).toHaveText('Side by side');
});

test("the diff has a key, in the colours of the score's own diff", async () => {
  const parts = { lost: 7 };
  await open(await written(report([result('pages/blog@390', 7, { ...pictured, parts })])), {
    hash: `${BLOG.hash}&mode=diff`,
  });
  await soon(page.locator('#stage-key')).toBeInViewport({ ratio: 1 });
  await soon(page.locator('#stage-key span')).toContainText(['lost, added or wrong', 'restyled', 'only moved']);
  const styles = await page.locator('#stage-key i').evaluateAll((all) => all.map(({ style }) => style.cssText));
  const picture = (level) => ({ width: 32, height: 32, channels: 3, data: new Uint8Array(32 * 32 * 3).fill(level) });
  const { palette } = scorePictures(picture(0), picture(255)).drawDiff();
  const marks = Array.from(
    { length: palette.length / 3 },
    (_, at) => `rgb(${palette.slice(3 * at, 3 * at + 3).join(', ')})`,
  );
  expect(styles.filter((style) => !marks.some((mark) => style.includes(mark)))).toEqual([]);
  await press('2');
  await soon(page.locator('#stage-key')).toBeEmpty();
  await press('Escape');
  await soon(page.locator('#sheet-key')).toContainText('only moved');
});

test('follows a dark system, and can be switched for good', async () => {
  await open(await written(), { colorScheme: 'dark' });
  await soon(page.locator('body')).toHaveCSS('background-color', 'rgb(17, 20, 25)');
  await press('t');
  await soon(page.locator('body')).toHaveCSS('background-color', 'rgb(245, 246, 248)');
  await page.reload();
  await soon(page.locator('#verdict')).toHaveText('COULD NOT MEASURE');
  await soon(page.locator('body')).toHaveCSS('background-color', 'rgb(245, 246, 248)');
});

test('holds only the cards in sight of 5,000 views', async () => {
  const results = Array.from({ length: 5000 }, (_, i) =>
    result(`s/deck${i}@1`, 50 - i / 100, { ...pictured, regions: [region()] }),
  );
  await open(await written(report(results)));
  await press('End');
  await soon(page.locator('.card:focus .id')).toHaveText('s/deck4999@1');
  await soon(page.locator('.card:focus')).toBeInViewport({ ratio: 1 });
  expect(await page.locator('body *').count()).toBeLessThan(1000);
  await page.getByLabel('Search').fill('deck4321');
  await soon(ids()).toHaveText(['s/deck4321@1']);
});

test("users' text stays text in every part, and no picture's name leads off the disk", async () => {
  const hostile = hostileReport();
  hostile.results[0].images = {
    original: '//localhost/a.png',
    candidate: 'javascript:window.pwned=1',
    diff: '{{data}}',
  };
  await open(await written(hostile));
  await soon(page.getByRole('link', { name: 'Open the patch' }).first()).toHaveJSProperty('protocol', 'file:');
  for (const tab of ['Critical defects', 'Causes', 'Defects', 'Notes', 'Views']) {
    await page
      .locator('#tabs')
      .getByRole('button', { name: new RegExp(`^${tab}`) })
      .click();
    await soon(page.locator('main')).toContainText('<script>window.pwned=1</script>');
  }
  await page.getByRole('button', { name: /^Causes/ }).click();
  await page.locator('.example').click();
  await soon(page.locator('.cause-card')).toContainText('<script>window.pwned=1</script>');
  await soon(page.locator('#name')).toContainText(oneLine(hostile.results[0].id));
  expect(await page.evaluate(() => [window.pwned, document.scripts.length])).toEqual([undefined, 2]);
});

test('a run with no results says why', async () => {
  await open(await written(report([], { message: 'No original matches.' })));
  await soon(page.locator('#verdict')).toHaveText('COULD NOT MEASURE');
  await soon(page.locator('#banners')).toHaveText('No original matches.');
});
