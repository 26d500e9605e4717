import {
  chmodSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findChromium } from '#renderers/page/find.js';
import { fidelity as inProcess } from '../../helpers/in-process.js';
import { blocksPng, boxesPng } from '../../helpers/pictures.js';
import { fidelity, folderWith, ROOT, writeFiles } from '../../helpers/project.js';
import { FRAUNCES, INTER, serve } from '../page/helpers.js';

const chromium = await findChromium();

/** A project with its own cache. `run` gives its first result, and whether a browser was started. */
function project(files, suite = {}, call = fidelity) {
  const tools = folderWith({
    chromium: `#!/bin/sh\n[ "$1" = --version ] || touch "$(dirname "$0")/started"\nexec '${chromium.path}' "$@"`,
  });
  chmodSync(join(tools, 'chromium'), 0o755);
  const configure = (more) => ({
    'fidelity.config.json': {
      widths: [300],
      suites: { s: { originals: 'a/index.html', candidate: 'site/index.html', ...suite, ...more } },
    },
  });
  const cwd = folderWith({ ...configure(), ...files });
  const cache = join(tools, 'cache');
  const run = async (flags = [], env = {}) => {
    rmSync(join(tools, 'started'), { force: true });
    const own = { FIDELITY_CACHE: cache, FIDELITY_CHROMIUM: join(tools, 'chromium'), ...env };
    const { report } = await call(cwd, ['run', '--json', '--workers', '1', ...flags], own);
    const [result] = report.results;
    const pictures = Object.values(result.images).map((path) => readFileSync(join(cwd, report.folder, path), 'base64'));
    return { result, score: result.score, pictures, drew: readdirSync(tools).includes('started') };
  };
  /** Keeps the file's time, which a cache must not go by. */
  const edit = (changes) => {
    for (const [path, content] of Object.entries(changes)) {
      const before = statSync(join(cwd, path), { throwIfNoEntry: false });
      writeFiles(cwd, { [path]: content });
      if (before) utimesSync(join(cwd, path), before.atime, before.mtime);
    }
  };
  return { cwd, cache, run, edit, configure };
}

const onBothSides = (files) =>
  Object.fromEntries(
    Object.entries(files).flatMap(([name, content]) =>
      ['corpus/a', 'site'].map((side) => [`${side}/${name}`, content]),
    ),
  );

const SITE = {
  'index.html':
    '<!doctype html><link rel=stylesheet href=a.css><h1>Hello there</h1><img src=a.png><script src=a.js></script>',
  'a.css': '@import "b.css";@font-face{font-family:F;src:url(a.woff2)}h1{font-family:F}',
  'b.css': 'h1{color:#000}',
  'a.woff2': INTER,
  'a.png': await blocksPng(0, { width: 280 }),
  'a.js': 'fetch("note.txt").then(async (answer) => answer.ok && document.body.append(await answer.text()))',
};

describe('pages', () => {
  test('an unchanged run starts no browser, and gives the same results and pictures', async () => {
    const { run, edit } = project(onBothSides(SITE));
    edit({ 'site/b.css': 'h1{color:#f00}' });
    const first = await run();
    expect([first.drew, first.pictures.length]).toEqual([true, 3]);
    expect(await run()).toEqual({ ...first, drew: false });
    expect(await run(['--no-cache'])).toEqual(first);
  });

  test('a change to any file that a page loaded is seen, as is a file that was missing', async () => {
    const { run, edit, cwd } = project(onBothSides(SITE));
    expect((await run()).score).toBe(0);
    const changes = {
      'site/b.css': 'h1{color:#f00}',
      'site/a.woff2': FRAUNCES,
      'site/a.png': await blocksPng(14, { width: 280 }),
      'corpus/a/b.css': 'h1{color:#00f}',
      'site/note.txt': 'A note',
    };
    const scores = [0];
    for (const [path, content] of Object.entries(changes)) {
      edit({ [path]: content });
      const { pictures, score, drew } = await run();
      expect([path, drew, scores.includes(pictures.join())]).toEqual([path, true, false]);
      expect(score).toBeGreaterThan(0);
      scores.push(pictures.join());
    }
    rmSync(join(cwd, 'site/a.woff2'));
    expect((await run()).result).toMatchObject({ score: null, message: expect.stringContaining('a.woff2') });
  });

  test('a picture that was refused as a link out of the root is seen once it is a file', async () => {
    const { run, edit, cwd } = project({
      ...onBothSides({ 'index.html': '<img src=a.png>' }),
      'corpus/a/a.png': SITE['a.png'],
    });
    symlinkSync('../corpus/a/a.png', join(cwd, 'site/a.png'));
    expect((await run()).score).toBeGreaterThan(2);
    rmSync(join(cwd, 'site/a.png'));
    edit({ 'site/a.png': SITE['a.png'] });
    expect((await run()).score).toBe(0);
  });

  test('an original is not drawn again after an edit to the candidate, even for hints', async () => {
    const { run, edit, cwd } = project(
      { 'corpus/a/index.html': '<h1>Hello</h1>', 'site/index.html': '<h1>Hello</h1>' },
      { widths: [320] },
    );
    const { result } = await run();
    const shot = readFileSync(join(cwd, 'reports/latest', result.images.original));
    edit({ 'corpus/b/index.html': '<h1>Hello</h1>', 'shots/320.png': shot });
    edit({
      'fidelity.config.json': { widths: [320], suites: { s: { originals: 'b/index.html', candidate: 'shots' } } },
    });
    expect(await run()).toMatchObject({ score: 0, drew: true });
    edit({ 'shots/320.png': await boxesPng([], { height: 800 }) });
    expect(await run()).toMatchObject({ result: { regions: [{ kind: 'missing' }] }, drew: false });
  });

  test('a change to the settings or to the fonts folder is seen', async () => {
    const font = (name) => readFileSync(join(ROOT, 'fonts', name));
    const page = '<h1 style="font:30px Corpus Sans;color:light-dark(#000,#f00);color-scheme:light dark">Hello</h1>';
    const { run, edit, configure } = project(
      { ...onBothSides({ 'index.html': page }), 'fonts/a.ttf': font('CorpusSans-Regular.ttf') },
      { fonts: 'fonts' },
    );
    const pictures = [(await run()).pictures[0]];
    for (const change of [{ 'fonts/a.ttf': font('CorpusSans-Bold.ttf') }, configure({ colorScheme: 'dark' })]) {
      edit(change);
      pictures.push((await run()).pictures[0]);
    }
    expect(new Set(pictures).size).toBe(3);
  });

  test('another version of the browser draws again', async () => {
    const { run, cache } = project(onBothSides({ 'index.html': 'Hello' }));
    await run();
    const wrapper = readFileSync(join(cache, '../chromium'), 'utf8');
    writeFiles(join(cache, '..'), {
      chromium: wrapper.replace('\n', '\n[ "$1" = --version ] && exec echo 999.0.0.1\n'),
    });
    expect((await run()).drew).toBe(true);
  });

  test.each([
    ['a stylesheet', (origin) => ({ 'site/index.html': `<link rel=stylesheet href=${origin}/a.css><h1>Hello</h1>` })],
    [
      'a worker',
      (origin) => ({
        'site/index.html': `<style id=a></style><h1>Hello</h1><script>new Worker("w.js").onmessage = ({data}) => {
          a.textContent = data; a.className = "done" }</script>`,
        'site/w.js': `fetch("${origin}/a.css").then((answer) => answer.text()).then(postMessage)`,
      }),
      { waitFor: '.done' },
    ],
    ['its own address', () => ({}), (origin) => ({ candidate: `${origin}/` })],
  ])('a page that used the network for %s is never cached', async (_name, filesOf, suite = {}) => {
    const routes = { '/': '<link rel=stylesheet href=a.css><h1>Hello</h1>', '/a.css': 'h1{color:#000}' };
    const { origin } = await serve(routes);
    const { run } = project(
      { 'corpus/a/index.html': '<h1>Hello</h1>', ...filesOf(origin) },
      typeof suite === 'function' ? suite(origin) : suite,
    );
    expect((await run()).score).toBe(0);
    routes['/a.css'] = 'h1{color:#f00}';
    expect((await run()).score).toBeGreaterThan(2);
  });
});

describe('converters and pictures', () => {
  const CONVERTER = 'echo x >> calls; cp "$(cat lib/choice)" "$2/a.png"';
  const converting = async (suite, call = inProcess) => {
    const files = {
      'corpus/a.png': await blocksPng(),
      'good.png': await blocksPng(),
      'poor.png': await blocksPng(14),
      'lib/choice': 'good.png',
      'convert.sh': CONVERTER,
    };
    const made = project(
      files,
      {
        originals: '*.png',
        candidate: '{out}/a.png',
        convert: ['sh', 'convert.sh', '{original}', '{out}'],
        ...suite,
      },
      call,
    );
    return { ...made, calls: () => readFileSync(join(made.cwd, 'calls'), 'utf8').length / 2 };
  };

  test('a converter always runs, so a change to anything that it reads is seen', async () => {
    const { run, edit, calls } = await converting();
    expect([(await run()).score, (await run()).score, calls()]).toEqual([0, 0, 2]);
    edit({ 'lib/choice': 'poor.png' });
    expect((await run()).score).toBeGreaterThan(2);
  });

  test('with "inputs", it runs again only after a change to them, to its script or to the original', async () => {
    const { run, edit, calls } = await converting({ inputs: ['lib'] });
    expect([(await run()).score, (await run()).score, calls()]).toEqual([0, 0, 1]);
    const changes = [
      { 'lib/choice': 'poor.png' },
      { 'lib/new': '' },
      { 'convert.sh': `${CONVERTER};` },
      { 'corpus/a.png': await blocksPng(14) },
    ];
    const passed = [];
    for (const change of changes) {
      edit(change);
      passed.push((await run()).score === 0);
    }
    expect([passed, calls()]).toEqual([[false, false, false, true], 5]);
  });

  test('a changed mask is seen', async () => {
    const { run, edit } = await converting({ ignore: [{ mask: 'mask.png', reason: 'moves' }] });
    edit({ 'lib/choice': 'poor.png', 'mask.png': await boxesPng([[0, 70, 120, 70, '#fff']], { background: '#000' }) });
    expect((await run()).score).toBe(0);
    edit({ 'mask.png': await boxesPng([[0, 0, 160, 50, '#fff']], { background: '#000' }) });
    expect((await run()).score).toBeGreaterThan(2);
  });

  const entriesOf = (cache) =>
    readdirSync(cache, { recursive: true })
      .map((name) => join(cache, name))
      .filter((path) => statSync(path).isFile());

  test('a damaged entry, or a cache that cannot be written, only costs time', async () => {
    const { run, edit, cache, cwd } = await converting();
    edit({ 'lib/choice': 'poor.png' });
    const first = await run();
    expect(entriesOf(cache)).not.toEqual([]);
    // The report's pictures are the cache's under a second name, and would count as edited.
    rmSync(join(cwd, 'reports'), { recursive: true });
    for (const path of entriesOf(cache)) truncateSync(path, statSync(path).size - 9);
    expect(await run()).toEqual(first);
    expect(await run([], { FIDELITY_CACHE: join(cwd, 'good.png') })).toEqual(first);
  });

  test("a picture that is edited in the report's folder does not come back from the cache", async () => {
    const { run, edit, cwd } = await converting();
    edit({ 'lib/choice': 'poor.png' });
    const first = await run();
    const diff = join(cwd, 'reports/latest', first.result.images.diff);
    writeFileSync(diff, readFileSync(diff).reverse());
    expect(await run()).toEqual(first);
  });

  test('the cache stays within its limit, and keeps what was used last', async () => {
    const { run, edit, cache, calls } = await converting({ inputs: ['lib', 'good.png'] }, fidelity);
    const size = () => entriesOf(cache).reduce((sum, path) => sum + statSync(path).size, 0);
    edit({ 'good.png': await blocksPng(10) });
    await run();
    const limit = size() * 2.5;
    const env = { FIDELITY_CACHE_MB: String(limit / 2 ** 20) };
    for (const drop of [11, 12, 13, 14]) {
      edit({ 'good.png': await blocksPng(drop) });
      await run([], env);
      expect(size()).toBeLessThanOrEqual(limit);
    }
    await run([], env);
    expect(calls()).toBe(5);
  });
});
