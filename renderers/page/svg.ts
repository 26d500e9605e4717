import type { Size } from '../../harness/model/geometry.js';

const PX_PER_UNIT: Record<string, number> = {
  '': 1,
  px: 1,
  pt: 96 / 72,
  pc: 16,
  in: 96,
  cm: 96 / 2.54,
  mm: 96 / 25.4,
  em: 16,
  rem: 16,
};

export interface SvgSize extends Size {
  /** It has only a `viewBox`, so it fills whatever it is given. */
  isFluid: boolean;
}

/** From the root element alone, so that listing the view needs no browser. */
export function sizeOfSvg(text: string): SvgSize | undefined {
  const tag = /<(?:\w+:)?svg\s(?:[^>"']|"[^"]*"|'[^']*')*>/.exec(text.replace(/<!--.*?-->/gs, ''))?.[0] ?? '';
  const attributes = new Map(
    [...tag.matchAll(/([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g)].map(([, name, a, b]) => [name, a ?? b]),
  );
  const [width, height] = ['width', 'height'].map((name) => {
    const styled = new RegExp(`(?:^|;)\\s*${name}\\s*:([^;]+)`).exec(attributes.get('style') ?? '')?.[1];
    const [, number, unit] = /^\s*([\d.]+(?:e[+-]?\d+)?)([a-z]*)\s*$/i.exec(styled ?? attributes.get(name) ?? '') ?? [];
    return Number(number) * PX_PER_UNIT[unit?.toLowerCase()];
  });
  if (width > 0 && height > 0) return { width, height, isFluid: false };
  const [, , boxWidth, boxHeight] = (attributes.get('viewBox') ?? '')
    .trim()
    .split(/[\s,]+/)
    .map(Number);
  if (!(boxWidth > 0 && boxHeight > 0)) return undefined;
  if (width > 0) return { width, height: (width * boxHeight) / boxWidth, isFluid: false };
  if (height > 0) return { width: (height * boxWidth) / boxHeight, height, isFluid: false };
  return { width: boxWidth, height: boxHeight, isFluid: true };
}
