import { expect, test } from 'vitest';
import { PROGRAMS, programsFor } from '../../../scripts/setup/machine.js';
import { spawnArguments, stepsFor } from '../../../scripts/setup/steps.js';

const commandsOn = (system, missing = PROGRAMS) => stepsFor(missing, system).map(({ command }) => command.join(' '));

test('Debian gets everything from apt, in one command that a user other than root runs with sudo', () => {
  const commands = commandsOn({ installer: 'apt-get', isDebian: true, isRoot: false });
  expect(commands).toEqual([
    expect.stringMatching(/^sudo .*install .*chromium-headless-shell libreoffice-impress libreoffice-math/),
  ]);
  expect(commandsOn({ installer: 'apt-get', isDebian: true, isRoot: true })[0]).toMatch(/^sh /);
});

test('where LibreOffice comes from the backports, Fidelity installs it last and without sudo', () => {
  const system = { installer: 'apt-get', isDebian: true, hasBackports: true, isRoot: false };
  const commands = commandsOn(system, programsFor({}, 'linux'));
  expect(commands).toEqual([
    expect.not.stringContaining('libreoffice'),
    expect.stringMatching(/^(?!sudo).* doctor --install$/),
  ]);
  expect(commandsOn(system, programsFor({ tests: true }, 'linux'))[0]).toContain('libreoffice-impress');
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
  expect(() => commandsOn({})).toThrow(/Install LibreOffice, Poppler/);
  expect(commandsOn({}, [])).toEqual([]);
});

test.each([
  ['darwin', 'brew', ['libreoffice', 'poppler', 'git', 'redis']],
  ['win32', 'winget', ['TheDocumentFoundation.LibreOffice', 'oschwartz10612.Poppler', 'Git.Git']],
])('%s gets its programs from %s, and the browser from Playwright', (platform, installer, packages) => {
  const missing = programsFor({ tests: true }, platform).filter(
    ({ apt }) => !/procps|fonts-|^libreoffice-impress$/.test(apt),
  );
  const commands = stepsFor(missing, { installer }).map(({ command }) => command);
  expect(commands.map((words) => words.at(-1))).toEqual([...packages, 'chromium-headless-shell']);
  expect(commands.slice(0, -1).every(([program]) => program === installer)).toBe(true);
});

test('npm is started by a shell on Windows only, and no other program ever is', () => {
  expect(spawnArguments(['npm', 'ci'], {}, 'win32')).toEqual(['npm ci', { shell: true }]);
  expect(spawnArguments(['npm', 'ci'], {}, 'darwin')).toEqual(['npm', ['ci'], {}]);
  expect(spawnArguments(['C:\\Program Files\\node.exe', 'a'], {}, 'win32')[2]).toEqual({});
});

test.each(['apt-get', 'brew'])('each step of %s says in one line what it installs', (installer) => {
  const missing = programsFor({}, 'linux').filter(({ brew }) => brew || installer === 'apt-get');
  for (const { installs } of stepsFor(missing, { installer })) expect(installs).toMatch(/^.{3,80}$/);
});
