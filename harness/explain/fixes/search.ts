import { highest, penalty, sum } from '../causes/numbers.js';
import { isNudge } from '../css/nudges.js';
import { type Edit, editsOf, keyOf, type TunedValue } from './edits.js';
import { estimatesOf, type Probe, type SearchState, slopesOf } from './estimates.js';
import { type Option, roundValuesNear, written } from './round-values.js';
import { additions, suspects } from './suspects.js';
import type { TrialView } from './trial-view.js';
import type { Tunable } from './tunable.js';

export interface TrialBudget {
  /** Values tried so far. */
  trials: number;
  isSpent(): boolean;
}

export interface ProposedEdit extends Edit {
  longhand: string;
  /** The names of the nodes that it applies to. */
  subjects: string[];
  /** By view: how much loss it removes. */
  gains: number[];
  /** The same for edits that work only together. */
  group: string;
  /** Of the first node that it applies to, or -Infinity where it moves no word. */
  top: number;
}

/** `text` is undefined for the value that the page has. */
interface Change {
  tunable: Tunable;
  text?: string;
  price: number;
}

/** The best that `tunable` leads to. That may be a change under a media query, or one that leaves a query's widths as they are. */
interface Move {
  tunable: Tunable;
  changes: Change[];
  gain: number;
  state: SearchState;
}

const [ALL, ALL_BUT_DRIFT] = [/./, /^(?!drift)/];
const FACE = /^(font-|letter-spacing)/;
const TYPE = /^(font-|line-height|letter-spacing|glyphs)/;

const TRACKS = /^grid-template-columns$/;
const GAPS = /^(margin|padding)-(top|bottom)$/;
const MAX_EDITS = 40;
/** In px. A margin that has collapsed into a larger one shows only after a long step. */
const PROBES = [2, 24];
/** How far an odd value is moved to try a round one, in px. */
const ROUNDING = 2;

/** Edits that bring the layout of all views nearer to the original. They are still to be scored. `refused` have been. */
export async function proposeEdits(views: TrialView[], budget: TrialBudget, refused: Edit[]): Promise<ProposedEdit[]> {
  return new Search(views, budget, new Set(refused.map((edit) => keyOf(edit) + edit.value))).run();
}

/**
 * Greedy: of all the declarations that could have caused an error, it sets the one whose best value removes most loss,
 * and goes on with the rest. At first it takes only edits that break next to nothing.
 */
class Search {
  private chosen = new Map<string, TunedValue & { price: number; group: string }>();
  private readonly settled = new Set<string>();
  private state!: SearchState;
  /** Which terms count, by what they are about. */
  private counted = ALL;

  constructor(
    private readonly views: TrialView[],
    private readonly budget: TrialBudget,
    private readonly refused: Set<string>,
  ) {}

  async run(): Promise<ProposedEdit[]> {
    const readings = await Promise.all(this.views.map(async (view) => (await view.measure([[]]))[0]));
    this.state = { readings, errors: this.views.map((view, index) => view.loss.errorsIn(readings[index])) };
    await this.setType();
    await this.setTracks();
    if (await this.sweep(this.tunables(), 2)) await this.retune();
    for (let sweeps = 0; sweeps < 2; sweeps++) {
      if (!(await this.sweep(this.tunables(), 1))) break;
      await this.retune();
    }
    await this.untangle();
    await this.roundOff();
    return this.proposals();
  }

  /**
   * Font properties go first, so that no margin compensates for them, and no letter spacing for a weight. Values from
   * an original page's CSS are then final, while those fitted to a screenshot may still be tuned.
   */
  private async setType(): Promise<void> {
    const isExact = this.views.every(({ page }) => page.evidence.original);

    for (let sweeps = 0; sweeps < (isExact ? 2 : 1); sweeps++) await this.setFirst(isExact ? TYPE : FACE);
    if (isExact) for (const id of this.chosen.keys()) this.settled.add(id);
    else await this.retune();
  }

  /** A padding can put a column's content in place, and leave the column wrong. So tracks that all widths ask for come first. */
  private async setTracks(): Promise<void> {
    const isAsked = ({ rule, longhand, number }: Tunable): boolean =>
      !number &&
      this.views.every(
        (view) => !view.applies(rule) || view.wantedValues.some((wantedValue) => wantedValue.longhand === longhand),
      );
    await this.setFirst(TRACKS, this.tunables().filter(isAsked));
  }

  /** Sets some properties by their own errors alone. */
  private async setFirst(properties: RegExp, tunables = this.tunables()): Promise<void> {
    this.counted = properties;
    await this.sweep(
      tunables.filter(({ longhand }) => properties.test(longhand)),
      2,
    );
    this.counted = ALL;
  }

  /** A gain is worked out again only for the tunable that leads, since most are independent. */
  private async sweep(tunables: Tunable[], harm: number): Promise<boolean> {
    const queue: (Move & { basis: SearchState })[] = [];
    const consider = async (tunable: Tunable): Promise<void> => {
      const move = await this.bestMove(tunable, harm);
      if (move && move.gain > 0.01) queue.push({ ...move, basis: this.state });
    };
    for (const tunable of tunables) await consider(tunable);
    const start = this.state;
    while (queue.length > 0 && this.chosen.size < MAX_EDITS) {
      const best = highest(queue, ({ gain }) => gain) as (typeof queue)[number];
      queue.splice(queue.indexOf(best), 1);
      if (best.basis === this.state) this.make(best);
      else await consider(best.tunable);
    }
    return this.state !== start;
  }

  /**
   * Where two wrong gaps cancel out, fixing either alone shifts the page. So this ignores the shift while it searches,
   * and keeps the result only if the whole is better.
   */
  private async untangle(): Promise<void> {
    const [chosen, state] = [new Map(this.chosen), this.state];
    this.counted = ALL_BUT_DRIFT;
    const hasChanged = await this.sweep(
      suspects(this.views, this.state.errors).filter(({ longhand }) => GAPS.test(longhand)),
      2,
    );
    this.counted = ALL;
    if (!hasChanged) return;
    await this.retune();
    if (!this.isBetterThan(chosen, state)) [this.chosen, this.state] = [chosen, state];
  }

  private isBetterThan(chosen: typeof this.chosen, state: SearchState): boolean {
    const priceOf = (settings: typeof chosen): number => sum(settings.values(), ({ price }) => price);
    return sum(this.gains(state.errors, 1), (gain) => gain) + priceOf(this.chosen) < priceOf(chosen);
  }

  /** An early value may have made up for a fault that has been fixed since. */
  private async retune(except?: Tunable): Promise<void> {
    if (this.chosen.size < 2) return;
    for (const { tunable } of [...this.chosen.values()]) {
      const move = tunable === except ? undefined : await this.bestMove(tunable, 1);
      if (move && move.gain > 0.01) this.make(move);
    }
  }

  /** Two odd values can make up for each other, so that neither improves alone. This rounds one, and tunes the rest. */
  private async roundOff(): Promise<void> {
    for (const id of [...this.chosen.keys()]) {
      const own = this.chosen.get(id);
      if (!own?.tunable.number || this.chosen.size < 2 || this.settled.has(id)) continue;
      const { tunable } = own;
      const near = roundValuesNear(tunable, Number.parseFloat(own.text), ROUNDING / own.tunable.number.px);
      for (const { text, price } of near
        .filter((option) => option.price + tunable.price < own.price - 0.1)
        .slice(0, 2)) {
        if (this.budget.isSpent()) return;
        const [chosen, state] = [new Map(this.chosen), this.state];
        const [rounded] = await this.statesWith([[{ tunable, text }]]);
        this.make({ tunable, changes: [{ tunable, text, price: price + tunable.price }], gain: 0, state: rounded });
        await this.retune(tunable);
        if (this.isBetterThan(chosen, state)) break;
        [this.chosen, this.state] = [chosen, state];
      }
    }
  }

  private make({ changes, state }: Move): void {
    for (const { tunable, text, price } of changes) {
      const group = this.chosen.get(tunable.id)?.group ?? keyOf(changes[0].tunable);
      if (text === undefined) this.chosen.delete(tunable.id);
      else this.chosen.set(tunable.id, { tunable, text, price, group });
    }
    this.state = state;
  }

  private tunables(): Tunable[] {
    return [suspects, additions].flatMap((of) => of(this.views, this.state.errors));
  }

  private async bestMove(given: Tunable, harm: number): Promise<Move | undefined> {
    if (this.budget.isSpent() || this.settled.has(given.id)) return undefined;
    const own = this.chosen.get(given.id);
    const tunable = own?.tunable.scale ? own.tunable : await prepared(given);
    const options = [...(await this.changesOf(tunable)), ...(own ? [[{ tunable, price: 0 }]] : [])];
    const states = await this.statesWith(options);
    const moves = options.map((changes: Change[], index) => {
      const state = states[index];
      const price = sum(changes, (change) => change.price - (this.chosen.get(change.tunable.id)?.price ?? 0));
      return { tunable, changes, state, gain: sum(this.gains(state.errors, harm), (gain) => gain) - price };
    });
    return highest(moves, ({ gain }) => gain);
  }

  /** The values worth trying at all widths and, where the widths disagree, on either side of a breakpoint. */
  private async changesOf(tunable: Tunable): Promise<Change[][]> {
    const own = this.chosen.get(tunable.id);
    const narrowed = (tunable.narrowed?.() ?? []).filter(({ id }) => !this.chosen.has(id));
    const holds = ({ rule }: Tunable): boolean[] => this.views.map((view) => view.applies(rule));
    const listed = (each: Tunable): Option[] => each.choices.map((text, index) => ({ text, price: index * 0.01 }));
    if (!tunable.number) {
      const useful = narrowed.filter((each) => holds(each).some((isOn, view) => !isOn && holds(tunable)[view]));
      const ready = await Promise.all(
        useful.map((each) => prepared(each.swap ? each : { ...each, choices: tunable.choices })),
      );
      return [tunable, ...(tunable.choices.length <= 2 ? ready : [])].flatMap((each) => this.novel(each, listed(each)));
    }
    const probe = await this.probe(tunable);
    const near = own ? roundValuesNear(tunable, Number.parseFloat(own.text), ROUNDING / tunable.number.px) : [];
    if (!probe) return this.novel(tunable, near);
    const estimate = (each: Tunable, views: boolean[], least: number) => estimatesOf(each, probe, views, least);
    const isFont = /font-size|letter-spacing/.test(tunable.longhand);
    // Text that comes to wrap otherwise gains more than a straight line can tell.
    const all = estimate(tunable, holds(tunable), own ? 0.02 : tunable.price * (isFont ? 0.3 : 0.7));
    const changes = this.novel(tunable, [...all.options, ...near, ...(tunable.scale ? listed(tunable) : [])]);
    for (const under of narrowed) {
      const [inside, least] = [holds(under), all.gain + under.price / 2];
      if (estimate(tunable, inside, least).gain >= least) {
        const ready = await prepared(under);
        changes.push(...this.novel(ready, estimate(ready, inside, least).options));
      }
      const outside = estimate(
        tunable,
        inside.map((isOn) => !isOn),
        least,
      );
      const kept = own?.text ?? tunable.declaration?.value.slice(...tunable.span);
      if (outside.gain < least || tunable.swap || kept === undefined) continue;
      const keep = { tunable: under, text: kept, price: under.price };
      changes.push(...this.novel(tunable, outside.options).map((some) => [...some, keep]));
    }
    return changes;
  }

  private novel(tunable: Tunable, options: Option[]): Change[][] {
    const own = this.chosen.get(tunable.id);
    const original = tunable.declaration?.value.slice(...tunable.span);
    const isNew = ({ text }: Option): boolean =>
      text !== own?.text &&
      text !== original &&
      !(tunable.declaration && Number.parseFloat(text) === tunable.number?.value);
    const isAllowed = (edit: Edit): boolean =>
      !this.refused.has(keyOf(edit) + edit.value) && (edit.swap !== undefined || !isNudge(edit.property, edit.value));
    return [...new Map(options.map((each) => [each.text, each])).values()]
      .filter((option) => isNew(option) && editsOf([{ tunable, text: option.text }]).every(isAllowed))
      .map(({ text, price }) => [{ tunable, text, price: price + tunable.price }]);
  }

  /** One small step, or a long one if that moves nothing. */
  private async probe(tunable: Tunable): Promise<Probe | undefined> {
    const { px, value: start } = tunable.number as NonNullable<Tunable['number']>;
    const value = Number.parseFloat(this.chosen.get(tunable.id)?.text ?? String(start));
    const isFont = /font-size|letter-spacing/.test(tunable.longhand);
    for (const length of /margin-(top|bottom)/.test(tunable.longhand) ? PROBES : PROBES.slice(0, 1)) {
      const step = ((tunable.longhand.startsWith('max-') ? -1 : 1) * length) / px / (isFont ? 2 : 1);
      const [after] = await this.statesWith([
        [{ tunable: { ...tunable, scale: undefined }, text: written(tunable, value + step) }],
      ]);
      const losses = this.views.map(({ loss }) => loss);
      const slopes = slopesOf(losses, this.state, after, step, this.counted);
      if (slopes) return { ...slopes, value, isChosen: this.chosen.has(tunable.id) };
    }
    return undefined;
  }

  private async statesWith(options: Omit<Change, 'price'>[][]): Promise<SearchState[]> {
    if (options.length === 0) return [];
    this.budget.trials += options.length;
    const trials = options.map((changes) => {
      const others = [...this.chosen.values()].filter(
        ({ tunable }) => !changes.some((each) => each.tunable.id === tunable.id),
      );
      return editsOf([
        ...others,
        ...changes.flatMap(({ tunable, text }) => (text === undefined ? [] : { tunable, text })),
      ]);
    });
    const isAffected = (view: TrialView): boolean => options.flat().some(({ tunable }) => view.applies(tunable.rule));
    const read = await Promise.all(this.views.map((view) => (isAffected(view) ? view.measure(trials) : undefined)));
    return options.map((_, trial) => ({
      readings: read.map((all, view) => all?.[trial] ?? this.state.readings[view]),
      errors: read.map((all, view) => (all ? this.views[view].loss.errorsIn(all[trial]) : this.state.errors[view])),
    }));
  }

  /** By view. What gets worse counts `harm` times. */
  private gains(errors: number[][], harm: number): number[] {
    return this.views.map(({ loss }, view) =>
      sum(loss.terms.entries(), ([at, { weight, about }]) => {
        if (!this.counted.test(about)) return 0;
        const gain = weight * (penalty(this.state.errors[view][at]) - penalty(errors[view][at]));
        return gain < 0 && about !== 'drift' ? gain * harm : gain;
      }),
    );
  }

  private async proposals(): Promise<ProposedEdit[]> {
    const proposals: ProposedEdit[] = [];
    for (const { settings, ...edit } of editsOf([...this.chosen.values()])) {
      const [{ tunable }] = settings;
      const [without] = await this.statesWith([settings.map(({ tunable }) => ({ tunable }))]);
      const gains = this.gains(without.errors, 1).map((gain) => Math.max(0, -gain));
      const nodes = this.views.flatMap((view) =>
        view.overridesFor([edit]).flatMap(({ nodes }) => nodes.map((node) => view.cascade.dom.nodes[node])),
      );
      const movesNothing = without.readings.every(
        (each, view) => `${each.words}` === `${this.state.readings[view].words}`,
      );
      proposals.push({
        ...edit,
        longhand: tunable.longhand,
        subjects: [...new Set(nodes.map(({ name }) => name))],
        gains,
        group: this.chosen.get(tunable.id)?.group as string,
        top: movesNothing ? -Infinity : Math.min(...nodes.map(({ y }) => y)),
      });
    }
    return proposals;
  }
}

function prepared(tunable: Tunable): Promise<Tunable> | Tunable {
  return tunable.prepare?.(tunable) ?? tunable;
}
