import { describe, expect, test } from 'vitest';
import { mapContent } from '#harness/calibrate/blocks.js';
import { criticalVersions } from '#harness/calibrate/plant-critical.js';
import { filled } from '#harness/calibrate/retouch.js';
import { holdsAt } from '#harness/calibrate/search.js';

const WHITE = { width: 300, height: 240, channels: 3, data: new Uint8Array(300 * 240 * 3).fill(255) };
const PHOTO = { x: 20, y: 150, width: 80, height: 60 };

/** Words of ten upright strokes, each 28 px long. */
function withLine(pixels, y, words) {
  const strokes = Array.from({ length: 10 * words }, (_, at) => 20 + 3 * at + 4 * Math.floor(at / 10));
  return strokes.reduce((all, x) => filled(all, { x, y, width: 1, height: 12 }, [0, 0, 0]), pixels);
}

const page = (upper, lower, colour = [200, 80, 20]) =>
  filled(withLine(withLine(WHITE, 20, upper), 80, lower), PHOTO, colour);

function drawn(pixels, pictures) {
  const planted = criticalVersions({ pixels, scale: 1, content: mapContent(pixels, 1, []), pictures });
  return Object.fromEntries(planted.map(({ name, draw }) => [name, draw()]));
}

const isSame = (a, b) => Buffer.compare(a.data, b.data) === 0;

describe('what is planted', () => {
  const versions = drawn(page(2, 4), [PHOTO]);

  test('exactly one word is erased', () => {
    const black = ({ data }) => data.filter((level) => level === 0).length / 3;
    expect(black(page(2, 4)) - black(versions['a word erased'])).toBe(10 * 12);
  });

  test('two lines change places, and a picture loses its colour', () => {
    expect(isSame(versions['two lines swapped'], page(4, 2))).toBe(true);
    expect(isSame(versions['a picture greyed'], page(2, 4, [109, 109, 109]))).toBe(true);
  });

  test('lines that are alike are not swapped, and a grey picture is not greyed', () => {
    expect(Object.keys(drawn(page(3, 3, [90, 90, 90]), [PHOTO]))).toEqual(['a word erased']);
  });
});

test.each([
  ['critical', 0.1, 1, true],
  ['critical', 0.1, 0, false],
  ['critical', 3, 0, true],
  ['fail', 0.1, 1, true],
  ['match', 0, 0, true],
  ['match', 0.01, 1, false],
])(
  'a fixture that expects %s, at a score of %d with %d critical defects: %s',
  (expects, score, criticalDefects, holds) => {
    const scored = { expects, score, criticalDefects, regions: criticalDefects, hasOnlySpecks: true };
    expect(holdsAt({ ...scored, failOnCriticalDefects: true }, 2)).toBe(holds);
  },
);
