import { areaOf } from '../model/boxes.js';
import type { CriticalDefect, CriticalKind } from '../model/defects.js';
import type { RegionKind } from '../model/regions.js';
import type { ReportedRegion } from '../model/results.js';

const MOST_NAMED = 3;
/** A region that is more than this many times as large as a defect is mostly about something else. */
export const MAX_REGION_RATIO = 8;

export const REGION_KINDS: Record<CriticalKind, RegionKind> = {
  lost: 'missing',
  wording: 'changed',
  swapped: 'moved',
  added: 'added',
  mark: 'changed',
  changed: 'changed',
  displaced: 'moved',
};

/** Such as "[lost] a.btn is missing". */
export function criticalDefectText({ kind, hint }: Pick<CriticalDefect, 'kind' | 'hint'>): string {
  return `[${kind}] ${hint}`;
}

/** Such as "a; b; c; and 2 more". */
export function firstFew(texts: string[]): string {
  const more = texts.length > MOST_NAMED ? [`and ${texts.length - MOST_NAMED} more`] : [];
  return [...texts.slice(0, MOST_NAMED), ...more].join('; ');
}

/** The region that reports just this defect, with its cost and picture, or else one of the defect's own. */
export function regionOfCritical(
  { kind, hint, box, region }: CriticalDefect,
  listed: ReportedRegion[],
): ReportedRegion {
  const reported: ReportedRegion | undefined = listed[region];
  if (reported?.hint === hint && areaOf(reported) <= MAX_REGION_RATIO * areaOf(box)) return reported;
  const side = kind === 'added' ? { candidate: box } : kind === 'lost' ? { original: box } : undefined;
  return { ...box, kind: REGION_KINDS[kind], hint, cost: 0, boxes: side };
}
