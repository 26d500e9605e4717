import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { run, WarmWorkers } from '#harness/index.js';
import { descendantsOf } from '../../helpers/processes.js';
import { folderWith, ROOT, writeFiles } from '../../helpers/project.js';

const page = (text) =>
  `<!doctype html><link rel="stylesheet" href="a.css"><h1>Tide tables</h1><p>${text}</p><p>High water at noon.</p>`;
const configWith = (settings) => ({
  fonts: ['fonts'],
  widths: [390],
  suites: { pages: { originals: 'pages/*/index.html', candidate: 'site/index.html' } },
  ...settings,
});
const browsers = () =>
  descendantsOf(process)
    .filter(({ command }) => command.includes('--headless'))
    .map(({ pid }) => pid);

it('gives the results of a fresh run after every kind of change, and leaves nothing running', async () => {
  const cwd = folderWith({
    'fidelity.config.json': configWith(),
    'fonts/notes.txt': '',
    'corpus/pages/a/index.html': page('Low water at six.'),
    'corpus/pages/a/a.css': 'body { font-family: serif }',
    'site/index.html': page('Low water at six.'),
    'site/a.css': 'body { font-family: serif } h1 { margin-left: 9px }',
  });
  const font = readdirSync(join(ROOT, 'fonts')).find((name) => /sans.*regular/i.test(name));
  const changes = {
    nothing: {},
    'the candidate': { 'site/a.css': 'body { font-family: "Corpus Sans", serif } h1 { margin-left: 5px }' },
    'the original': { 'corpus/pages/a/index.html': page('Low water at ten.') },
    'the colour scheme': {
      'site/a.css':
        'body { font-family: "Corpus Sans", serif } @media (prefers-color-scheme: dark) { p { color: red } }',
      'fidelity.config.json': configWith({ colorScheme: 'dark' }),
    },
    'a script that stores something': {
      'site/index.html': page(
        '<script>document.write(localStorage.visits = (localStorage.visits ?? "") + "once")</script>',
      ),
    },
    'that script again': {
      'site/index.html': page(
        '<script>document.write(localStorage.visits = (localStorage.visits ?? "") + "and again")</script>',
      ),
    },
    'a font': { [`fonts/${font}`]: readFileSync(join(ROOT, 'fonts', font)) },
    'the config': { 'fidelity.config.json': configWith({ tolerance: { shift: 6 } }) },
  };
  const warm = new WarmWorkers();
  onTestFinished(() => warm.close());
  const [scores, started] = [[], []];
  for (const [name, files] of Object.entries(changes)) {
    writeFiles(cwd, files);
    const kept = await run({ cwd, warm, workers: 1 });
    started.push(Math.min(...browsers()));
    const fresh = await run({ cwd, workers: 1, cache: false });
    expect([kept.results, kept.environment], name).toEqual([fresh.results, fresh.environment]);
    scores.push(kept.results[0].score);
    // Loading it changes the environment, which is no reason to start anew.
    await import('sharp');
  }
  expect(new Set(scores).size).toBe(scores.length);
  expect(started.map((pid) => pid === started[0])).toEqual([true, true, true, true, true, true, false, false]);

  const stopped = new AbortController();
  const interrupted = await run({ cwd, warm, workers: 1, signal: stopped.signal, onProgress: () => stopped.abort() });
  expect(interrupted.code).toBe('interrupted');
  expect((await run({ cwd, warm, workers: 1 })).results[0].score).toBe(scores.at(-1));
  await warm.close();
  expect(browsers()).toEqual([]);
});
