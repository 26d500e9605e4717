// Finds the features that separate wrong shapes and runs from right ones. The best is blamed first, and what it explains
// is then set aside, since a real converter has many bugs at once.
import type { SourcePlace } from '../../model/causes.js';
import type { FaultKind, Feature, Sample, Tally } from '../../model/features.js';
import { groupBy, highest, sum } from '../causes/numbers.js';

/** Scores are natural logarithms of how much likelier the counts are if the feature matters than if it does not. */
const LEAST_SCORE = { flawless: 2.2, other: 3.5 };
/** Each narrowing of a feature is one more thing to try, and so one more chance to fit by luck. */
const PRIOR = { variant: -0.3, origin: -0.8, unlisted: -1, unusualFault: -0.7, blamedAlready: 2, mostlyRight: -2 };
/** The share of those with a feature that must be wrong: always, and where hardly any without it are. */
const LEAST_SHARE = { usual: 0.5, stark: 0.25 };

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

/** A condition that explains one kind of fault. */
export interface Blame<S extends RunSample> extends Condition {
  kind: FaultKind;
  /** All that meet the condition and could have shown the fault, and those of them that do. */
  members: S[];
  wrong: S[];
  without: Tally;
  /** Other features that could explain it, and that the very same samples have. */
  together: string[];
  /** Some of the feature's values were left out, since those are mostly right. */
  isNarrowed: boolean;
}

interface Suspect<S> extends Condition {
  prior: number;
  partOf?: string;
  /** The glossary says what it means. */
  isListed: boolean;
  members: S[];
}

/** The one by which a sample meets a condition. */
export function featureIn({ features }: RunSample, condition: Condition, kind: FaultKind): Feature {
  return features.find((feature) => meets(condition, feature) && feature.explains.includes(kind)) as Feature;
}

function meets({ name, variant, origin }: Condition, feature: Feature): boolean {
  return (
    feature.name === name &&
    (variant === undefined || variant === feature.variant) &&
    (origin === undefined || originsOf(feature).includes(origin))
  );
}

const originsOf = ({ inherited }: Pick<Feature, 'inherited'>): (string | boolean)[] =>
  inherited ? [inherited.kind, true] : [false];

export function blameFeatures<S extends RunSample>(samples: S[]): Blame<S>[] {
  const kinds = new Set(samples.flatMap(({ sample }) => sample.faults.map(({ kind }) => kind)));
  const searches = [...kinds].sort().map((kind) => new Search(kind, samples));
  const blames: Blame<S>[] = [];
  const blamed = new Set<string>();
  for (;;) {
    // One bug often shows in several ways.
    const leaders = searches.map((search) => search.best(blamed)?.name);
    const favoured = (own: number): Set<string | undefined> =>
      new Set([...blamed, ...leaders.filter((_, index) => index !== own)]);
    const best = highest(
      searches.flatMap((search, index) => search.best(blamed, favoured(index)) ?? []),
      ({ score }) => score,
    );
    if (!best) break;
    blames.push(best.accept());
    blamed.add(blames[blames.length - 1].name);
  }
  // Only now is it known what else is wrong for reasons of its own.
  return blames.map((blame) => ({
    ...blame,
    without: (searches.find(({ kind }) => kind === blame.kind) as Search<S>).without(
      blames.filter(({ name, kind }) => name === blame.name && kind === blame.kind),
    ),
  }));
}

/** For one kind of fault. */
class Search<S extends RunSample> {
  /** Those that could have shown it, less those that a blamed feature accounts for. */
  private readonly open: Set<S>;
  private readonly wrong: Set<S>;
  private readonly weights = new Map<S, number>();
  private readonly suspects: Suspect<S>[];
  private scored?: { suspect: Suspect<S>; score: number; least: number }[];

  constructor(
    readonly kind: FaultKind,
    all: S[],
  ) {
    this.open = new Set(all.filter(({ sample }) => sample.tested.includes(kind)));
    this.wrong = new Set([...this.open].filter(({ sample }) => sample.faults.some((fault) => fault.kind === kind)));
    const suspects = new Map<string, Suspect<S>>();
    const likenessOf = (each: S): string => {
      const keys = each.features
        .filter(({ explains }) => explains.includes(kind))
        .flatMap((feature) =>
          suspectsOf<S>(feature, kind).map((suspect) => {
            const key = `${suspect.name}\n${suspect.variant}\n${suspect.origin}`;
            if (!suspects.has(key)) suspects.set(key, suspect);
            const { members } = suspects.get(key) as Suspect<S>;
            if (members.at(-1) !== each) members.push(each);
            return key;
          }),
        );
      return [each.file, this.wrong.has(each), ...keys].join('\n');
    };
    // A logo on every slide of a deck is not forty pieces of evidence, and like shapes of one file are not quite.
    for (const alike of groupBy(this.open, likenessOf).values())
      for (const copies of groupBy(alike, ({ place }) => place.name).values())
        for (const each of copies) this.weights.set(each, alike.length ** -0.2 * copies.length ** -0.3);
    this.suspects = [...suspects.values()].filter(({ members }) => members.some((each) => this.wrong.has(each)));
  }

  /** A feature that is `blamed` already needs less evidence, and one that is `favoured` goes before its rivals. */
  best(
    blamed: Set<string>,
    favoured: Set<string | undefined> = blamed,
  ): { name: string; score: number; accept(): Blame<S> } | undefined {
    this.scored ??= this.scores();
    const bonusIn = (names: Set<string | undefined>, { name }: Condition): number =>
      names.has(name) ? PRIOR.blamedAlready : 0;
    // A whole goes before its details, which are as likely by the counts.
    const best = highest(
      this.scored.filter(({ score, least, suspect }) => score + bonusIn(blamed, suspect) >= least),
      ({ score, suspect }) => score + 2 * bonusIn(favoured, suspect) + suspect.prior - (suspect.partOf ? 0.01 : 0),
    );
    return (
      best && {
        name: best.suspect.name,
        score: best.score + best.suspect.prior,
        accept: () => this.accept(best.suspect),
      }
    );
  }

  without(blames: Blame<S>[]): Tally {
    const members = new Set(blames.flatMap((blame) => blame.members));
    const others = [...this.open].filter((each) => !members.has(each));
    return { wrong: others.filter((each) => this.wrong.has(each)).length, all: others.length };
  }

  private scores(): { suspect: Suspect<S>; score: number; least: number }[] {
    const tally = (some: Iterable<S>): Tally => ({
      wrong: sum(some, (each) =>
        this.wrong.has(each) && this.open.has(each) ? (this.weights.get(each) as number) : 0,
      ),
      all: sum(some, (each) => (this.open.has(each) ? (this.weights.get(each) as number) : 0)),
    });
    const whole = tally(this.open);
    return this.suspects.flatMap((suspect) => {
      const own = tally(suspect.members);
      const others = { wrong: Math.max(0, whole.wrong - own.wrong), all: whole.all - own.all };
      if (own.wrong === 0) return [];
      // What all have separates nothing, so it takes another kind of fault to tell.
      if (others.all < 1e-6) return own.wrong >= 0.8 * own.all ? { suspect, score: 0, least: PRIOR.blamedAlready } : [];
      const [share, otherShare] = [own.wrong / own.all, others.wrong / others.all];
      const separates =
        share >= LEAST_SHARE.usual
          ? share - otherShare >= 0.3 && (own.wrong > 1 || share > 0.999 || otherShare < 0.001)
          : share >= LEAST_SHARE.stark && share >= 10 * otherShare && own.wrong >= 2.5;
      const isFlawless = share > 0.999 && otherShare < 0.001;
      const score =
        likelihoodOf(own) +
        likelihoodOf(others) -
        likelihoodOf(whole) +
        (share < LEAST_SHARE.usual ? PRIOR.mostlyRight : 0);
      return separates ? { suspect, score, least: LEAST_SCORE[isFlawless ? 'flawless' : 'other'] } : [];
    });
  }

  private accept(suspect: Suspect<S>): Blame<S> {
    const { name, variant, origin } = suspect;
    const all = suspect.members.filter((each) => this.open.has(each));
    const byValue = [...groupBy(all, (each) => featureIn(each, suspect, this.kind).variant).values()];
    const shareOf = (some: S[]): number => sum(some, (each) => Number(this.wrong.has(each))) / some.length;
    const members = byValue.filter((some) => shareOf(some) >= shareOf(all) / 2).flat();
    const isMember = new Set(members);
    const twins = this.suspects.filter((other) => {
      const open = other.members.filter((each) => this.open.has(each));
      return other.origin === undefined && open.length === members.length && open.every((each) => isMember.has(each));
    });
    const names = new Set([name, ...twins.map((twin) => twin.name)]);
    const together = twins
      .filter(
        (twin) =>
          twin.name !== name && !names.has(twin.partOf ?? '') && (twin.isListed || !twin.partOf || !suspect.isListed),
      )
      .sort((a, b) => b.prior - a.prior);
    const wrong = this.alike(members.filter((each) => this.wrong.has(each)));
    // The right ones go too. Left alone, they would make any other feature look guilty.
    const isExplained = new Set(wrong);
    for (const each of members) if (isExplained.has(each) || !this.wrong.has(each)) this.open.delete(each);
    this.scored = undefined;
    return {
      name,
      variant,
      origin,
      kind: this.kind,
      members,
      wrong,
      without: { wrong: 0, all: 0 },
      together: [...new Set(together.map((twin) => twin.name))],
      isNarrowed: members.length < all.length,
    };
  }

  /** Where nearly all are off in one direction, the rest are so for another reason. */
  private alike(wrong: S[]): S[] {
    const signOf = ({ sample }: S): number =>
      Math.sign(sample.faults.find(({ kind }) => kind === this.kind)?.amount ?? 0);
    return [...groupBy(wrong, signOf).values()].find((some) => some.length >= 0.8 * wrong.length) ?? wrong;
  }
}

function suspectsOf<S>(
  { name, variant, inherited, meaning, explains, partOf }: Feature,
  kind: FaultKind,
): Suspect<S>[] {
  const prior = (meaning !== undefined ? 0 : PRIOR.unlisted) + (explains[0] === kind ? 0 : PRIOR.unusualFault);
  const origins = [{}, ...originsOf({ inherited }).map((origin) => ({ origin }))];
  const narrowings: Partial<Condition>[] =
    variant === undefined ? origins : [...origins, ...origins.map((each) => ({ ...each, variant }))];
  return narrowings.map((each) => ({
    name,
    ...each,
    partOf,
    isListed: meaning !== undefined,
    members: [],
    prior: prior + ('variant' in each ? PRIOR.variant : 0) + ('origin' in each ? PRIOR.origin : 0),
  }));
}

/** Of the counts, at the rate that fits them best. */
function likelihoodOf({ wrong, all }: Tally): number {
  return sum([wrong, all - wrong], (count) => (count > 1e-9 ? count * Math.log(count / all) : 0));
}
