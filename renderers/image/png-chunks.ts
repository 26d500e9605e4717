export type Chunks = Map<string, Buffer>;

/** The first chunk of each type. */
export function chunksOf(png: Buffer): Chunks {
  const chunks: Chunks = new Map();
  for (let at = 8; at + 12 <= png.length; at += png.readUInt32BE(at) + 12) {
    const type = png.toString('latin1', at + 4, at + 8);
    if (!chunks.has(type)) chunks.set(type, png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
  }
  return chunks;
}
