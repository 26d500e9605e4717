import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openSource, sourceAt } from '#renderers/kinds.js';
import { boxesPng } from '../../helpers/pictures.js';
import { folderWith, ROOT } from '../../helpers/project.js';
import {
  BLUE,
  FRAUNCES,
  GREEN,
  host,
  html,
  INTER,
  optionsWith,
  pageWith,
  RED,
  render,
  renderAt,
  renderPage,
  serve,
  WHITE,
} from './helpers.js';

describe('the whole page', () => {
  const tall = (height) =>
    html(
      '<header></header><main></main><footer></footer><aside></aside>',
      `body{height:${height}px;position:relative}header{position:sticky;top:0;height:50px;background:red}
       main{height:100vh;background:blue}footer{position:absolute;inset:auto 0 0;height:10px;background:lime}
       aside{position:fixed;inset:auto 0 0 auto;width:20px;height:20px;background:red}`,
    );
  const rowsOf = (shot, x, colour) =>
    Array.from({ length: shot.height }, (_, y) => shot.at(x, y)).filter((each) => each === colour).length;

  test.each([
    [3000, 1],
    [30_000, 1],
    [30_000, 2],
  ])('%i px at %i×: vh stays, and sticky and fixed parts show once', async (height, scale) => {
    const shot = await renderPage(tall(height), { scale });
    expect([shot.width, shot.height]).toEqual([400 * scale, height * scale]);
    const rows = [RED, BLUE, GREEN].map((colour) => rowsOf(shot, 5, colour) / scale);
    expect(rows).toEqual([50, 800, 10]);
    expect(rowsOf(shot, shot.width - 5, RED) / scale).toBe(70);
    expect([shot.at(shot.width - 5, 790 * scale), shot.at(5, shot.height - 1)]).toEqual([RED, GREEN]);
  });

  test('every row of a page of 30,000 px is painted in its place', async () => {
    const colour = (index) => `#${(index * 40_503 + 0x100000).toString(16).slice(-6)}`;
    const bands = Array.from(
      { length: 300 },
      (_, index) => `<div style="height:100px;background:${colour(index)}"></div>`,
    );
    const shot = await renderPage(html(bands.join('')), { at: 1400 });
    const wrong = Array.from({ length: 30_000 }, (_, y) => y).filter(
      (y) => shot.at(1399, y) !== colour(Math.floor(y / 100)),
    );
    expect(wrong).toEqual([]);
  });

  test('a page past the pixel limit is refused', async () => {
    await expect(renderPage(html('', 'body{height:2000000px}'))).rejects.toThrow(/past the limit of 180 megapixels/);
  });

  test('what overflows sideways is in the picture, with a warning', async () => {
    const shot = await renderPage(html('<div style="width:450px;height:20px;background:red"></div>'));
    expect([shot.width, shot.at(445, 5)]).toEqual([450, RED]);
    expect(shot.warnings).toEqual([expect.stringContaining('50 px wider than its viewport')]);
  });
});

describe('options', () => {
  test('viewport height, scale and colour scheme', async () => {
    const css =
      'div{height:50vh;background:red}@media(prefers-color-scheme:dark) and (resolution:2x){div{background:lime}}';
    const shot = await renderPage(html('<div></div>', css), { viewportHeight: 300, scale: 2, colorScheme: 'dark' });
    expect([shot.width, shot.height, shot.at(5, 299), shot.at(5, 300)]).toEqual([800, 600, GREEN, WHITE]);
  });

  test('one element, below the fold', async () => {
    const page = pageWith(html('<p></p><i></i>', 'p{margin:2000px 30px;width:120px;height:70px;background:lime}'));
    const shot = await render(page, { element: 'p' });
    expect([shot.width, shot.height, shot.at(0, 0), shot.at(119, 69)]).toEqual([120, 70, GREEN, GREEN]);
    await expect(render(page, { element: 'i' })).rejects.toThrow(/"i".*has no size/);
    await expect(render(page, { element: 'p[' })).rejects.toThrow(/not a valid CSS selector/);
  });

  test('a fonts folder counts as installed', async () => {
    const page = pageWith(html('Hello', 'body{font-family:"Corpus Sans"}'));
    const [without, given] = [await render(page), await render(page, { fonts: [join(ROOT, 'fonts')] })];
    expect(without.warnings).toEqual([expect.stringContaining('"Corpus Sans" is not available')]);
    expect([given.fonts, given.warnings]).toEqual([['Corpus Sans'], []]);
  });

  test('a transparent page shows the backdrop', async () => {
    expect((await renderPage(html(''), { backdrop: BLUE })).at(5, 5)).toBe(BLUE);
  });
});

describe('SVG files', () => {
  const svg = (size, body = '<rect width="100%" height="100%" fill="lime"/>') =>
    join(folderWith({ 'a.svg': `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${body}</svg>` }), 'a.svg');

  test.each([
    ['width="120" height="50"', 120, 50],
    ['width="1in" height="36pt" viewBox="0 0 2 1"', 96, 48],
    ['viewBox="0 0 200 100"', 400, 200],
  ])('%s', async (size, width, height) => {
    const shot = await render(svg(size));
    expect([shot.width, shot.height, shot.at(0, 0), shot.at(width - 1, height - 1)]).toEqual([
      width,
      height,
      GREEN,
      GREEN,
    ]);
  });

  test('one that is not well-formed has no picture', async () => {
    await expect(render(svg('width="9" height="9"', '<g>'))).rejects.toThrow(/not well-formed XML/);
  });
});

describe('a resized page equals a freshly loaded one', () => {
  const script = (code) => `<div id=a>Some words that wrap</div><div id=b></div><script>${code}</script>`;
  const show = (value) => script(`b.textContent = ${value}`);
  const NARROW = '@media(max-width:500px)';
  const pictures = async () => ({
    'small.png': await boxesPng([], { background: 'red' }),
    'large.png': await boxesPng([], { background: 'blue' }),
    'inter.woff2': INTER,
    'fraunces.woff2': FRAUNCES,
  });

  test.each([
    [
      'transitions',
      script(''),
      `#a{transition:all 5s;padding:60px;font-size:40px}${NARROW}{#a{padding:0;font-size:9px;color:red}}`,
    ],
    ['an animation at one width', script(''), `${NARROW}{#a{animation:k 9s forwards}}@keyframes k{to{margin:90px}}`],
    [
      'a font and a background at one width',
      script(''),
      `@font-face{font-family:F;src:url(fraunces.woff2)}${NARROW}{#a{font-family:F;background:url(small.png)}}`,
    ],
    ['srcset', '<img srcset="small.png 400w, large.png 900w" sizes=100vw>'],
    ['picture', '<picture><source media="(max-width:500px)" srcset=small.png><img src=large.png></picture>'],
    ['innerWidth', show('innerWidth')],
    ['offsetWidth', show('a.offsetWidth')],
    ['a box, in a timer', script('setTimeout(() => b.textContent = a.getBoundingClientRect().width, 900)')],
    ['a computed style', show('getComputedStyle(a).width')],
    ['matchMedia', show('matchMedia("(max-width:500px)").matches')],
    ['a size that is written back', script('a.style.width = a.clientWidth / 2 + "px"'), '#a{background:red}'],
    ['a resize listener', script('onresize = () => b.textContent = "resized"')],
    ['a resize observer', script('new ResizeObserver(() => b.append("x")).observe(a)')],
    ['a canvas', '<canvas id=c></canvas><script>c.getContext("2d").fillRect(0, 0, innerWidth / 9, 9)</script>'],
    [
      'the end of a transition',
      script('a.ontransitionend = () => b.append("x")'),
      `#a{transition:all 1s}${NARROW}{#a{color:red}}`,
    ],
    [
      'a picture that has loaded',
      '<picture><source media="(max-width:500px)" srcset=small.png><img src=large.png onload="this.after(this.currentSrc)"></picture>',
    ],
    ['a frame', '<iframe width=100% srcdoc="<body><script>document.body.append(innerWidth)</script>"></iframe>'],
  ])('with %s', async (_name, body, css) => {
    const page = pageWith({ 'index.html': html(body, css), ...(await pictures()) });
    const [wide, narrow, wideAgain] = await renderAt(page, [900, 400, 900], { viewportHeight: 300 });
    expect(narrow.isSameAs(await render(page, { viewportHeight: 300 }))).toBe(true);
    expect(wideAgain.isSameAs(wide)).toBe(true);
  });

  test('and a page that does not measure is loaded once', async () => {
    const { origin, requests } = await serve({ '/': html(show('"ready"')) });
    await renderAt(`${origin}/`, [400, 600, 900]);
    expect(requests).toEqual(['/']);
  });
});

test('breakpoints come from stylesheets, imports, markup and scripts', async () => {
  const page = pageWith({
    'index.html': html(
      '<link rel=stylesheet href=a.css media="(min-width:500px)"><script>matchMedia("(width > 1100px)")</script>',
      '@import "b.css";@media (max-width:599.98px){a{top:0}}@media print,(min-height:333px){a{top:0}}',
    ).replace('body{margin:0}', ''),
    'a.css': '@media (40em <= width < 60em){a{top:0}}',
    'b.css': '@supports (top:0){a{@media (max-width:700px){top:0}}}',
  });
  const source = await openSource(sourceAt(page, 'original'), optionsWith(), host);
  expect(await source.breakpoints()).toEqual([500, 600, 640, 701, 960, 1101]);
  await source.close();
});
