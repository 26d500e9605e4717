import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { calibrate, EXIT_CODES, formatCalibration } from '#harness/index.js';
import { blocksPng, boxesPng } from '../../helpers/pictures.js';
import { folderWith, ROOT } from '../../helpers/project.js';
import { CONFIG, helpersFor, pageProject, pictureProject } from '../judge/projects.js';

const FONT = readFileSync(join(ROOT, 'corpus/pages/harbour/fonts/inter-400.woff2'));
const DARK = `<!doctype html><style>@font-face{font-family:Body;src:url(body.woff2)}
  body{margin:40px;background:#101418;color:#dde;font:15px/24px Body}a{padding:6px 12px;background:#3a6ea5}</style>
  <h2>Night sky</h2><p>Saturn rises at 21:40.<p>The dome opens at dusk.<p><a>Book a visit</a>`;

function darkPage(settings, files) {
  const side = (folder) => ({ [`${folder}/index.html`]: DARK, [`${folder}/body.woff2`]: FONT });
  return pageProject(
    { widths: [900], viewportHeight: 700, ...settings },
    { ...side('corpus/pages/sky'), ...side('site/sky'), ...files },
  );
}

/** The same as a screenshot, which needs no browser. */
async function darkShot(settings) {
  const lines = ['Night sky', 'Saturn rises at 21:40.', 'The dome opens at dusk.', 'Book a visit'];
  const texts = lines.map((line, i) => `<text x="40" y="${60 + 40 * i}">${line}</text>`).join('');
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="900" height="700" font-family="sans-serif" font-size="15" fill="#dde">
    <rect width="900" height="700" fill="#101418"/>${texts}</svg>`;
  const shots = { originals: 'shots/*.png', candidate: 'out/{case}.png', ...settings };
  const png = await sharp(Buffer.from(svg)).removeAlpha().png().toBuffer();
  return helpersFor(folderWith({ 'fidelity.config.json': { suites: { shots } }, 'corpus/shots/sky.png': png }));
}

async function calibrated({ folder }, options = { search: false }) {
  const report = await calibrate({ cwd: folder, ...options });
  return { code: EXIT_CODES[report.status], report };
}

const failing = ({ fixtures }) => fixtures.filter(({ holds }) => !holds).map(({ name }) => name);

test('the default check holds, with every fixture, the margin, a plot and the cost', async () => {
  const project = darkPage();
  const { code, report } = await project.call('calibrate');
  expect([code, report.problems, report.fixtures.length]).toEqual([0, [], 14]);
  expect(report).toMatchObject({
    worstAcceptable: { score: 0 },
    margin: expect.closeTo(report.bestBad.score, 1),
    proposal: { pass: 2 },
  });
  expect(report.secondsPerCheck).toBeGreaterThan(0);
  expect(project.text(join(report.folder, report.plot))).toMatch(/<svg[\s\S]*wrong font/);
  expect(await formatCalibration(report, { colour: false })).toMatch(
    /a block 4 px off[\s\S]*Worst acceptable[\s\S]*Best bad[\s\S]*Margin[\s\S]*costs [\d.]+ s/,
  );
});

test('a small critical defect fails by the verdict, and is not planted where the rule is off', async () => {
  const planted = async (settings) =>
    (await calibrated(await darkShot(settings))).report.fixtures.filter(({ expects }) => expects === 'critical');
  const fixtures = await planted({ pass: 90 });
  expect(fixtures.map(({ name, score, holds }) => [name, score < 90, holds])).toEqual([
    ['a word erased', true, true],
    ['two lines swapped', true, true],
  ]);
  expect(await planted({ failOnCriticalDefects: false })).toEqual([]);
});

describe('it catches', () => {
  test.each([
    ['a whole-image ratio that lets a blank dark page pass', { metric: 'pixelmatch' }, 'blank'],
    ['a whole-image ratio under which deleting pays', { metric: 'pixelmatch', pass: 0.01 }, 'reflowed'],
    ['no shift tolerance', { tolerance: { shift: 0 } }, '1 px off'],
    ['a tolerance for whole pixels only', { tolerance: { subpixel: false } }, 'half a pixel off'],
    ['a shift tolerance that forgives 4 px', { tolerance: { shift: 6 } }, 'a block 4 px off'],
    ['a pass line of 90', { pass: 90 }, 'wrong font'],
  ])('%s, names the fixture, and --write fixes it', async (_, settings, fixture) => {
    const project = await darkShot(settings);
    project.replace('fidelity.config.json', '"candidate"', '// Rebuilt by an agent.\n      "candidate"');
    const { code, report } = await calibrated(project);
    expect([code, failing(report)]).toEqual([1, expect.arrayContaining([fixture])]);
    expect(report.message).toContain(`"${fixture}" in shots/sky@sky`);
    expect(report.problemDiagnostics.map(({ fields }) => fields.fixture)).toContain(fixture);
    const { images } = report.fixtures.find(({ name }) => name === fixture);
    expect(existsSync(join(report.folder, images.diff))).toBe(true);

    const written = await calibrated(project, { write: true });
    expect([written.code, written.report.proposal.state]).toEqual([0, 'written']);
    expect(project.text('fidelity.config.json')).toContain('// Rebuilt by an agent.\n      "candidate"');
  });

  test('a pass line so high that only critical defects fail a gross fault', async () => {
    const { code, report } = await calibrated(
      await pictureProject({ a: 0 }, { 'fidelity.config.json': { ...CONFIG, pass: 90 } }),
    );
    expect([code, report.code, failing(report)]).toEqual([1, 'pass-line-too-high', []]);
  });

  test.each([
    ['in the original', {}, 'corpus/pages/sky', 2],
    ['in the original, although missing assets are allowed', { allowMissingAssets: true }, 'corpus/pages/sky', 1],
    ['in the candidate', {}, 'site/sky', 1],
  ])('a font that fails to load %s', async (_, settings, folder, exit) => {
    const project = darkPage(settings, { [`${folder}/index.html`]: DARK.replace('body.woff2', 'gone.woff2') });
    const { code, report } = await calibrated(project);
    expect([code, report.message]).toEqual([exit, expect.stringMatching(/The font "Body" did not load .*gone\.woff2/)]);
  });

  test.each([
    ['nearly everything', { rect: { x: 0, y: 0, width: 900, height: 175 } }],
    ['everything', { selector: 'body' }],
  ])('an ignore rule that covers %s', async (_, rule) => {
    const { code, report } = await calibrated(darkPage({ ignore: [{ ...rule, reason: 'flaky' }] }));
    expect([code, report.message]).toEqual([1, expect.stringMatching(/the ignore rules \("flaky"\) cover \d+%/)]);
  });

  test('a page that differs from one rendering to the next, with a rule that covers it', async () => {
    let visits = 0;
    const server = createServer((_, response) => {
      const ticket = `<p class=ticket>Visitor ${String(++visits % 10).repeat(5)}</p>`;
      response.setHeader('content-type', 'text/html').end(DARK.replace(/@font-face\{.*\}/, '') + ticket);
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    try {
      const suite = { originals: `http://127.0.0.1:${server.address().port}/sky` };
      const { code, report } = await calibrated(darkPage(suite));
      expect([code, report.unstable]).toMatchObject([1, [{ id: 'pages/sky@900', rules: [{ selector: 'p.ticket' }] }]]);
      expect(report.code).toBe('flaky-original');
      expect(report.message).toMatch(/It moves in \d+ × \d+ px at/);
      expect((await calibrated(darkPage({ ...suite, ignore: report.unstable[0].rules }))).code).toBe(0);
    } finally {
      server.close();
    }
  });
});

describe("the user's own pairs", () => {
  const pair = async (stem, drop) => ({
    [`${stem}original.png`]: await blocksPng(),
    [`${stem}candidate.png`]: await blocksPng(drop),
  });

  test('join the fixtures, in folders or by their names', async () => {
    const named = {
      'should-fail/low-expected.png': await blocksPng(),
      'should-fail/low-actual.png': await blocksPng(25),
    };
    const project = await pictureProject({ a: 0 }, { ...(await pair('should-match/near/', 1)), ...named });
    const { code, report } = await calibrated(project);
    const own = report.fixtures.filter(({ name }) => name.startsWith('should-')).map(({ id }) => id);
    expect([code, own]).toEqual([0, ['should-match/near', 'should-fail/low']]);
  });

  test.each([
    ['should-match/far', 25],
    ['should-fail/near', 1],
  ])('%s is named where the check disagrees', async (id, drop) => {
    const { code, report } = await calibrated(await pictureProject({ a: 0 }, await pair(`${id}.`, drop)));
    expect([code, report.problems]).toEqual([1, [expect.stringContaining(id)]]);
  });

  test('lead the search to the tolerance that they need', async () => {
    const project = await pictureProject({ a: 0 }, await pair('should-match/two/', 2));
    const { code, report } = await calibrated(project, {});
    expect([code, (await project.cli('calibrate', '--write')).code]).toEqual([1, 0]);
    expect(report.proposal.tolerance).toMatchObject(project.json('fidelity.config.json').tolerance);
  });
});

test('it holds on bands that span the whole picture', async () => {
  const bands = [
    [0, 0, 320, 40],
    [0, 40, 320, 40, '#c33'],
  ];
  const files = {
    'corpus/shots/one.png': await boxesPng(bands.slice(1)),
    'corpus/shots/two.png': await boxesPng(bands),
  };
  const { report } = await calibrated(await pictureProject({}, files));
  expect([report.status, report.problems]).toEqual(['pass', []]);
});

test('it proves decks, PDFs, designs and screenshots, before any candidate exists', async () => {
  const files = [
    'slides/product-tour.pptx',
    'pdf/library-card.pdf',
    'designs/pricing-page.json',
    'shots/nursery/390.png',
  ];
  const exports = ['Plans', 'Toast'].map((name) => `designs/pricing-page.reference/${name}.png`);
  const copies = [...files, ...exports].map((path) => [`corpus/${path}`, readFileSync(join(ROOT, 'corpus', path))]);
  const suites = files.map((path) => [path.split('/')[0], { originals: path, candidate: 'out/{case}' }]);
  const config = { fonts: [join(ROOT, 'fonts')], suites: Object.fromEntries(suites) };
  const project = helpersFor(folderWith({ ...Object.fromEntries(copies), 'fidelity.config.json': config }));
  const { code, report } = await project.call('calibrate', '--no-search', '--sample', '1');
  const proved = report.fixtures.filter(({ name }) => name === 'wrong font').map(({ id }) => id.split('/')[0]);
  expect([code, proved, report.views.rendered]).toEqual([0, ['designs', 'pdf', 'shots', 'slides'], 7]);
});

test('a corpus in which nothing can be planted proves nothing', async () => {
  const project = await pictureProject({}, { 'corpus/shots/a.png': await blocksPng(0, { width: 10, height: 10 }) });
  expect((await project.cli('calibrate')).code).toBe(2);
});
