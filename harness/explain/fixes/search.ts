import type { Readings } from '../../model/styles.js';
import { highest, median, sum } from '../causes/numbers.js';
import { isNudge } from '../css/nudges.js';
import { type Edit, editsOf, type Setting } from './edits.js';
import { addedKnobs, type Knob, knobsAt, suspectsOf } from './knobs.js';
import { penalty } from './misfit.js';
import { type Option, roundValuesIn, roundValuesNear, written } from './round-values.js';
import type { TrialView } from './trial-view.js';

export interface Budget {
  /** Values tried so far. */
  trials: number;
  isSpent(): boolean;
}

export interface Proposal extends Edit {
  longhand: string;
  /** The names of the nodes that it applies to. */
  subjects: string[];
  /** By view: how much misfit it removes. */
  gains: number[];
}

/** The page under some settings: by view, what was read and each term's error. */
interface State {
  readings: Readings[];
  errors: number[][];
}

/** `text` is undefined for the value that the page has. */
interface Move {
  knob: Knob;
  text?: string;
  price: number;
  gain: number;
  state: State;
}

/** These are measured on the text itself, so a margin must not get the chance to make up for them. */
const TEXT_STYLES = /^(font|line-height|letter-spacing)/;
const GAPS = /^(margin|padding)-(top|bottom)$/;
const MAX_KNOBS = 70;
const MAX_EDITS = 24;
const NOTICEABLE = 1.2;
/** In px. A margin that has collapsed into a larger one shows only after a long step. */
const PROBES = [2, 24];
/** How far an odd value is moved to try a round one, in px. */
const ROUNDING = 2;
/** How much wider than its longest line a box of text may be, in px. */
const WRAP_ROOM = 56;

/** Edits that bring the layout of all views nearer to the original. They are still to be scored. */
export async function proposeEdits(views: TrialView[], budget: Budget): Promise<Proposal[]> {
  return new Search(views, budget).run();
}

/**
 * Greedy: of all the declarations that could have caused an error, it sets the one whose best value removes most
 * misfit, and goes on with the rest. At first it takes only edits that break next to nothing.
 */
class Search {
  private chosen = new Map<string, Setting & { price: number }>();
  private state!: State;
  private countsDrift = true;

  constructor(
    private readonly views: TrialView[],
    private readonly budget: Budget,
  ) {}

  async run(): Promise<Proposal[]> {
    const readings = await Promise.all(this.views.map(async (view) => (await view.measure([[]]))[0]));
    this.state = { readings, errors: this.views.map((view, index) => view.misfit.errorsIn(readings[index])) };
    if (await this.sweep([...this.suspects(), ...this.additions(TEXT_STYLES)], 2)) await this.retune();
    for (let sweeps = 0; sweeps < 2; sweeps++) {
      if (!(await this.sweep([...this.suspects(), ...this.additions()], 1))) break;
      await this.retune();
    }
    await this.untangle();
    await this.roundOff();
    return this.proposals();
  }

  /** A gain is worked out again only for the knob that leads, since most do not touch each other. */
  private async sweep(knobs: Knob[], harm: number): Promise<boolean> {
    const queue: (Move & { basis: State })[] = [];
    const consider = async (knob: Knob): Promise<void> => {
      const move = await this.bestMove(knob, harm);
      if (move && move.gain > 0.01) queue.push({ ...move, basis: this.state });
    };
    for (const knob of knobs) await consider(knob);
    const start = this.state;
    while (queue.length > 0 && this.chosen.size < MAX_EDITS) {
      const best = highest(queue, ({ gain }) => gain) as (typeof queue)[number];
      queue.splice(queue.indexOf(best), 1);
      if (best.basis === this.state) this.make(best);
      else await consider(best.knob);
    }
    return this.state !== start;
  }

  /** Where two gaps make up for each other, fixing either alone shifts the page. So this lets it drift, and judges the end. */
  private async untangle(): Promise<void> {
    const [chosen, state] = [new Map(this.chosen), this.state];
    this.countsDrift = false;
    const hasChanged = await this.sweep(
      this.suspects().filter(({ longhand }) => GAPS.test(longhand)),
      2,
    );
    this.countsDrift = true;
    if (!hasChanged) return;
    await this.retune();
    if (!this.isBetterThan(chosen, state)) [this.chosen, this.state] = [chosen, state];
  }

  private isBetterThan(chosen: typeof this.chosen, state: State): boolean {
    const priceOf = (settings: typeof chosen): number => sum(settings.values(), ({ price }) => price);
    return sum(this.gains(state.errors, 1), (gain) => gain) + priceOf(this.chosen) < priceOf(chosen);
  }

  /** An early value may have made up for a fault that has been fixed since. */
  private async retune(except?: Knob): Promise<void> {
    if (this.chosen.size < 2) return;
    for (const { knob } of [...this.chosen.values()]) {
      const move = knob === except ? undefined : await this.bestMove(knob, 1);
      if (move && move.gain > 0.01) this.make(move);
    }
  }

  /** Two odd values can make up for each other, so that neither improves alone. This rounds one, and tunes the rest. */
  private async roundOff(): Promise<void> {
    for (const id of [...this.chosen.keys()]) {
      const own = this.chosen.get(id);
      if (!own?.knob.number || this.chosen.size < 2) continue;
      const { knob } = own;
      const near = roundValuesNear(knob, Number.parseFloat(own.text), ROUNDING / own.knob.number.px);
      for (const { text, price } of near.filter((option) => option.price + knob.price < own.price - 0.1).slice(0, 2)) {
        if (this.budget.isSpent()) return;
        const [chosen, state] = [new Map(this.chosen), this.state];
        const [rounded] = await this.statesWith(knob, [text]);
        this.make({ knob, text, price: price + knob.price, gain: 0, state: rounded });
        await this.retune(knob);
        if (this.isBetterThan(chosen, state)) break;
        [this.chosen, this.state] = [chosen, state];
      }
    }
  }

  private make({ knob, text, price, state }: Move): void {
    if (text === undefined) this.chosen.delete(knob.id);
    else this.chosen.set(knob.id, { knob, text, price });
    this.state = state;
  }

  private suspects(): Knob[] {
    const found = new Map<string, { knob: Knob; blame: number }>();
    for (const [index, { misfit, page, cascade }] of this.views.entries()) {
      const blames = new Map<string, number>();
      for (const [at, term] of misfit.terms.entries()) {
        const error = this.state.errors[index][at];
        if (Math.abs(error) < NOTICEABLE) continue;
        const [nodes, longhands] = suspectsOf(term, cascade.dom);
        for (const key of new Set(nodes.flatMap((node) => longhands.map((longhand) => `${node} ${longhand}`)))) {
          blames.set(key, (blames.get(key) ?? 0) + term.weight * penalty(error));
        }
      }
      for (const { kind, target } of page.findings)
        if (kind === 'columns' && target) blames.set(`${target.node} ${target.longhand}`, 100);
      for (const [key, blame] of blames) {
        const [node, longhand] = key.split(' ');
        for (const knob of knobsAt(page, cascade, Number(node), longhand)) {
          const known = found.get(knob.id);
          const choices = [...new Set([...(known?.knob.choices ?? []), ...knob.choices])];
          found.set(knob.id, { knob: { ...(known?.knob ?? knob), choices }, blame: (known?.blame ?? 0) + blame });
        }
      }
    }
    return [...found.values()]
      .filter(({ knob, blame }) => blame > knob.price)
      .sort((a, b) => a.knob.price - b.knob.price || b.blame - a.blame)
      .slice(0, MAX_KNOBS)
      .map(({ knob }) => knob);
  }

  /** For the findings that still hold. */
  private additions(kinds = /./): Knob[] {
    const knobs = this.views.flatMap(({ page, cascade, newRules, misfit }, index) => {
      const wrong = misfit.terms
        .filter((_, at) => Math.abs(this.state.errors[index][at]) >= NOTICEABLE)
        .map((term) => suspectsOf(term, cascade.dom));
      const holds = (node: number, longhand: string): boolean =>
        wrong.some(
          ([nodes, longhands]) => (longhands.includes(longhand) || longhand.startsWith('grid')) && nodes.includes(node),
        );
      return page.findings
        .filter(({ kind, target }) => kinds.test(kind) && target && holds(target.node, target.longhand))
        .flatMap((finding) => addedKnobs(page, cascade, finding, newRules));
    });
    return [...new Map(knobs.map((knob) => [knob.id, knob])).values()].slice(0, MAX_KNOBS);
  }

  private async bestMove(knob: Knob, harm: number): Promise<Move | undefined> {
    if (this.budget.isSpent()) return undefined;
    const own = this.chosen.get(knob.id);
    const suggested = knob.number
      ? await this.estimates(knob)
      : knob.choices.map((text, index) => ({ text, price: index * 0.01 }));
    if (own && knob.number)
      suggested.push(...roundValuesNear(knob, Number.parseFloat(own.text), ROUNDING / knob.number.px));
    const original = knob.declaration?.value.slice(...knob.span);
    const isNew = ({ text }: Option): boolean =>
      text !== own?.text && text !== original && !(knob.declaration && Number.parseFloat(text) === knob.number?.value);
    const options: (Omit<Option, 'text'> & { text?: string })[] = [
      ...[...new Map(suggested.map((each) => [each.text, each])).values()]
        .filter(
          (option) =>
            isNew(option) && !editsOf([{ knob, text: option.text }]).some((edit) => isNudge(edit.property, edit.value)),
        )
        .map(({ text, price }) => ({ text, price: price + knob.price })),
      ...(own ? [{ price: 0 }] : []),
    ];
    const states = await this.statesWith(
      knob,
      options.map(({ text }) => text),
    );
    const moves = options.map(({ text, price }, index) => {
      const state = states[index];
      return {
        knob,
        text,
        price,
        state,
        gain: sum(this.gains(state.errors, harm), (gain) => gain) - price + (own?.price ?? 0),
      };
    });
    return highest(moves, ({ gain }) => gain);
  }

  /** Layout is nearly linear in a length, so one small step tells the value that would remove each error. */
  private async estimates(knob: Knob): Promise<Option[]> {
    const { px, value: start } = knob.number as NonNullable<Knob['number']>;
    const value = Number.parseFloat(this.chosen.get(knob.id)?.text ?? String(start));
    const isFont = /font-size|letter-spacing/.test(knob.longhand);
    for (const length of /margin-(top|bottom)/.test(knob.longhand) ? PROBES : PROBES.slice(0, 1)) {
      const step = ((knob.longhand.startsWith('max-') ? -1 : 1) * length) / px / (isFont ? 2 : 1);
      const [probe] = await this.statesWith(knob, [written(knob, value + step)]);
      const slopes = this.views.flatMap(({ misfit }, view) =>
        misfit.terms.flatMap(({ weight, about }, at) => {
          if (about === 'drift' && !this.countsDrift) return [];
          const [error, change] = [this.state.errors[view][at], probe.errors[view][at] - this.state.errors[view][at]];
          return Math.abs(change) > 0.05 ? { weight, error, slope: change / step } : [];
        }),
      );
      const wraps = this.wrapEstimates(knob, probe, value, step);
      if (slopes.length === 0 && wraps.length === 0) continue;
      const gainOf = (shift: number): number =>
        sum(slopes, ({ weight, error, slope }) => weight * (penalty(error) - penalty(error + slope * shift)));
      const shifts = slopes
        .filter(({ error }) => Math.abs(error) >= (this.chosen.has(knob.id) ? 0.3 : 0.7))
        .map(({ error, slope }) => -error / slope);
      const spread = shifts.sort((a, b) => a - b).filter((_, index) => index % Math.ceil(shifts.length / 40) === 0);
      const shift = highest(spread, gainOf);
      // Text that comes to wrap otherwise gains more than a straight line can tell.
      const least = this.chosen.has(knob.id) ? 0.02 : knob.price * (isFont ? 0.3 : 0.7);
      if (shift === undefined || gainOf(shift) < least) return wraps;
      const reach = Math.max((isFont ? 0.5 : 1.5) / px, Math.abs(shift) / 12);
      return [...roundValuesNear(knob, value + shift, reach), ...wraps];
    }
    return [];
  }

  /** The values that give text which wraps otherwise the room that it has in the original. */
  private wrapEstimates(knob: Knob, probe: State, value: number, step: number): Option[] {
    const ranges = this.views.flatMap(({ misfit }, view) =>
      misfit.rewraps.flatMap(({ node, least, exact, widthIn }) => {
        const width = widthIn(this.state.readings[view]);
        const slope = (widthIn(probe.readings[view]) - width) / step;
        const isWrong = misfit.terms.some(
          ({ about, nodes }, at) =>
            about === 'sideways' && nodes[0] === node && Math.abs(this.state.errors[view][at]) > 8,
        );
        if (!isWrong || Math.abs(slope * step) < 0.1) return [];
        const ends = exact === undefined ? [least, least + WRAP_ROOM] : [exact - 1, exact + 1];
        return { ends: ends.map((end) => value + (end - width) / slope).sort((a, b) => a - b) };
      }),
    );
    if (ranges.length === 0) return [];
    const usual = [0, 1].map((end) => median(ranges.map(({ ends }) => ends[end])));
    // Every block must have room for its longest line.
    const shared = [Math.max(...ranges.map(({ ends }) => ends[0])), Math.min(...ranges.map(({ ends }) => ends[1]))];
    return roundValuesIn(knob, shared[0] <= shared[1] ? shared : usual, 8);
  }

  private async statesWith(knob: Knob, texts: (string | undefined)[]): Promise<State[]> {
    if (texts.length === 0) return [];
    this.budget.trials += texts.length;
    const others = [...this.chosen.values()].filter((setting) => setting.knob.id !== knob.id);
    const trials = texts.map((text) => editsOf(text === undefined ? others : [...others, { knob, text }]));
    const read = await Promise.all(
      this.views.map((view) => (view.applies(knob.rule) ? view.measure(trials) : undefined)),
    );
    return texts.map((_, trial) => ({
      readings: read.map((all, view) => all?.[trial] ?? this.state.readings[view]),
      errors: read.map((all, view) => (all ? this.views[view].misfit.errorsIn(all[trial]) : this.state.errors[view])),
    }));
  }

  /** By view. What gets worse counts `harm` times. */
  private gains(errors: number[][], harm: number): number[] {
    return this.views.map(({ misfit }, view) =>
      sum(misfit.terms.entries(), ([at, { weight, about }]) => {
        if (about === 'drift' && !this.countsDrift) return 0;
        const gain = weight * (penalty(this.state.errors[view][at]) - penalty(errors[view][at]));
        return gain < 0 && about !== 'drift' ? gain * harm : gain;
      }),
    );
  }

  private async proposals(): Promise<Proposal[]> {
    const proposals: Proposal[] = [];
    for (const { settings, ...edit } of editsOf([...this.chosen.values()])) {
      const [{ knob }] = settings;
      const [without] = await this.statesWith(knob, [undefined]);
      const gains = this.gains(without.errors, 1).map((gain) => Math.max(0, -gain));
      const subjects = this.views.flatMap((view) =>
        view.overridesFor([edit]).flatMap(({ nodes }) => nodes.map((node) => view.cascade.dom.name(node))),
      );
      proposals.push({ ...edit, longhand: knob.longhand, subjects: [...new Set(subjects)], gains });
    }
    return proposals.sort((a, b) => sum(b.gains, (gain) => gain) - sum(a.gains, (gain) => gain));
  }
}
