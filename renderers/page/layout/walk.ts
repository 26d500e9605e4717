import type { Box } from '../../../harness/model/geometry.js';
import type { Decoration, ElementBox, Graphic } from '../../../harness/model/layout.js';
import { membersOf } from '../in-page/shared.js';
import { isFixed, viewportSource } from '../scroll/helpers.js';
import { type Cover, paintsOfPseudo, removeCovered } from './covers.js';
import { type Holder, lineCollector } from './lines.js';
import { alphaOf, boxAround, cutTo, opacityOf, plainBox } from './measures.js';
import { type Paint, paintsOfBox, paintsOfShape } from './paints.js';
import { selectorNamer } from './selectors.js';
import { decorationsOf } from './words.js';

/** What an element hands down to its children. */
interface Above extends Holder {
  /** What is left visible for content that is positioned absolutely. */
  absolute: Box;
  /** The drawing that its shapes are part of. It has no size until one of them shows. */
  drawing?: Graphic;
}

/** A page has many words, so they travel packed: their texts between tabs, and each one's box in hundredths of a px. A font is an index. */
export type PackedLine = [element: number, decorations: Decoration[], texts: string, lengths: number[], font: number];

/**
 * The layout of what can be seen in `area`, measured from its corner. Runs in the page, and gives JSON, which the
 * protocol carries several times faster than objects.
 */
export function readLayout(area: Box, wordPattern: string, isTextOnly: boolean): string {
  const MAX_ELEMENTS = 20_000;
  /** In px². */
  const LARGE = 100_000;
  const elements: ElementBox[] = [];
  const graphics: Graphic[] = [];
  const covers: Cover[] = [];
  const orders = new Map<Element, number>();
  let order = 0;
  const { lines, addText, addControl } = lineCollector(wordPattern, isTextOnly);
  const selectorOf = selectorNamer();
  // A frame shows what it is scrolled to, so its area is given on its screen.
  const [dx, dy] = window === top ? [scrollX, scrollY] : [0, 0];
  const whole = { ...area, x: area.x - dx, y: area.y - dy };
  const screen = cutTo(whole, { x: 0, y: 0, width: innerWidth, height: innerHeight });
  const frames = new Map<Element, { index: number; seen: Box; whole: Box }>();
  Object.assign(window, { listedFrames: frames });
  const { documentElement: root, body } = document;
  const source = root && viewportSource();

  const hundredths = (px: number): number => Math.round(px * 100);
  const round = (px: number): number => hundredths(px) / 100;
  const placed = <T extends object>({ x, y, width, height }: Box, rest: T): Box & T => ({
    x: round(x - whole.x),
    y: round(y - whole.y),
    width: round(width),
    height: round(height),
    ...rest,
  });
  const heldBy = (element: number): { element?: number } => (element < 0 ? {} : { element });

  const addPaint = (paint: Paint, isShape: boolean, clip: Box, { element, index, drawing }: Above): void => {
    const { kind } = paint;
    const seen = cutTo(paint.box, clip);
    if (seen.width * seen.height === 0) return;
    if ((paint.isSolid || paint.image) && !isGround(element)) covers.push({ ...paint, box: seen, element, order });
    if (isTextOnly) return;
    const isPart = drawing && isShape && kind !== 'picture';
    if (isPart) Object.assign(drawing, drawing.width > 0 ? boxAround(drawing, seen) : seen);
    if (!isPart || kind === 'box') graphics.push({ ...seen, kind, ...heldBy(index) });
  };

  const addPseudo = (pseudo: string, { element, absolute }: Above): void => {
    for (const paint of paintsOfPseudo(element, pseudo)) {
      if (paint.isSolid || paint.image)
        covers.push({ ...paint, box: cutTo(paint.box, absolute), element, pseudo, order: ++order });
    }
  };

  /** The background of the root, or else of the body, fills the page. */
  const isGround = (element: Element): boolean => {
    if (element !== body) return element === root;
    const { backgroundColor, backgroundImage } = getComputedStyle(root);
    return alphaOf(backgroundColor) === 0 && backgroundImage === 'none';
  };
  const DEFINITIONS =
    /^(defs|symbol|clipPath|mask|marker|pattern|filter|\w+Gradient|title|desc|metadata|style|script)$/;
  /** In an SVG file, a group that holds everything is no drawing of its own. */
  const startsDrawing = (element: Element): boolean => {
    if (!(root instanceof SVGElement)) return element instanceof SVGSVGElement;
    if (element === root || !/^(g|a|svg|switch)$/.test(element.localName)) return false;
    const isDrawn = (other: Element): boolean => other !== element && !DEFINITIONS.test(membersOf(other).localName);
    for (const other of membersOf(element.parentNode as Element).children) if (isDrawn(other)) return true;
    return false;
  };

  const walk = (element: Element, above: Above): void => {
    const { localName: name, shadowRoot, firstChild } = membersOf(element);
    if (isTextOnly && /^(path|circle|ellipse|line|polyline|polygon|use)$/.test(name)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none' || (display !== 'contents' && !element.checkVisibility())) return;
    const isSvg = element instanceof SVGElement;
    if (isSvg && DEFINITIONS.test(name)) return;
    const { position, clipPath } = style;
    const isPlaced = position === 'absolute' || position === 'fixed';
    const isErased =
      /^inset\((50|100)%|^circle\(0(px|%)/.test(clipPath) || (isPlaced && /^rect\((\dpx)(, \1){3}\)/.test(style.clip));
    const opacity = above.opacity * opacityOf(style);
    if (opacity === 0 || isErased) return;
    const rect = plainBox(element.getBoundingClientRect());
    // What is fixed is cut off at the edge of the screen, unless it is a backdrop that has been stretched.
    const onScreen = clipPath === 'none' ? whole : screen;
    const clip = isPlaced ? (position === 'fixed' && isFixed(element) ? onScreen : above.absolute) : above.flow;
    const seen = cutTo(rect, clip);
    const isVisible = style.visibility === 'visible';
    const isSeen = isVisible && seen.width * seen.height > 0;
    const isSunk = above.isSunk || style.zIndex.startsWith('-');
    const own: Above = {
      ...above,
      element,
      flow: clip,
      opacity,
      isSunk,
      decorations: decorationsOf(style, above.decorations),
    };
    orders.set(element, ++order);
    if (isSeen && !isTextOnly && elements.length < MAX_ELEMENTS)
      own.index = elements.push(placed(seen, { selector: selectorOf(element), parent: above.index })) - 1;
    if (isSeen && /^(iframe|frame|object)$/.test(name)) frames.set(element, { index: own.index, seen, whole });

    const isShape = isSvg && element.ownerSVGElement !== null;
    if (isShape && isVisible) for (const paint of paintsOfShape(element, style, rect)) addPaint(paint, true, clip, own);
    else if (isSeen || (isVisible && isGround(element))) {
      const ground = isGround(element) ? whole : undefined;
      for (const paint of paintsOfBox(element, style, rect, !isTextOnly, ground)) addPaint(paint, false, clip, own);
    }
    if (isSvg && !above.drawing && !isTextOnly && startsDrawing(element)) {
      own.drawing = { x: 0, y: 0, width: 0, height: 0, kind: 'drawing', ...heldBy(own.index) };
      graphics.push(own.drawing);
    }

    const isBox = isSvg ? !isShape || name === 'foreignObject' : display !== 'inline' && display !== 'contents';
    if (isBox && element !== root && element !== source && style.overflow !== 'visible') {
      const { x, width } = style.overflowX === 'visible' ? clip : rect;
      const { y, height } = style.overflowY === 'visible' ? clip : rect;
      own.flow = cutTo(clip, { x, y, width, height });
    }
    if (position !== 'static' || (own.flow !== own.absolute && style.transform !== 'none')) own.absolute = own.flow;
    if (/^(input|select|textarea)$/.test(name)) {
      if (isSeen) addControl(rect, own, ++order);
      if (name !== 'select') return;
    }
    const showsText = isVisible && own.flow.width * own.flow.height > 0;
    const visit = (child: Node): void => {
      if (child instanceof Element) walk(child, own);
      else if (showsText && child instanceof Text && /\S/.test(child.data)) addText(child, style, own, ++order);
    };
    // Reading every element's would double the time.
    const mayHavePseudos = !isSvg && (seen.width * seen.height > LARGE || element === body);
    if (mayHavePseudos) addPseudo('::before', own);
    const assigned = name === 'slot' ? ((element as HTMLSlotElement).assignedNodes?.() ?? []) : [];
    if (assigned.length > 0) assigned.forEach(visit);
    else
      for (let child = shadowRoot ? shadowRoot.firstChild : firstChild; child; child = membersOf(child).nextSibling)
        visit(child);
    if (mayHavePseudos) addPseudo('::after', own);
  };
  if (root)
    walk(root, { element: root, index: -1, flow: whole, absolute: whole, opacity: 1, decorations: [], isSunk: false });
  removeCovered(lines, covers, orders);

  const fonts = new Map<string, number>();
  const packed = lines
    .filter(({ words }) => words.length > 0)
    .map(({ words, index, decorations, font }): PackedLine => {
      if (!fonts.has(font)) fonts.set(font, fonts.size);
      const [texts, lengths]: [string[], number[]] = [[], []];
      for (const { text, isAfterSpace, x, y, width, height } of words) {
        texts.push(isAfterSpace ? ` ${text}` : text);
        lengths.push(hundredths(x - whole.x), hundredths(y - whole.y), hundredths(width), hundredths(height));
      }
      return [index, decorations, texts.join('\t'), lengths, fonts.get(font) as number];
    });
  const drawn = graphics
    .filter(({ width }) => width > 0)
    .map((each) => placed(each, { kind: each.kind, element: each.element }));
  return JSON.stringify({ elements, lines: packed, graphics: drawn, fonts: [...fonts.keys()] });
}
