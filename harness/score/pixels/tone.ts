// The slack at an edge would forgive thin strokes in nearly any colour. These tests compare the ink of a whole window.

import type { Tolerance } from '../types.js';
import { BLUE, CANDIDATE, LUMA, RED, SHARP } from './canvas.js';
import type { Moments } from './moments.js';

/** Smoothing changes how much ink a stroke has by up to this many times the edge tolerance. */
const INK_PER_EDGE = 3;
/** The share of its chroma that a thin stroke may lose, as it does in JPEG and WebP. */
const FADED_CHROMA = 0.45;

/** Whether the very same shapes have another contrast. Smoothing never does that: it changes the shapes' rims. */
export function isRepainted(
  moments: Moments,
  window: number,
  halfX: number,
  halfY: number,
  peak: number,
  colour: number,
): boolean {
  if ((halfX | halfY) & 1) return false;
  const { varianceA, varianceB, covariance, slope, meanA, meanB } = moments.measure(
    window,
    SHARP,
    CANDIDATE + SHARP,
    halfX,
    halfY,
  );
  // With a wide shift, a window may have lost its shapes altogether.
  if (slope < 0.1 || Math.abs(slope - 1) * peak <= 2 * colour || Math.abs(meanA - meanB) < 1) return false;
  const change = varianceA + varianceB - 2 * covariance;
  return (slope - 1) ** 2 * varianceA > 0.97 * change;
}

/** Whether shapes that line up have far more or less ink, as bold or faded text does, or another hue. */
export function hasOtherInk(
  moments: Moments,
  window: number,
  halfX: number,
  halfY: number,
  chromaDiffers: boolean,
  { colour, edge }: Tolerance,
): boolean {
  const { varianceA, varianceB, correlation, slope } = moments.measure(window, LUMA, CANDIDATE + LUMA, halfX, halfY);
  if (correlation < 0.9) return false;
  const weaker = Math.sqrt(Math.min(varianceA, varianceB));
  const stronger = Math.sqrt(Math.max(varianceA, varianceB));
  if (stronger > weaker * (1 + INK_PER_EDGE * edge) + colour) return true;
  if (!chromaDiffers) return false;

  for (let plane = BLUE; plane <= RED; plane++) {
    const expected = slope * moments.measure(window, LUMA, plane, 0, 0).slope;
    const found = moments.measure(window, LUMA, CANDIDATE + plane, halfX, halfY).slope;
    const excess = Math.abs(found - expected) - FADED_CHROMA * Math.abs(expected) - edge / 4;
    if (excess * Math.sqrt(varianceA) > colour / 4) return true;
  }
  return false;
}
