import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { blocksPng, boxesPng } from '../../helpers/pictures.js';
import { folderWith } from '../../helpers/project.js';
import { FONTS, pageWith } from './pages.js';

const reason = 'it changes daily';

describe('areas', () => {
  let folder;
  beforeAll(async () => {
    const mask = await boxesPng([[10, 70, 100, 60, '#fff']], { background: '#000' });
    const painted = await sharp(await boxesPng([[10, 70, 100, 60, '#000']]))
      .unflatten()
      .png()
      .toBuffer();
    folder = folderWith({
      'a.png': await blocksPng(),
      'b.png': await blocksPng(8),
      'mask.png': mask,
      'painted.png': painted,
    });
  });
  const compare = async (...flags) =>
    (await fidelity(folder, ['compare', 'a.png', 'b.png', '--json', ...flags])).report;

  test.each([
    ['--ignore-rect', '10,70,100,60'],
    ['--ignore-mask', 'mask.png'],
    ['--ignore-mask', 'painted.png'],
  ])('%s %s takes its content out, and says how much that was', async (...flags) => {
    const [{ score, ignored }] = (await compare(...flags)).results;
    expect(score).toBe(0);
    expect(ignored.share).toBeGreaterThan(20);
    expect(ignored.share).toBeLessThan(50);
  });

  test('the diff hatches an ignored area', async () => {
    const { folder: out, results } = await compare('--ignore-rect', '170,120,120,60');
    const pixels = await sharp(join(folder, out, results[0].images.diff))
      .extract({ left: 200, top: 150, width: 8, height: 1 })
      .raw()
      .toBuffer();
    expect(pixels.toString('hex')).toContain('4682dc');
  });

  test('a rule that covers no content gets a warning', async () => {
    const [{ status, warnings }] = (await compare('--ignore-rect', '250,10,40,40', '--max-regions', '0')).results;
    expect([status, warnings]).toEqual(['fail', [expect.stringContaining('matches nothing')]]);
  });

  test.each([
    [['--ignore-rect', '0,0,320,200'], 'nothing is left to measure'],
    [['--ignore-mask', 'gone.png'], 'gone.png'],
  ])('%s is an error, not a pass', async (flags, message) => {
    const report = await compare(...flags);
    expect(report.status).toBe('error');
    expect(JSON.stringify(report)).toContain(message);
  });
});

describe('on pages', () => {
  const otherGlyphs = 'p { font-family: Sans; font-size: 16.1px; -webkit-text-stroke: .4px }';
  const stroked = '* { -webkit-text-stroke: .8px }';
  const PAGES = {
    clock: pageWith('', ['10:15', '23:48']),
    'hides-itself': pageWith('.banner { background: #333 }', ['class="banner"', 'class="banner clock"']),
    stroked: pageWith(stroked),
    font: pageWith(otherGlyphs),
    moved: pageWith(`${stroked} .lead { translate: 6px }`),
    larger: pageWith(`${stroked} .lead { font-size: 19px }`),
    recoloured: pageWith(`${stroked} .lead { color: #c0392b }`),
    underlined: pageWith(`${stroked} .lead { text-decoration: underline }`),
    barred: pageWith(
      '.lead { width: fit-content; background: linear-gradient(#fff 5px, #212529 5px, #212529 20px, #fff 20px) }',
    ),
    reworded: pageWith(stroked, ['16 pounds', '19 pounds']),
  };
  let folder;
  let run;
  const resultOf = (id) => run.report.results.find((result) => result.id === `${id}@480`);
  beforeAll(async () => {
    const pages = Object.entries(PAGES).flatMap(([name, page]) => [
      [`corpus/${name}.html`, pageWith()],
      [`site/${name}.html`, page],
    ]);
    const suite = (originals, ignore) => ({ originals, candidate: 'site/{case}.html', ignore });
    const suites = {
      plain: suite('{stroked,font}.html', []),
      selector: suite('{clock,hides-itself}.html', [
        { selector: '.clock', reason },
        { selector: '.advert', reason: 'gone' },
      ]),
      text: suite(['*.html', '!{clock,hides-itself}.html'], [{ text: true, reason: 'another rasteriser' }]),
    };
    folder = folderWith({
      ...FONTS,
      ...Object.fromEntries(pages),
      'fidelity.config.json': { root: '.', widths: [480], suites },
    });
    run = await fidelity(folder, ['run', '--json']);
    expect(run.report.message ?? run.report.status).toBe('fail');
  });

  test('a selector is ignored, and the report repeats why', () => {
    expect(resultOf('selector/clock')).toMatchObject({ score: 0, ignored: { rules: [{ reason }, { share: 0 }] } });
    expect(resultOf('selector/clock').warnings).toEqual([expect.stringMatching(/\.advert.*matches nothing/)]);
  });

  test('a candidate cannot hide itself', () => expect(resultOf('selector/hides-itself').status).toBe('fail'));

  test.each(['stroked', 'font'])('the text rule forgives the glyphs of %s', (name) => {
    expect(resultOf(`plain/${name}`).regions).not.toEqual([]);
    expect(resultOf(`text/${name}`)).toMatchObject({ score: 0, regions: [] });
  });

  test.each(['moved', 'larger', 'recoloured', 'underlined', 'barred', 'reworded'])('%s text still counts', (name) => {
    const selectors = resultOf(`text/${name}`).regions.map(({ selector }) => selector);
    expect(new Set(selectors)).toEqual(new Set([name === 'reworded' ? 'p.fare' : 'p.lead']));
  });

  test.each([
    ['stroked', 0],
    ['moved', 1],
    ['recoloured', 1],
  ])('the text rule works on mere pictures of %s', async (name, code) => {
    const [a, b] = ['original', 'candidate'].map((side) =>
      join(run.report.folder, resultOf(`text/${name}`).images[side]),
    );
    const compared = await fidelity(folder, ['compare', a, b, '--ignore-text', '--max-regions', '0', '--json']);
    expect(compared.code).toBe(code);
  });
});
