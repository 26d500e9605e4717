import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { diffOfProject } from '#harness/critics/reviewer/diff.js';
import { folderWith, writeFiles } from '../../helpers/project.js';

const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd, stdio: 'pipe' });
const diffOf = (folder) => {
  const below = ['holdout', 'corpus', 'reports', 'baselines'].map((name) => [name, join(folder, name)]);
  return diffOfProject({ folder, ...Object.fromEntries(below) });
};

function repositoryOn(branch) {
  const folder = folderWith({ 'a.js': 'first\n' });
  git(folder, 'init', '-b', branch);
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'First');
  writeFiles(folder, { 'a.js': 'second\n', '.gitattributes': '*.js -diff\n' });
  return folder;
}

it('shows a change that .gitattributes hides, whatever the one branch is called', async () => {
  expect(await diffOf(repositoryOn('trunk'))).toContain('+second');
});

it('never takes a shallow checkout of a branch for a branch without changes', async () => {
  const folder = repositoryOn('main');
  git(folder, 'checkout', '-b', 'queue');
  git(folder, 'commit', '-am', 'Second');
  const clone = folderWith();
  git(clone, 'clone', '--depth=1', '--branch=queue', pathToFileURL(folder).href, '.');
  git(clone, 'update-ref', '--no-deref', '-d', 'refs/remotes/origin/HEAD');
  await expect(diffOf(clone)).rejects.toMatchObject({ code: 'base-missing' });
  expect(await diffOf(folder)).toContain('+second');
});
