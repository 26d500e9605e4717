import { resolve } from 'node:path';
import { readPicture } from '../../renderers/image/decode.js';
import { newDefects } from '../judge/regression.js';
import type { Defect } from '../model/defects.js';
import type { Box } from '../model/geometry.js';
import type { Pixels } from '../model/pixels.js';
import type { Report, Result } from '../model/results.js';
import { scorePictures } from '../score/index.js';

/** How far from its place in the original a draft may have had a piece, in px. */
const REACH = 800;

/** For each view, the content that an attempt lost and the wording that it made wrong, gravest first. */
export async function lossesOf(before: Report, after: Report): Promise<Map<string, Defect[]>> {
  const earlier = new Map(before.results.map((result) => [result.id, result]));
  const losses = new Map<string, Defect[]>();
  for (const is of after.results) {
    const was = earlier.get(is.id);
    if (!was?.defects || !is.defects) continue;
    const suspects = newDefects(was.defects, is.defects).filter(({ kind }) => kind === 'lost' || kind === 'wording');
    if (suspects.length === 0) continue;
    const [then, now] = [await pixelsOf(before, was, 'candidate'), await pixelsOf(after, is, 'candidate')];
    const stretch = was.sizes ? was.sizes.candidate.height / was.sizes.original.height : 1;
    losses.set(is.id, confirmed(suspects, removedPieces(then, now, is.scale), stretch));
  }
  return losses;
}

/**
 * Where a draft is far from its original, a match can come and go although the piece is still there. The candidates
 * before and after one attempt are much more alike, so matching those two shows what really went.
 */
export function removedPieces(before: Pixels, after: Pixels, scale?: number): Box[] {
  const { matches } = scorePictures(before, after, { scale });
  return matches.flatMap(({ original, cost }) => (original && cost.lost + cost.wording > 0 ? original : []));
}

/** The defects near which something went. `stretch` is the earlier candidate's height over the original's. */
export function confirmed(defects: Defect[], removed: Box[], stretch: number): Defect[] {
  const isNear = (box: Box, y: number): boolean => y >= box.y - REACH && y <= box.y + box.height + REACH;
  return defects.filter(({ y }) => removed.some((box) => isNear(box, y) || isNear(box, y * stretch)));
}

export async function pixelsOf(
  { folder }: Report,
  { images }: Result,
  side: 'original' | 'candidate',
): Promise<Pixels> {
  return (await readPicture(resolve(folder, images[side] as string), '#ffffff')).decode();
}
