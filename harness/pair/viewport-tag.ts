import type { Rendering } from '../../renderers/renderer.js';
import type { Settings } from '../plan/case.js';
import { shown } from '../system/files.js';
import { CandidateFault, type Pair } from './pair.js';

const WIDEST_PHONE = 480;

/**
 * A narrow desktop window ignores the viewport tag, so its picture cannot show that a phone would shrink the page.
 * With a `device`, the user has chosen what is emulated.
 */
export function checkViewportTag(pair: Pair, original: Rendering, candidate: Rendering, { render }: Settings): void {
  const width = pair.width ?? original.picture.width / original.picture.scale;
  const isWanted = original.viewportTag ?? pair.original.manifest?.viewportTag;
  const device = pair.candidate.drawnAs?.device ?? render.device;
  if (device || width > WIDEST_PHONE || !isWanted || candidate.viewportTag !== false) return;
  const path = shown(pair.candidate.source.location);
  throw new CandidateFault(
    'viewport-tag-missing',
    `${path} lacks its original's viewport tag, so a phone would lay it out for a desktop and shrink it. ` +
      'Add <meta name="viewport" content="width=device-width, initial-scale=1"> to its head.',
    { path },
  );
}
