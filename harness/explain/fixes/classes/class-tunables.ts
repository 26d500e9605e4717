import { distance, parseColour } from '../../../model/colours.js';
import type { StyleRule } from '../../../model/styles.js';
import { groupBy } from '../../causes/numbers.js';
import type { InForce } from '../../css/cascade.js';
import { logicalLonghand } from '../../css/longhands.js';
import type { Swap } from '../edits.js';
import type { TrialView } from '../trial-view.js';
import { PRICES, type Tunable } from '../tunable.js';
import { differenceOf } from '../wanted-values.js';
import type { ListsOfNode } from './class-lists.js';
import type { Utility } from './utilities.js';

/** How far a colour of the theme may be from the one that is wanted, in levels. */
const NEAR_COLOUR = 16;

/** Another class of the same family in place of the utility that is in force, or none. */
export function swapTunables(view: TrialView, place: InForce, utility: Utility, start: Tunable): Tunable[] {
  const { dom } = view.cascade;
  // A size brings its line height along, and is not chosen for it.
  if (start.longhand === 'line-height' && utility.longhands.includes('font-size')) return [];
  const holder = utility.isOnChildren ? dom.nodes[place.node].parent : place.node;
  const none = { ...utility, name: '', declarations: [] };
  const siblings = [none, ...view.sources.utilities.siblings(utility.family, utility.variant)];
  const lists = view.lists.of(dom.nodes[holder], utility.name);
  return tunablesIn(view, lists, { ...start, rule: place.rule }, place.node, siblings, utility);
}

/** One more class on the node: with no variant, or else with each breakpoint that the page has. */
export function addedClassTunables(view: TrialView, node: number, start: Tunable, atBreakpoints = false): Tunable[] {
  const { cascade, sources, lists } = view;
  const { utilities } = sources;
  const own = lists.of(cascade.dom.nodes[node]);
  if (!own) return [];
  const has = cascade.dom.nodes[node].classes?.text.split(' ').map((name) => utilities.named(name)) ?? [];
  const logical = logicalLonghand(start.longhand, cascade.dom.style(node).direction);
  const families = utilities
    .familiesFor([start.longhand, logical])
    .slice(0, /^(margin|padding)/.test(start.longhand) ? 2 : 1);
  return view.variants
    .filter(({ rule }) => Boolean(rule.media) === atBreakpoints)
    .flatMap(({ rule, variant }) =>
      families
        .filter(({ family }) => !has.some((each) => each?.family === family && each.variant === variant))
        .flatMap(({ family }, index) => {
          const price = (atBreakpoints ? PRICES.newRule : PRICES.added) + index * 0.05;
          return tunablesIn(view, own, { ...start, rule, price }, node, utilities.siblings(family, variant));
        }),
    );
}

/** For each variant of the page's utilities, a rule that shows where it holds. */
export function variantsIn(
  rules: StyleRule[],
  utilityOf: (rule: StyleRule) => Utility | undefined,
): TrialView['variants'] {
  const known = rules.flatMap((rule) => {
    const variant = utilityOf(rule)?.variant;
    const isBreakpoint = /width/.test(rule.media ?? '') && !/:.*:/.test(variant ?? '');
    return variant !== undefined && (variant ? isBreakpoint : !rule.media) ? { rule, variant } : [];
  });
  return [...groupBy(known, ({ variant }) => variant).values()].map((some) => some[some.length - 1]);
}

/** Elements that are written alike are changed alike, unless only one is wrong. */
function tunablesIn(
  view: TrialView,
  of: ListsOfNode | undefined,
  start: Tunable,
  node: number,
  siblings: Utility[],
  from?: Utility,
): Tunable[] {
  const like = siblings.at(-1);
  if (!of || !like?.name) return [];
  const { all, own } = of;
  return [all, ...(own && all.length > 1 ? [[own]] : [])].map((lists, index): Tunable => {
    const id = ['class', lists.map((list) => list.id), like.family, like.variant, start.longhand].join('|');
    const swap = { lists, from, to: like };
    const price = start.price + index * 0.5 + Math.min(0.5, 0.1 * (lists.length - 1));
    return {
      ...start,
      id,
      property: start.longhand,
      price,
      swap,
      prepare: (tunable) => withScale(view, tunable, node, siblings),
    };
  });
}

/** The browser tells what each class comes to on the node. */
async function withScale(view: TrialView, tunable: Tunable, node: number, siblings: Utility[]): Promise<Tunable> {
  const { longhand, rule, choices } = tunable;
  const editWith = (to: Utility) => ({ rule, property: longhand, value: '', swap: { ...(tunable.swap as Swap), to } });
  const [own, ...values] = await view.cached(tunable.id, () =>
    view.valuesOf(node, longhand, [[], ...siblings.map((to) => view.overridesFor([editWith(to)]))]),
  );
  const scale = new Map(values.map((value, index) => [value, siblings[index]] as const).reverse());
  scale.delete(own);
  const wanted = await view.valuesOf(
    node,
    longhand,
    choices.map((value) => [{ property: longhand, value, nodes: [node] }]),
  );
  const nearest = wanted.flatMap((target) => {
    const off = (value: string): number => Math.abs(differenceOf(value, target));
    const [colour, isNearer] = [parseColour(target), (value: string) => off(value) === 0 || off(value) < off(own) / 2];
    const isNear = (value: string): boolean =>
      !colour || distance(colour.rgb, parseColour(value)?.rgb ?? [-99, 0, 0]) <= NEAR_COLOUR;
    return [...scale.keys()]
      .filter((value) => isNearer(value) && isNear(value))
      .sort((a, b) => off(a) - off(b))
      .slice(0, 1);
  });
  const { value = 0, px = 1 } = tunable.number ?? {};
  const number = tunable.number && {
    value: own.endsWith('px') ? Number.parseFloat(own) : value * px,
    unit: 'px',
    px: 1,
  };
  return { ...tunable, prepare: undefined, scale, number, choices: [...new Set(nearest)] };
}
