import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { renderPair } from '#harness/pair/render-pair.js';
import { OpenSources } from '#harness/pair/sources.js';
import { resolveSettings } from '#harness/plan/settings.js';
import { openSource, sourceAt } from '#renderers/kinds.js';
import { folderWith, writeFiles } from '../../helpers/project.js';
import { helpersFor } from '../judge/projects.js';
import { host, html, optionsWith } from '../page/helpers.js';

const PAGE = html(
  '<meta charset=utf-8><p>Top line<p><u>Seeds</u> and 日本 bulbs<div style="height:900px"></div>',
  'body{font:20px/40px monospace}p{margin:0 30px}',
);

async function captured(page, ...flags) {
  const project = helpersFor(folderWith({ 'shop.html': page, 'rebuilt/shop/index.html': page }));
  await project.cli('capture', 'shop.html', '--widths', '400', '--holdout-widths', '555', ...flags);
  return { ...project, task: join(project.folder, 'corpus/shots/shop') };
}

async function rendered(path, { side = 'original', ...options } = {}) {
  const source = await openSource(sourceAt(path, side), optionsWith(options), host);
  try {
    const rendering = await source.render('400', { width: 400, scale: 1 });
    return { ...rendering, texts: (await rendering.layout?.())?.texts };
  } finally {
    await source.close();
  }
}

function expectSameWords(found, wanted, { x = 0, y = 0, zoom = 1 } = {}) {
  expect(found.map(({ text }) => text)).toEqual(wanted.map(({ text }) => text));
  const words = found.flatMap((run) => run.words);
  for (const [at, word] of wanted.flatMap((run) => run.words).entries()) {
    const near = (px) => expect.closeTo(px * zoom, 0);
    expect(words[at]).toEqual({
      text: word.text,
      x: near(word.x - x),
      y: near(word.y - y),
      width: near(word.width),
      height: near(word.height),
    });
  }
}

test("a screenshot has its page's words and nothing of its styles, at any scale and crop", async () => {
  const { folder, task, text } = await captured(PAGE, '--scale', '2');
  const { texts } = await rendered(join(folder, 'shop.html'));
  const shot = join(task, '400@2x.png');
  expectSameWords((await rendered(shot)).texts, texts);
  expectSameWords((await rendered(join(folder, 'holdout/shots/shop/555@2x.png'))).texts, texts);
  expectSameWords((await rendered(shot, { crop: { top: 80, left: 20 } })).texts, texts.slice(1), { x: 10, y: 40 });
  expect(text('corpus/shots/shop/words/400@2x.json')).not.toMatch(/underline|monospace|element/);
  expect((await rendered(shot, { side: 'candidate' })).layout).toBeUndefined();
});

test('the words follow a scale that is inferred, and a pair knows that it is cut', async () => {
  const { folder, task } = await captured(PAGE, '--scale', '2', '--height', '300');
  const [picture, words] = ['400@2x.png', 'words/400@2x.json'].map((name) => readFileSync(join(task, name)));
  const plain = folderWith({ '400.png': picture, 'words/400.json': words });
  const settings = resolveSettings([], folder);
  const sources = new OpenSources(settings, host);
  const original = { source: sourceAt(join(plain, '400.png'), 'original'), view: '400', manifest: { extent: 'top' } };
  const pair = { view: '400', original, candidate: { source: sourceAt(join(folder, 'shop.html'), 'candidate') } };
  const found = await renderPair(pair, settings, sources);
  expectSameWords((await found.original.layout()).texts, await found.candidate.texts());
  expect(found.isCut).toEqual({ original: true, candidate: true });
  await sources.close();
});

test('words are never read with another picture, and their absence changes no digest', async () => {
  const project = await captured(PAGE);
  const [shot, words] = ['400.png', 'words/400.json'].map((name) => join(project.task, name));
  const digestNow = async () => (await project.call('run')).report.results[0].digests.original;
  const withWords = await digestNow();
  const bytes = readFileSync(words);
  rmSync(words);
  expect(await rendered(shot)).toMatchObject({ texts: undefined, warnings: [], loaded: { [words]: null } });
  expect(await digestNow()).not.toBe(withWords);
  writeFiles(project.task, { 'words/400.json': bytes });
  expect(await digestNow()).toBe(withWords);

  writeFiles(project.task, { '400.png': await sharp(shot).flip().toBuffer() });
  expect(await rendered(shot)).toMatchObject({ texts: undefined, warnings: [{ code: 'words-outdated' }] });
});

test('a damaged file of words is an error that names it', async () => {
  const { task, text } = await captured(PAGE);
  const whole = text('corpus/shots/shop/words/400.json');
  for (const [content, cause] of [
    [whole.slice(0, -20), /missing/],
    ['', /empty/],
    [whole.replace('"format": 1', '"format": 2'), /newer Fidelity/],
    [whole.replace(/"Top",[\d.]+/, '"Top","left"'), /number/],
  ]) {
    writeFiles(task, { 'words/400.json': content });
    const { message } = await rendered(join(task, '400.png')).catch((error) => error);
    expect(message).toContain('400.json');
    expect(message).toMatch(cause);
  }
});

test('no part of a secret is stored, even where it has spaces or is broken over lines', async () => {
  vi.stubEnv('SHOP_TOKEN', 'zq81xw72vy63');
  vi.stubEnv('SHOP_PASSWORD', 'open sesame now');
  const page = html(
    '<p>Key zq81xw72vy63 end</p><p style="width:5ch;overflow-wrap:anywhere">zq81xw72vy63<p>say open <b>sesame</b> now twice',
    'body{font:20px monospace}',
  );
  const { task } = await captured(page).finally(vi.unstubAllEnvs);
  const { texts } = await rendered(join(task, '400.png'));
  expect(texts.map(({ text }) => text)).toEqual(['Key end', 'say', 'twice']);
});
