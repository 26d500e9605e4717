import { FidelityError } from '../model/errors.js';
import type { Pixels } from '../model/pixels.js';
import { scorePictures as score } from '../score/index.js';
import type { Score, ScoreOptions } from '../score/types.js';

/** The score without any I/O. Pixels that do not fit their size are refused, since they would score as if they did. */
export function scorePictures(original: Pixels, candidate: Pixels, options: ScoreOptions = {}): Score {
  for (const [side, pixels] of Object.entries({ original, candidate })) {
    if (arePixels(pixels)) continue;
    throw new FidelityError(
      'usage',
      `scorePictures needs the ${side} as { width, height, channels, data }, with 3 or 4 channels and ` +
        'width × height × channels bytes. For files, use compare.',
      { side },
    );
  }
  const scale = options?.scale ?? 1;
  if (!(Number.isFinite(scale) && scale > 0))
    throw new FidelityError('usage', `scorePictures needs a "scale" above 0, not ${scale}.`);
  return score(original, candidate, options ?? {});
}

function arePixels(pixels?: Pixels): boolean {
  if (!pixels || !ArrayBuffer.isView(pixels.data)) return false;
  const { width, height, channels, data } = pixels;
  const hasSize = [width, height].every((length) => Number.isInteger(length) && length > 0);
  return hasSize && [3, 4].includes(channels) && data.byteLength === width * height * channels;
}
