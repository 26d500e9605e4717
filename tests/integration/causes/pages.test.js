import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith, writeFiles } from '../../helpers/project.js';
import { site } from './site.js';

const FAULTS = [
  ['font-size: 1.5rem', 'font-size: 1.75rem'],
  ['font-weight: 400', 'font-weight: 700'],
  ['--accent: #1a5fb4', '--accent: #8a4b6e'],
  ['padding: 48px 0', 'padding: 64px 0'],
  ['color: #6c757d', 'color: #2e6f57'],
];

const home = folderWith(site('original'));
const compare = async (...args) => (await fidelity(home, ['compare', ...args, '--json'])).report;
const originals = { page: ['original/index.html', '--widths', '400,900'], screenshots: ['shots'] };
const check = (kind, folder, ...flags) => {
  const [original, ...widths] = originals[kind];
  return compare(original, `${folder}/index.html`, ...widths, ...flags);
};
const summary = ({ causes }) =>
  causes.map(
    ({ kind, found, wanted, declarations = [] }) =>
      `${kind} ${found} ${wanted} ${declarations.map(({ line }) => line)}`,
  );

beforeAll(async () => {
  const { results, folder } = await check('page', 'original');
  for (const { view, images } of results) cpSync(join(home, folder, images.original), join(home, `shots/${view}.png`));
});

describe.each(['page', 'screenshots'])('against the original %s', (kind) => {
  test('five faults at once are five causes, each with its declaration', async () => {
    writeFiles(home, site('draft', FAULTS));
    const report = await check(kind, 'draft');
    const named = report.causes.filter(({ declarations }) => declarations);
    expect(summary({ causes: named }).sort()).toEqual([
      'background #8a4b6e #1a5fb4 5,3',
      expect.stringMatching(/^colour #2e6f57 #6[bcd]7[456]7[cde] 10$/),
      'font-size 28px 24px 8',
      'font-weight 700 400 9',
      expect.stringMatching(/^padding 64px 48px 5/),
      expect.stringMatching(/^padding 64px 48px 5/),
    ]);
    const mean = (report.results[0].score + report.results[1].score) / 2;
    const explained = named.reduce((sum, { cost }) => sum + cost, 0);
    expect(explained / mean).toBeGreaterThan(0.85);
    expect(explained / mean).toBeLessThan(1.01);
    expect(named.every(({ views, declarations }) => views.length === 2 && declarations[0].file === 'css é.css')).toBe(
      true,
    );
    expect(report.results[1].spacing.slice(0, 2)).toMatchObject([
      { block: 'h1', text: 'Morning tides', gap: 16 },
      { block: 'end of header', gap: 16 },
    ]);
    const drops = report.results[1].spacing.slice(0, 2).map(({ box, candidateBox }) => candidateBox.y - box.y);
    expect(drops).toEqual([16, 32]);
  });

  test.each([
    ['max-width: 720px', 'max-width: 804px', 'width 804px 720px 6'],
    ['max-width: 720px', 'max-width: 1140px', 'width 868px 720px 6'],
    ['1rem/1.5', '1rem/1.75', 'line-height 1.75 1.5 4'],
    [':root {', ':root { font-size: 18px;', 'font-size 18px 16px 3'],
    ['--space: 24px', '--space: 40px', 'gap 40px 24px 11'],
    ['letter-spacing: 0', 'letter-spacing: 1px', 'letter-spacing 1px 0px 10'],
    ['repeat(3, 1fr)', 'repeat(2, 1fr)', 'columns 2 3 14'],
    ['min-width: 600px', 'min-width: 1000px', 'breakpoint (min-width: 1000px) undefined 14'],
  ])('%s as %s is the top cause', async (right, wrong, expected) => {
    writeFiles(home, site('one', [[right, wrong]]));
    expect(summary(await check(kind, 'one'))[0].slice(0, expected.length)).toBe(expected);
  });
});

test('on a page that runs from right to left, a space is measured from the right', async () => {
  const rtl = ['body {', 'body { direction: rtl;'];
  const indent = (px) => ['.note {', `.note { margin-inline-start: ${px}px;`];
  writeFiles(home, { ...site('right', [rtl, indent(8)]), ...site('indented', [rtl, indent(32)]) });
  const { causes } = await compare('right/index.html', 'indented/index.html', '--widths', '400');
  expect(causes[0]).toMatchObject({ found: '48px', wanted: '24px' });
  expect(causes[0].declarations[0]).toMatchObject({ line: 10, property: 'margin-inline-start' });
});

describe('in a project', () => {
  const config = {
    root: 'site',
    suites: { pages: { originals: 'pages/*/index.html', candidate: 'site/{case}.html', widths: [400] } },
  };
  const { 'site/index.html': html, ...shared } = site('site', [FAULTS[0]]);
  const files = {
    'fidelity.config.json': config,
    ...shared,
    ...site('corpus/pages/a'),
    'site/a.html': html,
    'site/b.html': html,
  };
  const run = async (cwd, ...args) => (await fidelity(cwd, [...args, '--json'])).report;

  test('causes are the same from the cache and from shards, and the holdout gives none', async () => {
    const held = { 'holdout/widths.json': { format: 1, widths: { pages: [533] } } };
    const project = folderWith({ ...files, ...site('corpus/pages/b'), ...held });
    const { causes } = await run(project, 'run');
    expect(causes[0]).toMatchObject({ kind: 'font-size', views: ['pages/a@400', 'pages/b@400'] });
    expect((await run(project, 'run')).causes).toEqual(causes);
    for (const shard of [1, 2])
      await run(project, 'run', '--shard', `${shard}/2`, '--out', `shard-${shard}`, '--no-cache');
    expect((await run(project, 'merge', 'shard-1', 'shard-2')).causes).toEqual(causes);

    const holdout = await run(project, 'run', '--holdout');
    expect(holdout.holdout.views).toBe(2);
    expect(JSON.stringify(holdout)).not.toMatch(/@533|causes|breakdown/);
    expect(await run(project, 'run', '--holdout', '--fixes')).toMatchObject({ status: 'error', code: 'usage' });
  });
});
