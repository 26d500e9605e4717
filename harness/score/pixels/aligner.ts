import { type Canvas, NOTES } from './canvas.js';

/** A second shift must leave less than this share of the error that the first left, to be believed. */
const SECOND_LAYER = 0.5;

/**
 * Finds the one small shift that lines up the window around a cell. Letting each pixel choose its own
 * would forgive a 3 for an 8, since every pixel of the one has its like within a pixel of the other.
 */
export class Aligner {
  /** The last shift that was found, in half pixels. The next cell most likely has the same. */
  halfX = 0;
  halfY = 0;
  private error = 0;
  private readonly limit: number;

  constructor(
    private readonly canvas: Canvas,
    shift: number,
    private readonly subpixel: boolean,
  ) {
    this.limit = subpixel ? Math.round(2 * shift) : 2 * Math.floor(shift);
  }

  /** Whether a cell matches, once it is lined up. */
  aligns(window: number): boolean {
    const { kernels } = this.canvas;
    if (kernels.windowFits(window, this.halfX, this.halfY)) return true;
    this.search(window, 0);
    const { halfX, halfY } = this;
    if (!kernels.markMismatches(window, halfX, halfY, NOTES)) return true;

    // Text and the photo under it, or two blocks that touch, each have a shift of their own.
    const fitError = kernels.windowError(window, halfX, halfY, NOTES);
    this.search(window, NOTES);
    return this.error < SECOND_LAYER * fitError;
  }

  /** Whether another shift leaves next to nothing of one's error. A smooth slope that moved looks repainted in place. */
  fitsFarBetter(window: number, halfX: number, halfY: number): boolean {
    this.search(window, 0);
    return 4 * this.error < this.canvas.kernels.windowError(window, halfX, halfY, 0);
  }

  /** Finds the shift with the least error: among whole pixels first, then around the best of those. */
  search(window: number, mask: number): void {
    const wholeLimit = this.limit & ~1;
    this.halfX = 0;
    this.halfY = 0;
    this.error = this.canvas.kernels.windowError(window, 0, 0, mask);
    for (let y = -wholeLimit; y <= wholeLimit; y += 2) {
      for (let x = -wholeLimit; x <= wholeLimit; x += 2) if (x | y) this.consider(window, x, y, mask);
    }
    if (!this.subpixel) return;
    const { halfX, halfY, limit } = this;
    for (let y = Math.max(-limit, halfY - 1); y <= Math.min(limit, halfY + 1); y++) {
      for (let x = Math.max(-limit, halfX - 1); x <= Math.min(limit, halfX + 1); x++) {
        if ((x | y) & 1) this.consider(window, x, y, mask);
      }
    }
  }

  private consider(window: number, halfX: number, halfY: number, mask: number): void {
    if (!this.error) return;
    const error = this.canvas.kernels.windowError(window, halfX, halfY, mask);
    if (error >= this.error) return;
    this.error = error;
    this.halfX = halfX;
    this.halfY = halfY;
  }
}
