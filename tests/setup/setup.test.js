import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROGRAMS } from '../../scripts/setup/machine.js';
import { stepsFor } from '../../scripts/setup/steps.js';
import { folderWith, ROOT } from '../helpers/project.js';

const commandsOn = (system, missing = PROGRAMS) => stepsFor(missing, system).map(({ command }) => command.join(' '));

test('Debian gets everything from apt, in one command that a user other than root runs with sudo', () => {
  const commands = commandsOn({ installer: 'apt-get', isDebian: true, isRoot: false });
  expect(commands).toEqual([expect.stringMatching(/^sudo .*install .*chromium-headless-shell libreoffice-impress/)]);
  expect(commandsOn({ installer: 'apt-get', isDebian: true, isRoot: true })[0]).toMatch(/^sh /);
});

test("other systems get Playwright's own browser", () => {
  const ubuntu = commandsOn({ installer: 'apt-get', isDebian: false, isRoot: false });
  expect(ubuntu[0]).not.toContain('chromium');
  expect(ubuntu[1]).toMatch(/^(?!sudo).*cli\.js install chromium-headless-shell$/);
  expect(commandsOn({ installer: 'brew' }, PROGRAMS.slice(0, 2))).toEqual([
    'brew install --cask libreoffice',
    ubuntu[1],
  ]);
});

test('an unknown package manager is told what to install, and a complete machine needs none', () => {
  expect(() => commandsOn({})).toThrow(/Install LibreOffice Impress, Poppler/);
  expect(commandsOn({}, [])).toEqual([]);
});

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
