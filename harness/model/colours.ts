export type Rgb = [number, number, number];

/** Reads `#rgb`, `#rrggbb`, `rgb()` and `rgba()`. */
export function parseColour(text: string | undefined): { rgb: Rgb; alpha: number } | undefined {
  const hex = /^#([\da-f]{3}|[\da-f]{6})$/i.exec(text ?? '')?.[1];
  if (hex) {
    const pairs = hex.length === 3 ? [...hex].map((digit) => digit + digit) : (hex.match(/../g) as string[]);
    return { rgb: pairs.map((pair) => Number.parseInt(pair, 16)) as Rgb, alpha: 1 };
  }
  const [, ...numbers] = /^rgba?\((\d+)[, ]+(\d+)[, ]+(\d+)(?:[,/ ]+([\d.]+))?\)$/.exec(text ?? '') ?? [];
  if (numbers.length === 0) return undefined;
  return { rgb: numbers.slice(0, 3).map(Number) as Rgb, alpha: Number(numbers[3] ?? 1) };
}

export function hexOf(rgb: Rgb): string {
  const levels = rgb.map((level) => Math.max(0, Math.min(255, Math.round(level))));
  return `#${levels.map((level) => level.toString(16).padStart(2, '0')).join('')}`;
}

/** The largest difference in any channel. */
export function distance(a: Rgb, b: Rgb): number {
  return Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));
}

/** `share` of the way from one colour to another. */
export function mixed(from: Rgb, to: Rgb, share: number): Rgb {
  return from.map((level, channel) => level + (to[channel] - level) * share) as Rgb;
}
