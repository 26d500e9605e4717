import type { Picture } from '../../renderers/renderer.js';
import type { Pixels } from '../model/pixels.js';
import { blaming } from './pair.js';

const KEPT_BYTES = 2 ** 25;

interface Decoded {
  pixels: Pixels;
  png?: Uint8Array;
  room?: Uint8Array;
}

/** What the last view left: its memory, and its original, which is often set against several candidates in a row. */
let kept: Decoded[] = [];

/** Lends both pictures' pixels to `use`. They are overwritten afterwards. Equal bytes are decoded once. */
export async function withPixels<T>(
  original: Picture,
  candidate: Picture,
  use: (original: Pixels, candidate: Pixels) => Promise<T>,
): Promise<T> {
  const [lastOriginal, lastCandidate] = kept;
  kept = [];
  const left = decode(original, lastOriginal);
  const isTwin = isSame(original.png, candidate.png);
  const right = isTwin ? left : blaming('candidate', () => decode(candidate, lastCandidate));
  // The original goes first, so that two damaged files are an error and not the candidate's failure.
  right.catch(() => {});
  const [first, second] = [await left, await right];
  const result = await use(first.pixels, second.pixels);
  if (first.room && second.room) kept = [first, isTwin ? lastCandidate : second];
  return result;
}

/** Whether two PNGs are the same, and too large to be blank. If one is our own screenshot, neither needs decoding. */
export function isSameContent({ png, width, height }: Picture, other: Picture): boolean {
  return isSame(png, other.png) && (png?.length ?? 0) > 1000 + (width * height) / 40;
}

async function decode(picture: Picture, last: Decoded | undefined): Promise<Decoded> {
  const { png, width, height } = picture;
  if (last && isSame(last.png, png)) return last;
  const bytes = 4 * width * height;
  if (!png || bytes > KEPT_BYTES) return { pixels: await picture.decode() };
  const room = last?.room && last.room.length >= bytes ? last.room : Buffer.allocUnsafe(bytes);
  return { pixels: await picture.decode(room), png, room };
}

function isSame(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return Boolean(a && b && Buffer.compare(a, b) === 0);
}
