import fc from 'fast-check';
import { expect, test } from 'vitest';
import { batchesOf } from '#harness/run/batches.js';

test('the jobs of a case take every view exactly once, whichever of them is quicker', () => {
  const sizes = [fc.integer({ min: 0, max: 150 }), fc.integer({ min: 1, max: 9 })];
  const property = fc.property(
    ...sizes,
    fc.constantFrom('page', 'image'),
    fc.infiniteStream(fc.nat()),
    (length, workers, kind, luck) => {
      const side = { source: { kind } };
      const pairs = Array.from({ length }, (_, view) => ({ view, original: side, candidate: side }));
      const running = batchesOf(pairs, workers);
      expect(running.length).toBeGreaterThanOrEqual(Math.min(length, workers));
      const taken = [];
      while (running.length > 0) {
        const at = luck.next().value % running.length;
        const { pairs: own, unclaimed } = running[at];
        taken.push(own.shift().view);
        if ((unclaimed && Atomics.sub(unclaimed, 0, 1) <= 0) || own.length === 0) running.splice(at, 1);
      }
      expect(taken.sort((a, b) => a - b)).toEqual(pairs.map(({ view }) => view));
    },
  );
  fc.assert(property, { seed: 7, numRuns: 300 });
});
