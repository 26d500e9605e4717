import { execFile, execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { run, show, trend } from '#harness/index.js';
import { writeReportFiles } from '#harness/report/files.js';
import { readHistory } from '#harness/report/history.js';
import { listFiles } from '#harness/system/files.js';
import { fidelity } from '../../helpers/in-process.js';
import { blocksPng } from '../../helpers/pictures.js';
import { folderWith, ROOT, writeFiles } from '../../helpers/project.js';
import { report, result } from '../../helpers/reports.js';

const config = { history: 3, suites: { art: { originals: 'art/*.png', candidate: 'out/{case}.png' } } };
const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd, encoding: 'utf8' });

let cwd;
const commits = [];
const runs = [];

// Four nights, on the third of which b breaks.
beforeAll(async () => {
  const good = await blocksPng();
  const files = ['corpus/art/a.png', 'corpus/art/b.png', 'out/a.png'].map((path) => [path, good]);
  cwd = folderWith({ 'fidelity.config.json': config, ...Object.fromEntries(files) });
  git(cwd, 'init', '-q');
  for (const drop of [0, 0, 12, 12]) {
    writeFiles(cwd, { 'out/b.png': await blocksPng(drop) });
    git(cwd, 'commit', '-q', '--allow-empty', '-m', 'night');
    commits.push(git(cwd, 'rev-parse', 'HEAD').trim());
    runs.push(await run({ cwd }));
    if (runs.length === 1) cpSync(join(cwd, 'reports/latest'), join(cwd, 'first'), { recursive: true });
  }
});

test('each run gives its change since the last', () => {
  const { score } = runs[2].results[1];
  expect(runs.map(({ changes }) => changes?.mean)).toEqual([undefined, 0, expect.closeTo(score / 2), 0]);
});

describe('trend', () => {
  test('names what got worse, and the commits between which it did', async () => {
    const { code, stdout } = await fidelity(join(cwd, 'out'), ['trend']);
    expect(code).toBe(0);
    expect(stdout).toContain('1 view got worse');
    expect(stdout).toMatch(new RegExp(`art/b@b .* 0.00 → .* ${commits[1].slice(0, 8)}\\.\\.${commits[2].slice(0, 8)}`));
  });

  test("gives one view's scores, over as many runs as the config keeps", async () => {
    const { report } = await fidelity(cwd, ['trend', 'art/b', '--json']);
    const { score } = runs[3].results[1];
    expect(report.views).toEqual([{ id: 'art/b@b', scores: [0, score, score] }]);
    expect((await trend({ cwd, filters: ['art/a'] })).worse).toEqual([]);
  });

  test('reads a downloaded history without a config', async () => {
    const elsewhere = folderWith({ 'artifact/history.json': readFileSync(join(cwd, 'reports/history.json')) });
    for (const reports of ['artifact', 'artifact/history.json'])
      expect((await trend({ cwd: elsewhere, reports })).worse).toHaveLength(1);
  });

  test('does not call an empty history or a mistyped filter "nothing got worse"', async () => {
    const fresh = await fidelity(folderWith({ 'fidelity.config.json': config }), ['trend']);
    expect(fresh).toMatchObject({ code: 2, stderr: expect.stringContaining('holds no runs yet') });
    await expect(trend({ cwd, filters: ['atr'] })).rejects.toThrow('Did you mean "art"?');
  });
});

test('processes that record at once lose nothing', async () => {
  const folder = folderWith();
  const script = `import { recordRun } from '#harness/report/history.js';
    for (let i = 0; i < 5; i++) await recordRun(process.argv[1], JSON.parse(process.argv[2]));`;
  const args = ['--input-type=module', '-e', script, folder, JSON.stringify(report([result('s/a@1', 1)]))];
  await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, args, { cwd: ROOT })));
  expect((await readHistory(folder)).runs).toHaveLength(15);
});

test.each([0, 1, 1001])('report.json holds the whole report of %i views, one a line', async (count) => {
  const into = folderWith();
  const whole = report(Array.from({ length: count }, (_, i) => result(`s/a@${i}`, i / 100)));
  await writeReportFiles(whole, { into });
  expect(await listFiles(into)).toEqual(['index.html', 'junit.xml', 'report.json', 'results.csv', 'summary.md']);
  const json = readFileSync(join(into, 'report.json'), 'utf8');
  expect(JSON.parse(json)).toEqual(whole);
  expect(json.trim().split('\n')).toHaveLength(count + 2);
  expect(readFileSync(join(into, 'index.html'), 'utf8')).not.toContain(into);
});

describe('show', () => {
  test('hands the last report to the browser', async () => {
    const tools = folderWith({ browser: '#!/bin/sh\nprintf %s "$1" > "$0.opened"\n' });
    chmodSync(join(tools, 'browser'), 0o755);
    const page = join(cwd, 'reports/latest/index.html');
    const shown = await fidelity(join(cwd, 'out'), ['show'], { BROWSER: join(tools, 'browser') });
    expect(shown).toMatchObject({ code: 0, stdout: `${page}\n`, stderr: '' });
    await expect.poll(() => readFileSync(join(tools, 'browser.opened'), 'utf8'), { timeout: 60_000 }).toBe(page);
  });

  test('says so where no browser starts', async () => {
    const { code, stderr } = await fidelity(cwd, ['show'], { BROWSER: join(cwd, 'no-such-browser') });
    expect([code, stderr]).toEqual([0, expect.stringContaining('Open that file')]);
  });

  test('prints the other formats', async () => {
    for (const [format, file] of [
      ['csv', 'results.csv'],
      ['junit', 'junit.xml'],
    ]) {
      const { stdout } = await fidelity(cwd, ['show', '--format', format]);
      expect(stdout.replaceAll(`${cwd}/`, '')).toBe(
        readFileSync(join(cwd, 'reports/latest', file), 'utf8').replaceAll(`${cwd}/`, ''),
      );
    }
  });

  test('prints text as a run does, and all of it with --all', async () => {
    const many = folderWith({ 'r.json': report(Array.from({ length: 20 }, (_, i) => result(`s/a@${i}`, 5))) });
    expect(await (await show({ cwd: many, report: 'r.json' })).text('text')).toContain('8 more views');
    const { stdout } = await fidelity(many, ['show', 'r.json', '--format', 'text', '--all']);
    expect(stdout.match(/s\/a@\d+ /g)).toHaveLength(20);
  });

  test('sets a report against any earlier one', async () => {
    const shown = await show({ cwd, against: 'first' });
    expect(await shown.text('markdown')).toContain('1 view worse.');
    const [picture] = readFileSync(await shown.page(), 'utf8').match(/pictures\/_before\/[^"]+/);
    expect(readFileSync(join(cwd, 'reports/latest', picture))).toEqual(await blocksPng(0));
  });

  test("does not lend a saved report a later run's pictures", async () => {
    writeFiles(cwd, { 'old.json': runs[2], 'new.json': runs[3] });
    const picturesOf = async (report) => Object.keys((await show({ cwd, report })).report.results[1].images);
    expect(await picturesOf('old.json')).toEqual([]);
    expect(await picturesOf('new.json')).toContain('diff');
  });

  test.each([
    ['PK\x03\x04', 'Unpack it first'],
    ['{"format":1,"status":"pass","resu', 'cut short'],
    ['null', 'not a Fidelity report'],
    ['{"format":2}', 'newer Fidelity'],
    ['{"format":1,"status":"pass","results":[{}]}', 'damaged at result 1'],
  ])('refuses %j', async (content, message) => {
    await expect(show({ cwd: folderWith({ 'r.json': content }), report: 'r.json' })).rejects.toThrow(message);
  });

  test('exits 2 where there is no report', async () => {
    const { code, stderr } = await fidelity(folderWith(), ['show']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('"fidelity run" or "fidelity compare" writes one')]);
  });
});
