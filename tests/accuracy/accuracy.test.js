import { expect, test } from 'vitest';
import { isNewMiss, readFigures } from './figures.js';
import { measure, PAIRS } from './suite.js';
import { describeMiss } from './table.js';

test('no pair misses its label, but for the known misses', { timeout: 900_000 }, async () => {
  const figures = readFigures();
  const results = await measure(PAIRS);
  expect(results.filter((result) => isNewMiss(result, figures)).map(describeMiss)).toEqual([]);
});
