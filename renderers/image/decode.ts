import { messageOf, SourceFault } from '../../harness/model/errors.js';
import type { Pixels } from '../../harness/model/pixels.js';
import { shown } from '../../harness/system/files.js';
import { checkPixelCount } from '../limits.js';
import { loadSharp, pictureOfPng } from '../picture.js';
import type { Picture } from '../renderer.js';
import { describeFileType, fileTypeOf, readSourceFile } from '../source-file.js';
import { densityOf, dpiOfPng } from './density.js';
import { type Chunks, chunksOf } from './png-chunks.js';
import { type ColourSpace, colourSpaceOf, inSrgb } from './png-colour.js';

export const PICTURE_FILE = /\.(png|jpe?g|jfif|webp|avif|tiff?|gif)$/i;

const PNG_END = Buffer.from('0000000049454e44ae426082', 'hex');

/** A user's picture, upright, in sRGB and over the backdrop. Only its header is looked at until `decode`. */
export async function readPicture(path: string, backdrop: string, scale = 1): Promise<Picture> {
  return pictureOfFile(await readSourceFile(path), path, backdrop, scale);
}

export async function pictureOfFile(bytes: Buffer, path: string, backdrop: string, scale: number): Promise<Picture> {
  const name = shown(path);
  const isPng = fileTypeOf(bytes) === 'png';
  if (isPng && bytes.length >= 24) checkPixelCount(name, bytes.readUInt32BE(16), bytes.readUInt32BE(20));
  if (isPng && bytes.lastIndexOf(PNG_END) < 0) throw damaged(name, 'the PNG has no end');
  const chunks = isPng ? chunksOf(bytes) : undefined;
  const space = chunks && colourSpaceOf(chunks, name);
  if (!chunks || space || !isPlainPng(bytes, chunks))
    return readAnyPicture(bytes, name, { backdrop, scale, chunks, space });

  const picture = pictureOfPng(bytes, scale);
  const density = densityOf(dpiOfPng(chunks), path, chunks);
  return { ...picture, density, decode: (room) => picture.decode(room).catch(rethrowAsDamaged(name)) };
}

async function readAnyPicture(
  bytes: Buffer,
  name: string,
  { backdrop, scale, chunks, space }: { backdrop: string; scale: number; chunks?: Chunks; space?: ColourSpace },
): Promise<Picture> {
  const type = fileTypeOf(bytes);
  if (type && !['png', 'jpeg', 'gif', 'webp'].includes(type)) {
    throw new SourceFault(
      'wrong-file-type',
      `${name} is not a picture: it is ${describeFileType(type)}. Give it the right extension, or export it again.`,
      { path: name, type },
    );
  }
  const image = (await loadSharp())(bytes, {
    limitInputPixels: false,
    failOn: 'warning',
    autoOrient: true,
    ignoreIcc: space !== undefined,
  });
  const header = await image.metadata().catch(rethrowAsDamaged(name));
  const { width, height } = header.autoOrient;
  checkPixelCount(name, width, height);

  const decode = async (): Promise<Pixels> => {
    const colour = image.clone();
    const isDeep = header.depth !== 'uchar';
    // Left alone, sharp takes 16-bit pictures with a profile to P3, not to sRGB.
    if (header.icc && isDeep && !space) colour.withIccProfile('srgb');
    // Linear light in 8 bits would lose the shadows.
    const keepsDepth = isDeep && space;
    const { data: raw, info } = await colour
      .toColourspace(keepsDepth ? 'rgb16' : 'srgb')
      .raw({ depth: keepsDepth ? 'ushort' : 'uchar' })
      .toBuffer({ resolveWithObject: true });
    const samples = keepsDepth ? new Uint16Array(raw.buffer, raw.byteOffset, raw.length / 2) : raw;
    const data = space ? inSrgb(samples, info.channels, space) : raw;
    if (info.channels === 4) flatten(data, backdrop);
    return { width, height, data, channels: info.channels as 3 | 4 };
  };
  return {
    width,
    height,
    scale,
    density: densityOf(chunks ? dpiOfPng(chunks) : header.density, name, chunks),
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
function isPlainPng(png: Buffer, chunks: Chunks): boolean {
  return png[24] === 8 && png[25] === 2 && !['iCCP', 'eXIf', 'tRNS', 'cICP', 'acTL'].some((type) => chunks.has(type));
}

function damaged(name: string, cause: string): SourceFault {
  return new SourceFault('file-damaged', `${name} is truncated or damaged (${cause}). Export or copy it again.`, {
    path: name,
  });
}

function rethrowAsDamaged(name: string): (error: unknown) => never {
  return (error) => {
    throw damaged(name, messageOf(error).split('\n')[0].trim());
  };
}
