// An ink profile is the shape of a word or an icon, scaled to one size and contrast so that two can be compared.

import { clamp } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Canvas, Side } from '../pixels/canvas.js';
import { colourOn } from '../pixels/colours.js';

/** Columns for each standard deviation of the ink's height: about one for each pixel of body text. */
const COLUMNS_PER_SPREAD = 2;
const MOST_COLUMNS = 130;
const THUMBNAIL = 48;
/** The squared length of a thumbnail. */
const THUMBNAIL_ENERGY = THUMBNAIL * 28 * 28;

/** Places are on the canvas, to a fraction of a pixel. */
export interface InkProfile {
  /** The box of edges that it was read from. */
  box: Box;
  /** In pixels that are covered in full. */
  amount: number;
  /** The centre of the ink, and its standard deviation in height. */
  x: number;
  y: number;
  spread: number;
  left: number;
  right: number;
  /** The highest contrast with the ground, and a pixel that has it. */
  peak: number;
  coreX: number;
  coreY: number;
  /** How much luma and chroma the ink adds to the ground, in all. Smoothing does not change their ratios. */
  luma: number;
  blue: number;
  red: number;
  /** The ground's luma and chroma, a byte each from the lowest. */
  ground: number;
  isOnPicture: boolean;
  columns: number;
  /** 16 bytes for each column, and then a thumbnail. */
  bytes: Int8Array;
}

export class InkProfiler {
  private readonly memory: Int8Array;
  private store = new Int8Array(0);
  private used = 0;

  constructor(private readonly canvas: Canvas) {
    this.memory = new Int8Array(canvas.bytes.buffer, canvas.scratchAt, canvas.scratchBytes);
  }

  /** Without `isDrawn`, only the ink is weighed. */
  read(side: Side, box: Box, { isDrawn = true, isOnPicture = false } = {}): InkProfile {
    const { kernels, fractions, results, scratchAt } = this.canvas;
    // An edge is marked on the pixel before it, so the box lacks its last column and row.
    const width = box.width + 1;
    const height = box.height + 1;
    const at = this.canvas.at(box.x, box.y, side);
    kernels.weighInk(at, width, height, isOnPicture);
    const wanted = Math.round((COLUMNS_PER_SPREAD * (fractions[5] - fractions[4])) / fractions[3]) + 2;
    const columns = clamp(wanted, 8, MOST_COLUMNS);
    const length = isDrawn ? 16 * columns + THUMBNAIL : 0;
    if (this.used + length > this.store.length) [this.store, this.used] = [new Int8Array(2 ** 17), 0];
    const bytes = this.store.subarray(this.used, this.used + length);
    this.used += length;
    const profile: InkProfile = {
      box,
      amount: fractions[0],
      x: box.x + fractions[1],
      y: box.y + fractions[2],
      spread: fractions[3],
      left: box.x + fractions[4],
      right: box.x + fractions[5],
      peak: fractions[6],
      coreX: box.x + (results[7] % width),
      coreY: box.y + Math.floor(results[7] / width),
      luma: fractions[8],
      blue: fractions[9],
      red: fractions[10],
      ground: results[11],
      isOnPicture,
      columns,
      bytes,
    };
    if (!isDrawn) return profile;
    kernels.drawProfile(at, width, height, columns, scratchAt, scratchAt + 4096);
    bytes.set(this.memory.subarray(0, length));
    return profile;
  }

  /** 0 for the same shapes, about 0.1 for a similar font, and from 0.35 up for other letters. */
  distance(a: InkProfile, b: InkProfile): number {
    const { kernels, scratchAt } = this.canvas;
    this.memory.set(a.bytes);
    this.memory.set(b.bytes, 4096);
    return kernels.profileDistance(scratchAt, a.columns, scratchAt + 4096, b.columns, scratchAt + 8192);
  }
}

export const widthOf = (profile: InkProfile): number => profile.right - profile.left;
/** The logarithm of the aspect ratio. */
export const aspectOf = (profile: InkProfile): number => Math.log((widthOf(profile) + 1) / (profile.spread + 0.3));

/** The colour of the ink's strongest pixel. */
export function inkColour(canvas: Canvas, side: Side, profile: InkProfile): number {
  return colourOn(canvas, side, profile.coreX, profile.coreY);
}

/** A quick guess at `InkProfiler.distance`, which it overstates. */
export function roughDistance(a: InkProfile, b: InkProfile): number {
  const { bytes: first } = a;
  const { bytes: second } = b;
  let products = 0;
  for (let i = 16 * a.columns, j = 16 * b.columns; i < first.length; i++, j++) products += first[i] * second[j];
  return 1 - products / THUMBNAIL_ENERGY;
}

/** By how many levels the ink's hue differs beyond the tolerance. It is read from sums, which smoothing does not change. */
export function hueError(a: InkProfile, b: InkProfile, tolerance: number): number {
  const [first, second] = [a, b].map((profile) => Math.hypot(profile.luma, 2 * profile.blue, 2 * profile.red) || 1);
  const levels = 2 * Math.min(a.peak, b.peak);
  const error = levels * Math.max(Math.abs(a.blue / first - b.blue / second), Math.abs(a.red / first - b.red / second));
  // JPEG and WebP fade the chroma of thin strokes, and LCD smoothing tints the ends of a word.
  const chroma = (levels * Math.max(Math.abs(a.blue), Math.abs(a.red))) / first;
  return Math.max(0, error - tolerance - 0.15 * chroma - 40 / Math.sqrt(a.amount + 1));
}
