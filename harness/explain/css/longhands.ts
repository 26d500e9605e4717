/** The part of a declaration's value that a longhand gets. `at` is its offset in the value, or -1 where it is implied. */
export interface ValuePart {
  value: string;
  at: number;
}

export const SIDES = ['top', 'right', 'bottom', 'left'] as const;
export type BoxSide = (typeof SIDES)[number];

const NOT_A_COLOUR =
  /^(url|[\w-]*gradient|image-set)\(|^[\d./-]|^(none|center|top|left|right|bottom|cover|contain|auto|fixed|scroll|local|space|round|(no-)?repeat.*|.*-box|text)$/i;

const BORDER_STYLE = /^(solid|dashed|dotted|double|groove|ridge|inset|outset|hidden|thin|medium|thick)$/;

/** What a declaration sets, by longhand. Logical sides keep their names, since they depend on the node. */
export function longhandsOf(property: string, value: string): Map<string, ValuePart> {
  const whole = { value, at: 0 };
  const paint = paintLonghands(property, value);
  if (paint) return paint;
  const box = /^(margin|padding)(?:-(inline|block))?$/.exec(property);
  if (!box && !/^((grid-)?gap|font)$/.test(property)) {
    return new Map([[property.replace(/^grid-(?=(row|column)-gap)/, ''), whole]]);
  }
  const [first = whole, second = first, third = first, fourth = second] = partsOf(value);
  if (box?.[2]) return paired([`${property}-start`, `${property}-end`], [first, second]);
  if (box) {
    return paired(
      SIDES.map((side) => `${property}-${side}`),
      [first, second, third, fourth],
    );
  }
  if (property === 'font') return fontLonghands(value);
  return paired(['row-gap', 'column-gap'], [first, second]);
}

function paintLonghands(property: string, value: string): Map<string, ValuePart> | undefined {
  const parts = partsOf(value);
  const partLike = (pattern: RegExp, implied: string): ValuePart =>
    parts.find((part) => pattern.test(part.value)) ?? { value: implied, at: -1 };
  if (property === 'text-decoration')
    return paired(
      ['text-decoration-line'],
      [partLike(/^(none|underline|overline|line-through|inherit|var\()/, 'none')],
    );
  if (property === 'background') {
    const colour = parts.findLast((part) => !NOT_A_COLOUR.test(part.value)) ?? { value: 'transparent', at: -1 };
    const size = parts.find((_, index) => parts[index - 1]?.value === '/') ?? { value: 'auto', at: -1 };
    return paired(
      ['background-color', 'background-image', 'background-size'],
      [colour, partLike(/^(url|[\w-]*gradient)\(/, 'none'), size],
    );
  }
  const [isBorder, side, aspect] = /^border(?:-(top|right|bottom|left))?(?:-(width|color))?$/.exec(property) ?? [];
  if (!isBorder || (side && aspect)) return undefined;
  const sides = side ? [side] : SIDES;
  const [first, second = first, third = first, fourth = second] = parts;
  if (aspect)
    return paired(
      sides.map((each) => `border-${each}-${aspect}`),
      [first, second, third, fourth].map((part) => part ?? { value, at: 0 }),
    );
  const colour = parts.findLast((part) => !NOT_A_COLOUR.test(part.value) && !BORDER_STYLE.test(part.value));
  const own = [partLike(/^([\d.]|thin$|medium$|thick$)/, 'medium'), colour ?? { value: 'currentcolor', at: -1 }];
  return new Map([
    [property, { value, at: 0 }],
    ...sides.flatMap((each) => [...paired([`border-${each}-width`, `border-${each}-color`], own)]),
  ]);
}

/** The logical longhand that stands for a margin or padding, in horizontal writing. */
export function logicalLonghand(longhand: string, direction: string): string | undefined {
  const [, name, side] = /^(margin|padding)-(top|right|bottom|left)$/.exec(longhand) ?? [];
  if (!name) return undefined;
  if (side === 'top' || side === 'bottom') return `${name}-block-${side === 'top' ? 'start' : 'end'}`;
  return `${name}-inline-${(side === 'left') === (direction !== 'rtl') ? 'start' : 'end'}`;
}

/** Splits at spaces and slashes outside brackets. */
export function partsOf(value: string): ValuePart[] {
  const parts: ValuePart[] = [];
  let [depth, start] = [0, 0];
  for (let at = 0; at <= value.length; at++) {
    const character = value[at] ?? ' ';
    if (character === '(') depth++;
    if (character === ')') depth--;
    if (depth > 0 || !/[\s/]/.test(character)) continue;
    if (at > start) parts.push({ value: value.slice(start, at), at: start });
    if (character === '/') parts.push({ value: '/', at });
    start = at + 1;
  }
  return parts;
}

function fontLonghands(value: string): Map<string, ValuePart> {
  const names = ['font-style', 'font-weight', 'font-size', 'line-height', 'font-family'];
  const parts = partsOf(value);
  const slash = parts.findIndex((part) => part.value === '/');
  const size = slash > 0 ? slash - 1 : parts.findIndex((part) => /^[\d.]+[a-z%]|\(/i.test(part.value));
  if (size < 0 || parts.length === 1) return new Map(names.map((name) => [name, { value, at: -1 }]));
  const before = (pattern: RegExp): ValuePart =>
    parts.slice(0, size).find((part) => pattern.test(part.value)) ?? { value: 'normal', at: -1 };
  const at = parts[size + (slash > 0 ? 3 : 1)]?.at ?? value.length;
  return paired(names, [
    before(/^(italic|oblique)$/),
    before(/^(\d+|bold|bolder|lighter)$/),
    parts[size],
    (slash > 0 && parts[slash + 1]) || { value: 'normal', at: -1 },
    { value: value.slice(at), at },
  ]);
}

function paired(names: string[], parts: ValuePart[]): Map<string, ValuePart> {
  return new Map(names.map((name, index) => [name, parts[index]]));
}

/** Of a plain length in px or rem. NaN for anything else. */
export function pxOf(value = ''): number {
  const [, number, unit] = /^(-?[\d.]+)(px|rem)?$/.exec(value) ?? [];
  return unit || number === '0' ? Number(number) * (unit === 'rem' ? 16 : 1) : Number.NaN;
}
