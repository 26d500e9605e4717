import { crc32, inflateRawSync } from 'node:zlib';
import { SourceFault } from '../harness/support/errors.js';
import { oneLine } from '../harness/support/text.js';

// fflate's reader trusts the declared sizes and skips the checksums, so damage would pass for content.

export const MAX_ZIP_ENTRIES = 100_000;
export const MAX_UNPACKED_BYTES = 2 ** 30;
/** An archive may unpack to this much whatever its size; past it, to `MAX_RATIO` times its size. */
const ALWAYS_ALLOWED_BYTES = 128 * 2 ** 20;
const MAX_RATIO = 100;

const END_RECORD = Buffer.from('PK\x05\x06', 'latin1');
const DIRECTORY_RECORD = 0x02014b50;
const ZIP64_LOCATOR = 0x07064b50;
const IN_ZIP64 = 0xffffffff;

export interface Zip {
  /** The files, in the archive's order. They are strangers' text: never join one to a path. */
  names: string[];
  /** Undefined where there is no such entry. */
  read(entry: string): Uint8Array | undefined;
}

interface Entry {
  flags: number;
  method: number;
  checksum: number;
  size: number;
  packedSize: number;
  offset: number;
}

/** Lists an archive without unpacking it. `name` is the file, as messages give it. Throws a `SourceFault`. */
export function openZip(bytes: Uint8Array, name: string): Zip {
  const data = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const entries = orDamaged(name, 'its list of contents is cut off', () => readDirectory(data, name));
  const total = [...entries.values()].reduce((sum, entry) => sum + entry.size, 0);
  const limit = Math.min(MAX_UNPACKED_BYTES, Math.max(ALWAYS_ALLOWED_BYTES, data.length * MAX_RATIO));
  if (total > limit) {
    const [asked, allowed] = [total, limit].map((size) => Math.ceil(size / 2 ** 20));
    throw new SourceFault(
      `${name} would unpack to ${asked} MiB, past the limit of ${allowed} MiB for a file of its size. It may be a zip bomb: check where it came from.`,
    );
  }
  return {
    names: [...entries.keys()],
    read(entryName) {
      const entry = entries.get(entryName);
      if (!entry) return undefined;
      if (entry.flags & 1) throw new SourceFault(`${name} is locked with a password. Save a copy without one.`);
      return orDamaged(name, `"${oneLine(entryName)}" in it does not unpack`, () => unpack(data, entry));
    },
  };
}

function orDamaged<T>(name: string, cause: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof SourceFault) throw error;
    throw new SourceFault(`${name} is truncated or damaged (${cause}). Export or copy it again.`);
  }
}

function readDirectory(data: Buffer, name: string): Map<string, Entry> {
  const end = data.lastIndexOf(END_RECORD);
  let count = data.readUInt16LE(end < 0 ? -1 : end + 10);
  let at = data.readUInt32LE(end + 16);
  if (end >= 20 && data.readUInt32LE(end - 20) === ZIP64_LOCATOR) {
    const end64 = readUInt64(data, end - 12);
    [count, at] = [readUInt64(data, end64 + 32), readUInt64(data, end64 + 48)];
  }
  if (count > MAX_ZIP_ENTRIES) {
    throw new SourceFault(`${name} holds ${count} files, past the limit of ${MAX_ZIP_ENTRIES}. Split it.`);
  }
  const entries = new Map<string, Entry>();
  for (let index = 0; index < count; index++) {
    if (data.readUInt32LE(at) !== DIRECTORY_RECORD) throw new RangeError('Not a directory record.');
    const nameEnd = at + 46 + data.readUInt16LE(at + 28);
    const extraEnd = nameEnd + data.readUInt16LE(at + 30);
    const entryName = data.toString('utf8', at + 46, nameEnd).replaceAll('\\', '/');
    if (!entryName.endsWith('/')) entries.set(entryName, readEntry(data, at, data.subarray(nameEnd, extraEnd)));
    at = extraEnd + data.readUInt16LE(at + 32);
  }
  return entries;
}

function readEntry(data: Buffer, at: number, extra: Buffer): Entry {
  const entry: Entry = {
    flags: data.readUInt16LE(at + 8),
    method: data.readUInt16LE(at + 10),
    checksum: data.readUInt32LE(at + 16),
    packedSize: data.readUInt32LE(at + 20),
    size: data.readUInt32LE(at + 24),
    offset: data.readUInt32LE(at + 42),
  };
  const wideFields = (['size', 'packedSize', 'offset'] as const).filter((field) => entry[field] === IN_ZIP64);
  if (wideFields.length === 0) return entry;
  let block = 0;
  while (extra.readUInt16LE(block) !== 1) block += 4 + extra.readUInt16LE(block + 2);
  for (const [index, field] of wideFields.entries()) entry[field] = readUInt64(extra, block + 4 + index * 8);
  return entry;
}

function readUInt64(data: Buffer, at: number): number {
  return Number(data.readBigUInt64LE(at));
}

function unpack(data: Buffer, { method, checksum, size, packedSize, offset }: Entry): Buffer {
  const start = offset + 30 + data.readUInt16LE(offset + 26) + data.readUInt16LE(offset + 28);
  const packed = data.subarray(start, start + packedSize);
  const isStored = method === 0 || packedSize === 0;
  const content = isStored ? packed : inflateRawSync(packed, { maxOutputLength: Math.max(size, 1) });
  if (content.length !== size || (size > 0 && crc32(content) !== checksum)) throw new RangeError('Wrong checksum.');
  return content;
}
