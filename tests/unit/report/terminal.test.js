import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatScore } from '#harness/report/figures.js';
import { formatMarkdown } from '#harness/report/markdown.js';
import { formatSummary } from '#harness/report/terminal.js';
import { cause, hostileReport, region, report, result } from '../../helpers/reports.js';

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

describe('causes', () => {
  const place = { file: 'css/a.css', line: 12, selector: 'h2', property: 'font-size', value: '36px' };
  const errors = { y: 120, gap: -8, fontSize: { found: 36, wanted: 32 } };
  const spacing = ['Our team', 'Our work'].map((text) => ({ block: 'h2', text, ...errors }));
  const results = [result('p/a@390', 9, { spacing, regions: [region({ crop: 'c.png' })] }), result('p/b@390', 1)];
  const source = { kind: 'chart', name: 'Sales', part: 'ppt/slides/slide2.xml' };
  const explained = {
    causes: [
      cause('h2 is too large', 4, ['p/a@390'], {
        fix: { ...place, path: 'site/css/a.css', media: '(max-width: 30em)', value: '2rem', was: '36px' },
      }),
      cause('p is too pale', 0.6, ['p/a@390', 'p/b@390'], { declarations: [place] }),
      cause('Charts are missing', 0.4, ['p/b@390'], { examples: [{ view: 'p/b@390', cost: 0.8, source }] }),
    ],
    breakdown: { content: [{ kind: 'title', cost: 4.6 }], missingFonts: 1.5 },
    fixes: { count: 1, before: 5, after: 1, patch: 'fixes.patch', trials: 9, renders: 2, seconds: 3, exhausted: false },
  };

  test.each([
    ['terminal', summary(results, explained)],
    ['Markdown', formatMarkdown(report(results, explained))],
  ])('lead the %s, with declarations, fixes, kinds of content and the spacing table', (_, text) => {
    const inOrder = [
      'h2 is too large',
      'Tried fix: site/css/a.css:12: @media (max-width: 30em)',
      '{ h2 { font-size: 2rem } } (was 36px)',
      'Set by css/a.css:12: h2 { font-size: 36px }',
      'the chart "Sales" (ppt/slides/slide2.xml)',
      'By content: title 4.60. 1.50 falls on text whose font is missing.',
      '1 fix takes the mean from 5.00 to 1.00',
      'tried 9 values and drew 2 views in 3.0 s',
      'regions',
      '2 × h2 "Our team"',
      '36, should be 32',
    ];
    const places = inOrder.map((part) => text.toLowerCase().indexOf(part.toLowerCase()));
    expect(places).not.toContain(-1);
    expect(places).toEqual(places.toSorted((a, b) => a - b));
  });

  test.each([
    ['terminal', (more) => summary(results, more)],
    ['Markdown', (more) => formatMarkdown(report(results, more))],
  ])('the %s gives a class to change, what the fixes leave, and why there is none', (_, format) => {
    const fix = { ...place, path: 'src/Card.jsx', line: 6, class: { from: 'text-2xl', to: 'text-3xl' } };
    const causes = [cause('h2 is too small', 4, ['p/a@390'], { fix })];
    const remaining = [cause('A logo is missing', 1, ['p/a@390'])];
    expect(format({ causes, fixes: { ...explained.fixes, remaining } })).toMatch(
      /src\/Card\.jsx:6: text-2xl → text-3xl.*Still wrong with the fixes applied.*1\.00 +A logo is missing/s,
    );
    const noFix = { code: 'no-gain', message: 'No value helps' };
    expect(format({ fixes: { ...explained.fixes, count: 0, noFix } })).toContain('No fix is offered. No value helps.');
  });

  test("come after a regression's new defects, which its old ones do not bury", () => {
    const newDefects = [region({ kind: 'missing', selector: 'p', hint: 'p is missing', cost: 0, crop: 'new-1.png' })];
    const run = report([{ ...results[0], newDefects }], { ...explained, gate: { environment: [], loosened: [] } });
    const text = formatSummary(run, { colour: false });
    expect(text).toMatch(/^New defects\n {2}p\/a@390: p is missing\n.*new-1\.png\nCauses/);
    expect(text).not.toContain('too low');
    expect(formatMarkdown(run)).toMatch(/### New defects\s+- .*p is missing[\s\S]*### Causes/);
  });

  test('of views that pass are left out by the gate', () => {
    const text = summary(results, { ...explained, gate: { environment: [], loosened: [] } });
    expect([text.includes('too pale'), text.includes('Charts')]).toEqual([true, false]);
  });
});

test("gives the mean and the score's parts, and leaves views without a score out of both", () => {
  const parts = { lost: 6, added: 0, wording: 0, style: 1, position: 0, shift: 1 };
  const results = [result('s/a@1', 8, { parts }), result('s/b@1', 0), result('s/c', null)];
  expect(summary(results)).toContain(
    'Mean 4.00 over the 2 views with a score: lost 3.00, style 0.50, inherited shift 0.50.',
  );
  expect(summary(results)).toMatch(/lost │ style │ shift[\s\S]*6\.00 │ +1\.00 │ +1\.00/);
  expect(summary(results, {}, { columns: 70 })).not.toContain('│ style');
});

test('says that a stored report is of another version of the score', () => {
  expect(summary([result('s/a@1', 8)], { scoreVersion: undefined })).toContain('of version 1 of the score');
  expect(summary([result('s/a@1', 8)])).not.toContain('version');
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

  test('a folder of references', () => {
    const renderers = (i) => ({ renderers: { original: `a.reference/${i}.png`, candidate: 'Chromium' } });
    expect(summary(sweep('p/a', 0, renderers)).match(/a\.reference.*/g)).toEqual(['a.reference/']);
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
