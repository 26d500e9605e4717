import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { casesOfShard } from '#harness/distribute/shards.js';
import { merge } from '#harness/index.js';
import { fidelity } from '../../helpers/in-process.js';
import { blocksPng } from '../../helpers/pictures.js';
import { folderWith, ROOT, writeFiles } from '../../helpers/project.js';
import { projectFiles, withPictures } from './helpers.js';

const shard = (cwd, name, ...flags) => fidelity(cwd, ['run', '--shard', name, '--json', ...flags]);

test('every view is in exactly one shard, and shards differ by at most one view, in all and in each suite', () => {
  const plans = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.integer({ min: 1, max: 40 })), { maxLength: 12 });
  const property = fc.property(plans, fc.integer({ min: 1, max: 9 }), (plan, count) => {
    const cases = plan.map(([suite, views], id) => ({ id, suite, views }));
    const viewsOf = ({ id, suite, views, part = { from: 0, to: views } }) =>
      Array.from({ length: part.to - part.from }, (_, at) => `${suite}/${id}@${part.from + at}`);
    const counts = cases.map(({ views }) => views);
    const shards = Array.from({ length: count }, (_, index) =>
      casesOfShard(cases, counts, index, count).flatMap(viewsOf),
    );
    expect(shards.flat().sort()).toEqual(cases.flatMap(viewsOf).sort());
    for (const prefix of ['', 'a', 'b', 'c']) {
      const sizes = shards.map((views) => views.filter((view) => view.startsWith(prefix)).length);
      expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

describe('three shards, each from a checkout of its own', () => {
  let files;
  let whole;
  let home;
  const parts = [];
  const artifacts = folderWith();
  const [one, two, three] = [1, 2, 3].map((index) => join(artifacts, `shard-${index}`));
  beforeAll(async () => {
    files = await projectFiles({
      ignore: [{ rect: { x: 0, y: 0, width: 40, height: 40 }, views: [20], reason: 'logo' }],
    });
    home = folderWith(files);
    whole = (await fidelity(home, ['run', '--json', '--out', 'whole'])).report;
    for (const [at, artifact] of [one, two, three].entries()) {
      const checkout = folderWith(files);
      parts.push((await shard(checkout, `${at + 1}/3`)).report);
      cpSync(join(checkout, 'reports/latest'), artifact, { recursive: true });
    }
  });

  test('are even', () => {
    expect(parts.map(({ results }) => results.length)).toEqual([9, 9, 8]);
  });

  test('merge, in any order, into what one run gives, pictures included', async () => {
    const { code, report } = await fidelity(home, ['merge', three, join(one, 'report.json'), two, '--json']);
    expect([code, report.shard, report.warnings]).toEqual([1, undefined, []]);
    expect(withPictures(home, report)).toEqual(withPictures(home, whole));
    expect([report.inputs, report.environment]).toEqual([whole.inputs, whole.environment]);
  });

  test('the gate judges the merged report, and refuses a shard', async () => {
    const cwd = folderWith(files);
    await merge([one, two, three], { cwd, out: 'merged' });
    await fidelity(cwd, ['ratchet', '--report', 'merged/report.json']);
    expect((await fidelity(cwd, ['gate', '--report', 'merged/report.json'])).code).toBe(0);
    expect((await fidelity(cwd, ['gate', '--report', one])).code).toBe(2);
  });

  test('merge with no checkout, and with a shard in reports/latest', async () => {
    const cwd = folderWith();
    cpSync(two, join(cwd, 'reports/latest'), { recursive: true });
    const report = await merge([one, 'reports/latest', three], { cwd });
    expect(withPictures(cwd, report)).toEqual(withPictures(home, whole));
  });

  test('what --json printed merges too, and says that the pictures are not there', async () => {
    const cwd = folderWith({ 'two.json': parts[1] });
    const { status, results, warnings } = await merge([one, 'two.json', three], { cwd });
    expect([status, results.length, warnings]).toEqual([
      'fail',
      26,
      [expect.stringMatching(/pictures of .*two\.json/)],
    ]);
  });

  const refusal = async (...paths) => {
    const { code, report } = await fidelity(folderWith(), ['merge', ...paths, '--json']);
    expect([code, report.results]).toEqual([2, []]);
    return report.message;
  };
  const edited = (change) => {
    const report = JSON.parse(readFileSync(join(two, 'report.json'), 'utf8'));
    change(report);
    return join(folderWith({ 'two.json': report }), 'two.json');
  };

  test('a missing or doubled shard is refused', async () => {
    expect(await refusal(one, three)).toMatch(/Shard 2\/3 is missing/);
    expect(await refusal(one, two, two, three)).toMatch(/Shard 2\/3 is given twice/);
  });

  test.each([
    ['another count', {}, '2/4', [], /4 shards, not 3/],
    ['another pass line', {}, '2/3', ['--pass', '50'], /other originals, candidates, settings/],
    ['a filter', {}, '2/3', ['shots'], /another run/],
    ['an original that it did not measure itself', { 'corpus/shots/long/1.png': 3 }, '2/3', [], /another run/],
    ['another converter', { 'convert.sh': 'cp "$1" "$2"' }, '2/3', [], /another convert\.sh/],
  ])('a shard with %s is refused', async (_name, changes, name, flags, message) => {
    const cwd = folderWith(files);
    for (const [path, value] of Object.entries(changes))
      writeFiles(cwd, { [path]: value === 3 ? await blocksPng(3) : value });
    await shard(cwd, name, ...flags);
    expect(await refusal(one, join(cwd, 'reports/latest'), three)).toMatch(message);
  });

  test('so is one from other machines, one that lost a result, one cut short, and a whole run', async () => {
    expect(
      await refusal(
        one,
        edited((report) => (report.environment.platform = 'darwin-arm64')),
        three,
      ),
    ).toMatch(/darwin-arm64/);
    expect(
      await refusal(
        one,
        edited((report) => report.results.pop()),
        three,
      ),
    ).toMatch(/damaged, or has been edited/);
    const cut = edited(() => {});
    writeFileSync(cut, readFileSync(cut).subarray(0, 500));
    expect(await refusal(one, cut, three)).toMatch(/cut short/);
    expect(await refusal(join(home, 'whole'))).toMatch(/is not a shard/);
  });
});

test('the pages of a PDF and the widths of a page are shared out too', async () => {
  const cwd = folderWith({
    'fidelity.config.json': {
      suites: {
        pdf: { originals: '*.pdf', candidate: 'corpus/{case}.pdf' },
        page: { originals: '*.html', candidate: 'corpus/{case}.html', widths: '300..700:100' },
      },
    },
    'corpus/a.pdf': readFileSync(join(ROOT, 'corpus/pdf/garden-report.pdf')),
    'corpus/b.html': '<h1>Hello</h1>',
  });
  const ids = [];
  for (const index of [1, 2])
    ids.push((await shard(cwd, `${index}/2`, '--out', `s${index}`)).report.results.map(({ id }) => id));
  expect(Math.abs(ids[0].length - ids[1].length)).toBeLessThanOrEqual(1);
  for (const each of ids) expect(new Set(each.map((id) => id.split('@')[0]))).toEqual(new Set(['page/b', 'pdf/a']));
  expect((await merge(['s1', 's2'], { cwd })).status).toBe('pass');
});

test('an empty shard is no pass, but merges; and an unreadable original stays an error', async () => {
  const cwd = folderWith({
    'fidelity.config.json': { suites: { s: { originals: '*.pdf', candidate: 'corpus/{case}.pdf' } } },
    'corpus/a.pdf': 'not a PDF',
  });
  await shard(cwd, '1/2', '--out', 's1');
  expect(await shard(cwd, '2/2', '--out', 's2')).toMatchObject({
    code: 2,
    report: { message: expect.stringMatching(/fewer shards/) },
  });
  expect(await merge(['s1', 's2'], { cwd })).toMatchObject({ status: 'error', results: [{ id: 's/a', score: null }] });
});

test('a critic of the whole project runs once, and its verdict reaches the merged report', async () => {
  const cwd = folderWith(
    await projectFiles({ pass: 100, critics: { lint: { command: ['sh', '-c', 'echo x >> .ran; exit 1'] } } }),
  );
  for (const index of [1, 2]) await shard(cwd, `${index}/2`, '--out', `s${index}`);
  expect(await merge(['s2', 's1'], { cwd })).toMatchObject({
    status: 'fail',
    critics: [{ name: 'lint', status: 'fail' }],
  });
  expect(readFileSync(join(cwd, '.ran'), 'utf8')).toBe('x\n');
});

test.each(['0/3', '4/3', '2', '1/0', '1.5/3'])('--shard %s is refused', async (name) => {
  const { code, report } = await shard(folderWith(await projectFiles()), name);
  expect([code, report.message]).toEqual([2, expect.stringMatching(/is not a shard\. Write I\/N/)]);
});
