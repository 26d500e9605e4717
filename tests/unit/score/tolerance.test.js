import { describe, expect, test } from 'vitest';
import { scorePictures } from '#harness/score/index.js';
import { blank, draw, fill } from './scenes.js';

const text = (seed) => ({ shape: 'text', width: 120, height: 30, ink: 0, seed });
const scene = { theme: 0, blocks: [1, 2, 3, 4, 5, 6].map(text) };
const original = draw(scene);
const mapped = (change) => ({ ...original, data: original.data.map((level, at) => change(level, at, original.data)) });
const moved = (x) => draw(scene, { 2: { offset: { x, y: 0 } } });
const halfShifted = mapped((level, at, data) => (level + data[Math.max(0, at - 3)]) >> 1);

describe('each tolerance acts', () => {
  test.each([
    ['shift', moved(1), { shift: 0 }, { shift: 1 }],
    ['shift', moved(3), { shift: 2 }, { shift: 3 }],
    ['shift', moved(6), { shift: 4 }, { shift: 8 }],
    ['subpixel', halfShifted, { subpixel: false }, { subpixel: true }],
    ['colour', mapped((level) => level - 2), { colour: 0 }, { colour: 4 }],
    ['colour', mapped((level) => level - 12), { colour: 8 }, { colour: 14 }],
    ['edge', halfShifted, { shift: 0, edge: 0.05 }, { shift: 0, edge: 0.4 }],
  ])('%s, case %#', (_, candidate, strict, lenient) => {
    expect(scorePictures(original, candidate, { tolerance: strict }).score).toBeGreaterThan(0);
    expect(scorePictures(original, candidate, { tolerance: lenient }).score).toBe(0);
  });

  test('with none at all, one level of one pixel counts', () => {
    const tolerance = { shift: 0, subpixel: false, colour: 0, edge: 0 };
    const candidate = fill(draw(scene), 10, 10, 1, 1, 0xfefefe);
    expect(scorePictures(original, candidate, { tolerance }).regions).toHaveLength(1);
  });
});

describe('blank and tiny pictures', () => {
  test('blank against the same blank is 0, with a warning', () => {
    expect(scorePictures(blank(300, 200), blank(300, 200))).toMatchObject({
      score: 0,
      warnings: ['Both pictures are blank.'],
    });
  });

  test.each([1, 2, 7, 300])('white against black is 100 at %i px', (side) => {
    expect(scorePictures(blank(side, side), blank(side, side, 0)).score).toBe(100);
  });

  test('a wrong background behind the right text is mismatch', () => {
    const { score, regions } = scorePictures(
      original,
      mapped((level) => (level === 255 ? 236 : level)),
    );
    expect(score).toBeGreaterThan(2);
    expect(regions[0]).toMatchObject({ kind: 'recoloured', colours: { original: '#ffffff', candidate: '#ececec' } });
  });

  test('a gradient at another angle is recoloured, and has not moved', () => {
    const [wanted, found] = [0.3, 1].map((slope) => {
      const picture = blank(400, 300);
      for (let n = 0; n < 400 * 300; n++)
        picture.data.fill(40 + ((n % 400) + slope * Math.floor(n / 400)) / 5, 3 * n, 3 * n + 3);
      return picture;
    });
    expect(scorePictures(wanted, found).regions).toMatchObject([{ kind: 'recoloured' }]);
  });

  test('grain does not hide a wrong background', () => {
    const tinted = (grain) =>
      mapped((level, at) => Math.max(0, level - 20 + (Math.floor(at / 3) % 2 ? grain : -grain)));
    expect(scorePictures(original, tinted(20)).score).toBeGreaterThanOrEqual(scorePictures(original, tinted(0)).score);
  });

  test('a large photo does not drown the text beside it', () => {
    const page = {
      theme: 0,
      blocks: [{ shape: 'photo', width: 350, height: 180, ink: 0, seed: 1 }, ...scene.blocks.slice(1)],
    };
    const hidden = { 1: { isMissing: true }, 2: { isMissing: true }, 3: { isMissing: true } };
    const lost = { ...hidden, 4: { isMissing: true }, 5: { isMissing: true } };
    expect(scorePictures(draw(page, hidden), draw(page, lost)).score).toBeGreaterThan(15);
  });

  test('a block that lands on its neighbour costs less than a missing one', () => {
    const page = (change) => draw(scene, { 0: { height: 11, ...change }, 2: { offset: { x: 0, y: -86 } } });
    const [moved24, missing] = [{ offset: { x: 0, y: 24 } }, { isMissing: true }].map(
      (change) => scorePictures(page(), page(change)).score,
    );
    expect(moved24).toBeLessThan(missing);
  });
});
