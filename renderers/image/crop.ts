import { SourceFault } from '../../harness/model/errors.js';
import type { Pixels } from '../../harness/model/pixels.js';
import { shown } from '../../harness/system/files.js';
import type { Crop, Picture, Source } from '../renderer.js';

export function cropFor(crop: Crop | undefined, { kind, side }: Source): Crop | undefined {
  return kind === 'image' && [side, 'both'].includes(crop?.side ?? 'original') ? crop : undefined;
}

export function cropped(picture: Picture, source: Source, crop: Crop | undefined): Picture {
  const { top = 0, right = 0, bottom = 0, left = 0 } = cropFor(crop, source) ?? {};
  if (top + right + bottom + left === 0) return picture;
  const [width, height] = [picture.width - left - right, picture.height - top - bottom];
  if (width < 1 || height < 1) {
    const path = shown(source.location);
    const message = `"crop" leaves nothing of ${path}, which is ${picture.width} × ${picture.height} pixels. Cut off less.`;
    throw new SourceFault('crop-too-large', message, { path, width: picture.width, height: picture.height });
  }
  const decode = async (): Promise<Pixels> => {
    const { data: all, channels } = await picture.decode();
    const data = new Uint8Array(width * height * channels);
    for (let y = 0; y < height; y++) {
      const start = ((top + y) * picture.width + left) * channels;
      data.set(all.subarray(start, start + width * channels), y * width * channels);
    }
    return { width, height, data, channels };
  };
  return { ...picture, width, height, png: undefined, decode };
}
