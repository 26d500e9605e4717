import { areaOf } from '../model/boxes.js';
import type { Defect, DefectKind } from '../model/defects.js';
import { sharedArea } from '../model/places.js';
import type { RegionKind } from '../model/regions.js';
import type { ReportedRegion } from '../model/results.js';

const MOST_LISTED = 20;

const KINDS: Record<Exclude<DefectKind, 'unsure'>, { regions: RegionKind[]; says: string }> = {
  lost: { regions: ['missing'], says: 'is missing' },
  wording: { regions: ['changed'], says: 'says something else' },
  added: { regions: ['added'], says: 'is not in the original' },
  style: { regions: ['changed', 'recoloured', 'resized'], says: 'looks different' },
  position: { regions: ['moved'], says: 'is out of place' },
  shift: { regions: ['moved'], says: 'has shifted' },
};
const PIECES = {
  word: 'Text',
  icon: 'An icon',
  rule: 'A line',
  panel: 'A box',
  picture: 'A picture',
  ground: 'The background',
};

/** A regression's defects as regions, with the hints of those that the view reports. */
export function regionsOfDefects(defects: Defect[], reported: ReportedRegion[]): ReportedRegion[] {
  const regions = new Set<ReportedRegion>();
  for (const defect of defects) {
    // A shift is the effect of another defect, where there is one.
    if (regions.size === MOST_LISTED || (defect.kind === 'shift' && defects[0].kind !== 'shift')) break;
    // The fill of a lost box is no defect of its own.
    const isPartOf = (region: ReportedRegion): boolean => sharedArea(region, defect) >= 0.8 * areaOf(defect);
    if (defect.kind === 'style' && [...regions].some(isPartOf)) continue;
    regions.add(reportedFor(defect, reported) ?? regionOf(defect));
  }
  return [...regions];
}

/** A region that is mostly older defects would point the reader at the wrong thing. */
function reportedFor(defect: Defect, reported: ReportedRegion[]): ReportedRegion | undefined {
  const { regions: kinds } = KINDS[defect.kind as keyof typeof KINDS];
  const isOfKind = ({ kind }: ReportedRegion): boolean =>
    kinds.includes(kind) || (kind !== 'missing' && kind !== 'added' && !['lost', 'added'].includes(defect.kind));
  return reported
    .filter((region) => isOfKind(region) && areaOf(region) <= 8 * areaOf(defect))
    .filter((region) => sharedArea(region, defect) >= 0.5 * Math.min(areaOf(region), areaOf(defect)))
    .sort((a, b) => Number(kinds.includes(b.kind)) - Number(kinds.includes(a.kind)) || areaOf(a) - areaOf(b))[0];
}

function regionOf({ kind, piece, ...box }: Defect): ReportedRegion {
  const { regions, says } = KINDS[kind as keyof typeof KINDS];
  return { ...box, kind: regions[0], hint: `${PIECES[piece]} at x ${box.x}, y ${box.y} ${says}`, cost: 0 };
}
