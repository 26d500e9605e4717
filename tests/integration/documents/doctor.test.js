import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findLibreOffice } from '#renderers/slides/find.js';
import { backportsOf } from '#renderers/slides/install/advice.js';
import { fidelity, folderWith, writeFiles } from '../../helpers/project.js';

const findingOf = ({ report }, wanted) => report.findings.find(({ name }) => name === wanted);
const NO_PROGRAMS = {
  PATH: folderWith(),
  HOME: folderWith(),
  XDG_DATA_HOME: undefined,
  PLAYWRIGHT_BROWSERS_PATH: folderWith(),
  FIDELITY_CHROMIUM: '',
  FIDELITY_SOFFICE: '',
};
const onLinux = process.platform === 'linux';

test('gives the version of each renderer, and never a token', async () => {
  const { code, stdout } = await fidelity(folderWith(), ['doctor'], { FIGMA_TOKEN: 'figd_secret_token' });
  expect(code).toBe(0);
  for (const name of ['sharp', 'Chromium', 'PDFium', 'LibreOffice'])
    expect(stdout).toMatch(new RegExp(`(ok|outdated) +${name} .*\\d+\\.\\d+`));
  expect(stdout).toMatch(/LibreOffice .*it\s+draws\s+charts/s);
  expect(stdout).toMatch(/ok +FIGMA_TOKEN/);
  expect(stdout).not.toContain('figd_');
});

test('says what is missing, for which kind, and the command that installs it', async () => {
  // macOS keeps its programs in places that no variable hides.
  const hidden = onLinux ? NO_PROGRAMS : { FIDELITY_CHROMIUM: '/nowhere', FIDELITY_SOFFICE: '/nowhere' };
  const { code, stdout } = await fidelity(folderWith(), ['doctor'], hidden);
  expect(code).toBe(2);
  expect(stdout).toMatch(/MISSING +Chromium +for HTML.*\n +npx playwright-core@[\d.]+ install/);
  expect(stdout).toMatch(/MISSING +LibreOffice +for decks.*\n.*(doctor --install| install .*libreoffice)/);
});

test('in a project, only what it uses is needed', async () => {
  const suites = { reports: { originals: '*.pdf', candidate: 'out/{case}.pdf' } };
  const folder = folderWith({ 'corpus/a.pdf': '', 'fidelity.config.json': { suites } });
  const run = await fidelity(folder, ['doctor', '--json'], { FIDELITY_SOFFICE: '/nowhere' });
  expect(run.code).toBe(0);
  expect(findingOf(run, 'LibreOffice')).toMatchObject({
    isThere: false,
    isNeeded: false,
    detail: expect.stringContaining('FIDELITY_SOFFICE'),
  });
});

test('finds a converter and a folder of fonts that are not there', async () => {
  const suites = { reports: { originals: '*.pdf', convert: ['no-such-converter', '{original}', '{out}'] } };
  const folder = folderWith({ 'corpus/a.pdf': '', 'fidelity.config.json': { fonts: ['type'], suites } });
  const run = await fidelity(folder, ['doctor', '--json']);
  expect([run.code, run.report.status]).toEqual([2, 'error']);
  for (const name of ['no-such-converter', 'type/'])
    expect(findingOf(run, name)).toMatchObject({ isThere: false, isNeeded: true });
});

test('an old LibreOffice is no error, but has its cost and a remedy', async () => {
  const { path } = await findLibreOffice();
  const folder = folderWith();
  const script = `#!/bin/sh\n[ "$1" = --version ] && exec echo LibreOffice 24.2.7.2\nexec "${path}" "$@"`;
  writeFileSync(join(folder, 'soffice'), script, { mode: 0o755 });
  const run = await fidelity(folder, ['doctor', '--json'], { FIDELITY_SOFFICE: join(folder, 'soffice') });
  expect(run.code).toBe(0);
  expect(findingOf(run, 'LibreOffice')).toMatchObject({
    isThere: true,
    code: 'outdated',
    detail: expect.stringMatching(/older than 25.2.*Math.*reference-doubtful/),
    remedy: expect.stringMatching(/Unset FIDELITY_SOFFICE.*install/),
  });
});

test.runIf(backportsOf())('an unsigned mirror installs nothing, and leaves what was there', async () => {
  const { codename } = backportsOf();
  const folder = folderWith({ 'data/fidelity/libreoffice/kept': '', 'bin/kept': '', 'none/kept': '' });
  const suites = ['', '-updates', '-backports'].map((suffix) => codename + suffix);
  writeFiles(folder, {
    ...Object.fromEntries(suites.map((suite) => [`mirror/dists/${suite}/Release`, `Codename: ${suite}\n`])),
    'sources.list': `deb file:${folder}/mirror ${codename} main\n`,
    'apt.conf': `Dir::Etc::SourceList "${folder}/sources.list"; Dir::Etc::SourceParts "${folder}/none";`,
  });
  // Only apt is on the PATH, so that no current LibreOffice of the machine's makes the installation needless.
  symlinkSync('/usr/bin/apt-get', join(folder, 'bin/apt-get'));
  const env = { APT_CONFIG: join(folder, 'apt.conf'), XDG_DATA_HOME: join(folder, 'data'), PATH: join(folder, 'bin') };
  const { code, report } = await fidelity(folder, ['doctor', '--install', '--json'], env);
  expect([code, report.code, report.message]).toEqual([2, 'install-failed', expect.stringContaining('not signed')]);
  expect(readdirSync(join(folder, 'data/fidelity'), { recursive: true })).toEqual(['libreoffice', 'libreoffice/kept']);
});

test('a substitute that would stop a run is missing', async () => {
  const config = {
    fontSubstitutes: { Brand: 'Absent' },
    suites: { pages: { originals: '*.html', candidate: 'a.html' } },
  };
  const run = await fidelity(folderWith({ 'corpus/a.html': '', 'fidelity.config.json': config }), ['doctor', '--json']);
  expect([run.code, findingOf(run, 'Substitutes').code]).toEqual([2, 'substitute-missing']);
});
