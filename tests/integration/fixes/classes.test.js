import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from '@tailwindcss/node';
import postcss from 'postcss';
import tailwind3 from 'tailwindcss3';
import { expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith, ROOT } from '../../helpers/project.js';
import { changed, fixesIn, install, page, patched, reportOf, VITE_PROJECT } from './helpers.js';

const LINK = '<link rel="stylesheet" href="built.css">';
const BODY = `<main class="p-6 font-sans">
<h1 class="mb-4 text-2xl md:text-5xl">Morning tides</h1>
<p class="mb-8
  text-brand">Check the forecast twice, and tell someone ashore.</p>
<ul class="space-y-6"><li>Sheltered anchorage</li><li>Visitor pontoon</li><li>Drying moorings</li></ul>
</main>`;
const DRAFT = changed(BODY, [
  ['md:text-5xl', 'md:text-3xl'],
  ['text-brand', 'text-red-700'],
  ['space-y-6', 'space-y-2'],
]);
const THEME = '@import "tailwindcss" source(none);\n@source "./";\n@theme { --color-brand: #1a5fb4; }\n';
const CONFIG = { theme: { extend: { colors: { brand: '#1a5fb4' } } } };
const BASE = '@tailwind base;\n@tailwind utilities;\n';

const build4 = async (html) => (await compile(THEME, { base: ROOT, onDependency() {} })).build(html.split(/["\s]/));
const build3 = async (raw) =>
  (await postcss([tailwind3({ ...CONFIG, content: [{ raw }] })]).process(BASE, { from: undefined })).css;
const siteIn = (folder, body, css) => ({ [`${folder}/index.html`]: page(LINK, body), [`${folder}/built.css`]: css });
const check = (project, candidate = 'site') =>
  reportOf(project, 'compare', 'corpus/home/index.html', `${candidate}/index.html`, '--widths', '400,900', '--fixes');

test("under Vite, classes of Tailwind 4's theme are set in the component", async () => {
  const component = (body) => ({ 'src/Tides.js': `document.body.innerHTML = \`${body}\`;\n` });
  const project = folderWith({
    ...siteIn('corpus/home', BODY, await build4(BODY)),
    ...component(DRAFT),
    'fidelity.config.json': VITE_PROJECT,
    'vite.config.mjs': `import tailwind from '@tailwindcss/vite';\nexport default { plugins: [tailwind()] };\n`,
    'index.html': page(
      '<link rel="stylesheet" href="/src/index.css">',
      '<script type="module" src="/src/Tides.js"></script>',
    ),
    'src/index.css': THEME,
  });
  install(project, { tailwindcss: 'tailwindcss', '@tailwindcss/vite': '@tailwindcss/vite' });
  const { stdout } = await fidelity(project, ['run', '--fixes']);
  expect(stdout).toContain('src/Tides.js:2: md:text-3xl → md:text-5xl');
  expect(stdout).toContain('src/Tides.js:4: text-red-700 → text-brand');
  expect(stdout).toMatch(/3 fixes together take the mean from \S+ to 0\.00/);
  const report = { folder: 'reports/latest', fixes: { patch: 'fixes.patch' } };
  expect(patched(project, report, component(DRAFT))).toEqual(component(BODY));
});

test('with Tailwind 3, a built page is fixed in its template, and a class is added where one is missing', async () => {
  const draft = changed(DRAFT, [['mb-4 ', '']]);
  const files = { ...siteIn('dist', draft, await build3(draft)), 'src/home.njk': draft };
  const project = folderWith({
    ...siteIn('corpus/home', BODY, await build3(BODY)),
    ...files,
    'package.json': { scripts: { build: 'eleventy' } },
    'tailwind.config.cjs': `module.exports = ${JSON.stringify(CONFIG)};`,
    'src/input.css': BASE,
  });
  install(project, { tailwindcss: 'tailwindcss3' });
  const report = await check(project, 'dist');
  expect(report.fixes).toMatchObject({ count: 4, after: 0 });
  const fixed = changed(BODY, [['mb-4 text-2xl md:text-5xl', 'text-2xl md:text-5xl mb-4']]);
  expect(patched(project, report, files)).toEqual({ ...files, 'src/home.njk': fixed });
});

test('a Tailwind config that fails, or meddles, cannot touch the scores, and a guarded check does not run it', async () => {
  const project = folderWith({
    ...siteIn('corpus/home', BODY, await build3(BODY)),
    ...siteIn('site', DRAFT, await build3(DRAFT)),
    'fidelity.config.json': {
      suites: { app: { originals: '*/index.html', candidate: 'site/index.html', widths: [400] } },
    },
    'tailwind.config.cjs': `require('node:fs').writeFileSync('ran', String(process.pid)); throw new Error('No theme');`,
    'src/input.css': BASE,
  });
  install(project, { tailwindcss: 'tailwindcss3' });
  await reportOf(project, 'run', '--fixes', '--guarded');
  expect(existsSync(join(project, 'ran'))).toBe(false);
  const { status, diagnostics } = await reportOf(project, 'run', '--fixes');
  expect(Number(readFileSync(join(project, 'ran')))).not.toBe(process.pid);
  expect([status, diagnostics]).toMatchObject([
    'fail',
    [{ code: 'fixes-failed', message: expect.stringContaining('src/input.css. Error: No theme') }],
  ]);
});

test('a class whose template is not in the project gets no fix, and the original is never taken for it', async () => {
  const draft = changed(BODY, [['p-6', 'p-6 pt-12']]);
  const project = folderWith({
    ...siteIn('corpus/home', BODY, await build4(BODY)),
    ...siteIn('dist', draft, await build4(draft)),
    'corpus/home/old.html': draft,
    'package.json': { scripts: { build: 'eleventy' } },
  });
  expect((await check(project, 'dist')).fixes).toMatchObject({ count: 0, noFix: { code: 'no-source' } });
});

test('a class that should not be there is removed', async () => {
  const draft = changed(BODY, [['"mb-4', '"mb-4 uppercase']]);
  const files = siteIn('site', draft, await build4(draft));
  const project = folderWith({ ...siteIn('corpus/home', BODY, await build4(BODY)), ...files });
  expect(patched(project, await check(project), files)).toEqual(siteIn('site', BODY, files['site/built.css']));
});

test('without Tailwind installed, only the classes in its built file are offered', async () => {
  const draft = changed(BODY, [
    ['"mb-4', '"mb-8'],
    ['text-brand', 'text-red-700'],
  ]);
  const project = folderWith({
    ...siteIn('corpus/home', BODY, await build4(BODY)),
    ...siteIn('site', draft, await build4(`${draft} mb-4`)),
  });
  const report = await check(project);
  expect(fixesIn(report)).toMatchObject([{ path: 'site/index.html', line: 4, class: { from: 'mb-8', to: 'mb-4' } }]);
  expect(report.causes.find(({ kind }) => kind === 'colour').noFix.code).toBe('no-gain');
});

test('of elements that are written alike, the wrong one gets another step of the scale', async () => {
  const css = [1, 2, 3, 4].map((step) => `.mb-${step} { margin-bottom: ${step * 12}px !important }`).join('\n');
  const body = (step) =>
    [1, step, 1, 1]
      .map((each, line) => `<p class="mb-${each}">${['Tide', 'Wind', 'Depth', 'Light'][line]} table</p>`)
      .join('\n');
  const files = siteIn('site', body(1), css);
  const project = folderWith({ ...siteIn('corpus/home', body(4), css), ...files });
  expect(patched(project, await check(project), files)).toEqual(siteIn('site', body(4), css));
});
