import { expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith } from '../../helpers/project.js';
import { deckOf, FONTS } from '../documents/helpers.js';

/** The second of three slides has no chart. */
function deck(name, { hasCharts }) {
  return deckOf((made) => {
    for (const number of [1, 2, 3]) {
      const slide = made.addSlide();
      slide.addText(`${name} results, part ${number}`, { x: 0.5, y: 0.3, w: 9, h: 0.8, fontSize: 28 });
      const series = [{ name: 'Sales', labels: ['North', 'South', 'West'], values: [3, number, 5] }];
      if (hasCharts && number !== 2) slide.addChart('bar', series, { x: 1, y: 1.4, w: 7, h: 3.6, objectName: 'Sales' });
    }
  });
}

test('a kind of shape that is dropped from a set of decks is the top cause', async () => {
  const files = {};
  for (const name of ['Spring', 'Autumn']) {
    files[`corpus/decks/${name}.pptx`] = await deck(name, { hasCharts: true });
    files[`out/${name}.pptx`] = await deck(name, { hasCharts: false });
  }
  const config = { fonts: [FONTS], suites: { decks: { originals: 'decks/*.pptx', candidate: 'out/{case}.pptx' } } };
  const { report } = await fidelity(folderWith({ ...files, 'fidelity.config.json': config }), [
    'run',
    '--json',
    '--fixes',
  ]);
  const mean = report.results.reduce((sum, { score }) => sum + score, 0) / 6;
  const [top] = report.causes;
  expect(top.hint).toBe('Charts (c:chart) are not drawn');
  expect(top.views).toEqual(['decks/Autumn@1', 'decks/Autumn@3', 'decks/Spring@1', 'decks/Spring@3']);
  expect(top.cost / mean).toBeGreaterThan(0.9);
  expect(top.examples[0].source).toMatchObject({
    kind: 'chart',
    name: 'Sales',
    part: expect.stringMatching(/^ppt\/charts\//),
  });
  expect(report.breakdown.content[0].kind).toBe('chart');
  expect(report.diagnostics.map(({ code }) => code)).toContain('fixes-not-tried');
});

test('a dropped chart is the only cause, though a caption repeats its title and it hid a note', async () => {
  const slideWith = (hasChart) =>
    deckOf((made) => {
      const slide = made.addSlide();
      slide.addText('Figure 1. Sales by region in the spring', { x: 1, y: 0.4, w: 8, h: 0.5, fontSize: 16 });
      slide.addText('A forgotten note', { x: 3, y: 3, w: 3, h: 0.5, fontSize: 18 });
      const series = [{ name: 'Sales', labels: ['North', 'South', 'West'], values: [3, 4, 5] }];
      const box = { x: 1, y: 1.2, w: 7, h: 3.8 };
      if (hasChart) slide.addChart('bar', series, { ...box, showTitle: true, title: 'Sales by region' });
    });
  const config = { fonts: [FONTS], suites: { decks: { originals: 'decks/*.pptx', candidate: 'out/{case}.pptx' } } };
  const files = { 'corpus/decks/a.pptx': await slideWith(true), 'out/a.pptx': await slideWith(false) };
  const { report } = await fidelity(folderWith({ ...files, 'fidelity.config.json': config }), ['run', '--json']);
  expect(report.causes.map(({ hint }) => hint)).toEqual([expect.stringMatching(/^Charts /)]);
});
