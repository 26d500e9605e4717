import PptxGenJS from 'pptxgenjs';
import { beforeAll, expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith } from '../../helpers/project.js';

/** Four slides alike. `isBroken` leaves the first alone, and spoils each of the others in one way. */
async function deckOf(isBroken) {
  const deck = new PptxGenJS();
  for (const fault of isBroken ? ['none', 'black', 'chart', 'icon'] : Array(4).fill('none')) {
    const slide = deck.addSlide();
    slide.addText('Ferries by quarter', { x: 0.5, y: 0.3, w: 8, h: 0.8, fontSize: 30, fontFace: 'Liberation Sans' });
    const series = [
      [4, 6, 5, 8],
      [2, 3, 4, 3],
    ].map((values, n) => ({ name: `Line ${n}`, labels: ['Q1', 'Q2', 'Q3', 'Q4'], values }));
    slide.addChart('bar', series, {
      x: 0.5,
      y: 1.5,
      w: 6,
      h: 3.5,
      barGrouping: fault === 'chart' ? 'clustered' : 'stacked',
    });
    if (fault !== 'icon') slide.addShape('star5', { x: 8.5, y: 4.5, w: 0.25, h: 0.25, fill: { color: 'E0A000' } });
    if (fault === 'black') slide.addShape('rect', { x: 0, y: 0, w: 10, h: 5.625, fill: { color: '000000' } });
  }
  return deck.write({ outputType: 'nodebuffer' });
}

let results;
beforeAll(async () => {
  const folder = folderWith({ 'a.pptx': await deckOf(false), 'b.pptx': await deckOf(true) });
  ({ results } = (await fidelity(folder, ['compare', 'a.pptx', 'b.pptx', '--json'])).report);
});

test('a slide that came out right scores 0, and the report names the stand-in', () => {
  expect(results[0]).toMatchObject({ score: 0, renderers: { original: expect.stringContaining('LibreOffice') } });
});

test('a slide that came out black scores above 80', () => expect(results[1].score).toBeGreaterThan(80));

test('a chart that fell apart fails, with regions on the chart alone', () => {
  expect(results[2].status).toBe('fail');
  for (const { x, y, width } of results[2].regions) expect(y > 130 && x + width < 640).toBe(true);
});

test('one lost icon is a region', () => {
  expect(results[3].regions).toMatchObject([
    { kind: 'missing', x: expect.closeTo(816, -1), y: expect.closeTo(432, -1) },
  ]);
});
