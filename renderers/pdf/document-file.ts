import { FidelityError } from '../../harness/model/errors.js';
import { digestOf, digestOfFile } from '../../harness/system/digest.js';
import { shown, statOrNothing } from '../../harness/system/files.js';
import { MAX_FILE_BYTES } from '../limits.js';
import { readSourceFile } from '../source-file.js';

/** A PDF or deck. It is opened once for each batch of views, so its bytes are read only where they are needed. */
export interface DocumentFile {
  /** As messages give it. */
  name: string;
  digest: string;
  read(): Promise<Buffer>;
}

export async function documentFile(path: string): Promise<DocumentFile> {
  const name = shown(path);
  const stats = await statOrNothing(path);
  const streamed = stats?.isFile() && stats.size <= MAX_FILE_BYTES && (await digestOfFile(path).catch(() => null));
  // Where that failed, reading says why.
  const digest = streamed || digestOf(await readSourceFile(path));
  return {
    name,
    digest,
    async read() {
      const bytes = await readSourceFile(path);
      if (digestOf(bytes) !== digest)
        throw new FidelityError('file-changed', `${name} changed while it was read. Run again.`, { path: name });
      return bytes;
    },
  };
}
