// What PDFium neither obeys nor tells, read from the file's own dictionaries. The parser is slow to load.
import { PDF } from '@libpdf/core';
import { FidelityError, messageOf, SourceFault } from '../../harness/model/errors.js';
import { appearancesOf } from './annotations.js';
import type { Appearance } from './appearances.js';
import { Value } from './value.js';

const MAX_TREE_DEPTH = 1024;

export interface PageExtras {
  /** The page's `UserUnit`: how many points each of its units is. */
  unit: number;
  appearances: Appearance[];
}

/** Refuses a dynamic XFA form. `count` is the number of pages that PDFium found. */
export async function readExtras(bytes: Buffer, name: string, count: number): Promise<PageExtras[]> {
  try {
    const { catalog, pages } = await parsePages(bytes, count);
    checkIsNotDynamicXfa(catalog, name);
    if (pages.length < count) throw new Error(`only ${pages.length} of its ${count} pages were found`);
    const remakesFields = catalog.get('AcroForm').get('NeedAppearances').isTrue;
    return pages.map((page) => ({
      unit: Math.max(0, page.get('UserUnit').number ?? 1) || 1,
      appearances: appearancesOf(page, remakesFields),
    }));
  } catch (error) {
    if (error instanceof FidelityError) throw error;
    throw new SourceFault(
      'file-damaged',
      `${name} is damaged: its page sizes and annotations cannot be read (${messageOf(error)}). Export or copy it again.`,
      { path: name },
    );
  }
}

/** The first `count` pages. */
export async function parsePages(bytes: Buffer, count: number): Promise<{ catalog: Value; pages: Value[] }> {
  // Offsets count from the header, which need not come first.
  const pdf = await PDF.load(bytes.subarray(bytes.indexOf('%PDF-')));
  const catalog = new Value(pdf, pdf.getCatalog());
  return { catalog, pages: pagesUnder(catalog.get('Pages'), count) };
}

function checkIsNotDynamicXfa(catalog: Value, name: string): void {
  const form = catalog.get('AcroForm');
  const xfa = form.get('XFA');
  const asksForRendering = (): boolean =>
    [xfa, ...xfa.items].some(({ text }) => /<dynamicRender\s*>\s*required\b/.test(text ?? ''));
  if (!xfa.exists) return;
  // A form with fields of the usual kind has real pages for them, unless it says otherwise.
  if (!catalog.get('NeedsRendering').isTrue && (form.get('Fields').items.length > 0 || !asksForRendering())) return;
  throw new SourceFault(
    'xfa-form',
    `${name} is a dynamic XFA form: its pages are only a placeholder, and Fidelity cannot draw the form itself. Print it to PDF from Adobe Acrobat or Reader, and use that file.`,
    { path: name },
  );
}

/** The first `most`. As in PDFium, a page is whatever has no `Kids`, since some files leave `Type` out. */
function pagesUnder(node: Value, most: number, pages: Value[] = [], depth = 0): Value[] {
  if (depth > MAX_TREE_DEPTH) throw new Error('its page tree has no end');
  if (!node.get('Kids').exists) pages.push(node);
  for (const kid of node.get('Kids').items) if (pages.length < most) pagesUnder(kid, most, pages, depth + 1);
  return pages;
}
