import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { blocksPng, boxesPng } from '../../helpers/pictures.js';
import { folderWith } from '../../helpers/project.js';

/** Compares folders `a` and `b`, and gives the results by view. */
async function compareFolders(files, ...flags) {
  const folder = folderWith(files);
  const run = await fidelity(folder, ['compare', 'a', 'b', '--json', ...flags]);
  return { ...run, folder, views: Object.fromEntries(run.report.results.map((result) => [result.view, result])) };
}

const clean = await blocksPng();
const dropped = await blocksPng(6);
const grey = await sharp(clean).greyscale().png().toBuffer();

const FORMATS = {
  'palette.png': (image) => image.png({ palette: true }),
  'deep.png': (image) => image.toColourspace('rgb16').png(),
  'interlaced.png': (image) => image.png({ progressive: true }),
  'opaque-alpha.png': (image) => image.ensureAlpha().png(),
  'transparent.png': (image) => image.unflatten().png(),
  'p3.png': (image) => image.withIccProfile('p3').png(),
  'deep-p3.png': (image) => image.toColourspace('rgb16').withIccProfile('p3').png(),
  'photo.jpg': (image) => image.jpeg({ quality: 95, chromaSubsampling: '4:4:4' }),
  'turned.jpeg': (image) =>
    image.rotate(-90).withMetadata({ orientation: 6 }).jpeg({ quality: 95, chromaSubsampling: '4:4:4' }),
  'web.webp': (image) => image.webp({ lossless: true }),
  'new.avif': (image) => image.avif({ lossless: true, effort: 0 }),
  'scan.tiff': (image) => image.tiff({ compression: 'lzw' }),
  'SHOUTED.PNG': (image) => image.png(),
  'café [1] (copy) #2.png': (image) => image.png(),
};
const viewOf = (file) => file.replace(/\.\w+$/, '');

describe('each format gives the result of the clean file', () => {
  let views;
  beforeAll(async () => {
    const files = { 'a/clean.png': clean, 'b/clean.png': dropped };
    for (const [name, encode] of Object.entries(FORMATS)) {
      const bytes = await encode(sharp(clean)).toBuffer();
      Object.assign(files, { [`a/${name}`]: bytes, [`b/${viewOf(name)}.png`]: dropped });
      Object.assign(files, { [`a/same ${viewOf(name)}.png`]: clean, [`b/same ${name}`]: bytes });
    }
    const muted = await boxesPng([
      [20, 20, 120, 24, '#567'],
      [20, 80, 80, 30, '#a66'],
    ]);
    Object.assign(files, {
      'a/grey.png': await sharp(grey).toColourspace('b-w').png().toBuffer(),
      'b/grey.png': grey,
      'a/print.jpg': await sharp(muted)
        .withIccProfile('cmyk')
        .jpeg({ quality: 100, chromaSubsampling: '4:4:4' })
        .toBuffer(),
      'b/print.png': muted,
      'a/Thumbs.db': 'junk',
      'a/._clean.png': 'junk',
      'b/.DS_Store': 'junk',
    });
    ({ views } = await compareFolders(files));
  });

  test.each(Object.keys(FORMATS))('%s', (name) => {
    expect(views[`same ${viewOf(name)}`]).toMatchObject({ score: 0, regions: [], warnings: [] });
    expect(views[viewOf(name)].regions).toMatchObject([{ kind: 'moved', offset: { x: 0, y: 6 } }]);
    expect(Math.abs(views[viewOf(name)].score / views.clean.score - 1)).toBeLessThan(0.05);
  });

  test.each(['grey', 'print'])('%s', (view) => expect(views[view].score).toBe(0));

  test('what the system leaves beside them is no view', () => {
    expect(Object.keys(views)).toHaveLength(2 * Object.keys(FORMATS).length + 3);
  });
});

test('transparency shows the backdrop', async () => {
  const files = {
    'a/x.png': await sharp(clean).unflatten().png().toBuffer(),
    'b/x.png': await blocksPng(0, { background: '#000' }),
  };
  expect((await compareFolders(files)).code).toBe(1);
  expect((await compareFolders(files, '--backdrop', 'black')).views.x.score).toBe(0);
});

describe('sizes', () => {
  let views;
  beforeAll(async () => {
    const overhang = await boxesPng(
      [
        [20, 20, 120, 24],
        [20, 80, 80, 30, '#c33'],
        [180, 130, 100, 40, '#27a'],
        [20, 220, 200, 40],
      ],
      { height: 280 },
    );
    const pairs = {
      double: [await blocksPng(0, { scale: 2 }), clean],
      triple: [clean, await blocksPng(0, { scale: 3 })],
      'both@2x': [await blocksPng(0, { scale: 2 }), await blocksPng(6, { scale: 2 })],
      'nudged@2x': [await blocksPng(0, { scale: 2 }), await blocksPng(1, { scale: 2 })],
      stretched: [clean, await blocksPng(0, { scale: 1.4 })],
      margin: [clean, await blocksPng(0, { width: 400, height: 260 })],
      overhang: [clean, overhang],
    };
    const files = Object.entries(pairs).flatMap(([name, [a, b]]) => [
      [`a/${name}.png`, a],
      [`b/${name}.png`, b],
    ]);
    ({ views } = await compareFolders(Object.fromEntries(files)));
  });

  test.each([
    ['double', '2×'],
    ['triple', '3×'],
  ])('%s is brought to one scale, with a warning', (view, times) => {
    expect(views[view]).toMatchObject({ score: 0, warnings: [expect.stringContaining(times)] });
  });

  test('pictures at 2× are judged in px', () => {
    expect(views['both@2x']).toMatchObject({
      sizes: { original: { width: 320 } },
      regions: [{ x: 20, offset: { y: 6 } }],
    });
    expect(views['nudged@2x'].score).toBe(0);
  });

  test('other sizes are never stretched, and a warning gives both', () => {
    expect(views.stretched.score).toBeGreaterThan(25);
    expect(views.stretched.warnings.join()).toMatch(/320 × 200.*448 × 280/);
  });

  test('an overhang counts by its content', () => {
    expect(views.margin.score).toBe(0);
    expect(views.overhang.regions).toMatchObject([{ kind: 'added', x: 20, y: 220 }]);
  });
});

describe('files that are no pictures', () => {
  const huge = Buffer.from(clean);
  huge.writeUInt32BE(60_000, 16);
  huge.writeUInt32BE(60_000, 20);
  huge.writeUInt32BE(crc32(huge.subarray(12, 29)), 29);
  const flipped = Buffer.from(clean);
  flipped[clean.length - 60] ^= 0xff;
  const BAD = {
    empty: ['', /is empty/],
    cut: [clean.subarray(0, clean.length / 2), /truncated or damaged/],
    flipped: [flipped, /truncated or damaged/],
    pointer: ['version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n', /Git LFS pointer/],
    page: ['<!doctype html><p>Sign in', /is an HTML page/],
    huge: [huge, /60000 × 60000 pixels, past the limit/],
  };
  const filesWith = (sides) =>
    Object.fromEntries(
      ['a', 'b'].flatMap((side) => [
        [`${side}/good.png`, clean],
        ...Object.entries(BAD).map(([name, [bytes]]) => [`${side}/${name}.png`, sides.includes(side) ? bytes : clean]),
      ]),
    );

  test.each([
    ['a', 'error', 2],
    ['b', 'fail', 1],
    ['ab', 'error', 2],
  ])('in %s get no score, and the rest still runs', async (sides, status, exit) => {
    const { code, views } = await compareFolders(filesWith(sides));
    expect(code).toBe(exit);
    expect(views.good.score).toBe(0);
    for (const [name, [, cause]] of Object.entries(BAD)) {
      expect(views[name]).toMatchObject({ status, score: null, message: expect.stringMatching(cause) });
      expect(views[name].message).toContain(`${sides[0]}/${name}.png`);
    }
  });

  test('a truncated JPEG is not scored as far as it goes', async () => {
    const jpeg = await sharp(clean).jpeg().toBuffer();
    const { views } = await compareFolders({ 'a/x.png': clean, 'b/x.jpg': jpeg.subarray(0, jpeg.length - 300) });
    expect(views.x).toMatchObject({ score: null, message: expect.stringContaining('truncated') });
  });
});

const lacking = await boxesPng([
  [20, 20, 120, 24],
  [180, 130, 100, 40, '#27a'],
]);

describe('the command', () => {
  const folder = folderWith({
    'a.png': clean,
    'lacking.png': lacking,
    'other name.png': clean,
    'dropped.png': dropped,
  });
  const compare = (...args) => fidelity(folder, ['compare', ...args, '--json']);

  test('exits 0 on a match, with no diff, whatever the names', async () => {
    const { code, report } = await compare('a.png', 'other name.png');
    expect([code, report.status, report.results[0].images.diff]).toEqual([0, 'pass', undefined]);
  });

  test('exits 1 on a mismatch, with a red diff and a crop of three panels', async () => {
    const { code, report } = await compare('a.png', 'lacking.png');
    const [{ images, regions }] = report.results;
    const read = (path) => readFileSync(join(folder, report.folder, path));
    const diff = await sharp(read(images.diff)).raw().toBuffer();
    const at = (x, y) => [...diff.subarray(3 * (320 * y + x), 3 * (320 * y + x) + 3)];
    expect(code).toBe(1);
    expect([at(60, 83), at(300, 10), at(60, 30)]).toEqual([
      [255, 190, 190],
      [255, 255, 255],
      [183, 183, 183],
    ]);
    expect(read(images.candidate)).toEqual(lacking);
    const crop = await sharp(read(regions[0].crop)).raw().toBuffer({ resolveWithObject: true });
    const panel = (crop.info.width - 16) / 3;
    const middles = [0, 1, 2].map((n) => 3 * (29 * crop.info.width + n * (panel + 8) + panel / 2));
    expect(middles.map((from) => crop.data.toString('hex', from, from + 3))).toEqual(['cc3333', 'ffffff', 'ffbebe']);
  });

  test('--pass and --max-regions move the line, which excuses no lost block', async () => {
    const codeOf = async (...args) => (await compare('a.png', ...args, '--pass', '50')).report.results[0].code;
    expect(await codeOf('dropped.png')).toBeUndefined();
    expect(await codeOf('dropped.png', '--max-regions', '0')).toBe('too-many-regions');
    expect(await codeOf('lacking.png')).toBe('critical-defect');
  });

  test('--metric pixelmatch is the share of the whole picture', async () => {
    const { report } = await compare('a.png', 'dropped.png', '--metric', 'pixelmatch');
    expect(report.results[0].score).toBe((100 * 2 * 6 * 80) / (320 * 200));
  });

  test('exits 2 where the original is missing', async () => {
    const { code, report } = await compare('nowhere.png', 'a.png');
    expect([code, report.status]).toEqual([2, 'error']);
    expect(JSON.stringify(report)).toContain('nowhere.png does not exist');
  });

  test.each([
    [['--max-region', '1'], '--max-regions'],
    [['--metric', 'pixelmach'], 'pixelmatch'],
    [['--pass', 'two'], '--pass'],
  ])('says what %s should have been', async (flags, meant) => {
    const { code, report } = await compare('a.png', 'a.png', ...flags);
    expect(code).toBe(2);
    expect(report.message).toContain(meant);
  });

  test('a missing and a surplus file each fail', async () => {
    const { code, views } = await compareFolders({
      'a/x.png': clean,
      'a/y.png': clean,
      'b/x.png': clean,
      'b/z.png': clean,
    });
    expect(code).toBe(1);
    expect([views.x.score, views.y.message, views.z.message]).toEqual([
      0,
      expect.stringContaining('lacks'),
      expect.stringContaining('surplus'),
    ]);
  });
});
