import type { Override, Readings, StyleLab, StyleRule } from '../../model/styles.js';
import type { PageAnalysis } from '../causes/page.js';
import { Cascade, partsIn } from '../css/cascade.js';
import type { Edit } from './edits.js';
import { Misfit } from './misfit.js';

const MAX_NEW_MEDIA = 4;

/** The candidate page, open at one width. */
export class TrialView {
  readonly misfit: Misfit;
  readonly cascade: Cascade;
  private readonly rules: Map<string, StyleRule>;

  private constructor(
    readonly page: PageAnalysis,
    private readonly lab: StyleLab,
    /** Empty rules that a fix may add. */
    readonly newRules: StyleRule[],
  ) {
    this.misfit = new Misfit(page);
    this.cascade = new Cascade(page.evidence.dom, [...page.evidence.cascade.rules, ...newRules]);
    this.rules = new Map(this.cascade.rules.map((rule) => [rule.id, rule]));
  }

  /** A new rule stands only under a media query that the page has, so that no breakpoint is added. */
  static async open(page: PageAnalysis, lab: StyleLab, selectors: string[]): Promise<TrialView> {
    const { rules, end } = page.evidence.dom.page;
    const queries = new Set(rules.flatMap(({ media }) => (media && /width/.test(media) ? media : [])));
    const media = [undefined, ...[...queries].slice(0, MAX_NEW_MEDIA)];
    const taken = new Set(rules.map(({ id }) => id));
    const newRules = await lab.newRules(selectors, media, end?.file);
    return new TrialView(
      page,
      lab,
      newRules.filter(({ id }) => !taken.has(id)),
    );
  }

  applies(rule: StyleRule): boolean {
    return this.rules.get(rule.id)?.state === 'on';
  }

  measure(trials: Edit[][]): Promise<Readings[]> {
    return this.lab.measure(
      trials.map((edits) => this.overridesFor(edits)),
      this.misfit.watched,
    );
  }

  /** Each edited value, on the nodes where it wins the cascade. */
  overridesFor(edits: Edit[]): Override[] {
    const edited = new Map<string, StyleRule>();
    const made = edits.flatMap(({ rule: { id }, property, value, declaration: old }) => {
      const rule = edited.get(id) ?? this.rules.get(id);
      if (rule?.state !== 'on') return [];
      const at = old ? rule.declarations.findLastIndex((each) => each.property === property) : rule.declarations.length;
      const declaration = { property, value, important: old?.important };
      edited.set(id, { ...rule, declarations: rule.declarations.toSpliced(at, 1, declaration) });
      return { rule, declaration };
    });
    const view = (rule: StyleRule): StyleRule => edited.get(rule.id) ?? rule;
    return made.flatMap(({ rule, declaration }) =>
      [...partsIn(declaration)].map(([property, { value }]) => {
        const wins = (node: number): boolean =>
          this.cascade.declared(node, property, view)?.declaration === declaration;
        return { property, value, nodes: rule.matches.flatMap(({ nodes }) => nodes).filter(wins) };
      }),
    );
  }
}
