import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile } from 'sass';
import { expect, test } from 'vitest';
import { folderWith, writeFiles } from '../../helpers/project.js';
import { changed, fixesIn, page, patched, reportOf, VITE_PROJECT } from './helpers.js';

const BODY = `<div class="card"><h2 class="card-title">Three harbours</h2>
<p>Check the forecast twice, and tell someone ashore where you are going.</p></div><p>Depths were surveyed</p>`;
const MAIN = `@use "card";\nbody { margin: 0; font: 16px/1.5 sans-serif; }\n`;
const CARD = `$side: 24px;
// The card's own
.card {
  padding: 32px $side;
  background: #eef1f5;
  &-title {
    margin: 0;
    font-size: 1.5rem;
  }
}
`.replaceAll('\n', '\r\n');
const WRONG_CARD = changed(CARD, [
  ['32px', '16px'],
  ['1.5rem', '2rem'],
]);
const LINKED = page('<link rel="stylesheet" href="main.css">', BODY);

/** Writes the sources into `from`, and gives the built files. */
function built(project, from, card, { style, isInline } = {}) {
  writeFiles(project, { [`${from}/main.scss`]: MAIN, [`${from}/_card.scss`]: card });
  const { css, sourceMap } = compile(join(project, from, 'main.scss'), { sourceMap: true, style });
  const sources = sourceMap.sources.map((url) => encodeURI(relative(join(project, 'site'), fileURLToPath(url))));
  const map = JSON.stringify({ ...sourceMap, sources });
  const address = isInline ? `data:application/json;base64,${btoa(map)}` : 'main.css.map';
  return {
    'site/index.html': LINKED,
    'site/main.css': `${css}\n/*# sourceMappingURL=${address} */\n`,
    'site/main.css.map': map,
  };
}

function projectWithOriginal() {
  const project = folderWith();
  writeFiles(project, {
    'corpus/home/index.html': LINKED,
    'corpus/home/main.css': built(project, 'right', CARD)['site/main.css'],
  });
  return project;
}

const check = (project, ...flags) =>
  reportOf(project, 'compare', 'corpus/home/index.html', 'site/index.html', '--widths', '500', ...flags);

test.each([{ style: 'expanded' }, { style: 'compressed', isInline: true }])(
  'a source map leads to the Sass file: %o',
  async (options) => {
    const project = projectWithOriginal();
    const output = built(project, 'my styles', WRONG_CARD, options);
    writeFiles(project, output);
    const [place] = (await check(project)).causes.find(({ kind }) => kind === 'font-size').declarations;
    expect(place).toEqual({
      path: 'my styles/_card.scss',
      line: 8,
      selector: '.card-title',
      property: 'font-size',
      value: '2rem',
    });

    const report = await check(project, '--fixes');
    expect(report.fixes).toMatchObject({ count: 2, after: 0 });
    expect(patched(project, report, { ...output, 'my styles/_card.scss': WRONG_CARD })).toEqual({
      ...output,
      'my styles/_card.scss': CARD,
    });
  },
);

test.each([
  ['outside the project', (project) => relative(project, folderWith())],
  ['in a package', () => 'node_modules/theme'],
  ['in a dotted folder', () => '.cache'],
])('a source %s is neither named nor patched, and nor is what was built from it', async (_, folderIn) => {
  const project = projectWithOriginal();
  writeFiles(project, built(project, folderIn(project), WRONG_CARD));
  const report = await check(project, '--fixes');
  expect(JSON.stringify(report)).not.toContain('_card.scss');
  expect(report.fixes).toMatchObject({ count: 2, after: 0 });
  expect([report.fixes.patch, ...fixesIn(report).flatMap(({ path, line }) => [path, line])].filter(Boolean)).toEqual(
    [],
  );
});

test("Vite's styles are fixed in the files that it made them from", async () => {
  const project = projectWithOriginal();
  const note = (colour) => `.note {\n  color: ${colour};\n}\n`;
  const sources = { 'src/_card.scss': WRONG_CARD, 'src/note.module.css': note('#b42318') };
  writeFiles(project, {
    ...sources,
    'fidelity.config.json': VITE_PROJECT,
    'index.html': page('<script type="module" src="/src/main.js"></script>', BODY),
    'src/main.scss': MAIN,
    'src/main.js': `import './main.scss'; import styles from './note.module.css'; document.querySelector('body > p').className = styles.note;`,
  });
  const report = await reportOf(project, 'run', '--fixes');
  expect(report.fixes).toMatchObject({ count: 3, after: 0 });
  expect(patched(project, report, sources)).toEqual({ 'src/_card.scss': CARD, 'src/note.module.css': note('#000') });
});
