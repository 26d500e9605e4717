import type { Pixels } from '../harness/model/pixels.js';
import { decodeQuickly } from './image/quick-png.js';
import type { Picture } from './renderer.js';

type Sharp = typeof import('sharp').default;

let loading: Promise<Sharp> | undefined;

/** sharp takes a while to load, and a cached run never needs it. */
export function loadSharp(): Promise<Sharp> {
  loading ??= import('sharp').then(({ default: sharp }) => {
    // The pool is the parallelism, and libvips' cache would hold on to pictures that are done with.
    sharp.cache(false);
    sharp.concurrency(1);
    return sharp;
  });
  return loading;
}

export function pictureOfPixels(pixels: Pixels, scale: number): Picture {
  return { width: pixels.width, height: pixels.height, scale, decode: async () => pixels };
}

/** For an opaque 8-bit sRGB PNG of our own making, such as a screenshot. Users' files go through `image/decode.ts`. */
export function pictureOfPng(png: Uint8Array, scale: number): Picture {
  const header = new DataView(png.buffer, png.byteOffset);
  const [width, height] = [header.getUint32(16), header.getUint32(20)];
  return {
    width,
    height,
    scale,
    png,
    async decode(room) {
      const quick = decodeQuickly(png, room);
      if (quick) return quick;
      const image = (await loadSharp())(png, { limitInputPixels: false });
      const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
      return { width, height, data, channels: info.channels as 3 | 4 };
    },
  };
}

export async function sharpOf({ data, width, height, channels }: Pixels): Promise<ReturnType<Sharp>> {
  return (await loadSharp())(data, { raw: { width, height, channels }, limitInputPixels: false });
}

/** Lossless, and quick rather than small. */
export async function encodePng(pixels: Pixels): Promise<Buffer> {
  return (await sharpOf(pixels)).removeAlpha().png({ compressionLevel: 1 }).toBuffer();
}
