// A word on a photo cannot always be cut out of a plain picture. Unpaired, its move would count as spots in the photo.

import { shareInside } from '../../model/boxes.js';
import { colourDistance } from '../pixels/colours.js';
import type { Span } from '../segment/pieces.js';
import { type InkProfile, inkColour } from './ink-profile.js';
import { EXACT_PROFILE, type Matching, type PiecePair } from './pairs.js';

/** The strongest pixels of one word differ by up to this many levels on two parts of a photo. */
const SAME_INK = 12;

/** A pair for a known word of the candidate, if `wanted`, the ink on the original's photo, has its shape and colour. */
export function pairOnPhoto(
  { canvas, profiler, original, candidate }: Matching,
  span: Span,
  wanted: InkProfile,
): PiecePair | undefined {
  const place = wanted.box;
  const isOnPhoto = original.pictures.near(place).some((picture) => shareInside(place, picture) > 0.5);
  if (!isOnPhoto || !candidate.labelsOf(span).length || original.glyphsUnder(place).length) return undefined;
  const found = candidate.profile(span);
  const apart = colourDistance(inkColour(canvas, original.side, wanted), inkColour(canvas, candidate.side, found));
  if (apart > SAME_INK || profiler.distance(found, wanted) >= EXACT_PROFILE) return undefined;
  return {
    kind: 'word',
    original: place,
    candidate: span,
    weight: candidate.weightOf(span),
    offset: { x: span.x - place.x, y: span.y - place.y },
    scale: { width: 1, height: 1 },
    distance: 0,
    frame: -1,
  };
}
