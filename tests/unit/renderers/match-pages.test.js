import { expect, test } from 'vitest';
import { matchPages, SIGNATURE_SIZE, signatureOf } from '#renderers/slides/match-pages.js';

/** A white slide with a grey band that all share, and black boxes as [x, y, width, height]. */
function slide(boxes, text = '', number = undefined) {
  const rgb = new Uint8Array(SIGNATURE_SIZE.width * SIGNATURE_SIZE.height * 3)
    .fill(255)
    .fill(128, 0, SIGNATURE_SIZE.width * 30);
  for (const [x, y, width, height] of boxes) {
    for (let row = y; row < y + height; row++)
      rgb.fill(0, (row * SIGNATURE_SIZE.width + x) * 3, (row * SIGNATURE_SIZE.width + x + width) * 3);
  }
  return { ...signatureOf(rgb, text), number };
}
const [LEFT, RIGHT, LOW] = [
  [10, 20, 60, 40],
  [120, 20, 60, 40],
  [40, 90, 100, 20],
];
const nudged = ([x, y, width, height]) => [x + 2, y + 1, width - 3, height];
const deck = [slide([LEFT]), slide([RIGHT]), slide([LEFT, LOW]), slide([LOW])];

test('pictures find their slides in any order, whatever their numbers say', () => {
  expect(matchPages([slide([nudged(LOW)], '', 1), slide([nudged(LEFT)], '', 2)], deck)).toEqual([[3], [0]]);
});

test('a picture of another deck finds none', () => {
  expect(matchPages([slide([[75, 30, 40, 55]])], deck)).toEqual([[]]);
});

test('wording tells slides apart that look alike', () => {
  const slides = ['Costs in March', 'Sales in April', 'Staff in May'].map((text) => slide([LEFT], text));
  expect(matchPages([slide([nudged(LEFT)], 'SALES IN APRIL')], slides)).toEqual([[1]]);
});

test('slides that are nearly the same are told by the order or a number, and otherwise not guessed', () => {
  const slides = [slide([LEFT, [100, 70, 1, 1]]), slide([RIGHT]), slide([LEFT, [110, 70, 1, 1]])];
  expect(matchPages([slide([RIGHT]), slide([nudged(LEFT)])], slides)).toEqual([[1], [2]]);
  expect(matchPages([slide([nudged(LEFT)], '', 3)], slides)).toEqual([[2]]);
  expect(matchPages([slide([nudged(LEFT)])], slides)).toEqual([[0, 2]]);
});
