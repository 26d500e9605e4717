import { readFile } from 'node:fs/promises';
import { errorCode, SourceFault } from '../harness/support/errors.js';
import { shown, statOrNothing } from '../harness/support/files.js';
import { MAX_FILE_BYTES } from './limits.js';

const LFS_POINTER = 'version https://git-lfs.github.com/spec/';

/** A source's bytes. Missing, empty and oversized files and Git LFS pointers are faults, whatever the kind. */
export async function readSourceFile(path: string): Promise<Buffer> {
  const name = shown(path);
  const stats = await statOrNothing(path);
  if (!stats) throw new SourceFault(`${name} does not exist.`);
  if (!stats.isFile()) throw new SourceFault(`${name} is not a file.`);
  if (stats.size === 0) throw new SourceFault(`${name} is empty (0 bytes). Export or copy it again.`);
  if (stats.size > MAX_FILE_BYTES) throw new SourceFault(`${name} is larger than the limit of 1 GiB.`);
  const bytes = await readFile(path).catch((error: unknown) => {
    throw errorCode(error) === 'EACCES' ? new SourceFault(`${name} cannot be read: permission denied.`) : error;
  });
  if (bytes.toString('latin1', 0, LFS_POINTER.length) === LFS_POINTER) {
    throw new SourceFault(`${name} is a Git LFS pointer, not the file itself. Run "git lfs pull".`);
  }
  return bytes;
}

const SIGNATURES: [RegExp, string][] = [
  [/^\x89PNG/, 'a PNG picture'],
  [/^\xff\xd8\xff/, 'a JPEG picture'],
  [/^GIF8/, 'a GIF picture'],
  [/^RIFF.{4}WEBP/s, 'a WebP picture'],
  [/^\s*%PDF-/, 'a PDF'],
  [/^PK/, 'a zip archive'],
  [/^\xd0\xcf/, 'a binary Office file'],
  [/^fig-/, 'a Figma file'],
  [/^(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body)/i, 'an HTML page'],
  [/^(\xef\xbb\xbf)?\s*<(\?xml|svg)/i, 'an SVG or XML file'],
  [/^[\s\x20-\x7e]+$/, 'plain text'],
];

/** What a file's first bytes say that it is, for the message about a misnamed one. */
export function contentKind(bytes: Buffer): string | undefined {
  const head = bytes.toString('latin1', 0, 256);
  return SIGNATURES.find(([signature]) => signature.test(head))?.[1];
}
