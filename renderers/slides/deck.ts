import type { Size } from '../../harness/score/types.js';

export interface Slide {
  hidden: boolean;
  /** The font families that its text asks for, its layout's and its charts' text included. */
  fonts: string[];
  /** Whether it shows a picture or object from outside the file. */
  hasLinks: boolean;
}

/** What a deck says about itself. Plain data, so that it can be cached. */
export interface Outline {
  /** Of every slide, in points. */
  size: Size;
  slides: Slide[];
}

export interface EmbeddedFont {
  family: string;
  /** In the Embedded OpenType format. */
  content: Uint8Array;
}

/** A deck in one of the two zipped formats. */
export interface Deck {
  format: 'pptx' | 'odp';
  outline(): Outline;
  /** A copy that draws the same on any day, and refers to nothing outside itself. */
  selfContained(): Iterable<Uint8Array>;
  /** Those that LibreOffice does not load by itself. */
  embeddedFonts(): EmbeddedFont[];
}
