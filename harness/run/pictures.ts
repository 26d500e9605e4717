import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stateInName } from '../model/view-names.js';
import type { Case } from '../plan/case.js';
import { safeFileName } from '../system/files.js';
import type { MeasuredView, ViewOutcome } from './measure-view.js';

export const PICTURES = 'pictures';

/** Where a case's pictures go, from the report's folder. */
export function picturesOf({ suite, name }: Pick<Case, 'suite' | 'name'>): string {
  return `${PICTURES}/${safeFileName(suite)}/${safeFileName(name)}`;
}

/** Writes a view's pictures into the report's folder, and points its paths at them. */
export function savePictures(
  { pictures, found, ...rest }: MeasuredView,
  subject: Case,
  view: string,
  folder: string,
): ViewOutcome {
  const stem = (stateInName(view) ? view.split('+') : [view]).map(safeFileName).join('+');
  const placed = (name: string): string => `${picturesOf(subject)}/${stem}.${name}`;
  mkdirSync(join(folder, picturesOf(subject)), { recursive: true });
  for (const [name, bytes] of Object.entries(pictures)) writeFileSync(join(folder, placed(name)), bytes);
  const images = Object.fromEntries(
    Object.entries(found.images).flatMap(([role, name]) => (name ? [[role, placed(name)]] : [])),
  );
  const regions = found.regions.map((region) => (region.crop ? { ...region, crop: placed(region.crop) } : region));
  return { found: { ...found, images, regions }, ...rest };
}
