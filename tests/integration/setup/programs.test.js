import { expect, test } from 'vitest';
import { chromiumVersion, findChromium } from '#renderers/page/find.js';

test("Windows' way of asking Chromium for its version gives what --version does", async () => {
  const { path, version } = await findChromium();
  expect(await chromiumVersion(path, 'win32')).toBe(version);
});
