import type { SpacingRow } from './causes.js';
import type { Box } from './geometry.js';

/** Blocks of one kind that stand side by side and are off alike are listed as one, so they share their boxes. */
export interface PlacedSpacingRow extends SpacingRow {
  /** In the original and in the candidate. Absent from reports of earlier releases. */
  box?: Box;
  candidateBox?: Box;
}
