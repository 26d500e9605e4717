import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { FidelityError } from '../model/errors.js';
import { readStored, writeStored } from '../system/stored.js';
import type { Project } from './case.js';
import { MAX_WIDTH } from './widths.js';

export const WIDTHS_NAME = 'widths.json';
/** Where widths are drawn from if the visible ones span too little. */
const USUAL_RANGE = [320, 1400];
const LEAST_SPAN = 200;
/** A new width is at least this share as far from every known one as any width can be. */
const LEAST_DISTANCE = 0.6;
export const MAX_DRAWN = 200;

const widthsSchema = z.strictObject({
  format: z.literal(1).optional(),
  widths: z.record(z.string(), z.array(z.int().min(1).max(MAX_WIDTH)).max(2000)),
});

/** By the name of a suite, or the id of a case. */
export type HeldOutWidths = Record<string, number[]>;

export async function readHeldOutWidths({ holdout }: Project): Promise<HeldOutWidths> {
  return (await readStored(join(holdout, WIDTHS_NAME), widthsSchema))?.widths ?? {};
}

export function writeHeldOutWidths({ holdout }: Project, widths: HeldOutWidths): Promise<void> {
  return writeStored(join(holdout, WIDTHS_NAME), { format: 1, widths }, ['widths']);
}

export function ascending(widths: Iterable<number>): number[] {
  return [...new Set(widths)].sort((a, b) => a - b);
}

/** The ends that the visible widths may be stretched to, where they span too little to draw from. */
export function outerEnds(visible: number[]): number[] {
  const [first, last] = [Math.min(...visible), Math.max(...visible)];
  return last - first < LEAST_SPAN ? USUAL_RANGE.filter((end) => end < first || end > last) : [];
}

/** Widths within the span of the visible ones and `outer`, each far from all that are known. No seed lets anyone draw them again. */
export function drawWidths(count: number, visible: number[], alsoKnown: number[], outer: number[]): number[] {
  if (!Number.isInteger(count) || count < 0 || count > MAX_DRAWN) {
    throw new FidelityError('usage', `The number of held-out widths lies between 0 and ${MAX_DRAWN}, not ${count}.`, {
      limit: MAX_DRAWN,
      count,
    });
  }
  const ends = [...visible, ...outer];
  const [first, last] = [Math.min(...ends), Math.max(...ends)];
  const distances = new Array<number>(last - first + 1).fill(Infinity);
  const know = (width: number): void => {
    for (const [index, distance] of distances.entries()) {
      distances[index] = Math.min(distance, Math.abs(first + index - width));
    }
  };
  for (const width of [...visible, ...alsoKnown]) know(width);
  const drawn = Array.from({ length: count }, () => {
    const farthest = Math.max(...distances);
    if (farthest === 0)
      throw new FidelityError('widths-exhausted', `Every width from ${first} to ${last} px has been seen already.`, {
        first,
        last,
      });
    const choices = distances.flatMap((distance, index) =>
      distance >= farthest * LEAST_DISTANCE ? first + index : [],
    );
    const width = choices[randomInt(choices.length)];
    know(width);
    return width;
  });
  return ascending(drawn);
}
