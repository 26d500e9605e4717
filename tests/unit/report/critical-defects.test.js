import { parse as parseCsv } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { judgeMeasurement } from '#harness/judge/verdict.js';
import { feedbackOf } from '#harness/loop/feedback.js';
import { checkText } from '#harness/mcp/check-text.js';
import { formatCsv } from '#harness/report/csv.js';
import { criticalDefectsOf } from '#harness/report/groups.js';
import { formatJunit } from '#harness/report/junit.js';
import { formatMarkdown } from '#harness/report/markdown.js';
import { formatSummary } from '#harness/report/terminal.js';
import { cause, critical, region, report, result } from '../../helpers/reports.js';

const PRICE = '[wording] td says "$19", should say "$12"';
const lost = critical({ kind: 'lost', hint: 'svg.tick is missing', region: 200 });

function judged(id, criticalDefects) {
  const { status: _status, ...measured } = result(id, 0.5, { regions: [region()], criticalDefects, realText: 0.985 });
  return judgeMeasurement(measured, { pass: 2, failOnCriticalDefects: true });
}

const run = report([judged('p/a@390', [critical()]), judged('p/a@768', [lost, critical()])], {
  causes: [cause('a.btn is too low', 0.5, ['p/a@390'])],
});

test('the terminal lists them first, gravest first and once for all widths, and says why the views fail', () => {
  const text = formatSummary(run, { colour: false });
  expect(text.split('\n').slice(0, 6)).toEqual([
    'Critical defects',
    '  p/a@768: [lost] svg.tick is missing',
    '  │ x 40, y 150, 60 × 16 px',
    `  p/a@390, 768: ${PRICE}`,
    '  │ worst at @390: x 40, y 150, 60 × 16 px',
    'Causes, by their part of the mean',
  ]);
  expect(text).toMatch(/p\/a@768 .*│ +2 │ +98\.5% │/);
  expect(text).toMatch(/FAIL .*\(pass line 2\)\. 2 views fail by a critical defect\.$/);
});

test('the gate leaves out those that the ceilings allow', () => {
  const allowed = run.results.map((each) => ({ ...each, status: 'pass', code: undefined, message: undefined }));
  const gated = report(allowed, { gate: { environment: [], loosened: [] } });
  expect(formatSummary(gated, { colour: false }) + formatMarkdown(gated)).not.toContain('Critical defects');
});

test('Markdown, JUnit and CSV have them, and the real text', () => {
  expect(formatMarkdown(run)).toMatch(
    /### Critical defects\n\n- .*\[lost\] svg[\s\S]*### Causes[\s\S]*\| 2 \| 98\.5% \|/,
  );
  expect(formatJunit(run)).toMatch(
    /message="Its score is within.*\nCritical: \[wording\].*\na\.btn.*\nReal text: 98\.5%/,
  );
  const [head, row] = parseCsv(formatCsv(run));
  expect([head.slice(-3), row.slice(-3)]).toEqual([
    ['criticalDefects', 'criticalDefect', 'realText'],
    ['1', PRICE, '0.985'],
  ]);
});

test('an agent reads them before the causes', () => {
  expect(feedbackOf(run, 5000)).toMatch(/Critical defects\s+- p\/a@768: \[lost\][\s\S]*Causes[\s\S]*98\.5% real text/);
  expect(checkText(run, new Map()).text).toMatch(/Critical defects\s+1\. \[lost\][\s\S]*Causes[\s\S]*98\.5% real text/);
});

test('defects on two slides are one only where their hints are the same', () => {
  const lost = (hint) => ({
    regions: [region({ hint, selector: 'div' })],
    criticalDefects: [critical({ kind: 'lost', hint })],
  });
  const hints = ['shape "Figure 2" is missing', 'shape "Bar 1" is missing', 'shape "Figure 2" is missing'];
  const notes = criticalDefectsOf(hints.map((hint, index) => result(`s/deck@${index + 1}`, 9, lost(hint))));
  expect(notes.map(({ results }) => results.map(({ view }) => view))).toEqual([['1', '3'], ['2']]);
});
