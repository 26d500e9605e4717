import type { Doubt } from '../../harness/model/doubts.js';
import type { Box, Size } from '../../harness/model/geometry.js';
import type { SourceTerms } from '../../harness/model/layout.js';
import type { StoredFeatures } from '../features.js';

/** Something that a slide shows. Its `text` is whole. */
export interface Shape extends Omit<SourceTerms, 'missingFonts' | 'layout'> {
  /** The upright box around it, in points. */
  box: Box;
  /** The index of its group among the slide's shapes, or -1. */
  parent: number;
  /** The font families that its text asks for. */
  fonts: string[];
  /** Its text as it is drawn: in capitals where it is set in them, and without fields such as dates. */
  shownText?: string;
  /** The family of each word of `shownText`, where they differ. */
  wordFonts?: string[];
  doubts?: ShapeDoubt[];
}

/** Something in a shape that LibreOffice is known to draw wrongly. */
export interface ShapeDoubt extends Pick<Doubt, 'feature' | 'reason' | 'aspect'> {
  /** The first version that is known to draw it right. */
  fixedIn?: string;
  /** How far it may show outside the shape's box, in points. */
  reach?: number;
  /** The shape's words are not drawn as text, or not as they are written. */
  hidesWords?: boolean;
}

export interface Slide {
  hidden: boolean;
  /** The name of its layout. */
  layout?: string;
  /** Bottom first: the background, what the master and layout add, and its own. */
  shapes: Shape[];
  /** Whether it shows a picture or object from outside the file. */
  hasLinks: boolean;
}

/** What a deck says about itself. Plain data, so that it can be cached. */
export interface DeckOutline {
  /** Of every slide, in points. */
  size: Size;
  slides: Slide[];
  /** The families that it carries with it. */
  embeddedFonts: string[];
}

export interface EmbeddedFont {
  family: string;
  /** In the Embedded OpenType format. */
  content: Uint8Array;
}

/** A deck in one of the two zipped formats. */
export interface Deck {
  format: 'pptx' | 'odp';
  outline(): Omit<DeckOutline, 'embeddedFonts'>;
  /** Of each slide, with lengths in points. Only PowerPoint's format has them. */
  features?(): StoredFeatures[];
  /**
   * A repaired copy that draws the same on any day, and refers to nothing outside itself. It names each font's
   * substitute. `hasMath` is of the LibreOffice that will draw it.
   */
  selfContained(substitutes: Map<string, string>, hasMath: boolean): Promise<Uint8Array>;
  /** Those that LibreOffice does not load by itself. */
  embeddedFonts(): EmbeddedFont[];
}

/** The families that the slides' text asks for, and the deck does not embed. */
export function fontsNeeded(slides: Slide[], { embeddedFonts }: DeckOutline): string[] {
  const asked = new Set(slides.flatMap(({ shapes }) => shapes.flatMap(({ fonts }) => fonts)));
  return [...asked].filter((family) => !embeddedFonts.includes(family)).sort();
}
