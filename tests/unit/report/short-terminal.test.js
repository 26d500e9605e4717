import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { diagnostic, warned } from '#harness/model/diagnostics.js';
import { formatScreen } from '#harness/report/short-terminal.js';
import { formatSummary, formatTable } from '#harness/report/terminal.js';
import { wrap, wrapLines } from '#harness/report/wrap.js';
import { cause, critical, fixes, HOSTILE, hostileReport, region, report, result } from '../../helpers/reports.js';

const screen = (results, fields, options) => formatScreen(report(results, fields), { colour: false, ...options });
const unwrapped = (text) => text.replace(/\s+/g, ' ');
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const gate = { environment: [], loosened: [] };
const place = { path: 'site/a.css', line: 12, selector: 'h2', property: 'font-size', value: '36px' };

/** More of everything ordinary than a screen holds. */
const flawed = times(30, (i) =>
  result(`p/page${i}@390`, 40 - i, { regions: [region({ crop: `${i}.png` })], criticalDefects: [critical()] }),
);
const causes = times(20, (i) => cause(`h${i} is too large`, 20 - i, [flawed[i].id], { declarations: [place] }));

test('gives critical defects, five causes, the worst views, the verdict and the next step, and counts the rest', () => {
  const text = screen(flawed, { causes });
  expect(text.match(/^\S.*/gm)).toEqual([
    'Critical defects (4 shown, 26 more)',
    'Causes, by their part of the mean (5 shown, 15 more)',
    'Worst views (5 shown, 25 more)',
    'FAIL  30 views: 30 failed. Worst score 40.00 (pass line 2).',
    'Next: "fidelity show" opens the report. Add --all for the rest, or --fixes to try fixes.',
  ]);
  expect(text).toMatch(/20\.00 {2}h0 is too large\n +Set by site\/a\.css:12: h2 .*\n +reports\/latest\/0\.png\n/);
  expect(text.match(/^ {2}fail +\S+/gm).map((row) => row.slice(-5))).toEqual(times(5, (i) => `${40 - i}.00`));
  expect(text.split('\n').length).toBeLessThanOrEqual(36);
});

test('without causes it gives the regions, and a view says what it scored before', () => {
  const changes = { mean: 1, compared: 1, views: { 'p/page0@390': { direction: 'worse', before: 39, by: 1 } } };
  const text = screen(flawed.slice(0, 1), { changes });
  expect(text).toContain('Where to look\n  p/page0@390: a.btn is 4 px too low\n    reports/latest/0.png');
  expect(text).toContain('40.00  p/page0@390 (was 39.00)');
});

test('with all, it is the long form', () => {
  const options = { colour: false, all: true };
  expect(screen(flawed, { causes }, options)).toBe(formatSummary(report(flawed, { causes }), options));
});

test('a full screen hides nothing that explains the verdict or casts doubt on it', () => {
  const font = diagnostic('font-missing', 'It lacks a font.', { family: 'Lora', substitute: 'Arial' });
  const results = [
    ...flawed.map((each) => ({ ...each, ...warned([diagnostic('sizes-differ', `${each.case} is taller.`)]) })),
    result('p/locked', null, { message: 'corpus/locked.pptx is locked. Save a copy without a password.' }),
    result('p/worse@390', 3, { ceiling: 1, message: 'A regression. The score 3 is above its ceiling of 1.' }),
    result('p/font@390', 0, warned([font])),
  ];
  const findings = [{ rule: 'pasted', file: 'a.html', line: 7, message: 'A pasted picture.', fix: 'Use text.' }];
  const critics = [{ name: 'css', status: 'fail', findings, warnings: [], seconds: 0 }];
  const message = 'The check was loosened against main:\n  The pass line rose.';
  const text = unwrapped(screen(results, { causes, critics, gate, message, partial: ['p'] }));
  for (const part of [
    'p/locked: corpus/locked.pptx is locked. Save a copy without a password.',
    'p/worse@390: A regression. The score 3 is above its ceiling of 1.',
    'css: [pasted] a.html:7: A pasted picture. Fix: Use text.',
    'The check was loosened against main: The pass line rose.',
    'Missing font "Lora", drawn in Arial',
    'Other warnings (30 not shown)',
    'Partial run: only p.',
    'COULD NOT MEASURE',
  ]) {
    expect(text).toContain(part);
  }
});

test('problems take the room of causes, and those that still do not fit are counted', () => {
  const errors = (count) => times(count, (i) => result(`p/bad${i}`, null, { message: `bad${i}.pdf is damaged.` }));
  expect(screen([...flawed, ...errors(20)], { causes }).match(/is damaged/g)).toHaveLength(20);
  const text = screen([...flawed, ...errors(90)], { causes });
  const shown = text.match(/is damaged/g).length;
  expect(text).toContain(`Not measured (${shown} shown, ${90 - shown} more)`);
  const long = screen(flawed, { message: times(90, (i) => `Loosened ${i}.`).join('\n') });
  expect(long).toContain(`… and ${90 - long.match(/Loosened/g).length} more lines`);
});

test('shows the fixes that were asked for, also those of later causes', () => {
  const fixed = causes.slice(0, 6).map((each, i) => ({ ...each, fix: { ...place, line: i + 1, was: '9px' } }));
  const text = screen(flawed, { causes: fixed, fixes: fixes({ count: 6 }) });
  expect(text.match(/(?<=Tried fix: site\/a\.css:)\d/g)).toEqual(['1', '2', '3', '4', '5', '6']);
  expect(text).toContain('6 fixes together take the mean from 7.00 to 2.00');
});

const failing = (code, score = 3) => [result('p/a@1', score, { code })];
test.each([
  ['fidelity doctor', failing('program-missing', null), {}],
  ['fidelity show --all', failing('file-locked', null), {}],
  ['fidelity ratchet', failing('ceiling-missing'), { gate }],
  ['fidelity ratchet --config ci/f.json', failing('ceiling-missing'), { gate }, 'ci/f.json'],
  ['fidelity show', [...failing('ceiling-missing'), ...failing('score-rose')], { gate }],
  ['fidelity ratchet --prune', failing('ceiling-obsolete', null), { gate }],
  ['fidelity gate --base REF', failing('ceiling-incomparable'), { gate, code: 'environment-changed' }],
  ['fidelity show --all', failing(undefined, 0), { gate, code: 'check-loosened' }],
  ['git apply reports/latest/fixes.patch', failing(), { fixes: fixes() }],
  ["fidelity show 'my out'", failing(), { folder: 'my out' }],
])('the next step can be "%s"', (command, results, fields, config = undefined) => {
  expect(/^Next: (?:Fix what.*?\. )?"(.*?)"/m.exec(screen(results, fields, { config }))[1]).toBe(command);
});

describe('wrapping', () => {
  test('keeps paths and commands whole, and counts a CJK character as two columns', () => {
    const path = `reports/${'deep/'.repeat(10)}a.png`;
    expect(wrap(`Open ${path} or else run "fidelity ratchet --prune".`, 30)).toEqual([
      'Open',
      path,
      'or else run',
      '"fidelity ratchet --prune".',
    ]);
    expect(wrap('Get it with: npm install --save-dev bullmq@6', 40)).toEqual([
      'Get it with:',
      'npm install --save-dev bullmq@6',
    ]);
    expect(wrap('字'.repeat(30), 41)).toEqual(['字'.repeat(20), '字'.repeat(10)]);
  });

  test('leaves out the middle, so that the values survive', () => {
    const lines = wrap(`The text ${'very '.repeat(99)}is #000, should be #fff`, 40, 2);
    expect(lines).toEqual([expect.stringMatching(/^The text /), '… very very very is #000, should be #fff']);
  });

  test('goes on below a column, and wraps the cells of a table', () => {
    expect(wrapLines(`ok  Git  ${'word '.repeat(7)}end`, 40)).toBe(
      'ok  Git  word word word word word word\n         word end',
    );
    const table = formatTable(['font', 'state'], [['long name '.repeat(30).trim(), 'missing']]);
    expect(table.match(/long|name/g)).toHaveLength(60);
    expect(Math.max(...table.split('\n').map(stringWidth))).toBeLessThanOrEqual(100);
  });
});

describe('whatever a report holds', () => {
  const long = (piece) => fc.integer({ min: 1, max: 300 }).map((count) => piece.repeat(count));
  const word = fc.oneof(
    fc.constantFrom('is', '::error::', '##[error]', '\n', '\t', '👩‍👩‍👧', '"fidelity ratchet --prune"', HOSTILE),
    ...['x', '漢', 'a b ', 'dir/', '::', 'line\n'].map(long),
  );
  const text = fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(' '));
  const some = (item, maxLength) => fc.array(item, { maxLength, size: 'max' });
  const view = fc
    .record({ name: text, score: fc.constantFrom(null, 0, 1, 50), message: text, warnings: some(text, 2), hint: text })
    .map(({ name, score, hint, ...rest }) =>
      result(`s/${name}@390`, score, {
        ...rest,
        regions: [region({ hint, crop: 'crop.png' })],
        criticalDefects: [critical({ hint })],
        newDefects: score === 1 ? [region({ hint })] : undefined,
        ignored: { share: 3, rules: [] },
      }),
    );
  const reports = fc
    .record({
      results: some(view, 25),
      texts: some(text, 8),
      message: text,
      folder: long('out/'),
      isGate: fc.boolean(),
    })
    .map(({ results, texts, isGate, ...rest }) =>
      report(results, {
        ...rest,
        gate: isGate ? gate : undefined,
        scoreVersion: 1,
        seconds: 1,
        shard: { index: 1, count: 2 },
        warnings: texts,
        partial: texts,
        causes: texts.map((each) => cause(each, 1, [results[0]?.id], { fix: { ...place, value: each } })),
        fixes: fixes({ remaining: texts.map((each) => cause(each, 1, [])) }),
        critics: texts.map((name) => ({ name, status: 'fail', message: name, findings: [], warnings: [name] })),
      }),
    );

  test('it fits 40 rows, only a path is too wide, and the verdict is there', { timeout: 300_000 }, () => {
    const holds = (run, columns, colour) => {
      const width = Math.min(columns ?? 100, 100);
      const plain = stripVTControlCharacters(formatScreen(run, { colour, columns }));
      const lines = plain.split('\n');
      expect(lines.reduce((rows, line) => rows + (Math.ceil(stringWidth(line) / width) || 1), 0)).toBeLessThan(41);
      for (const line of lines.filter((each) => stringWidth(each) > width))
        expect(line).toMatch(/^(\S*\/\S*|"(fidelity|git) .*)$/);
      expect(plain).toMatch(/^(PASS|FAIL|COULD NOT MEASURE) .*^Next:/ms);
      expect(plain).not.toMatch(/[^\P{Cc}\n]|\u202e|^\s*::|##\[/mu);
    };
    const widths = fc.constantFrom(undefined, 60, 80, 200);
    fc.assert(fc.property(reports, widths, fc.boolean(), holds), { seed: 1, numRuns: 100, endOnFailure: true });
  });

  test('it gives neither a terminal nor a CI runner anything to obey', () => {
    const text = formatScreen(hostileReport(), { colour: false });
    expect(text).toContain('<script>');
    expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e|^\s*::|##\[/mu);
  });
});
