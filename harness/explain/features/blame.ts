// Finds the features that separate wrong shapes and runs from right ones. The best is blamed first, and its shapes are
// then set aside, since a real converter has many bugs at once.
import type { FaultKind, Tally } from '../../model/features.js';
import { groupBy, highest, sum } from '../causes/numbers.js';
import { type Condition, featureIn, type RunSample, type Suspect, suspectsIn } from './suspects.js';

/** Scores are natural logarithms of how much likelier the counts are if the feature matters than if it does not. */
const LEAST_SCORE = { flawless: 2.2, other: 3.5 };
/** One bug often shows in several ways, so a feature gains from another kind of fault that it is blamed for, or leads in. */
const BONUS = { toPass: 2, toLead: 4, mostlyRight: -2 };
/** The share of those with a feature that must be wrong: always, and where hardly any without it are. */
const LEAST_SHARE = { usual: 0.5, stark: 0.25 };

/**
 * Scores are scaled down so that the best is at most this. Otherwise, in a large corpus, a slight lead would outweigh
 * every prior.
 */
const MOST_EVIDENCE = 25;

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

interface Scored<S> {
  suspect: Suspect<S>;
  score: number;
  /** Whether it is enough alone, and for a feature that is blamed for another kind of fault. */
  passes: { alone: boolean; again: boolean };
  hasLeftOvers?: boolean;
}

export function blameFeatures<S extends RunSample>(samples: S[]): Blame<S>[] {
  const kinds = new Set(samples.flatMap(({ sample }) => sample.faults.map(({ kind }) => kind)));
  const searches = [...kinds].sort().map((kind) => new Search(kind, samples));
  for (;;) {
    const elsewhere = (names: string[][], own: number): Set<string> =>
      new Set(names.filter((_, at) => at !== own).flat());
    const blamed = searches.map(({ blames }) => blames.flatMap(({ name, together }) => [name, ...together]));
    const leading = searches.map((search, at) => [
      ...blamed[at],
      search.best(elsewhere(blamed, at))?.suspect.name ?? '',
    ]);
    const bests = searches.flatMap((search, at) => {
      const best = search.best(elsewhere(blamed, at), elsewhere(leading, at));
      return best ? { search, ...best } : [];
    });
    const best = highest(bests, ({ score, suspect }) => score + suspect.prior);
    if (!best) return searches.flatMap((search) => search.result());
    best.search.accept(best.suspect);
  }
}

/** For one kind of fault. */
class Search<S extends RunSample> {
  readonly blames: Omit<Blame<S>, 'without'>[] = [];
  /** Those that could have shown it, less those that a blamed feature accounts for. */
  private readonly open: Set<S>;
  private readonly wrong: Set<S>;
  private readonly weights: Map<S, number>;
  private readonly suspects: Suspect<S>[];
  /** Wrong ones that meet a blamed feature, but not in its direction, each with that feature's name. */
  private readonly leftOver = new Map<S, string>();
  private scored?: Scored<S>[];

  constructor(
    private readonly kind: FaultKind,
    all: S[],
  ) {
    this.open = new Set(all.filter(({ sample }) => sample.tested.includes(kind)));
    this.wrong = new Set([...this.open].filter(({ sample }) => sample.faults.some((fault) => fault.kind === kind)));
    ({ suspects: this.suspects, weights: this.weights } = suspectsIn([...this.open], this.wrong, kind));
  }

  best(blamed: Set<string>, favoured = blamed): Scored<S> | undefined {
    this.scored ??= this.scores().map((each) => ({
      ...each,
      hasLeftOvers: each.suspect.members.some(
        (member) => this.leftOver.get(member) === each.suspect.name && this.open.has(member),
      ),
    }));
    const passing = this.scored.filter(
      ({ passes, suspect }) => passes.alone || (passes.again && blamed.has(suspect.name)),
    );
    const trust = Math.min(1, MOST_EVIDENCE / Math.max(...passing.map(({ score }) => score), 1));
    // The samples that a blamed feature left unexplained all have that feature, so prefer another one.
    const fresh = passing.filter(({ hasLeftOvers }) => !hasLeftOvers);
    return highest(
      fresh.length > 0 ? fresh : passing,
      ({ score, suspect }) => score * trust + suspect.prior + (favoured.has(suspect.name) ? BONUS.toLead : 0),
    );
  }

  accept(suspect: Suspect<S>): undefined {
    const { name, variant, origin } = suspect;
    const open = suspect.members.filter((each) => this.open.has(each));
    const byValue = [...groupBy(open, (each) => featureIn(each, suspect, this.kind).variant).values()];
    const kept = byValue.filter((some) => this.shareWrong(some) >= this.shareWrong(open) / 2).flat();
    const coinciding = this.coincidingWith(new Set(kept));
    const whole = coinciding.find((other) => other.name === suspect.partOf);
    if (whole && whole.name !== name) return this.accept(whole);
    const together = togetherWith(suspect, coinciding);
    const isNarrowed = kept.length < open.length;
    const members = [...kept, ...(isNarrowed ? [] : this.takeOver(suspect))];
    const wrong = new Set(this.alike(members.filter((each) => this.wrong.has(each))));
    // The right samples are set aside too. Left in, they would skew the counts of every other feature.
    for (const each of members) {
      if (wrong.has(each) || !this.wrong.has(each)) this.open.delete(each);
      else this.leftOver.set(each, name);
    }
    this.scored = undefined;
    this.blames.push({ name, variant, origin, kind: this.kind, members, wrong: [...wrong], together, isNarrowed });
  }

  /** Only at the end is it known what else is wrong for reasons of its own. */
  result(): Blame<S>[] {
    return this.blames.flatMap((blame) => {
      const members = new Set(this.blames.flatMap((each) => (each.name === blame.name ? each.members : [])));
      const others = [...this.open].filter((each) => !members.has(each));
      const without = { wrong: others.filter((each) => this.wrong.has(each)).length, all: others.length };
      return blame.wrong.length > 0 ? { ...blame, without } : [];
    });
  }

  private scores(): Scored<S>[] {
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
      const [share, otherShare] = [own.wrong / own.all, others.wrong / others.all];
      // What all have separates nothing.
      if (others.all < 1e-6) return { suspect, score: 0, passes: { alone: false, again: share >= 0.8 } };
      const [isAlways, isOnly] = [share > 0.999, otherShare < 0.001];
      const separates =
        share >= LEAST_SHARE.usual
          ? share - otherShare >= 0.3 && (own.wrong > 1 || isOnly || (isAlways && suspect.isLikeliest))
          : share >= LEAST_SHARE.stark && share >= 10 * otherShare && own.wrong >= 2.5;
      const ratio = likelihoodOf(own) + likelihoodOf(others) - likelihoodOf(whole);
      const score = ratio + (share < LEAST_SHARE.usual ? BONUS.mostlyRight : 0);
      const least = LEAST_SCORE[isAlways && isOnly ? 'flawless' : 'other'];
      const again =
        (separates && score + BONUS.toPass >= least) || (isOnly && share >= LEAST_SHARE.stark && ratio >= BONUS.toPass);
      return again ? { suspect, score, passes: { alone: separates && score >= least, again } } : [];
    });
  }

  /** A sample that has two blamed features goes to the one that is more surely wrong. */
  private takeOver({ name, members }: Suspect<S>): S[] {
    const sureness = (some: S[]): number => (this.shareWrong(some) * some.length + 1) / (some.length + 2);
    const own = new Set(members);
    const weaker = this.blames.filter((blame) => blame.name !== name && sureness(blame.members) < sureness(members));
    return weaker.flatMap((blame) => {
      const explained = new Set(blame.wrong);
      const taken = new Set(
        blame.members.filter((each) => own.has(each) && (explained.has(each) || !this.wrong.has(each))),
      );
      blame.members = blame.members.filter((each) => !taken.has(each));
      blame.wrong = blame.wrong.filter((each) => !taken.has(each));
      return [...taken];
    });
  }

  private coincidingWith(members: Set<S>): Suspect<S>[] {
    return this.suspects.filter((other) => {
      const open = other.members.filter((each) => this.open.has(each));
      return other.origin === undefined && open.length === members.size && open.every((each) => members.has(each));
    });
  }

  /** Where most are off in one direction, the rest are so for another reason. */
  private alike(wrong: S[]): S[] {
    const signOf = ({ sample }: S): number =>
      Math.sign(sample.faults.find(({ kind }) => kind === this.kind)?.amount ?? 0);
    return [...groupBy(wrong, signOf).values()].find((some) => 3 * some.length >= 2 * wrong.length) ?? wrong;
  }

  private shareWrong(some: S[]): number {
    return sum(some, (each) => Number(this.wrong.has(each))) / (some.length || 1);
  }
}

/** The other features that the same samples have, without those that are only details of one that is named. */
function togetherWith<S>({ name, isListed }: Suspect<S>, coinciding: Suspect<S>[]): string[] {
  const names = new Set([name, ...coinciding.map((other) => other.name)]);
  const isDetail = ({ partOf, ...other }: Suspect<S>): boolean =>
    partOf !== undefined && (names.has(partOf) || (isListed && !other.isListed));
  const others = coinciding
    .filter((other) => other.name !== name && !isDetail(other))
    .sort((a, b) => b.prior - a.prior);
  return [...new Set(others.map((other) => other.name))];
}

/** Of the counts, at the rate that fits them best. */
function likelihoodOf({ wrong, all }: Tally): number {
  return sum([wrong, all - wrong], (count) => (count > 1e-9 ? count * Math.log(count / all) : 0));
}
