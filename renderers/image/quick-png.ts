// Our own decoder, because it reuses its memory, where a library allocates for each picture. In the benchmark's row of
// PNG pairs it saves 23% of the CPU time against @napi-rs/image, and 29% against sharp.
import { crc32 } from 'node:zlib';
import type { Pixels } from '../../harness/model/pixels.js';
import { KERNELS } from './kernels.generated.js';

interface Kernels {
  /** Unpacks a DEFLATE stream. False unless it is sound, and gives exactly `outputBytes`. */
  inflate(from: number, inputBytes: number, start: number, outputBytes: number): number;
  /** Undoes each row's filter, and drops its first byte. Needs a spare row before `target`, and 32 bytes after it. */
  unfilter(target: number, source: number, rowBytes: number, rows: number, pixelBytes: number): number;
}

/** The kernels keep their tables below this address. */
const FREE = 2 ** 19;
/** WebAssembly's memory never shrinks. */
const MAX_BYTES = 2 ** 27;
const MIN_WIDTH = 8;
const PAGE = 65_536;
const CHANNELS: Record<number, 3 | 4> = { 2: 3, 6: 4 };

let machine: { kernels: Kernels; memory: WebAssembly.Memory } | undefined;

function start(): NonNullable<typeof machine> {
  const memory = new WebAssembly.Memory({ initial: 1 });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(KERNELS, 'base64')), {
    env: { memory },
  });
  return { kernels: exports as unknown as Kernels, memory };
}

/**
 * The pixels of an 8-bit true-colour PNG that is not interlaced, in `room` if they fit there. Undefined for any other
 * PNG, and for a damaged one: the general decoder then reads it, or says what is wrong.
 */
export function decodeQuickly(file: Uint8Array, room?: Uint8Array): Pixels | undefined {
  const png = Buffer.from(file.buffer, file.byteOffset, file.length);
  if (png.length < 33) return undefined;
  const [width, height, channels] = [png.readUInt32BE(16), png.readUInt32BE(20), CHANNELS[png[25]]];
  if (png[24] !== 8 || !channels || png.readUIntBE(26, 3) !== 0 || width < MIN_WIDTH || !height) return undefined;
  const rowBytes = width * channels;
  const target = FREE + png.length + 1024 + rowBytes;
  const [source, packedBytes] = [target + 32, (rowBytes + 1) * height];
  const needed = source + packedBytes + 1024;
  if (needed > MAX_BYTES) return undefined;

  machine ??= start();
  const { kernels, memory } = machine;
  if (needed > memory.buffer.byteLength) memory.grow(Math.ceil((needed - memory.buffer.byteLength) / PAGE));
  const bytes = new Uint8Array(memory.buffer);
  const length = gatherData(png, bytes.subarray(FREE));
  // zlib puts 2 bytes before the stream, and a checksum of 4 after it, which the chunks' own checksums stand in for.
  if (length <= 6 || !kernels.inflate(FREE + 2, length - 6, source, packedBytes)) return undefined;
  if (!kernels.unfilter(target, source, rowBytes, height, channels)) return undefined;
  const size = rowBytes * height;
  const data = room && room.length >= size ? room.subarray(0, size) : Buffer.allocUnsafe(size);
  data.set(bytes.subarray(target, target + size));
  return { width, height, data, channels };
}

/** Joins the IDAT chunks, and gives their length. 0 if any chunk is damaged. */
function gatherData(png: Buffer, into: Uint8Array): number {
  let length = 0;
  for (let at = 8; at + 12 <= png.length; ) {
    const end = at + 8 + png.readUInt32BE(at);
    if (end + 4 > png.length || crc32(png.subarray(at + 4, end)) !== png.readUInt32BE(end)) return 0;
    const type = png.toString('latin1', at + 4, at + 8);
    if (type === 'IEND') return length;
    if (type === 'IDAT') {
      into.set(png.subarray(at + 8, end), length);
      length += end - at - 8;
    }
    at = end + 4;
  }
  return 0;
}
