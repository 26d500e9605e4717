import type { Pixels } from '../../harness/score/types.js';
import { messageOf, SourceFault } from '../../harness/support/errors.js';
import { shown } from '../../harness/support/files.js';
import { checkPixelCount } from '../limits.js';
import { loadSharp, pictureOfPng } from '../picture.js';
import type { Picture } from '../renderer.js';
import { contentKind, readSourceFile } from '../source-file.js';

export const PICTURE_FILE = /\.(png|jpe?g|jfif|webp|avif|tiff?|gif)$/i;

const PNG_END = Buffer.from('0000000049454e44ae426082', 'hex');

/** A user's picture, upright, in sRGB and over the backdrop. Only its header is looked at until `decode`. */
export async function readPicture(path: string, backdrop: string, scale = 1): Promise<Picture> {
  return pictureOfFile(await readSourceFile(path), path, backdrop, scale);
}

export async function pictureOfFile(bytes: Buffer, path: string, backdrop: string, scale: number): Promise<Picture> {
  const name = shown(path);
  const isPng = contentKind(bytes) === 'a PNG picture';
  if (isPng && bytes.length >= 24) checkPixelCount(name, bytes.readUInt32BE(16), bytes.readUInt32BE(20));
  if (isPng && bytes.lastIndexOf(PNG_END) < 0) throw damaged(name, 'the PNG has no end');
  if (!isPng || !isPlainPng(bytes)) return readAnyPicture(bytes, name, backdrop, scale);

  const picture = pictureOfPng(bytes, scale);
  return { ...picture, decode: (room) => picture.decode(room).catch(rethrowAsDamaged(name)) };
}

async function readAnyPicture(bytes: Buffer, name: string, backdrop: string, scale: number): Promise<Picture> {
  const kind = contentKind(bytes);
  if (kind && !kind.endsWith('picture')) {
    throw new SourceFault(`${name} is not a picture: it is ${kind}. Give it the right extension, or export it again.`);
  }
  const image = (await loadSharp())(bytes, { limitInputPixels: false, failOn: 'warning', autoOrient: true });
  const header = await image.metadata().catch(rethrowAsDamaged(name));
  const { width, height } = header.autoOrient;
  checkPixelCount(name, width, height);

  const decode = async (): Promise<Pixels> => {
    const colour = image.clone();
    // Left alone, sharp takes 16-bit pictures with a profile to P3, not to sRGB.
    if (header.icc && header.depth !== 'uchar') colour.withIccProfile('srgb');
    const { data, info } = await colour
      .toColourspace('srgb')
      .raw({ depth: 'uchar' })
      .toBuffer({ resolveWithObject: true });
    if (info.channels === 4) flatten(data, backdrop);
    return { width, height, data, channels: info.channels as 3 | 4 };
  };
  return {
    width,
    height,
    scale,
    isCmyk: header.space === 'cmyk',
    decode: () => decode().catch(rethrowAsDamaged(name)),
  };
}

/** Done here, after the profile: sharp's own `flatten` would read the backdrop in the picture's colour space. */
function flatten(rgba: Uint8Array, backdrop: string): void {
  const under = Buffer.from(backdrop.slice(1), 'hex');
  for (let at = 0; at < rgba.length; at += 4) {
    const alpha = rgba[at + 3];
    if (alpha === 255) continue;
    for (let c = 0; c < 3; c++) rgba[at + c] = (rgba[at + c] * alpha + under[c] * (255 - alpha) + 127) / 255;
    rgba[at + 3] = 255;
  }
}

/** 8-bit RGB with no chunk that changes how it looks, so that its bytes can go into a report as they are. */
function isPlainPng(png: Buffer): boolean {
  if (png[24] !== 8 || png[25] !== 2) return false;
  for (let at = 8; at + 12 <= png.length; at += png.readUInt32BE(at) + 12) {
    if (['iCCP', 'eXIf', 'tRNS', 'cICP', 'acTL'].includes(png.toString('latin1', at + 4, at + 8))) return false;
  }
  return true;
}

function damaged(name: string, cause: string): SourceFault {
  return new SourceFault(`${name} is truncated or damaged (${cause}). Export or copy it again.`);
}

function rethrowAsDamaged(name: string): (error: unknown) => never {
  return (error) => {
    throw damaged(name, messageOf(error).split('\n')[0].trim());
  };
}
