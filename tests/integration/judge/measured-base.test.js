import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blocksPng } from '../../helpers/pictures.js';
import { fidelity, folderWith } from '../../helpers/project.js';
import { commitAll, helpersFor, page, pageProject } from './projects.js';

/** Commits ceilings that another version of the score recorded, and that would let anything through. */
async function withOldCeilings(project, file, repository = project) {
  await project.cli('ratchet');
  project.replace(file, /\s*"scoreVersion": \d+,/, '');
  project.replace(file, /"score":[\d.]+/, '"score":100,"area":999999');
  commitAll(repository);
}

const codesOf = ({ code, report }) => [code, ...report.results.map((result) => result.code)];

test("a page is held to the base's, whatever another machine's ceilings allow, and --rerecord hides nothing", async () => {
  const project = pageProject(
    { widths: [400], root: '.' },
    {
      'corpus/pages/p/index.html': page('', '<link rel=stylesheet href=/shared.css>'),
      'site/p/index.html': page('h1{margin-left:9px}', '<link rel=stylesheet href=/shared.css>'),
      'shared.css': 'p { color: #a00 }',
    },
  );
  await project.cli('ratchet');
  project.replace('baselines/pages/p.json', /"browser":"[^"]+"/, '"browser":"99.0"');
  project.replace('baselines/pages/p.json', /"score":[\d.]+/, '"score":100');
  commitAll(project);
  const alone = await project.cli('gate');
  expect([alone.code, alone.stdout]).toEqual([
    2,
    expect.stringMatching(/the browser \(99.0 then.*--base REF.*--rerecord/s),
  ]);
  expect((await project.cli('ratchet', '--rerecord')).code).toBe(0);
  expect((await project.call('gate', '--base', 'main')).report).toMatchObject({
    status: 'pass',
    gate: { loosened: [] },
  });

  project.git('checkout', '--', 'baselines');
  project.write({ 'site/p/index.html': '<!doctype html>' });
  expect(codesOf(await project.call('gate', '--base', 'main'))).toEqual([1, 'content-lost']);
  expect((await project.cli('ratchet', '--rerecord')).code).toBe(0);
  expect(codesOf(await project.call('gate', '--base', 'main', '--allow-loosening'))).toEqual([1, 'content-lost']);
});

test("the base runs its own build and its own workspace's converter, once, and leaves the repository as it was", async () => {
  const builds = join(folderWith({ builds: '' }), 'builds');
  const suites = { s: { originals: 's/*.png', convert: ['draw', '{out}'] } };
  const repository = helpersFor(
    folderWith({
      '.gitignore': 'node_modules\ndist\nreports\n',
      'package.json': {
        scripts: { build: `echo >> ${builds} && mkdir -p draw/dist && cp draw/source.png draw/dist/a.png` },
      },
      'draw/source.png': await blocksPng(4),
      'draw/main.js': "#!/usr/bin/env node\nrequire('library')(__dirname + '/dist/a.png', process.argv[2] + '/a.png')",
      'node_modules/library/index.js': "module.exports = require('fs').copyFileSync",
      'draw/dist/a.png': await blocksPng(4),
      'app/fidelity.config.json': { suites },
      'app/corpus/s/a.png': await blocksPng(),
    }),
  );
  const { folder } = repository;
  chmodSync(join(folder, 'draw/main.js'), 0o755);
  mkdirSync(join(folder, 'node_modules/.bin'));
  symlinkSync('../draw', join(folder, 'node_modules/draw'));
  symlinkSync('../draw/main.js', join(folder, 'node_modules/.bin/draw'));
  const env = { PATH: `${join(folder, 'node_modules/.bin')}:${process.env.PATH}` };
  const cli = (...args) => fidelity(join(folder, 'app'), [...args, '--json'], env);
  await withOldCeilings({ ...helpersFor(join(folder, 'app')), cli }, 'baselines/s/a.json', repository);

  expect(codesOf(await cli('gate', '--base', 'main'))).toEqual([0, undefined]);
  repository.write({ 'draw/source.png': await blocksPng(40), 'draw/dist/a.png': await blocksPng(40) });
  expect((await cli('gate', '--base', 'main')).code).toBe(1);
  expect(readFileSync(builds, 'utf8')).toBe('\n');
  expect((await cli('gate', '--base', 'main', '--no-cache')).code).toBe(1);
  expect(repository.git('status', '--short')).toBe(' M draw/source.png\n');
  expect([
    readdirSync(join(folder, '.git')).includes('worktrees'),
    readdirSync(join(folder, 'node_modules/library')),
  ]).toEqual([false, ['index.js']]);
});

test('a base with other dependencies installs its own', async () => {
  const convert = [
    'node',
    '-e',
    "fs.copyFileSync(require.resolve('drawing/a.png'), process.argv[1] + '/a.png')",
    '{out}',
  ];
  const project = helpersFor(
    folderWith({
      '.gitignore': 'node_modules\nreports\n',
      'fidelity.config.json': { suites: { s: { originals: 's/*.png', convert } } },
      'corpus/s/a.png': await blocksPng(),
      'v1/package.json': { name: 'drawing', version: '1.0.0' },
      'v1/a.png': await blocksPng(4),
      'v2/package.json': { name: 'drawing', version: '2.0.0' },
      'v2/a.png': await blocksPng(40),
      'package.json': {},
    }),
  );
  const install = (version) =>
    execFileSync('npm', ['install', '--no-audit', '--offline', `./${version}`], { cwd: project.folder });
  install('v1');
  await withOldCeilings(project, 'baselines/s/a.json');
  install('v2');
  const { code, report } = await project.call('gate', '--base', 'main');
  expect([code, report.results[0].fields.ref]).toEqual([1, 'main']);
});

test('a base that cannot be measured is an error, until the config says how to build it', async () => {
  const outside = folderWith({ 'a.png': await blocksPng(4) });
  const suites = {
    built: { originals: 's/*.png', candidate: 'out/{case}.png' },
    shared: { originals: 's/*.png', candidate: join(outside, '{case}.png') },
  };
  const project = helpersFor(
    folderWith({
      '.gitignore': 'out\nreports\n',
      'fidelity.config.json': { suites },
      'corpus/s/a.png': await blocksPng(),
      'source/a.png': await blocksPng(4),
      'out/a.png': await blocksPng(4),
    }),
  );
  await withOldCeilings(project, 'baselines/built/a.json');
  project.replace('baselines/shared/a.json', /\s*"scoreVersion": \d+,/, '');
  const codesWith = async (prepare) => {
    project.write({ 'fidelity.config.json': { suites, gate: { prepare } } });
    return project.call('gate', '--base', 'main');
  };
  expect(codesOf(await codesWith())).toEqual([2, 'base-not-measured', 'base-not-measured']);
  expect((await codesWith(['false'])).report.results[0].message).toContain('"false" exited with 1');
  const built = await codesWith(['cp', '-r', 'source', 'out']);
  expect(codesOf(built)).toEqual([2, undefined, 'base-not-measured']);
  expect(built.report.results[1].message).toContain('does not come from the repository');
});

test("the worktree entry of a killed run is removed by the next, and the user's own stays", async () => {
  const project = pageProject({ widths: [400] }, { 'corpus/pages/p/index.html': page(), 'site/p/index.html': page() });
  await withOldCeilings(project, 'baselines/pages/p.json');
  const temp = folderWith();
  for (const path of ['fidelity-a1B2c3/base', 'unmounted'])
    project.git('worktree', 'add', '--detach', join(temp, path));
  rmSync(temp, { recursive: true });
  await project.cli('gate', '--base', 'main');
  const listed = project.git('worktree', 'list');
  expect([listed.includes('fidelity-'), listed.includes('unmounted')]).toEqual([false, true]);
});
