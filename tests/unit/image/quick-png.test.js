import { constants, crc32, deflateSync, inflateRawSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { decodeQuickly } from '#renderers/image/quick-png.js';
import { randomFrom } from '../score/scenes.js';

/** Flat stretches, repeating patterns and noise, so that every kind of code and copy occurs. */
function pictureOf(seed, width, height) {
  const random = randomFrom(seed);
  const data = Buffer.alloc(4 * width * height);
  for (let at = 0; at < data.length; ) {
    const back = [0, 4, 8, 12, 20, 4 * width][random(6)];
    for (const end = Math.min(data.length, at + 4 * random(400)); at < end; at++)
      data[at] = at % 4 === 3 ? 255 : back && at >= back ? data[at - back] : random(1 + random(256));
  }
  return { width, height, data };
}

const FILTERS = [0, 1, 2, 3, 4, -1];
const PACKINGS = [
  { deflateLevel: 1, deflateStrategy: constants.Z_DEFAULT_STRATEGY },
  { deflateLevel: 9, deflateStrategy: constants.Z_FILTERED },
  { deflateLevel: 6, deflateStrategy: constants.Z_RLE },
  { deflateLevel: 6, deflateStrategy: constants.Z_FIXED },
  { deflateLevel: 6, deflateStrategy: constants.Z_HUFFMAN_ONLY },
];

test.each(FILTERS.flatMap((filterType) => [2, 6].map((colorType) => ({ filterType, colorType }))))(
  'filter $filterType and colour type $colorType give the pixels that pngjs packed',
  (options) => {
    for (const [seed, packing] of PACKINGS.entries()) {
      const picture = pictureOf(seed, 8 + 53 * seed, 150);
      const expected = options.colorType === 6 ? picture.data : picture.data.filter((_, at) => at % 4 < 3);
      const { data } = decodeQuickly(PNG.sync.write(picture, { ...options, ...packing }));
      expect(Buffer.compare(data, expected)).toBe(0);
    }
  },
);

test('pure noise, which is stored unpacked, comes out as it went in', () => {
  const random = randomFrom(1);
  const picture = { width: 200, height: 200, data: Buffer.alloc(160_000).map(() => random(256)) };
  expect(Buffer.compare(decodeQuickly(PNG.sync.write(picture, { filterType: 0 })).data, picture.data)).toBe(0);
});

/** What zlib and pngjs make of a PNG's one stream, whatever its checksums say. Undefined where they refuse it. */
function referencePixels(png, start, end, { width, height }) {
  try {
    const rows = inflateRawSync(png.subarray(start + 6, end - 4));
    if (rows.length !== (4 * width + 1) * height) return undefined;
    const chunk = Buffer.concat([Buffer.from('sizeIDAT'), deflateSync(rows), Buffer.alloc(4)]);
    chunk.writeUInt32BE(chunk.length - 12);
    chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
    return PNG.sync.read(Buffer.concat([png.subarray(0, start - 4), chunk, png.subarray(end + 4)])).data;
  } catch {
    return undefined;
  }
}

test('a damaged file is left to the general decoder, and does no harm to the next', () => {
  const picture = pictureOf(7, 60, 40);
  const png = PNG.sync.write(picture);
  const start = png.indexOf('IDAT');
  const end = start + 4 + png.readUInt32BE(start - 4);
  const random = randomFrom(3);
  let decoded = 0;
  for (let n = 0; n < 500; n++) {
    const damaged = Buffer.from(png);
    damaged[start + 6 + random(end - start - 10)] ^= 1 + random(255);
    expect(decodeQuickly(damaged)).toBeUndefined();
    // With a checksum to match, it reaches the kernels, which must refuse it or read it as zlib does.
    damaged.writeUInt32BE(crc32(damaged.subarray(start, end)), end);
    const pixels = decodeQuickly(damaged);
    if (!pixels) continue;
    decoded++;
    expect(referencePixels(damaged, start, end, picture)?.equals(pixels.data)).toBe(true);
  }
  expect(decoded).toBeGreaterThan(10);
  expect(decodeQuickly(png.subarray(0, png.length - 30))).toBeUndefined();
  expect(Buffer.compare(decodeQuickly(png).data, picture.data)).toBe(0);
});
