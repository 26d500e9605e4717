import { expect } from '@playwright/test';
import { test } from 'vitest';
import { cause, critical, fixes, region, report, result } from '../../helpers/reports.js';
import { BLOG, ids, open, page, pictured, press, soon, written } from './open-report.js';

const box = { x: 24, y: 1080, width: 80, height: 30 };
const candidateBox = { ...box, x: 60, y: 2600 };
const strayed = region({ ...box, height: 1550, boxes: { original: box, candidate: candidateBox } });
const [NARROW, WIDE] = ['pages/blog@390', 'pages/blog@768'];
const fix = { file: 'site.css', line: 7, selector: '.btn', property: 'margin-top', value: '4px', was: '9px' };
const RUN = report(
  [
    result(NARROW, 7, {
      ...pictured,
      regions: [strayed, ...Array.from({ length: 40 }, (_, at) => region({ y: 40 * at }))],
      spacing: [
        { block: 'h1', y: 200, gap: 4 },
        ...['Buy', 'Sell'].map((text) => ({ block: 'a.btn', text, y: 1080, gap: 1520, box, candidateBox })),
      ],
    }),
    result(WIDE, 3, pictured),
    result('pages/shop@390', 1, pictured),
  ],
  {
    causes: [
      cause('a.btn has too much room above', 3, [NARROW, WIDE], {
        fix,
        examples: [NARROW, WIDE].map((view) => ({ view, cost: 3, box, candidateBox })),
      }),
      cause('h2 is too bold', 1, ['pages/shop@390']),
    ],
    fixes: fixes({ remaining: [cause('footer is too pale', 2, [WIDE])] }),
  },
);

const chosen = () => page.locator('.outline.chosen');

/** The top left corner of the chosen outline in each picture, in px of that picture. */
const outlinedAt = () =>
  chosen().evaluateAll((outlines) =>
    outlines.map((outline) => {
      const [own, picture] = [outline, outline.closest('.layer').firstChild].map((each) =>
        each.getBoundingClientRect(),
      );
      return [own.x - picture.x, own.y - picture.y].map((px) => Math.round((px * 390) / picture.width)).join();
    }),
  );

/** Both pieces are outlined, in sight, and at one spot of their panes. */
async function expectLinedUp() {
  await soon.poll(async () => (await outlinedAt()).slice(0, 2)).toEqual(['24,1080', '60,2600']);
  const spots = () =>
    chosen().evaluateAll((outlines) =>
      outlines.map((outline) => {
        const [own, port] = [outline, outline.closest('.port')].map((each) => each.getBoundingClientRect());
        const isInSight =
          own.top >= port.top && own.bottom <= port.bottom && own.left >= port.left && own.right <= port.right;
        return isInSight ? [own.x - port.x, own.y - port.y].map(Math.round).join() : 'out of sight';
      }),
    );
  await soon.poll(async () => [...new Set(await spots())]).toEqual([expect.stringMatching(/^\d+,\d+$/)]);
}

test('an example without a region lands on its place on both sides, with its cause, fix and patch', async () => {
  await open(await written(RUN));
  await page.getByText('1 more example').click();
  await soon.poll(() => page.url()).toContain('causes=1');
  await page.reload();
  await page.locator('.examples .example').click();
  await page.reload();
  await soon(page.locator('#name')).toContainText(WIDE);
  await expectLinedUp();
  const card = page.locator('.cause-card');
  await soon(card).toContainText(/too much room above.*site\.css:7: \.btn \{ margin-top: 4px \}/);
  await soon(card.getByRole('link', { name: 'Open the patch' })).toHaveAttribute('href', 'fixes.patch');
  await press('n');
  await soon(page.locator('#name')).toContainText(NARROW);
  await expectLinedUp();
  await press('j');
  await soon(card).toHaveCount(0);
  await soon(chosen()).toHaveCount(0);
});

test.each([
  ["its region's boxes", { region: 0, box }, ['24,1080', '60,2600'], /Example/],
  ['its one box, and says so', { box }, ['24,1080', '24,1080'], /known on one side only/],
  ['nothing, and says so', {}, [], /does not say where/],
])('an example of an earlier release lands on %s', async (_, place, corners, words) => {
  const examples = [{ view: NARROW, cost: 3, ...place }];
  await open(await written({ ...RUN, causes: [cause('a.btn is too low', 3, [NARROW], { examples })] }));
  await page.locator('.example').click();
  await soon(page.locator('.cause-card')).toContainText(words);
  expect((await outlinedAt()).slice(0, 2)).toEqual(corners);
});

test('the pieces stay lined up in every mode and at another size, until that is turned off', async () => {
  await open(await written(RUN), { hash: `${BLOG.hash}&region=1` });
  await soon(page.locator('#moved')).toContainText('1520 px above and 36 px left');
  for (const mode of ['2', '3', '5', '1']) {
    await press(mode);
    await expectLinedUp();
    await page.setViewportSize({ width: 390, height: 700 });
    await expectLinedUp();
    await page.setViewportSize({ width: 1280, height: 800 });
  }
  await press('2', 'l');
  await soon(page.locator('#moved')).toBeEmpty();
  const [first, second] = await Promise.all([0, 1].map((at) => chosen().nth(at).boundingBox()));
  expect(second.y - first.y).toBeCloseTo(1520, 0);
});

test('the first screen shows the critical defects above the causes, each on both sides', async () => {
  const criticalDefects = [critical({ kind: 'displaced', hint: strayed.hint, box })];
  await open(await written({ ...RUN, results: RUN.results.with(0, { ...RUN.results[0], criticalDefects }) }));
  await soon(page.locator('#panel h2')).toContainText(['Critical defects', 'Causes']);
  for (const part of ['.critical', '.cause']) {
    const outlines = page.locator(part).first().locator('.close-up i');
    await soon(outlines).toHaveCount(2);
    for (const outline of await outlines.all()) await soon(outline).toBeInViewport({ ratio: 1 });
  }
  await page.locator('.critical a').click();
  await expectLinedUp();
});

test('what the fixes leave is listed apart from what is wrong now', async () => {
  await open(await written(RUN));
  await soon(page.locator('.causes .cause')).toHaveText([/too much room/, /too bold/]);
  await soon(page.locator('h2:has(+ .remaining)')).toHaveText('Still wrong after the fixes the mean is then 2.00');
  await soon(page.locator('.remaining .cause')).toHaveText([/footer is too pale.*pages\/blog@768/]);
});

test('the search finds causes, and views by their causes', async () => {
  await open(await written(RUN));
  await press('/');
  await page.keyboard.type('shop');
  await soon(page.locator('.cause')).toHaveText([/too bold/]);
  await page.getByLabel('Search').fill('MARGIN-top');
  await soon(page.locator('.cause')).toHaveText([/too much room/]);
  await page.getByRole('button', { name: /^Views/ }).click();
  await soon(ids()).toHaveText([NARROW, WIDE]);
  await page.goBack();
  await page.getByLabel('Search').fill('nowhere');
  await soon(page.getByText('No cause matches.').first()).toBeVisible();
});

test('the spacing table lies above the regions, and its rows lead to their blocks', async () => {
  await open(await written(RUN), BLOG);
  const row = page.getByRole('button', { name: '2 × a.btn "Buy" gap above +1520' });
  await soon(row).toBeInViewport({ ratio: 1 });
  await row.press('Enter');
  await page.reload();
  await soon(page.locator('.row.chosen')).toContainText('a.btn');
  await expectLinedUp();
  await press('p');
  await soon.poll(async () => (await outlinedAt())[0]).toBe('0,200');
});
