import { sharpOf } from '../../renderers/picture.js';
import type { Picture } from '../../renderers/renderer.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics.js';
import type { Pixels } from '../model/pixels.js';
import { grainOfPicture, hasBodyTextAt, isLegibleAt, octavesBetween } from './grain.js';
import { blaming } from './pair.js';

const USUAL_RATIOS = [1.25, 1.5, 2, 3];
/** How far a width may be off, in the smaller picture's pixels: a window's border, or rounding. */
const SLACK = 4;

export interface Scaled {
  picture: Picture;
  /** False for a picture file whose name does not give it. */
  hasKnownScale: boolean;
}

export interface AtOneScale {
  original: Picture;
  candidate: Picture;
  warning?: Diagnostic;
}

export function usualRatio(larger: number, smaller: number, ratios = USUAL_RATIOS): number | undefined {
  return ratios.find((ratio) => Math.abs(larger / ratio - smaller) <= Math.min(SLACK, smaller / 50));
}

/**
 * Brings two pictures of the same thing to the lower of their scales. Sizes that merely differ are left alone.
 * A candidate must not hide its faults by being small, so the original is never made smaller than its px.
 */
export async function atOneScale(first: Scaled, second: Scaled): Promise<AtOneScale> {
  const ratio =
    first.hasKnownScale && second.hasKnownScale ? undefined : await inferredRatio(first.picture, second.picture);
  const own = first.hasKnownScale ? first.picture.scale : await likelyScaleOfOriginal(first.picture, second, ratio);
  const other = ratio ? own / ratio : likelyScaleOfCandidate(second, first, own);
  const [original, candidate] = [
    { ...first.picture, scale: own },
    { ...second.picture, scale: other },
  ];
  const unscaled = { original, candidate: { ...candidate, scale: own } };
  const times = Number((Math.max(own, other) / Math.min(own, other)).toFixed(2));
  if (Math.abs(own / other - 1) < 0.002) {
    if (own === first.picture.scale || own === second.picture.scale) return unscaled;
    const message = `Both pictures are taken to be at ${own}×: the original states ${original.density?.dpi} dpi, and its content agrees.`;
    return {
      ...unscaled,
      warning: diagnostic('scale-inferred', message, { side: 'original', scale: own, basis: 'density' }),
    };
  }
  if (other < Math.min(1, own) - 0.002) {
    const advice = first.hasKnownScale ? '' : `, or end the original's name in @${times}x if that is its scale`;
    const message = `The candidate is ${times}× smaller than the original, and faults could hide at that size, so neither was scaled. Draw it at full size${advice}.`;
    return { ...unscaled, warning: diagnostic('scale-refused', message, { side: 'candidate', ratio: times }) };
  }
  const [finer, coarser] = own > other ? ['original', 'candidate'] : ['candidate', 'original'];
  const evidence = ratio ? ', by its width and the size of its content' : '';
  return {
    original: reduced(original, Math.min(own, other)),
    candidate: reduced(candidate, Math.min(own, other)),
    warning: diagnostic(
      'scaled-down',
      `The ${finer} is at ${times}× the ${coarser}'s scale${evidence}, so it was scaled down to match. Finer detail was not compared.`,
      { side: finer, ratio: times, inferred: ratio !== undefined },
    ),
  };
}

/** The original's scale over the candidate's, where their widths suggest one and the sizes of their details confirm it. */
async function inferredRatio(original: Picture, candidate: Picture): Promise<number | undefined> {
  const [larger, smaller] = original.width > candidate.width ? [original, candidate] : [candidate, original];
  // Such as a PDF page exported at 150 dpi, against our 96.
  const ofDensity = (larger.density?.dpi ?? 0) / 96;
  const ratio = usualRatio(larger.width, smaller.width, ofDensity > 1.1 ? [...USUAL_RATIOS, ofDensity] : USUAL_RATIOS);
  if (!ratio) return undefined;
  const [first, second] = [await grainOfPicture(original), await blaming('candidate', () => grainOfPicture(candidate))];
  const seen = (larger === original ? octavesBetween(first, second) : octavesBetween(second, first)) / Math.log2(ratio);
  // A wider window shows the same details, and makes a page no taller. So heights in the ratio need less proof.
  const heightsAgree = Math.abs(larger.height / ratio / smaller.height - 1) < 0.05;
  const isConfirmed = Number.isFinite(seen) ? seen > (heightsAgree ? 0.35 : 0.55) : heightsAgree;
  if (!isConfirmed) return undefined;
  return larger === original ? ratio : 1 / ratio;
}

/** A scale above its own is taken only where the original's content allows it, whatever the candidate's size or name. */
async function likelyScaleOfOriginal(picture: Picture, candidate: Scaled, ratio?: number): Promise<number> {
  // At the same width, 1.5× would be a guess that loosens the tolerance: text at 1× can be as large.
  const stated = [
    ...(picture.density?.scales ?? []),
    ...(isAsWide(picture, candidate.picture) ? [candidate.picture.scale] : []),
  ];
  const possible = ratio ? [picture.scale * ratio] : stated.filter((each) => each >= 2);
  for (const each of possible.filter((each) => each > picture.scale)) {
    // Most text at 1× is still legible a third smaller, where a 6 passes for an 8. So that alone proves too little.
    const allows = each >= 2 || picture.density?.scales.includes(each) ? isLegibleAt : hasBodyTextAt;
    if (allows(await grainOfPicture(picture), each)) return each;
  }
  return picture.scale;
}

/** A file that does not give its scale has the original's, unless its width says otherwise. */
function likelyScaleOfCandidate({ picture, hasKnownScale }: Scaled, original: Scaled, scale: number): number {
  if (hasKnownScale) return !original.hasKnownScale && isAsWide(picture, original.picture) ? scale : picture.scale;
  const misfit = (each: number): number => Math.abs(Math.log(picture.width / each / (original.picture.width / scale)));
  return misfit(scale) <= misfit(picture.scale) ? scale : picture.scale;
}

function isAsWide(a: Picture, b: Picture): boolean {
  return Math.abs(a.width / b.width - 1) < 0.1;
}

function reduced(picture: Picture, scale: number): Picture {
  if (picture.scale === scale) return picture;
  const factor = Number((picture.scale / scale).toFixed(6));
  const [width, height] = [picture.width, picture.height].map((length) => Math.max(1, Math.round(length / factor)));
  const decode = async (): Promise<Pixels> => {
    const pixels = await picture.decode();
    if (Number.isInteger(factor)) return averaged(pixels, factor, width, height);
    const data = await (await sharpOf(pixels)).resize(width, height, { fit: 'fill', kernel: 'cubic' }).raw().toBuffer();
    return { width, height, data, channels: pixels.channels };
  };
  return { width, height, scale, decode };
}

/** The plain mean of each square is what a rasteriser's coverage would have been; sharp's kernels blur or ring. */
function averaged(source: Pixels, factor: number, width: number, height: number): Pixels {
  const data = new Uint8Array(width * height * 3);
  for (let y = 0, out = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let [red, green, blue] = [0, 0, 0];
      for (let dy = 0; dy < factor; dy++) {
        const row = Math.min(y * factor + dy, source.height - 1) * source.width;
        for (let dx = 0; dx < factor; dx++) {
          const at = (row + Math.min(x * factor + dx, source.width - 1)) * source.channels;
          red += source.data[at];
          green += source.data[at + 1];
          blue += source.data[at + 2];
        }
      }
      data[out++] = red / factor ** 2 + 0.5;
      data[out++] = green / factor ** 2 + 0.5;
      data[out++] = blue / factor ** 2 + 0.5;
    }
  }
  return { width, height, data, channels: 3 };
}
