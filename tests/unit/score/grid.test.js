import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gapBetween } from '#harness/model/boxes.js';
import { Grid } from '#harness/model/grid.js';

const place = fc.integer({ min: -300, max: 900 });
const length = fc.integer({ min: 0, max: 400 });
const box = fc.record({ x: place, y: place, width: length, height: length });

test('a grid finds all that touches a box, also off the page, in the order of adding', () => {
  fc.assert(
    fc.property(fc.array(box, { maxLength: 80, size: 'max' }), box, length, (boxes, around, reach) => {
      const touching = boxes.filter((each) => Math.max(...Object.values(gapBetween(each, around))) <= reach);
      expect(Grid.of(boxes).near(around, reach)).toEqual(touching);
    }),
    { seed: 1 },
  );
});
