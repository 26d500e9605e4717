import { sharpOf } from '../../renderers/picture.js';
import { clamp } from '../model/boxes.js';
import type { Box, Point } from '../model/geometry.js';
import type { Pixels } from '../model/pixels.js';
import { type Colour, commonestColour } from './blocks.js';

// Each function leaves its picture as it is, and gives a new one. All lengths are in device pixels.

function copyOf(pixels: Pixels): Pixels {
  return { ...pixels, data: Uint8Array.from(pixels.data) };
}

function eachPixel(
  { width, height, channels }: Pixels,
  box: Box,
  visit: (at: number, x: number, y: number) => void,
): void {
  for (let y = Math.max(0, box.y); y < Math.min(height, box.y + box.height); y++) {
    for (let x = Math.max(0, box.x); x < Math.min(width, box.x + box.width); x++)
      visit((y * width + x) * channels, x, y);
  }
}

function paint(pixels: Pixels, box: Box, [red, green, blue]: Colour): void {
  eachPixel(pixels, box, (at) => {
    pixels.data[at] = red;
    pixels.data[at + 1] = green;
    pixels.data[at + 2] = blue;
  });
}

export function filled(pixels: Pixels, box: Box, colour: Colour): Pixels {
  const copy = copyOf(pixels);
  paint(copy, box, colour);
  return copy;
}

export function erased(pixels: Pixels, boxes: Box[]): Pixels {
  const copy = copyOf(pixels);
  for (const box of boxes) paint(copy, box, commonestColour(pixels, box, true));
  return copy;
}

/** The whole picture, a little smaller towards its top left corner. What comes in at the edge repeats it. */
export async function shrunk(pixels: Pixels, factor: number): Promise<Pixels> {
  const { width, height } = pixels;
  const [wide, tall] = [width, height].map((length) => Math.max(1, Math.round(length * factor)));
  const data = await (await sharpOf(pixels))
    .resize(wide, tall, { fit: 'fill' })
    .extend({ right: width - wide, bottom: height - tall, extendWith: 'copy' })
    .raw()
    .toBuffer();
  return { ...pixels, data };
}

export function moved(pixels: Pixels, box: Box, dx: number, dy: number): Pixels {
  const copy = erased(pixels, [box]);
  copyBox(pixels, box, copy, { x: box.x + dx, y: box.y + dy });
  return copy;
}

/** Each box's content goes to the other's top left corner. */
export function swapped(pixels: Pixels, [a, b]: [Box, Box]): Pixels {
  const copy = erased(pixels, [a, b]);
  copyBox(pixels, a, copy, b);
  copyBox(pixels, b, copy, a);
  return copy;
}

function copyBox(source: Pixels, box: Box, target: Pixels, { x, y }: Point): void {
  const back = ((y - box.y) * source.width + x - box.x) * source.channels;
  eachPixel(target, { ...box, x, y }, (at) => {
    for (let channel = 0; channel < 3; channel++) target.data[at + channel] = source.data[at - back + channel];
  });
}

export function greyed(pixels: Pixels, box: Box): Pixels {
  const copy = copyOf(pixels);
  const { data } = copy;
  eachPixel(copy, box, (at) => {
    data.fill(Math.round(0.299 * data[at] + 0.587 * data[at + 1] + 0.114 * data[at + 2]), at, at + 3);
  });
  return copy;
}

/** Gives what stands out from a block's surroundings another hue, and leaves its shape. */
export function recoloured(pixels: Pixels, box: Box): Pixels {
  const around = commonestColour(pixels, box, true);
  const distance = (at: number): number =>
    Math.max(...around.map((level, channel) => Math.abs(pixels.data[at + channel] - level)));
  let [strongest, redness] = [1, 0];
  eachPixel(pixels, box, (at) => {
    strongest = Math.max(strongest, distance(at));
    redness += distance(at) * (pixels.data[at] - pixels.data[at + 2]);
  });
  const wrong = redness > 0 ? [30, 110, 220] : [215, 55, 45];
  const copy = copyOf(pixels);
  eachPixel(copy, box, (at) => {
    const cover = distance(at) / strongest;
    for (let channel = 0; channel < 3; channel++) {
      copy.data[at + channel] = Math.round(around[channel] + cover * (wrong[channel] - around[channel]));
    }
  });
  return copy;
}

/** Makes each box's content narrower and slanted, as a font with other shapes and widths would. */
export function slanted(pixels: Pixels, boxes: Box[]): Pixels {
  const copy = copyOf(pixels);
  for (const box of boxes) {
    const around = commonestColour(pixels, box, true);
    eachPixel(copy, box, (at, x, y) => {
      const from = Math.round((x - box.x) * 1.15 + (y - box.y - box.height / 2) * 0.2);
      const source = (y * pixels.width + box.x + from) * pixels.channels;
      for (let channel = 0; channel < 3; channel++) {
        copy.data[at + channel] = from >= 0 && from < box.width ? pixels.data[source + channel] : around[channel];
      }
    });
  }
  return copy;
}

/** The whole picture, moved right and down by any distance. What comes in at the edge repeats it. */
export function shifted(pixels: Pixels, by: number): Pixels {
  const whole = Math.floor(by);
  const taps: [number, number][] = [
    [-whole, 1 - (by - whole)],
    [-whole - 1, by - whole],
  ];
  return filtered(pixels, taps);
}

/** Softens every edge, as another rasteriser does. */
export function smoothed(pixels: Pixels): Pixels {
  return filtered(pixels, [
    [-1, 0.12],
    [0, 0.76],
    [1, 0.12],
  ]);
}

/** Applies weighted offsets along the rows, and then along the columns. */
function filtered(pixels: Pixels, taps: [offset: number, weight: number][]): Pixels {
  const { width, height, channels } = pixels;
  const stride = width * channels;
  const data = new Uint8Array(pixels.data.length);
  const [across, down] = [new Float32Array(stride), new Float32Array(stride)];
  for (let y = 0; y < height; y++) {
    down.fill(0);
    across.fill(0);
    for (const [offset, weight] of taps) {
      const start = clamp(y + offset, 0, height - 1) * stride;
      for (let at = 0; at < stride; at++) down[at] += weight * pixels.data[start + at];
    }
    for (const [offset, weight] of taps) {
      for (let x = 0; x < width; x++) {
        const from = clamp(x + offset, 0, width - 1) * channels;
        for (let channel = 0; channel < channels; channel++)
          across[x * channels + channel] += weight * down[from + channel];
      }
    }
    for (let at = 0; at < stride; at++) data[y * stride + at] = across[at] + 0.5;
  }
  return { ...pixels, data };
}
