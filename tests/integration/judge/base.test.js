import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blocksPng } from '../../helpers/pictures.js';
import { fidelity, ROOT } from '../../helpers/project.js';
import { CONFIG, commitAll, helpersFor, ratcheted } from './projects.js';

async function branch(files) {
  const project = await ratcheted({ a: 9, b: 0 }, files);
  commitAll(project);
  project.git('checkout', '-qb', 'work');
  return project;
}

const configure = (settings) => async (project) => {
  project.write({ 'fidelity.config.json': { ...CONFIG, ...settings } });
  await project.cli('ratchet', '--prune', '--raise', '**', '--reason', 'it was too strict');
};
const suite = (settings) => configure({ suites: { shots: { ...CONFIG.suites.shots, ...settings } } });

test.each([
  [
    'a raised ceiling',
    async (project) => {
      await project.drop('b', 9);
      await project.cli('ratchet', '--raise', 'shots/b', '--reason', 'the new header');
    },
    /shots\/b@b: its ceiling rose from 0.05 to .*Reason: the new header/,
  ],
  [
    'a dropped example',
    async (project) => {
      rmSync(join(project.folder, 'corpus/shots/a.png'));
      await project.cli('ratchet', '--prune');
    },
    /corpus\/shots\/a.png was dropped/,
  ],
  ['a narrower glob', suite({ originals: 'shots/b.png' }), /"originals" no longer matches shots\/a/],
])('%s fails against its base, unless that is allowed', async (_, loosen, listed) => {
  const project = await branch();
  await loosen(project);
  const { code, stdout } = await project.cli('gate', '--base', 'main');
  expect([code, stdout]).toEqual([1, expect.stringMatching(listed)]);
  commitAll(project);
  const allowed = await project.call('gate', '--base', 'main', '--allow-loosening');
  expect([allowed.code, allowed.report.message]).toEqual([0, expect.stringMatching(listed)]);
});

test('improving, tightening and adding examples loosen nothing, whatever the base has gained since', async () => {
  const project = await branch();
  project.git('checkout', '-q', 'main');
  await project.drop('a', 0);
  await project.cli('ratchet');
  commitAll(project);
  project.git('checkout', '-q', 'work');
  project.write({
    'corpus/shots/c.png': await blocksPng(),
    'fidelity.config.json': { ...CONFIG, pass: 1, maxRegions: 3 },
  });
  await Promise.all([project.drop('a', 4), project.drop('c', 20)]);
  await project.cli('ratchet');
  expect((await project.call('gate', '--base', 'main')).report).toMatchObject({
    status: 'pass',
    gate: { loosened: [] },
  });
});

test('a stricter tolerance, an ignore rule less and a tighter critic loosen nothing, but a dropped pair does', async () => {
  const critic = (max) => ({ size: { command: ['echo', '5'], number: true, max } });
  const ignore = [{ rect: { x: 300, y: 0, width: 20, height: 20 }, reason: 'a clock' }];
  const project = await branch({
    'fidelity.config.json': { ...CONFIG, ignore, tolerance: { shift: 2 }, critics: critic(9) },
    'should-fail/x/original.png': await blocksPng(),
  });
  await configure({ critics: critic(7) })(project);
  const loosened = async () =>
    (await project.call('gate', '--base', 'main')).report.gate.loosened.map(({ what }) => what);
  expect(await loosened()).toEqual([]);
  rmSync(join(project.folder, 'should-fail'), { recursive: true });
  await configure({ critics: critic(undefined) })(project);
  expect(await loosened()).toEqual(['The critic "size" was changed', 'should-fail/x/original.png was dropped']);
});

test('a font that was taken out of the project is a loosening', async () => {
  const font = readFileSync(join(ROOT, 'corpus/pages/harbour/fonts/inter-400.woff2'));
  const project = await branch({
    'fidelity.config.json': { ...CONFIG, fonts: 'fonts' },
    'fonts/a.woff2': font,
    'fonts/OFL.txt': '',
  });
  rmSync(join(project.folder, 'fonts/a.woff2'));
  project.write({ 'fonts/OFL.txt': 'A licence' });
  expect((await project.call('gate', '--base', 'main')).report.gate.loosened).toEqual([
    { kind: 'example', what: 'fonts/a.woff2 was dropped' },
  ]);
});

test('--allow-loosening excuses no broken ceiling', async () => {
  const project = await branch();
  await project.drop('b', 9);
  expect((await project.cli('gate', '--base', 'main', '--allow-loosening')).code).toBe(1);
});

test('a dropped held-out file is counted, and not named', async () => {
  const project = await branch({ 'holdout/shots/secret.png': await blocksPng() });
  rmSync(join(project.folder, 'holdout/shots/secret.png'));
  const { code, stdout } = await project.call('gate', '--base', 'main');
  expect([code, stdout.includes('1 held-out file'), stdout.includes('secret')]).toEqual([1, true, false]);
});

test('a project in a subfolder is held to its own base', async () => {
  const outer = await ratcheted(
    {},
    { 'app/fidelity.config.json': CONFIG, 'app/corpus/shots/a.png': await blocksPng() },
  );
  const project = helpersFor(join(outer.folder, 'app'));
  await project.drop('a', 0);
  await project.cli('ratchet');
  commitAll(outer);
  project.replace('baselines/shots/a.json', '"score":0.05', '"score":9');
  const { code, stdout } = await fidelity(outer.folder, ['gate', '-c', 'app', '--base', 'HEAD']);
  expect([code, stdout]).toEqual([1, expect.stringContaining('rose from 0.05 to 9')]);
});

test('a ref that is not there, or no repository, cannot be measured against', async () => {
  const project = await ratcheted({ a: 0 });
  expect(await project.cli('gate', '--base', 'main')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/not in a git repository/),
  });
  commitAll(project);
  for (const ref of ['origin/main', '--output=x', '']) {
    const { code, stderr } = await project.cli('gate', `--base=${ref}`);
    expect([code, stderr]).toEqual([2, expect.stringContaining('is not a commit here')]);
  }
});
