import { encodePng } from '../../../renderers/picture.js';
import type { LoadedFiles, Picture } from '../../../renderers/renderer.js';
import type { Settings } from '../../plan/case.js';
import type { IgnoreRule } from '../../plan/schema.js';
import { rulesForView } from '../../plan/settings.js';
import { explainRegions, MATCH, scorePictures } from '../../score/index.js';
import type { Figures, Layouts, Pixels, Size } from '../../score/types.js';
import { FidelityError } from '../../support/errors.js';
import { blaming, type Pair } from '../pairing/pair.js';
import type { Measurement } from '../results.js';
import { calmCompiler } from './compiler.js';
import { cropOf } from './crop.js';
import { isSameContent, withPixels } from './decode.js';
import { areaOf, describeRule } from './ignore.js';
import { quickPng } from './png.js';
import { type RenderedPair, renderPair } from './render-pair.js';
import type { OpenSources } from './sources.js';

const LISTED_REGIONS = 100;
const CROPPED_REGIONS = 3;
const SUSPICIOUS_SHARE = 50;
/** How many levels a colour loses on its way to CMYK and back. */
const CMYK_ERROR = 16;

/** What one view came to, apart from where it stands in a run. Picture paths are names in `pictures`. */
export interface Outcome {
  found: Omit<Measurement, 'id' | 'suite' | 'case' | 'view'>;
  /** What each side was drawn from. A URL is left out. */
  loaded: { original?: LoadedFiles; candidate?: LoadedFiles };
  /** A side also depends on something else, such as the network. */
  volatile?: boolean;
}

export interface MeasuredView extends Outcome {
  pictures: Record<string, Uint8Array>;
}

export async function measureView(pair: Pair, settings: Settings, sources: OpenSources): Promise<MeasuredView> {
  const rendered = await renderPair(pair, settings, sources);
  const { original, candidate } = rendered.pictures;
  const hasRules = rulesForView(settings.ignore, pair.view).length > 0;
  if (
    !hasRules &&
    [pair.original, pair.candidate].some(({ source }) => source.kind === 'page') &&
    isSameContent(original, candidate)
  ) {
    const png = original.png as Uint8Array;
    return { ...outcomeOf(rendered, MATCH, [], []), pictures: { 'original.png': png, 'candidate.png': png } };
  }
  calmCompiler();
  return withPixels(original, candidate, (...pixels) => measurePixels(pair, settings, rendered, pixels));
}

async function measurePixels(
  pair: Pair,
  settings: Settings,
  rendered: RenderedPair,
  [left, right]: [Pixels, Pixels],
): Promise<MeasuredView> {
  const { original, pictures } = rendered;
  const { scale } = pictures.original;
  const rules = rulesForView(settings.ignore, pair.view);
  const areaRules = rules.filter((rule) => !rule.text);
  const ignore = await Promise.all(areaRules.map((rule) => areaOf(rule, original, pictures.original)));
  const ignoreText = rules.some((rule) => rule.text) ? await layoutsOf(rendered) : undefined;

  const { metric, threshold } = settings;
  const colour = Math.max(CMYK_ERROR, settings.tolerance?.colour ?? 0);
  const tolerance = rendered.hasCmyk ? { ...settings.tolerance, colour } : settings.tolerance;
  const score = scorePictures(left, right, { scale, metric, threshold, tolerance, ignore, ignoreText });
  if (areaRules.length > 0 && score.ignoredShare >= 100) {
    throw new FidelityError('The ignore rules cover all of the content, so nothing is left to measure. Narrow them.');
  }
  const diff = score.score > 0 ? score.drawDiff() : undefined;
  const files: Record<string, Uint8Array> = {
    'original.png': pictures.original.png ?? (await encodePng(left)),
    'candidate.png': pictures.candidate.png ?? (await encodePng(right)),
    ...(diff && { 'diff.png': quickPng(diff) }),
  };
  const listed = score.regions.slice(0, LISTED_REGIONS);
  const explained = listed.length > 0 ? explainRegions(listed, ignoreText ?? (await layoutsOf(rendered))) : [];
  const regions = explained.map((region, index) => {
    if (!diff || index >= CROPPED_REGIONS) return region;
    const crop = `region-${index + 1}.png`;
    files[crop] = cropOf(region, scale, [left, right, diff]);
    return { ...region, crop };
  });

  return { ...outcomeOf(rendered, score, regions, rules), pictures: files };
}

function outcomeOf(
  rendered: RenderedPair,
  score: Figures,
  regions: Measurement['regions'],
  rules: IgnoreRule[],
): Outcome {
  const { original, candidate, pictures } = rendered;
  const areaRules = rules.filter((rule) => !rule.text);
  const sizes = { original: sizeOf(pictures.original), candidate: sizeOf(pictures.candidate) };
  return {
    found: {
      score: score.score,
      warnings: warningsOf(rendered, score, sizes, areaRules),
      sizes,
      scale: pictures.original.scale,
      regions,
      regionCount: score.regions.length,
      defectArea: score.defectArea,
      lostArea: score.lostArea,
      ignored: rules.length > 0 ? ignoredParts(rules, areaRules, score) : undefined,
      images: { original: 'original.png', candidate: 'candidate.png', diff: score.score > 0 ? 'diff.png' : undefined },
      renderers: { original: original.renderer, candidate: candidate.renderer },
      fonts: { original: original.fonts, candidate: candidate.fonts },
      unstable: original.unstable || candidate.unstable || undefined,
    },
    loaded: { original: original.loaded, candidate: candidate.loaded },
    volatile: original.volatile || candidate.volatile,
  };
}

async function layoutsOf({ original, candidate }: RenderedPair): Promise<Layouts> {
  return {
    original: await original.layout?.(),
    candidate: await blaming('candidate', async () => candidate.layout?.()),
  };
}

function sizeOf({ width, height, scale }: Picture): Size {
  return { width: Math.round(width / scale), height: Math.round(height / scale) };
}

function ignoredParts(rules: IgnoreRule[], areaRules: IgnoreRule[], score: Figures): Measurement['ignored'] {
  const shareOf = (rule: IgnoreRule): number =>
    rule.text ? score.ignoredAsText : score.ignoredByRule[areaRules.indexOf(rule)];
  return {
    share: score.ignoredShare,
    rules: rules.map((rule) => ({ rule: describeRule(rule), reason: rule.reason, share: shareOf(rule) })),
  };
}

function warningsOf(
  rendered: RenderedPair,
  score: Figures,
  sizes: Record<string, Size>,
  areaRules: IgnoreRule[],
): string[] {
  const [original, candidate] = [sizes.original, sizes.candidate].map(({ width, height }) => `${width} × ${height}`);
  return [
    ...rendered.original.warnings.map((warning) => `Original: ${warning}`),
    ...rendered.candidate.warnings.map((warning) => `Candidate: ${warning}`),
    rendered.pictures.warning,
    rendered.hasCmyk && `CMYK has no exact counterpart on a screen, so colours may be ${CMYK_ERROR} levels off.`,
    original !== candidate &&
      `The sizes differ: the original is ${original} px, and the candidate ${candidate} px. Content in the overhang is mismatch.`,
    areaRules.length > 0 &&
      score.ignoredShare > SUSPICIOUS_SHARE &&
      `${Math.round(score.ignoredShare)}% of the content is ignored, so the score says little.`,
    ...score.warnings,
  ].filter((warning) => typeof warning === 'string');
}
