import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clustersOf } from '#harness/score/segment/components.js';

const COLUMNS = 24;

function flooded(cells, across, down) {
  const isNear = (a, b) =>
    Math.abs((a % COLUMNS) - (b % COLUMNS)) <= across &&
    Math.abs(Math.floor(a / COLUMNS) - Math.floor(b / COLUMNS)) <= down;
  const left = new Set(cells);
  const clusters = [];
  for (const start of left) {
    const cluster = new Set([start]);
    for (const cell of cluster) for (const other of left) if (isNear(cell, other)) cluster.add(other);
    for (const cell of cluster) left.delete(cell);
    clusters.push([...cluster].sort((a, b) => a - b));
  }
  return clusters;
}

test('clusters are those of a flood fill, at any reach', () => {
  const cells = fc.uniqueArray(fc.nat(16 * COLUMNS), { maxLength: 90, size: 'max' });
  const property = fc.property(cells, fc.integer({ min: 1, max: 4 }), fc.nat(3), (some, across, down) => {
    const sorted = some.toSorted((a, b) => a - b);
    expect(clustersOf(sorted, COLUMNS, across, down)).toEqual(flooded(sorted, across, down));
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});
