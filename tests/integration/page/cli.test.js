import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith, ROOT, writeFiles } from '../../helpers/project.js';

const page = (css = '') => `<!doctype html><style>body{margin:0;font:20px sans-serif}header{height:50vh;background:#246}
  main{height:900px;padding:20px}@media(min-width:700px){main{columns:2}}${css}</style><header></header><main>Some words to read</main>`;
const compare = (folder, ...args) => fidelity(folder, ['compare', ...args, '--json', '--no-cache']);
const scores = ({ results }) => Object.fromEntries(results.map(({ view, score }) => [view, score]));

test('a real page against itself scores exactly 0 at 28 widths', async () => {
  const path = join(ROOT, 'corpus/pages/harbour/index.html');
  const { code, report } = await compare(folderWith(), path, path, '--widths', '320..1400:40');
  expect([code, Object.values(scores(report))]).toEqual([0, Array(28).fill(0)]);
});

test('a missing font is a failure in the candidate and an error in the original, and never a score', async () => {
  const folder = folderWith({
    'good.html': page(),
    'bad.html': page('@font-face{font-family:L;src:url(l.woff2)}main{font-family:L}'),
  });
  const fault = { score: null, message: expect.stringContaining('l.woff2') };
  expect(await compare(folder, 'good.html', 'bad.html', '--widths', '390')).toMatchObject({
    code: 1,
    report: { results: [fault] },
  });
  expect(await compare(folder, 'bad.html', 'good.html', '--widths', '390')).toMatchObject({
    code: 2,
    report: { results: [fault] },
  });
});

test('a folder of screenshots gives the widths, the scale and, by its manifest, the viewport', async () => {
  const folder = folderWith({ 'page.html': page() });
  mkdirSync(join(folder, 'shots'));
  for (const [name, ...flags] of [
    ['390@2x', '--widths', '390', '--scale', '2'],
    ['768', '--widths', '768'],
  ]) {
    const { report } = await compare(folder, 'page.html', 'page.html', '--viewport-height', '600', ...flags);
    copyFileSync(join(folder, report.folder, report.results[0].images.original), join(folder, `shots/${name}.png`));
  }
  expect((await compare(folder, 'shots', 'page.html')).code).toBe(1);
  writeFiles(folder, { 'shots/manifest.json': { viewportHeight: 600 } });
  const { results } = (await compare(folder, 'shots', 'page.html')).report;
  expect(results).toMatchObject([
    { score: 0, scale: 2, sizes: { candidate: { width: 390, height: 1240 } } },
    { view: '768', score: 0, scale: 1 },
  ]);
});

test('a screenshot of only the top is set against only the top', async () => {
  const folder = folderWith({
    'page.html': page(),

    'shots/manifest.json': { extent: 'top' },
  });
  const { report } = await compare(
    folder,
    'page.html',
    'page.html',
    '--extent',
    'top',
    '--widths',
    '390',
    '--viewport-height',
    '500',
  );
  copyFileSync(join(folder, report.folder, report.results[0].images.original), join(folder, 'shots/390.png'));
  expect((await compare(folder, 'shots', 'page.html')).report.results).toMatchObject([{ score: 0, warnings: [] }]);
});

test('"auto" adds both sides of each breakpoint of either page, and so finds a fault between the usual widths', async () => {
  const folder = folderWith({
    'a.html': page(),
    'b.html': page('@media(900px <= width < 950px){header{visibility:hidden}}'),
  });
  const { code, report } = await compare(folder, 'a.html', 'b.html', '--widths', 'auto');
  expect(Object.keys(scores(report)).map(Number)).toEqual([390, 699, 700, 768, 899, 900, 949, 950, 1280]);
  expect([code, report.results.filter(({ score }) => score > 0).map(({ view }) => view)]).toEqual([1, ['900', '949']]);
});

test("the machine's locale and time zone do not reach the page", async () => {
  const folder = folderWith({
    'a.html': '<script>document.write(new Date(0).toLocaleString().replace(/\\s/g, " "), navigator.language)</script>',
    'b.html': '1/1/1970, 12:00:00 AMen-US',
  });
  const env = { TZ: 'Asia/Tokyo', LANG: 'de_DE.UTF-8', LANGUAGE: 'de' };
  const { report } = await fidelity(folder, ['compare', 'a.html', 'b.html', '--widths', '390', '--json'], env);
  expect(scores(report)).toEqual({ 390: 0 });
});
