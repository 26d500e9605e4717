import { sharpOf } from '../../renderers/picture.js';
import { highest, roundedBox, sum } from '../explain/causes/numbers.js';
import { cutOut } from '../explain/cut-out.js';
import { type ShapeSource, shapeSourceOf, shapesNamed } from '../explain/features/shape-source.js';
import { counterpartOf, type InspectedPiece, inspectedPiece, matchesIn, type SideName } from '../explain/inspection.js';
import { runPrepare } from '../loop/prepare.js';
import { errorCode, FidelityError } from '../model/errors.js';
import type { Box, Size } from '../model/geometry.js';
import type { ElementBox, Layout } from '../model/layout.js';
import type { Match } from '../model/matches.js';
import type { Pixels } from '../model/pixels.js';
import { sharedArea } from '../model/places.js';
import type { Measurement } from '../model/results.js';
import { listPairs } from '../pair/case-pairs.js';
import type { Pair } from '../pair/pair.js';
import type { RenderedPair } from '../pair/render-pair.js';
import { renderView } from '../pair/render-state.js';
import { OpenSources } from '../pair/sources.js';
import type { Case } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import { loadProject, type ProjectOptions } from '../plan/config.js';
import type { CaseContext } from '../run/case-run.js';
import { type MeasureOptions, measureCases } from '../run/measure.js';
import { scoreRendered } from '../run/measure-view.js';
import { totalOf } from '../score/cost.js';
import { checkSeal } from '../store/seal.js';
import { makeTempFolder } from '../system/reaper.js';
import { counted, listed } from '../system/text.js';

const MARGIN = 8;
const MAX_ZOOM = 6;
/** Viewers shrink a picture with a longer side. */
const MAX_SIDE = 1400;
const MOST_PIECES = 30;
const MOST_HINTS = 10;

export interface InspectOptions extends ProjectOptions, Omit<MeasureOptions, 'folder' | 'inspect'> {
  /** The id of one view, such as `pages/blog@390`. */
  view: string;
  /** A CSS selector in the candidate page. The first match is taken. */
  selector?: string;
  /** The name of a shape or layer of the original, or a Figma node's id. Of several, the one that costs most is taken. */
  shape?: string;
  /** In the original's px. With none of these three, the view's worst region is taken. */
  area?: Box;
}

export interface Inspection {
  view: string;
  score: number;
  /** Where each side has it, in px, and an enlarged PNG with a margin. Both pictures are of one size. */
  original: { box: Box; png: Buffer };
  candidate: { box: Box; png: Buffer };
  /** Pixels of the pictures for each px. */
  zoom: number;
  /** Of the regions that touch it. */
  hints: string[];
  /** What differs in it, costliest first. */
  pieces: InspectedPiece[];
  /** With `shape`: what the original's file says of it. */
  source?: ShapeSource;
  notes: string[];
}

/** Measures one view as it is now, and shows both sides of one element or area. It writes no report. */
export async function inspect(options: InspectOptions): Promise<Inspection> {
  const { view, selector, shape, area, signal } = options;
  if ([selector, shape, area].filter((each) => each !== undefined).length > 1)
    throw new FidelityError('usage', 'Give only one of a selector, a shape and an area.');
  const project = await loadProject(options);
  await checkSeal(project);
  await runPrepare(project, signal);
  const cases = await planCases(project, { filters: [view] });
  if (cases.length > 1) throw severalViews(view, cases);
  const confined = cases.map((each) => ({ ...each, settings: { ...each.settings, confined: true } }));
  const scratch = await makeTempFolder();
  let inspection: Inspection | undefined;
  try {
    const { measurements } = await measureCases(confined, {
      ...options,
      folder: scratch.path,
      async inspect(subject, [measurement, ...others], context) {
        if (others.length > 0 || measurement.score === null) return;
        inspection = await inspectView(subject, measurement, context, options);
      },
    });
    if (inspection) return inspection;
    if (measurements.length > 1) throw severalViews(view, measurements);
    const [{ id, code = 'unmeasured', message, fields }] = measurements;
    throw new FidelityError(code, `${id} has no score. ${message}`, fields);
  } finally {
    await scratch.remove();
  }
}

function severalViews(view: string, matches: { id: string }[]): FidelityError {
  const ids = matches.map(({ id }) => id);
  return new FidelityError('view-ambiguous', `"${view}" stands for ${listed(ids, 12)}. Name one view.`, { view });
}

async function inspectView(
  subject: Case,
  measurement: Measurement,
  { host }: CaseContext,
  options: InspectOptions,
): Promise<Inspection> {
  const pair = (await listPairs(subject, host)).find(({ view }) => view === measurement.view) as Pair;
  const selectors = options.selector === undefined ? [] : [options.selector];
  const settings = { ...subject.settings, render: { ...subject.settings.render, selectors } };
  const sources = new OpenSources(settings, host);
  try {
    const rendered = await renderView(pair, settings, sources).catch((error: unknown) => {
      if (errorCode(error) !== 'selector-invalid') throw error;
      throw new FidelityError('selector-invalid', `"${selectors[0]}" is not a valid CSS selector.`, { selectors });
    });
    const pixels = {
      original: await rendered.pictures.original.decode(),
      candidate: await rendered.pictures.candidate.decode(),
    };
    const { score, layouts } = await scoreRendered(pair, settings, rendered, [pixels.original, pixels.candidate]);
    const { matches } = score;
    const { side, box, source, notes } =
      options.shape === undefined
        ? targetOf(rendered, measurement, options)
        : shapeTarget(options.shape, layouts.original, matches, measurement.id);
    const other = counterpartOf(matches, side, box);
    const boxes = side === 'original' ? { original: box, candidate: other } : { original: other, candidate: box };

    const wanted = (length: keyof Size): number => Math.ceil(Math.max(box[length], other[length], 1)) + 2 * MARGIN;
    const size = { width: Math.min(wanted('width'), 2 * MAX_SIDE), height: Math.min(wanted('height'), MAX_SIDE) };
    if (size.height < wanted('height')) notes.push(`The pictures show its top ${MAX_SIDE} px. Give an area for more.`);
    const zoom = Math.max(1, Math.min(MAX_ZOOM, Math.floor(MAX_SIDE / Math.max(size.width, size.height))));
    const shown = async (name: SideName): Promise<Inspection['original']> => {
      const window = { x: boxes[name].x - MARGIN, y: boxes[name].y - MARGIN, ...size };
      return {
        box: roundedBox(boxes[name]),
        png: await enlarged(pixels[name], window, rendered.pictures.original.scale, zoom),
      };
    };
    const inside = new Set([
      ...matchesIn(matches, side, box),
      ...matchesIn(matches, side === 'original' ? 'candidate' : 'original', other).filter((match) => !match[side]),
    ]);
    const wrong = [...inside].map(inspectedPiece).filter(({ cost }) => cost > 0);
    return {
      view: measurement.id,
      score: measurement.score as number,
      original: await shown('original'),
      candidate: await shown('candidate'),
      zoom,
      hints: measurement.regions
        .filter((region) => sharedArea(region, boxes.original) > 0)
        .slice(0, MOST_HINTS)
        .map(({ hint }) => hint),
      pieces: wrong.sort((a, b) => b.cost - a.cost).slice(0, MOST_PIECES),
      source,
      notes,
    };
  } finally {
    await sources.close();
  }
}

interface Target extends Pick<Inspection, 'source' | 'notes'> {
  side: SideName;
  box: Box;
}

function shapeTarget(name: string, layout: Layout | undefined, matches: Match[], id: string): Target {
  const shapes = shapesNamed(name, layout, id);
  const shape = highest(shapes, (each) =>
    sum(matchesIn(matches, 'original', each), ({ cost }) => totalOf(cost)),
  ) as ElementBox;
  const notes = shapes.length > 1 ? [`Of ${shapes.length} shapes with this name, this one costs most.`] : [];
  return { side: 'original', box: roundedBox(shape), source: shapeSourceOf(shape, layout as Layout), notes };
}

function targetOf(
  { candidate }: RenderedPair,
  { id, regions, sizes }: Measurement,
  { selector, area }: InspectOptions,
): Target {
  if (selector !== undefined) {
    const boxes = candidate.selected?.[selector] ?? [];
    if (boxes.length === 0) {
      const cause = candidate.selected ? `has no visible element "${selector}"` : 'is no page, so it has no elements';
      const message = `The candidate of ${id} ${cause}. Give an area of the original instead.`;
      throw new FidelityError('selector-unmatched', message, { id, selector });
    }
    const notes = boxes.length > 1 ? [`This is the first of ${counted(boxes.length, 'match', 'matches')}.`] : [];
    return { side: 'candidate', box: boxes[0], notes };
  }
  const whole = { x: 0, y: 0, ...(sizes?.original as Size) };
  const box = area ?? regions[0] ?? whole;
  if (area && [whole, { ...whole, ...sizes?.candidate }].every((picture) => sharedArea(area, picture) === 0)) {
    const message = `That area lies outside ${id}, which is ${whole.width} × ${whole.height} px.`;
    throw new FidelityError('area-outside', message, { id, width: whole.width, height: whole.height });
  }
  return { side: 'original', box: { x: box.x, y: box.y, width: box.width, height: box.height }, notes: [] };
}

async function enlarged(pixels: Pixels, window: Box, scale: number, zoom: number): Promise<Buffer> {
  return (await sharpOf(cutOut(pixels, window, scale)))
    .removeAlpha()
    .resize(window.width * zoom, window.height * zoom, { kernel: zoom >= scale ? 'nearest' : 'lanczos3', fit: 'fill' })
    .png()
    .toBuffer();
}
