import { describe, expect, test } from 'vitest';
import { decide, regressionsSince } from '../../../harness/loop/decide.js';
import { critical } from '../../helpers/reports.js';
import { reportOf } from './reports.js';

const NO_CEILINGS = { views: new Map(), critics: new Map() };

function outcomeOf(before, after, { start = before, ceilings = NO_CEILINGS } = {}) {
  const { kept, reasons } = decide({ start, before, after, ceilings });
  return `${kept ? 'kept' : 'reverted'}: ${reasons[0].code}`;
}

test.each([
  ['a lower mean', { a: 9 }, { a: 8 }, 'kept: mean-fell'],
  ['no change', { a: 9 }, { a: 9 }, 'reverted: mean-unchanged'],
  ['a right change that shifts the page', { a: 5 }, { a: { score: 9, shift: 5 } }, 'kept: own-errors-fell'],
  [
    'the same where another view shows only the gap that it uncovered',
    { a: 2, b: 1.2 },
    { a: { score: 5, shift: 3.5 }, b: { score: 4.8, shift: 3 } },
    'kept: own-errors-fell',
  ],
  [
    'a shift that changes the matches of a far-off view a little',
    { a: 50 },
    { a: { score: 53, shift: 3.5 } },
    'reverted: mean-rose',
  ],
  ['a shift alone', { a: 5 }, { a: { score: 9, shift: 4.005 } }, 'reverted: mean-rose'],
  ['a small step back for a large gain', { a: 0.1, b: 20 }, { a: 1.5, b: 2 }, 'kept: mean-fell'],
  ['the same step for a small gain', { a: 0.1, b: 20 }, { a: 1.5, b: 18 }, 'reverted: pass-lost'],
  ['a large step back for any gain', { a: 5, b: 90 }, { a: 9, b: 0 }, 'reverted: view-worse'],
  [
    'a pass that goes only by inherited shift',
    { a: 0.5, b: 9 },
    { a: { score: 5, shift: 5 }, b: 8 },
    'kept: own-errors-fell',
  ],
  ['a lost score', { a: 100, b: 50 }, { a: null, b: 0 }, 'reverted: score-lost'],
  ['a view that is gone', { a: 90, b: 5 }, { b: 5 }, 'reverted: score-lost'],
  ['a breakpoint that is gone', { a: { score: 90, auto: true }, b: 5 }, { b: 5 }, 'reverted: mean-unchanged'],
  ['a surplus view', { a: 9 }, { a: 2, b: null }, 'reverted: surplus-view'],
  ['a first score', { a: null }, { a: 100 }, 'kept: view-fixed'],
  ['an error', { a: null, b: 9 }, { a: { score: null, status: 'error' }, b: 0 }, 'reverted: not-measured'],
  ['a picture that never rests', { a: 9 }, { a: { score: 0, unstable: true } }, 'reverted: unstable'],
  ['another original', { a: 9 }, { a: { score: 0, digests: { original: 'x' } } }, 'reverted: original-changed'],
])('%s', (_name, before, after, outcome) => {
  expect(outcomeOf(reportOf(before), reportOf(after))).toBe(outcome);
});

const WORD = 'word 20,40 60x16';

test.each([
  [{}, { defects: { lost: WORD } }, 'reverted: content-lost'],
  [{}, { defects: { wording: WORD } }, 'reverted: wording-wrong'],
  [{}, { defects: { swapped: WORD } }, 'reverted: critical-defect'],
  [{ realText: 1 }, { realText: 0.5 }, 'reverted: real-text-fell'],
  [{}, { defects: { swapped: WORD }, failOnCriticalDefects: false }, 'kept: mean-fell'],
  [{}, { defects: { differs: WORD } }, 'kept: mean-fell'],
  [{ defects: { lost: WORD } }, { defects: { displaced: WORD } }, 'kept: mean-fell'],
])('a large gain, from %j to %j: %s', (was, is, outcome) => {
  expect(outcomeOf(reportOf({ a: { score: 50, ...was } }), reportOf({ a: { score: 2, ...is } }))).toBe(outcome);
});

test('a critical defect less is a gain, although it is too small to move the score', () => {
  const having = (count) =>
    reportOf({ a: { score: 0.01, status: 'fail', criticalDefects: Array(count).fill(critical()) } });
  expect(outcomeOf(having(2), having(1))).toBe('kept: critical-defect-fixed');
});

describe('a right size that uncovers a wrong space', () => {
  const cause = (kind, cost, found = '') => ({ kind, key: `${kind} ${found}`, cost, wanted: '1', hint: kind });
  const lineHeight = cause('line-height', 0.3, '1.05');
  const gap = cause('gap', 3);
  const crowd = Array.from({ length: 12 }, (_, index) => cause('gap', 0.4, index));
  test.each([
    ['is kept', [lineHeight], { causes: [gap] }, 'kept: cause-fixed'],
    ['not while the cause is there', [lineHeight], { causes: [gap, lineHeight] }, 'reverted: view-worse'],
    [
      'not for another wrong value',
      [lineHeight],
      { causes: [cause('line-height', 0.2, '0.9')] },
      'reverted: view-worse',
    ],
    ['not with a new fault of another kind', [lineHeight], { causes: [cause('added', 1)] }, 'reverted: view-worse'],
    ['not where others only push it off the list', [lineHeight], { causes: crowd }, 'reverted: view-worse'],
    ['not for a colour, which moves nothing', [cause('colour', 0.3)], { causes: [gap] }, 'reverted: view-worse'],
    ['not with a large step back', [lineHeight], { causes: [gap], score: 12 }, 'reverted: view-worse'],
  ])('%s', (_name, causes, now, outcome) => {
    const [before, after] = [
      { score: 3, shift: 1, causes },
      { score: 7, shift: 3, ...now },
    ].map((a) => reportOf({ a }));
    expect(outcomeOf(before, after)).toBe(outcome);
  });
});

test('a view may rise freely while it stays better than at the start', () => {
  const [start, before, after] = [
    { a: 90, b: 90 },
    { a: 10, b: 40 },
    { a: 20, b: 5 },
  ].map((views) => reportOf(views));
  expect(outcomeOf(before, after, { start })).toBe('kept: mean-fell');
  expect(regressionsSince(start, after, NO_CEILINGS)).toEqual([]);
  expect(regressionsSince(before, after, NO_CEILINGS)).toMatchObject([
    { code: 'score-rose', fields: { view: 's/a', from: 10, to: 20 } },
  ]);
});

const critic = (name, count, more) => ({
  name,
  status: count > 0 ? 'fail' : 'pass',
  findings: Array.from({ length: count }, (_, line) => ({ rule: 'nudge', line, message: `at ${line}`, fix: '' })),
  ...more,
});

test.each([
  ['a new finding', [critic('lint', 1)], [critic('lint', 2)], 0, 'reverted: critic-finding'],
  ['a finding that goes', [critic('lint', 2)], [critic('lint', 1)], 9, 'kept: findings-fixed'],
  [
    'a critic that cannot run',
    [critic('lint', 0)],
    [critic('lint', 0, { status: 'error' })],
    0,
    'reverted: critic-error',
  ],
  [
    'a number above its ceiling',
    [critic('p90', 0, { value: 90 })],
    [critic('p90', 0, { value: 120 })],
    0,
    'reverted: critic-ceiling-broken',
  ],
  [
    "a model's first review",
    [critic('lint', 1), critic('review', 0, { status: 'skipped' })],
    [critic('lint', 0), critic('review', 1)],
    9,
    'kept: findings-fixed',
  ],
])('%s', (_name, was, is, score, outcome) => {
  const ceilings = { ...NO_CEILINGS, critics: new Map([['p90', { value: 100 }]]) };
  const [before, after] = [reportOf({ a: 9 }, { critics: was }), reportOf({ a: score }, { critics: is })];
  expect(outcomeOf(before, after, { ceilings })).toBe(outcome);
});
