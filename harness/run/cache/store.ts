import { randomBytes } from 'node:crypto';
import { mkdir, readFile, rename, rm, utimes, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import { digestOfData } from '../../system/digest.js';
import { buildDigest } from '../../system/version.js';
import { Shelf } from './shelf.js';

export interface Entry<T> {
  value: T;
  files: Record<string, Uint8Array>;
}

interface Header<T> {
  value: T;
  lengths: [name: string, bytes: number][];
}

/** Outside the project, so that a branch cannot bring results of its own making along. */
export function defaultCacheFolder(): string {
  const { FIDELITY_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(FIDELITY_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'fidelity'));
}

export const CACHE_PARTS = { entries: 'fidelity-entries', derived: 'fidelity-derived' };

/** Data with a few files, by key. The cache only saves time, so whatever goes wrong in it is a miss. */
export class CacheStore {
  private readonly folder: string;

  constructor(root: string) {
    this.folder = join(root, CACHE_PARTS.entries);
  }

  async read<T>(key: unknown): Promise<Entry<T> | undefined> {
    try {
      const path = this.pathOf(key);
      const bytes = await readFile(path);
      if (bytes.readUInt32BE(0) !== crc32(bytes.subarray(4))) return undefined;
      let at = bytes.indexOf('\n', 4) + 1;
      const { value, lengths }: Header<T> = JSON.parse(bytes.toString('utf8', 4, at));
      const files: Entry<T>['files'] = {};
      for (const [name, length] of lengths) {
        files[name] = bytes.subarray(at, at + length);
        at += length;
      }
      await utimes(path, new Date(), new Date());
      return { value, files };
    } catch {
      return undefined;
    }
  }

  async write<T>(key: unknown, { value, files }: Entry<T>): Promise<void> {
    const path = this.pathOf(key);
    const draft = `${path}.${randomBytes(6).toString('hex')}`;
    const header: Header<T> = { value, lengths: Object.entries(files).map(([name, bytes]) => [name, bytes.length]) };
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(`${JSON.stringify(header)}\n`), ...Object.values(files)]);
    bytes.writeUInt32BE(crc32(bytes.subarray(4)));
    try {
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      await writeFile(draft, bytes);
      await rename(draft, path);
    } catch {
      await rm(draft, { force: true }).catch(() => {});
    }
  }

  /** For files that go with an entry, but are not read with it. */
  shelfOf(key: unknown): Shelf {
    return new Shelf(`${this.pathOf(key)}.shelf`);
  }

  private pathOf(key: unknown): string {
    return join(this.folder, digestOfData([buildDigest(), key]));
  }
}
