import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blocksPng } from '../../helpers/pictures.js';
import { fidelity, folderWith } from '../../helpers/project.js';
import { CONFIG, commitAll, helpersFor, page, ratcheted } from './projects.js';

async function sealed(files) {
  const project = await ratcheted({ a: 0, b: 0 }, { 'holdout/shots/secret.png': await blocksPng(), ...files });
  return { ...project, digest: (await project.call('seal')).report.digest };
}

test('run and gate refuse a broken seal, with all that changed', async () => {
  const project = await sealed();
  expect((await project.cli('run')).code).toBe(0);
  rmSync(join(project.folder, 'corpus/shots/b.png'));
  project.write({
    'corpus/shots/a.png': await blocksPng(5),
    'corpus/shots/c.png': await blocksPng(),
    'holdout/shots/secret.png': await blocksPng(5),
    'fidelity.config.json': { ...CONFIG, pass: 90 },
  });
  const changes = [
    '"pass" in fidelity.config.json is new',
    'corpus/shots/a.png changed',
    'corpus/shots/b.png is gone',
    'corpus/shots/c.png is new',
    'the holdout changed',
  ];
  for (const args of [['run'], ['gate'], ['ratchet'], ['run', '--holdout'], ['seal', '--verify']]) {
    const { code, report } = await project.call(...args);
    expect([code, report.message]).toEqual([2, expect.stringContaining(changes.join('\n  '))]);
  }
});

test('a tree without the holdout verifies, and the seal names nothing in it', async () => {
  const project = await sealed();
  expect(project.text('fidelity.seal.json')).not.toContain('secret');
  rmSync(join(project.folder, 'holdout'), { recursive: true });
  expect((await project.cli('gate', '--seal', project.digest)).code).toBe(0);
  expect((await project.call('seal')).report.digest).toBe(project.digest);
});

test('comments, clutter, candidates and looks at the holdout leave it whole', async () => {
  const project = await sealed();
  project.write({ 'corpus/shots/.DS_Store': 'x', 'fidelity.config.json': `// why\r\n${JSON.stringify(CONFIG)}` });
  await project.drop('secret', 0);
  expect((await project.cli('run', '--holdout')).code).toBe(0);
  expect((await project.cli('seal', '--verify')).code).toBe(0);
});

test('it covers masks, and examples behind a link', async () => {
  const ignore = [{ mask: 'masks/{case}.png', reason: 'a clock' }];
  const files = { 'masks/a.png': await blocksPng(), 'elsewhere/c.png': await blocksPng() };
  const project = await sealed({ ...files, 'fidelity.config.json': { ...CONFIG, ignore } });
  mkdirSync(join(project.folder, 'corpus/more'));
  symlinkSync('../../elsewhere', join(project.folder, 'corpus/more/linked'));
  symlinkSync('..', join(project.folder, 'corpus/more/loop'));
  await project.cli('seal');
  project.write({ 'masks/a.png': await blocksPng(3), 'elsewhere/c.png': await blocksPng(3) });
  const { report } = await project.call('seal', '--verify');
  expect(report.changes).toEqual(['corpus/more/linked/c.png changed', 'masks/a.png changed']);
});

test.each([
  ['rewritten', (project) => project.cli('seal')],
  ['deleted', (project) => rmSync(join(project.folder, 'fidelity.seal.json'))],
])('a seal that was %s is caught by --base, and by a digest from outside', async (word, tamper) => {
  const project = await sealed();
  commitAll(project);
  project.write({ 'corpus/notes.txt': 'new' });
  await tamper(project);
  expect((await project.cli('gate')).code).toBe(0);
  const caught = [
    await project.call('gate', '--base', 'main'),
    await project.call('seal', '--verify', '--base', 'main'),
    await project.call('run', '--seal', project.digest),
    await fidelity(project.folder, ['gate', '--json'], { FIDELITY_SEAL: project.digest }),
  ];
  expect(caught.map(({ code }) => code)).toEqual([1, 2, 2, 2]);
  for (const { report } of caught) expect(report.message).toContain(`was ${word}`);
});

test('no seal, and a digest that is none, are errors', async () => {
  const project = await ratcheted({ a: 0 });
  expect((await project.cli('seal', '--verify')).code).toBe(2);
  expect(await project.cli('run', '--seal', '')).toMatchObject({ code: 2, stderr: expect.stringContaining('64 hex') });
});

test('a Windows checkout keeps its seal, its ceilings and the report of another checkout', async () => {
  const suites = { pages: { originals: 'pages/*/index.html', candidate: 'site/{case}/index.html', widths: [400] } };
  const files = {
    'corpus/pages/p/index.html': page(),
    'site/p/index.html': page('h1{color:red}'),
    'holdout/pages/q/index.html': page(),
  };
  const project = helpersFor(folderWith({ 'fidelity.config.json': { suites }, ...files }));
  await project.cli('ratchet');
  const { digest } = (await project.call('seal')).report;
  commitAll(project);
  const clone = helpersFor(folderWith());
  clone.git('clone', '-qc', 'core.autocrlf=true', project.folder, '.');
  expect(clone.text('corpus/pages/p/index.html')).toContain('\r\n');
  expect((await clone.cli('gate', '--base', 'HEAD', '--seal', digest)).code).toBe(0);
  expect((await clone.cli('gate', '--report', join(project.folder, 'reports/latest'))).code).toBe(0);
  expect((await clone.call('seal')).report.digest).toBe(digest);
});
