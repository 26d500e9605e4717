import { expect, it } from 'vitest';
import { explainRun } from '#harness/explain/causes/rank.js';

const result = (id, score, causes, more) => {
  const [suite, name] = id.split(/[/@]/);
  return { id, suite, case: name, score, causes, ...more };
};
const size = (wanted, cost) => ({
  kind: 'font-size',
  key: 'h2',
  hint: `h2 should be ${wanted}`,
  found: '36px',
  wanted,
  cost,
});
const chart = (cost) => ({
  kind: 'missing',
  key: 'charts',
  hint: 'Charts are missing',
  cost,
  source: { kind: 'chart' },
});

it('ranks causes by their part of the mean of the scored views', () => {
  const { causes, breakdown } = explainRun([
    result('decks/a@1', 30, [chart(24)], { byContent: { chart: 24, title: 6 }, missingFontCost: 6 }),
    result('decks/a@2', 0),
    result('decks/a@3', null),
    result('decks/b@1', 20, [chart(20)], { byContent: { chart: 20 } }),
    result('pages/c@390', 40, [size('32px', 40)], { byContent: { text: 40 } }),
  ]);
  expect(causes.map(({ hint, cost, views }) => [hint, cost, views])).toEqual([
    ['Charts are missing on 2 slides in 2 decks', 11, ['decks/a@1', 'decks/b@1']],
    ['h2 should be 32px', 10, ['pages/c@390']],
  ]);
  expect(breakdown.content.map(({ kind, cost }) => `${kind} ${cost}`)).toEqual(['chart 11', 'text 10', 'title 1.5']);
  expect(breakdown.missingFonts).toBe(1.5);
});

it('joins estimates that are near, and keeps apart widths that want another value', () => {
  const { causes } = explainRun([
    result('pages/c@390', 3, [size('24px', 3)]),
    result('pages/c@768', 6, [size('32.2px', 6)]),
    result('pages/c@1280', 9, [size('32px', 9)]),
  ]);
  expect(causes.map(({ wanted, views }) => [wanted, views])).toEqual([
    ['32px', ['pages/c@768', 'pages/c@1280']],
    ['24px', ['pages/c@390']],
  ]);
});
