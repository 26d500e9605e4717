import { distance, hexOf, parseColour } from '../../model/colours.js';
import type { Declaration, StyleRule } from '../../model/styles.js';
import type { Finding } from '../causes/finding.js';
import type { PageAnalysis } from '../causes/page.js';
import type { Cascade, InForce } from '../css/cascade.js';
import type { Dom } from '../css/dom.js';
import type { Term } from './misfit.js';

/** One value in a declaration that the search may turn, or a declaration that it may add. */
export interface Knob {
  id: string;
  rule: StyleRule;
  property: string;
  /** Absent where it is new. `span` is the part of its value that is replaced. */
  declaration?: Declaration;
  span: [number, number];
  /** The longhand that it was picked for. */
  longhand: string;
  /** Of a number: where it stands, and how many px one unit is. */
  number?: { value: number; unit: string; px: number };
  /** Values that the original suggests. */
  choices: string[];
  /** The misfit that an edit must remove to be worth offering. */
  price: number;
}

const PRICES = { existing: 0.7, added: 1.3, newRule: 1.8 };

const NUMBER = /(?<![\w#.-])(-?\d*\.?\d+)(px|r?em|%|v[wh]|pt|ch)?(?![\w.(%-])/g;
const DOWNWARD = [
  'margin-top',
  'margin-bottom',
  'padding-top',
  'padding-bottom',
  'height',
  'min-height',
  'row-gap',
  'line-height',
];
const SIDEWAYS = [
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
const GLYPHS = ['font-size', 'font-weight', 'letter-spacing'];
const MAX_NEIGHBOURS = 24;

/** The nodes and longhands that can have caused an error. */
export function suspectsOf({ about, nodes }: Term, dom: Dom): [nodes: number[], longhands: string[]] {
  const [first, second] = nodes;
  if (about === 'drift') return [[], []];
  if (about === 'glyphs') return [nodes, GLYPHS];
  if (about === 'sideways') {
    const path = dom.pathUp(first);
    const rows = path.filter((node) => /flex|grid|table-row/.test(dom.style(node).display));
    return [[...path, ...rows.flatMap((row) => dom.children[row]).slice(0, MAX_NEIGHBOURS)], SIDEWAYS];
  }
  if (about !== 'between') return [nodes, [about]];
  const holder = dom.commonAncestor(first, second);
  const count = Math.min(MAX_NEIGHBOURS, Math.abs(second - first));
  const between = Array.from({ length: count }, (_, index) => Math.max(first, second) - index);
  return [[holder, ...dom.pathUp(first, second), ...dom.pathUp(second, first), ...between], DOWNWARD];
}

/** In the declaration in force, and in the custom properties that it comes from. */
export function knobsAt(page: PageAnalysis, cascade: Cascade, node: number, longhand: string): Knob[] {
  const choices = isNumeric(longhand) ? [] : choicesFor(page, node, longhand);
  return cascade.chain(node, longhand).flatMap((place): Knob[] => {
    const { rule, declaration, part } = place;
    if (part.at < 0 || (rule.isAttribute && !rule.file)) return [];
    const knob = (from: number, length: number, number?: Knob['number']): Knob => ({
      id: [rule.id, declaration.property, part.at + from].join('|'),
      rule,
      property: declaration.property,
      declaration,
      span: [part.at + from, part.at + from + length],
      longhand,
      number,
      choices,
      // A zero is seldom a mistyped value, and a rule that no file holds has to be overridden.
      price: !rule.file
        ? PRICES.newRule
        : number?.value === 0 || part.value.includes('var(')
          ? PRICES.added
          : PRICES.existing,
    });
    if (!isNumeric(longhand) && (choices.length > 0 || !longhand.startsWith('grid'))) {
      const isWhole = !declaration.property.startsWith('--') || !/color/.test(longhand) || parseColour(part.value);
      return choices.length > 0 && isWhole ? [knob(0, part.value.length)] : [];
    }
    if (part.value === 'normal' && /line-height|letter-spacing/.test(longhand)) {
      return [knob(0, part.value.length, startOf(page, place.node, longhand))];
    }
    const isPlain = !part.value.includes('(');
    return [...part.value.matchAll(NUMBER)].flatMap(({ 0: text, 1: digits, 2: unit, index }) => {
      const value = Number(digits);
      const isFactor = !unit && (longhand === 'line-height' ? !isPlain : value !== 0 || /^(grid|flex)/.test(longhand));
      if (isFactor || (value === 100 && (unit === '%' || unit === 'vh'))) return [];
      const shown = unit ?? (longhand === 'line-height' ? '' : 'px');
      return knob(index, text.length, { value, unit: shown, px: pxOfUnit(shown, cascade.dom, place, longhand) });
    });
  });
}

/** A declaration for a finding, in each of the node's closest rules and in each of `newRules`. */
export function addedKnobs(page: PageAnalysis, cascade: Cascade, { target }: Finding, newRules: StyleRule[]): Knob[] {
  if (!target) return [];
  const { node, longhand } = target;
  const name = cascade.dom.name(node);
  const existing = cascade
    .rulesOf(node)
    .filter((rule) => rule.file && !rule.isAttribute && !rule.selector.includes('*'));
  const fresh = newRules.filter((rule) => rule.selector === name && rule.state === 'on');
  const number = isNumeric(longhand) ? startOf(page, node, longhand) : undefined;
  const choices = number ? [] : choicesFor(page, node, longhand);
  if (!number && choices.length === 0) return [];
  return [...existing.slice(0, 2), ...fresh]
    .filter((rule) => !rule.declarations.some(({ property }) => property === longhand))
    .map((rule) => ({
      id: [rule.id, longhand].join('|'),
      rule,
      property: longhand,
      span: [0, 0],
      longhand,
      number,
      choices,
      price: (rule.file ? PRICES.added : PRICES.newRule) + (rule.media ? 0.05 : 0),
    }));
}

function isNumeric(longhand: string): boolean {
  return !/color|font-weight|font-style|font-family|grid-template/.test(longhand);
}

function startOf({ evidence: { dom }, looks }: PageAnalysis, node: number, longhand: string): Knob['number'] {
  const size = dom.px(node, 'font-size');
  const computed = Number.parseFloat((dom.style(node) as Record<string, string>)[longhand]);
  if (longhand === 'line-height') {
    const found = computed || looks.find(({ nodes }) => nodes.includes(node))?.lineHeight?.found || 1.2 * size;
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
  };
  return units[unit] || 1;
}

function choicesFor({ looks, findings, evidence }: PageAnalysis, node: number, longhand: string): string[] {
  const look = looks.find(({ nodes }) => nodes.includes(node));
  const wanted = findings.find(
    ({ kind, target }) => kind !== 'width' && target?.node === node && target.longhand === longhand,
  )?.wanted;
  if (longhand === 'font-weight') {
    const { weight, isExact } = look ?? {};
    if (isExact) return weight ? [String(weight.wanted)] : [];
    const usual = [700, 400, 600, 500, 300, 800, 900, 200].filter(
      (each) => each !== evidence.dom.px(node, 'font-weight'),
    );
    return usual.filter((each) => !weight || each > weight.found === weight.wanted > weight.found).map(String);
  }
  if (longhand === 'font-style') return look?.style ? [look.style.wanted] : [];
  if (longhand === 'grid-template-columns') return wanted ? [wanted === '1' ? '1fr' : `repeat(${wanted}, 1fr)`] : [];
  const colour = longhand === 'color' ? look?.colour?.wanted : parseColour(wanted)?.rgb;
  if (!colour) return [];
  if (longhand !== 'color' || look?.isExact) return [shortHex(hexOf(colour))];
  // An estimate that is close to a colour of the page's own is that colour.
  const palette = evidence.cascade.rules.flatMap(({ declarations }) =>
    declarations.flatMap(({ value }) => parseColour(value) ?? []),
  );
  const [known] = palette
    .filter(({ rgb, alpha }) => alpha === 1 && distance(rgb, colour) <= 3)
    .sort((a, b) => distance(a.rgb, colour) - distance(b.rgb, colour));
  return [shortHex(hexOf(known?.rgb ?? colour))];
}

function shortHex(hex: string): string {
  return hex.replace(/^#(.)\1(.)\2(.)\3$/, '#$1$2$3');
}
