import { DOMParser, onErrorStopParsing } from '@xmldom/xmldom';
import { parse as parseCsv } from 'csv-parse/sync';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { formatCsv } from '#harness/report/csv.js';
import { formatJunit } from '#harness/report/junit.js';
import { formatMarkdown } from '#harness/report/markdown.js';
import { oneLine } from '#harness/system/text.js';
import { HOSTILE, hostileReport, region, report, result } from '../../helpers/reports.js';

const mixed = report([
  result('pages/a@390', 0),
  result('pages/a@768', 2.001, { regions: [region()] }),
  result('slides/crash', null, { status: 'fail', fault: 'candidate', message: 'The converter exited with 3.' }),
  result('slides/locked', null, { message: 'locked.pptx needs a password.' }),
]);
const xml = (text) => new DOMParser({ onError: onErrorStopParsing }).parseFromString(text, 'text/xml');
const all = (document, tag) => [...document.getElementsByTagName(tag)];

describe('JUnit XML', () => {
  test('tells errors from failures', () => {
    const document = xml(formatJunit(mixed));
    expect(['tests', 'failures', 'errors'].map((name) => document.documentElement.getAttribute(name))).toEqual([
      '4',
      '2',
      '1',
    ]);
    expect(all(document, 'error').map((error) => error.parentNode.getAttribute('name'))).toEqual(['slides/locked']);
    expect(all(document, 'failure')[0].textContent).toBe(
      'The score 2.01 is above the pass line of 2.\na.btn is 4 px too low (x 24, y 80)',
    );
  });

  test.each([
    ['error', [], 'error'],
    ['error', [result('s/a@1', 0)], 'error'],
    ['fail', [result('s/a@1', 0)], 'failure'],
  ])('is never green for a run that ends in %s as a whole', (status, results, tag) => {
    const document = xml(formatJunit(report(results, { status, message: 'The seal is broken.' })));
    expect(all(document, tag).map((element) => element.textContent)).toEqual(['The seal is broken.']);
  });

  test("keeps users' text as text", () => {
    const hostile = hostileReport();
    hostile.results[0].warnings.push('\uffff \ud800 [[ATTACHMENT|secret.txt]]');
    const text = formatJunit(hostile);
    expect(text).not.toMatch(/[^\P{Cc}\n]|[\uffff\p{Cs}]|\[\[ATTACHMENT\|secret/u);
    expect(all(xml(text), 'script')).toEqual([]);
    expect(all(xml(text), 'testcase')[0].getAttribute('name')).toBe(oneLine(hostile.results[0].id));
  });
});

describe('CSV', () => {
  test('has exact scores, and an empty cell for none', () => {
    const rows = parseCsv(formatCsv(mixed), { columns: true });
    expect(rows.map(({ status, score }) => `${status} ${score}`)).toEqual(['pass 0', 'fail 2.001', 'fail ', 'error ']);
  });

  test("has the score's parts and version", () => {
    const parts = { lost: 3, added: 0, wording: 0.5, style: 1, position: 0.25, shift: 0.25 };
    const text = formatCsv(report([result('s/a@1', 5, { parts }), result('s/b', null)], { scoreVersion: 7 }));
    const [scored, unscored] = parseCsv(text, { columns: true, cast: true });
    expect(scored).toMatchObject({ ...parts, scoreVersion: 7 });
    expect(unscored).toMatchObject({ lost: '', scoreVersion: '' });
  });

  test('starts no cell like a formula', () => {
    const messages = [HOSTILE, '+1', '-1', '@a', '\t=1', ' =1', 'a;=1', 'a,"b"\r\n=1'];
    const text = formatCsv(report(messages.map((message, i) => result(`s/${i}`, null, { message }))));
    const rows = parseCsv(text, { columns: true });
    expect(rows[0].message).toBe(`'${oneLine(HOSTILE)}`);
    expect(rows.flatMap(Object.values).filter((cell) => /(^|;)\s*[=+@-]/.test(cell))).toEqual([]);
  });
});

describe('Markdown', () => {
  test('has the verdict, the table, the causes and the change since an earlier run', () => {
    const earlier = report([result('pages/a@390', 1), result('pages/a@768', 0.5), result('slides/crash@1', 9)]);
    const text = formatMarkdown(mixed, { previous: { report: earlier } });
    expect(text).toMatch(/^## .* could not measure\n/);
    expect(text).toContain('2 views worse (1 now without a score), 1 view better and 1 view new');
    expect(text).toContain('| `pages/a@768` | ❌ fail | 2.01 | +1.51 | 1 |');
    expect(text).toContain('| `slides/crash` | ❌ fail | no score | worse |');
    expect(text).toContain('`pages/a@768`: `a.btn is 4 px too low`');
  });

  test("keeps users' text as code, in its own cell", () => {
    const hostile = hostileReport();
    hostile.results.push(result('s/a\\|b *c* www.x.test@1', 9), result('s/[l](x) @all@1', 8));
    const html = marked.parse(formatMarkdown(hostile));
    const tags = new Set([...html.matchAll(/<(\w+)/g)].map(([, tag]) => tag));
    expect([...tags].sort()).toEqual([
      'code',
      'h2',
      'h3',
      'li',
      'p',
      'strong',
      'table',
      'tbody',
      'td',
      'th',
      'thead',
      'tr',
      'ul',
    ]);
    expect(html.replace(/<code>.*?<\/code>/g, '')).not.toMatch(/pwned|@all/);
    expect(html.match(/<td>❌ fail<\/td>\s*<td align="right">[589]\.00/g)).toHaveLength(3);
  });

  test('fits a pull request comment, whatever the run', () => {
    const long = (i) => `${String.fromCharCode(0x4e00 + i)}${'<'.repeat(5000)}`;
    const results = Array.from({ length: 200 }, (_, i) =>
      result(`s/${long(i)}@1`, 5, { message: long(i), warnings: [long(i)] }),
    );
    expect(formatMarkdown(report(results)).length).toBeLessThan(65_536);
  });
});

test('a known failure reads as neither a pass nor a new failure', () => {
  const known = result('slides/crash@1', null, { status: 'fail', fault: 'candidate', knownFailure: true });
  const gated = report([result('pages/a@390', 0), known], { status: 'pass' });
  expect(['skipped', 'failure'].map((tag) => all(xml(formatJunit(gated)), tag).length)).toEqual([1, 0]);
  expect(formatMarkdown(gated)).toMatch(/1 known to fail and 1 passed.*\| known failure \|/s);
  expect(formatCsv(gated)).toContain(',known failure,');
});
