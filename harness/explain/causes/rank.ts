import { type Cause, MAX_VIEW_CAUSES, type RunExplanation, type ViewCause } from '../../model/causes.js';
import { distance, parseColour } from '../../model/colours.js';
import type { Measurement } from '../../model/results.js';
import { counted } from '../../system/text.js';
import { causesOfSamples, mergedCauses, placedSamples } from '../features/causes.js';
import { inSupportOrder, supportOf } from '../features/support.js';
import { groupBy, highest, rounded, sum } from './numbers.js';

type Explained = Pick<
  Measurement,
  'id' | 'suite' | 'case' | 'score' | 'causes' | 'byContent' | 'missingFontCost' | 'samples'
>;
type Instance = ViewCause & { result: Explained };

const MAX_CAUSES = 50;
const MAX_EXAMPLES = 5;

/**
 * Ranks the causes of some results by their part of the mean. It reads nothing else, so shards join to the same.
 * Results with samples come back with the causes that those give, and without the samples.
 */
export function explainRun<R extends Explained>(results: R[]): Omit<RunExplanation, 'fixes'> & { results: R[] } {
  const suites = [...groupBy(placedSamples(results), ({ suite }) => suite).values()].map((samples) => ({
    samples,
    causes: causesOfSamples(samples),
  }));
  const byView = groupBy(
    suites.flatMap(({ causes }) => causes),
    ({ at }) => at.view,
  );
  const explained = results.map(({ samples, ...result }) => {
    const causes =
      samples && mergedCauses([...samples.causes, ...(byView.get(result.id) ?? []).map(({ cause }) => cause)]);
    return { ...result, ...(causes?.length && { causes }) } as R;
  });
  const scored = explained.filter(({ score }) => score !== null);
  if (scored.length === 0) return { results: explained };
  const ofFonts = (suite: string): ViewCause[] =>
    results.flatMap((each) => (each.suite === suite && each.samples?.causes.filter(({ font }) => font)) || []);
  const features = suites
    .flatMap(({ samples, causes }) => supportOf(samples, causes, ofFonts(samples[0].suite)))
    .map((row) => ({ ...row, cost: rounded(row.cost / scored.length, 4) }));
  return {
    results: explained.map((each, index) =>
      results[index].samples && each.causes ? { ...each, causes: each.causes.slice(0, MAX_VIEW_CAUSES) } : each,
    ),
    ...ranked(scored),
    features: features.length > 0 ? features.sort(inSupportOrder) : undefined,
  };
}

function ranked(scored: Explained[]): Pick<RunExplanation, 'causes' | 'breakdown'> {
  const partOfMean = (cost: number): number => rounded(cost / scored.length, 4);
  const order = new Map(scored.map(({ id }, index) => [id, index]));
  const instances = scored.flatMap((result) => (result.causes ?? []).map((cause) => ({ ...cause, result })));
  const causes = alike(instances).map((group): Cause => {
    const usual = highest(groupBy(group, ({ hint }) => hint).values(), (some) => sum(some, ({ cost }) => cost));
    const [
      { kind, hint, found, wanted, declarations, font, fix, noFix, feature, variants, together, evidence, byValue },
    ] = usual as Instance[];
    const views = [...new Set(group.map(({ result }) => result.id))];
    return {
      kind,
      hint: evidence ? hint : hint + extentOf(group),
      feature,
      variants,
      together,
      evidence,
      byValue,
      found,
      wanted,
      declarations,
      font,
      cost: partOfMean(sum(group, ({ cost }) => cost)),
      views: views.sort((a, b) => (order.get(a) as number) - (order.get(b) as number)),
      examples: group
        .filter(({ source }) => !evidence || source?.excerpt !== undefined)
        .slice(0, MAX_EXAMPLES)
        .map(({ result, cost, region, box, candidateBox, source }) => ({
          view: result.id,
          cost,
          region,
          box,
          candidateBox,
          source,
        })),
      fix,
      noFix,
    };
  });
  const content = groupBy(
    scored.flatMap(({ byContent = {} }) => Object.entries(byContent)),
    ([kind]) => kind,
  );
  return {
    causes: causes.sort((a, b) => b.cost - a.cost).filter(({ fix }, index) => fix || index < MAX_CAUSES),
    breakdown: {
      content: [...content]
        .map(([kind, costs]) => ({ kind, cost: partOfMean(sum(costs, ([, cost]) => cost)) }))
        .sort((a, b) => b.cost - a.cost),
      missingFonts: partOfMean(sum(scored, ({ missingFontCost = 0 }) => missingFontCost)),
    },
  };
}

/** Groups those with one key that want about the same, the costliest first. Estimates from pixels vary a little. */
export function alike<T extends Pick<ViewCause, 'kind' | 'key' | 'found' | 'wanted' | 'font' | 'cost'>>(
  items: T[],
): T[][] {
  const byCost = items.toSorted((a, b) => b.cost - a.cost);
  return [...groupBy(byCost, ({ key }) => key).values()].flatMap((sameKey) => {
    const groups: T[][] = [];
    for (const item of sameKey) groups.find(([first]) => wantsTheSame(first, item))?.push(item) ?? groups.push([item]);
    return groups;
  });
}

function wantsTheSame(
  a: Pick<ViewCause, 'kind' | 'found' | 'wanted' | 'font'>,
  b: Pick<ViewCause, 'found' | 'wanted'>,
): boolean {
  // A font's key holds its family, which sources spell differently.
  if ((a.wanted === b.wanted && a.found === b.found) || a.font) return true;
  const [first, second] = [a, b].map(({ wanted }) => parseColour(wanted)?.rgb);
  if (first && second) return distance(first, second) <= 6;
  if (!/^[-\d. px]+px$/.test(a.wanted ?? '') && a.kind !== 'line-height') return a.wanted === b.wanted;
  // By their errors, since one declaration may come to another length at each width.
  const [error, other] = [a, b].map(
    ({ found = '', wanted = '' }) => Number.parseFloat(found) - Number.parseFloat(wanted),
  );
  return Math.abs(error - other) <= Math.max(/gap|padding|width/.test(a.kind) ? 1 : 0, Math.abs(error) / 4);
}

/** " on 14 slides in 6 decks". */
function extentOf(group: Instance[]): string {
  const { source } = group[0];
  if (!source) return '';
  const [view, file] = source.node
    ? ['frame', 'design']
    : source.file && !source.part
      ? ['page', 'PDF']
      : ['slide', 'deck'];
  const views = new Set(group.map(({ result }) => result.id)).size;
  const files = new Set(group.map(({ result }) => `${result.suite}/${result.case}`)).size;
  return ` on ${counted(views, view)}${files > 1 ? ` in ${counted(files, file)}` : ''}`;
}
