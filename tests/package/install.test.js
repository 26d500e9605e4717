import { execFile } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { shell, stepsOf } from '../helpers/markdown.js';
import { blocksPng } from '../helpers/pictures.js';
import { folderWith, ROOT, writeFiles } from '../helpers/project.js';

const INSTALL_MS = 900_000;

async function exec(cwd, program, ...args) {
  const {
    code = 0,
    stdout,
    stderr,
  } = await promisify(execFile)(program, args, { cwd, maxBuffer: 2 ** 26 }).catch((error) => error);
  return { code, stdout, output: stdout + stderr };
}

async function must(...call) {
  const result = await exec(...call);
  expect(result.code, result.output).toBe(0);
  return result.stdout;
}

/** The checkout as it is now, without dist/: packing builds it anew, and the other tests are running it. */
async function freshClone() {
  const clone = folderWith();
  const files = (await must(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0');
  for (const file of files.filter((each) => each && existsSync(join(ROOT, each))))
    cpSync(join(ROOT, file), join(clone, file));
  return clone;
}

const INSTALLS = {
  async 'from npm pack'(clone, project) {
    symlinkSync(join(ROOT, 'node_modules'), join(clone, 'node_modules'));
    const tarball = (await must(clone, 'npm', 'pack', '--silent')).trim().split('\n').at(-1);
    await must(project, 'npm', 'install', '--save-dev', join(clone, tarball));
  },
  async 'as the README says'(clone, project) {
    await shell(clone, 'git init -q && git add . && git commit -qm All');
    const { text } = stepsOf('README.md', 'Install').at(-1);
    await shell(project, text.replace('file:///path/to/fidelity', pathToFileURL(clone)));
  },
};

const page = (margin) => `<!doctype html><h1 style="margin: ${margin}px; font-family: sans-serif">Tide tables</h1>`;
const TYPED = `import { compare, gate, loop, type Report } from 'fidelity-harness';
const report: Report = await compare('a.png', 'b.png', { pass: 1 });
const score: number | null = report.results[0].score;
// @ts-expect-error: a pass line is a number.
await compare('a.png', 'b.png', { pass: 'low' });
console.log(score, (await gate({ base: 'main' })).status, (await loop({ agent: 'true' })).attempts[0].kept);
`;

test.each(Object.keys(INSTALLS))(
  'installed %s, the commands and the examples work, and the types resolve',
  async (name) => {
    const project = folderWith({
      'package.json': { name: 'site', private: true, type: 'module' },
      '.npmrc': 'prefer-offline=true\naudit=false\nfund=false\n',
      'corpus/pages/home/index.html': page(20),
      'site/home/index.html': page(24),
    });
    await INSTALLS[name](await freshClone(), project);
    const fidelity = (...args) => exec(project, 'npx', '--no', '--', 'fidelity', ...args);

    expect(await fidelity('init', '--workflows')).toMatchObject({ code: 0 });
    expect(existsSync(join(project, '.github/workflows/fidelity-gate.yml'))).toBe(true);
    expect(await fidelity('run')).toMatchObject({
      code: 1,
      output: expect.stringContaining('is 24 px, and should be 20 px'),
    });
    for (const command of ['run', 'worker']) {
      const { code, output } = await fidelity(command, '--queue', 'redis://127.0.0.1:1');
      expect([code, output]).toEqual([2, expect.stringContaining('npm install --save-dev bullmq@6 ioredis@6')]);
    }
    expect(await fidelity('ratchet')).toMatchObject({ code: 0 });
    expect(await fidelity('gate')).toMatchObject({ code: 0 });
    writeFiles(project, { 'site/home/index.html': page(40), 'a.png': await blocksPng(), 'typed.ts': TYPED });
    expect(await fidelity('gate')).toMatchObject({ code: 1 });

    const [example] = stepsOf('README.md', 'Compare two pages');
    expect(await shell(project, example.text, 1)).toContain('€60');
    await shell(project, 'cp -R node_modules/fidelity-harness/examples/importer/. .');
    await shell(project, 'node convert.mjs corpus/slides/bikes.pptx . && grep "City bikes" slide-1.html');

    const library = "import { compare } from 'fidelity-harness'; console.log((await compare('a.png', 'a.png')).status)";
    expect(await must(project, process.execPath, '--input-type=module', '-e', library)).toBe('pass\n');
    const types = ['--typeRoots', join(ROOT, 'node_modules/@types'), '--types', 'node'];
    await must(
      project,
      join(ROOT, 'node_modules/.bin/tsc'),
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      ...types,
      'typed.ts',
    );
  },
  INSTALL_MS,
);
