import { FidelityError } from '../model/errors.js';

export const DEFAULT_WIDTHS = [390, 768, 1280];
export const MAX_WIDTH = 10_000;
const MAX_WIDTHS = 2000;

/** A width, a list such as "390,768", a range such as "320..1400:40", "auto", or an array of those. */
export type WidthsSetting = number | string | (number | string)[];

export interface Widths {
  /** Ascending, each once. */
  fixed: number[];
  /** Whether both sides of each breakpoint are added. */
  auto: boolean;
  /** False for the default, which a folder of screenshots need not cover. */
  given: boolean;
}

export function parseWidths(setting: WidthsSetting): Widths {
  const parts = [setting]
    .flat()
    .flatMap((part) =>
      String(part)
        .replace(/\s*(\.\.|:)\s*/g, '$1')
        .split(/[\s,;]+/),
    )
    .filter((part) => part !== '');
  if (parts.length === 0)
    throw new FidelityError('widths-invalid', 'No widths are given. Write them as 390,768 or 320..1400:40.');
  const isAuto = (part: string): boolean => part.toLowerCase() === 'auto';
  const fixed = [...new Set(parts.filter((part) => !isAuto(part)).flatMap(expand))].sort((a, b) => a - b);
  if (fixed.length > MAX_WIDTHS)
    throw new FidelityError('limit-exceeded', `${fixed.length} widths are past the limit of ${MAX_WIDTHS}.`, {
      count: fixed.length,
      limit: MAX_WIDTHS,
    });
  return { fixed: fixed.length > 0 ? fixed : DEFAULT_WIDTHS, auto: parts.some(isAuto), given: fixed.length > 0 };
}

function expand(part: string): number[] {
  const match = /^(\d+)(?:\.\.(\d+):(\d+))?$/.exec(part.replace(/px/gi, ''));
  if (!match) {
    const range = /^(\d+)(?:-|–|\.{2,3}|:)(\d+)(?:\D(\d+))?$/.exec(part);
    const advice = range
      ? `Did you mean ${range[1]}..${range[2]}:${range[3] ?? 40}?`
      : 'Write 390,768 or 320..1400:40, or auto.';
    throw new FidelityError('widths-invalid', `"${part}" is not a width or a range with a step. ${advice}`, { part });
  }
  const [first, last, step] = [Number(match[1]), Number(match[2] ?? match[1]), Number(match[3] ?? 1)];
  if (first < 1 || last > MAX_WIDTH)
    throw new FidelityError('widths-invalid', `"${part}": a width lies between 1 and ${MAX_WIDTH} px.`, {
      part,
      limit: MAX_WIDTH,
    });
  if (last < first || step < 1)
    throw new FidelityError('widths-invalid', `"${part}": a range goes upwards, with a step of at least 1.`, { part });
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, index) => first + index * step);
}
