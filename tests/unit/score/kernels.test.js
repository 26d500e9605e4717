import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CANDIDATE, Canvas, DELTA, IGNORED, NOTES, ORIGINAL, SLACK } from '#harness/score/pixels/canvas.js';
import { weighPictures } from '#harness/score/pixels/content.js';
import { loadPictures } from '#harness/score/pixels/load.js';
import * as plain from './reference.ts';
import { blank, fill, randomFrom } from './scenes.js';

const [COLOUR, FLOOR, EDGE] = [4, 6, 70];

/** Two pictures that share most of their boxes and lines, and some of their rows. */
function pairOf(seed) {
  const random = randomFrom(seed);
  const [width, height] = [33 + random(40), 33 + random(20)];
  const pair = [0, 1].map(() => blank(width, height));
  for (let n = 0; n < 14; n++) {
    const [x, y, colour] = [random(width), random(height), random(0xffffff)];
    const size = [
      [1 + random(12), 1 + random(12)],
      [60, 1],
      [1, 60],
    ][(random(8) % 6) % 3];
    for (const picture of pair)
      if (random(8)) fill(picture, x - (size[0] >> 1) + Number(!random(5)), y - (size[1] >> 1), ...size, colour);
  }
  return pair;
}

function loaded(original, candidate, scale = 1) {
  const canvas = new Canvas(original, candidate, scale);
  loadPictures(canvas, true);
  const plane = (index) => (x, y) => canvas.bytes[canvas.at(x, y, index)];
  const side = (first) => ({
    channels: [0, 1, 2].map((n) => plane(first + n)),
    span: plane(first + 3),
    sharp: plane(first + 4),
  });
  const { x, y, width, height } = canvas.cellsUnder(canvas.area);
  const cells = Array.from(
    { length: width * height },
    (_, n) => (y + Math.floor(n / width)) * canvas.columns + x + (n % width),
  );
  return {
    canvas,
    plane,
    cells,
    planes: { a: side(ORIGINAL), b: side(CANDIDATE), delta: plane(DELTA), slack: plane(SLACK) },
  };
}

function compared(seed) {
  const all = loaded(...pairOf(seed));
  const { canvas } = all;
  canvas.fill(SLACK, { x: canvas.area.x + 9, y: canvas.area.y + 5, width: 7, height: 6 }, IGNORED);
  for (let row = 0; row < canvas.rows; row++)
    canvas.kernels.markRow(canvas.at(0, 8 * row), canvas.columns, COLOUR, canvas.marksAt + row * canvas.columns);
  return all;
}

const seeds = fc.sample(fc.nat(), { seed: 5, numRuns: 6 });

describe.each(seeds)('picture pair %i', (seed) => {
  test.each([1, 2])('is loaded into planes at scale %i', (scale) => {
    const pair = pairOf(seed);
    const { canvas, plane } = loaded(...pair, scale);
    const { area } = canvas;
    const within = (value, start, length) => Math.min(start + length - 1, Math.max(start, value));
    for (const [n, { data, width, height }] of pair.entries()) {
      const mean = (x, y, channel) => {
        const levels = plain.square(
          canvas.deviceX(x),
          canvas.deviceY(y),
          scale,
          (column, row) => data[3 * (within(row, 0, height) * width + within(column, 0, width)) + channel],
        );
        return Math.round(levels.reduce((a, b) => a + b) / scale ** 2);
      };
      const converted = [0, 1, 2].map((channel) => (x, y) => {
        const at = [within(x, area.x, area.width), within(y, area.y, area.height)];
        return plain.lumaAndChroma(mean(...at, 0), mean(...at, 1), mean(...at, 2))[channel];
      });
      for (let y = area.y; y < area.y + area.height; y++) {
        const columns = Array.from({ length: area.width }, (_, x) => area.x + x);
        const found = columns.map((x) => [0, 1, 2, 3, 4].map((index) => plane(n * CANDIDATE + index)(x, y)));
        expect(found).toEqual(columns.map((x) => plain.smoothed(converted, x, y)));
      }
    }
  });

  test('is weighed, marked and compared cell by cell', () => {
    const { canvas, cells, planes } = compared(seed);
    const { kernels } = canvas;
    const { original } = weighPictures(canvas);
    for (const cell of cells) {
      const [at, x, y] = [canvas.cellAt(cell), canvas.cellX(cell), canvas.cellY(cell)];
      const weight = new Uint16Array(canvas.bytes.buffer, canvas.weightsAt + 4 * cell, 1)[0];
      expect([weight, original.count(cell), original.peak(cell)]).toEqual(plain.weighCell(planes.a, x, y));
      expect(canvas.bytes[canvas.marksAt + cell]).toBe(plain.markCell(planes, x, y, COLOUR));
      expect(plain.square(x, y, 8, planes.delta)).toEqual(
        plain.square(x, y, 8, (...point) => plain.deltaAt(planes, ...point, COLOUR)),
      );
      const slack = plain.square(x, y, 8, (...point) => plain.slackAt(planes, ...point, FLOOR, EDGE));
      kernels.setSlack(at, FLOOR, EDGE);
      expect(plain.square(x, y, 8, planes.slack)).toEqual(slack);
      for (const radius of [0, 1, 2])
        expect(kernels.compareCell(at, 3, radius, FLOOR)).toBe(plain.compareCell(planes, x, y, radius, FLOOR));
      expect(Boolean(kernels.markLoneLines(at, COLOUR, 1))).toBe(plain.hasLoneLine(planes, x, y, COLOUR));
    }
  });

  test('is measured at shifts of half pixels', () => {
    const { canvas, cells, planes } = compared(seed);
    const { kernels, results } = canvas;
    const random = randomFrom(seed);
    for (const cell of cells) kernels.setSlack(canvas.cellAt(cell), FLOOR, EDGE);
    for (const cell of cells) {
      const [window, x, y] = [canvas.windowAt(cell), canvas.cellX(cell), canvas.cellY(cell)];
      const shift = [random(7) - 3, random(7) - 3];
      kernels.windowMoments(window, 0, CANDIDATE * canvas.planeBytes, ...shift);
      expect({
        moments: [...results.subarray(0, 6)],
        fits: kernels.windowFits(window, ...shift),
        error: kernels.windowError(window, ...shift, 0),
        misfits: kernels.markMismatches(window, ...shift, NOTES),
      }).toEqual(plain.windowFigures(planes, x, y, ...shift));
    }
  });
});
