import { inflateRawSync } from 'node:zlib';
import { decompress } from 'fzstd';
import { errorCode } from '../../harness/model/errors.js';

const ZSTD_MAGIC = 0xfd2fb528;
const ZSTD_BLOCK_BYTES = 128 * 1024;

export class TooLarge extends Error {}

/** One chunk of a .fig, deflate or zstd. Throws `TooLarge` rather than produce more than `limit` bytes. */
export function unpack(chunk: Buffer, limit: number): Uint8Array {
  if (chunk.length > 4 && chunk.readUInt32LE(0) === ZSTD_MAGIC) {
    const { size, end } = measureZstd(chunk);
    if (size > limit) throw new TooLarge();
    // Given a buffer, fzstd allocates nothing that the header asks for.
    return decompress(chunk.subarray(0, end), new Uint8Array(size));
  }
  try {
    return inflateRawSync(chunk, { maxOutputLength: limit });
  } catch (error) {
    throw errorCode(error) === 'ERR_BUFFER_TOO_LARGE' ? new TooLarge() : error;
  }
}

/** The most that the first frame can unpack to, and where it ends, from its headers alone (RFC 8878, section 3.1.1). */
function measureZstd(frame: Buffer): { size: number; end: number } {
  const flags = frame[4];
  const isSingleSegment = (flags & 0x20) !== 0;
  const sizeBytes = [isSingleSegment ? 1 : 0, 2, 4, 8][flags >> 6];
  let at = (isSingleSegment ? 5 : 6) + [0, 1, 2, 4][flags & 3];
  const declared = sizeBytes && frame.readUIntLE(at, Math.min(sizeBytes, 6)) + (sizeBytes === 2 ? 256 : 0);
  at += sizeBytes;

  let most = 0;
  for (let isLast = false; !isLast; ) {
    if (at + 3 > frame.length) throw new Error('its zstd data ends early');
    const header = frame.readUIntLE(at, 3);
    const [kind, length] = [['raw', 'repeated', 'compressed'][(header >> 1) & 3], header >> 3];
    isLast = (header & 1) === 1;
    most += kind === 'compressed' ? ZSTD_BLOCK_BYTES : length;
    at += 3 + (kind === 'repeated' ? 1 : length);
  }
  return { size: declared || most, end: at + (flags & 4 ? 4 : 0) };
}
