import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith, ROOT, writeFiles } from '../../helpers/project.js';

const CSS = `@font-face { font-family: Text; src: url(/regular.ttf) }
@font-face { font-family: Text; font-weight: 700; src: url(/bold.ttf) }
body { margin: 24px; font: 18px/28px Text; color: #222 }
h1 { margin: 0 0 16px; font-size: 32px; line-height: 40px; letter-spacing: -0.02em }
h2 { margin: 0 0 16px; font-size: 20px; text-transform: uppercase; text-align: center }
p { margin: 0 0 16px }
.link { text-decoration: underline }
.bar { display: flex; gap: 24px; align-items: center; justify-content: space-between; height: 72px; margin-bottom: 40px }
.button { padding: 12px 24px; border-radius: 16px; background: #1a5fb4; color: #fff }
.muted { padding: 12px 24px; background: #1a5fb4; color: #ffd; opacity: 0.6 }
.logo { width: 60px }
.card { margin-bottom: 48px; padding: 20px; border: 2px solid #c01c28; background: #fff }
.raised { width: 300px; margin-bottom: 48px; padding: 20px; background: #e4e8ee; box-shadow: 0 8px 20px rgb(0 0 0 / 0.4) }
.band { margin-bottom: 24px; padding: 20px; background: #26a269 linear-gradient(to right, #26a269, #1a5fb4); color: #fff }
.photo { height: 120px; margin-bottom: 24px; background: url(/chart.svg) center / cover }
.split { display: grid; grid-template-columns: 2fr 1fr; gap: 32px; align-items: center }
.split img { display: block; width: 100% }
.last { margin-bottom: 32px }
`;

const BODY = `<h1>Morning tides around Skerry</h1><h2>Before sailing north</h2>
<p class="lead">Check the forecast twice, tell someone ashore where you are going, and carry enough water for everybody
aboard the vessel.</p><p class="link">Harbour notices online</p>
<div class="bar"><img class="logo" src="/chart.svg"><a class="button">Reserve mooring</a><a class="muted">Closed today</a></div>
<div class="card">Sheltered anchorage</div><div class="raised">Visitor pontoon</div><div class="band">Drying moorings</div>
<div class="photo"></div>
<div class="split"><div><p>Depths were surveyed</p><p class="last">Soundings differ</p></div><img src="/chart.svg"></div>`;

const CHART = `<svg xmlns="http://www.w3.org/2000/svg" width="300" height="240"><rect width="300" height="240" fill="#99c1f1"/>
<circle cx="90" cy="110" r="50" fill="#613583"/><path d="M150 220 L220 30 L290 200Z" fill="#e5a50a"/>
<rect x="20" y="10" width="110" height="30" fill="#1c1c1c"/><rect x="170" y="100" width="24" height="60" fill="#fff"/></svg>`;

/** The CSS that a draft adds, and the cause that must lead: kind, found and wanted. A screenshot may give a second form. */
const DRAFTS = [
  ['h1 { font-weight: 400 }', 'font-weight 400 700'],
  ['h1 { font-size: 33px }', 'font-size 33px 32px'],
  ['h1 { letter-spacing: 0.01em }', 'letter-spacing 0.01em -0.02em'],
  ['h1 { font-style: italic }', 'font-style italic normal'],
  ['h2 { text-transform: none }', 'text-transform none uppercase'],
  ['.lead { text-transform: uppercase }', 'text-transform uppercase none'],
  ['.link { text-decoration: none }', 'text-decoration none underline'],
  ['.lead { text-decoration: underline }', 'text-decoration underline none'],
  ['h1 { text-decoration: line-through }', 'text-decoration line-through none'],
  ['h2 { text-align: left }', 'alignment left center'],
  ['.bar { justify-content: flex-start }', 'alignment flex-start space-between'],
  ['.split { align-items: flex-start }', 'alignment flex-start center'],
  ['.button { opacity: 0.5 }', 'opacity 0.5 1'],
  ['.muted { opacity: 1 }', 'opacity 1 0.6'],
  [
    '.band { background-image: none }',
    'gradient none linear-gradient(to right, #26a269, #1a5fb4)',
    /^gradient none linear-gradient\(to right, #2[567]a[123]6[89a], #1[9ab](5[ef]|60)b[345]\)$/,
  ],
  [
    '.button { background-image: linear-gradient(#1a5fb4, #c01c28) }',
    'gradient linear-gradient(#1a5fb4, #c01c28) none',
  ],
  ['.card { border: none }', 'border none 2px solid #c01c28'],
  ['.card { border-color: #26a269 }', 'border 2px solid #26a269 2px solid #c01c28'],
  ['.button { border-radius: 0 }', 'radius 0px 16px'],
  [
    '.raised { box-shadow: none }',
    'shadow none 0 8px 20px rgba(0, 0, 0, 0.4)',
    /^shadow none 0 8px 20px rgba\(0, 0, 0, 0\.(39|4|41)\)$/,
  ],
  ['.card { box-shadow: 0 4px 12px #000 }', 'shadow 0 4px 12px #000000 none'],
  ['.photo { background-size: 100% 100% }', 'picture-fit 100% 100% cover'],
  ['.logo { width: 80px }', 'picture-size 80px 64px 60px 48px'],
  ['.split { gap: 80px }', 'gap 80px 32px'],
  ['.split { grid-template-columns: 1fr 1fr }', 'tracks 360px 360px 480px 240px'],
  ['.last { margin-bottom: 0 }', 'gap 0px 32px'],
];
const MANY =
  'h1 { font-weight: 400; letter-spacing: 0.03em } .lead { font-size: 20px } .card { border: none } .split { gap: 80px }';

const pageWith = (css = '') => `<!doctype html><meta charset="utf-8"><style>${CSS}${css}</style>${BODY}`;
const assets = (folder) => ({
  [`${folder}/chart.svg`]: CHART,
  [`${folder}/regular.ttf`]: readFileSync(join(ROOT, 'fonts/CorpusSans-Regular.ttf')),
  [`${folder}/bold.ttf`]: readFileSync(join(ROOT, 'fonts/CorpusSans-Bold.ttf')),
});
const home = folderWith({
  ...assets('.'),
  'original.html': pageWith(),
  'serif.html': pageWith('.lead { font-family: serif }'),
});
const compare = async (original, css, ...flags) => {
  writeFiles(home, { 'draft.html': pageWith(css) });
  return (await fidelity(home, ['compare', original, 'draft.html', '--widths', '800', '--json', ...flags])).report;
};
const summary = ({ kind, found, wanted }) => `${kind} ${found} ${wanted}`;

beforeAll(async () => {
  for (const name of ['original', 'serif']) {
    const { results, folder } = await compare(`${name}.html`, '');
    cpSync(join(home, folder, results[0].images.original), join(home, `${name}/800.png`));
  }
});

describe.each(['original.html', 'original'])('against %s', (original) => {
  test.each(DRAFTS)('%s is the only cause that counts', async (css, ...expected) => {
    const { causes, results } = await compare(original, css);
    const wanted = original === 'original' ? expected.at(-1) : expected[0];
    expect(summary(causes[0])).toEqual(wanted instanceof RegExp ? expect.stringMatching(wanted) : wanted);
    expect(causes[0].declarations[0].line).toBe(CSS.split('\n').length);
    expect(causes.slice(1).filter(({ cost }) => cost > results[0].score / 20)).toEqual([]);
  });

  test('several faults at once, two of them in one heading, are each named and nothing else is', async () => {
    expect((await compare(original, MANY)).causes.map(summary).sort()).toEqual([
      'border none 2px solid #c01c28',
      'font-size 20px 18px',
      'font-weight 400 700',
      'gap 80px 32px',
      'letter-spacing 0.03em -0.02em',
    ]);
  });

  test('what no declaration explains has a direction and an amount', async () => {
    const { causes } = await compare(original, '.button { translate: 30px 0 }');
    expect(causes.map(({ hint }) => hint)).toContain('a.button is 30 px too far right');
    expect(causes.filter(({ hint }) => !/\d/.test(hint))).toEqual([]);
  });
});

test('against a screenshot, another font is no wrong size', async () => {
  const { causes } = await compare('serif', '');
  expect(summary(causes[0])).toBe('font-family Text serif');
  expect(causes.map(({ kind }) => kind)).not.toContain('font-size');
});

test('a font that the page lacks is named as that, and no rival is', async () => {
  const { causes } = await compare('original', '.lead { font-family: monospace }', '--no-cache');
  expect(summary(causes[0])).toBe('font-family monospace Text');
  writeFiles(home, {
    'bare.html': pageWith()
      .replace(/@font-face.*\n/g, '')
      .replace('28px Text', '28px monospace'),
  });
  const bare = (await fidelity(home, ['compare', 'original', 'bare.html', '--json'])).report.causes;
  expect(bare[0].hint).toMatch(
    /set in monospace, and should be in a font that the page lacks: in that, "\w+" is \d+% narrower$/,
  );
  expect(bare.filter(({ kind }) => /^font-(size|weight)|letter-spacing/.test(kind)).map(({ hint }) => hint)).toEqual(
    [],
  );
});

test('trials leave the page as it was, also where a face that only they ask for is missing', async () => {
  const css =
    '@font-face { font-family: Text; font-weight: 300; src: url(/gone.ttf) } h1 { font-weight: 400 } [style] { color: red }';
  cpSync(join(home, 'original/800.png'), join(home, 'two/800.png'));
  const shot = await fidelity(home, ['compare', 'original.html', 'original.html', '--widths', '700', '--json']);
  cpSync(join(home, shot.report.folder, shot.report.results[0].images.original), join(home, 'two/700.png'));
  writeFiles(home, { 'draft.html': pageWith(css) });
  cpSync(join(home, 'two/700.png'), join(home, 'narrow/700.png'));
  const scores = async (shots) =>
    (
      await fidelity(home, ['compare', shots, 'draft.html', '--json', '--no-cache', '--workers', '1'])
    ).report.results.map(({ score }) => score);
  const together = await scores('two');
  expect(together.every((score) => score > 0)).toBe(true);
  expect(together).toEqual([...(await scores('narrow')), ...(await scores('original'))]);
});

test('a style attribute keeps its line at the widths that follow a trial', async () => {
  writeFiles(home, { 'draft.html': pageWith().replace('class="card"', 'class="card" style="margin-bottom:70px"') });
  const { report } = await fidelity(home, [
    'compare',
    'original.html',
    'draft.html',
    '--widths',
    '700,800,900',
    '--json',
    '--workers',
    '1',
  ]);
  const lines = report.results.map(({ causes }) => causes[0].declarations[0].line);
  expect(lines).toEqual(Array(3).fill(CSS.split('\n').length + 4));
});

test('trials do not make the next width load the page again', async () => {
  let loads = 0;
  const server = createServer(({ url }, response) => {
    if (url !== '/')
      return response
        .setHeader('content-type', url.endsWith('.svg') ? 'image/svg+xml' : 'font/ttf')
        .end(assets('')[url]);
    loads++;
    response
      .setHeader('content-type', 'text/html')
      .end(
        `${pageWith('.card { margin-bottom: 70px }')}<script>onload = () => document.querySelector('.logo').offsetWidth</script>`,
      );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const draft = `http://127.0.0.1:${server.address().port}/`;
  const { report } = await fidelity(home, [
    'compare',
    'original.html',
    draft,
    '--widths',
    '700,800,900',
    '--json',
    '--workers',
    '1',
  ]);
  expect([report.causes[0].views.length, loads]).toEqual([3, 1]);
});

test('one declaration that comes to another length at each width is one cause', async () => {
  writeFiles(home, {
    'fluid.html': pageWith('.card, .band { padding-top: 3vw }'),
    'draft.html': pageWith('.card, .band { padding-top: calc(3vw + 8px) }'),
  });
  const { causes } = (
    await fidelity(home, ['compare', 'fluid.html', 'draft.html', '--widths', '600,900,1200', '--json'])
  ).report;
  expect(causes.map(({ hint, views }) => [hint, views.length])).toEqual([
    ['The space that padding-top makes at div.card and div.band is 8 px too large', 3],
  ]);
});
