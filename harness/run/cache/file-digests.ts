import type { LoadedFiles } from '../../../renderers/renderer.js';
import { digestOfFile } from '../../system/digest.js';
import { digestOfText } from '../../system/line-ends.js';

/** Hashes each file once. It lives no longer than one case's turn, since files change between runs. */
export class FileDigests {
  private readonly known = new Map<string, Promise<string | null>>();
  private readonly texts = new Map<string, Promise<string | undefined>>();

  of(path: string): Promise<string | null> {
    if (!this.known.has(path))
      this.known.set(
        path,
        digestOfFile(path).catch(() => 'unreadable'),
      );
    return this.known.get(path) as Promise<string | null>;
  }

  /** The same with either line end. Undefined for anything but a text file. */
  ofText(path: string): Promise<string | undefined> {
    if (!this.texts.has(path)) this.texts.set(path, digestOfText(path));
    return this.texts.get(path) as Promise<string | undefined>;
  }

  /** By content: a file's time and size can stay the same through an edit. */
  async areUnchanged(files: LoadedFiles): Promise<boolean> {
    for (const [path, digest] of Object.entries(files)) if ((await this.of(path)) !== digest) return false;
    return true;
  }
}
