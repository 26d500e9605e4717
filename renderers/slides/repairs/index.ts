// Where the file says what PowerPoint shows and LibreOffice would draw something else, it gets a repaired copy.
import { type Part, partsRelatedTo, type SlideParts } from '../pptx-parts.js';
import { applyAutofit } from './autofit.js';
import { stateCellBorders } from './cell-borders.js';
import { keepConnectorRoutes } from './connectors.js';
import type { DeckCopy, DeckRepair } from './copy.js';
import { drawEquations } from './equations.js';
import { cropPictureFills } from './fill-crop.js';
import { hideMasterGraphics } from './hidden-graphics.js';
import { wrapLinks } from './links.js';
import { matchPartNames } from './part-names.js';
import { keepPictureShadows } from './picture-shadows.js';
import { closeScriptGaps } from './script-gaps.js';
import { rasteriseSvgs } from './svg.js';
import { wrapVerticalCells } from './vertical-cells.js';

/** Equations come first, since they choose the shapes and runs that the others see. */
const REPAIRS: DeckRepair[] = [
  drawEquations,
  applyAutofit,
  wrapLinks,
  wrapVerticalCells,
  closeScriptGaps,
  stateCellBorders,
  rasteriseSvgs,
  cropPictureFills,
  keepPictureShadows,
  keepConnectorRoutes,
  hideMasterGraphics,
];

export async function repairDeck(
  copy: DeckCopy,
  slides: string[],
  partsOf: (name: string) => SlideParts,
): Promise<void> {
  matchPartNames(copy);
  const repaired = new Set<string>();
  for (const name of slides) {
    const parts = partsOf(name);
    const { archive, master, layout, slide } = parts;
    const shown: (Part | undefined)[] = [master, layout, ...partsRelatedTo(archive, slide, 'diagramDrawing'), slide];
    for (const part of shown) {
      if (!part || repaired.has(part.name)) continue;
      repaired.add(part.name);
      for (const repair of REPAIRS) if (await repair(part, parts, copy)) copy.edited.set(part.name, part.root);
    }
  }
}
