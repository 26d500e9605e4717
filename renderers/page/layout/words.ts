// The words of a text node. These functions run in the isolated world. See ../in-page/shared.ts.
import type { Box } from '../../../harness/model/geometry.js';
import type { Decoration, Word } from '../../../harness/model/layout.js';
import type { SpacedWord } from '../../text-runs.js';
import { parentOf } from '../in-page/shared.js';
import { alphaOf, boxAround, liesIn, plainBox } from './measures.js';

/** The words of a node as they are written, line by line. `pattern` finds a word. */
export function linesOfNode(node: Text, pattern: RegExp, range: Range): SpacedWord[][] {
  const { data } = node;
  const rectsOf = (start: number, end: number): Box[] => {
    range.setStart(node, start);
    range.setEnd(node, end);
    const [rects, boxes] = [range.getClientRects(), [] as Box[]];
    for (let index = 0, { length } = rects; index < length; index++) {
      const box = plainBox(rects[index]);
      if (box.width > 0 && box.height > 0) boxes.push(box);
    }
    return boxes;
  };
  const found = [...data.matchAll(pattern)];
  if (found.length === 0) return [];
  const stretches = rectsOf(found[0].index, data.trimEnd().length);
  if (stretches.length === 0) return [];
  const isSvg = node.parentNode instanceof SVGElement;
  let at = 0;
  const continues = (last: Box, next: Box): boolean => {
    // SVG text can place each letter by itself, or along a path.
    if (isSvg) return liesIn({ ...next, width: 0, height: 0 }, last, Math.max(next.width, next.height));
    if (stretches.length === 1 || Math.abs(last.y - next.y) + Math.abs(last.height - next.height) < 0.5) return true;
    // Turned or upright text is in no row, but the browser gives a box for each line.
    while (at < stretches.length - 1 && !liesIn(last, stretches[at], 1)) at++;
    const isSame = liesIn(last, stretches[at], 1) && liesIn(next, stretches[at], 1);
    if (at === stretches.length - 1 && !isSame && !liesIn(next, stretches[at], 1)) at = 0;
    return isSame;
  };
  const partsOf = (text: string, start: number): Word[] => {
    const parts: Word[] = [];
    let [from, last]: [number, Box?] = [start];
    for (const letter of text) {
      // The first box of a letter after a break may be the hyphen's.
      const box = rectsOf(from, from + letter.length).at(letter === '\u00ad' ? 0 : -1);
      const part = parts.at(-1);
      from += letter.length;
      if (part && last && (!box || continues(last, box))) {
        Object.assign(part, box && boxAround(part, box), { text: part.text + letter });
      } else if (box) parts.push({ ...box, text: letter });
      last = box ?? last;
    }
    return parts;
  };

  let near = 0;
  /** One box costs less than a list, and is all there is of a word that lies within one line. */
  const rectsOfWord = (start: number, end: number): Box[] => {
    if (found.length === 1) return stretches;
    if (isSvg) return rectsOf(start, end);
    range.setStart(node, start);
    range.setEnd(node, end);
    const box = plainBox(range.getBoundingClientRect());
    for (let index = near; index < Math.min(near + 4, stretches.length); index++) {
      if (box.width === 0 || !liesIn(box, stretches[index], 0.1)) continue;
      near = index;
      return [box];
    }
    return rectsOf(start, end);
  };

  const lines: SpacedWord[][] = [];
  let [end, last]: [number, Box?] = [0];
  for (const { 0: text, index } of found) {
    const rects = rectsOfWord(index, index + text.length);
    let isAfterSpace = index > end;
    for (const part of rects.length > 1 ? partsOf(text, index) : rects) {
      const { x, y, width, height } = part;
      if (!last || !((isSvg && stretches.length === 1) || continues(last, part))) lines.push([]);
      lines[lines.length - 1].push({ x, y, width, height, text: (part as Word).text ?? text, isAfterSpace });
      [last, isAfterSpace] = [part, false];
    }
    end = index + text.length;
  }
  return lines;
}

/** A word after `text-transform`. `isStart` is false for the rest of one that began in another node or line. */
export function asShown(text: string, transform: string, style: CSSStyleDeclaration, isStart: boolean): string {
  const plain = text.replace(/[\u00ad\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]/g, '');
  if (transform === 'none') return plain;
  const language = /^"(tr|az|lt|el)\b/i.exec(style.getPropertyValue('-webkit-locale'))?.[1] ?? 'en';
  if (transform === 'uppercase') return plain.toLocaleUpperCase(language);
  if (transform === 'lowercase') return plain.toLocaleLowerCase(language);
  if (transform !== 'capitalize') return plain;
  return plain.replace(/(?<![\p{L}\p{M}\p{N}_]|\p{L}['’])\p{L}/gu, (letter, at) =>
    at > 0 || isStart ? letter.toUpperCase() : letter,
  );
}

/** The alpha of the strongest paint that an element's text gets. */
export function inkOf(element: Element, style: CSSStyleDeclaration): number {
  if (element instanceof SVGElement)
    return Math.max(alphaOf(style.fill) * +style.fillOpacity, alphaOf(style.stroke) * +style.strokeOpacity);
  const fill = alphaOf(style.webkitTextFillColor);
  if (fill === 1) return 1;
  for (let each: Element | null = element; each; each = parentOf(each)) {
    const { backgroundClip, backgroundImage, backgroundColor } = getComputedStyle(each);
    if (backgroundClip.includes('text'))
      return backgroundImage === 'none' ? Math.max(fill, alphaOf(backgroundColor)) : 1;
  }
  const shadows = style.textShadow.match(/\w+\([^)]*\)/g) ?? [];
  const stroke = style.webkitTextStrokeWidth === '0px' ? 0 : alphaOf(style.webkitTextStrokeColor);
  return Math.max(fill, stroke, ...shadows.map(alphaOf));
}

/** An ancestor's lines are drawn through all text in its flow, which no computed style tells. */
export function decorationsOf(style: CSSStyleDeclaration, above: Decoration[]): Decoration[] {
  const isApart =
    above.length > 0 &&
    (/^inline-/.test(style.display) || /absolute|fixed/.test(style.position) || style.cssFloat !== 'none');
  const kept = isApart ? [] : above;
  const own = style.textDecorationLine;
  if (own === 'none' || style.display === 'contents' || alphaOf(style.textDecorationColor) === 0) return kept;
  return (['underline', 'line-through', 'overline'] as const).filter(
    (line) => own.includes(line) || kept.includes(line),
  );
}

export const WORD_HELPERS = [linesOfNode, asShown, inkOf, decorationsOf];
