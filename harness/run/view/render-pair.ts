import { scaleInName } from '../../../renderers/image/index.js';
import type { Frame, Picture, Rendering } from '../../../renderers/renderer.js';
import type { Settings } from '../../plan/case.js';
import { widthInName } from '../pairing/names.js';
import { blaming, type Pair, type Side } from '../pairing/pair.js';
import { type AtOneScale, atOneScale, type Scaled } from './scales.js';
import { type OpenSources, viewIn } from './sources.js';

export interface RenderedPair {
  original: Rendering;
  candidate: Rendering;
  /** What is compared: the two pictures at one scale. */
  pictures: AtOneScale;
  /** Whether colours can only be near. A candidate cannot bring this about, unless two picture files are compared. */
  hasCmyk: boolean;
}

/** The side that has a size of its own is drawn first, and gives the other its frame. */
export async function renderPair(pair: Pair, settings: Settings, sources: OpenSources): Promise<RenderedPair> {
  const candidateLeads = pair.original.view === undefined && pair.candidate.source.kind !== 'page';
  const [leader, follower] = candidateLeads ? [pair.candidate, pair.original] : [pair.original, pair.candidate];
  const asked = pair.width === undefined ? undefined : { width: pair.width, scale: settings.render.scale };

  const led = await sources.render(leader, asked ?? (await ownFrame(leader, follower, settings, sources)));
  if (follower.source.kind === 'page') led.picture = withScaleOfWidth(led.picture, leader);
  const taken = { ...frameOf(led.picture, leader, follower, settings), ...(await extentOfDesign(leader, sources)) };
  // A listed width holds even where the candidate's screenshot has another.
  const followed = await sources.render(follower, asked ? { ...asked, scale: taken.scale } : await sameFrame(taken));
  const [original, candidate] = candidateLeads ? [followed, led] : [led, followed];

  const aligned = await alignedWithOriginal(pair, candidate.picture, sources);
  const pictures = atOneScale(scaled(pair.original, original.picture), {
    ...scaled(pair.candidate, aligned),
    ...(aligned === candidate.picture ? {} : { hasKnownScale: true }),
  });
  const hasCmyk = Boolean(
    original.picture.isCmyk || (candidate.picture.isCmyk && pair.original.source.kind === 'image'),
  );
  return { original, candidate, pictures, hasCmyk };

  /** Two pages of one kind get the same frame, so that the original's overflow does not widen the candidate. */
  async function sameFrame(frame: Frame): Promise<Frame> {
    return (
      (leader.viewSelector && follower.viewSelector && (await ownFrame(leader, follower, settings, sources))) || frame
    );
  }
}

/** The frame that a page needs where it leads: its own, the other side's, or else the widest of the widths. */
async function ownFrame(
  leader: Side,
  follower: Side,
  settings: Settings,
  sources: OpenSources,
): Promise<Frame | undefined> {
  if (leader.source.kind !== 'page') return undefined;
  const scale = scaleInName(follower.source.location) ?? settings.render.scale;
  for (const side of [leader, follower]) {
    const opened = await sources.open(side);
    const name = await blaming(side.source.side, async () => viewIn(opened, side));
    const frame = opened.views.find((view) => view.name === name)?.frame;
    if (frame) return { ...frame, scale };
  }
  return { width: settings.widths.fixed.at(-1) as number, scale };
}

/** `390.png` that is 780 pixels wide was taken at 2×. */
export function withScaleOfWidth(picture: Picture, { source, view = '' }: Side): Picture {
  if (source.kind !== 'image' || scaleInName(source.location)) return picture;
  const scale = picture.width / (widthInName(view) ?? picture.width);
  return scale === 2 || scale === 3 ? { ...picture, scale } : picture;
}

export function frameOf(picture: Omit<Picture, 'decode'>, leader: Side, follower: Side, { render }: Settings): Frame {
  const [width, height] = [picture.width, picture.height].map((length) =>
    Math.max(1, Math.round(length / picture.scale)),
  );
  const isScreenshot = leader.source.kind === 'image' && (!follower.isWhole || widthInName(leader.view ?? ''));
  const extent = leader.manifest?.extent;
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

function scaled({ source }: Side, picture: Picture): Scaled {
  const isFile = source.kind === 'image';
  return { picture, isFile, hasKnownScale: !isFile || scaleInName(source.location) !== undefined };
}
