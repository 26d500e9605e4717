import type { Box } from '../harness/model/geometry.js';
import type { ElementBox, SourceTerms } from '../harness/model/layout.js';
import { oneLine } from '../harness/system/text.js';
import { roundedBox } from './moved-layout.js';

const MAX_LETTERS = 80;

/** A shape or layer as an element of a layout. Its names are strangers' text, of any length. */
export function elementOf(box: Box, parent: number, { missingFonts = [], ...terms }: SourceTerms): ElementBox {
  const short = (text: string): string => [...oneLine(text.slice(0, 4 * MAX_LETTERS))].slice(0, MAX_LETTERS).join('');
  const given = Object.entries(terms).filter(([, value]) => value !== undefined);
  const source = Object.fromEntries(
    given.map(([key, value]) => [key, typeof value === 'string' ? short(value) : value]),
  ) as unknown as SourceTerms;
  if (missingFonts.length > 0) source.missingFonts = missingFonts;
  const { x, y, width, height } = roundedBox(box);
  return {
    x,
    y,
    width,
    height,
    parent,
    selector: source.name ? `${source.kind} "${source.name}"` : source.kind,
    source,
  };
}
