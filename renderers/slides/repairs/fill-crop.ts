// LibreOffice ignores the crop of a picture that fills a shape, a cell or a background, and often the rectangle that it
// is stretched to. So it gets just the part that shows.
import type { Sharp } from 'sharp';
import type { Box } from '../../../harness/model/geometry.js';
import { attribute, child, children, descendants, removeElement } from '../archive.js';
import { relatedPart } from '../pptx-parts.js';
import type { DeckRepair } from './copy.js';
import { showEdited, shownRegion, sideFor } from './pictures.js';

/** A picture that fills less than a tenth of a side is left, since its margins would take too much memory. */
const MAX_REGION = 10;

export const cropPictureFills: DeckRepair = async (part, parts, copy) => {
  let isChanged = false;
  for (const fill of descendants(part.root, 'blipFill')) {
    const [blip, stretch, region] = [child(fill, 'blip'), child(fill, 'stretch'), shownRegion(fill)];
    const source = relatedPart(part, attribute(blip, 'embed'));
    const numbers = Object.values(region).join('_');
    if (!blip || !source || !stretch || fill.parentNode?.localName === 'pic') continue;
    if (numbers === '0_0_1_1' || Math.max(region.width, region.height) > MAX_REGION) continue;
    const side = sideFor(blip, parts);
    const edit = (image: Sharp): Promise<Sharp> => cropped(image, region, side);
    if (!(await showEdited(copy, part, blip, { source, label: `${side}_${numbers}`, edit }))) continue;
    for (const rectangle of [...children(fill, 'srcRect'), ...children(stretch)]) removeElement(rectangle);
    isChanged = true;
  }
  return isChanged;
};

async function cropped(image: Sharp, region: Box, side: number): Promise<Sharp> {
  const whole = await image.metadata();
  // A small picture is enlarged, so that the crop can fall between its pixels.
  const longer = Math.max(whole.width, whole.height);
  const scale = Math.min(side, Math.max(longer, 1024)) / longer;
  const along = (length: number, start: number, share: number): Record<string, number> => {
    const size = Math.ceil(length * scale);
    const [from, to] = [start, start + share].map((edge) => Math.round(edge * size));
    const [first, last] = [Math.max(0, from), Math.min(size, to)];
    return { size, first, count: last - first, before: first - from, after: to - last };
  };
  const [x, y] = [along(whole.width, region.x, region.width), along(whole.height, region.y, region.height)];
  return image
    .resize(x.size, y.size, { fit: 'fill' })
    .extract({ left: x.first, top: y.first, width: x.count, height: y.count })
    .extend({ left: x.before, right: x.after, top: y.before, bottom: y.after, background: '#0000' });
}
