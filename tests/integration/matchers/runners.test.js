import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { blocksPng } from '../../helpers/pictures.js';
import { folderWith, ROOT, writeFiles } from '../../helpers/project.js';
import { chromiumPath } from '../report/chromium.js';

const [right, near, far] = await Promise.all([0, 4, 12].map((drop) => blocksPng(drop)));
const html = (margin) =>
  `<body style="margin: 0; font: 20px sans-serif"><h1 style="margin: ${margin}px 20px">Tides</h1>`;

const SHARED = `
test('matches', () => expect('right.png').toMatchOriginal('corpus/kept.png'));
test('matches as bytes', () => expect(readFileSync('right.png')).toMatchOriginal(readFileSync('corpus/kept.png')));
test('matches within a looser line', () => expect('far.png').toMatchOriginal('right.png', { pass: 90 }));
test('differs, as expected', () => expect('far.png').not.toMatchOriginal('right.png'));
test('differs', () => expect('far.png').toMatchOriginal('right.png'));
test('is missing', () => expect('none.png').not.toMatchOriginal('right.png'));
testCeilings();`;

const LIVE = `
test.use({ viewport: { width: 400, height: 300 }, launchOptions: { executablePath: ${JSON.stringify(await chromiumPath())} } });
test('a live page matches', async ({ page }) => {
  await page.setContent(${JSON.stringify(html(20))});
  await expect(page).toMatchOriginal('page.html');
});
test('a live page differs', async ({ page }) => {
  await page.setContent(${JSON.stringify(html(28))});
  await expect(page).toMatchOriginal('page.html');
});
test.describe(() => {
  test.use({ javaScriptEnabled: false });
  test("the project's own options do not reach an original", async () => {
    await expect('scripted.html').toMatchOriginal('page.html', { widths: 400 });
  });
});`;

/** Each runs its own CLI, and gives `{ title: { status, message, attachments } }`. */
const RUNNERS = {
  Vitest: {
    file: `import { expect, test } from 'vitest';\nimport { testCeilings } from 'fidelity-harness/vitest';${SHARED}`,
    config: {
      'vitest.config.js':
        'export default { test: { testTimeout: 200_000, server: { deps: { external: [/\\/dist\\//] } } } };',
    },
    args: ['node_modules/vitest/vitest.mjs', 'run', '--reporter=json'],
    parse: ({ testResults }) =>
      testResults[0].assertionResults.map(({ title, status, failureMessages }) => [
        title,
        { status, message: failureMessages.join() },
      ]),
  },
  'Playwright Test': {
    file: `import { test } from '@playwright/test';\nimport { expect, testCeilings } from 'fidelity-harness/playwright';${SHARED}${LIVE}`,
    config: { 'playwright.config.js': 'export default { timeout: 200_000, workers: 1 };' },
    args: ['node_modules/@playwright/test/cli.js', 'test', '--reporter=json'],
    parse: function specsOf({ specs = [], suites = [] }) {
      const own = specs.map(({ title, tests }) => {
        const [{ status, error, attachments }] = tests[0].results;
        return [title, { status, message: error?.message, attachments: attachments.map(({ name }) => name) }];
      });
      return [...own, ...suites.flatMap(specsOf)];
    },
  },
};

/** Ceilings for three pictures and a known failure. Since then one picture got worse, and one is new. */
async function projectFor({ file, config }) {
  const critics = { runs: { command: ['sh', '-c', 'echo >> runs.log; echo 5'], number: true } };
  const folder = folderWith({
    ...config,
    'package.json': { type: 'module' },
    'fidelity.config.json': { suites: { shots: { originals: '*.png', candidate: 'out/{case}.png' } }, critics },
    'a.test.js': `import { readFileSync } from 'node:fs';\n${file}`,
    ...{ 'right.png': right, 'far.png': far, 'page.html': html(20) },
    'scripted.html': `${html(50)}<script>document.querySelector('h1').style.margin = '20px'</script>`,
    ...{ 'corpus/kept.png': right, 'corpus/broken.png': right, 'corpus/known.png': right },
    ...{ 'out/kept.png': near, 'out/broken.png': near },
  });
  await fidelity(folder, ['ratchet', '--raise', 'shots/known', '--reason', 'It has no converter yet.']);
  writeFiles(folder, { 'out/broken.png': far, 'corpus/new.png': right, 'out/new.png': right });
  rmSync(join(folder, 'runs.log'));
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/fidelity-harness'));
  for (const name of ['vitest', '@playwright'])
    symlinkSync(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name));
  return folder;
}

describe.each(Object.keys(RUNNERS))('under %s', (name) => {
  const runner = RUNNERS[name];
  let folder;
  let tests;
  beforeAll(async () => {
    folder = await projectFor(runner);
    const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !key.startsWith('VITEST')));
    const stdout = await new Promise((resolve) =>
      execFile(process.execPath, runner.args, { cwd: folder, env }, (_, out) => resolve(out)),
    );
    tests = Object.fromEntries(runner.parse(JSON.parse(stdout)));
  });

  test.each(['matches', 'matches as bytes', 'matches within a looser line', 'differs, as expected'])(
    '"%s" passes',
    (title) => {
      expect(tests[title]).toMatchObject({ status: 'passed' });
    },
  );

  test('a mismatch fails with its hint, and a missing file fails even under .not', () => {
    expect(tests.differs).toMatchObject({ status: 'failed', message: expect.stringContaining('12 px too low') });
    expect(tests['is missing']).toMatchObject({
      status: 'failed',
      message: expect.stringContaining('Could not measure'),
    });
  });

  test('every ceiling is a test, from one run of the gate', () => {
    const of = (start) => Object.entries(tests).find(([title]) => title.startsWith(start))?.[1];
    expect(['shots/kept', 'shots/broken', 'shots/known', 'critic runs'].map((title) => of(title).status)).toEqual([
      'passed',
      'failed',
      'skipped',
      'passed',
    ]);
    expect(of('shots/broken').message).toMatch(/above its ceiling/);
    expect(of('the rest')).toMatchObject({
      status: 'failed',
      message: expect.stringMatching(/shots\/new.*It has no ceiling/),
    });
    expect(readFileSync(join(folder, 'runs.log'), 'utf8')).toBe('\n');
  });

  if (name === 'Playwright Test') {
    test('a live page is captured, and its pictures are attached where it differs', () => {
      expect(tests['a live page matches']).toMatchObject({ status: 'passed' });
      const { message, attachments } = tests['a live page differs'];
      expect(message).toContain('8 px too low');
      expect(attachments.join()).toMatch(/-expected\.png.*-actual\.png.*-diff\.png/);
    });

    test("the project's own options do not reach the pages that Fidelity draws", () => {
      expect(tests["the project's own options do not reach an original"]).toMatchObject({ status: 'passed' });
    });
  }
});
