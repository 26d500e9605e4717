// What is left of a line of text once its glyphs do not count: where its ink lies, how much there is, and its colours.
import { colourAt, colourDistance } from '../appearance.js';
import { between, bottomOf, rightOf } from '../boxes.js';
import type { Box, Pixels } from '../types.js';

/** Less contrast than this, in levels, is no ink. */
const FAINTEST = 12;

/** A stretch of a line, a few letters long. Colours are 0xrrggbb. */
export interface Stretch {
  ground: number;
  /** The colour of the strokes' cores. */
  core: number;
}

/** In device pixels. */
export interface Ink {
  box: Box;
  /** The share of the box that is covered. */
  density: number;
  /** Whether an unbroken line runs along it, as an underline does. */
  isRuled: boolean;
  stretches: Stretch[];
}

export function inkIn(picture: Pixels, room: Box): Ink | undefined {
  const count = Math.max(1, Math.round(room.width / room.height / 3));
  const rows = new Uint32Array(room.height);
  const stretches: Stretch[] = [];
  let [left, right, covered] = [Infinity, -Infinity, 0];
  for (let n = 0; n < count; n++) {
    const [from, to] = [n, n + 1].map((edge) => room.x + Math.round((edge * room.width) / count));
    const part = between(from, room.y, to, bottomOf(room));
    const stretch = coloursIn(picture, part);
    const contrast = colourDistance(stretch.core, stretch.ground);
    if (contrast < FAINTEST) continue;
    stretches.push(stretch);
    for (let y = 0; y < room.height; y++) {
      for (let x = from; x < to; x++) {
        const coverage = colourDistance(colourAt(picture, x, room.y + y), stretch.ground) / contrast;
        covered += coverage;
        if (coverage < 0.4) continue;
        rows[y]++;
        left = Math.min(left, x);
        right = Math.max(right, x + 1);
      }
    }
  }
  if (!stretches.length) return undefined;
  const box = between(left, room.y + rows.findIndex(Boolean), right, room.y + rows.findLastIndex(Boolean) + 1);
  const isRuled = box.width > 2 * box.height && rows.some((inked) => inked > 0.85 * box.width);
  return { box, density: covered / (box.width * box.height), isRuled, stretches };
}

function coloursIn(picture: Pixels, part: Box): Stretch {
  // Letters seldom reach the rim of their line, so its median is what they stand on.
  const rim: number[] = [];
  for (let x = part.x; x < rightOf(part); x++)
    rim.push(colourAt(picture, x, part.y), colourAt(picture, x, bottomOf(part) - 1));
  const ground = rim.sort((a, b) => brightness(a) - brightness(b))[rim.length >> 1];
  let [core, most] = [ground, 0];
  for (let y = part.y; y < bottomOf(part); y++) {
    for (let x = part.x; x < rightOf(part); x++) {
      const colour = colourAt(picture, x, y);
      const contrast = channelsOf(colour, ground);
      if (contrast > most) [core, most] = [colour, contrast];
    }
  }
  return { ground, core };
}

const brightness = (colour: number): number => channelsOf(colour, 0);

/** The sum of the channels' differences, which the coloured fringes of LCD text do not win. */
function channelsOf(a: number, b: number): number {
  const red = Math.abs((a >> 16) - (b >> 16));
  return red + Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)) + Math.abs((a & 255) - (b & 255));
}
