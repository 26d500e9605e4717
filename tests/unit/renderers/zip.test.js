import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { openZip, writeZip } from '#renderers/zip.js';

const CONTENT = strToU8('fidelity '.repeat(500));
const zipped = (level = 6) => Buffer.from(zipSync({ 'a/': new Uint8Array(), 'a/b.txt': CONTENT }, { level }));
const directoryOf = (zip) => zip.lastIndexOf('PK\x01\x02', undefined, 'latin1');

test.each([0, 6])('reads files packed at level %i, and lists no folders', (level) => {
  const zip = openZip(zipped(level), 'x.zip');
  expect(zip.names).toEqual(['a/b.txt']);
  expect(Buffer.from(zip.read('a/b.txt'))).toEqual(Buffer.from(CONTENT));
  expect(zip.read('other')).toBeUndefined();
});

test('an archive cut off anywhere is a fault', () => {
  const zip = zipped();
  for (let length = 0; length < zip.length - 2; length++) {
    expect(() => openZip(zip.subarray(0, length), 'x.zip')).toThrow(/x\.zip is truncated or damaged/);
  }
});

test('a changed byte is a fault, not content', () => {
  const zip = zipped(0);
  zip[zip.indexOf('fidelity')] ^= 1;
  expect(() => openZip(zip, 'x.zip').read('a/b.txt')).toThrow(/"a\/b.txt" in it does not unpack/);
});

test('a bomb is refused, whether it declares its size or hides it', () => {
  const [honest, lying] = [zipped(), zipped()];
  honest.writeUInt32LE(900 * 2 ** 20, directoryOf(honest) + 24);
  expect(() => openZip(honest, 'x.zip')).toThrow(/would unpack to 900 MiB, past the limit of 128 MiB/);
  lying.writeUInt32LE(10, directoryOf(lying) + 24);
  expect(() => openZip(lying, 'x.zip').read('a/b.txt')).toThrow(/does not unpack/);
});

test('a written archive keeps its order, and gives each size before the data, as LibreOffice 25.2 demands', () => {
  const zip = writeZip(Object.entries({ mimetype: 'first', 'a/é.xml': CONTENT, empty: '' }));
  expect(openZip(zip, 'x.zip').names).toEqual(['mimetype', 'a/é.xml', 'empty']);
  expect(Buffer.from(openZip(zip, 'x.zip').read('a/é.xml'))).toEqual(Buffer.from(CONTENT));
  const [flags, method, size] = [zip.readUInt16LE(6), zip.readUInt16LE(8), zip.readUInt32LE(22)];
  expect([flags & 8, method, size]).toEqual([0, 0, 'first'.length]);
});
