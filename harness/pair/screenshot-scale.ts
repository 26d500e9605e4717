// The scale of a screenshot that is set against a page. The screenshot alone decides which scales are possible.
import { scaleInName } from '../../renderers/image/index.js';
import type { Picture, Rendering } from '../../renderers/renderer.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics.js';
import { widthInName } from '../model/view-names.js';
import type { Settings } from '../plan/case.js';
import { couldBeAtOne, type Grain, grainOfPicture, isLegibleAt, octavesBetween } from './grain.js';
import { blaming, type Side } from './pair.js';
import { usualRatio } from './scales.js';

/** Details this near in size, in octaves, need no second opinion. */
const AGREEING = 0.1;

/** A screenshot at one of the scales that it may have. */
export interface Reading {
  picture: Picture;
  warning?: Diagnostic;
}

/** Likeliest first. `width` is the page's width in px, where the case fixes it. */
export async function readingsOf(picture: Picture, side: Side, settings: Settings, width?: number): Promise<Reading[]> {
  const { source, view = '' } = side;
  const asItIs = { picture };
  if (source.kind !== 'image' || scaleInName(source.location)) return [asItIs];
  const at = (scale: number, basis: string, evidence: string): Reading => ({
    picture: { ...picture, scale },
    warning: diagnostic(
      'scale-inferred',
      `The ${source.side} is taken to be at ${scale}×, and so ${Math.round(picture.width / scale)} px wide: ${evidence}. If that is wrong, end its name in its scale, such as @1x.`,
      { side: source.side, scale, basis },
    ),
  });

  const fixed = width ?? widthInName(view);
  const ofWidth = fixed && usualRatio(picture.width, fixed);
  if (ofWidth) return [at(ofWidth, 'width', `it stands for the width ${fixed}`)];
  if (settings.scaleIsGiven || fixed === picture.width) return [asItIs];

  const { density } = picture;
  const listed = settings.widths.given ? settings.widths.fixed : [];
  if (listed.includes(picture.width)) return [asItIs];
  const ofList = listed.flatMap((each) => usualRatio(picture.width, each) ?? []);
  if (ofList.length === 0 && !density?.scales.length) return [asItIs];

  const grain = await blaming(source.side, () => grainOfPicture(picture));
  const fits = ({ picture: { scale } }: Reading): boolean => isLegibleAt(grain, scale);
  const stated = (density?.scales ?? []).map((scale) =>
    at(scale, 'density', `it states ${density?.dpi} dpi, and its content agrees`),
  );
  const wanted = ofList.map((scale) => at(scale, 'width', 'that is one of the widths, and its content agrees'));
  const likely = stated.filter(fits);
  if (likely.length === 0 && wanted.some(fits)) {
    // A list of widths says nothing of one picture, so its own size stays possible.
    return couldBeAtOne(grain) ? [asItIs, ...wanted.filter(fits)] : [...wanted.filter(fits), asItIs];
  }
  const agreed = likely.filter(({ picture: { scale } }) => ofList.includes(scale));
  if (agreed.length > 0) return agreed;
  // A Mac's screenshot of a detailed photograph is as fine as one that was made smaller.
  const doubtful = density?.isFromMac ? stated.filter((each) => !fits(each)) : [];
  return [...likely, ...(couldBeAtOne(grain) || likely.length === 0 ? [asItIs] : []), ...doubtful];
}

/** The first reading, unless the page's details are far nearer in size to the screenshot's under another. */
export async function bestReading(
  readings: Reading[],
  page: Side,
  render: (screenshot: Picture) => Promise<Rendering>,
): Promise<[Reading, Rendering]> {
  let drawn = await render(readings[0].picture);
  if (readings.length === 1) return [readings[0], drawn];
  const grain: Grain = await grainOfPicture(readings[0].picture);
  const gap = async (): Promise<number> =>
    Math.abs(octavesBetween(grain, await blaming(page.source.side, () => grainOfPicture(drawn.picture))));
  const first = await gap();
  if (!(first > AGREEING)) return [readings[0], drawn];
  let best = { reading: readings[0], gap: first / 2 };
  for (const reading of readings.slice(1)) {
    drawn = await render(reading.picture);
    const now = await gap();
    if (now < best.gap) best = { reading, gap: now };
  }
  // A page's layout is that of its last rendering.
  return [best.reading, best.reading === readings.at(-1) ? drawn : await render(best.reading.picture)];
}
