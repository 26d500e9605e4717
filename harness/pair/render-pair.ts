import { cropFor } from '../../renderers/image/crop.js';
import { scaleInName } from '../../renderers/image/index.js';
import { movedLayout } from '../../renderers/moved-layout.js';
import type { Frame, Picture, Rendering } from '../../renderers/renderer.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics.js';
import { widthInName } from '../model/view-names.js';
import type { Settings } from '../plan/case.js';
import { shown } from '../system/files.js';
import { drawnWithBoth, withUnresolvedFonts } from './fonts.js';
import { blaming, type Pair, type Side } from './pair.js';
import { type AtOneScale, atOneScale } from './scales.js';
import { bestReading, type Reading, readingsOf } from './screenshot-scale.js';
import { type OpenSources, viewIn } from './sources.js';
import { checkViewportTag } from './viewport-tag.js';

export interface RenderedPair {
  original: Rendering;
  candidate: Rendering;
  /** What is compared: the two pictures at one scale. */
  pictures: AtOneScale;
  /** Whether colours can only be near. A candidate cannot bring this about, unless two picture files are compared. */
  hasCmyk: boolean;
  /** Whether each picture shows only the top of a page that goes on below it. */
  isCut: { original: boolean; candidate: boolean };
  /** Of both sides together. */
  drawnWith: Rendering['drawnWith'];
}

/**
 * The side that has a size of its own is drawn first, and gives the other its frame. A candidate that is set against the
 * top of a page shows `spareHeight` px more of it.
 */
export async function renderPair(
  pair: Pair,
  settings: Settings,
  sources: OpenSources,
  spareHeight = 0,
): Promise<RenderedPair> {
  const candidateLeads = pair.original.view === undefined && pair.candidate.source.kind !== 'page';
  const [leader, follower] = candidateLeads ? [pair.candidate, pair.original] : [pair.original, pair.candidate];
  const asked = pair.width === undefined ? undefined : { width: pair.width, scale: settings.render.scale };

  const render = (side: Side, frame?: Frame): Promise<Rendering> => {
    const withPictures = side === pair.candidate && settings.confined ? settings.seeksDrawnText : undefined;
    return sources.render(
      side,
      frame && { ...frame, state: pair.state, withOutline: pair.checksOutline, withPictures },
    );
  };

  const led = await render(leader, asked ?? (await ownFrame(leader, follower, settings, sources)));
  const design = await extentOfDesign(leader, sources);
  const follow = async (picture: Picture): Promise<Rendering> => {
    const taken = { ...frameOf(picture, leader, follower, settings), ...design };
    if (candidateLeads) taken.scale = fullScale(taken.scale, settings);
    else if (taken.extent === 'top' && taken.height) taken.height += spareHeight;
    // A listed width holds even where the candidate's screenshot has another.
    return render(follower, asked ? { ...asked, scale: taken.scale } : await sameFrame(taken));
  };
  const isScreenshot = leader.source.kind === 'image' && follower.source.kind === 'page';
  const readings = isScreenshot ? await readingsOf(led.picture, leader, settings, pair.width) : [led];
  const [reading, followed]: [Reading, Rendering] = await bestReading(readings, follower, follow);
  const scaleAsRead = (candidateLeads ? followed : led).picture.scale;
  led.picture = reading.picture;
  const [original, candidate] = candidateLeads ? [followed, led] : [led, followed];
  checkViewportTag(pair, original, candidate, settings);
  candidate.warnings = [...candidate.warnings, ...unusedSelector(pair, settings)];

  const aligned = await alignedWithOriginal(pair, candidate.picture, sources);
  // A page was drawn at its screenshot's scale.
  const isKnown = ({ source }: Side): boolean =>
    isScreenshot || source.kind !== 'image' || scaleInName(source.location) !== undefined;
  const pictures = await atOneScale(
    { picture: original.picture, hasKnownScale: isKnown(pair.original) },
    { picture: aligned, hasKnownScale: isKnown(pair.candidate) || aligned !== candidate.picture },
  );
  pictures.warning ??= reading.warning;
  const hasCmyk = Boolean(
    original.picture.isCmyk || (candidate.picture.isCmyk && pair.original.source.kind === 'image'),
  );
  const drawnWith = drawnWithBoth(original, candidate);
  original.isCut ??= pair.original.manifest?.extent === 'top';
  candidate.isCut ??= pair.candidate.manifest?.extent === 'top';
  const isCut = { original: original.isCut, candidate: candidate.isCut };
  const { layout } = original;
  if (layout && pair.original.source.kind === 'image') {
    // A screenshot's words are in px at the scale that it was read with, which may since have proved another.
    const zoom = (scaleAsRead * pictures.original.width) / original.picture.width / pictures.original.scale;
    if (Math.abs(zoom - 1) > 0.01) original.layout = async () => movedLayout(await layout(), zoom);
  }
  return { original, candidate: await withUnresolvedFonts(candidate, original), pictures, hasCmyk, isCut, drawnWith };

  /** Two pages of one kind get the same frame, so that the original's overflow does not widen the candidate. */
  async function sameFrame(frame: Frame): Promise<Frame> {
    return (
      (leader.viewSelector && follower.viewSelector && (await ownFrame(leader, follower, settings, sources))) || frame
    );
  }
}

function unusedSelector({ original, candidate }: Pair, { render: { viewSelector } }: Settings): Diagnostic[] {
  if (!viewSelector || original.viewSelector || candidate.viewSelector) return [];
  return [
    diagnostic(
      'view-selector-unused',
      `"viewSelector" is "${viewSelector}", but neither ${shown(original.source.location)} nor its candidate is an HTML page, so whole views are compared. Remove the setting, or point "candidate" at the pages.`,
      { viewSelector },
    ),
  ];
}

/** The frame that a page needs where it leads: its own, the other side's, or else the widest of the widths. */
async function ownFrame(
  leader: Side,
  follower: Side,
  settings: Settings,
  sources: OpenSources,
): Promise<Frame | undefined> {
  if (leader.source.kind !== 'page') return undefined;
  const scale = fullScale(scaleInName(follower.source.location) ?? settings.render.scale, settings);
  for (const side of [leader, follower]) {
    const opened = await sources.open(side);
    const name = await blaming(side.source.side, async () => viewIn(opened, side));
    const frame = opened.views.find((view) => view.name === name)?.frame;
    if (frame) return { ...frame, scale };
  }
  return { width: settings.widths.fixed.at(-1) as number, scale };
}

/** A candidate cannot have its original drawn small, where faults would not show. */
function fullScale(scale: number, { render }: Settings): number {
  return Math.max(scale, Math.min(1, render.scale));
}

export function frameOf(picture: Omit<Picture, 'decode'>, leader: Side, follower: Side, { render }: Settings): Frame {
  const [width, height] = [picture.width, picture.height].map((length) =>
    Math.max(1, Math.round(length / picture.scale)),
  );
  const isScreenshot = leader.source.kind === 'image' && (!follower.isWhole || widthInName(leader.view ?? ''));
  // A screenshot with a toolbar shows a window, and not the whole page.
  const isWindow = leader.source.side === 'original' && cropFor(render.crop, leader.source)?.top;
  const extent = leader.manifest?.extent ?? (isWindow ? 'top' : undefined);
  // A screenshot of a whole page is never lower than its viewport, and one of the top is exactly as high.
  const usual = isScreenshot && extent !== 'top' ? Math.min(height, render.viewportHeight) : height;
  return { width, height, scale: picture.scale, viewportHeight: leader.manifest?.viewportHeight ?? usual, extent };
}

/** What a frame cuts off, a faithful page has too. */
async function extentOfDesign(side: Side, sources: OpenSources): Promise<Pick<Frame, 'extent'>> {
  if (side.source.kind !== 'figma') return {};
  const { views } = await sources.open(side);
  return { extent: views.find(({ name }) => name === side.view)?.frame?.extent };
}

async function alignedWithOriginal(
  { original, candidate }: Pair,
  picture: Picture,
  sources: OpenSources,
): Promise<Picture> {
  if (original.source.kind !== 'figma' || candidate.source.kind !== 'image') return picture;
  const opened = await sources.open(original);
  return (await opened.alignCounterpart?.(original.view as string, picture)) ?? picture;
}
