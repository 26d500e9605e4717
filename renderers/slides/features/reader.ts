// Turns elements and attributes into features, whatever they are.
import { posix } from 'node:path';
import type { FaultKind, Feature } from '../../../harness/model/features.js';
import { attribute, children, descendants, type Element } from '../archive.js';
import { relatedPart, type SlideParts } from '../pptx-parts.js';
import { colourText, isColour } from './colours.js';
import { termOf, UNSEEN } from './glossary.js';
import { attributesOf, excerptOf, inheritanceOf, nameOf, tagOf, valueIn } from './values.js';

const MAX_DEPTH = 8;
/** Of each of these sets, a shape has one. */
const CHOICES = [
  /Fill$/,
  /^bu(None|Char|AutoNum|Blip)$/,
  /^buClr/,
  /^buSz/,
  /^buFont/,
  /Auto[fF]it$/,
  /Dash$/,
  /^(round|bevel|miter)$/,
];
/** The attribute that says what sort of its element it is. */
const SORTS = ['val', 'type', 'path', 'typeface', 'char'];
const OF_COLOUR: FaultKind[] = ['fill', 'picture', 'stroke', 'effect', 'ink', 'bullet', 'mark', 'missing', 'lost-text'];

/** What holds for all that lies in an element. */
export interface FeatureScope {
  explains: readonly FaultKind[];
  /** Such as `a:ln/`, where a fill or an effect is of something else than the shape. */
  prefix?: string;
  partOf?: string;
  /** The reference to a theme's style, which holds the colour for it. */
  reference?: Element;
  depth?: number;
}

export class FeatureReader {
  constructor(
    readonly shape: Element,
    readonly parts: SlideParts,
  ) {}

  /** One feature, as the glossary has it. */
  named(name: string, element: Element, fields: Partial<Feature> = {}): Feature {
    const { meaning, explains = [] } = termOf(name);
    const inherited = inheritanceOf(element, this.shape, this.parts);
    return { name, meaning, explains, inherited, ...fields, excerpt: fields.excerpt ?? excerptOf(element) };
  }

  /** An element, its attributes, and all that it holds. */
  ofElement(element: Element | undefined, scope: FeatureScope): Feature[] {
    const { prefix = '', reference, partOf, depth = 0 } = scope;
    if (!element || depth > MAX_DEPTH || element.localName === 'extLst') return [];
    const bare = nameOf(element).replace('p:blipFill', 'a:blipFill');
    const { meaning, explains = scope.explains, unit, usual } = termOf(bare);
    const sort = SORTS.map((name) => attribute(element, name)).find((value) => value !== undefined);
    if (explains.length === 0 || (sort !== undefined && !isColour(element) && isUsual(sort, usual))) return [];
    const isIdle = /Rect$|End$|^a:lum$/.test(bare) && attributesOf(element).every(([, value]) => isUsual(value));
    const isListed = !UNSEEN.has(element.localName ?? '') && !isIdle && bare !== 'a:srgbClr' && sort !== 'phClr';
    const name = prefix + bare;
    const possible = scope.prefix ? scope.explains : explains;
    const inner = {
      explains: isColour(element) ? possible.filter((kind) => OF_COLOUR.includes(kind)) : possible,
      reference,
      partOf: isListed ? name : partOf,
      depth: depth + 1,
    };
    const inside = children(element).flatMap((each) => this.ofElement(each, inner));
    if (!isListed) return inside;
    const fields = {
      meaning: meaning && prefix === 'a:ln/' ? `with an outline ${meaning}` : meaning,
      explains: inner.explains,
      partOf,
      variant: variantOf(sort),
      value:
        [unit && valueIn(unit, sort ?? ''), this.coloursOf(element, reference)]
          .filter(Boolean)
          .join(', which gives ') || undefined,
      ...(bare === 'a:blip' && this.pictureOf(element)),
    };
    const attributes = /Rect$/.test(bare)
      ? []
      : this.ofAttributes(bare.replace(/^a:ln[LRTB]$/, 'a:ln'), [element], inner).filter(
          (each) => !SORTS.some((sort) => each.name.endsWith(`@${sort}`)),
        );
    return [this.named(name, element, fields), ...attributes, ...inside];
  }

  /** Those in force, where the first of the `holders` that states one decides. A usual value counts if it overrides another. */
  ofAttributes(owner: string, holders: (Element | undefined)[], { explains: around, partOf }: FeatureScope): Feature[] {
    const stated = holders.flatMap((holder) =>
      holder ? attributesOf(holder).map(([key, value]) => ({ key, value, holder })) : [],
    );
    return [...new Set(stated.map(({ key }) => key))].flatMap((key) => {
      const name = `${owner}@${key}`;
      const { meaning, explains = around, unit, usual } = termOf(name);
      const [{ value, holder }, ...overridden] = stated.filter((each) => each.key === key);
      const isOff = isUsual(value, usual);
      if (UNSEEN.has(key) || (isOff && overridden.every((each) => isUsual(each.value, usual)))) return [];
      return this.named(name, holder, {
        explains,
        partOf,
        meaning: isOff ? 'that override an inherited value' : meaning,
        variant: isOff ? value : unit ? undefined : variantOf(value),
        value: valueIn(unit, value),
        excerpt: tagOf(holder),
      });
    });
  }

  /** Each colour in a fill, or the one that an element is or changes. */
  private coloursOf(element: Element, reference?: Element): string {
    const own = [element, element.parentNode as Element].find(isColour);
    const colours = own
      ? [own]
      : /Fill$|Clr$|Shdw$/.test(element.localName ?? '')
        ? descendants(element, '*').filter(isColour)
        : [];
    const texts = colours.map((colour) => colourText(colour, this.parts, reference));
    return texts.includes(undefined) ? '' : texts.join(' to ');
  }

  /** Its format, and its file. */
  pictureOf(blip: Element): Pick<Feature, 'variant' | 'value'> {
    const { slide, layout, master, theme } = this.parts;
    const holder = [slide, layout, master, theme].find((part) => part?.root.ownerDocument === blip.ownerDocument);
    const part = holder && relatedPart(holder, attribute(descendants(blip, 'svgBlip')[0] ?? blip, 'embed'));
    return { variant: part && posix.extname(part).slice(1).toLowerCase().replace('jpg', 'jpeg'), value: part };
  }
}

/** The children in force, where the first of the `holders` that states one decides. */
export function childrenInForce(holders: (Element | undefined)[]): Element[] {
  const all = holders.flatMap((holder) => children(holder));
  const choiceOf = ({ localName }: Element): unknown =>
    CHOICES.find((choice) => choice.test(localName ?? '')) ?? localName;
  return [...new Map(all.reverse().map((each) => [choiceOf(each), each])).values()].reverse();
}

function isUsual(value: string, usual?: string): boolean {
  return usual === undefined ? ['0', 'false', 'none', ''].includes(value) : value === usual;
}

/** A word is one of a few values. A number or a switch is not. */
function variantOf(value = ''): string | undefined {
  return /^(true|-?[\d.]*%?)$/.test(value) ? undefined : value;
}
