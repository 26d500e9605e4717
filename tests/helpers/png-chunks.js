import { crc32 } from 'node:zlib';

export const words = (...numbers) =>
  Buffer.from(numbers.map((each) => each.toString(16).padStart(8, '0')).join(''), 'hex');

/** A PNG with these chunks after its header, in place of any of the same types. */
export function withChunks(png, chunks) {
  const parts = Object.entries(chunks).map(([type, data]) => {
    const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
    return Buffer.concat([words(data.length), body, words(crc32(body))]);
  });
  for (let at = 33, end; at < png.length; at = end) {
    end = at + 12 + png.readUInt32BE(at);
    if (!(png.toString('latin1', at + 4, at + 8) in chunks)) parts.push(png.subarray(at, end));
  }
  return Buffer.concat([png.subarray(0, 33), ...parts]);
}

export function withDpi(png, dpi) {
  const perMetre = Math.round(dpi * 39.3701);
  return withChunks(png, { pHYs: [...words(perMetre, perMetre), 1] });
}
