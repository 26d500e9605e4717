import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { codeDiffers, digestOfCode } from '#harness/run/project-code.js';
import { folderWith, writeFiles } from '../../helpers/project.js';

const git = (cwd, ...args) => execFileSync('git', args, { cwd, stdio: 'ignore' });

test.each(['with', 'without'])(
  '%s git, an untracked helper counts as code, and logs, packages and reports do not',
  async (kind) => {
    const folder = folderWith({ 'convert.js': 'a', 'lib/helper.js': 'a', 'ci.json': '' });
    const track = (path) => kind === 'with' && git(folder, 'add', path);
    if (kind === 'with') git(folder, 'init');
    track('convert.js');
    const before = await digestOfCode(folder);
    writeFiles(folder, { 'run.log': 'a', 'node_modules/a/index.js': 'a', 'ci.json': { format: 1, status: 'pass' } });
    track('ci.json');
    track('lib/helper.js');
    expect(await digestOfCode(folder)).toBe(before);
    writeFiles(folder, { 'lib/other.py': 'a' });
    expect(codeDiffers(await digestOfCode(folder), before)).toBe(true);
  },
);

test('a copy without git does not differ from its checkout', async () => {
  const [checkout, copy] = [1, 2].map(() => folderWith({ 'convert.js': 'a' }));
  git(checkout, 'init');
  expect(codeDiffers(await digestOfCode(checkout), await digestOfCode(copy))).toBe(false);
});
