import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { watch } from '#harness/index.js';
import { blocksPng } from '../../helpers/pictures.js';
import { eventually, startForTest } from '../../helpers/processes.js';
import { folderWith, writeFiles } from '../../helpers/project.js';

function startWatching(cwd) {
  const stop = new AbortController();
  const reports = [];
  const ended = watch({ cwd, signal: stop.signal, onReport: (report) => reports.push(report) });
  onTestFinished(() => {
    stop.abort();
    return ended;
  });
  return reports;
}

test('each edit is followed by a run: of a candidate, the corpus, and the config, broken or fixed', async () => {
  const config = { suites: { s: { originals: '*.png', candidate: 'site/{case}.png' } } };
  const [right, wrong] = [await blocksPng(), await blocksPng(14)];
  const cwd = folderWith({ 'fidelity.config.json': config, 'corpus/a.png': right, 'site/a.png': wrong });
  const reports = startWatching(cwd);
  const lastIs = (status, views) =>
    eventually(() => [reports.at(-1)?.status, reports.at(-1)?.results.length]).toEqual([status, views]);
  await lastIs('fail', 1);
  writeFiles(cwd, { 'site/a.png': right });
  await lastIs('pass', 1);
  writeFiles(cwd, { 'corpus/b.png': right });
  await lastIs('fail', 2);
  writeFiles(cwd, { 'fidelity.config.json': '{' });
  await lastIs('error', 0);
  rmSync(join(cwd, 'corpus/b.png'));
  writeFiles(cwd, { 'fidelity.config.json': config });
  await lastIs('pass', 1);
});

test('a candidate outside the project is watched too', async () => {
  const root = folderWith({
    'project/fidelity.config.json': { suites: { s: { originals: '*.png', candidate: '../site/{case}.png' } } },
    'project/corpus/a.png': await blocksPng(),
    'site/a.png': await blocksPng(14),
  });
  const reports = startWatching(join(root, 'project'));
  await eventually(() => reports.length).toBe(1);
  const fixed = await blocksPng();
  const fixAndLook = () => {
    if (reports.length === 1) writeFiles(root, { 'site/a.png': fixed });
    return sleep(400).then(() => reports.at(-1).status);
  };
  await eventually(fixAndLook).toBe('pass');
});

test('a converter that writes into the project does not keep it running', async () => {
  const convert = ['sh', '-c', 'date +%N >> log.txt; sleep 0.2; cp "$0" "$1"', '{original}', '{out}'];
  const cwd = folderWith({
    'fidelity.config.json': { suites: { s: { originals: '*.png', convert } } },
    'corpus/a.png': await blocksPng(),
  });
  const reports = startWatching(cwd);
  await eventually(() => reports.length).toBe(2);
  await sleep(2000);
  expect(reports).toHaveLength(2);
});

test('the command prints each run, and Ctrl-C ends it with the last verdict', async () => {
  const cwd = folderWith({
    'fidelity.config.json': { suites: { s: { originals: '*.png', candidate: 'site/{case}.png' } } },
    'corpus/a.png': await blocksPng(),
    'site/a.png': await blocksPng(),
  });
  const { child, output, done } = startForTest(cwd, ['run', '--watch']);
  await eventually(() => output.stderr).toContain('Watching');
  writeFiles(cwd, { 'site/a.png': await blocksPng(14) });
  await eventually(() => output.stderr.match(/Watching/g).length).toBe(2);
  child.kill('SIGINT');
  expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining('site/a.png changed') });
});
