import { crc32, deflateSync } from 'node:zlib';
import type { IndexedPixels, Pixels } from '../../score/types.js';

const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const [TRUE_COLOUR, INDEXED] = [2, 3];

/** Written here because sharp can only make a palette by quantising, which costs more than the score. */
export function quickPng(picture: IndexedPixels | (Pixels & { channels: 3 })): Buffer {
  const { width, height, data } = picture;
  const palette = 'palette' in picture ? [chunk('PLTE', picture.palette)] : [];
  const stride = palette.length > 0 ? width : width * 3;
  const rows = Buffer.allocUnsafe((stride + 1) * height);
  for (let y = 0; y < height; y++) {
    rows[y * (stride + 1)] = 0;
    rows.set(data.subarray(y * stride, (y + 1) * stride), y * (stride + 1) + 1);
  }
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, palette.length > 0 ? INDEXED : TRUE_COLOUR, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const packed = deflateSync(rows, { level: 1, chunkSize: 2 ** 18 });
  return Buffer.concat([
    SIGNATURE,
    chunk('IHDR', header),
    ...palette,
    chunk('IDAT', packed),
    chunk('IEND', Buffer.of()),
  ]);
}

function chunk(type: string, data: Uint8Array): Buffer {
  const bytes = Buffer.allocUnsafe(data.length + 12);
  bytes.writeUInt32BE(data.length, 0);
  bytes.write(type, 4, 'latin1');
  bytes.set(data, 8);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), data.length + 8);
  return bytes;
}
