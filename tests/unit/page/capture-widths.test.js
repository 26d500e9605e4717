import { expect, test } from 'vitest';
import { drawHeldOut, outerStretches } from '../../../harness/commands/capture/widths.ts';

const between = (from, to) => expect.toSatisfy((width) => width >= from && width <= to);

test('one held-out width falls in each stretch, away from its ends, and one beyond each end', () => {
  for (let round = 0; round < 20; round++) {
    expect(
      drawHeldOut(
        [320, 575, 576, 991, 992, 1920],
        {
          breakpoints: [576, 992],
          outer: [
            [280, 319],
            [1921, 2554],
          ],
        },
        [],
      ),
    ).toEqual([between(280, 300), between(390, 505), between(690, 880), between(1260, 1650), between(2300, 2560)]);
  }
});

test('none lies past a breakpoint that no screenshot shows', async () => {
  const sound = { render: async (_, { width }) => ({ picture: { width } }) };
  expect(await outerStretches(sound, [400, 900], [390, 950])).toEqual([
    [390, 399],
    [901, 949],
  ]);
});

test('a count is met with new widths, or refused', () => {
  expect(drawHeldOut([400, 403], { breakpoints: [400, 404], outer: [] }, [401], 1)).toEqual([402]);
  expect(() => drawHeldOut([400, 403], { breakpoints: [400, 404], outer: [] }, [401], 2)).toThrow(/Every width/);
  expect(() => drawHeldOut([400], { breakpoints: [], outer: [] }, [], -1)).toThrow(/between 0 and 200/);
});
