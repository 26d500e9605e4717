import {
  type Archive,
  attribute,
  child,
  children,
  descendants,
  type Element,
  isSvg,
  replaceElement,
  unlinkSvg,
} from './archive.js';
import type { Deck, EmbeddedFont, Slide } from './deck.js';
import { featuresOfSlide } from './features/index.js';
import { EMU_PER_POINT, isExternal, isOff, relationsOf, type SlideParts, slidePartsReader } from './pptx-parts.js';
import { shapesOfSlide } from './pptx-shapes.js';
import { DeckCopy } from './repairs/copy.js';
import { repairDeck } from './repairs/index.js';

/** LibreOffice's and PowerPoint's size for a deck that gives none. */
const DEFAULT_SIZE = { cx: 9_144_000, cy: 6_858_000 };

/** Undefined where the archive is not a PowerPoint deck. */
export function pptxDeck(archive: Archive): Deck | undefined {
  const main = relationsOf(archive, '').find(({ type }) => type === 'officeDocument')?.part;
  const presentation = main === undefined ? undefined : archive.requiredXml(main);
  if (main === undefined || presentation?.localName !== 'presentation') return undefined;
  const relations = new Map(relationsOf(archive, main).map(({ id, part }) => [id, part]));
  const partOf = (element: Element): string | undefined =>
    relations.get([...element.attributes].find(({ localName, prefix }) => localName === 'id' && prefix)?.value ?? '');

  const side = (name: 'cx' | 'cy'): number =>
    Number(attribute(child(presentation, 'sldSz'), name) ?? DEFAULT_SIZE[name]) / EMU_PER_POINT;
  const size = { width: side('cx'), height: side('cy') };
  const slideNames = (): string[] =>
    children(child(presentation, 'sldIdLst'), 'sldId').map((entry, index) => {
      const part = partOf(entry);
      if (!part) throw archive.damaged(`it lacks slide ${index + 1}`);
      return part;
    });
  const partsOf = slidePartsReader(archive, presentation, size);

  return {
    format: 'pptx',
    outline: () => ({ size, slides: slideNames().map((name) => readSlide(partsOf(name))) }),
    features: () => slideNames().map((name) => featuresOfSlide(partsOf(name))),
    async selfContained(substitutes, hasMath) {
      const copy = new DeckCopy(archive, main, hasMath);
      await repairDeck(copy, slideNames(), partsOf);
      return archive.rewrite(
        (part, content) => mayNeedEditing(part, content, substitutes.size > 0),
        (root) => [makeSelfContained(root), renameFonts(root, substitutes)].includes(true),
        copy.edited,
      );
    },
    embeddedFonts: () =>
      descendants(presentation, 'embeddedFont').flatMap((font): EmbeddedFont[] => {
        const family = attribute(child(font, 'font'), 'typeface') ?? '';
        const contents = children(font).map((style) => archive.zip.read(partOf(style) ?? ''));
        return contents.filter((content) => content !== undefined).map((content) => ({ family, content }));
      }),
  };
}

function readSlide(parts: SlideParts): Slide {
  return {
    hidden: isOff(attribute(parts.slide.root, 'show')),
    layout: attribute(child(parts.layout?.root, 'cSld'), 'name'),
    shapes: shapesOfSlide(parts),
    hasLinks: [parts.slide, parts.layout, parts.master, parts.theme].some((each) =>
      each?.relations.some(({ type, part }) => !part && ['image', 'oleObject'].includes(type)),
    ),
  };
}

/** A zero byte means UTF-16, which only the parser can search. */
function mayNeedEditing(part: string, content: Buffer, renamesFonts: boolean): boolean {
  if (/\.rels$/i.test(part) || isSvg(content)) return true;
  const signs = ['fld ', '\0', ...(renamesFonts ? ['typeface'] : [])];
  return /\.xml$/i.test(part) && signs.some((sign) => content.includes(sign));
}

function renameFonts(root: Element, substitutes: Map<string, string>): boolean {
  const named = descendants(root, '*').filter((font) => substitutes.has(font.getAttribute('typeface') ?? ''));
  for (const font of named) {
    font.setAttribute('typeface', substitutes.get(font.getAttribute('typeface') as string) as string);
    // They describe the font that is gone, and LibreOffice would weigh them against the name.
    for (const trait of ['panose', 'pitchFamily', 'charset']) font.removeAttribute(trait);
  }
  return named.length > 0;
}

function makeSelfContained(root: Element): boolean {
  if (root.localName === 'svg') return unlinkSvg(root);
  // A link keeps a target, since its element still refers to it.
  const links = descendants(root, 'Relationship').filter(isExternal);
  for (const link of links) link.setAttribute('Target', 'about:blank');
  // Dates, times and file names become the text that was saved with them.
  const fields = descendants(root, 'fld').filter((field) =>
    /^(date|file|author)/i.test(attribute(field, 'type') ?? ''),
  );
  for (const field of fields) replaceElement(field, 'r', [...children(field, 'rPr'), ...children(field, 't')]);
  return links.length + fields.length > 0;
}
