import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FidelityError } from '../../harness/support/errors.js';
import { counted, oneLine } from '../../harness/support/text.js';
import { digestOfFonts, digestOfSystemFonts } from '../fonts.js';
import type { DocumentFile } from '../pdf/document-file.js';
import { facesIn, fontKey, installedFaces } from '../pdf/faces.js';
import { type PageFrame, type PdfPages, pagesOf } from '../pdf/pages.js';
import type { Host, Rendering, RenderOptions } from '../renderer.js';
import type { Outline, Slide } from './deck.js';
import { type LibreOffice, requireLibreOffice } from './find.js';
import { convert } from './libreoffice.js';

/** Added to the time limit, so that a long deck needs no setting. */
const SECONDS_PER_SLIDE = 1;

/** Free fonts with the same letter widths as the common Office fonts. */
const LOOKALIKES: Record<string, string> = {
  arial: 'Liberation Sans',
  arialnarrow: 'Liberation Sans Narrow',
  calibri: 'Carlito',
  cambria: 'Caladea',
  couriernew: 'Liberation Mono',
  helvetica: 'Liberation Sans',
  timesnewroman: 'Liberation Serif',
};

/** The slides as LibreOffice draws them. */
export interface StandIn {
  draw(index: number, frame: PageFrame): Promise<Omit<Rendering, 'loaded'>>;
  close(): void;
}

interface Job {
  file: DocumentFile;
  outline: Outline;
  options: RenderOptions;
  host: Host;
}

export async function openStandIn(job: Job): Promise<StandIn> {
  const { file, outline, options, host } = job;
  const office = await requireLibreOffice(file.name);
  const fonts = await Promise.all([digestOfFonts(options.fonts), digestOfSystemFonts()]);
  const folder = await host.derive(['deck as pdf', file.digest, fonts, office.version], (draft) =>
    exportDeck(job, office, draft),
  );
  const absent: string[] = JSON.parse(await readFile(join(folder, 'absent-fonts.json'), 'utf8'));
  const pages = pagesOf(join(folder, 'deck.pdf'), file.name, options, host);
  return {
    async draw(index, frame) {
      const drawn = await pages.draw(index, frame);
      const warnings = warningsFor(outline.slides[index], absent, drawn.fonts, file.name);
      return { ...drawn, warnings, renderer: `LibreOffice ${office.version}, a stand-in for PowerPoint` };
    },
    close: pages.close,
  };
}

async function exportDeck({ file, outline, options, host }: Job, office: LibreOffice, folder: string): Promise<void> {
  const { readDeck, unpackFonts } = await import('./read.js');
  const deck = await readDeck(file, options, host);
  const fonts = [...options.fonts];
  if (deck.embeddedFonts().length > 0) {
    fonts.push(await host.tempFolder());
    await unpackFonts(deck, fonts[fonts.length - 1]);
  }
  const { name } = file;
  const target = join(folder, 'deck.pdf');
  const seconds = options.timeout + SECONDS_PER_SLIDE * outline.slides.length;
  await convert(
    { office, name, content: deck.selfContained(), from: deck.format, to: 'pdf', target, fonts, seconds },
    host,
  );
  await checkPageCount(pagesOf(target, `LibreOffice's export of ${name}`, options, host), outline, name);
  await writeFile(join(folder, 'absent-fonts.json'), JSON.stringify(await absentFonts(outline, options.fonts)));
}

async function checkPageCount(pages: PdfPages, { slides }: Outline, name: string): Promise<void> {
  const sizes = await pages
    .sizes()
    .catch((error: Error) => {
      // Not the deck's fault, so it must not count against a candidate.
      throw new FidelityError(error.message);
    })
    .finally(pages.close);
  if (sizes.length === slides.length) return;
  throw new FidelityError(
    `LibreOffice drew ${counted(sizes.length, 'slide')} of ${name}, which has ${slides.length}, so their numbers cannot be trusted. Use LibreOffice 7.4 or newer, or add a reference.`,
  );
}

/** The deck's fonts that are neither installed nor in a folder that LibreOffice sees, which takes fontconfig. */
async function absentFonts({ slides }: Outline, folders: string[]): Promise<string[]> {
  const faces = process.platform === 'linux' ? [...(await facesIn(folders)), ...installedFaces()] : [];
  const known = new Set(faces.flatMap((face) => face.keys));
  return [...new Set(slides.flatMap((slide) => slide.fonts))].filter((family) => !known.has(fontKey(family)));
}

/** What ended up in the PDF has the last word, which covers embedded fonts and systems without fontconfig. */
function warningsFor(slide: Slide, absent: string[], drawnFonts: string[], name: string): string[] {
  const wasDrawn = (family: string): boolean => drawnFonts.some((drawn) => fontKey(drawn) === fontKey(family));
  const substituted = slide.fonts.filter((family) => absent.includes(family) && !wasDrawn(family));
  const warnings = substituted.map((family) => {
    const lookalike = LOOKALIKES[fontKey(family)];
    const effect =
      lookalike && wasDrawn(lookalike)
        ? `${lookalike}, which has the same widths`
        : 'another font, and lines may break elsewhere';
    return `The font "${oneLine(family)}" of ${name} is not available, so LibreOffice substituted ${effect}. Add it to a "fonts" folder as TTF or OTF.`;
  });
  if (slide.hasLinks)
    warnings.push(
      `This slide of ${name} links to a picture or object outside the file, which is not loaded. Embed it.`,
    );
  return warnings;
}
