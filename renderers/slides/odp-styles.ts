import { ancestors, attribute, child, descendants, type Element } from './archive.js';
import { type Script, scriptsOf } from './scripts.js';

const POINTS_PER_UNIT: Record<string, number> = { cm: 72 / 2.54, mm: 72 / 25.4, in: 72, pt: 1, pc: 12, px: 0.75 };
const FONT_SUFFIX: Record<Script, string> = { latin: '', ea: '-asian', cs: '-complex' };

/** NaN for what is no length. */
export function pointsOf(length: string | undefined): number {
  const [, amount, unit] = /^(-?[\d.]+)([a-z]+)$/.exec(length ?? '') ?? [];
  return Number(amount) * POINTS_PER_UNIT[unit];
}

export function unquoted(family: string): string {
  return family.replace(/^'|'$/g, '');
}

export function byName(elements: Element[]): Map<string, Element> {
  return new Map(elements.map((each) => [attribute(each, 'name') ?? '', each]));
}

/** The styles of an OpenDocument file, and what follows from them for an element. */
export class OdpStyles {
  private readonly styles: Map<string, Element>;
  private readonly faces: Map<string, Element>;
  private readonly defaults: Element[];

  constructor(roots: (Element | undefined)[]) {
    const all = (name: string): Element[] => roots.flatMap((root) => descendants(root, name));
    this.styles = byName(all('style'));
    this.faces = byName(all('font-face'));
    this.defaults = all('default-style').filter((style) => attribute(style, 'family') === 'graphic');
  }

  property(element: Element, group: string, name: string): string | undefined {
    return this.chainOf(element)
      .map((style) => attribute(child(style, group), name))
      .find(Boolean);
  }

  /** The families that the text in a shape asks for. */
  fontsIn(shape: Element): string[] {
    const fonts = new Set<string>();
    for (const holder of ['p', 'h', 'span', 'a'].flatMap((name) => descendants(shape, name))) {
      const chain = [...[holder, ...ancestors(holder)].flatMap((element) => this.chainOf(element)), ...this.defaults];
      const ownText = [...holder.childNodes].map((node) => node.nodeValue ?? '').join('');
      for (const script of scriptsOf(ownText)) {
        const family = chain.map((style) => this.familyIn(style, script)).find(Boolean);
        if (family) fonts.add(unquoted(family));
      }
    }
    return [...fonts].sort();
  }

  /** Whether the text directly in an element is drawn in capitals. */
  isInCapitals(holder: Element): boolean {
    const transforms = [holder, ...ancestors(holder)].map((each) =>
      this.property(each, 'text-properties', 'text-transform'),
    );
    return transforms.find(Boolean) === 'uppercase';
  }

  /** The element's style and those that it inherits from, nearest first. */
  private chainOf(element: Element): Element[] {
    const chain: Element[] = [];
    let style = this.styles.get(attribute(element, 'style-name') ?? '');
    while (style && !chain.includes(style)) {
      chain.push(style);
      style = this.styles.get(attribute(style, 'parent-style-name') ?? '');
    }
    return chain;
  }

  private familyIn(style: Element, script: Script): string | undefined {
    const text = child(style, 'text-properties');
    const face = attribute(text, `font-name${FONT_SUFFIX[script]}`);
    return face
      ? (attribute(this.faces.get(face), 'font-family') ?? face)
      : attribute(text, `font-family${FONT_SUFFIX[script]}`);
  }
}
