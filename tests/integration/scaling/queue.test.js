import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { blocksPng } from '../../helpers/pictures.js';
import { eventually, startForTest } from '../../helpers/processes.js';
import { fidelity, folderWith, writeFiles } from '../../helpers/project.js';
import { serve } from '../page/helpers.js';
import { projectFiles, startRedis, withPictures } from './helpers.js';

let files;
let local;
beforeAll(async () => {
  files = await projectFiles();
  const cwd = folderWith(files);
  const { report } = await fidelity(cwd, ['run', '--json']);
  local = { ...report, results: withPictures(cwd, report) };
});

async function startWorker({ url }, own = files, env = {}) {
  const cwd = folderWith(own);
  const worker = startForTest(cwd, ['worker', '--queue', url, '--workers', '1'], env);
  await eventually(() => worker.output.stdout).toContain('serves');
  return { ...worker, cwd };
}

function startRun({ url }, { own = files, flags = [] } = {}) {
  const cwd = folderWith(own);
  return { cwd, ...startForTest(cwd, ['run', '--queue', url, '--json', ...flags], { BEFORE: 'exit 9' }) };
}

async function expectAsLocal({ cwd, done }) {
  const { code, report } = await done;
  expect(withPictures(cwd, report)).toEqual(local.results);
  expect([code, report.inputs, report.environment]).toEqual([1, local.inputs, local.environment]);
}

/** A worker whose converter waits, in mid-job, until `release` is called. */
async function startBusyWorker(redis) {
  const marks = folderWith();
  const BEFORE = `touch ${marks}/busy; until [ -e ${marks}/go ]; do sleep 0.05; done`;
  const worker = await startWorker(redis, files, { BEFORE, TMPDIR: marks });
  const run = startRun(redis);
  await eventually(() => existsSync(join(marks, 'busy'))).toBe(true);
  return { worker, run, marks, release: () => writeFiles(marks, { go: '' }) };
}

test('two workers give two runs at once what a local run gives, pictures included, and Redis is left empty', async () => {
  const redis = await startRedis();
  const workers = await Promise.all([startWorker(redis), startWorker(redis)]);
  await Promise.all([startRun(redis), startRun(redis)].map(expectAsLocal));
  await eventually(() => redis.ask((client) => client.keys('*'))).toEqual([]);
  for (const { child, done } of workers) {
    child.kill('SIGTERM');
    expect(await done).toMatchObject({ code: 0, stderr: '' });
  }
});

describe('a worker must hold the same inputs', () => {
  test('one with another original stays out, and the others do the work', async () => {
    const redis = await startRedis();
    const stale = await startWorker(redis, { ...files, 'corpus/shots/long/7.png': await blocksPng(3) });
    await startWorker(redis);
    await expectAsLocal(startRun(redis));
    expect(stale.output.stdout).toMatch(/Stays out of .*another corpus\/shots\/long\/7\.png/);
    expect(stale.output.stdout).not.toContain('Measured');
  });

  test("it never runs the run's command, only its own", async () => {
    const redis = await startRedis();
    const worker = await startWorker(redis);
    const suites = { icons: { originals: 'icons/*.png', convert: ['touch', 'foreign'] } };
    const run = startRun(redis, {
      own: { ...files, 'fidelity.config.json': { suites } },
      flags: ['--queue-wait', '3'],
    });
    const { code, report } = await run.done;
    expect([code, report.results.map(({ score }) => score)]).toEqual([2, [null, null, null]]);
    expect(report.results[0].message).toMatch(/No worker holds the same inputs.*another config or corpus for icons\/a/);
    expect([worker.cwd, run.cwd].map((cwd) => existsSync(join(cwd, 'foreign')))).toEqual([false, false]);
  });

  test.each([
    ['differs', { 'site/a.css': '' }],
    ['is missing', {}],
  ])('a stylesheet that %s is found once the page asks for it, and the result is not taken', async (_name, stale) => {
    const redis = await startRedis();
    const { origin } = await serve({ '/a.js': '' });
    const shared = {
      'fidelity.config.json': {
        widths: [300],
        suites: { pages: { originals: '*.html', candidate: 'site/{case}.html' } },
      },
      'corpus/a.html': '<h1>Hello</h1>',
      'site/a.html': `<link rel=stylesheet href=a.css><script src=${origin}/a.js></script><h1>Hello</h1>`,
    };
    const own = { ...shared, 'site/a.css': 'h1{color:red}' };
    const worker = await startWorker(redis, { ...shared, ...stale });
    const refused = await startRun(redis, { own, flags: ['--queue-wait', '3'] }).done;
    expect(refused).toMatchObject({
      code: 2,
      report: { results: [{ score: null, message: expect.stringContaining('another site/a.css') }] },
    });
    writeFiles(worker.cwd, own);
    const measured = await startRun(redis, { own, flags: ['--widths', '320'] }).done;
    expect(measured).toMatchObject({
      code: 1,
      report: { results: [{ id: 'pages/a@320', score: expect.any(Number) }] },
    });
  });
});

describe('faults', () => {
  test.each(['SIGKILL', 'SIGINT'])(
    'a worker ended by %s in mid-job: another takes the job, and nothing stays behind',
    async (signal) => {
      const redis = await startRedis();
      const { worker, run, marks } = await startBusyWorker(redis);
      worker.child.kill(signal);
      await worker.done;
      await startWorker(redis);
      await expectAsLocal(run);
      await eventually(() => readdirSync(marks)).toEqual(['busy']);
    },
  );

  test('Redis restarted with all its data lost: every view is still counted once', async () => {
    const redis = await startRedis();
    const { run, release } = await startBusyWorker(redis);
    await redis.stop();
    release();
    await redis.start();
    await expectAsLocal(run);
  });

  test('Redis gone for good: what was not measured is an error', async () => {
    const redis = await startRedis();
    const { done } = startRun(redis, { flags: ['--queue-wait', '4'] });
    await eventually(() => redis.ask((client) => client.scard('fidelity:runs'))).toBe(1);
    await redis.stop();
    const { code, report } = await done;
    expect([code, report.results.length]).toEqual([2, 5]);
    expect(report.results[0].message).toMatch(/Redis at .* failed/);
  });

  test('Ctrl-C takes the run off the queue, and the worker serves the next', async () => {
    const redis = await startRedis();
    const { run, marks, release } = await startBusyWorker(redis);
    run.child.kill('SIGINT');
    expect(await run.done).toMatchObject({
      code: 2,
      report: { results: [], message: expect.stringContaining('interrupted') },
    });
    await eventually(() => readdirSync(marks)).toEqual(['busy']);
    await eventually(() => redis.ask((client) => client.keys('*'))).toEqual([]);
    release();
    await expectAsLocal(startRun(redis));
  });

  test('no worker, no Redis and a wrong password are errors that say so, and the password stays out of them', async () => {
    const messageOf = async (url) => {
      const { code, report } = await startRun({ url }, { flags: ['--queue-wait', '0.5'] }).done;
      expect(code).toBe(2);
      return report.message ?? report.results[0].message;
    };
    const redis = await startRedis('--requirepass', 'right-one');
    const as = (password) => `redis://:${password}@127.0.0.1:${redis.port}`;
    expect(await messageOf(as('right-one'))).toMatch(
      `No worker served the queue for 0.5 s. Start "fidelity worker --queue ${redis.url}"`,
    );
    expect(await messageOf(as('wrong-one'))).toMatch(`Redis at ${redis.url} cannot be used (WRONGPASS`);
    await redis.stop();
    expect(await messageOf(redis.url)).toMatch(/cannot be used .*ECONNREFUSED/);
    expect(await messageOf(`127.0.0.1:${redis.port}`)).toMatch(/not a Redis URL/);
  });
});

test("a local run never loads the queue's packages", async () => {
  const cwd = folderWith({
    ...files,
    'note.cjs': `process.on('exit', () => require('fs').appendFileSync('loaded', Object.keys(require.cache).join('\\n')))`,
  });
  await fidelity(cwd, ['run'], { NODE_OPTIONS: '--require ./note.cjs' });
  const loaded = readFileSync(join(cwd, 'loaded'), 'utf8');
  expect(loaded).toMatch(/fast-glob/);
  expect(loaded).not.toMatch(/bullmq|ioredis/);
});
