import type { LoadedFiles } from '../../../renderers/renderer.js';
import { digestOfFile } from '../../support/digest.js';

/** Hashes each file once. It lives no longer than one case's turn, since files change between runs. */
export class FileDigests {
  private readonly known = new Map<string, Promise<string | null>>();

  of(path: string): Promise<string | null> {
    if (!this.known.has(path))
      this.known.set(
        path,
        digestOfFile(path).catch(() => 'unreadable'),
      );
    return this.known.get(path) as Promise<string | null>;
  }

  /** By content: a file's time and size can stay the same through an edit. */
  async areUnchanged(files: LoadedFiles): Promise<boolean> {
    for (const [path, digest] of Object.entries(files)) if ((await this.of(path)) !== digest) return false;
    return true;
  }
}
