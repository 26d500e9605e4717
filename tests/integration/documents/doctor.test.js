import { expect, test } from 'vitest';
import { fidelity, folderWith } from '../../helpers/project.js';

const findingOf = ({ report }, wanted) => report.findings.find(({ name }) => name === wanted);
const NO_PROGRAMS = {
  PATH: folderWith(),
  HOME: folderWith(),
  PLAYWRIGHT_BROWSERS_PATH: folderWith(),
  FIDELITY_CHROMIUM: '',
  FIDELITY_SOFFICE: '',
};
const onLinux = process.platform === 'linux';

test('gives the version of each renderer, and never a token', async () => {
  const { code, stdout } = await fidelity(folderWith(), ['doctor'], { FIGMA_TOKEN: 'figd_secret_token' });
  expect(code).toBe(0);
  for (const name of ['sharp', 'Chromium', 'PDFium', 'LibreOffice'])
    expect(stdout).toMatch(new RegExp(`ok +${name} .*\\d+\\.\\d+`));
  expect(stdout).toMatch(/LibreOffice .*it draws charts/);
  expect(stdout).toMatch(/ok +FIGMA_TOKEN/);
  expect(stdout).not.toContain('figd_');
});

test('says what is missing, for which kind, and the command that installs it', async () => {
  // macOS keeps its programs in places that no variable hides.
  const hidden = onLinux ? NO_PROGRAMS : { FIDELITY_CHROMIUM: '/nowhere', FIDELITY_SOFFICE: '/nowhere' };
  const { code, stdout } = await fidelity(folderWith(), ['doctor'], hidden);
  expect(code).toBe(2);
  expect(stdout).toMatch(/MISSING +Chromium +for HTML.*\n +npx playwright-core@[\d.]+ install/);
  expect(stdout).toMatch(/MISSING +LibreOffice +for decks.*\n.* install .*libreoffice/);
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
