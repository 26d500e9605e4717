import { SourceFault } from '../harness/model/errors.js';

/** Room for a page of 1,400 × 30,000 px at 2×. */
export const MAX_PIXELS = 180_000_000;
export const MAX_FILE_BYTES = 2 ** 30;
export const MAX_VIEWS = 10_000;

/** Refuses a picture before any memory is spent on it. */
export function checkPixelCount(name: string, width: number, height: number): void {
  if (width * height <= MAX_PIXELS) return;
  throw new SourceFault(
    'limit-exceeded',
    `${name} is ${width} × ${height} pixels, past the limit of ${MAX_PIXELS / 1e6} megapixels. Crop it, or lower its scale.`,
    { path: name, width, height, limit: MAX_PIXELS },
  );
}
