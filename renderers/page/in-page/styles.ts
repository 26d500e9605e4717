import type { Box } from '../../../harness/model/geometry.js';
import type { ComputedStyle, Override, PageStyles, Readings, Watched } from '../../../harness/model/styles.js';
import { membersOf } from './shared.js';

/** What `readNodes` leaves in the isolated world for the functions after it. */
export interface Kept {
  fidelityNodes: { elements: Element[]; words: [Text, number, number][]; area: Box; inRgb(value: string): string };
}

export interface SheetSource {
  href?: string;
  /** Of a sheet without an address. */
  text?: string;
  /** The file that Vite made it from. */
  viteId?: string;
  /** The queries of its `media` attribute and of the imports that led to it. */
  media: string[];
  layer?: string;
}

export interface NodesRead extends Pick<PageStyles, 'nodes' | 'computed' | 'words'> {
  sheets: SheetSource[];
  /** Nodes with their `style` attributes. */
  attributes: [number, string][];
}

export function readNodes(area: Box, properties: readonly string[]): NodesRead {
  const [MAX_NODES, MAX_WORDS] = [5000, 20_000];
  // Scripts without spaces may break a line after any character.
  const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}-]+-*/gu;
  const read: NodesRead = { nodes: [], computed: [], words: [], sheets: [], attributes: [] };
  // Colours such as oklch() keep their notation when computed, and pictures are measured in sRGB.
  const colours = new Map<string, string>();
  let canvas: OffscreenCanvasRenderingContext2D | undefined;
  const convert = (colour: string): string => {
    canvas ??= new OffscreenCanvas(1, 1).getContext('2d', {
      willReadFrequently: true,
    }) as OffscreenCanvasRenderingContext2D;
    const [, opaque, alpha] = /^(.*?)(?: \/ (.*))?\)$/.exec(colour) as RegExpExecArray;
    canvas.fillStyle = `${opaque})`;
    canvas.fillRect(0, 0, 1, 1);
    const levels = canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).join(', ');
    colours.set(colour, alpha ? `rgba(${levels}, ${alpha})` : `rgb(${levels})`);
    return colours.get(colour) as string;
  };
  const inRgb = (value: string): string =>
    value.replace(/\b((ok)?l(ab|ch)|color)\([^()]*\)/g, (colour) => colours.get(colour) ?? convert(colour));
  const kept: Kept['fidelityNodes'] = { elements: [], words: [], area, inRgb };
  const classesOf = (element: Element): string => [...membersOf(element).classList].join(' ');
  const alike = new Map<string, Element[]>();
  for (const element of document.querySelectorAll('[class]')) {
    alike.get(classesOf(element))?.push(element) ?? alike.set(classesOf(element), [element]);
  }
  const known = new Map<string, number>();
  const range = document.createRange();
  const [left, top] = [area.x - scrollX, area.y - scrollY];
  const round = (value: number): number => Math.round(value * 100) / 100;
  const boxOf = ({ x, y, width, height }: DOMRect): Box => ({
    x: round(x - left),
    y: round(y - top),
    width: round(width),
    height: round(height),
  });

  const handleOf = (element: Element): string => {
    const { classList, id } = membersOf(element);
    if (classList.length > 0) return `.${CSS.escape(classList[0])}`;
    return id && `#${CSS.escape(id)}`;
  };
  const addWords = (text: Text, node: number): void => {
    for (const { 0: word, index } of text.data.matchAll(WORD)) {
      if (read.words.length >= MAX_WORDS) return;
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      const rects = range.getClientRects();
      if (rects.length !== 1 || rects[0].width === 0) continue;
      read.words.push({ ...boxOf(rects[0]), node, text: word });
      kept.words.push([text, index, index + word.length]);
    }
  };
  const walk = (element: Element, parent: number, scope: string): void => {
    const live = getComputedStyle(element);
    if (live.display === 'none' || live.opacity === '0' || read.nodes.length >= MAX_NODES) return;
    const style = Object.fromEntries(properties.map((name) => [name, live.getPropertyValue(name)])) as ComputedStyle;
    style['background-image'] = style['background-image'].replace(/url\("(?:[^"\\]|\\.)*"\)/g, 'url()');
    const key = Object.values(style).join(';');
    if (!known.has(key)) {
      for (const name of properties) style[name] = inRgb(style[name]);
      known.set(key, read.computed.push(style) - 1);
    }
    const { localName, shadowRoot, childNodes } = membersOf(element);
    const [tag, handle] = [CSS.escape(localName), handleOf(element)];
    const name = handle ? tag + handle : `${scope} ${tag}`.trim();
    const box = boxOf(element.getBoundingClientRect());
    const wordsBefore = read.words.length;
    const index = read.nodes.push({ ...box, parent, tag, name, style: known.get(key) as number, wordsBefore }) - 1;
    kept.elements.push(element);
    const [text, same = []] = [classesOf(element), alike.get(classesOf(element))];
    if (text) read.nodes[index].classes = { text, index: same.indexOf(element), count: same.length };
    const attribute = element.getAttribute('style');
    if (attribute) read.attributes.push([index, attribute]);
    if (tag === 'svg') return;
    const inner = handle || (/^(header|nav|footer|aside|table)$/.test(tag) ? tag : scope);
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    for (const child of assigned.length > 0 ? assigned : (shadowRoot?.childNodes ?? childNodes)) {
      if (child instanceof Element) walk(child, index, tag === 'html' || tag === 'body' ? '' : inner);
      else if (child instanceof Text && live.visibility === 'visible') addWords(child, index);
    }
  };
  if (document.documentElement) walk(document.documentElement, -1, '');

  // A level of headings that all look alike needs no scope.
  const styles = new Map<string, number>();
  for (const { tag, style } of read.nodes) styles.set(tag, (styles.get(tag) ?? style) === style ? style : -1);
  for (const node of read.nodes) if (/ h\d$/.test(node.name) && styles.get(node.tag) !== -1) node.name = node.tag;

  const rulesOf = (sheet: CSSStyleSheet): CSSRule[] => {
    try {
      return [...sheet.cssRules];
    } catch {
      // It is of another origin.
      return [];
    }
  };
  const addSheet = (sheet: CSSStyleSheet, around: string[], layer?: string): void => {
    if (sheet.disabled) return;
    const media = [...around, sheet.media.mediaText].filter(Boolean);
    const rules = rulesOf(sheet);
    for (const rule of rules) {
      if (rule instanceof CSSImportRule && rule.styleSheet) addSheet(rule.styleSheet, media, rule.layerName ?? layer);
    }
    const text = sheet.href ? undefined : sheet.ownerNode?.textContent || rules.map((rule) => rule.cssText).join('\n');
    const viteId = (sheet.ownerNode as HTMLElement | null)?.dataset?.viteDevId;
    read.sheets.push({ href: sheet.href ?? undefined, text, viteId, media, layer });
  };
  for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) addSheet(sheet, []);
  (globalThis as unknown as Kept).fidelityNodes = kept;
  return read;
}

export interface RuleQuestions {
  selectors: string[];
  media: string[];
  supports: string[];
}

export interface RuleAnswers {
  /** Of the selectors that match anything. */
  matches: [string, number[]][];
  /** The conditions that hold. */
  media: string[];
  supports: string[];
}

export function matchRules({ selectors, media, supports }: RuleQuestions): RuleAnswers {
  const { elements } = (globalThis as unknown as Kept).fidelityNodes;
  const indexes = new Map(elements.map((element, index) => [element, index]));
  const classes = new Set(
    [...document.querySelectorAll('[class]')].flatMap((element) =>
      [...membersOf(element).classList].map((name) => name.toLowerCase()),
    ),
  );
  // Most of a framework's selectors need a class that the page lacks. Parsing them all takes longer than this test.
  const needsOtherClass = (selector: string): boolean =>
    /^[\w\s.:>+~*#-]*$/.test(selector) &&
    (selector.match(/(?<=\.)[\w-]+/g) ?? []).some((name) => !classes.has(name.toLowerCase()));
  const nodesOf = (selector: string): number[] => {
    if (needsOtherClass(selector)) return [];
    try {
      return [...document.querySelectorAll(selector)].flatMap((element) => indexes.get(element) ?? []);
    } catch {
      // It is written for another browser.
      return [];
    }
  };
  return {
    matches: selectors.map((each): [string, number[]] => [each, nodesOf(each)]).filter(([, { length }]) => length > 0),
    media: media.filter((query) => matchMedia(query).matches),
    supports: supports.filter((condition) => CSS.supports(condition)),
  };
}

/** Each in one task, so that the page's scripts never see a trial. Inline styles spare the browser its stylesheets. */
export async function measureTrials(trials: Override[][], watched: Watched): Promise<Readings[]> {
  const { elements, words, area, inRgb } = (globalThis as unknown as Kept).fidelityNodes;
  const range = document.createRange();
  const rectOfWord = (index: number): DOMRect => {
    const [text, start, end] = words[index];
    range.setStart(text, start);
    range.setEnd(text, end);
    return range.getBoundingClientRect();
  };
  const still = new CSSStyleSheet();
  still.replaceSync('*, ::before, ::after { transition: none !important }');
  const measure = (overrides: Override[]): Readings => {
    const before = new Map<HTMLElement, [attribute: string | null, css: string]>();
    for (const { property, value, nodes } of overrides) {
      for (const element of nodes.map((node) => elements[node] as HTMLElement)) {
        const { style } = membersOf(element);
        if (!before.has(element)) before.set(element, [element.getAttribute('style'), style.cssText]);
        style.setProperty(property, value, 'important');
      }
    }
    const [left, top] = [area.x - scrollX, area.y - scrollY];
    const numbersOf = ({ x, y, width, height }: DOMRect): number[] =>
      [x - left, y - top, width, height].map((value) => Math.round(value * 100) / 100);
    const reading = {
      words: watched.words.flatMap((word) => numbersOf(rectOfWord(word))),
      nodes: watched.nodes.flatMap((node) => numbersOf(elements[node].getBoundingClientRect())),
      styled: watched.styled.map(([node, name]) => inRgb(getComputedStyle(elements[node]).getPropertyValue(name))),
    };
    for (const [element, [attribute, css]] of before) {
      // To the letter, since selectors and the search for its line read it.
      element.setAttribute('style', attribute ?? '');
      if (attribute === null) element.removeAttribute('style');
      // A content security policy may refuse the attribute.
      const { style } = membersOf(element);
      if (style.cssText !== css) style.cssText = css;
    }
    return reading;
  };
  const measureAll = (): Readings[] => {
    document.adoptedStyleSheets.push(still);
    const readings = trials.map(measure);
    document.documentElement.getBoundingClientRect();
    document.adoptedStyleSheets.pop();
    return readings;
  };
  const readings = measureAll();
  // A weight that the page has not used yet was measured in a fallback font.
  const loading = [...document.fonts].filter(({ status }) => status === 'loading');
  if (loading.length === 0) return readings;
  await Promise.allSettled(loading.map(({ loaded }) => loaded));
  return measureAll();
}
