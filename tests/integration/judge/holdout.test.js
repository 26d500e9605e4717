import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { drawWidths } from '#harness/plan/held-out-widths.js';
import { blocksPng } from '../../helpers/pictures.js';
import { fidelity, folderWith } from '../../helpers/project.js';
import { page, pageProject, pictureProject } from './projects.js';

const FITTED = '@media (min-width: 450px) and (max-width: 750px) { button { display: none } }';

function everythingIn(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  const files = names.map((name) => join(folder, name)).filter((path) => statSync(path).isFile());
  return [...names, ...files.map((path) => readFileSync(path, 'latin1'))].join('\n');
}

async function withSecret(drop) {
  const project = await pictureProject({ a: 0 }, { 'holdout/shots/secret.png': await blocksPng() });
  await project.drop('secret', drop);
  return project;
}

function fittedPage() {
  return pageProject(
    { widths: [400, 800] },
    {
      'corpus/pages/p/index.html': page(),
      'site/p/index.html': page(FITTED),
      'holdout/widths.json': { format: 1, widths: { pages: [533, 677] } },
    },
  );
}

test('nothing but --reveal shows a held-out name, in output, reports or the cache', async () => {
  const project = await withSecret(20);
  const env = { FIDELITY_CACHE: folderWith() };
  const commands = [
    ['run'],
    ['ratchet'],
    ['run', '--holdout'],
    ['holdout', 'status'],
    ['run', '--holdout', 'shots/s*'],
  ];
  for (const args of commands.flatMap((each) => [each, [...each, '--json']])) {
    const { stdout, stderr } = await fidelity(project.folder, args, env);
    expect(stdout + stderr).not.toContain('secret');
  }
  for (const folder of [join(project.folder, 'reports'), join(project.folder, 'baselines'), env.FIDELITY_CACHE]) {
    expect(everythingIn(folder)).not.toContain('secret');
  }
});

test('it gives totals and the gap, warns of overfitting, and counts each look', async () => {
  const project = await withSecret(20);
  const { code, report } = await project.call('run', '--holdout');
  expect([code, report.results, report.warnings]).toEqual([1, [], [expect.stringContaining('overfitting')]]);
  expect(report.holdout).toMatchObject({ views: 1, passed: 0, visibleMean: 0, gap: report.holdout.mean, looks: 1 });

  await project.drop('secret', 0);
  const looks = await Promise.all([1, 2].map(() => project.call('run', '--holdout')));
  expect(looks.map((each) => [each.code, each.report.holdout.overfitted])).toEqual([
    [0, false],
    [0, false],
  ]);
  expect((await project.call('holdout', 'status')).report).toMatchObject({ looks: 3, hidden: { cases: 1 } });
});

test('a held-out file that cannot be read is exit 2, and an empty holdout no pass', async () => {
  const project = await withSecret(0);
  project.write({ 'holdout/shots/secret.png': '' });
  const { code, stdout } = await project.cli('run', '--holdout');
  expect([code, stdout.includes('could not be measured'), stdout.includes('secret')]).toEqual([2, true, false]);
  expect((await (await pictureProject({ a: 0 })).cli('run', '--holdout')).code).toBe(2);
});

test('the holdout may lie outside the project, and what was revealed moves into the corpus', async () => {
  const outside = folderWith({ 'shots/secret.png': await blocksPng(), 'shots/other.png': await blocksPng() });
  const project = await pictureProject({ a: 0 });
  await Promise.all([project.drop('secret', 9), project.drop('other', 0)]);
  const call = (...args) => fidelity(project.folder, [...args, '--json'], { FIDELITY_HOLDOUT: outside });
  await call('seal');
  const { report } = await call('run', '--holdout', '--reveal', 'shots/secret');
  expect(existsSync(join(project.folder, report.folder, report.results[0].images.diff))).toBe(true);
  expect((await call('holdout', 'status')).report).toMatchObject({
    hidden: { cases: 1 },
    spent: { cases: ['shots/secret'] },
  });

  expect((await call('holdout', 'rotate')).report).toMatchObject({
    moved: ['shots/secret'],
    seal: expect.stringMatching(/^\w{64}$/),
  });
  expect([readdirSync(join(outside, 'shots')), readdirSync(join(project.folder, 'corpus/shots'))]).toEqual([
    ['other.png'],
    ['a.png', 'secret.png'],
  ]);
  expect((await call('run')).report.results.map(({ id }) => id)).toEqual(['shots/a@a', 'shots/secret@secret']);
  expect((await call('holdout', 'status')).report).toMatchObject({ looks: 0, spent: { cases: [] } });
});

test('rotating replaces no example', async () => {
  const project = await pictureProject({ a: 0 }, { 'holdout/shots/a.png': await blocksPng(7) });
  await project.cli('run', '--holdout', '--reveal');
  const { code, stderr } = await project.cli('holdout', 'rotate');
  expect([code, stderr]).toEqual([2, expect.stringContaining('would replace corpus/shots/a.png')]);
  expect(existsSync(join(project.folder, 'holdout/shots/a.png'))).toBe(true);
});

test('held-out widths catch a page that fits the visible ones, and spent widths become visible', async () => {
  const project = fittedPage();
  project.replace('fidelity.config.json', '"suites"', '// Kept.\n  "suites"');
  const plain = await project.cli('run', '--all');
  const totals = await project.cli('run', '--holdout');
  expect([plain.code, totals.code, /\b(533|677)\b/.test(plain.stdout + totals.stdout)]).toEqual([0, 1, false]);

  const { report } = await project.call('run', '--holdout', '--reveal');
  expect(report.results.map(({ id }) => id)).toEqual(['pages/p@533', 'pages/p@677']);
  const rotated = await project.cli('holdout', 'rotate');
  const drawn = project.json('holdout/widths.json').widths.pages;
  expect(project.text('fidelity.config.json')).toMatch(/\/\/ Kept\.[\s\S]*\[400, 533, 677, 800\]/);
  expect(drawn).toHaveLength(2);
  for (const width of drawn) {
    expect(Math.min(...[400, 533, 677, 800].map((seen) => Math.abs(seen - width)))).toBeGreaterThan(30);
    expect(rotated.stdout).not.toContain(String(width));
  }
});

test('--draw starts a holdout of widths, and says that screenshots need the live page', async () => {
  const project = pageProject({}, { 'corpus/pages/p/index.html': page(), 'site/p/index.html': page() });
  await project.cli('holdout', 'rotate', '--draw', '5');
  expect((await project.call('holdout', 'status')).report.hidden.widths).toBe(5);
  const { stdout } = await (await pictureProject({ a: 0 })).cli('holdout', 'rotate', '--draw', '5');
  expect(stdout).toContain('need the live page');
});

test('drawn widths are new, distinct, and within the span of the visible ones', () => {
  const widths = fc.uniqueArray(fc.integer({ min: 321, max: 1399 }), { maxLength: 30 });
  const property = fc.property(widths, widths, (some, retired) => {
    const visible = [320, ...some, 1400];
    const drawn = drawWidths(5, visible, retired, []);
    const nearest = (width) => Math.min(...[...visible, ...retired].map((known) => Math.abs(known - width)));
    return drawn.length === 5 && drawn.every((width) => width > 320 && width < 1400 && nearest(width) >= 4);
  });
  fc.assert(property, { seed: 4, numRuns: 50 });
});
