import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Diagnostic, diagnostic } from '../../harness/model/diagnostics.js';
import { FidelityError, ProgramCrash } from '../../harness/model/errors.js';
import { counted } from '../../harness/system/text.js';
import { fontKey } from '../fonts/faces.js';
import { digestOfFonts } from '../fonts/folders.js';
import { digestOfFontRules } from '../fonts/fontconfig.js';
import { digestOfSystemFonts, digestsOfFamilies } from '../fonts/installed.js';
import { missingFontWarning, type Substitute, substitutesForDeck } from '../fonts/substitutes.js';
import type { DocumentFile } from '../pdf/document-file.js';
import { type PageFrame, type PdfPages, pagesOf } from '../pdf/pages.js';
import type { Host, Rendering, RenderOptions } from '../renderer.js';
import { type DeckOutline, fontsNeeded } from './deck.js';
import { type LibreOffice, requireLibreOffice } from './find.js';
import { convert } from './libreoffice.js';

/** Added to the time limit, so that a long deck needs no setting. */
const SECONDS_PER_SLIDE = 1;

export interface OpenDeck {
  file: DocumentFile;
  outline: DeckOutline;
  options: RenderOptions;
  host: Host;
}

interface Export {
  office: LibreOffice;
  pages: PdfPages;
}

/** The slides as LibreOffice draws them. It is started only once one is asked for. */
export class LibreOfficeSlides {
  /** Kept even where it failed, so that a deck that hangs LibreOffice does so once, not once for each slide. */
  private exported?: Promise<Export>;

  constructor(private readonly deck: OpenDeck) {}

  async draw(index: number, frame: PageFrame): Promise<Omit<Rendering, 'loaded'>> {
    this.exported ??= openExport(this.deck).catch((error: unknown) => {
      if (error instanceof ProgramCrash) this.exported = undefined;
      throw error;
    });
    const { office, pages } = await this.exported;
    const { outline, options, host } = this.deck;
    const drawn = await pages.draw(index, frame);
    const embedded = outline.embeddedFonts.map(fontKey);
    const local = drawn.fonts.filter((family) => !embedded.includes(fontKey(family)));
    return {
      ...drawn,
      warnings: await warningsFor(this.deck, index),
      renderer: `LibreOffice ${office.version}, a stand-in for PowerPoint`,
      drawnWith: {
        programs: { ...drawn.drawnWith?.programs, LibreOffice: office.version },
        fonts: await digestsOfFamilies(local, options, host),
      },
    };
  }

  async close(): Promise<void> {
    (await this.exported?.catch(() => undefined))?.pages.close();
  }
}

async function openExport(deck: OpenDeck): Promise<Export> {
  const { file, outline, options, host } = deck;
  const office = await requireLibreOffice(file.name);
  const [substitutes, ...fonts] = await Promise.all([
    substitutesForDeck(fontsNeeded(outline.slides, outline), options, host),
    digestOfFonts(options.fonts),
    digestOfSystemFonts(),
    digestOfFontRules(),
  ]);
  const folder = await host.derive(
    ['deck as pdf', file.digest, fonts, substitutes, office.version, office.hasMath],
    (draft) => exportDeck(deck, office, substitutes, join(draft, 'deck.pdf')),
  );
  return { office, pages: pagesOf(join(folder, 'deck.pdf'), file.name, options, host) };
}

async function exportDeck(
  { file, outline, options, host }: OpenDeck,
  office: LibreOffice,
  substitutes: Substitute[],
  target: string,
): Promise<void> {
  const { readDeck, unpackFonts } = await import('./read.js');
  const deck = await readDeck(file, options, host);
  const fonts = [...options.fonts];
  const embedded = await unpackFonts(deck);
  if (embedded.length > 0) {
    const folder = await host.tempFolder();
    for (const [index, { content }] of embedded.entries()) await writeFile(join(folder, `${index}.ttf`), content);
    fonts.push(folder);
  }
  const { name } = file;
  const names = new Map(substitutes.flatMap(({ family, substitute }) => (substitute ? [[family, substitute]] : [])));
  const seconds = options.timeout + SECONDS_PER_SLIDE * outline.slides.length;
  const content = await deck.selfContained(names, office.hasMath);
  await convert({ office, name, content, from: deck.format, to: 'pdf', target, fonts, seconds }, host);
  await checkPageCount(pagesOf(target, `LibreOffice's export of ${name}`, options, host), outline, name);
}

async function checkPageCount(pages: PdfPages, { slides }: DeckOutline, name: string): Promise<void> {
  const sizes = await pages
    .sizes()
    .catch((error: Error) => {
      // Not the deck's fault, so it must not count against a candidate.
      throw new FidelityError('render-failed', error.message, { path: name });
    })
    .finally(pages.close);
  if (sizes.length === slides.length) return;
  throw new FidelityError(
    'render-failed',
    `LibreOffice drew ${counted(sizes.length, 'slide')} of ${name}, which has ${slides.length}, so their numbers cannot be trusted. Use LibreOffice 7.4 or newer, or add a reference.`,
    { path: name, count: slides.length },
  );
}

/** A slide's fonts that have no metric twin here. */
export async function missingFontsOf({ outline, options, host }: OpenDeck, index: number): Promise<Substitute[]> {
  const substitutes = await substitutesForDeck(fontsNeeded([outline.slides[index]], outline), options, host);
  return substitutes.filter(({ isTwin }) => !isTwin);
}

async function warningsFor(deck: OpenDeck, index: number): Promise<Diagnostic[]> {
  const { file, outline } = deck;
  const warnings = (await missingFontsOf(deck, index)).map(({ family, substitute }) =>
    missingFontWarning(family, substitute),
  );
  if (!outline.slides[index].hasLinks) return warnings;
  const message = `This slide of ${file.name} links to a picture or object outside the file, which is not loaded. Embed it.`;
  return [...warnings, diagnostic('link-not-loaded', message, { path: file.name })];
}
