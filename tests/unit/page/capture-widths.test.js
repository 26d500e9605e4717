import { expect, test } from 'vitest';
import { drawHeldOut } from '../../../harness/commands/capture/widths.ts';

const between = (from, to) => expect.toSatisfy((width) => width >= from && width <= to);

test('one held-out width falls in each stretch, away from its ends, and one beyond each end', () => {
  for (let round = 0; round < 20; round++) {
    expect(drawHeldOut([320, 575, 576, 991, 992, 1920], [576, 992], [])).toEqual([
      between(280, 300),
      between(390, 505),
      between(690, 880),
      between(1260, 1650),
      between(2300, 2560),
    ]);
  }
});

test('none lies past a breakpoint that no screenshot shows', () => {
  expect(drawHeldOut([400, 900], [390, 950], [])).toEqual([between(390, 399), between(401, 899), between(901, 949)]);
});

test('a count is met with new widths, or refused', () => {
  expect(drawHeldOut([400, 403], [400, 404], [401], 1)).toEqual([402]);
  expect(() => drawHeldOut([400, 403], [400, 404], [401], 2)).toThrow(/Every width/);
  expect(() => drawHeldOut([400], [], [], -1)).toThrow(/between 0 and 200/);
});
