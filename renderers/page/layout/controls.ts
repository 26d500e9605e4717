// The text of form controls, which is in no node. These functions run in the isolated world.
import type { Box } from '../../../harness/model/geometry.js';
import type { SpacedWord } from '../../text-runs.js';
import { innerBox } from './measures.js';
import { asShown } from './words.js';

/** What a control shows, and in which style. Nothing for one whose text is the browser's own, or a password. */
export function labelOfControl(element: Element): { text: string; style: CSSStyleDeclaration } | undefined {
  const style = getComputedStyle(element);
  if (element instanceof HTMLSelectElement) {
    const isClosed = !element.multiple && element.size <= 1 && style.appearance !== 'base-select';
    return isClosed ? { text: element.selectedOptions[0]?.label ?? '', style } : undefined;
  }
  const { type, value, placeholder } = element as HTMLInputElement;
  if (!/^(text|textarea|search|email|url|tel|number|password|button|submit|reset)$/.test(type)) return undefined;
  if (value) return type === 'password' ? undefined : { text: value, style };
  return element.matches(':placeholder-shown')
    ? { text: placeholder, style: getComputedStyle(element, '::placeholder') }
    : undefined;
}

/** Places a label by measuring it. That is only sure for one line, left to right, that fits and is not transformed. */
export function wordsOfControl(
  element: HTMLElement,
  rect: Box,
  { text, style }: { text: string; style: CSSStyleDeclaration },
  pattern: RegExp,
): SpacedWord[] {
  /** What Chromium keeps free in a `select` that it draws itself. */
  const MENU_PADDING = { left: 4, right: 16 };
  const own = getComputedStyle(element);
  const isTransformed = Math.abs(rect.width - element.offsetWidth) + Math.abs(rect.height - element.offsetHeight) > 2;
  const isPlain = own.direction === 'ltr' && own.writingMode === 'horizontal-tb' && !/[\n\t\u0590-\u08ff]/.test(text);
  if (isTransformed || !isPlain) return [];
  const pen = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  pen.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  if (style.letterSpacing !== 'normal') pen.letterSpacing = style.letterSpacing;
  pen.wordSpacing = style.wordSpacing;
  const shown = asShown(text, style.textTransform, style, true);
  const { width, fontBoundingBoxAscent, fontBoundingBoxDescent } = pen.measureText(shown);
  const height = fontBoundingBoxAscent + fontBoundingBoxDescent;
  const content = innerBox(rect, own, 'content-box', 1);
  const isMenu = element instanceof HTMLSelectElement && own.appearance !== 'none';
  const indent = (Number.parseFloat(own.textIndent) || 0) + (isMenu ? MENU_PADDING.left : 0);
  const spare = content.width - indent - width - (isMenu ? MENU_PADDING.right : 0);
  const share = /center/.test(style.textAlign) ? 0.5 : Number(/right|end/.test(style.textAlign));
  // These keep room for buttons of their own on the right.
  if (spare < -1 || (share > 0 && element.matches('[type=number i], [type=search i], [list]'))) return [];
  const lineHeight =
    element instanceof HTMLTextAreaElement ? Number.parseFloat(own.lineHeight) || height : content.height;
  const [left, y] = [content.x + indent + spare * share, content.y + (lineHeight - height) / 2];
  return [...shown.matchAll(pattern)].map(({ 0: word, index }) => {
    const { width } = pen.measureText(word);
    const x = left + pen.measureText(shown.slice(0, index + word.length)).width - width;
    return { x, y, width, height, text: word, isAfterSpace: /\s/.test(shown.charAt(index - 1)) };
  });
}

export const CONTROL_HELPERS = [labelOfControl, wordsOfControl];
