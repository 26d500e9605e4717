import { expect, test } from 'vitest';
import { judgeMeasurement } from '#harness/judge/verdict.js';
import { resolveSettings } from '#harness/plan/settings.js';
import { critical } from '../../helpers/reports.js';

const judged = (score, criticalDefects, ...layers) =>
  judgeMeasurement({ id: 's/a@1', score, regions: [], criticalDefects }, resolveSettings(layers, '/p'));
const OFF = { failOnCriticalDefects: false };

test.each([
  [0.01, [], [], undefined],
  [0.01, [critical()], [], 'critical-defect'],
  [0.01, [critical()], [{ pass: 100 }], 'critical-defect'],
  [2.01, [critical()], [], 'above-pass-line'],
  [0.01, [critical()], [OFF], undefined],
  [2.01, [critical()], [OFF], 'above-pass-line'],
  [0.01, [critical()], [OFF, { failOnCriticalDefects: true }], 'critical-defect'],
])('the verdict %#', (score, defects, layers, code) => {
  const result = judged(score, defects, ...layers);
  expect([result.status, result.code]).toEqual([code ? 'fail' : 'pass', code]);
});

test('a view that fails only by critical defects names the first ones', () => {
  const defects = ['lost', 'lost', 'wording', 'mark', 'mark'].map((kind, at) => critical({ kind, hint: `hint ${at}` }));
  expect(judged(1, defects)).toMatchObject({
    message:
      'Its score is within the pass line, but it has 5 critical defects: [lost] hint 0; [lost] hint 1; [wording] hint 2; and 2 more.',
    fields: { count: 5, kinds: ['lost', 'wording', 'mark'] },
  });
});
