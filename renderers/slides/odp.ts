import { decodeText } from '../../harness/support/text.js';
import {
  type Archive,
  ancestors,
  attribute,
  child,
  children,
  descendants,
  type Element,
  hrefOf,
  isSvg,
  removeHref,
  replaceElement,
  unlinkSvg,
} from './archive.js';
import type { Deck, Outline } from './deck.js';
import { type Script, scriptsOf } from './scripts.js';

const POINTS_PER_UNIT: Record<string, number> = { cm: 72 / 2.54, mm: 72 / 25.4, in: 72, pt: 1, pc: 12, px: 0.75 };
const FONT_SUFFIX: Record<Script, string> = { latin: '', ea: '-asian', cs: '-complex' };
/** What a date field shows where the file holds no text for it. */
const FIXED_DATE = { value: '2000-01-01T00:00:00', text: '01/01/2000' };

type Styles = Map<string, Element>;

/**
 * Undefined where the archive is not an OpenDocument presentation.
 * `isFresh` marks one that LibreOffice has only just written, whose saved dates are today's.
 */
export function odpDeck(archive: Archive, isFresh = false): Deck | undefined {
  const type = decodeText(archive.zip.read('mimetype') ?? new Uint8Array());
  if (!type.includes('opendocument.presentation')) return undefined;
  if (descendants(archive.xml('META-INF/manifest.xml'), 'encryption-data').length > 0) throw archive.locked();
  return {
    format: 'odp',
    outline: () => readOutline(archive),
    selfContained: () =>
      archive.rewrite(
        (part, content) => /(^|\/)(content|styles)\.xml$/.test(part) || isSvg(content),
        (root) => (root.localName === 'svg' ? unlinkSvg(root) : makeSelfContained(root, isFresh)),
      ),
    embeddedFonts: () => [],
  };
}

function readOutline(archive: Archive): Outline {
  const [content, common] = [archive.requiredXml('content.xml'), archive.xml('styles.xml')];
  const byName = (elements: Element[]): Styles =>
    new Map(elements.map((each) => [attribute(each, 'name') ?? '', each]));
  const styles = byName([common, content].flatMap((root) => descendants(root, 'style')));
  const faces = byName([common, content].flatMap((root) => descendants(root, 'font-face')));
  const pages = children(child(content, 'body', 'presentation'), 'page');

  const masters = descendants(common, 'master-page');
  const master = byName(masters).get(attribute(pages[0], 'master-page-name') ?? '') ?? masters[0];
  const layout = byName(descendants(common, 'page-layout')).get(attribute(master, 'page-layout-name') ?? '');
  const side = (name: string): number => {
    const [, amount, unit] =
      /^([\d.]+)(\w+)$/.exec(attribute(child(layout, 'page-layout-properties'), name) ?? '') ?? [];
    return Number(amount) * POINTS_PER_UNIT[unit];
  };
  const defaults = descendants(common, 'default-style').filter((style) => attribute(style, 'family') === 'graphic');
  const slides = pages.map((page) => ({
    hidden:
      attribute(child(styles.get(attribute(page, 'style-name') ?? ''), 'drawing-page-properties'), 'visibility') ===
      'hidden',
    fonts: fontsOfPage(page, styles, defaults, faces),
    hasLinks: descendants(page, '*').some(leadsOutside),
  }));
  return { size: { width: side('page-width'), height: side('page-height') }, slides };
}

function fontsOfPage(page: Element, styles: Styles, defaults: Element[], faces: Styles): string[] {
  const fonts = new Set<string>();
  for (const holder of ['p', 'h', 'span', 'a'].flatMap((name) => descendants(page, name))) {
    const lineage = [holder, ...ancestors(holder)];
    if (lineage.some((element) => element.localName === 'notes')) continue;
    const chain = [...lineage.flatMap((element) => stylesOf(element, styles)), ...defaults];
    const ownText = [...holder.childNodes].map((node) => node.nodeValue ?? '').join('');
    for (const script of scriptsOf(ownText)) {
      const family = chain.map((style) => familyIn(style, script, faces)).find(Boolean);
      if (family) fonts.add(family.replace(/^'|'$/g, ''));
    }
  }
  return [...fonts].sort();
}

/** The element's style and those that it inherits from, nearest first. */
function stylesOf(element: Element, styles: Styles): Element[] {
  const chain: Element[] = [];
  let style = styles.get(attribute(element, 'style-name') ?? '');
  while (style && !chain.includes(style)) {
    chain.push(style);
    style = styles.get(attribute(style, 'parent-style-name') ?? '');
  }
  return chain;
}

function familyIn(style: Element, script: Script, faces: Styles): string | undefined {
  const text = child(style, 'text-properties');
  const face = attribute(text, `font-name${FONT_SUFFIX[script]}`);
  return face
    ? (attribute(faces.get(face), 'font-family') ?? face)
    : attribute(text, `font-family${FONT_SUFFIX[script]}`);
}

/** Whether the element loads something that is not in the archive. Hyperlinks load nothing. */
function leadsOutside(element: Element): boolean {
  const href = hrefOf(element)?.trim();
  if (!href || ['a', 'event-listener', 'chart'].includes(element.localName ?? '')) return false;
  return /^[/\\]|:|\.\.|%/.test(href);
}

function makeSelfContained(root: Element, isFresh: boolean): boolean {
  for (const link of descendants(root, '*').filter(leadsOutside)) removeHref(link);
  for (const field of descendants(root, 'file-name'))
    replaceElement(field, 'span', isFresh ? '' : (field.textContent ?? ''));
  for (const field of [...descendants(root, 'date'), ...descendants(root, 'time')]) freeze(field, isFresh);
  for (const footer of descendants(root, 'date-time-decl')) {
    if (attribute(footer, 'source') === 'fixed') continue;
    footer.setAttributeNS(footer.namespaceURI, `${footer.prefix}:source`, 'fixed');
    footer.textContent = FIXED_DATE.text;
  }
  return true;
}

function freeze(field: Element, isFresh: boolean): void {
  if (!field.namespaceURI?.includes(':text:') || attribute(field, 'fixed') === 'true') return;
  if (!isFresh && field.textContent) {
    replaceElement(field, 'span', field.textContent);
    return;
  }
  field.setAttributeNS(field.namespaceURI, `${field.prefix}:fixed`, 'true');
  field.setAttributeNS(field.namespaceURI, `${field.prefix}:${field.localName}-value`, FIXED_DATE.value);
}
