import type { Box } from './geometry.js';

/** A `change` is all that a state does to one area. */
export type PieceKind = 'word' | 'icon' | 'rule' | 'panel' | 'picture' | 'ground' | 'change';

/** What a reader would call wrong, however small it is beside the rest. Gravest first. */
export const CRITICAL_KINDS = ['lost', 'wording', 'swapped', 'added', 'mark', 'changed', 'displaced'] as const;
export type CriticalKind = (typeof CRITICAL_KINDS)[number];

export interface CriticalDefect {
  kind: CriticalKind;
  hint: string;
  /** In px of the original. Of added content, in px of the candidate. */
  box: Box;
  /** Index of the region that reports it. That may be past those that a result lists. */
  region: number;
}

/** `differs` is a piece that has no sure counterpart, so that nothing more can be said of it. */
export const DEFECT_KINDS = [...CRITICAL_KINDS, 'differs', 'style', 'position', 'shift'] as const;
export type DefectKind = (typeof DEFECT_KINDS)[number];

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
