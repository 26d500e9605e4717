import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gate, ratchet } from '#harness/index.js';
import { blocksPng, boxesPng } from '../../helpers/pictures.js';
import { startFidelity } from '../../helpers/project.js';
import { CONFIG, commitAll, page, pageProject, pictureProject, ratcheted } from './projects.js';

const ceilingOf = (project, name) => project.json(`baselines/shots/${name}.json`).views[name];

test('a project without ignore rules commits no reports', async () => {
  const project = await ratcheted({ a: 0 }, { '.gitignore': '' });
  commitAll(project);
  expect(project.git('ls-files')).toMatch(/baselines/);
  expect(project.git('ls-files')).not.toMatch(/reports/);
});

describe('ratchet', () => {
  test('records, lowers, raises and prunes from the command line', async () => {
    const project = await pictureProject({ a: 12, b: 0 });
    const { code, report } = await project.call('ratchet');
    expect([code, report.ratcheted[0].change]).toEqual([0, 'recorded']);
    expect(ceilingOf(project, 'a').score).toBeCloseTo(report.results[0].score + 0.05, 1);

    await Promise.all([project.drop('a', 0), project.drop('b', 9)]);
    expect(await project.cli('ratchet')).toMatchObject({ code: 1, stdout: expect.stringContaining('--raise') });
    expect([ceilingOf(project, 'a').score, ceilingOf(project, 'b').score]).toEqual([0.05, 0.05]);
    const partial = await project.cli('gate', 'shots/a');
    expect([partial.code, partial.stdout]).toEqual([0, expect.stringContaining('Partial run')]);
    expect(await project.cli('ratchet', '--raise', 'shots/b')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/--reason/),
    });

    rmSync(join(project.folder, 'corpus/shots/a.png'));
    expect((await project.cli('ratchet', '--prune', '--raise', 'shots/b', '--reason', 'new "logo"')).code).toBe(0);
    expect(ceilingOf(project, 'b').raised).toEqual({ from: 0.05, reason: 'new "logo"' });
    expect(readdirSync(join(project.folder, 'baselines/shots'))).toEqual(['b.json']);
  });

  test('takes no unreadable original for a known failure, although it has no candidate either', async () => {
    const project = await pictureProject({ a: 0 }, { 'corpus/shots/b.png': (await blocksPng()).subarray(0, 99) });
    const { code, report } = await project.call('ratchet');
    expect([code, report.results[1].message]).toEqual([2, expect.stringContaining('corpus/shots/b.png')]);
    expect(readdirSync(join(project.folder, 'baselines/shots'))).toEqual(['a.json']);
  });

  test('two writers at once, and one that was killed, lose nothing', async () => {
    const names = ['a', 'b', 'c', 'd'];
    const files = {};
    for (const name of names) Object.assign(files, { [`corpus/s/one/${name}.png`]: await blocksPng() });
    for (const name of names) Object.assign(files, { [`out/one/${name}.png`]: await blocksPng(4) });
    const config = { suites: { s: { originals: 's/*/', candidate: 'out/{case}' } } };
    const project = await pictureProject({}, { ...files, 'fidelity.config.json': config });
    project.write({ 'baselines/s/.one.json.0123456789ab.tmp': '{"format": 1, "sui' });
    const runs = await Promise.all(
      names.map((name) => startFidelity(project.folder, ['ratchet', `s/one@${name}`]).done),
    );
    expect(runs.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
    expect(Object.keys(project.json('baselines/s/one.json').views)).toEqual(names);

    const many = await ratcheted(Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`p${index}`, 9])));
    for (let index = 0; index < 12; index++) await many.drop(`p${index}`, 0);
    const { child, done } = startFidelity(many.folder, ['ratchet']);
    const watch = setInterval(() => ceilingOf(many, 'p0').score === 0.05 && child.kill('SIGKILL'), 1);
    await done.finally(() => clearInterval(watch));
    expect([(await many.cli('gate')).code, (await many.cli('ratchet')).code]).toEqual([0, 0]);
    expect(ceilingOf(many, 'p11').score).toBe(0.05);
  });

  test('branches that improve different cases merge without conflict', async () => {
    const project = await ratcheted({ a: 9, b: 9 });
    commitAll(project);
    for (const name of ['a', 'b']) {
      project.git('checkout', '-qb', name, 'main');
      await project.drop(name, 0);
      await project.cli('ratchet');
      commitAll(project);
    }
    project.git('merge', '-q', '--no-edit', 'a');
    expect([ceilingOf(project, 'a').score, ceilingOf(project, 'b').score]).toEqual([0.05, 0.05]);
  });
});

describe('gate', () => {
  test('one moved word on a 23,000 px page fails', async () => {
    const tall = (drop) => {
      const words = Array.from({ length: 760 * 8 }, (_, index) => {
        const [column, row] = [index % 8, Math.floor(index / 8)];
        return [10 + column * 48, 20 + row * 30 + (index === 3001 ? drop : 0), 22 + ((index * 7) % 15), 10];
      });
      return boxesPng(words, { width: 400, height: 23_000 });
    };
    const project = await ratcheted({}, { 'corpus/shots/a.png': await tall(0), 'out/a.png': await tall(0) });
    project.write({ 'out/a.png': await tall(5) });
    const { code, report } = await project.call('gate');
    expect([code, report.results[0].newDefects.length]).toEqual([1, 1]);
  });

  test('a changed original or tolerance fails although the score fell, and is named', async () => {
    const project = await ratcheted({ a: 9, b: 9 });
    project.write({
      'corpus/shots/a.png': await blocksPng(9),
      'fidelity.config.json': { ...CONFIG, tolerance: { shift: 8 } },
    });
    const { code, report } = await project.call('ratchet');
    expect([code, ...report.results.map(({ message }) => message)]).toEqual([
      1,
      expect.stringContaining('The original changed'),
      expect.stringContaining('"tolerance.shift" (the default then, 8 now) changed'),
    ]);
  });

  test('a lost button and a wrong total fail although a larger defect was fixed, each with a picture', async () => {
    const bill = (css, total) => page(css, `<p>Total: ${total}</p>`);
    const project = pageProject(
      { widths: [400] },
      {
        'corpus/pages/p/index.html': bill('', '149.00'),
        'site/p/index.html': bill('nav,h1,p{opacity:.3}nav{visibility:hidden}', '149.00'),
      },
    );
    const before = (await project.call('ratchet')).report.results[0];
    project.write({ 'site/p/index.html': bill('button{visibility:hidden}', '148.00') });
    const { code, report } = await project.call('gate');
    const [{ score, code: rule, newDefects }] = report.results;
    expect([code, score < before.score, rule]).toEqual([1, true, 'content-lost']);
    expect(newDefects.map(({ hint }) => hint)).toEqual([
      expect.stringContaining('missing'),
      expect.stringContaining('149.00'),
    ]);
    for (const { crop } of newDefects) expect(existsSync(join(project.folder, report.folder, crop))).toBe(true);
  });

  test("a page's ceilings hold whichever widths run, and name the file of the original that changed", async () => {
    const html = page('', '<link rel=stylesheet href=a.css>');
    const css = '@media (min-width: 700px) { nav { background: url(wide.png) } }';
    const side = async (folder) => ({
      [`${folder}/index.html`]: html,
      [`${folder}/a.css`]: css,
      [`${folder}/wide.png`]: await blocksPng(),
    });
    const project = pageProject(
      { widths: [400, 800] },
      { ...(await side('corpus/pages/p')), ...(await side('site/p')) },
    );
    await project.cli('ratchet', '--workers', '1');
    expect((await project.cli('gate', 'pages/p@800', '--no-cache')).code).toBe(0);
    project.write({ 'corpus/pages/p/a.css': `${css} ` });
    const { code, stdout } = await project.cli('gate');
    expect([code, stdout]).toEqual([1, expect.stringContaining('corpus/pages/p/a.css')]);
  });

  test('a button that shows only from 1024 to 1100 px is caught by auto widths, which get no ceilings', async () => {
    const fitted = 'button{display:none}@media (min-width:1024px) and (max-width:1100px){button{display:block}}';
    const files = { 'corpus/pages/p/index.html': page(), 'site/p/index.html': page(fitted) };
    expect((await pageProject({ widths: [1024] }, files).cli('run')).code).toBe(0);
    const project = pageProject({ widths: [1024, 'auto'] }, files);
    const { code, report } = await project.call('ratchet');
    const verdicts = report.results.map(({ view, status }) => `${view} ${status}`);
    expect([code, verdicts]).toEqual([1, ['1023 fail', '1024 pass', '1100 pass', '1101 fail']]);
    expect(Object.keys(project.json('baselines/pages/p.json').views)).toEqual(['1024']);
  });

  test.each([
    ['conflict markers', (text) => `<<<<<<< HEAD\n${text}=======\n${text}>>>>>>> other\n`, /a\.json:1: .*conflict/],
    ['a newer format', (text) => text.replace('"format": 1', '"format": 2'), /a\.json has format 2.*Upgrade/],
    ['a score that is no number', (text) => text.replace(/"score":[\d.]+/, '"score":"high"'), /a\.json:\d+/],
    ['half a file', (text) => text.slice(0, 40), /a\.json:\d+/],
  ])('ceilings with %s are an error, and stay as they are', async (_, damage, message) => {
    const project = await ratcheted({ a: 0 });
    const damaged = damage(project.text('baselines/shots/a.json'));
    project.write({ 'baselines/shots/a.json': damaged });
    for (const command of [gate, ratchet]) {
      expect(await command({ cwd: project.folder })).toMatchObject({
        status: 'error',
        message: expect.stringMatching(message),
      });
    }
    expect(project.text('baselines/shots/a.json')).toBe(damaged);
  });
});

describe('--report', () => {
  test('is stale once the code that a critic ran has changed', async () => {
    const critics = { unit: { command: ['sh', 'unit.sh'] } };
    const project = await pictureProject(
      { a: 0 },
      { 'fidelity.config.json': { ...CONFIG, critics }, 'unit.sh': 'true' },
    );
    await project.cli('run');
    expect((await project.cli('ratchet', '--report', 'reports/latest')).code).toBe(0);
    project.write({ 'unit.sh': 'false' });
    expect(await project.cli('gate', '--report', 'reports/latest')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/is stale/),
    });
  });

  test("takes the scores from another checkout's run, and judges them again", async () => {
    const [ci, laptop] = [await pictureProject({ a: 9 }), await pictureProject({ a: 9 })];
    const { report } = await ci.call('gate');
    laptop.write({ 'ci.json': { ...report, results: [{ ...report.results[0], score: 40 }] } });
    expect((await laptop.cli('ratchet', '--report', 'ci.json')).code).toBe(0);
    expect(ceilingOf(laptop, 'a').score).toBe(40.05);
    expect((await laptop.cli('gate', '--report', join(ci.folder, 'reports/latest'), '--out', 'judged')).code).toBe(0);
    const judged = laptop.json('judged/report.json');
    expect([judged.status, existsSync(join(laptop.folder, 'judged', judged.results[0].images.diff))]).toEqual([
      'pass',
      true,
    ]);
  });

  test.each([
    ['candidate', async () => ({ 'out/a.png': await blocksPng(20) }), 'out/a.png changed'],
    ['original', async () => ({ 'corpus/shots/a.png': await blocksPng(20) }), 'corpus/shots/a.png changed'],
    ['corpus', async () => ({ 'corpus/shots/b.png': await blocksPng() }), 'shots/b is new'],
    [
      'config',
      () => ({ 'fidelity.config.json': { ...CONFIG, tolerance: { colour: 9 } } }),
      'settings of shots/a changed',
    ],
  ])('is refused once the %s has changed', async (_, change, cause) => {
    const project = await ratcheted({ a: 0 });
    project.write(await change());
    for (const command of [gate, ratchet]) {
      const { status, message } = await command({ cwd: project.folder, report: 'reports/latest/report.json' });
      expect([status, message]).toEqual(['error', expect.stringMatching(new RegExp(`is stale: .*${cause}`))]);
    }
  });

  test('is refused where a case was cut out of it', async () => {
    const project = await pictureProject({ a: 0, b: 9 });
    const { report } = await project.call('run');
    project.write({ 'cut.json': { ...report, results: report.results.slice(0, 1) } });
    const { code, stderr } = await project.cli('gate', '--report', 'cut.json');
    expect([code, stderr]).toEqual([2, expect.stringContaining('no result for shots/b')]);
  });
});
