// What an open page can be asked, to try a guess before a cause states it. The page is left as it was.
import type { Box, Size } from './geometry.js';
import type { Override, Readings, Watched } from './styles.js';

/** Some words, and the ink that they have in a picture. */
export interface InkSample extends Size {
  text: string;
  /** In base64: a byte for each pixel, from 0 for the ground to 255 for full ink. */
  cover: string;
  /** Light letters on dark are drawn a little heavier. */
  isLight: boolean;
}

/** Computed values of the properties that decide how letters look. */
export type Face = Record<string, string>;

/** How well words in some face fit a sample. */
export interface TextFit {
  /** From 0, for the same ink, to 1. */
  fitError: number;
  /** The sample's extent over the drawn words'. */
  width: number;
  height: number;
  /** Of the drawn words, in px. */
  length: number;
  /** The words' box, as a page would give it, in px from the sample's corner. */
  box: Box;
}

/** A node's picture or background picture in a box of this size, under each pair of a size or fit and a position. */
export interface PictureQuestion extends Size {
  node: number;
  alternatives: [fit: string, position: string][];
}

export interface PageTrials {
  layout(trials: Override[][], watched: Watched): Readings[];
  /** Those that the page defines. */
  families(): string[];
  /** By face and sample. */
  text(samples: InkSample[], faces: Face[], scale: number): TextFit[][];
  /** By question and alternative: the grey levels of a square of `side` cells. None for a picture that cannot be read. */
  pictures(questions: PictureQuestion[], side: number): number[][][];
}

export type TryOut = <K extends keyof PageTrials>(
  name: K,
  ...question: Parameters<PageTrials[K]>
) => Promise<ReturnType<PageTrials[K]>>;
