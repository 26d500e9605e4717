import { areaOf, union } from '../model/boxes.js';
import { CRITICAL_KINDS, type Defect, type DefectKind, type Defects } from '../model/defects.js';
import type { Box } from '../model/geometry.js';
import { sharedArea } from '../model/places.js';
import type { RegionKind } from '../model/regions.js';
import type { Measurement, ReportedRegion } from '../model/results.js';
import { MAX_REGION_RATIO, REGION_KINDS, regionOfCritical } from './critical-defects.js';
import { isMadeOf, placesOf, UNMATCHED_KINDS } from './known-defects.js';
import type { Regression } from './regression.js';

const MOST_LISTED = 20;

const KINDS: Record<DefectKind, { regions: RegionKind[]; says: string }> = {
  lost: { regions: [REGION_KINDS.lost], says: 'is missing' },
  wording: { regions: [REGION_KINDS.wording], says: 'says something else' },
  swapped: { regions: [REGION_KINDS.swapped], says: 'has changed places with another' },
  added: { regions: [REGION_KINDS.added], says: 'is not in the original' },
  mark: { regions: [REGION_KINDS.mark], says: 'has lost or gained a mark' },
  changed: { regions: [REGION_KINDS.changed, 'recoloured', 'resized'], says: 'has changed' },
  displaced: { regions: [REGION_KINDS.displaced], says: 'is far from its place' },
  differs: { regions: ['changed'], says: 'differs' },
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
  change: 'What the state changes',
};

type View = Pick<Measurement, 'regions' | 'criticalDefects'>;

/** A regression's defects as regions, with the hints of those that the view reports. */
export function regionsOfDefects({ defects, before }: Regression, view: View): ReportedRegion[] {
  const regions = new Map<string, ReportedRegion>();
  const unnamed: ReportedRegion[] = [];
  for (const defect of defects) {
    // A shift is the effect of another defect, where there is one.
    if (regions.size === MOST_LISTED || (defect.kind === 'shift' && defects[0].kind !== 'shift')) break;
    const isCritical = CRITICAL_KINDS.some((kind) => kind === defect.kind);
    // The fill of a lost box is no defect of its own, and nor is the place of a displaced one.
    const isPartOf = (region: ReportedRegion): boolean => sharedArea(region, defect) >= 0.8 * areaOf(defect);
    if (!isCritical && [...regions.values()].some(isPartOf)) continue;
    const named = criticalFor(defect, view) ?? reportedFor(defect, view.regions, before.defects ?? {});
    const region = named ?? regionOf(defect);
    if (named || isCritical) regions.set(`${region.x} ${region.y} ${region.hint}`, region);
    else unnamed.push(region);
  }
  // What has no region of its own is mostly the effect of one that has, such as text that a wider gap pushed down.
  return regions.size > 0 ? [...regions.values()] : unnamed.slice(0, MOST_LISTED);
}

function criticalFor(defect: Defect, { criticalDefects = [], regions }: View): ReportedRegion | undefined {
  const found = criticalDefects.find(({ kind, box }) => kind === defect.kind && isAbout(box, defect));
  return found && regionOfCritical({ ...found, box: union(found.box, defect) }, regions);
}

function reportedFor(defect: Defect, reported: ReportedRegion[], before: Defects): ReportedRegion | undefined {
  const { regions: kinds } = KINDS[defect.kind];
  const isOfKind = ({ kind }: ReportedRegion): boolean =>
    kinds.includes(kind) || (kind !== 'missing' && kind !== 'added' && !['lost', 'added'].includes(defect.kind));
  return reported
    .filter((region) => isOfKind(region) && isAbout(region, defect) && !wasThere(region, before))
    .sort((a, b) => Number(kinds.includes(b.kind)) - Number(kinds.includes(a.kind)) || areaOf(a) - areaOf(b))[0];
}

/** A box that is mostly older defects would point the reader at the wrong thing. */
function isAbout(box: Box, defect: Defect): boolean {
  const [area, own] = [areaOf(box), areaOf(defect)];
  return area <= MAX_REGION_RATIO * own && sharedArea(box, defect) >= 0.5 * Math.min(area, own);
}

/** A new area may have been joined with an old defect beside it, whose region then lies in it too. */
function wasThere(region: ReportedRegion, before: Defects): boolean {
  if (region.kind === 'missing' || region.kind === 'added') return false;
  const kinds: DefectKind[] = region.kind === 'moved' ? ['position', 'displaced'] : ['style', 'mark', 'changed'];
  return isMadeOf(region.boxes?.original ?? region, placesOf(before, [...kinds, ...UNMATCHED_KINDS]));
}

function regionOf({ kind, piece, ...box }: Defect): ReportedRegion {
  const { regions, says } = KINDS[kind];
  return { ...box, kind: regions[0], hint: `${PIECES[piece]} at x ${box.x}, y ${box.y} ${says}`, cost: 0 };
}
