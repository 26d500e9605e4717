import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, ROOT } from '../../helpers/project.js';

test('a dry run names what is missing and why', () => {
  const bin = folderWith();
  const git = spawnSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).stdout.trim();
  symlinkSync(git, join(bin, 'git'));
  const { stderr } = spawnSync(process.execPath, [join(ROOT, 'scripts/setup/main.js'), '--dry-run', '--tests'], {
    env: { PATH: bin },
    encoding: 'utf8',
  });
  expect(stderr).toContain("Set-up installs Redis, for the queue's tests.");
  expect(stderr).not.toContain('installs Git');
});
