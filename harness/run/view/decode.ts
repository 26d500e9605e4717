import type { Picture } from '../../../renderers/renderer.js';
import type { Pixels } from '../../score/types.js';
import { blaming } from '../pairing/pair.js';

const KEPT_PIXELS = 8_000_000;

/** One original is often set against several candidates in a row. */
let last: { png: Uint8Array; pixels: Pixels } | undefined;

const isSame = (a?: Uint8Array, b?: Uint8Array): boolean => Boolean(a && b && Buffer.compare(a, b) === 0);

/** Equal bytes are decoded once. The original goes first, so that two damaged files are an error and not a failure. */
export async function decodeBoth(original: Picture, candidate: Picture): Promise<[Pixels, Pixels]> {
  const { png } = original;
  const left = last && isSame(last.png, png) ? last.pixels : original.decode();
  last = undefined;
  const right = isSame(png, candidate.png) ? left : blaming('candidate', () => candidate.decode());
  Promise.resolve(right).catch(() => {});
  const pixels = await left;
  if (png && pixels.width * pixels.height <= KEPT_PIXELS) last = { png, pixels };
  return [pixels, await right];
}
