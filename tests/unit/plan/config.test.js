import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { planCases } from '#harness/plan/cases.js';
import { loadProject } from '#harness/plan/config.js';
import { editConfig } from '#harness/plan/edit-config.js';
import { parseWidths } from '#harness/plan/widths.js';
import { folderWith } from '../../helpers/project.js';

const SUITE = '"s": { "originals": "*.png", "candidate": "out/{case}.png" }';
const load = (text, files) => loadProject({ cwd: folderWith({ 'fidelity.config.json': text, ...files }) });
const plan = async (config, files, options) => planCases(await load(config, files), options);

describe('a config', () => {
  const text = `{\n  // Why.\n  "pass": 3,\n  "suites": { ${SUITE}, },\n}\n`;
  test.each([
    ['with comments and trailing commas', text],
    ['with a BOM and CRLF', `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['in UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['indented with no-break spaces', text.replaceAll('\n  ', '\n\u00a0\u00a0')],
  ])('%s is read, and can be edited', async (_, content) => {
    const project = await load(content);
    expect(project.config).toEqual({ pass: 3, suites: { s: { originals: '*.png', candidate: 'out/{case}.png' } } });
    const edits = [
      [['pass'], 1.5],
      [['tolerance', 'shift'], 2],
      [['tolerance', 'edge'], 0.2],
      [
        ['suites', 's', 'widths'],
        [390, 'auto'],
      ],
    ];
    await editConfig(project, edits);
    expect((await loadProject({ cwd: project.folder })).config).toMatchObject({
      pass: 1.5,
      tolerance: { shift: 2, edge: 0.2 },
      suites: { s: { widths: [390, 'auto'] } },
    });
    expect(readFileSync(project.configFile, 'utf8')).toMatch(/\/\/ Why\.\s+"pass": 1.5,/);
  });

  test.each([
    [`{\n  "pas": 2,\n  "suites": {} }`, /config\.json:2:3: "pas" is not a setting\. Did you mean "pass"\?/],
    [`{ "suites": {\n"s": { "originals": "*", "candidat": "x" } } }`, /:2:\d+: .*of "suites\.s".*mean "candidate"/],
    [`{ "pass": "2%", "suites": {} }`, /"pass" should be a number.*Did you mean 2, without quotes/],
    [`{ "metric": "pixelmach", "suites": {} }`, /Did you mean "pixelmatch"/],
    [`{ "widths": "320-1400", "suites": {} }`, /Did you mean 320\.\.1400:40/],
    [`{ "ignore": [{ "selector": "p" }], "suites": {} }`, /"ignore\[0\]\.reason" is missing/],
    [`{ "pass": 2\n  "suites": {} }`, /:2:3: a comma is missing/],
    [`{ "pass": 2, "pass": 9, "suites": {} }`, /"pass" stands twice/],
    [`{ “pass”: 2 }`, /straight double quotes/],
    [`{ "format": 2, "suites": {} }`, /newer Fidelity/],
    [`<<<<<<< HEAD\n{}`, /merge conflict/],
    ['', /is empty/],
  ])('%j names the place and what was meant', async (content, message) => {
    await expect(load(content)).rejects.toThrow(message);
  });

  test.each([
    [{ originals: 'corpus/*.png', candidate: 'x' }, /matches nothing.*Did you mean "\*\.png"/],
    [{ originals: '../*.png', candidate: 'x' }, /leaves the corpus/],
    [{ originals: '*.png' }, /no "candidate" and no "convert"/],
    [{ originals: '*.png', candidate: 'out/{cse}.png' }, /Did you mean \{case\}/],
    [{ originals: '*.png', convert: ['x', '{input}'] }, /Did you mean \{original\}/],
    [{ originals: '*.png', convert: ['x'], candidate: 'old/a.png' }, /could be stale/],
    [{ originals: 'a.*', candidate: 'x' }, /would both be the case s\/a/],
  ])('the suite %j is refused', async (s, message) => {
    await expect(plan({ suites: { s } }, { 'corpus/a.png': '', 'corpus/a.pdf': '' })).rejects.toThrow(message);
  });
});

describe('cases', () => {
  const paths = [
    'p/blog/index.html',
    'p/a b/deep/index.html',
    'd/10.pptx',
    'd/2.PPTX',
    'd/~$2.pptx',
    'd/2.reference.pdf',
  ];
  const files = Object.fromEntries(paths.map((path) => [`corpus/${path}`, '']));
  const suites = {
    pages: { originals: 'p/**/index.html', candidate: 'site/{case}', pass: 5 },
    decks: { originals: 'd/*.{pptx,pdf}', candidate: 'out/{case}' },
    extra: { originals: 'd/10.pptx', candidate: 'out/{case}', optional: true },
  };

  test('are named below the fixed part of their glob, in a natural order, with their own settings', async () => {
    const cases = await plan({ pass: 1, suites }, files);
    expect(cases.map(({ id, settings }) => `${id} ${settings.pass}`)).toEqual([
      'decks/2 1',
      'decks/10 1',
      'pages/a b/deep 5',
      'pages/blog 5',
    ]);
  });

  test.each([
    [['decks'], ['decks/2', 'decks/10']],
    [['pages/blog@390'], ['pages/blog 390']],
    [
      ['blog', 'extra'],
      ['extra/10', 'pages/blog'],
    ],
  ])('%j selects %j', async (filters, ids) => {
    const cases = await plan({ suites }, files, { filters });
    expect(cases.map(({ id, only = [] }) => [id, ...only].join(' '))).toEqual(ids);
  });
});

test('widths are lists, ranges and auto', () => {
  expect(parseWidths('320..1400:40').fixed).toHaveLength(28);
  expect(parseWidths([768, '390, 400px', 'auto'])).toMatchObject({ fixed: [390, 400, 768], auto: true });
  expect(() => parseWidths('1..9999:1')).toThrow(/limit of 2000/);
});
