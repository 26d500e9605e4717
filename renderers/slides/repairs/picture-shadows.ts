// LibreOffice 25.2 drops the blurred shadow of a picture that has no alpha channel. So the picture gets one.
import type { Sharp } from 'sharp';
import { attribute, child, descendants } from '../archive.js';
import { points } from '../pptx-geometry.js';
import { effectsOf } from '../pptx-paint.js';
import { lineageOf, relatedPart } from '../pptx-parts.js';
import type { DeckRepair } from './copy.js';
import { showEdited, sideFor } from './pictures.js';

export const keepPictureShadows: DeckRepair = async (part, parts, copy) => {
  let isChanged = false;
  for (const shape of [...descendants(part.root, 'pic'), ...descendants(part.root, 'sp')]) {
    const fill = child(shape, 'blipFill') ?? child(shape, 'spPr', 'blipFill');
    const blip = child(fill, 'blip');
    const source = relatedPart(part, attribute(blip, 'embed'));
    // A tile would change its size with its pixels.
    if (!blip || !source || child(fill, 'tile')) continue;
    const effects = effectsOf(lineageOf(shape, parts), parts);
    if (!effects.some((effect) => effect.localName === 'outerShdw' && points(effect, 'blurRad') > 0)) continue;
    const side = sideFor(blip, parts);
    const edit = (image: Sharp): Sharp =>
      image.resize(side, side, { fit: 'inside', withoutEnlargement: true }).ensureAlpha();
    if (await showEdited(copy, part, blip, { source, label: `alpha${side}`, edit })) isChanged = true;
  }
  return isChanged;
};
