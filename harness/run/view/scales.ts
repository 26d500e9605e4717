import { sharpOf } from '../../../renderers/picture.js';
import type { Picture } from '../../../renderers/renderer.js';
import type { Pixels } from '../../score/types.js';

export interface Scaled {
  picture: Picture;
  /** A picture file, whose scale is only a guess unless its name gives it. */
  isFile: boolean;
  hasKnownScale: boolean;
}

export interface AtOneScale {
  original: Picture;
  candidate: Picture;
  warning?: string;
}

/** Brings two pictures of the same thing to the lower of their scales. Sizes that merely differ are left alone. */
export function atOneScale(first: Scaled, second: Scaled): AtOneScale {
  let original = withLikelyScale(first, second);
  let candidate = withLikelyScale(second, first);
  if (original.scale === candidate.scale && (first.isFile || second.isFile)) {
    const [down, up] = [exactMultiple(original, candidate), exactMultiple(candidate, original)];
    if (down) original = { ...original, scale: original.scale * down };
    if (up) candidate = { ...candidate, scale: candidate.scale * up };
  }
  if (Math.abs(original.scale / candidate.scale - 1) < 0.002) {
    return { original, candidate: { ...candidate, scale: original.scale } };
  }
  const scale = Math.min(original.scale, candidate.scale);
  const [finer, other] = original.scale > scale ? ['original', 'candidate'] : ['candidate', 'original'];
  const ratio = Number((Math.max(original.scale, candidate.scale) / scale).toFixed(2));
  return {
    original: reduced(original, scale),
    candidate: reduced(candidate, scale),
    warning: `The ${finer} is at ${ratio}× the ${other}'s scale, so it was scaled down to match. Finer detail was not compared.`,
  };
}

/** A file that does not give its scale has the other side's, unless its width says otherwise. */
function withLikelyScale({ picture, hasKnownScale }: Scaled, other: Scaled): Picture {
  if (hasKnownScale || !other.hasKnownScale) return picture;
  const width = other.picture.width / other.picture.scale;
  const misfit = (scale: number): number => Math.abs(Math.log(picture.width / scale / width));
  return misfit(other.picture.scale) <= misfit(picture.scale) ? { ...picture, scale: other.picture.scale } : picture;
}

function exactMultiple(larger: Picture, smaller: Picture): number | undefined {
  // A page whose height is not a whole px rounds differently at each scale.
  return [2, 3].find(
    (times) => larger.width === smaller.width * times && Math.abs(larger.height - smaller.height * times) < times,
  );
}

function reduced(picture: Picture, scale: number): Picture {
  if (picture.scale === scale) return picture;
  const factor = picture.scale / scale;
  const [width, height] = [picture.width, picture.height].map((length) => Math.max(1, Math.round(length / factor)));
  const decode = async (): Promise<Pixels> => {
    const pixels = await picture.decode();
    if (Number.isInteger(factor)) return averaged(pixels, factor, width, height);
    const data = await (await sharpOf(pixels)).resize(width, height, { fit: 'fill', kernel: 'cubic' }).raw().toBuffer();
    return { width, height, data, channels: pixels.channels };
  };
  return { width, height, scale, decode };
}

/** The plain mean of each square is what a rasteriser's coverage would have been; sharp's kernels blur or ring. */
function averaged(source: Pixels, factor: number, width: number, height: number): Pixels {
  const data = new Uint8Array(width * height * 3);
  for (let y = 0, out = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let [red, green, blue] = [0, 0, 0];
      for (let dy = 0; dy < factor; dy++) {
        const row = Math.min(y * factor + dy, source.height - 1) * source.width;
        for (let dx = 0; dx < factor; dx++) {
          const at = (row + Math.min(x * factor + dx, source.width - 1)) * source.channels;
          red += source.data[at];
          green += source.data[at + 1];
          blue += source.data[at + 2];
        }
      }
      data[out++] = red / factor ** 2 + 0.5;
      data[out++] = green / factor ** 2 + 0.5;
      data[out++] = blue / factor ** 2 + 0.5;
    }
  }
  return { width, height, data, channels: 3 };
}
