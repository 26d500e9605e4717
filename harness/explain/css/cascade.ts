import type { CssPlace } from '../../model/causes.js';
import type { Declaration, StyleRule } from '../../model/styles.js';
import type { Dom } from './dom.js';
import { logicalLonghand, longhandsOf, type ValuePart } from './longhands.js';

/** The declaration that gives a node one longhand. */
export interface InForce {
  rule: StyleRule;
  declaration: Declaration;
  part: ValuePart;
  /** The longhand as the declaration sets it, and the node that the rule matches: an ancestor, if it is inherited. */
  longhand: string;
  node: number;
}

interface Matched {
  rule: StyleRule;
  specificity: number;
}

const INHERITED =
  /^(--|font-|line-height$|letter-spacing$|color$|text-(align|transform|indent|shadow)$|word-spacing$|white-space|list-style)/;
const expansions = new WeakMap<Declaration, Map<string, ValuePart>>();

/** Which declaration is in force where. */
export class Cascade {
  private readonly matched: Matched[][];

  constructor(
    readonly dom: Dom,
    readonly rules: StyleRule[] = dom.page.rules,
  ) {
    this.matched = dom.nodes.map(() => []);
    for (const rule of rules) {
      for (const { specificity, nodes } of rule.matches) {
        for (const node of nodes) this.matched[node].push({ rule, specificity });
      }
    }
  }

  /** The rules that apply to a node, the most specific and latest first. */
  rulesOf(node: number): StyleRule[] {
    const applying = this.matched[node].filter(({ rule }) => rule.state === 'on').reverse();
    return [...new Set(applying.sort((a, b) => b.specificity - a.specificity).map(({ rule }) => rule))];
  }

  /** What the node's own rules say. `view` shows each rule as it would be after a change. */
  declared(node: number, longhand: string, view = (rule: StyleRule): StyleRule => rule): InForce | undefined {
    const names = [longhand, logicalLonghand(longhand, this.dom.style(node).direction)];
    let best: (InForce & { rank: number[] }) | undefined;
    for (const match of this.matched[node]) {
      const rule = view(match.rule);
      if (rule.state === 'off') continue;
      for (const declaration of rule.declarations) {
        const parts = partsIn(declaration);
        const name = names.find((each) => each !== undefined && parts.has(each));
        if (name === undefined) continue;
        // Among important declarations the order of layers is reversed, but an attribute still wins.
        const layer = declaration.important && !rule.isAttribute ? -rule.layer : rule.layer;
        const rank = [Number(declaration.important ?? false), layer, match.specificity];
        if (best && isLower(rank, best.rank)) continue;
        best = { rule, declaration, part: parts.get(name) as ValuePart, longhand: name, node, rank };
      }
    }
    return best?.rule.state === 'on' ? best : undefined;
  }

  /** Through inheritance. Undefined where the browser's own styles decide. */
  inForce(node: number, longhand: string): InForce | undefined {
    const own = this.declared(node, longhand);
    const { parent } = this.dom.nodes[node];
    const inherits = own ? /^(inherit|unset)$/.test(own.part.value) : this.isAsParent(node, longhand);
    if (!inherits) return own;
    return parent >= 0 && INHERITED.test(longhand) ? this.inForce(parent, longhand) : undefined;
  }

  /** The declaration in force, and then each custom property that its value comes from. */
  chain(node: number, longhand: string): InForce[] {
    const chain: InForce[] = [];
    for (let link = this.inForce(node, longhand); link && chain.length < 8; ) {
      chain.push(link);
      const names = [...link.part.value.matchAll(/var\(\s*(--[^\s,)]+)/g)].map(([, name]) => name);
      const at = link.node;
      link = names.map((name) => this.inForce(at, name)).find(Boolean);
    }
    return chain;
  }

  private isAsParent(node: number, longhand: string): boolean {
    const { dom } = this;
    const { parent } = dom.nodes[node];
    if (parent < 0) return false;
    const [own, above] = [node, parent].map((each): Record<string, string> => dom.style(each));
    if (own[longhand] === above[longhand]) return true;
    const ratioOf = (each: number): number => dom.px(each, 'line-height') / dom.px(each, 'font-size');
    return longhand === 'line-height' && Math.abs(ratioOf(node) - ratioOf(parent)) < 0.001;
  }
}

export function partsIn(declaration: Declaration): Map<string, ValuePart> {
  const known = expansions.get(declaration) ?? longhandsOf(declaration.property, declaration.value);
  expansions.set(declaration, known);
  return known;
}

export function placeOf({ rule, declaration }: Pick<InForce, 'rule' | 'declaration'>): CssPlace {
  const { selector, media, file, path } = rule;
  const { property, value, line } = declaration;
  return { ...(line !== undefined && { file, path, line }), selector, ...(media && { media }), property, value };
}

export function idOf(place: InForce | undefined): string | undefined {
  return place && `${place.rule.id}|${place.declaration.property}`;
}

function isLower(a: number[], b: number[]): boolean {
  const at = a.findIndex((value, index) => value !== b[index]);
  return at >= 0 && a[at] < b[at];
}
