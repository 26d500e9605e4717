const PX_PER_UNIT: Record<string, number> = {
  px: 1,
  // In a media query these are of the browser's own font size, whatever the page sets.
  em: 16,
  rem: 16,
  pt: 96 / 72,
  pc: 16,
  in: 96,
  cm: 96 / 2.54,
  mm: 96 / 25.4,
};

const LENGTH = /(\d*\.?\d+(?:e[+-]?\d+)?)(px|r?em|pt|pc|in|cm|mm)\b/gi;

/** The innermost brackets, but for those of functions, that speak of the width. */
function widthConditions(query: string): string[] {
  const conditions = query.toLowerCase().match(/\((?:[^()]|(?<=[a-z])\((?:[^()]|\([^()]*\))*\))*\)/g) ?? [];
  return conditions.filter((condition) => /\bwidth\b/.test(condition));
}

/** The first whole width of each range that a media query divides the widths into. */
export function breakpointsOf(query: string): number[] {
  return widthConditions(query).flatMap((condition) => {
    const plain = /^\(\s*(min-|max-)?(?:device-)?width\s*:(.*)\)$/s.exec(condition);
    if (plain) return edges({ 'min-': '>=', 'max-': '<=' }[plain[1] as string] ?? '=', plain[2]);
    const [before, after = ''] = condition.slice(1, -1).split(/(?:device-)?width/);
    const [, low, lowSign] = /^(.*?)([<>]?=|[<>])\s*$/s.exec(before) ?? [];
    const [, highSign, high] = /^\s*([<>]?=|[<>])(.*)$/s.exec(after) ?? [];
    const mirrored = lowSign?.replace(/[<>]/, (sign) => (sign === '<' ? '>' : '<'));
    return [...(low ? edges(mirrored, low) : []), ...(high ? edges(highSign, high) : [])];
  });
}

/** Of `width SIGN length`. */
function edges(sign: string, length: string): number[] {
  const px = pxOf(length);
  if (!(px > 0)) return [];
  const [atOrAbove, above] = [Math.ceil(px - 1e-6), Math.floor(px + 1e-6) + 1];
  if (sign === '=') return [atOrAbove, above];
  return sign === '>=' || sign === '<' ? [atOrAbove] : [above];
}

/** Browsers simplify `calc()` to a sum, such as `calc(48em - 1px)`. */
function pxOf(length: string): number {
  let px = Number.NaN;
  for (const { 1: number, 2: unit, index } of length.matchAll(LENGTH)) {
    px = (px || 0) + Number(number) * PX_PER_UNIT[unit] * (/-\s*$/.test(length.slice(0, index)) ? -1 : 1);
  }
  return px;
}
