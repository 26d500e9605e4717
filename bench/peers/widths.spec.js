import { expect, test } from '@playwright/test';

const { url, widths } = JSON.parse(process.env.BENCH);

for (const width of widths) {
  test(`at ${width}`, async ({ page }) => {
    await page.setViewportSize({ width, height: 800 });
    await page.goto(url);
    await expect(page).toHaveScreenshot(`${width}.png`, { fullPage: true });
  });
}
