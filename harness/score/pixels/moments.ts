import type { Canvas } from './canvas.js';

/** How two planes vary together over the window around a cell. One instance is filled again and again. */
export class Moments {
  meanA = 0;
  meanB = 0;
  varianceA = 0;
  varianceB = 0;
  covariance = 0;

  constructor(private readonly canvas: Canvas) {}

  measure(window: number, first: number, second: number, halfX: number, halfY: number): this {
    const { kernels, planeBytes, results } = this.canvas;
    kernels.windowMoments(window, first * planeBytes, second * planeBytes, halfX, halfY);
    const count = results[0] || 1;
    this.meanA = results[1] / count;
    this.meanB = results[2] / count;
    this.varianceA = results[3] / count - this.meanA * this.meanA;
    this.varianceB = results[4] / count - this.meanB * this.meanB;
    this.covariance = results[5] / count - this.meanA * this.meanB;
    return this;
  }

  get correlation(): number {
    return this.covariance / (Math.sqrt(this.varianceA * this.varianceB) || 1);
  }

  /** By how much the second plane rises with the first. */
  get slope(): number {
    return this.covariance / (this.varianceA || 1);
  }
}
