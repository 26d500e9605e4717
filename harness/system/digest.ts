import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { errorCode } from '../model/errors.js';
import { canonical } from './text.js';

const CHUNK_BYTES = 8 * 2 ** 20;

/** SHA-256, as hex. */
export function digestOf(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex');
}

/** The same for equal data, whatever the order of its keys. */
export function digestOfData(data: unknown): string {
  return digestOf(canonical(data));
}

/** Null where there is no such file. */
export async function digestOfFile(path: string): Promise<string | null> {
  try {
    const file = await open(path);
    try {
      const hash = createHash('sha256');
      const chunk = Buffer.allocUnsafe(Math.min((await file.stat()).size + 1, CHUNK_BYTES));
      for (;;) {
        const { bytesRead } = await file.read(chunk);
        if (bytesRead === 0) return hash.digest('hex');
        hash.update(chunk.subarray(0, bytesRead));
      }
    } finally {
      await file.close();
    }
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(errorCode(error) ?? '')) return null;
    throw error;
  }
}
