import { open } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import type { Size } from '../../harness/score/types.js';
import { digestOfFile } from '../../harness/support/digest.js';
import { SourceFault } from '../../harness/support/errors.js';
import { listFiles, shown, statOrNothing } from '../../harness/support/files.js';
import { counted, listed } from '../../harness/support/text.js';
import { PICTURE_FILE, readPicture } from '../image/decode.js';
import { indexOfView, openPdf, type PageFrame } from '../pdf/pages.js';
import type { Host, LoadedFiles, OpenSource, Rendering, RenderOptions } from '../renderer.js';
import type { Slide } from './deck.js';

/** Exports round their size, but a slide printed on paper is far further off. */
const ASPECT_TOLERANCE = 0.005;

/** PowerPoint's own export of a deck. */
export interface Reference {
  path: string;
  pages: ReferencePage[];
  close(): void;
}

interface ReferencePage {
  /** The number in a picture's name. */
  number?: number;
  /** A picture's width in pixels, which fixes the scale. */
  pixelWidth?: number;
  draw(frame: PageFrame): Promise<Rendering>;
}

function referencePaths(deck: string): { pdf: string; folder: string } {
  const folder = `${deck.slice(0, deck.length - extname(deck).length)}.reference`;
  return { pdf: `${folder}.pdf`, folder };
}

/** What must stay absent for a deck to be drawn without a reference. */
export function absentReferences(deck: string): LoadedFiles {
  const { pdf, folder } = referencePaths(deck);
  return { [pdf]: null, [folder]: null };
}

export async function openReference(deck: string, options: RenderOptions, host: Host): Promise<Reference | undefined> {
  const { pdf, folder } = referencePaths(deck);
  const [hasPdf, hasFolder] = [await statOrNothing(pdf), (await statOrNothing(folder))?.isDirectory()];
  if (hasPdf && hasFolder) {
    throw new SourceFault(`${shown(deck)} has two references, ${basename(pdf)} and ${basename(folder)}/. Remove one.`);
  }
  if (hasPdf) return pdfReference(pdf, options, host);
  return hasFolder ? pictureReference(folder, options) : undefined;
}

/** The deck's slides, drawn from its reference. */
export function withReference(
  reference: Reference,
  deck: { name: string; slides: Slide[]; frame: PageFrame; loaded: LoadedFiles },
): OpenSource {
  const { frame } = deck;
  const slides = pagesBySlide(reference, deck.slides, deck.name).map((page, index) => {
    const scale = page?.pixelWidth ? page.pixelWidth / frame.width : frame.scale;
    const { hidden } = deck.slides[index];
    return { page, view: { name: String(index + 1), frame: { ...frame, scale }, ...(hidden && { hidden }) } };
  });
  const exported = slides.filter(({ page }) => page);
  const views = exported.map(({ view }) => view);
  const skipped = slides.filter(({ page }) => !page).map(({ view }) => view.name);
  return {
    views,
    ...(skipped.length > 0 && { skipped }),
    async render(view, asked) {
      const page = exported[indexOfView(views, view, deck.name)].page as ReferencePage;
      const drawn = await page.draw({ ...frame, scale: asked?.scale ?? frame.scale });
      const loaded = { ...deck.loaded, ...drawn.loaded };
      if (skipped.length === 0) return { ...drawn, loaded };
      const warnings = [leftOutWarning(reference, skipped), ...drawn.warnings];
      // A picture that is added later can change which slide this one stands for, and no list of files shows that.
      return { ...drawn, warnings, loaded: page.number === undefined ? loaded : undefined };
    },
    close: async () => reference.close(),
  };
}

function leftOutWarning({ path }: Reference, skipped: string[]): string {
  const [slides, are] = skipped.length === 1 ? ['slide', 'is'] : ['slides', 'are'];
  return `${shown(path)} leaves out the hidden ${slides} ${listed(skipped)}, which ${are} not scored.`;
}

async function pdfReference(path: string, options: RenderOptions, host: Host): Promise<Reference> {
  const { pages, sizes, digest } = await openPdf(path, options, host);
  const loaded = { [path]: digest, [path.slice(0, -'.pdf'.length)]: null };
  const pageAt = (size: Size, index: number): ReferencePage => ({
    async draw(frame) {
      checkShape(`Page ${index + 1} of ${shown(path)}`, size, frame);
      return { ...(await pages.draw(index, frame)), renderer: basename(path), loaded };
    },
  });
  return { path, pages: sizes.map(pageAt), close: pages.close };
}

async function pictureReference(folder: string, options: RenderOptions): Promise<Reference> {
  const pages: (ReferencePage & { number: number })[] = [];
  for (const file of (await listFiles(folder)).filter((name) => PICTURE_FILE.test(name))) {
    const path = join(folder, file);
    const digits = /(\d+)\D*$/.exec(basename(file, extname(file)).replace(/@[\d.]+x$/, ''))?.[1];
    if (!digits)
      throw new SourceFault(
        `${shown(path)} has no slide number in its name. Rename it, such as to 1.png, or remove it.`,
      );
    pages.push({
      number: Number(digits),
      pixelWidth: await widthOfPicture(path, options.backdrop),
      async draw(frame) {
        const digest = await digestOfFile(path);
        const picture = await readPicture(path, options.backdrop);
        checkShape(shown(path), picture, frame);
        return {
          picture: { ...picture, scale: picture.width / frame.width },
          warnings: [],
          fonts: [],
          renderer: `${basename(folder)}/${file}`,
          loaded: { [path]: digest, [`${folder}.pdf`]: null },
        };
      },
    });
  }
  return { path: folder, pages: pages.sort((a, b) => a.number - b.number), close() {} };
}

/** From a PNG's header, since every batch lists all slides. A damaged picture fails later, and only its own slide. */
async function widthOfPicture(path: string, backdrop: string): Promise<number | undefined> {
  const file = await open(path);
  const { buffer: head } = await file.read(Buffer.alloc(24)).finally(() => file.close());
  if (head.toString('latin1', 12, 16) === 'IHDR') return head.readUInt32BE(16) || undefined;
  return (await readPicture(path, backdrop).catch(() => undefined))?.width;
}

function checkShape(name: string, size: Size, frame: Size): void {
  const expected = (size.width * frame.height) / frame.width;
  if (Math.abs(size.height - expected) <= Math.max(1, expected * ASPECT_TOLERANCE)) return;
  const shape = ({ width, height }: Size): string => `${Math.round(width)} × ${Math.round(height)}`;
  throw new SourceFault(
    `${name} is ${shape(size)}, which is not the shape of the deck's slides (${shape(frame)}). Export the slides themselves, without margins or notes.`,
  );
}

/** The reference's page for each slide. A hidden slide has none where the export left out just the hidden ones. */
function pagesBySlide(reference: Reference, slides: Slide[], deckName: string): (ReferencePage | undefined)[] {
  const { pages } = reference;
  const name = shown(reference.path);
  const all = slides.map((_, index) => index + 1);
  const covered = pages.length === all.length ? all : all.filter((number) => !slides[number - 1].hidden);
  if (pages.length !== covered.length || pages.length === 0) {
    const hidden = all.length - covered.length;
    throw new SourceFault(
      `The reference ${name} has ${counted(pages.length, pages[0]?.number === undefined ? 'page' : 'picture')}, but ${deckName} has ${counted(all.length, 'slide')} (${hidden || 'none'} hidden), so they cannot be paired. Export all slides again, or remove the reference.`,
    );
  }
  const numbers = pages.map((page, index) => page.number ?? index + 1);
  const isCountedThrough = numbers[0] <= 1 && numbers.every((number, index) => number === numbers[0] + index);
  if (!isCountedThrough && numbers.join() !== covered.join()) {
    throw new SourceFault(
      `The pictures in ${name} are numbered ${listed(numbers.map(String), 12)}, but the slides of ${deckName} are ${listed(covered.map(String), 12)}. Keep one picture for each slide.`,
    );
  }
  const byNumber = new Map(covered.map((number, index) => [number, pages[index]]));
  return all.map((number) => byNumber.get(number));
}
