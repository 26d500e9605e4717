import { describe, expect, test, vi } from 'vitest';
import { checkText, MAX_TOKENS } from '#harness/mcp/check-text.js';
import { clipped, tokensIn } from '#harness/mcp/tokens.js';
import { cause, critical, fixes, hostileReport, region, report, result } from '../../helpers/reports.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const textOf = (run, earlier = new Map()) => checkText(run, earlier).text;
const fix = (value, selector = 'h1') => ({ path: 'a.css', line: 3, selector, property: 'color', value, was: 'red' });

// The highest count of o200k_base, cl100k_base and @anthropic-ai/tokenizer.
test.each([
  ['The gap between p.lead and a.button is 24 px, and should be 26 px (0.14 points, rebuild/home@768).', 31],
  ['div.css-1x9fk2q > span.sc-bdVaJa.kQzXpw:nth-of-type(12)', 32],
  ['<a:gs pos="0"><a:srgbClr val="1B2A41"/></a:gs>', 27],
  ['9f86d081884c7d659a2feaa0c55ad015a3bf4f1b', 27],
  ['四半期の売上高と営業利益の推移', 20],
  ['𠮷𡈽𠀋🧑‍🔬', 19],
])('%s is estimated at %i tokens or more', (text, count) => {
  expect(tokensIn(text)).toBeGreaterThanOrEqual(count);
});

test('a cut leaves no half of a character', () => {
  expect(clipped('𠮷'.repeat(99), 21)).toBe('𠮷𠮷…𠮷𠮷');
});

describe.each([
  ['short words', 'a'],
  ['long selectors', 'div.css-1x9fk2q > '.repeat(60)],
  ['CJK text', '四半期の売上高𠮷'.repeat(100)],
])('with %s everywhere', (_name, words) => {
  const scored = times(300, (index) =>
    result(`s/${words}${index}@390`, 50, {
      regions: [region({ hint: words + index, crop: `${index}.png` })],
      criticalDefects: [critical({ hint: words + index })],
      warnings: [words + index],
    }),
  );
  const causes = scored.map(({ id }, index) => cause(`${index}${words}`, 1, [id], { fix: fix('blue', words) }));
  const common = { causes, fixes: fixes({ count: 300, applyIn: words }), folder: words, partial: [words, words] };
  const unmeasured = times(200, (index) => result(`s/${index}`, null, { code: 'timeout', message: words + index }));
  const finding = { rule: words, file: words, message: words, fix: words };
  const critics = times(9, (index) => ({
    name: words + index,
    status: index % 2 ? 'fail' : 'error',
    message: words,
    findings: times(200, () => finding),
  }));
  const earlier = new Map(scored.map(({ id }) => [id, 1]));

  test.each([
    ['findings', report(scored, common), /^FAIL\. Mean 50\.00\. 300 views: 300 failed/],
    [
      'problems',
      report([...scored, ...unmeasured], { ...common, critics, message: words }),
      /^COULD NOT MEASURE\. Mean 70\.00, .* 200 not measured[\s\S]+- s\/0: not measured/,
    ],
    ['one error', report([], { code: 'prepare-failed', message: words.repeat(9) }), /^COULD NOT MEASURE\.\s+\[prepare/],
  ])('a report full of %s stays within the limit', (_what, run, start) => {
    const { text, crops } = checkText(run, earlier);
    expect(1.2 * MAX_TOKENS).toBeLessThan(2000);
    expect(tokensIn(text + crops.map(({ caption }) => caption).join(''))).toBeLessThanOrEqual(MAX_TOKENS);
    expect(text).toMatch(start);
    expect(text).toContain('\nNext: ');
  });

  test('what is left out is counted', () => {
    const [, listed, more] = /## Causes.*\n((?:\d+\. .*\n)*)(\d+) (?:more )?in the report/.exec(
      textOf(report(scored, common)),
    );
    expect(listed.split('\n').length - 1 + Number(more)).toBe(300);
  });
});

test('every kind of problem is named, however many there are of another', () => {
  const slow = times(200, (index) =>
    result(`s/${index}`, null, { code: 'timeout', message: `${index} took too long.` }),
  );
  const crashed = result('s/z', null, { status: 'fail', code: 'converter-failed', message: 'It crashed.' });
  const findings = times(200, (index) => ({ rule: index < 199 ? 'often' : 'once', message: 'No.', fix: 'Mend it.' }));
  const critics = [
    { name: 'lint', status: 'fail', findings },
    { name: 'review', status: 'error', message: 'It has no key.', findings: [] },
  ];
  const text = textOf(report([...slow, crashed], { critics }));
  for (const part of ['s/z: fails. It crashed.', 'review could not run. It has no key.', '[often]', '[once]']) {
    expect(text).toContain(part);
  }
  expect(text).toMatch(/And \d+ more\. Fix: Mend it\./);
});

test.each([
  ['lost', 'missing'],
  ['changed', 'background'],
])('a defect of the kind %s is said once, for all widths, with the place that its cause knows', (kind, causeKind) => {
  const hint = 'a.btn is missing';
  const views = [390, 768].map((width) =>
    result(`p/a@${width}`, 1, {
      status: 'fail',
      code: 'critical-defect',
      message: `It has 1 critical defect: ${hint}.`,
      regions: [region({ hint, critical: kind, crop: 'a.png' })],
      criticalDefects: [critical({ kind, hint })],
    }),
  );
  const declarations = [{ path: 'a.css', line: 3, selector: 'a', property: 'display', value: 'none' }];
  const causes = [cause('a.btn is not drawn', 1, ['p/a@390', 'p/a@768'], { kind: causeKind, declarations })];
  const { text, crops } = checkText(report(views, { causes }), new Map());
  expect(text.split('\n').filter((line) => line.includes('a.btn'))).toEqual([
    `1. [${kind}] a.btn is missing (p/a@390 and 1 more view). Set by a.css:3: a { display: none }.`,
  ]);
  expect(crops.map(({ caption }) => caption)).toEqual([
    'Critical defect 1, p/a@390 at x 24, y 80. Original, candidate and diff:',
  ]);
});

test('regions are listed only where there are no causes', () => {
  const views = [result('p/a@390', 5, { regions: [region()] })];
  expect(textOf(report(views))).toContain('a.btn is 4 px too low');
  expect(textOf(report(views, { causes: [cause('h1 is too tall', 5, ['p/a@390'])] }))).not.toContain('a.btn');
});

test('a fix is given whole or not at all, and the patch has them all', () => {
  const [long, tooLong] = [12, 200].map((count) => 'main > .card '.repeat(count).trim());
  const causes = [long, tooLong].map((selector) => cause('h1 is red', 1, ['p/a@390'], { fix: fix('blue', selector) }));
  const text = textOf(report([result('p/a@390', 5)], { causes, fixes: fixes({ count: 2 }) }));
  expect(text.match(/Tried fix: .*/g)).toEqual([
    `Tried fix: a.css:3: ${long} { color: blue } (was red). 1.00 points, p/a@390.`,
  ]);
  expect(text).toMatch(/too long to list[\s\S]+`git apply .*fixes\.patch/);
});

test("a project's long path is left out, and not cut", () => {
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(`/${'資料/'.repeat(30)}`);
  const text = textOf(report([result('p/a@390', 5)]));
  cwd.mockRestore();
  expect(text).toMatch(/The whole report: reports.latest.report\.json$/);
});

test('the change is that of the views in both calls, and a lost score is worse', () => {
  const run = report([result('p/a@1', null), result('p/a@2', 4), result('p/a@3', 9)]);
  expect(textOf(run, new Map(Object.entries({ 'p/a@1': 10, 'p/a@2': 6 })))).toContain(
    'the mean of the 2 views in both changed by +44.00. 1 view got better, and 1 worse: p/a@1 (10.00 to no score).',
  );
});

test("users' text starts no line, and holds no control character", () => {
  expect(textOf(hostileReport())).not.toMatch(/^# heading|^::error|[^\P{Cc}\n]/mu);
});
