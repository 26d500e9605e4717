import AdmZip from 'adm-zip';
import { SourceFault } from '../harness/model/errors.js';
import { oneLine } from '../harness/system/text.js';

export const MAX_ZIP_ENTRIES = 100_000;
export const MAX_UNPACKED_BYTES = 2 ** 30;
/** An archive may unpack to this much whatever its size; past it, to `MAX_RATIO` times its size. */
const ALWAYS_ALLOWED_BYTES = 128 * 2 ** 20;
const MAX_RATIO = 100;
const STORED = 0;

export interface Zip {
  /** The files, in the archive's order. They are strangers' text: never join one to a path. */
  names: string[];
  /** Undefined where there is no such entry. */
  read(entry: string): Buffer | undefined;
}

/** Lists an archive without unpacking it. `name` is the file, as messages give it. Throws a `SourceFault`. */
export function openZip(bytes: Uint8Array, name: string): Zip {
  const data = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const entries = orDamaged(name, 'its list of contents is cut off', () => listEntries(data, name));
  const total = [...entries.values()].reduce((sum, entry) => sum + entry.header.size, 0);
  const limit = Math.min(MAX_UNPACKED_BYTES, Math.max(ALWAYS_ALLOWED_BYTES, data.length * MAX_RATIO));
  if (total > limit) {
    const [asked, allowed] = [total, limit].map((size) => Math.ceil(size / 2 ** 20));
    throw new SourceFault(
      'limit-exceeded',
      `${name} would unpack to ${asked} MiB, past the limit of ${allowed} MiB for a file of its size. It may be a zip bomb: check where it came from.`,
      { path: name, asked, allowed },
    );
  }
  return {
    names: [...entries.keys()],
    read(entryName) {
      const entry = entries.get(entryName);
      if (!entry) return undefined;
      if (entry.header.encrypted)
        throw new SourceFault('file-locked', `${name} is locked with a password. Save a copy without one.`, {
          path: name,
        });
      return orDamaged(name, `"${oneLine(entryName)}" in it does not unpack`, () => entry.getData());
    },
  };
}

function orDamaged<T>(name: string, cause: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof SourceFault) throw error;
    throw new SourceFault('file-damaged', `${name} is truncated or damaged (${cause}). Export or copy it again.`, {
      path: name,
    });
  }
}

function listEntries(data: Buffer, name: string): Map<string, AdmZip.IZipEntry> {
  const archive = new AdmZip(data, { noSort: true });
  const count = archive.getEntryCount();
  if (count > MAX_ZIP_ENTRIES) {
    throw new SourceFault(
      'limit-exceeded',
      `${name} holds ${count} files, past the limit of ${MAX_ZIP_ENTRIES}. Split it.`,
      { path: name, count, limit: MAX_ZIP_ENTRIES },
    );
  }
  const files = archive.getEntries().filter((entry) => !entry.isDirectory);
  return new Map(files.map((entry) => [entry.entryName.replaceAll('\\', '/'), entry]));
}

/** An archive of these files, in this order and uncompressed. */
export function writeZip(files: Iterable<[name: string, content: Uint8Array | string]>): Buffer {
  const archive = new AdmZip({ noSort: true });
  for (const [name, content] of files) archive.addFile(name, Buffer.from(content)).header.method = STORED;
  return archive.toBuffer();
}
