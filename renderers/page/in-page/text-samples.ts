import { allElements, fontStyleOf, membersOf, parentOf } from './shared.js';

export interface TextSample {
  /** The same for text that is drawn by the same fonts. */
  key: string;
  /** From `fontStyleOf`. */
  style: string;
  /** The characters of its node, each once. */
  text: string;
  families: string[];
  /** The first of them that is a web font and has loaded. */
  webFamily?: string;
  /** The page asked for no font here. */
  isDefault: boolean;
}

/** A few text nodes that between them hold every character in every font that the page, or its exposed element, shows. */
export function sampleText(isElement: boolean): TextSample[] {
  const MAX_SAMPLES = 300;
  const unquoted = (name: string): string => name.trim().replace(/^"|"$/g, '');
  const loaded = [...document.fonts].filter(({ status }) => status === 'loaded');
  const webFamilies = new Set(loaded.map(({ family }) => unquoted(family).toLowerCase()));
  const seen = new Map<string, Set<string>>();
  const samples: TextSample[] = [];
  const nodes: Text[] = [];
  const root = isElement ? (window as { exposed?: Element }).exposed : undefined;
  const isInside = (element: Element | null): boolean =>
    element !== null && (element === root || isInside(parentOf(element)));
  for (const element of allElements()) {
    const { childNodes, shadowRoot } = membersOf(element);
    const children = [...childNodes, ...(shadowRoot?.childNodes ?? [])];
    const texts = children.filter((node): node is Text => node instanceof Text && /\S/.test(node.data));
    if (texts.length === 0 || !element.checkVisibility() || (root && !isInside(element))) continue;
    const style = getComputedStyle(element);
    const [{ fontFamily }, font] = [style, fontStyleOf(style)];
    const characters = seen.get(font) ?? new Set();
    seen.set(font, characters);
    for (const node of texts) {
      const known = characters.size;
      // A font that has one letter of the Latin alphabet has the others, and each sample costs a round trip.
      for (const character of node.data
        .replace(/[A-Za-z]+/g, 'a')
        .replace(/\d+/g, '0')
        .replace(/[\s!-/:-@]+/g, '')) {
        characters.add(character);
      }
      if (characters.size === known || nodes.length === MAX_SAMPLES) continue;
      const families = (fontFamily.match(/"[^"]*"|[^,\s][^,]*/g) ?? ['serif']).map(unquoted);
      const webFamily = families.find((family) => webFamilies.has(family.toLowerCase()));
      const isDefault =
        /^("Times New Roman"|Times)$/.test(fontFamily) ||
        (fontFamily === 'Arial' && membersOf(element).closest('button, select, textarea') !== null);
      nodes.push(node);
      const [key, text] = [`${font} ${webFamily} ${node.data.slice(0, 200)}`, [...new Set(node.data)].join('')];
      samples.push({ key, style: font, text, families, webFamily, isDefault });
    }
  }
  Object.assign(window, { sampled: nodes });
  return samples;
}

export function sampledNode(index: number): Text {
  return (window as unknown as { sampled: Text[] }).sampled[index];
}
