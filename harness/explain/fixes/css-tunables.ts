// Finds the declarations, present or new, through which the search can change one property of a node.
import { parseColour } from '../../model/colours.js';
import type { StyleRule } from '../../model/styles.js';
import type { PageAnalysis } from '../causes/page.js';
import { type InForce, partsIn } from '../css/cascade.js';
import type { Dom } from '../css/dom.js';
import { choicesFor } from './choices.js';
import { addedClassTunables, swapTunables } from './classes/class-tunables.js';
import { narrowSelectorOf } from './selectors.js';
import type { TrialView } from './trial-view.js';
import { PRICES, type Tunable } from './tunable.js';

const NUMBER = /(?<![\w#.-])(-?\d*\.?\d+)(px|r?em|%|v[wh]|pt|ch|fr)?(?![\w.(%-])/g;
export const DOWNWARD = [
  'margin-top',
  'margin-bottom',
  'padding-top',
  'padding-bottom',
  'height',
  'min-height',
  'row-gap',
  'line-height',
];
export const SIDEWAYS = [
  'margin-left',
  'margin-right',
  'padding-left',
  'padding-right',
  'width',
  'max-width',
  'min-width',
  'column-gap',
  'grid-template-columns',
  'flex-basis',
  'flex',
];
const LENGTHS = new Set([...DOWNWARD, ...SIDEWAYS, 'font-size', 'letter-spacing']);
const BY_SIDE = /^((margin|padding)(-inline|-block)?|gap)$/;

/** In the declaration in force and the custom properties that it comes from, or in the class that sets it. */
export function tunablesAt(view: TrialView, node: number, longhand: string): Tunable[] {
  const { sources, cascade } = view;
  const chain = cascade.chain(node, longhand);
  const [first] = chain;
  if (!first) return [];
  const choices = choicesFor(view, node, longhand);
  const utility = sources.utilityOf(first.rule, first.node);
  if (!utility) return chain.flatMap((place) => tunablesIn(view, place, longhand, choices));
  const start = blankTunable(view, first.rule, first.node, longhand, choices);
  if (!start) return [];
  const narrowed = (): Tunable[] => addedClassTunables(view, first.node, start, true);
  const swaps = swapTunables(view, first, utility, { ...start, declaration: first.declaration, narrowed });
  // A scale that the user writes can itself be wrong, but another step of it is likelier.
  const inScale = sources.isEditable(first.rule) ? tunablesIn(view, first, longhand, choices) : [];
  return [...swaps, ...inScale.map((tunable) => ({ ...tunable, price: tunable.price + 0.3, narrowed: undefined }))];
}

function tunablesIn(view: TrialView, place: InForce, longhand: string, choices: string[]): Tunable[] {
  const { page, sources, cascade } = view;
  const { rule, declaration, part } = place;
  const isVariable = declaration.property.startsWith('--');
  // What no file holds has to be overridden, which would redefine a theme's variable.
  const isOverridable = !rule.isAttribute && !isVariable && sources.maySelect(rule.selector);
  if (part.at < 0 || !(sources.isEditable(rule) || isOverridable)) return [];
  const tunable = (from: number, length: number, number?: Tunable['number']): Tunable => {
    const own: Tunable = {
      id: [rule.id, declaration.property, part.at + from, !number].join('|'),
      rule,
      property: declaration.property,
      declaration,
      span: [part.at + from, part.at + from + length],
      longhand,
      number,
      choices: number ? [] : choices,
      // A zero is seldom a mistyped value.
      price: !sources.isEditable(rule)
        ? PRICES.newRule
        : number?.value === 0 || part.value.includes('var(')
          ? PRICES.added
          : PRICES.existing,
    };
    const selector = rule.matches.find(({ nodes }) => nodes.includes(place.node))?.selector;
    const property = part.value === declaration.value ? declaration.property : longhand;
    const isWhole = length === part.value.length && !isVariable && !declaration.important;
    return isWhole && selector ? { ...own, narrowed: () => narrowedTunables(view, own, selector, property) } : own;
  };
  const isColour = !isVariable || !/color/.test(longhand) || parseColour(part.value);
  const whole = choices.length > 0 && isColour ? [tunable(0, part.value.length)] : [];
  if (!LENGTHS.has(longhand) || (whole.length > 0 && longhand.startsWith('grid'))) return whole;
  if (part.value === 'normal' && /line-height|letter-spacing/.test(longhand)) {
    return [tunable(0, part.value.length, startOf(page, place.node, longhand))];
  }
  const isPlain = !part.value.includes('(');
  const numbers = [...part.value.matchAll(NUMBER)].flatMap(({ 0: text, 1: digits, 2: unit, index }) => {
    const value = Number(digits);
    const isFactor = !unit && (longhand === 'line-height' ? !isPlain : value !== 0 || /^(grid|flex)/.test(longhand));
    if (isFactor || (value === 100 && (unit === '%' || unit === 'vh')) || (unit === 'fr' && !isPlain)) return [];
    const shown = unit ?? (longhand === 'line-height' ? '' : 'px');
    return tunable(index, text.length, { value, unit: shown, px: pxOfUnit(shown, cascade.dom, place, longhand) });
  });
  // A value that is stated in px should rather come in the author's unit.
  const stated = whole.map((each) => ({ ...each, price: each.price + (numbers.length > 0 ? 0.5 : 0) }));
  return [...numbers, ...(isPlain && numbers[0] ? sideTunables(numbers[0], place) : []), ...stated];
}

/** Where one value stands for several sides: for this side and its opposite, and for this side alone. */
function sideTunables(tunable: Tunable, { declaration, longhand, part }: InForce): Tunable[] {
  if (!BY_SIDE.test(declaration.property)) return [];
  const parts = [...partsIn(declaration)];
  const [side, sharers] = [
    parts.findIndex(([name]) => name === longhand),
    parts.filter(([, { at }]) => at === part.at),
  ];
  return [[side % 2, (side % 2) + 2], [side]]
    .filter((sides) => sides.length < sharers.length)
    .map((sides) => ({
      ...tunable,
      id: `${tunable.id}|${sides}`,
      sides,
      price: tunable.price + 0.4 / sides.length,
      narrowed: undefined,
    }));
}

function narrowedTunables(
  { lastRules, sources }: TrialView,
  tunable: Tunable,
  selector: string,
  property: string,
  extra = 0,
): Tunable[] {
  return (lastRules.get(selector) ?? [])
    .filter(
      (rule) =>
        rule.media && rule.id !== tunable.rule.id && !rule.declarations.some((each) => each.property === property),
    )
    .map((rule) => ({
      ...tunable,
      ...{ id: [rule.id, property].join('|'), rule, property, declaration: undefined, narrowed: undefined },
      span: [0, 0],
      price: (sources.isEditable(rule) ? PRICES.added : PRICES.newRule) + 0.05 + extra,
    }));
}

/** A new declaration in each of the node's closest rules or in a rule of its own, or else a new class. */
export function addedTunables(view: TrialView, node: number, longhand: string): Tunable[] {
  const { cascade, sources, lastRules } = view;
  const choices = choicesFor(view, node, longhand);
  const isOwn = (rule: StyleRule): boolean => sources.isEditable(rule) && !sources.utilityOf(rule, node);
  const existing = cascade
    .rulesOf(node)
    .filter((rule) => isOwn(rule) && !rule.isAttribute && !rule.selector.includes('*'));
  const narrow = longhand === 'margin-bottom' ? narrowSelectorOf(cascade.dom, node) : undefined;
  const fresh = [cascade.dom.name(node), narrow].flatMap(
    (selector) => lastRules.get(selector ?? '')?.filter(({ media }) => !media) ?? [],
  );
  const inRules = [...new Set([...existing.slice(0, 2), ...fresh])]
    .filter((rule) => !rule.declarations.some(({ property }) => property === longhand))
    .flatMap((rule, index) => {
      const tunable = blankTunable(view, rule, node, longhand, choices);
      const selector = rule.matches.find(({ nodes }) => nodes.includes(node))?.selector;
      if (!tunable || !selector) return [];
      const extra = (selector === narrow ? PRICES.oneElement : 0) + index * 0.01;
      const price = (sources.isEditable(rule) ? PRICES.added : PRICES.newRule) + (rule.media ? 0.05 : 0) + extra;
      return { ...tunable, price, narrowed: () => narrowedTunables(view, tunable, selector, longhand, extra) };
    });
  const { usesTailwind } = sources.utilities;
  const setBy = (usesTailwind ? cascade.declared(node, longhand) : cascade.inForce(node, longhand))?.rule;
  const start = view.variants[0] && blankTunable(view, view.variants[0].rule, node, longhand, choices);
  // Without Tailwind, a class is added only where the user has no rule that could take the declaration.
  if (!start || (setBy && isOwn(setBy)) || (inRules.length > 0 && !usesTailwind)) return inRules;
  const narrowed = (): Tunable[] => addedClassTunables(view, node, start, true);
  return [...inRules, ...addedClassTunables(view, node, start).map((tunable) => ({ ...tunable, narrowed }))];
}

/** With no value yet. Undefined where there is none to try. */
function blankTunable(
  { page }: TrialView,
  rule: StyleRule,
  node: number,
  longhand: string,
  choices: string[],
): Tunable | undefined {
  const number = LENGTHS.has(longhand) && !/^(grid|flex$)/.test(longhand) ? startOf(page, node, longhand) : undefined;
  if (!number && choices.length === 0) return undefined;
  const id = [rule.id, longhand].join('|');
  return { id, rule, property: longhand, span: [0, 0], longhand, number, choices, price: PRICES.existing };
}

function startOf({ evidence: { dom }, textStyles }: PageAnalysis, node: number, longhand: string): Tunable['number'] {
  const size = dom.px(node, 'font-size');
  const computed = Number.parseFloat((dom.style(node) as Record<string, string>)[longhand]);
  if (longhand === 'line-height') {
    const found = computed || textStyles.find(({ nodes }) => nodes.includes(node))?.lineHeight?.found || 1.2 * size;
    return { value: found / size, unit: '', px: size };
  }
  return { value: computed || (longhand.endsWith('width') ? dom.nodes[node].width : 0), unit: 'px', px: 1 };
}

function pxOfUnit(unit: string, dom: Dom, { node }: InForce, longhand: string): number {
  const size = dom.px(node, 'font-size') || 16;
  const percent = /font-size|line-height/.test(longhand)
    ? size / 100
    : dom.nodes[Math.max(0, dom.nodes[node].parent)].width / 100;
  const units: Record<string, number> = {
    '': size,
    em: size,
    ch: size / 2,
    rem: dom.px(0, 'font-size'),
    pt: 4 / 3,
    '%': percent,
    vw: dom.nodes[0].width / 100,
    vh: 8,
    fr: dom.nodes[node].width / 12,
  };
  return units[unit] || 1;
}
