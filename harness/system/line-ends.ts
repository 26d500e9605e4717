import { open } from 'node:fs/promises';
import { digestOf, digestOfFile } from './digest.js';

/** As much as git looks at to tell text from binary data. */
const SNIFFED_BYTES = 8000;
const MAX_TEXT_BYTES = 256 * 2 ** 20;

export type LineEndDigests = [lf: string, asItIs: string, crlf: string];

/**
 * The digests that a file has in any checkout, since git on Windows rewrites the line ends of text.
 * The first is the same everywhere. Null where there is no such file.
 */
export async function digestsByLineEnd(path: string): Promise<LineEndDigests | null> {
  const ofText = await digestsOfText(path);
  if (ofText) return ofText;
  const digest = await digestOfFile(path);
  return digest ? [digest, digest, digest] : null;
}

/** Undefined for anything but a text file. */
export async function digestsOfText(path: string): Promise<LineEndDigests | undefined> {
  const bytes = await readIfText(path);
  return bytes && [digestWith('\n', bytes), digestOf(bytes), digestWith('\r\n', bytes)];
}

/** The first of `digestsOfText`. */
export async function digestOfText(path: string): Promise<string | undefined> {
  const bytes = await readIfText(path);
  return bytes && digestWith('\n', bytes);
}

function digestWith(end: '\n' | '\r\n', bytes: Buffer): string {
  if (end === '\n' && !bytes.includes('\r')) return digestOf(bytes);
  // Latin-1 keeps every byte, whatever the real encoding.
  return digestOf(Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, end), 'latin1'));
}

/** Of a binary file, only the start is read. */
async function readIfText(path: string): Promise<Buffer | undefined> {
  const file = await open(path).catch(() => undefined);
  try {
    const stats = await file?.stat();
    if (!file || !stats?.isFile() || stats.size > MAX_TEXT_BYTES) return undefined;
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(SNIFFED_BYTES), position: 0 });
    if (buffer.subarray(0, bytesRead).includes(0)) return undefined;
    const bytes = await file.readFile();
    return bytes.includes(0) ? undefined : bytes;
  } finally {
    await file?.close();
  }
}
