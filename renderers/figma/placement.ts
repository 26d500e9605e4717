import type { Box, Size } from '../../harness/model/geometry.js';
import type { Picture } from '../renderer.js';
import type { DesignFrame } from './frames.js';

/** The scales in Figma's export menu. */
export const USUAL_SCALES = [1, 2, 3, 4, 1.5, 0.5, 0.75];

/** Where a frame lies in a picture: its corner in the picture's pixels, and the pixels per px. */
export interface FramePlacement {
  x: number;
  y: number;
  scale: number;
}

/** The first of the scales at which the picture has the size of the frame, or of the frame with its overflow. */
export function placeAtScales(frame: DesignFrame, picture: Size, scales: number[]): FramePlacement | undefined {
  for (const scale of scales) {
    const [best] = [ownBox(frame), ...frame.overflows]
      .filter((box, index) => fits(box, picture, scale, index > 0))
      .sort((a, b) => sizeError(a, picture, scale) - sizeError(b, picture, scale));
    if (best) return placementOf(best, picture, scale);
  }
  return undefined;
}

/** For an export at a fixed width or height. Overflow comes first, since Figma includes it unless told not to. */
export function placeAtAnyScale(frame: DesignFrame, picture: Size): FramePlacement | undefined {
  for (const box of [...frame.overflows, ownBox(frame)]) {
    const scale = [picture.width / box.width, picture.height / box.height].find((one) => fits(box, picture, one));
    if (scale) return placementOf(box, picture, scale);
  }
  return undefined;
}

/**
 * For overflow that geometry does not tell, such as glyphs outside their box: a filled frame is the one opaque
 * rectangle of its size in the export. `alpha` has one byte a pixel.
 */
export function placeByOpacity(
  frame: Size,
  picture: Size,
  alpha: Uint8Array,
  scale: number,
): FramePlacement | undefined {
  const { width, height } = sizeInPixels(frame, scale);
  const [columns, rows] = [new Uint32Array(picture.width), new Uint32Array(picture.height)];
  for (let y = 0, at = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++, at++) {
      if (alpha[at] < 250) continue;
      columns[x]++;
      rows[y]++;
    }
  }
  const [x, y] = [onlyRun(columns, height, width), onlyRun(rows, width, height)];
  return x === undefined || y === undefined ? undefined : { x, y, scale };
}

/** Where the lines that are opaque for most of `full` pixels start, if they are one run of `length`. */
function onlyRun(counts: Uint32Array, full: number, length: number): number | undefined {
  // Rounded corners shorten the outer lines.
  const isFilled = (count: number): boolean => count >= 0.6 * full;
  const first = counts.findIndex(isFilled);
  const filled = counts.filter(isFilled).length;
  const isOneRun = first >= 0 && counts.subarray(first, first + filled).every(isFilled);
  return isOneRun && Math.abs(filled - length) <= 1 ? first : undefined;
}

/** A viewport is a whole number of px, so the fraction of a frame's last px is left out on both sides. */
export function wholeSize({ width, height }: Size): Size {
  return { width: Math.floor(width + 0.01), height: Math.floor(height + 0.01) };
}

/** The part of the picture that shows the frame. */
export function cropToFrame(picture: Picture, frame: Size, { x, y, scale }: FramePlacement): Picture {
  const wanted = sizeInPixels(frame, scale);
  const [width, height] = [Math.min(wanted.width, picture.width), Math.min(wanted.height, picture.height)];
  if (width === picture.width && height === picture.height)
    return { ...picture, scale, decode: () => picture.decode() };
  const left = Math.min(Math.round(x), picture.width - width);
  const top = Math.min(Math.round(y), picture.height - height);
  return {
    width,
    height,
    scale,
    async decode() {
      const { data: whole, channels } = await picture.decode();
      const data = new Uint8Array(width * height * channels);
      for (let row = 0; row < height; row++) {
        const start = ((top + row) * picture.width + left) * channels;
        data.set(whole.subarray(start, start + width * channels), row * width * channels);
      }
      return { width, height, channels, data };
    },
  };
}

function sizeInPixels(frame: Size, scale: number): Size {
  const { width, height } = wholeSize(frame);
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

function ownBox({ width, height }: Size): Box {
  return { x: 0, y: 0, width, height };
}

function placementOf(box: Box, picture: Size, scale: number): FramePlacement {
  // A whole pixel to spare means that the overflow was rounded outwards on both sides.
  const offset = (start: number, length: number, pixels: number): number =>
    pixels - length * scale > 0.99 ? Math.ceil(Math.abs(start) * scale - 0.01) : Math.abs(start) * scale;
  return { x: offset(box.x, box.width, picture.width), y: offset(box.y, box.height, picture.height), scale };
}

/** A size may be rounded either way, and overflow may be rounded outwards on both sides. */
function fits(box: Box, picture: Size, scale: number, isOverflow = false): boolean {
  const excesses = [picture.width - box.width * scale, picture.height - box.height * scale];
  return excesses.every((excess) => excess > -0.99 && excess < (isOverflow ? 1.99 : 0.99));
}

function sizeError(box: Box, picture: Size, scale: number): number {
  return Math.abs(picture.width - box.width * scale) + Math.abs(picture.height - box.height * scale);
}
