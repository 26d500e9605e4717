import { join, resolve } from 'node:path';
import { readPicture } from '../../renderers/image/decode.js';
import { encodePng, loadSharp } from '../../renderers/picture.js';
import { cutOut } from '../explain/cut-out.js';
import type { Diagnostic } from '../model/diagnostics.js';
import type { Box } from '../model/geometry.js';
import type { Pixels } from '../model/pixels.js';
import { sharedArea } from '../model/places.js';
import type { Report, Result } from '../model/results.js';
import type { Breakage } from './state.js';

const MOST_PICTURES = 3;
const MARGIN = 60;
const MAX_WINDOW = { width: 520, height: 480 };
const GAP = 8;

/** Draws what a reverted attempt broke into `folder`: the original, the last kept candidate and the attempt's. */
export async function drawBreakage(
  reasons: Diagnostic[],
  [before, after]: [Report, Report],
  folder: string,
): Promise<Breakage[]> {
  const broken: Breakage[] = [];
  for (const { fields } of reasons.filter((each) => each.fields?.width !== undefined).slice(0, MOST_PICTURES)) {
    const { view, ...box } = fields as unknown as Box & { view: string };
    const [was, is] = [before, after].map(({ results }) => results.find(({ id }) => id === view));
    if (!was?.images.candidate || !is?.images.original || !is.images.candidate) continue;
    const picture = `broke-${broken.length + 1}.png`;
    const sides = [
      pixelsOf(after, is, 'original'),
      pixelsOf(before, was, 'candidate'),
      pixelsOf(after, is, 'candidate'),
    ];
    const panels = (await Promise.all(sides)).map((pixels) => cutOut(pixels, windowAround(box), is.scale ?? 1));
    await drawSideBySide(panels, join(folder, picture));
    const isNew = ({ hint }: { hint: string }): boolean => !was.regions.some((old) => old.hint === hint);
    broken.push({ view, picture, hint: is.regions.find((each) => isNew(each) && sharedArea(each, box) > 0)?.hint });
  }
  return broken;
}

async function pixelsOf({ folder }: Report, { images }: Result, side: 'original' | 'candidate'): Promise<Pixels> {
  return (await readPicture(resolve(folder, images[side] as string), '#ffffff')).decode();
}

function windowAround({ x, y, width, height }: Box): Box {
  return {
    x: Math.max(0, x - MARGIN),
    y: Math.max(0, y - MARGIN),
    width: Math.min(MAX_WINDOW.width, width + 2 * MARGIN),
    height: Math.min(MAX_WINDOW.height, height + 2 * MARGIN),
  };
}

async function drawSideBySide(panels: Pixels[], file: string): Promise<void> {
  const sharp = await loadSharp();
  const layout = { across: panels.length, shim: GAP, background: '#808080' };
  await sharp(await Promise.all(panels.map(encodePng)), { join: layout }).toFile(file);
}
