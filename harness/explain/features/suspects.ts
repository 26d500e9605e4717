// The features that could explain one kind of fault, each also by its values and by where it is inherited from.
import type { SourcePlace } from '../../model/causes.js';
import type { FaultKind, Feature, Sample } from '../../model/features.js';
import { groupBy } from '../causes/numbers.js';

/** As natural logarithms. Each narrowing is one more chance to fit by luck, and a whole goes before its details. */
const PRIOR = { variant: -0.3, origin: -0.8, unlisted: -1, unusualFault: -0.7, detail: -0.01 };
/** A placeholder inherits from both, so a converter that does not follow it lacks both. */
const TEMPLATES = ['the layout', 'the master'];

export interface RunSample {
  sample: Sample;
  features: Feature[];
  file: string;
  place: SourcePlace;
}

/** A feature, or the part of its uses that have one value or come from one place. */
export interface Condition {
  name: string;
  variant?: string;
  /** `false` where the shape states it itself, and `true` for wherever it is inherited from. */
  origin?: string | boolean;
}

export interface Suspect<S> extends Condition {
  prior: number;
  partOf?: string;
  /** A glossary says what it means. */
  isListed: boolean;
  /** This kind of fault is the first that it explains. */
  isLikeliest: boolean;
  members: S[];
}

/** Those that some wrong sample meets, and how much each sample counts. */
export function suspectsIn<S extends RunSample>(
  samples: S[],
  wrong: Set<S>,
  kind: FaultKind,
): { suspects: Suspect<S>[]; weights: Map<S, number> } {
  const suspects = new Map<string, Suspect<S>>();
  const sole = (suspect: Suspect<S>): Suspect<S> => {
    const key = `${suspect.name}\n${suspect.variant}\n${suspect.origin}`;
    if (!suspects.has(key)) suspects.set(key, suspect);
    return suspects.get(key) as Suspect<S>;
  };
  const bySignature = new Map<string, { id: number; met: Suspect<S>[] }>();
  const enrol = (each: S, feature: Feature): number => {
    const signature = `${feature.name}\n${feature.variant}\n${feature.inherited?.kind}`;
    const known = bySignature.get(signature) ?? { id: bySignature.size, met: suspectsOf<S>(feature, kind).map(sole) };
    bySignature.set(signature, known);
    for (const { members } of known.met) if (members.at(-1) !== each) members.push(each);
    return known.id;
  };
  const likenessOf = (each: S): string => {
    const ids = each.features.filter(({ explains }) => explains.includes(kind)).map((feature) => enrol(each, feature));
    return [each.file, wrong.has(each), ...ids.sort()].join();
  };
  const weights = new Map<S, number>();
  // A logo on every slide of a deck is not forty pieces of evidence, and like shapes of one file are not quite.
  for (const alike of groupBy(samples, likenessOf).values())
    for (const copies of groupBy(alike, ({ place }) => place.name).values())
      for (const each of copies) weights.set(each, alike.length ** -0.2 * copies.length ** -0.3);
  return { suspects: [...suspects.values()].filter(({ members }) => members.some((each) => wrong.has(each))), weights };
}

/** The one by which a sample meets a condition. */
export function featureIn({ features }: RunSample, { name, variant, origin }: Condition, kind: FaultKind): Feature {
  const meets = (feature: Feature): boolean =>
    feature.name === name &&
    (variant === undefined || variant === feature.variant) &&
    (origin === undefined || originsOf(feature).includes(origin));
  return features.find((feature) => meets(feature) && feature.explains.includes(kind)) as Feature;
}

function originsOf({ inherited }: Feature): (string | boolean)[] {
  if (!inherited) return [false];
  return [inherited.kind, true, ...(TEMPLATES.includes(inherited.kind) ? [TEMPLATES.join(' or ')] : [])];
}

function suspectsOf<S>(feature: Feature, kind: FaultKind): Suspect<S>[] {
  const { name, meaning, explains, partOf } = feature;
  const [isListed, isLikeliest] = [meaning !== undefined, explains[0] === kind];
  const prior = (isListed ? 0 : PRIOR.unlisted) + (isLikeliest ? 0 : PRIOR.unusualFault) + (partOf ? PRIOR.detail : 0);
  return [...new Set([undefined, feature.variant])].flatMap((variant) =>
    [undefined, ...originsOf(feature)].map((origin) => ({
      ...{ name, variant, origin, partOf, isListed, isLikeliest, members: [] },
      prior: prior + (variant === undefined ? 0 : PRIOR.variant) + (origin === undefined ? 0 : PRIOR.origin),
    })),
  );
}
