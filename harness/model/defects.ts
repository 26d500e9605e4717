import type { Box } from './geometry.js';
import type { PieceKind, ScoreParts } from './matches.js';

/** `unsure` is no defect: it marks content that may or may not be there, which therefore cannot be lost. */
export type DefectKind = keyof ScoreParts | 'unsure';

export const DEFECT_KINDS = ['lost', 'wording', 'unsure', 'added', 'style', 'position', 'shift'] as const;

/**
 * Where a view is wrong, in the original's px. All other content of the original is right.
 * Each kind lists its places as text, such as "word 20,96 64x18; panel 0,0 390x200", so that a view fits on one line.
 */
export type Defects = Partial<Record<DefectKind, string>>;

export interface Place extends Box {
  piece: PieceKind;
}

export interface Defect extends Place {
  kind: DefectKind;
}

const PLACE = String.raw`([a-z]+) (-?\d+),(-?\d+) (\d+)x(\d+)`;
export const PLACES_PATTERN = new RegExp(`^${PLACE}(; ${PLACE})*$`);

export function formatPlaces(places: Place[]): string {
  return places.map(({ piece, x, y, width, height }) => `${piece} ${x},${y} ${width}x${height}`).join('; ');
}

export function parsePlaces(text = ''): Place[] {
  return [...text.matchAll(new RegExp(PLACE, 'g'))].map(([, piece, ...figures]) => {
    const [x, y, width, height] = figures.map(Number);
    return { piece: piece as PieceKind, x, y, width, height };
  });
}
