import { readFile } from 'node:fs/promises';
import { errorCode, SourceFault } from '../harness/model/errors.js';
import { shown, statOrNothing } from '../harness/system/files.js';
import { MAX_FILE_BYTES } from './limits.js';

const LFS_POINTER = 'version https://git-lfs.github.com/spec/';

/** A source's bytes. Missing, empty and oversized files and Git LFS pointers are faults, whatever the kind. */
export async function readSourceFile(path: string): Promise<Buffer> {
  const name = shown(path);
  const stats = await statOrNothing(path);
  if (!stats) throw new SourceFault('file-missing', `${name} does not exist.`, { path: name });
  if (!stats.isFile()) throw new SourceFault('not-a-file', `${name} is not a file.`, { path: name });
  if (stats.size === 0)
    throw new SourceFault('file-empty', `${name} is empty (0 bytes). Export or copy it again.`, { path: name });
  if (stats.size > MAX_FILE_BYTES)
    throw new SourceFault('limit-exceeded', `${name} is larger than the limit of 1 GiB.`, { path: name });
  const bytes = await readFile(path).catch((error: unknown) => {
    throw errorCode(error) === 'EACCES'
      ? new SourceFault('permission-denied', `${name} cannot be read: permission denied.`, { path: name })
      : error;
  });
  if (bytes.toString('latin1', 0, LFS_POINTER.length) === LFS_POINTER) {
    throw new SourceFault('lfs-pointer', `${name} is a Git LFS pointer, not the file itself. Run "git lfs pull".`, {
      path: name,
    });
  }
  return bytes;
}

/** In the order in which they are tried. */
const FILE_TYPES = {
  png: { signature: /^\x89PNG/, label: 'a PNG picture' },
  jpeg: { signature: /^\xff\xd8\xff/, label: 'a JPEG picture' },
  gif: { signature: /^GIF8/, label: 'a GIF picture' },
  webp: { signature: /^RIFF.{4}WEBP/s, label: 'a WebP picture' },
  pdf: { signature: /^\s*%PDF-/, label: 'a PDF' },
  zip: { signature: /^PK/, label: 'a zip archive' },
  'binary-office': { signature: /^\xd0\xcf/, label: 'a binary Office file' },
  fig: { signature: /^fig-/, label: 'a Figma file' },
  html: { signature: /^(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body)/i, label: 'an HTML page' },
  xml: { signature: /^(\xef\xbb\xbf)?\s*<(\?xml|svg)/i, label: 'an SVG or XML file' },
  text: { signature: /^[\s\x20-\x7e]+$/, label: 'plain text' },
};

export type FileType = keyof typeof FILE_TYPES;

/** What a file's first bytes say that it is, whatever its name. */
export function fileTypeOf(bytes: Buffer): FileType | undefined {
  const head = bytes.toString('latin1', 0, 256);
  return (Object.keys(FILE_TYPES) as FileType[]).find((type) => FILE_TYPES[type].signature.test(head));
}

/** As a message names it. */
export function describeFileType(type: FileType | undefined): string {
  return type ? FILE_TYPES[type].label : 'unknown data';
}
