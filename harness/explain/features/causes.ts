// The causes of views whose originals have features. They follow from the whole run.
import type { ViewCause } from '../../model/causes.js';
import type { FaultKind, Feature, SampleFault, Samples } from '../../model/features.js';
import type { ContentKind } from '../../model/layout.js';
import type { Measurement } from '../../model/results.js';
import { listed } from '../../system/text.js';
import { SHAPES } from '../causes/content.js';
import { groupBy, highest, rounded, sum, upperMedian } from '../causes/numbers.js';
import { type Blame, blameFeatures } from './blame.js';
import { errorOf, FAULTS, phraseOf, sizeText } from './faults.js';
import { type Condition, featureIn, type RunSample } from './suspects.js';

export type Sampled = Pick<Measurement, 'id' | 'suite' | 'case' | 'samples'>;

export interface PlacedSample extends RunSample {
  suite: string;
  view: string;
}

/** What one fault comes to. */
export interface SampleCause {
  at: PlacedSample;
  cause: ViewCause;
}

interface Found {
  at: PlacedSample;
  fault: SampleFault;
}

const MOST_NAMED = 4;
const MOST_VALUES = 8;
const LEAST_COST = 0.0005;

export function placedSamples(results: Sampled[]): PlacedSample[] {
  return results.flatMap(({ id, suite, case: name, samples }) =>
    (samples?.samples ?? []).map((sample) => {
      const { features, shapes } = samples as Samples;
      return {
        sample,
        suite,
        view: id,
        file: `${suite}/${name}`,
        place: shapes[sample.shape],
        features: sample.features.map((index) => features[index]),
      };
    }),
  );
}

/** `samples` are those of one suite, since each has a converter of its own. */
export function causesOfSamples(samples: PlacedSample[]): SampleCause[] {
  const open = new Map(samples.flatMap((at) => at.sample.faults.map((fault) => [fault, { at, fault }] as const)));
  const named = [...groupBy(blameFeatures(samples), ({ name }) => name).values()].flatMap((blames) => {
    const found = blames.flatMap((blame) =>
      blame.wrong.flatMap((at) =>
        at.sample.faults.filter(({ kind }) => kind === blame.kind).map((fault) => ({ at, fault, blame })),
      ),
    );
    for (const { fault } of found) open.delete(fault);
    const { kind, shared } = featureCause(blames, found);
    return found.map(({ at, fault, blame }) => {
      const { excerpt, value, inherited } = featureIn(at, blame, blame.kind);
      // Only a fault that the hint speaks of makes an example.
      const quoted = fault.kind === kind && { excerpt, value, inherited, error: errorOf(fault) };
      return { at, cause: { ...fault.cause, ...shared, source: { ...at.place, ...quoted } } };
    });
  });
  const measured = groupBy(open.values(), ({ fault: { kind, amount } }) =>
    FAULTS[kind].directed || kind === 'wrap' || kind === 'extra-text' ? `${kind}|${Math.sign(amount ?? 0)}` : undefined,
  );
  const unnamed = [...measured].flatMap(([key, found]) => {
    const { cause: kind, noun } = FAULTS[found[0].fault.kind];
    const shared = key && { kind, key, hint: `${noun} ${phraseOf(found.map(({ fault }) => fault))}` };
    return found.map(({ at, fault }) => ({ at, cause: { ...fault.cause, ...shared, source: at.place } }));
  });
  return [...named, ...unnamed];
}

/** One for each key, with the example that costs most. */
export function mergedCauses(causes: ViewCause[]): ViewCause[] {
  return [...groupBy(causes, ({ key, wanted }) => `${key}|${wanted}`).values()]
    .map((some) => ({
      ...(highest(some, ({ cost, source }) => cost + (source?.excerpt === undefined ? 0 : 100)) as ViewCause),
      cost: rounded(
        sum(some, ({ cost }) => cost),
        3,
      ),
    }))
    .filter(({ cost }) => cost >= LEAST_COST)
    .sort((a, b) => b.cost - a.cost);
}

/** All that one feature is blamed for is one cause, which is worded by its costliest kind of fault. */
function featureCause(
  blames: Blame<PlacedSample>[],
  found: Found[],
): { kind: FaultKind; shared: Omit<ViewCause, 'cost'> } {
  const main = highest(groupBy(found, ({ fault }) => fault.kind).values(), (some) =>
    sum(some, ({ fault }) => fault.cause.cost),
  ) as Found[];
  const { kind } = main[0].fault;
  const leading = blames.filter((blame) => blame.kind === kind);
  const [first] = leading;
  const members = new Set(leading.flatMap((blame) => blame.members));
  const wrong = leading.flatMap((blame) => blame.wrong);
  const features = leading.flatMap((blame) => blame.wrong.map((at) => featureIn(at, blame, blame.kind)));
  const variants = [...groupBy(features, ({ variant }) => variant)]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([variant]) => variant);
  const values =
    variants.includes(undefined) || (variants.length > MOST_NAMED && first.variant === undefined && !first.isNarrowed)
      ? undefined
      : (variants as string[]);
  const together = first.together.filter((name) => leading.every((blame) => blame.together.includes(name)));
  const meanings = new Set(features.map(({ meaning }) => meaning));
  const meaning =
    meanings.size === 1
      ? features[0].meaning
      : features.find(({ variant, meaning }) => meaning && variant === undefined)?.meaning;
  const name = values && !meaning?.includes('#') ? `${first.name}: ${listed(values, MOST_NAMED)}` : first.name;
  const words =
    meaning?.replace('#', () =>
      listed(
        variants.filter((each) => each !== undefined),
        MOST_NAMED,
      ),
    ) ?? `with ${name}`;
  const names = [
    meaning === undefined ? '' : name,
    originText(leading),
    together.length > 0 && `always with ${listed(together, MOST_NAMED)}`,
  ]
    .filter(Boolean)
    .join('; ');
  const faults = wrong.map(({ sample }) => sample.faults.find((fault) => fault.kind === kind) as SampleFault);
  const shared = {
    kind: FAULTS[kind].cause,
    key: `feature|${main[0].at.suite}|${first.name}`,
    hint: [FAULTS[kind].noun ?? nounOf(wrong), words, names && `(${names})`, phraseOf(faults)]
      .filter(Boolean)
      .join(' '),
    found: undefined,
    wanted: undefined,
    feature: first.name,
    variants: values,
    together: together.length > 0 ? together : undefined,
    evidence: { with: { wrong: wrong.length, all: members.size }, without: first.without },
    byValue: errorsByValue(features, faults),
  };
  return { kind, shared };
}

/** Each of `features` is that of the fault at its index. */
function errorsByValue(features: Feature[], faults: SampleFault[]): ViewCause['byValue'] {
  const groups = [...groupBy(faults.keys(), (at) => features[at].value ?? features[at].variant)];
  if (!FAULTS[faults[0].kind].unit || groups.length < 2) return undefined;
  return groups
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, MOST_VALUES)
    .flatMap(([value, some]) => {
      const amount = upperMedian(some.map((at) => faults[at].amount ?? 0));
      return value === undefined
        ? []
        : { value, shapes: some.length, error: sizeText({ kind: faults[0].kind, amount }) };
    });
}

function originText(conditions: Condition[]): string | undefined {
  const origins = [...new Set(conditions.map(({ origin }) => origin))];
  if (origins.includes(undefined) || (origins.includes(false) && origins.length > 1)) return undefined;
  if (origins.includes(true)) return 'inherited';
  return origins[0] === false ? 'not inherited' : `from ${origins.join(' or ')}`;
}

function nounOf(samples: PlacedSample[]): string {
  if (samples[0].place.node) return 'Layers';
  const [kind, ...others] = new Set(samples.map(({ place }) => place.kind));
  return others.length > 0 ? SHAPES.shape : SHAPES[kind as ContentKind];
}
