import sharp from 'sharp';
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

test('a photo on a card on a photo is a piece of its own', () => {
  const grain = (page, left, top, width, height, seed) => {
    const random = randomFrom(seed);
    for (let y = 0; y < height; y += 2)
      for (let x = 0; x < width; x += 2) fill(page, left + x, top + y, 2, 2, 0x010101 * (90 + random(80)));
    return page;
  };
  const card = () => fill(grain(blank(600, 450), 0, 0, 600, 450, 1), 90, 90, 420, 270, 0xffffff);
  const original = grain(card(), 240, 165, 120, 120, 2);

  const lost = scorePictures(original, card());
  expect(lost.regions).toMatchObject([
    { kind: 'missing', x: expect.closeTo(240, -1), y: expect.closeTo(165, -1), width: expect.closeTo(120, -1) },
  ]);
  const moved = scorePictures(original, grain(card(), 270, 165, 120, 120, 2));
  expect(moved.regions).toMatchObject([{ kind: 'moved', offset: { x: 30, y: 0 } }]);
  expect(moved.score).toBeLessThan(lost.score);
});

/** Text, and in the free room beside it a ring that may hold a square. */
function withRing({ holds = true, shift = 0, isDiamond = false } = {}) {
  const page = draw(scene, {}, { margin: [0, 320, 0, 0] });
  for (let y = -130; y <= 130; y++) {
    for (let x = -130; x <= 130; x++) {
      const radius = isDiamond ? Math.abs(x) + Math.abs(y) : Math.hypot(x, y);
      if (radius > 124 && radius < 130) fill(page, 550 + shift + x, 160 + y, 1, 1, 0x224466);
    }
  }
  return holds ? fill(page, 520 + shift, 130, 60, 60, 0xcc3333) : page;
}

test('a ring is not charged for what is lost or added inside it, in place or moved', () => {
  const kinds = (a, b) => scorePictures(withRing(a), withRing(b)).regions.map(({ kind, width }) => [kind, width < 70]);
  expect(kinds({}, { holds: false })).toEqual([['missing', true]]);
  expect(kinds({ holds: false }, {})).toEqual([['added', true]]);
  expect(kinds({}, { holds: false, shift: 14 }).sort()).toEqual([
    ['missing', true],
    ['moved', false],
  ]);
});

test('another outline is charged, whatever it holds', () => {
  const scoreOf = (options) => scorePictures(withRing(), withRing(options)).score;
  expect(scoreOf({ isDiamond: true })).toBeGreaterThan(2);
  expect(scoreOf({ isDiamond: true, holds: false })).toBeGreaterThan(scoreOf({ holds: false }) + 2);
});

test.each([14, 20, 28])('the top of a box that is %i px too low is not taken for its bottom', (y) => {
  const boxed = { ...scene, blocks: scene.blocks.with(2, { ...text(3), shape: 'outline', width: 100, height: 20 }) };
  const { regions } = scorePictures(draw(boxed), draw(boxed, { 2: { offset: { x: 0, y } } }));
  expect(regions).toMatchObject([{ kind: 'moved', offset: { x: 0, y } }]);
});

test('a button with other corners is not missing', async () => {
  const button = async (radius) => {
    const rect = `<rect x="140.5" y="100.5" width="112" height="37" rx="${radius}" fill="none" stroke="#143"/>`;
    const svg = Buffer.from(`<svg width="400" height="330">${rect}</svg>`);
    const page = draw(scene);
    const data = await sharp(page.data, { raw: page })
      .composite([{ input: svg }])
      .removeAlpha()
      .raw()
      .toBuffer();
    return { ...page, data };
  };
  const { regions, parts } = scorePictures(await button(18), await button(4));
  expect(regions[0].kind).toBe('changed');
  expect(parts.lost).toBe(0);
});
