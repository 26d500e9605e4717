import { posix } from 'node:path';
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
import type { Deck, EmbeddedFont, Outline, Slide } from './deck.js';
import { fontsOfSlide } from './pptx-fonts.js';

const EMU_PER_POINT = 12_700;
/** LibreOffice's and PowerPoint's size for a deck that gives none. */
const DEFAULT_SIZE = { cx: 9_144_000, cy: 6_858_000 };

interface Relation {
  id: string;
  /** The last word of its type, such as "slideLayout". */
  type: string;
  /** Undefined where it leads out of the file. */
  part?: string;
}

/** Undefined where the archive is not a PowerPoint deck. */
export function pptxDeck(archive: Archive): Deck | undefined {
  const main = relationsOf(archive, '').find(({ type }) => type === 'officeDocument')?.part;
  const presentation = main === undefined ? undefined : archive.requiredXml(main);
  if (main === undefined || presentation?.localName !== 'presentation') return undefined;
  const relations = new Map(relationsOf(archive, main).map(({ id, part }) => [id, part]));
  const partOf = (element: Element): string | undefined =>
    relations.get([...element.attributes].find(({ localName, prefix }) => localName === 'id' && prefix)?.value ?? '');

  return {
    format: 'pptx',
    outline(): Outline {
      const side = (name: 'cx' | 'cy'): number =>
        Number(attribute(child(presentation, 'sldSz'), name) ?? DEFAULT_SIZE[name]) / EMU_PER_POINT;
      const shared = new Map<string, Element | undefined>();
      const slides = children(child(presentation, 'sldIdLst'), 'sldId').map((entry, index) => {
        const part = partOf(entry);
        if (!part) throw archive.damaged(`it lacks slide ${index + 1}`);
        return readSlide(archive, part, presentation, shared);
      });
      return { size: { width: side('cx'), height: side('cy') }, slides };
    },
    selfContained: () => archive.rewrite(mayNeedEditing, makeSelfContained),
    embeddedFonts: () =>
      descendants(presentation, 'embeddedFont').flatMap((font): EmbeddedFont[] => {
        const family = attribute(child(font, 'font'), 'typeface') ?? '';
        const contents = children(font).map((style) => archive.zip.read(partOf(style) ?? ''));
        return contents.filter((content) => content !== undefined).map((content) => ({ family, content }));
      }),
  };
}

/** `shared` keeps the layouts, masters and themes that have been parsed. */
function readSlide(
  archive: Archive,
  part: string,
  presentation: Element,
  shared: Map<string, Element | undefined>,
): Slide {
  const relations = [relationsOf(archive, part)];
  const [layout, master, theme] = ['slideLayout', 'slideMaster', 'theme'].map((wanted) => {
    const parent = relations.at(-1)?.find(({ type }) => type === wanted)?.part;
    if (!parent) return undefined;
    relations.push(relationsOf(archive, parent));
    if (!shared.has(parent)) shared.set(parent, archive.xml(parent));
    return shared.get(parent);
  });
  const slide = archive.requiredXml(part);
  const graphics = relations[0]
    .filter(({ type }) => type === 'chart' || type === 'diagramDrawing')
    .flatMap((graphic) => archive.xml(graphic.part ?? '') ?? []);
  return {
    hidden: ['0', 'false'].includes(attribute(slide, 'show') ?? ''),
    fonts: fontsOfSlide({ presentation, theme, master, layout, slide, graphics }),
    hasLinks: relations.flat().some(({ type, part }) => !part && ['image', 'oleObject'].includes(type)),
  };
}

function relationsOf(archive: Archive, part: string): Relation[] {
  const folder = posix.dirname(part);
  const list = archive.xml(posix.join(folder, '_rels', `${posix.basename(part)}.rels`));
  return children(list).map((relation) => ({
    id: attribute(relation, 'Id') ?? '',
    type: posix.basename(attribute(relation, 'Type') ?? ''),
    part: isExternal(relation) ? undefined : posix.resolve('/', folder, attribute(relation, 'Target') ?? '').slice(1),
  }));
}

function isExternal(relation: Element): boolean {
  return (attribute(relation, 'TargetMode') ?? 'Internal') !== 'Internal';
}

function mayNeedEditing(part: string, content: Uint8Array): boolean {
  if (/\.rels$/i.test(part) || isSvg(content)) return true;
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  return /\.xml$/i.test(part) && (bytes.includes('fld ') || bytes.includes(0));
}

function makeSelfContained(root: Element): boolean {
  if (root.localName === 'svg') return unlinkSvg(root);
  // A hyperlink keeps a target, or its text would lose its colour and underline.
  const links = descendants(root, 'Relationship').filter(isExternal);
  for (const link of links) link.setAttribute('Target', 'about:blank');
  // Dates, times and file names become the text that was saved with them.
  const fields = descendants(root, 'fld').filter((field) =>
    /^(date|file|author)/i.test(attribute(field, 'type') ?? ''),
  );
  for (const field of fields) replaceElement(field, 'r', [...children(field, 'rPr'), ...children(field, 't')]);
  return links.length + fields.length > 0;
}
