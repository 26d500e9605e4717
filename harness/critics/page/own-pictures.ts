import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { CODE_FILE } from '../../../renderers/page/shown-pictures.js';
import { digestOf } from '../../system/digest.js';
import { isInside, isUrl } from '../../system/files.js';
import type { InspectedView, PageCase } from './page-case.js';

const FONT_SIGNATURES = ['wOFF', 'wOF2', 'OTTO', 'ttcf', '\0\x01\0\0'];

/**
 * Whether the run has already proved that these views of a page show no picture but those that `isOwn` accepts. That
 * spares most drafts two more loads in the browser, which take longer than their scores.
 */
export async function showsOnlyOwnPictures(
  pages: PageCase,
  views: InspectedView[],
  isOwn: (name: string, digest: string) => boolean,
): Promise<boolean> {
  const { convert, settings } = pages.subject;
  const { location } = views[0].pair.candidate.source;
  const { root, allowOrigins } = settings.render;
  // Of a server, a converter or the network, not all files are known.
  if (convert || isUrl(location) || !settings.confined || allowOrigins.length > 0) return false;
  if (!views.every(({ measurement }) => measurement.showsOnlyPictureFiles)) return false;
  const folder = root && isInside(root, location) ? root : dirname(location);
  const { files } = pages.context;
  for (const path of Object.keys(files)) {
    if (!files[path] || !isInside(folder, path) || CODE_FILE.test(path)) continue;
    const bytes = await readFile(path).catch(() => undefined);
    if (!bytes) return false;
    const isFont = FONT_SIGNATURES.includes(bytes.toString('latin1', 0, 4));
    if (!isFont && !isOwn(pages.nameOf(path), digestOf(bytes))) return false;
  }
  return true;
}
