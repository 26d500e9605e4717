import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatScore } from '#harness/report/figures.js';
import { formatSummary } from '#harness/report/terminal.js';
import { hostileReport, region, report, result } from './reports.js';

const summary = (results, fields, options) => formatSummary(report(results, fields), { colour: false, ...options });
const rowsOf = (text) => [...text.matchAll(/^│ (\S+\/\S+) /gm)].map(([, id]) => id);
const sweep = (name, score, fields) =>
  Array.from({ length: 28 }, (_, i) => result(`${name}@${320 + 40 * i}`, score, fields?.(i)));

describe('the table', () => {
  test('lists what has no score first, then the worst, with paths from the working folder', () => {
    const crash = result('s/crash', null, {
      status: 'fail',
      fault: 'candidate',
      message: 'The converter exited with 3.',
    });
    const text = summary([
      result('s/a@1', 0),
      result('s/b@1', 3),
      result('s/c@1', 80),
      crash,
      result('s/locked', null),
    ]);
    expect(rowsOf(text)).toEqual(['s/locked', 's/crash', 's/c@1', 's/b@1', 's/a@1']);
    expect(text).toMatch(/s\/locked +│ error +│ no score/);
    expect(text).toContain(' reports/latest/s/c@1.diff.png ');
    expect(text).toContain('s/crash: The converter exited with 3.');
    expect(text.split('\n').at(-1)).toBe(
      'COULD NOT MEASURE  5 views: 1 not measured, 3 failed and 1 passed. Worst measured 80.00 (pass line 2).',
    );
  });

  test('stays short for a big run, where one case hides no other, and lists all on request', () => {
    const results = [...sweep('p/awful', 50), ...sweep('p/fine', 0), result('p/slight@390', 2.5)];
    expect(rowsOf(summary(results))).toHaveLength(12);
    expect(rowsOf(summary(results)).at(-1)).toBe('p/slight@390');
    expect(summary(results)).toContain('45 more views: 17 failed and 28 passed');
    expect(rowsOf(summary(results, {}, { all: true }))).toHaveLength(57);
  });

  test('moves paths under the names in a narrow terminal, and never cuts them', () => {
    const text = summary([result('pages/a-long-name@390', 3)], {}, { columns: 80 });
    expect(text).toContain('reports/latest/pages/a-long-name@390.diff.png');
    for (const line of text.split('\n')) expect(line.length).toBeLessThanOrEqual(80);
  });

  test('shows ceilings with all their digits', () => {
    expect(summary([result('s/a@1', 3.126, { ceiling: 3.125 })])).toMatch(/3\.13 │ +3\.125/);
  });
});

test('a score above a limit never prints as the limit', () => {
  expect([0, 1e-9, 1.1, 2, 2.000001, 99.999].map(formatScore)).toEqual([
    '0.00',
    '0.01',
    '1.10',
    '2.00',
    '2.01',
    '100.00',
  ]);
  const roundsUp = (score) => Number(formatScore(score)) >= score && Number(formatScore(score)) < score + 0.010001;
  fc.assert(fc.property(fc.double({ min: 0, max: 100, noNaN: true }), roundsUp), { seed: 1, numRuns: 2000 });
});

describe('what shows at 28 widths is said once', () => {
  test('a defect, with where it is worst', () => {
    const text = summary(
      sweep('p/blog', 3, (i) => ({ regions: [region({ x: i, cost: i === 2 ? 3 : 1, crop: `${i}.png` })] })),
    );
    expect(text.match(/too low/g)).toHaveLength(1);
    expect(text).toContain('p/blog, 28 views from 320 to 1400: a.btn is 4 px too low');
    expect(text).toContain('worst at @400: x 2, y 80, 80 × 30 px  reports/latest/2.png');
  });

  test('but two alike in one view, or opposite moves, stay apart', () => {
    const lost = (y) =>
      region({ kind: 'missing', offset: undefined, selector: undefined, hint: `a block at 9, ${y} is missing` });
    expect(summary(sweep('p/a', 3, (i) => ({ regions: [lost(i), lost(500 + i)] }))).match(/is missing/g)).toHaveLength(
      2,
    );
    const high = region({ offset: { x: 0, y: -4 }, hint: 'a.btn is 4 px too high' });
    expect(summary(sweep('p/a', 3, (i) => ({ regions: [i < 9 ? high : region()] }))).match(/px too/g)).toHaveLength(2);
  });

  test('a warning whose figures vary, but not warnings about different files', () => {
    const warnings = (i) => [`The candidate is ${i} px taller.`, `img/photo${i % 2}.png did not load.`];
    const text = summary(sweep('p/a', 1, (i) => ({ warnings: warnings(i) })));
    expect(text.match(/taller/g)).toHaveLength(1);
    expect(text.match(/did not load/g)).toHaveLength(2);
  });

  test('an ignore rule, with its reason and shares', () => {
    const ignored = (i) => ({ share: 1, rules: [{ rule: 'selector .clock', reason: 'shows the time', share: 1 + i }] });
    expect(summary(sweep('p/a', 0, (i) => ({ ignored: ignored(i) })))).toContain(
      'selector .clock (shows the time): 1% to 28% of the content',
    );
  });
});

test('names references, findings and the scope of the run', () => {
  const findings = [{ rule: 'narrow-query', file: 'a.css', line: 7, message: 'Too narrow.', fix: 'Merge it.' }];
  const text = summary(
    [result('s/deck@1', 0, { renderers: { original: 'deck.reference.pdf', candidate: 'Chromium 1' } })],
    {
      status: 'fail',
      partial: ['s/deck'],
      shard: { index: 1, count: 4, plan: '' },
      critics: [{ name: 'css', status: 'fail', findings, warnings: [], seconds: 0 }],
    },
  );
  for (const part of [
    's/deck@1: deck.reference.pdf',
    '[narrow-query] a.css:7: Too narrow. Fix: Merge it.',
    'Partial run: only s/deck',
    'Shard 1 of 4',
  ]) {
    expect(text).toContain(part);
  }
  expect(text.split('\n').at(-1)).toMatch(/^FAIL .* Critic css failed\.$/);
});

test('keeps the start and the end of a long message', () => {
  const message = ['It crashed:', ...Array(500).fill('noise'), 'TypeError: x'].join('\n');
  const text = summary([result('s/a', null, { message })]);
  expect(text).toMatch(/It crashed:[\s\S]*more lines[\s\S]*TypeError: x/);
  expect(text.split('\n').length).toBeLessThan(20);
});

test('gives neither a terminal nor a CI runner anything to obey', () => {
  const text = formatSummary(
    { ...hostileReport(), message: '::error::x\n ::set-output::y ##[error]z' },
    { colour: false },
  );
  expect(text).toContain('<script>');
  expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e|^\s*::|##\[/mu);
});
