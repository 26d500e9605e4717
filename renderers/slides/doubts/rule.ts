import type { Size } from '../../../harness/model/geometry.js';
import type { Element } from '../archive.js';
import type { ShapeDoubt } from '../deck.js';
import type { SlideParts } from '../pptx-parts.js';

/** What is in force for a shape or a background, after inheritance. That of a table's cells is the table's. */
export interface ResolvedShape {
  /** Undefined for a background. */
  shape?: Element;
  parts: SlideParts;
  /** In points. */
  size: Size;
  /** The root of its chart, or of its SmartArt's drawing or else model. */
  graphic?: Element;
  fills: Element[];
  /** The first that states a property decides. Empty where no outline is drawn. */
  outlines: Element[];
  effects: Element[];
  /** The properties of its text's box, the strongest first. Empty where it has no text. */
  bodies: Element[];
  /** For each run with text, its properties, the strongest first. */
  runs: (Element | undefined)[][];
}

/**
 * A doubt turns part of the check off. So a rule is only for what LibreOffice was seen to get wrong, and is as narrow
 * as possible.
 */
export interface DoubtRule extends Omit<ShapeDoubt, 'reach'> {
  applies(subject: ResolvedShape): boolean;
  reach?(subject: ResolvedShape): number;
}

export function named(elements: (Element | undefined)[], ...names: string[]): Element[] {
  return elements.filter((element): element is Element => names.includes(element?.localName ?? ''));
}
