import { copyFileSync, linkSync, mkdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** By path in the report's folder: what tells that the shelved file is still the one that was put there. */
export type Stamps = Record<string, string>;

/**
 * The pictures of one finished view. Where the disk allows it, they are the report's own files under a second name, so
 * that a cached run moves no bytes. No score is computed from them. Whatever goes wrong here is a miss.
 */
export class Shelf {
  constructor(private readonly folder: string) {}

  put(report: string, paths: string[]): Stamps | undefined {
    try {
      rmSync(this.folder, { recursive: true, force: true });
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      for (const path of paths) share(join(report, path), this.placeOf(path));
      return Object.fromEntries(paths.map((path) => [path, this.stampOf(path)]));
    } catch {
      return undefined;
    }
  }

  /** False, with nothing left in the report, where a file has been edited, damaged or removed. */
  take(report: string, stamps: Stamps): boolean {
    const paths = Object.keys(stamps);
    try {
      for (const path of paths) {
        mkdirSync(dirname(join(report, path)), { recursive: true });
        share(this.placeOf(path), join(report, path));
      }
      utimesSync(this.folder, new Date(), new Date());
      if (paths.every((path) => this.stampOf(path) === stamps[path])) return true;
    } catch {
      // Measured again, which also reports a disk that is full.
    }
    for (const path of paths) rmSync(join(report, path), { force: true });
    return false;
  }

  private placeOf(path: string): string {
    return join(this.folder, basename(path));
  }

  private stampOf(path: string): string {
    const { size, mtimeMs } = statSync(this.placeOf(path));
    return `${size} ${mtimeMs}`;
  }
}

function share(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch {
    copyFileSync(from, to);
  }
}
