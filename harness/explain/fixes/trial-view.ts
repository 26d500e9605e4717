import type { Override, Readings, StyleLab, StyleRule } from '../../model/styles.js';
import { groupBy } from '../causes/numbers.js';
import type { PageAnalysis } from '../causes/page.js';
import { Cascade, partsIn } from '../css/cascade.js';
import type { ClassLists } from './classes/class-lists.js';
import { variantsIn } from './classes/class-tunables.js';
import { type Edit, keyOf, type Swap } from './edits.js';
import { LayoutLoss } from './layout-loss.js';
import { narrowSelectorOf } from './selectors.js';
import type { Sources } from './sources.js';
import { type WantedValue, wantedValuesOf } from './wanted-values.js';

const MAX_NEW_MEDIA = 4;
const MAX_NARROW = 200;

/** The candidate page, open at one width. */
export class TrialView {
  readonly loss: LayoutLoss;
  readonly cascade: Cascade;
  /** The variants that a class may be added with, each with a rule that holds where it does. */
  readonly variants: { variant: string; rule: StyleRule }[];
  private readonly rules: Map<string, StyleRule>;
  private readonly known = new Map<string, unknown>();

  private constructor(
    readonly page: PageAnalysis,
    private readonly lab: StyleLab,
    readonly sources: Sources,
    readonly lists: ClassLists,
    readonly wantedValues: WantedValue[],
    /** By selector: the rules at the end of the page's own styles, for all widths and under media queries. Most are still empty. */
    readonly lastRules: Map<string, StyleRule[]>,
  ) {
    const { dom, cascade } = page.evidence;
    this.loss = new LayoutLoss(page, wantedValues);
    const empty = [...lastRules.values()].flat().filter((rule) => !cascade.rules.includes(rule));
    this.cascade = new Cascade(dom, [...cascade.rules, ...empty]);
    this.rules = new Map(this.cascade.rules.map((rule) => [rule.id, rule]));
    this.variants = variantsIn(cascade.rules, (rule) => sources.utilityOf(rule));
  }

  static open(
    views: { page: PageAnalysis; lab: StyleLab }[],
    sources: Sources,
    lists: ClassLists,
    drawn: Set<string>,
  ): Promise<TrialView[]> {
    const styles = views.map(({ page }) => page.evidence.dom.page);
    const written = styles
      .flatMap(({ rules }) => rules)
      .filter((rule) => rule.path === sources.end?.path && !rule.isAttribute);
    const selectors = [
      ...styles.flatMap(({ nodes }) => nodes.map(({ name }) => name)),
      ...views.flatMap(({ page: { blocks, evidence } }) =>
        blocks.slice(0, MAX_NARROW).flatMap(({ node }) => narrowSelectorOf(evidence.dom, node) ?? []),
      ),
      ...written.flatMap(({ matches }) => matches.map(({ selector }) => selector)),
    ];
    const usable = [...new Set(selectors)].filter((selector) => sources.maySelect(selector));
    const media = [undefined, ...breakpointsOf(styles.map(({ rules }) => rules))];
    return Promise.all(
      views.map(async ({ page, lab }) => {
        const own = new Map(page.evidence.cascade.rules.map((rule) => [rule.id, rule]));
        const last = (await lab.newRules(usable, media, sources.end?.sheet)).map((rule) => own.get(rule.id) ?? rule);
        const wantedValues = await wantedValuesOf(page, drawn, (node, property, value) =>
          valuesIn(lab, node, property, [[], [{ property, value, nodes: [node] }]]),
        );
        return new TrialView(
          page,
          lab,
          sources,
          lists,
          wantedValues,
          groupBy(last, ({ selector }) => selector),
        );
      }),
    );
  }

  applies(rule: StyleRule): boolean {
    return this.rules.get(rule.id)?.state === 'on';
  }

  measure(trials: Edit[][]): Promise<Readings[]> {
    return this.lab.measure(
      trials.map((edits) => this.overridesFor(edits)),
      this.loss.watched,
    );
  }

  /** One computed value, in each trial. */
  valuesOf(node: number, property: string, trials: Override[][]): Promise<string[]> {
    return valuesIn(this.lab, node, property, trials);
  }

  cached<T>(key: string, make: () => T): T {
    if (!this.known.has(key)) this.known.set(key, make());
    return this.known.get(key) as T;
  }

  /** Each edited value, on the nodes where it wins the cascade. */
  overridesFor(edits: Edit[]): Override[] {
    const edited = new Map<string, StyleRule>();
    const made = edits.flatMap(({ rule: { id }, property, value, declaration: old, swap }) => {
      const rule = edited.get(id) ?? this.rules.get(id);
      if (swap || rule?.state !== 'on') return [];
      const at = old ? rule.declarations.findLastIndex((each) => each.property === property) : rule.declarations.length;
      const declaration = { property, value, important: old?.important };
      edited.set(id, { ...rule, declarations: rule.declarations.toSpliced(at, 1, declaration) });
      return { rule, declaration };
    });
    const view = (rule: StyleRule): StyleRule => edited.get(rule.id) ?? rule;
    const ofRules = made.flatMap(({ rule, declaration }) =>
      [...partsIn(declaration)].map(([property, { value }]) => {
        const wins = (node: number): boolean =>
          this.cascade.declared(node, property, view)?.declaration === declaration;
        return { property, value, nodes: rule.matches.flatMap(({ nodes }) => nodes).filter(wins) };
      }),
    );
    // Of two on one node the later wins, as a breakpoint's class and an added one do.
    const rankOf = ({ rule, swap }: Edit): number => 2 * Number(Boolean(rule.media)) + Number(!swap?.from);
    const swaps = edits.filter(({ swap, rule }) => swap && this.applies(rule)).sort((a, b) => rankOf(a) - rankOf(b));
    return [...ofRules, ...swaps.flatMap((edit) => this.overridesOfClass(edit, edit.swap as Swap))];
  }

  private overridesOfClass(edit: Edit, { lists, from, to }: Swap): Override[] {
    const { cascade, sources } = this;
    const { dom } = cascade;
    const rule = this.rules.get(edit.rule.id) as StyleRule;
    const nodes = this.cached(keyOf(edit), () => {
      const holders = [...dom.nodes.keys()].filter((node) => {
        const { all, own = all?.[0] } = this.lists.of(dom.nodes[node], from?.name) ?? {};
        return lists.some(({ id }) => id === own?.id);
      });
      return to.isOnChildren ? holders.flatMap((node) => dom.children[node]) : holders;
    });
    const longhands = new Set(
      [...to.declarations, ...(from?.declarations ?? [])].flatMap((each) => [...partsIn(each).keys()]),
    );
    return nodes.flatMap((node) => {
      const view = (each: StyleRule): StyleRule =>
        sources.utilityOf(each, node)?.name === from?.name ? { ...each, declarations: to.declarations } : each;
      return [...longhands].flatMap((property) => {
        const now = cascade.declared(node, property);
        if (from) {
          const next = cascade.declared(node, property, view);
          return next?.declaration === now?.declaration
            ? []
            : { property, value: next?.part.value ?? 'revert', nodes: [node] };
        }
        const added = to.declarations.findLast((each) => partsIn(each).has(property));
        const isLater = now?.rule.media && cascade.rules.indexOf(now.rule) > cascade.rules.indexOf(rule);
        const loses =
          now && (isLater || now.rule.layer > rule.layer) && (now.declaration.important || !added?.important);
        return added && !loses ? { property, value: partsIn(added).get(property)?.value as string, nodes: [node] } : [];
      });
    });
  }
}

async function valuesIn(lab: StyleLab, node: number, property: string, trials: Override[][]): Promise<string[]> {
  const readings = await lab.measure(trials, { words: [], nodes: [], styled: [[node, property]] });
  return readings.map(({ styled }) => styled[0]);
}

/** The page's own queries, so that no fix adds a breakpoint. Of those that hold in the same views, the most used. */
function breakpointsOf(views: StyleRule[][]): string[] {
  const uses = groupBy(views.flat(), ({ media }) => media ?? '');
  const holdsIn = (query: string): string =>
    views.map((rules) => Number(rules.some(({ media, state }) => media === query && state === 'on'))).join('');
  const queries = [...uses].filter(([query]) => /width/.test(query)).sort((a, b) => b[1].length - a[1].length);
  const order = [...uses.keys()];
  return [...groupBy(queries, ([query]) => holdsIn(query))]
    .filter(([pattern]) => /01|10/.test(pattern))
    .slice(0, MAX_NEW_MEDIA)
    .map(([, [[query]]]) => query)
    .sort((a, b) => order.indexOf(a) - order.indexOf(b));
}
