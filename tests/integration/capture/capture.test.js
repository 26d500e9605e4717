import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { blocksPng } from '../../helpers/pictures.js';
import { folderWith, ROOT, writeFiles } from '../../helpers/project.js';
import { helpersFor } from '../judge/projects.js';

const site = {
  '/shop/': `<!doctype html><link rel=stylesheet href=/site.css><script src=/site.js></script>
    <h1 class=secret-class>Seeds &amp; bulbs</h1><p class=narrow>Menu</p><img src="/a%20photo.png?w=3">
    <svg class=secret-class viewBox="0 0 4 4" width=40 height=40><circle cx=2 cy=2 r=2 /></svg>`,
  '/site.css': `@font-face { font-family: Body; src: url(/body.woff2) } body { font-family: Body } circle { fill: #c33 }
    .secret-class { margin: 3vh 0 } @media (min-width: 600px) { .narrow { display: none } }`,
  '/site.js': 'window.secretCode = 1',
  '/body.woff2': readFileSync(join(ROOT, 'corpus/pages/harbour/fonts/inter-400.woff2')),
  '/a%20photo.png?w=3': await blocksPng(),
};
const TYPES = { css: 'text/css', js: 'text/javascript', woff2: 'font/woff2', png: 'image/png' };
const server = createServer(({ url }, response) => {
  const type = TYPES[/\.(\w+)(\?|$)/.exec(url)?.[1]] ?? 'text/html';
  response.writeHead(site[url] ? 200 : 404, { 'content-type': type }).end(site[url]);
});
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
afterAll(() => server.close());
const origin = `http://127.0.0.1:${server.address().port}`;
const url = `${origin}/shop/`;

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => /\w\.\w+$/.test(name))
    .sort();

test('a live page becomes a task with its text, fonts and images, and without its code', async () => {
  const project = helpersFor(folderWith());
  const { code, stdout } = await project.cli('capture', url, '--widths', '400,900', '--viewport-height', '500');
  const task = join(project.folder, 'corpus/shots/shop');
  expect([code, filesIn(task)]).toEqual([
    0,
    [
      '400.png',
      '900.png',
      'assets.md',
      'assets/fonts/body.woff2',
      'assets/images/a-20photo.png',
      'assets/images/drawing.svg',
      'manifest.json',
      'outline.md',
      'text.md',
      'words/400.json',
      'words/900.json',
    ],
  ]);
  expect(project.text('corpus/shots/shop/text.md')).toMatch(/Seeds & bulbs[\s\S]*narrower[\s\S]*Menu[\s\S]*Body/);
  expect(readFileSync(join(task, 'assets/fonts/body.woff2'))).toEqual(site['/body.woff2']);
  expect(project.text('corpus/shots/shop/assets/images/drawing.svg')).toContain('fill="rgb(204, 51, 51)"');
  expect(project.text('corpus/shots/shop/assets.md')).toMatch(
    /drawing\.svg: inline\n +400 px: 40 × 40 at \d+, \d+\n +900 px: 40 × 40[\s\S]*body\.woff2: "Body"/,
  );
  for (const file of filesIn(task)) expect(readFileSync(join(task, file), 'latin1')).not.toMatch(/secret|127\.0\.0\.1/);

  const heldOut = filesIn(join(project.folder, 'holdout/shots/shop')).filter((name) => name.endsWith('.png'));
  // None lies below 400 px, where the photo overflows.
  expect(heldOut).toHaveLength(3);
  for (const name of heldOut) expect(stdout).not.toContain(name.slice(0, -4));

  project.replace('fidelity.config.json', 'rebuilt/{case}/index.html', url);
  expect((await project.call('run')).report.results.map(({ score }) => score)).toEqual([0, 0]);
  expect((await project.call('run', '--holdout')).report.holdout).toMatchObject({ views: 3, mean: 0 });
});

test('spent screenshots join the corpus, and new ones need the same live page', async () => {
  const config = `{\n  // Ours.\n  "suites": { "copy": { "originals": "tasks/*/", "candidate": "${url}" } }\n}`;
  const project = helpersFor(folderWith({ 'fidelity.config.json': config }));
  await project.cli('capture', url, '--widths', '400,900', '--holdout-widths', '555');
  expect(await project.cli('capture', url)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('copy/shop exists'),
  });
  await project.cli('run', '--holdout', '--reveal');
  expect((await project.cli('holdout', 'rotate')).stdout).toContain('need the live page');
  expect(filesIn(join(project.folder, 'corpus/tasks/shop'))).toEqual(
    expect.arrayContaining(['555.png', 'words/555.json']),
  );

  site['/other/'] = `${site['/shop/']}<h2>Sale</h2>`;
  const changed = await project.cli('capture', `${origin}/other/`, '--name', 'shop', '--holdout-only');
  expect([changed.code, changed.stderr]).toEqual([2, expect.stringContaining('no longer looks like')]);
  expect((await project.call('capture', url, '--holdout-only', '--draw', '2')).report.heldOut).toBe(2);
  expect(project.text('fidelity.config.json')).toBe(config);
});

test('by default both sides of each breakpoint in use are shot, so a rebuild that switches elsewhere fails', async () => {
  const page = (
    at,
  ) => `<!doctype html><meta name=viewport content="width=device-width"><style>body{margin:0;height:1700px}
    @media(min-width:${at}px){h1{margin:90px}}@media(min-width:1000px){.unused{margin:9px}}</style><h1>Seeds</h1>`;
  const project = helpersFor(folderWith({ 'shop.html': page(576), 'rebuilt/shop/index.html': page(600) }));
  const { report } = await project.call('capture', 'shop.html');
  expect([report.widths, report.heldOut]).toEqual([[320, 390, 575, 576, 768, 1280, 1920], 4]);
  const task = join(project.folder, 'corpus/shots/shop');
  expect(filesIn(join(task, 'tiles/390'))).toEqual(['01.png', '02.png']);
  expect(JSON.parse(project.text('corpus/shots/shop/manifest.json')).viewportTag).toBe(true);
  const { results } = (await project.call('run')).report;
  expect(results.filter(({ score }) => score > 0).map(({ view }) => view)).toEqual(['576']);

  writeFiles(project.folder, {
    'corpus/shots/shop/assets/mine.png': 'mine',
    'corpus/shots/shop/text.md': 'edited',
    'holdout/shots/shop/notes.txt': 'notes',
  });
  await project.cli('capture', 'shop.html', '--force', '--widths', '500', '--height', '300', '--holdout-widths', '444');
  const kept = filesIn(task);
  expect(kept).toEqual([
    expect.stringMatching(/^\.replaced.*text\.md$/),
    '500.png',
    'assets.md',
    'assets/mine.png',
    'manifest.json',
    'outline.md',
    'text.md',
    'words/500.json',
  ]);
  expect(readFileSync(join(task, kept[0]), 'utf8')).toBe('edited');
  expect(readFileSync(join(task, '500.png')).readUInt32BE(20)).toBe(300);
  expect(filesIn(join(project.folder, 'holdout/shots/shop'))).toEqual([
    '444.png',
    'manifest.json',
    'notes.txt',
    'words/444.json',
  ]);
});

test.each([
  [[`${origin}/gone`], /404/],
  [['example.com'], /is not a page/],
  [[url, '--name', '../up'], /cannot be the name/],
  [[url, '--holdout-widths', '390'], /visible width/],
])('capture %j is refused, and writes nothing', async (args, message) => {
  const project = helpersFor(folderWith());
  const { code, stderr } = await project.cli('capture', ...args);
  expect([code, stderr, readdirSync(project.folder)]).toEqual([2, expect.stringMatching(message), []]);
});
