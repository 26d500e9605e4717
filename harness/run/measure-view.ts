import { encodePng } from '../../renderers/picture.js';
import type { LoadedFiles, Picture, Rendering } from '../../renderers/renderer.js';
import { explainState } from '../explain/causes/state.js';
import type { ViewFacts } from '../explain/causes/view.js';
import { cropOf } from '../explain/crop.js';
import { quickPng } from '../explain/png.js';
import { warned, withWarnings } from '../model/diagnostics.js';
import type { Doubt } from '../model/doubts.js';
import { FidelityError } from '../model/errors.js';
import type { Size } from '../model/geometry.js';
import type { Layout, Layouts } from '../model/layout.js';
import type { Pixels } from '../model/pixels.js';
import type { Measurement } from '../model/results.js';
import { isSameContent, withPixels } from '../pair/decode.js';
import { areaOf, describeRule } from '../pair/ignore.js';
import { blaming, type Pair } from '../pair/pair.js';
import type { RenderedPair } from '../pair/render-pair.js';
import { type AtRest, type RenderedView, renderView } from '../pair/render-state.js';
import type { OpenSources } from '../pair/sources.js';
import type { Settings } from '../plan/case.js';
import type { IgnoreRule } from '../plan/schema.js';
import { rulesForView } from '../plan/settings.js';
import { defectsOf, scoreEqual, scorePictures } from '../score/index.js';
import { boxesOf } from '../score/pixels/ignore.js';
import { broughtBy, compareOutlines, shownIn } from '../score/semantics.js';
import { type StateSide, scoreState } from '../score/states/index.js';
import type { Figures, Score } from '../score/types.js';
import { explanationOf, hasWrittenCss, type PageObserver } from './explain-view.js';
import { memoFor } from './original-memos.js';
import { CMYK_ERROR, viewWarnings } from './view-warnings.js';

const LISTED_REGIONS = 100;
const CROPPED_REGIONS = 3;

/** What one view came to, apart from where it stands in a run. Picture paths are names in `pictures`. */
export interface ViewOutcome {
  found: Omit<Measurement, 'id' | 'suite' | 'case' | 'view'>;
  /** What each side was drawn from. A URL is left out. */
  loaded: { original?: LoadedFiles; candidate?: LoadedFiles };
  /** A side also depends on something else, such as the network. */
  volatile?: boolean;
}

export interface MeasuredView extends ViewOutcome {
  pictures: Record<string, Uint8Array>;
}

export async function measureView(
  pair: Pair,
  settings: Settings,
  sources: OpenSources,
  observe?: PageObserver,
): Promise<MeasuredView> {
  const rendered = await renderView(pair, settings, sources);
  const { original, candidate } = rendered.pictures;
  const hasRules = rulesForView(settings.ignore, pair.view).length > 0;
  if (
    !hasRules &&
    !observe &&
    !rendered.rest &&
    [pair.original, pair.candidate].some(({ source }) => source.kind === 'page') &&
    isSameContent(original, candidate)
  ) {
    const png = original.png as Uint8Array;
    const { seeksDrawnText } = settings;
    const layouts = await textsOf(rendered, seeksDrawnText);
    const { doubts, features } = layouts.original ?? {};
    const equal = !doubts?.length && !features && scoreEqual({ layouts, seeksDrawnText });
    if (equal)
      return { ...outcomeOf(rendered, equal, [], []), pictures: { 'original.png': png, 'candidate.png': png } };
  }
  // The browser reads the layout while this thread decodes. A failure is thrown where the layout is awaited.
  const layout = rendered.candidate.layout?.();
  layout?.catch(() => {});
  if (layout) rendered.candidate.layout = () => layout;
  return withPixels(original, candidate, (...pixels) => measurePixels(pair, settings, rendered, pixels, observe));
}

/** Scores a rendered view with its case's settings and ignore rules. */
export async function scoreRendered(
  pair: Pair,
  settings: Settings,
  rendered: RenderedView,
  [left, right]: [Pixels, Pixels],
): Promise<{ score: Score; layouts: Layouts; rules: IgnoreRule[]; ignored: ViewFacts['ignored'] }> {
  const { original, pictures } = rendered;
  const { scale } = pictures.original;
  const rules = rulesForView(settings.ignore, pair.view);
  const areaRules = rules.filter((rule) => !rule.text);
  const ignore = await Promise.all(areaRules.map((rule) => areaOf(rule, original, pictures.original)));
  const ignoreText = rules.some((rule) => rule.text);
  const layouts = { ...(await layoutsOf(rendered)), namesShapes: !hasWrittenCss(pair) };

  const { metric, threshold, seeksDrawnText } = settings;
  const colour = Math.max(CMYK_ERROR, settings.tolerance?.colour ?? 0);
  const tolerance = rendered.hasCmyk ? { ...settings.tolerance, colour } : settings.tolerance;
  const options = {
    scale,
    metric,
    threshold,
    tolerance,
    ignore,
    ignoreText,
    layouts,
    cuts: rendered.isCut,
    seeksDrawnText,
  };
  const score = rendered.rest
    ? scoreState(...sidesOfState(pair, rendered, [left, right], layouts), options)
    : scorePictures(left, right, { ...options, memo: memoFor(pictures.original, options) });
  if (areaRules.length > 0 && score.ignoredShare >= 100) {
    throw new FidelityError(
      'all-ignored',
      'The ignore rules cover all of the content, so nothing is left to measure. Narrow them.',
    );
  }
  return { score, layouts, rules, ignored: { areas: ignore.flatMap(boxesOf), text: ignoreText } };
}

/** A screenshot that does not say how far it is scrolled is as far as the page. */
function sidesOfState(pair: Pair, rendered: RenderedView, pixels: Pixels[], layouts: Layouts): [StateSide, StateSide] {
  const [original, candidate] = (['original', 'candidate'] as const).map((side, index): StateSide => {
    const before = rendered.rest?.[side] as AtRest;
    const { scroll } = rendered[index === 0 ? 'candidate' : 'original'].reached ?? {};
    const reached = rendered[side].reached ?? (pair[side].source.kind === 'image' ? { scroll } : {});
    return { ...reached, before, after: { pixels: pixels[index], layout: layouts[side] }, isCut: before.isCut };
  });
  return [original, candidate];
}

async function measurePixels(
  pair: Pair,
  settings: Settings,
  rendered: RenderedView,
  [left, right]: [Pixels, Pixels],
  observe?: PageObserver,
): Promise<MeasuredView> {
  const { pictures } = rendered;
  const { scale } = pictures.original;
  const { score, layouts, rules, ignored } = await scoreRendered(pair, settings, rendered, [left, right]);
  const { doubts = [] } = layouts.original ?? {};
  const diff = score.score > 0 || doubts.length > 0 ? score.drawDiff() : undefined;
  const files: Record<string, Uint8Array> = {
    'original.png': pictures.original.png ?? (await encodePng(left)),
    'candidate.png': pictures.candidate.png ?? (await encodePng(right)),
    ...(diff && { 'diff.png': quickPng(diff) }),
  };
  const regions = score.regions.slice(0, LISTED_REGIONS).map((region, index) => {
    if (!diff || index >= CROPPED_REGIONS) return region;
    const crop = `region-${index + 1}.png`;
    files[crop] = cropOf(region, scale, [left, right, diff]);
    return { ...region, crop };
  });

  const outcome = outcomeOf(rendered, score, regions, rules, doubts);
  if (diff) outcome.found.images.diff = 'diff.png';
  // A plain ratio of pixels has no parts to divide among causes.
  if (pair.state && score.parts && score.score > 0) {
    Object.assign(outcome.found, explainState(pair.state, regions, score.score));
  } else if (score.parts && (score.score > 0 || observe || (layouts.original?.features && layouts.namesShapes))) {
    const pixels = { original: left, candidate: right, scale };
    const facts = { matches: score.matches, regions, layouts, pixels, ignored };
    const { warning, ...explanation } = await explanationOf(pair, rendered, facts, observe);
    // Of a view that is right, only the samples say anything.
    const said = score.score > 0 || observe ? explanation : { samples: explanation.samples };
    outcome.found = withWarnings({ ...outcome.found, ...said }, [warning]);
  }
  return { ...outcome, pictures: files };
}

function outcomeOf(
  rendered: RenderedView,
  score: Figures,
  regions: Measurement['regions'],
  rules: IgnoreRule[],
  doubts?: Doubt[],
): ViewOutcome {
  const { original, candidate, pictures } = rendered;
  const areaRules = rules.filter((rule) => !rule.text);
  const sizes = { original: sizeOf(pictures.original), candidate: sizeOf(pictures.candidate) };
  return {
    found: {
      score: score.score,
      parts: score.parts,
      defects: score.parts && defectsOf(score.matches),
      criticalDefects: score.criticalDefects,
      realText: score.realText,
      drawnText: score.drawnText,
      showsOnlyPictureFiles: candidate.showsOnlyPictureFiles,
      semantics: semanticsOf(rendered, sizes.original, score),
      ...warned(viewWarnings(rendered, score, sizes, areaRules, doubts)),
      sizes,
      scale: pictures.original.scale,
      regions,
      regionCount: score.regions.length,
      defectArea: score.defectArea,
      lostArea: score.lostArea,
      ignored: rules.length > 0 ? ignoredParts(rules, areaRules, score) : undefined,
      images: { original: 'original.png', candidate: 'candidate.png' },
      renderers: { original: original.renderer, candidate: candidate.renderer },
      drawnWith: rendered.drawnWith,
      fonts: { original: original.fonts, candidate: candidate.fonts },
      unstable: original.unstable || candidate.unstable || undefined,
    },
    loaded: { original: original.loaded, candidate: candidate.loaded },
    volatile: original.volatile || candidate.volatile,
  };
}

function semanticsOf(
  { original, candidate, rest }: RenderedView,
  size: Size,
  { regions }: Figures,
): Measurement['semantics'] {
  if (!original.outline || !candidate.outline) return undefined;
  const shown = shownIn(original.outline, size);
  return compareOutlines(rest ? broughtBy(shown, rest.original.outline ?? [], regions) : shown, candidate.outline);
}

async function layoutsOf({ original, candidate }: RenderedPair): Promise<Layouts> {
  return {
    original: await original.layout?.(),
    candidate: await blaming('candidate', async () => candidate.layout?.()),
  };
}

/** All that two equal pictures need of their layouts. */
async function textsOf({ original, candidate }: RenderedPair, seeksDrawnText = false): Promise<Layouts> {
  const read = async ({ texts, layout }: Rendering): Promise<Layout | undefined> =>
    texts ? { elements: [], texts: await texts() } : layout?.();
  const wanted = await read(original);
  return {
    original: wanted,
    candidate: wanted || seeksDrawnText ? await blaming('candidate', () => read(candidate)) : undefined,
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
