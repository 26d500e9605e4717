import { expect, test } from 'vitest';
import { scorePictures } from '#harness/score/index.js';
import { blank, draw, fill, randomFrom } from './scenes.js';

const text = (seed) => ({ shape: 'text', width: 120, height: 30, ink: 0, seed });
const scene = { theme: 0, blocks: [1, 2, 3, 4, 5, 6].map(text) };

/** A smooth picture that can be drawn at any size. */
function withPhoto(width, height, seed = 1) {
  const random = randomFrom(seed);
  const waves = Array.from({ length: 12 }, () => [random(60) - 30, random(60) - 30, random(7)]);
  const page = blank(420, 320);
  for (let n = 0; n < width * height; n++) {
    const [x, y] = [n % width, Math.floor(n / width)];
    const level = waves.reduce(
      (sum, [a, b, phase]) => sum + 14 * Math.sin((a * x) / width + (b * y) / height + phase),
      110,
    );
    fill(page, 30 + x, 30 + y, 1, 1, 0x010101 * Math.min(230, Math.max(0, Math.round(level))));
  }
  return page;
}

test('a photo in another size is resized, and costs far less than another photo, which costs less than none', () => {
  const against = (candidate) => scorePictures(withPhoto(240, 180), candidate);
  const resized = against(withPhoto(300, 225));
  expect(resized.regions[0].kind).toBe('resized');
  expect(resized.parts.lost).toBe(0);
  expect(2 * resized.score).toBeLessThan(against(withPhoto(240, 180, 2)).score);
  expect(against(withPhoto(240, 180, 2)).score).toBeLessThan(against(blank(420, 320)).score);
});

test('a thin border in another colour is a region, also beside a far larger fault', () => {
  const page = (colour, changes) =>
    fill(fill(draw(scene, changes), 170, 140, 60, 84, 0xeef3e4), 166, 140, 4, 84, colour);
  const { regions } = scorePictures(page(0x5f8a4c), page(0x4c6f8a, { 0: { isMissing: true } }));
  expect(regions.filter(({ kind }) => kind === 'recoloured')).toMatchObject([
    { colours: { original: '#5f8a4c', candidate: '#4c6f8a' } },
  ]);
});

test('a slightly different gradient costs little', () => {
  const [wanted, found] = [0, 8].map((lift) => {
    const page = draw(scene);
    return {
      ...page,
      data: page.data.map((level, at) => (level === 255 ? 200 + (at / page.data.length) * (40 + lift) : level)),
    };
  });
  const { score } = scorePictures(wanted, found);
  expect(score).toBeGreaterThan(0);
  expect(score).toBeLessThan(2);
});
