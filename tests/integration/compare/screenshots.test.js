import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { withChunks, withDpi, words } from '../../helpers/png-chunks.js';
import { folderWith, writeFiles } from '../../helpers/project.js';
import { randomFrom } from '../../unit/score/scenes.js';
import { FONTS, pageWith } from './pages.js';

const MAC = 'Screenshot 2026-01-05 at 10.15.02.png';
const folder = folderWith({
  ...FONTS,
  'page.html': pageWith(),
  'digit.html': pageWith('', ['16 pounds', '18 pounds']),
  'price.html': pageWith('', ['16 pounds', '47 pounds']),
  'poor.html': pageWith('body { padding-top: 37px } p { letter-spacing: .3px; line-height: 2 } .banner { opacity: 0 }'),
  'double.html': pageWith('html { zoom: 2 }'),
  'third-more.html': pageWith('html { zoom: 1.3333 }'),
  'long.html': pageWith('.fare { margin-bottom: 2000px } body::after { content: "The end" }'),
});

async function compare(files, ...args) {
  writeFiles(folder, files);
  const { report } = await fidelity(folder, ['compare', ...args, '--viewport-height', 420, '--json']);
  const [result] = report.results;
  return { ...result, codes: result?.diagnostics?.map(({ code }) => code) ?? [], report };
}

const shots = {};

async function shot(page, scale, width = 480) {
  const key = [page, scale, width];
  if (!shots[key]) {
    const { images, report } = await compare({}, page, page, '--widths', width, '--scale', scale);
    shots[key] = readFileSync(join(folder, report.folder, images.original));
  }
  return shots[key];
}

describe('a screenshot against a page', () => {
  test.each([
    [MAC, 2, 144],
    ['windows.png', 1.25, 120],
    ['windows.png', 1.5, 144],
    ['phone.png', 3, 216],
    ['resized.png', 1, 144],
    [MAC, 1, 144],
  ])('%s at %d×, which states %d dpi, matches, and keeps its scale against a poor page', async (name, scale, dpi) => {
    const files = { [name]: withDpi(await shot('page.html', scale), dpi) };
    const codes = scale > 1 ? ['scale-inferred'] : [];
    expect(await compare(files, name, 'page.html')).toMatchObject({ score: 0, scale, codes });
    expect(await compare({}, name, 'poor.html')).toMatchObject({ status: 'fail', scale });
  });

  test("a page cannot choose a Mac screenshot's scale", async () => {
    const files = { [MAC]: withDpi(await shot('page.html', 2), 144) };
    for (const page of ['double.html', 'third-more.html'])
      expect(await compare(files, MAC, page)).toMatchObject({ status: 'fail', scale: 2 });
  });

  test('a width in the name or in --widths gives the scale, and --scale overrules a density', async () => {
    const files = { '480.png': await shot('page.html', 1.5), 'a.png': await shot('page.html', 2) };
    expect(await compare(files, '480.png', 'page.html')).toMatchObject({ score: 0, scale: 1.5 });
    expect(await compare({}, 'a.png', 'page.html', '--widths', 480)).toMatchObject({ score: 0, scale: 2 });
    const labelled = { 'a.png': withDpi(files['a.png'], 144) };
    expect(await compare(labelled, 'a.png', 'page.html', '--scale', 1)).toMatchObject({ scale: 1 });
  });

  test('--crop takes off a toolbar and a scrollbar, and leaves a window', async () => {
    const framed = sharp(await shot('page.html', 2)).extend({ top: 174, right: 30, background: '#444' });
    const files = { [MAC]: withDpi(await framed.png().toBuffer(), 144) };
    expect((await compare(files, MAC, 'page.html')).status).toBe('fail');
    expect(await compare({}, MAC, 'page.html', '--crop', '174,30,0,0')).toMatchObject({ score: 0, scale: 2 });
    const { sizes } = await compare({}, MAC, 'long.html', '--crop', '174,30,0,0');
    expect(sizes.candidate).toEqual(sizes.original);
    expect(await compare({}, MAC, 'page.html', '--crop', 9000)).toMatchObject({
      status: 'error',
      code: 'crop-too-large',
    });
  });
});

describe('two screenshots', () => {
  test.each([1.25, 1.5, 2, 3])('at %d× and 1× are brought to one scale, whichever is the original', async (scale) => {
    const padded = sharp(await shot('page.html', scale)).extend({ right: 2, bottom: 200, extendWith: 'copy' });
    const files = { 'fine.png': await padded.png().toBuffer(), 'a.png': await shot('page.html', 1) };
    for (const names of [
      ['fine.png', 'a.png'],
      ['a.png', 'fine.png'],
    ]) {
      const { score, codes } = await compare(files, ...names);
      expect([score < 2, codes]).toEqual([true, expect.arrayContaining(['scaled-down'])]);
    }
    const poor = await compare({ 'poor.png': await shot('poor.html', scale) }, 'a.png', 'poor.png');
    expect(poor).toMatchObject({ status: 'fail', codes: expect.arrayContaining(['scaled-down']) });
    const price = await compare({ 'price.png': await shot('price.html', scale) }, 'a.png', 'price.png');
    expect(price.regions).not.toEqual([]);
  });

  test.each([600, 720, 960])('a window of %d px is not one of 480 at another scale', async (width) => {
    const files = { 'a.png': await shot('page.html', 1), 'wide.png': await shot('page.html', 1, width) };
    expect((await compare(files, 'a.png', 'wide.png')).codes).toEqual(['sizes-differ']);
  });

  test.each([
    ['small.png', 1 / 2],
    ['small.png', 1 / 3],
    ['small@0.5x.png', 1 / 2],
    ['small.png', 1 / 1.5],
    ['small.png', 1 / 1.25],
    ['large@3x.png', 1],
  ])('a wrong digit does not hide in %s at %d×', async (name, scale) => {
    const resized = sharp(await shot('digit.html', 1)).resize(Math.round(480 * scale));
    const files = { 'a.png': await shot('page.html', 1), [name]: await resized.png().toBuffer() };
    expect(await compare(files, 'a.png', name, '--max-regions', 0)).toMatchObject({ status: 'fail', scale: 1 });
  });

  test('nor does it where the original is a page', async () => {
    const small = await sharp(await shot('digit.html', 1))
      .resize(120)
      .png()
      .toBuffer();
    const result = await compare({ '480@0.25x.png': small }, 'page.html', '480@0.25x.png');
    expect(result).toMatchObject({ status: 'fail', scale: 1, codes: expect.arrayContaining(['scale-refused']) });
  });
});

test('a PNG with cICP, gAMA or cHRM has the colours that Chromium shows', async () => {
  const colours = [10, 10, 10, 128, 128, 128, 200, 60, 40, 40, 160, 90, 50, 80, 220, 240, 230, 100];
  const strip = () =>
    sharp(Buffer.from(colours), { raw: { width: 6, height: 1, channels: 3 } }).resize(240, 40, { kernel: 'nearest' });
  const [plain, deep] = [await strip().png().toBuffer(), await strip().toColourspace('rgb16').png().toBuffer()];
  const linear = { gAMA: words(100_000) };
  const pngs = [
    withChunks(plain, linear),
    withChunks(deep, linear),
    withChunks(plain, { gAMA: words(45_455) }),
    withChunks(plain, { gAMA: words(55_556), cHRM: words(34_570, 35_850, 73_470, 26_530, 15_960, 84_040, 3660, 10) }),
    withChunks(plain, { ...linear, sRGB: [0] }),
    withChunks(plain, { ...linear, cHRM: Buffer.alloc(32) }),
    ...[
      [12, 13],
      [9, 1],
      [1, 8],
      [8, 7],
      [10, 17],
      [22, 11],
    ].map((codes) => withChunks(plain, { cICP: [...codes, 0, 1] })),
    withChunks(await strip().withIccProfile('p3').png().toBuffer(), { cICP: [1, 8, 0, 1] }),
  ];
  const files = pngs.flatMap((png, index) => [
    [`colours/c${index}.png`, png],
    [
      `shown/c${index}.html`,
      `<body style="margin:0"><img style="display:block" src="data:image/png;base64,${png.toString('base64')}">`,
    ],
  ]);
  const { report } = await compare(Object.fromEntries(files), 'colours', 'shown');
  expect(report.results.map(({ score }) => score)).toEqual(pngs.map(() => 0));
  const hdr = await compare({ 'hdr.png': withChunks(plain, { cICP: [9, 16, 0, 1] }) }, 'hdr.png', 'page.html');
  expect(hdr).toMatchObject({ status: 'error', code: 'picture-hdr' });
});

test('a large heading that moved on a photo is a small shift, and the photo is in place', async () => {
  const random = randomFrom(7);
  const grain = Uint8Array.from({ length: 60 * 45 * 3 }, () => 10 + random(110));
  const photo = sharp(grain, { raw: { width: 60, height: 45, channels: 3 } }).resize(480, 360);
  const masthead = (top) =>
    pageWith(
      `body { margin: 0 } nav { position: absolute; inset: 0 0 auto; height: 56px; background: #fff }
      header { height: 360px; background: url(photo.png) }
      h1 { position: relative; top: ${top}px; padding: 110px 24px 0; font: bold 48px/56px Inter; color: #fff }`,
      [
        '<h1>Harbour ferry</h1>',
        '<nav>Ferries</nav><header><h1>Harbour ferry times for the winter months</h1></header>',
      ],
    );
  writeFiles(folder, { 'photo.png': await photo.png().toBuffer(), 'hero.html': masthead(0), 'low.html': masthead(4) });
  const result = await compare({ 'hero/480.png': await shot('hero.html', 1) }, 'hero', 'low.html');
  expect(result.criticalDefects).toEqual([]);
  expect(result.regions.map(({ hint }) => hint)).toEqual([expect.stringMatching(/h1 is 4 px too low/)]);
});
