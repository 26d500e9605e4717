import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { init, run } from '#harness/index.js';
import { planCases } from '#harness/plan/cases.js';
import { loadProject, parseConfig } from '#harness/plan/config.js';
import { fidelity } from '../../helpers/in-process.js';
import { blocksPng } from '../../helpers/pictures.js';
import { folderWith } from '../../helpers/project.js';

const read = (folder, path) => readFileSync(join(folder, path), 'utf8');
const emptyFiles = (paths) => folderWith(Object.fromEntries(paths.map((path) => [path, ''])));

/** Each case of the config that init writes, with its candidate or its converter. */
async function casesAfterInit(cwd) {
  await init({ cwd });
  const cases = await planCases(await loadProject({ cwd }));
  return Object.fromEntries(
    cases.map(({ id, candidate, convert }) => [id, convert?.join(' ') ?? candidate.slice(cwd.length + 1)]),
  );
}

test('in an empty folder, it writes an example that passes, and fails once it is changed', async () => {
  const cwd = folderWith();
  expect(await fidelity(cwd, ['init'])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^wrote {2}/) });
  expect((await fidelity(cwd, ['run', '--widths', '390'])).code).toBe(0);
  const page = 'candidates/pages/example/index.html';
  writeFileSync(join(cwd, page), read(cwd, page).replace('margin-top: 8px', 'margin-top: 96px'));
  expect(await fidelity(cwd, ['run', '--widths', '390'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('a.button is 112 px, and should be 24 px'),
  });
});

test('a project with expected and actual pictures is scored at once', async () => {
  const [same, moved] = await Promise.all([blocksPng(), blocksPng(12)]);
  const cwd = folderWith({
    'test/expected/a.png': same,
    'test/expected/b (1).PNG': same,
    'test/actual/a.png': same,
    'test/actual/b (1).png': moved,
  });
  await init({ cwd });
  const { results } = await run({ cwd });
  expect(results.map((each) => [each.case, each.status])).toEqual([
    ['a', 'pass'],
    ['b (1)', 'fail'],
  ]);
  expect(existsSync(join(cwd, 'test/expected/a.png'))).toBe(true);
});

describe('finds', () => {
  test.each([
    [
      'decks and a converter',
      ['decks/q1.pptx', 'decks/old/q0.PPTX', 'decks/~$q1.pptx', 'convert.mjs', 'node_modules/x/a.pptx'],
      { 'decks/old/q0': 'node convert.mjs {original} {out}', 'decks/q1': 'node convert.mjs {original} {out}' },
    ],
    [
      'one output file for each slide',
      ['corpus/slides/q1.pptx', 'corpus/slides/q1.reference.pdf', 'out/q1/slide-1.html', 'out/q1/slide-2.html'],
      { 'slides/q1': 'out/q1/slide-{view}.html' },
    ],
    [
      'pages, and takes their pictures for assets',
      ['corpus/pages/blog/index.html', 'corpus/pages/blog/logo.png', 'site/blog/index.html'],
      { 'pages/blog': 'site/blog/index.html' },
    ],
    [
      'screenshots',
      ['shots/home/390.png', 'shots/home/1280@2x.png', 'rebuilt/home/index.html'],
      { 'shots/home': 'rebuilt/home/index.html' },
    ],
    [
      'a PDF that was made from a deck, and takes it for the candidate',
      ['talk.pptx', 'talk.pdf'],
      { 'documents/talk': 'talk.pdf' },
    ],
    [
      'several kinds in one folder, with no output yet',
      ['corpus/a.pdf', 'corpus/b.pptx', 'corpus/c.fig', 'corpus/d.gslides'],
      {
        'pdf/a': 'candidates/pdf/a',
        'slides/b': 'candidates/slides/b',
        'figma/c': 'candidates/figma/c',
        'slides/d': 'candidates/slides/d',
      },
    ],
    [
      "Figma's JSON by the exports beside it",
      ['designs/app.json', 'designs/app.reference/Home.png', 'designs/tokens.json', 'dist/app.html'],
      { 'designs/app': 'dist/app.html' },
    ],
    [
      'folders whose names look like patterns',
      ['corpus/a (b) [c] {d,e}/x.pdf', 'corpus/e@f/y.pdf'],
      { 'a (b) [c] {d,e}/x': 'candidates/a (b) [c] {d,e}/x', 'e-f/y': 'candidates/e-f/y' },
    ],
    [
      'no candidate in a second copy of the originals',
      ['corpus/pdf/a.pdf', 'backup/a.pdf', 'originals/a.html'],
      { 'pdf/a': 'candidates/pdf/a' },
    ],
  ])('%s', async (_name, paths, expected) => {
    expect(await casesAfterInit(emptyFiles(paths))).toEqual(expected);
  });

  test('references, and copies them with their decks', async () => {
    const cwd = emptyFiles(['decks/a.pptx', 'decks/a.reference/1.png', 'decks/notes.txt']);
    await init({ cwd });
    const copied = ['a.pptx', 'a.reference/1.png', 'notes.txt'].map((path) =>
      existsSync(join(cwd, 'corpus/decks', path)),
    );
    expect(copied).toEqual([true, true, false]);
  });
});

test('every setting that is commented out works without its slashes', async () => {
  const cwd = emptyFiles(['corpus/pages/a/index.html']);
  await init({ cwd });
  const config = parseConfig(read(cwd, 'fidelity.config.json').replace(/\/\/ (?=")/g, ''), 'config');
  expect(config).toMatchObject({ fonts: ['fonts'], suites: { pages: { ignore: [{ selector: '.clock' }] } } });
});

describe('loses nothing', () => {
  test('a second call changes no file', async () => {
    const mine = { 'fidelity.config.json': '// mine', '.github/workflows/fidelity-gate.yml': 'mine' };
    const cwd = folderWith({ ...mine, '.gitignore': 'dist\r\nreports' });
    const first = await init({ cwd, workflows: true });
    expect(first.written).toEqual(['.gitignore', '.github/workflows/fidelity-nightly.yml']);
    expect((await init({ cwd, workflows: true })).written).toEqual([]);
    for (const [path, text] of Object.entries(mine)) expect(read(cwd, path)).toBe(text);
    expect(read(cwd, '.gitignore')).toBe('dist\r\nreports\r\n# Fidelity\r\n/corpus/downloads/\r\n');
  });

  test('a config that is a broken link is not written through', async () => {
    const cwd = folderWith();
    symlinkSync('elsewhere.json', join(cwd, 'fidelity.config.json'));
    expect((await init({ cwd })).kept).toContain('fidelity.config.json');
    expect(existsSync(join(cwd, 'elsewhere.json'))).toBe(false);
  });

  test("git still sees the user's own files in reports/", async () => {
    const cwd = folderWith({ 'reports/2024.md': '', 'expected/a.png': await blocksPng() });
    execFileSync('git', ['init', '-q'], { cwd });
    await init({ cwd });
    for (let count = 0; count < 2; count++) await run({ cwd });
    const seen = execFileSync('git', ['ls-files', '-o', '--exclude-standard', 'reports'], { cwd, encoding: 'utf8' });
    expect(seen).toBe('reports/2024.md\n');
  });
});

test('the workflows go to the root of the repository', async () => {
  const root = folderWith({ '.git/HEAD': '', 'package-lock.json': '{}', 'apps/web/a.pptx': '' });
  const { code, report } = await fidelity(root, ['init', 'apps/web', '--workflows', '--json']);
  expect([code, report.written.at(-1)]).toEqual([0, '../../.github/workflows/fidelity-gate.yml']);
  const gate = read(root, '.github/workflows/fidelity-gate.yml');
  expect(gate).toContain('working-directory: "apps/web"');
  expect(gate).toMatch(/^ +npx --no -- fidelity doctor --install$/m);
});

describe('refuses, and writes nothing,', () => {
  test('where a file stands in the way', async () => {
    const cwd = folderWith({ corpus: '' });
    expect(await fidelity(cwd, ['init'])).toMatchObject({ code: 2, stderr: expect.stringMatching(/corpus is a file/) });
    expect(existsSync(join(cwd, 'fidelity.config.json'))).toBe(false);
  });

  test('to copy more than 1 GiB', async () => {
    const cwd = emptyFiles(['decks/a.pptx']);
    truncateSync(join(cwd, 'decks/a.pptx'), 2 ** 30 + 1);
    await expect(init({ cwd })).rejects.toThrow(/over 1 GiB.*Move them into corpus/);
    expect(existsSync(join(cwd, 'corpus'))).toBe(false);
  });
});
