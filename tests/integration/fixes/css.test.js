import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith, ROOT, writeFiles } from '../../helpers/project.js';
import { site } from '../causes/site.js';
import { fixesIn, page, patched, reportOf } from './helpers.js';

const FAULTS = [
  ['font-size: 1.5rem', 'font-size: 1.75rem'],
  ['font-weight: 400', 'font-weight: 700'],
  ['--accent: #1a5fb4', '--accent: #8a4b6e'],
  ['padding: 48px 0', 'padding: 64px 0'],
  ['max-width: 720px', 'max-width: 804px'],
];

const home = folderWith(site('original'));
const originals = { page: ['original/index.html', '--widths', '400,900'], screenshots: ['shots'] };
const check = (kind, folder, ...flags) => {
  const [original, ...widths] = originals[kind];
  return reportOf(home, 'compare', original, `${folder}/index.html`, ...widths, ...flags);
};
const fixed = (kind, folder, changes) => {
  writeFiles(home, site(folder, changes));
  return check(kind, folder, '--fixes');
};

beforeAll(async () => {
  const { results, folder } = await check('page', 'original');
  for (const { view, images } of results) cpSync(join(home, folder, images.original), join(home, `shots/${view}.png`));
});

test.each([
  [
    'screenshots',
    'a stylesheet with CRLF and a byte order mark',
    { saved: (text) => `\ufeff${text.replaceAll('\n', '\r\n')}` },
  ],
  ['page', 'a style element', { inline: true }],
])('against %s, the patch of the fixes restores %s', async (kind, _, options) => {
  const folder = `fixed-${kind}`;
  const file = options.inline ? 'index.html' : 'css é.css';
  const path = `${folder}/${file}`;
  const draft = site(folder, FAULTS, options);
  writeFiles(home, draft);
  const report = await check(kind, folder, '--fixes');
  expect(report.status).toBe('fail');
  expect(report.fixes).toMatchObject({ count: 5, after: 0, exhausted: false, applyIn: '.', remaining: [] });
  expect(report.causes.find(({ kind }) => kind === 'font-size').fix).toEqual({
    ...{ file, path, line: options.inline ? 10 : 8 },
    ...{ selector: 'h2', property: 'font-size', value: '1.5rem', was: '1.75rem' },
  });
  expect(report.causes.flatMap(({ examples }) => examples).every(({ box, candidateBox }) => box && candidateBox)).toBe(
    true,
  );
  expect(patched(home, report, { [path]: draft[path] })[path]).toBe(site(folder, [], options)[path]);
});

test.each([
  [
    'a missing declaration is added to a rule that exists',
    ['; line-height: 1.25', ''],
    { line: 7, property: 'line-height', value: '1.25' },
  ],
  [
    'a wrong vertical padding leaves the horizontal one alone',
    ['padding: 20px', 'padding: 32px 20px'],
    { line: 12, value: '20px 20px' },
  ],
])('%s', async (_, change, fix) => {
  const report = await fixed('page', 'one', [change]);
  expect([report.fixes.after, fixesIn(report)]).toMatchObject([0, [fix]]);
});

test.each([
  [
    'one value for all sides is split',
    ['padding: 20px', 'padding: 36px 20px'],
    { line: 12, value: '36px 20px', was: '20px' },
  ],
  [
    'a value is set under one of the breakpoints',
    ['  h1 {', '  h2 { font-size: 2rem }\n  h1 {'],
    { path: 'plain/css é.css', selector: 'h2', media: '(min-width: 600px)', property: 'font-size', value: '2rem' },
  ],
])('where the original needs it, %s', async (_, change, fix) => {
  writeFiles(home, { ...site('richer', [change]), ...site('plain') });
  const report = await reportOf(
    home,
    'compare',
    'richer/index.html',
    'plain/index.html',
    '--widths',
    '400,900',
    '--fixes',
  );
  expect([report.fixes.after, fixesIn(report)]).toMatchObject([0, [fix]]);
});

test.each(['page', 'screenshots'])(
  'against the %s, a value that a cause states is offered, though nothing moves',
  async (kind) => {
    const report = await fixed(kind, 'rounded', [['padding: 20px;', 'padding: 20px; border-radius: 24px;']]);
    expect(report.fixes.after).toBe(0);
    expect(report.causes).toMatchObject([
      { kind: 'radius', fix: { line: 12, property: 'border-radius', was: '24px' } },
    ]);
  },
);

test('a weight is tried in its web font, though the page has not loaded that', async () => {
  const report = await fixed('screenshots', 'light', [['.note {', 'h1, h2 { font-weight: 400 } .note {']]);
  expect([report.fixes.after, fixesIn(report)]).toMatchObject([0, [{ property: 'font-weight', value: '700' }]]);
});

test('a wrong weight and a wrong letter spacing are both fixed, though they make up for each other', async () => {
  const report = await fixed('screenshots', 'spaced', [['h1 {', 'h1 { font-weight: 400; letter-spacing: 0.03em;']]);
  expect([
    report.fixes.after,
    fixesIn(report)
      .map(({ property }) => property)
      .sort(),
  ]).toEqual([0, ['font-weight', 'letter-spacing']]);
});

test('two gaps that make up for each other are fixed together, though either alone shifts the page', async () => {
  const [original, draft] = ['corpus/pages/recipe', 'site/recipe'].map((folder) => join(ROOT, folder, 'index.html'));
  const report = await reportOf(home, 'compare', original, draft, '--widths', '390', '--fixes');
  expect(fixesIn(report)).toContainEqual(expect.objectContaining({ selector: '.lead', value: '12px 0 20px' }));
});

test('what no value can fix says so, and is listed again as what remains', async () => {
  const draft = site('lacking', [FAULTS[2]]);
  writeFiles(home, { ...draft, 'lacking/index.html': draft['lacking/index.html'].replace(/Depths.*autumn/, '&nbsp;') });
  const { stdout } = await fidelity(home, ['compare', 'shots', 'lacking/index.html', '--fixes', '--all']);
  expect(stdout).toContain('Tried fix: lacking/css é.css:3: :root { --accent: #1a5fb4 }');
  expect(stdout).toContain('No fix. It takes a change to the content');
  expect(stdout).toMatch(/Still wrong with the fixes applied\n.*p\.note/);
});

test.each([
  ['nothing-wrong', 'original/index.html'],
  ['not-tried', 'shots/900.png'],
])('without any fix, the reason is %s', async (code, candidate) => {
  const { fixes } = await reportOf(home, 'compare', 'shots/400.png', candidate, '--fixes');
  expect(fixes).toMatchObject({ count: 0, noFix: { code } });
});

test('an edit that another page would pay for is left out, and the others are offered', async () => {
  const { 'site/index.html': html, ...shared } = site('site', [FAULTS[0], FAULTS[2]]);
  const suites = { pages: { originals: 'pages/*/index.html', candidate: 'site/{case}.html', widths: [400] } };
  const project = folderWith({
    'fidelity.config.json': { root: 'site', suites },
    ...{ ...shared, 'site/a.html': html, 'site/b.html': html },
    ...{ ...site('corpus/pages/a'), ...site('corpus/pages/b', [FAULTS[0]]) },
  });
  const report = await reportOf(project, 'run', '--fixes');
  expect(fixesIn(report)).toMatchObject([{ property: '--accent' }]);
  expect(report.causes.find(({ kind }) => kind === 'font-size').noFix.code).toBe('no-gain');
  expect(report.fixes.remaining[0]).toMatchObject({ kind: 'font-size', views: ['pages/a@400'] });
});

test('wrong tracks are fixed as tracks, though a padding could put their content in place', async () => {
  const split = (tracks, padding) =>
    page(
      `<style>\nbody { margin: 0; font: 20px/2 sans-serif }\n.split { display: grid; grid-template-columns: ${tracks} }\n.art { background: #99c1f1 }\n.copy { padding-left: ${padding}px }\n</style>`,
      `<div class="split"><div class="art"></div><div class="copy">${'<p>Depths were surveyed</p>'.repeat(5)}</div></div>`,
    );
  writeFiles(home, { 'split.html': split('5fr 7fr', 32), 'uneven.html': split('1fr 2fr', 16) });
  const report = await reportOf(home, 'compare', 'split.html', 'uneven.html', '--widths', '900', '--fixes');
  expect([
    report.fixes.after,
    fixesIn(report)
      .map(({ value }) => value)
      .sort(),
  ]).toEqual([0, ['32px', '5fr 7fr']]);
});
