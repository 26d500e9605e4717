import { open } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { SourceFault } from '../../harness/model/errors.js';
import type { Size } from '../../harness/model/geometry.js';
import { digestOfData, digestOfFile } from '../../harness/system/digest.js';
import { listFiles, shown, statOrNothing } from '../../harness/system/files.js';
import { PICTURE_FILE, readPicture } from '../image/decode.js';
import { openPdf, type PageFrame } from '../pdf/pages.js';
import { referenceFolder, referencePdf } from '../references.js';
import type { Host, LoadedFiles, Rendering, RenderOptions } from '../renderer.js';

/** Exports round their size, but a slide printed on paper is far further off. */
const ASPECT_TOLERANCE = 0.005;

/** PowerPoint's own export of a deck. */
export interface Reference {
  path: string;
  isFolder: boolean;
  pages: ReferencePage[];
  /** The files that a slide depends on where the reference lacks it, and LibreOffice draws it. */
  loaded: LoadedFiles;
  /** Changes with any of its pages. */
  digest(): Promise<string>;
  close(): void;
}

export interface ReferencePage {
  /** As messages give it. */
  name: string;
  /** The number in a picture's name. */
  number?: number;
  /** A picture's width in pixels, which fixes the scale. */
  pixelWidth?: number;
  draw(frame: PageFrame): Promise<Rendering>;
}

/** What must stay absent for a deck to be drawn without a reference. */
export function absentReferences(deck: string): LoadedFiles {
  const [pdf, folder] = [referencePdf(deck), referenceFolder(deck)];
  return { [pdf]: null, [folder]: null };
}

export async function openReference(deck: string, options: RenderOptions, host: Host): Promise<Reference | undefined> {
  const [pdf, folder] = [referencePdf(deck), referenceFolder(deck)];
  const [hasPdf, hasFolder] = [await statOrNothing(pdf), (await statOrNothing(folder))?.isDirectory()];
  if (hasPdf && hasFolder) {
    throw new SourceFault(
      'name-clash',
      `${shown(deck)} has two references, ${basename(pdf)} and ${basename(folder)}/. Remove one.`,
      { path: shown(deck) },
    );
  }
  if (hasPdf) return pdfReference(pdf, options, host);
  return hasFolder ? pictureReference(folder, options) : undefined;
}

async function pdfReference(path: string, options: RenderOptions, host: Host): Promise<Reference> {
  const { pages, sizes, digest } = await openPdf(path, options, host);
  const loaded = { [path]: digest, [path.slice(0, -'.pdf'.length)]: null };
  const pageAt = (size: Size, index: number): ReferencePage => ({
    name: `page ${index + 1}`,
    async draw(frame) {
      checkShape(`Page ${index + 1} of ${shown(path)}`, size, frame);
      return { ...(await pages.draw(index, frame)), renderer: basename(path), loaded };
    },
  });
  return { path, isFolder: false, pages: sizes.map(pageAt), loaded, digest: async () => digest, close: pages.close };
}

async function pictureReference(folder: string, options: RenderOptions): Promise<Reference> {
  const pages: (ReferencePage & { number: number })[] = [];
  for (const file of (await listFiles(folder)).filter((name) => PICTURE_FILE.test(name))) {
    const path = join(folder, file);
    const digits = /(\d+)\D*$/.exec(basename(file, extname(file)).replace(/@[\d.]+x$/, ''))?.[1];
    if (!digits)
      throw new SourceFault(
        'reference-invalid',
        `${shown(path)} has no slide number in its name. Rename it, such as to 1.png, or remove it.`,
        { path: shown(path) },
      );
    pages.push({
      name: file,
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
  return {
    path: folder,
    isFolder: true,
    pages: pages.sort((a, b) => a.number - b.number),
    loaded: { [`${folder}.pdf`]: null },
    async digest() {
      const digests: (string | null)[] = [];
      for (const { name } of pages) digests.push(name, await digestOfFile(join(folder, name)));
      return digestOfData(digests);
    },
    close() {},
  };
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
    'reference-invalid',
    `${name} is ${shape(size)}, which is not the shape of the deck's slides (${shape(frame)}). Export the slides themselves, without margins or notes.`,
    { path: name },
  );
}
