import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scorePictures } from '#harness/score/index.js';
import { Canvas, CELL } from '#harness/score/pixels/canvas.js';
import { machineWith } from '#harness/score/pixels/kernels.js';
import { blank, boxOf, draw, faults, fill, offsets, scenes } from './scenes.js';

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 20_260_101, numRuns: 100, endOnFailure: true });
const scoreOf = (scene, changes, options = {}) =>
  scorePictures(draw(scene, {}, options), draw(scene, changes, options), { scale: options.scale });
const indexes = fc.nat(5);
const someFaults = fc.dictionary(indexes.map(String), faults, { minKeys: 1 });
const withText = (scene, index) => ({
  ...scene,
  blocks: scene.blocks.with(index, { ...scene.blocks[index], shape: 'text' }),
});

test('a score does not depend on what an earlier one left in memory', () => {
  const margins = fc.array(fc.integer({ min: -36, max: 120 }), { minLength: 4, maxLength: 4 });
  holds(scenes, someFaults, margins, margins, (scene, changes, ...both) => {
    const [original, candidate] = both.map((margin, side) => draw(scene, side ? changes : {}, { margin }));
    const [clean, used] = [0, 0xa5].map((byte) => {
      new Uint8Array(machineWith(2 ** 23).memory.buffer).fill(byte, 1024, 2 ** 23);
      const { drawDiff, ...figures } = scorePictures(original, candidate);
      return [figures, Buffer.from(drawDiff().data).toString('latin1')];
    });
    expect(used).toEqual(clean);
  });
});

test('nor does what a search finds just above or below a picture', () => {
  new Uint8Array(machineWith(2 ** 23).memory.buffer).fill(0xa5, 1024, 2 ** 23);
  const canvas = new Canvas(blank(100, 50), blank(100, 50), 1);
  const around = [0, 5, 9].flatMap((plane) => [canvas.at(0, -1, plane), canvas.at(0, canvas.rows * CELL, plane)]);
  expect(around.map((at) => canvas.bytes[at])).toEqual([0, 0, 0, 0, 0, 0]);
});

describe('content only', () => {
  test('identical pictures score 0 and have no region', () => {
    holds(scenes, fc.constantFrom(1, 2, 3), (scene, scale) => {
      expect(scoreOf(scene, {}, { scale })).toMatchObject({ score: 0, regions: [], defectArea: 0 });
    });
  });

  test('more empty margin changes nothing', () => {
    holds(scenes, someFaults, fc.array(fc.nat(90), { minLength: 4, maxLength: 4 }), (scene, changes, margin) => {
      expect(scoreOf(scene, changes, { margin }).score).toBe(scoreOf(scene, changes).score);
    });
  });

  test('a blank candidate scores at least 57', () => {
    holds(scenes, (scene) => {
      expect(scoreOf(scene, Array(6).fill({ isMissing: true })).score).toBeGreaterThanOrEqual(57);
    });
  });

  test('a black candidate scores above 80', () => {
    holds(scenes, (scene) => {
      const original = draw(scene);
      expect(scorePictures(original, blank(original.width, original.height, 0)).score).toBeGreaterThan(80);
    });
  });
});

describe('what is forgiven', () => {
  test('each block may be a pixel off, in a direction of its own', () => {
    const nudges = fc.record({
      offset: fc.record({ x: fc.integer({ min: -1, max: 1 }), y: fc.integer({ min: -1, max: 1 }) }),
    });
    holds(scenes, fc.array(nudges, { minLength: 6, maxLength: 6 }), fc.constantFrom(1, 2), (scene, changes, scale) => {
      expect(scoreOf(scene, changes, { scale }).regions).toEqual([]);
    });
  });

  test('any picture may be a pixel off as a whole', () => {
    const spots = fc.array(
      fc.record({
        x: fc.nat(90),
        y: fc.nat(90),
        size: fc.integer({ min: 1, max: 30 }),
        level: fc.integer({ min: -120, max: 120 }),
      }),
      { maxLength: 40 },
    );
    holds(spots, fc.constantFrom({ x: 1, y: 1 }, { x: 0, y: -1 }, { x: -1, y: 1 }), (all, offset) => {
      const [original, shifted] = [{ x: 0, y: 0 }, offset].map((by) => {
        const picture = blank(96, 96);
        for (let n = 0; n < 96 * 96; n++) {
          const [x, y] = [(n % 96) - by.x, Math.floor(n / 96) - by.y];
          const glow = (spot) => spot.level * Math.max(0, 1 - Math.hypot(x - spot.x, y - spot.y) / spot.size);
          picture.data.fill(
            Math.max(
              0,
              Math.min(
                255,
                all.reduce((sum, spot) => sum + glow(spot), 128),
              ),
            ),
            3 * n,
            3 * n + 3,
          );
        }
        return picture;
      });
      expect(scorePictures(original, shifted).regions).toEqual([]);
    });
  });

  test('a move is one region, with its offset', () => {
    holds(scenes, indexes, offsets(3, 32), (scene, index, offset) => {
      const { regions } = scoreOf(withText(scene, index), { [index]: { offset } });
      expect(regions).toMatchObject([{ kind: 'moved', offset }]);
    });
  });

  test('a missing block is a region in its place', () => {
    holds(scenes, indexes, (scene, index) => {
      const { regions } = scoreOf(scene, { [index]: { isMissing: true } });
      const box = boxOf(scene, index);
      expect(regions.map(({ kind }) => kind)).toEqual(['missing']);
      expect(Math.max(Math.abs(regions[0].x - box.x), Math.abs(regions[0].y - box.y))).toBeLessThan(12);
    });
  });
});

describe('a slope to walk down', () => {
  test('mending one of several separate defects never raises the score', () => {
    holds(scenes, someFaults, fc.nat(), (scene, changes, pick) => {
      const wrong = Object.keys(changes);
      const mended = { ...changes, [wrong[pick % wrong.length]]: undefined };
      expect(scoreOf(scene, mended).score).toBeLessThanOrEqual(scoreOf(scene, changes).score);
    });
  });

  test('a block that is up to 32 px off costs less than a missing one', () => {
    holds(scenes, indexes, offsets(2, 32), (scene, index, offset) => {
      const missing = scoreOf(scene, { [index]: { isMissing: true } });
      expect(scoreOf(scene, { [index]: { offset } }).score).toBeLessThan(missing.score);
    });
  });

  test('text that is three times as far off costs more', () => {
    holds(scenes, indexes, offsets(2, 10), (plain, index, offset) => {
      const scene = withText(plain, index);
      const far = scoreOf(scene, { [index]: { offset: { x: 3 * offset.x, y: 3 * offset.y } } });
      expect(scoreOf(scene, { [index]: { offset } }).score).toBeLessThan(far.score);
    });
  });

  test('wrong words or a wrong colour cost no more than missing ones', () => {
    holds(scenes, indexes, fc.constantFrom({ seed: 2e6 }, { colour: 0x2eab57 }), (plain, index, fault) => {
      const scene = withText(plain, index);
      const { score } = scoreOf(scene, { [index]: fault });
      expect(score).toBeGreaterThan(0);
      expect(score).toBeLessThanOrEqual(scoreOf(scene, { [index]: { isMissing: true } }).score);
    });
  });

  test('junk under the page never lowers the score, and an empty overhang changes nothing', () => {
    holds(scenes, someFaults, (scene, changes) => {
      const [original, taller] = [draw(scene), draw(scene, changes, { margin: [0, 0, 200, 0] })];
      const { score } = scoreOf(scene, changes);
      expect(scorePictures(original, taller).score).toBe(score);
      for (let n = 0; n < 12; n++) fill(taller, 20 + 30 * n, 420 + 3 * n, 9, 40, 0x808080);
      expect(scorePictures(original, taller).score).toBeGreaterThanOrEqual(score);
    });
  });
});
