// LibreOffice 7.4 shows only the PNG beside an SVG picture, which may be coarse or absent. PowerPoint shows the SVG.
import type { Sharp } from 'sharp';
import { attribute, descendants, removeElement } from '../archive.js';
import { relatedPart } from '../pptx-parts.js';
import type { DeckRepair } from './copy.js';
import { showEdited, sideFor } from './pictures.js';

export const rasteriseSvgs: DeckRepair = async (part, parts, copy) => {
  let isChanged = false;
  for (const blip of descendants(part.root, 'blip')) {
    const [link] = descendants(blip, 'svgBlip');
    const source = relatedPart(part, attribute(link ?? blip, 'embed'));
    if (!source || !(link || /\.svg$/i.test(source))) continue;
    const side = sideFor(blip, parts);
    const isDrawn = await showEdited(copy, part, blip, {
      source,
      label: String(side),
      edit: (svg) => drawn(svg, side),
    });
    // Of an SVG that cannot be read, the PNG beside it is shown.
    if (link && (isDrawn || attribute(blip, 'embed'))) removeElement(link);
    isChanged = true;
  }
  return isChanged;
};

/** An SVG that comes from a buffer has no base URL, so librsvg loads nothing that it refers to. */
async function drawn(svg: Sharp, side: number): Promise<Sharp> {
  const { format, width, height } = await svg.metadata();
  if (format !== 'svg') throw new Error('Only an SVG is exempt from the limit on pixels.');
  // Tiles take their size from the density.
  return svg.resize(side, side, { fit: 'inside' }).withDensity((96 * side) / Math.max(width, height));
}
