// What a layer shows: its text as it is drawn, or the kind of graphic that it is.
import type { Graphic } from '../../harness/model/layout.js';
import type { Layer } from './layers.js';

const BOXES = new Set(['RECTANGLE', 'FRAME', 'COMPONENT', 'COMPONENT_SET', 'INSTANCE', 'SECTION', 'TABLE_CELL']);

/** `caseAt` gives Figma's `textCase` for the character at an index, since a range of the text can have its own. */
export function inCase(text: string, caseAt: (index: number) => unknown): string {
  return text.replace(/\p{L}/gu, (letter, index: number) => {
    const textCase = caseAt(index);
    const isCapital = textCase === 'UPPER' || (textCase === 'TITLE' && (index === 0 || /\s/.test(text[index - 1])));
    if (isCapital) return letter.toUpperCase();
    return textCase === 'LOWER' ? letter.toLowerCase() : letter;
  });
}

export function graphicKindOf({ type, fills, hasStroke }: Layer): Graphic['kind'] | undefined {
  if (type === 'TEXT' || type === 'GROUP' || (fills.length === 0 && !hasStroke)) return undefined;
  if (fills.includes('IMAGE') || fills.includes('VIDEO')) return 'picture';
  return BOXES.has(type) ? 'box' : 'drawing';
}

export interface FigmaPaint {
  type?: string;
  visible?: boolean;
  opacity?: number;
  blendMode?: string;
  color?: { a?: number };
}

function alphaOfPaint({ visible, opacity = 1, color }: FigmaPaint): number {
  return visible === false ? 0 : Number(opacity) * Number(color?.a ?? 1);
}

/** How much its strongest paint shows, and whether a fill hides all that is below. */
export function paintOfLayer(
  fills: FigmaPaint[],
  strokes: FigmaPaint[],
  blendMode?: string,
): Pick<Layer, 'ink' | 'isSolid'> {
  const isPlain = (mode = 'NORMAL'): boolean => mode === 'NORMAL' || mode === 'PASS_THROUGH';
  const hides = (fill: FigmaPaint): boolean =>
    fill.type === 'SOLID' && alphaOfPaint(fill) === 1 && isPlain(fill.blendMode);
  return {
    ink: [...fills, ...strokes].reduce((most, paint) => Math.max(most, alphaOfPaint(paint)), 0),
    isSolid: isPlain(blendMode) && fills.some(hides),
  };
}
