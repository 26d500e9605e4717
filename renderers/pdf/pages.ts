import type { Size } from '../../harness/score/types.js';
import { SourceFault } from '../../harness/support/errors.js';
import { oneLine } from '../../harness/support/text.js';
import { pictureOfPixels } from '../picture.js';
import type { Frame, Host, Rendering, RenderOptions, View } from '../renderer.js';
import { contentKind } from '../source-file.js';
import { deriveData } from './derived.js';
import { documentFile } from './document-file.js';
import { engineFor } from './engine.js';
import { familyOf } from './faces.js';
import { PdfFile } from './file.js';

const PX_PER_POINT = 96 / 72;
/** Readers look this far for the header. */
const HEADER_WINDOW = 1024;

/** The frame of a page or slide, which always has a height. */
export type PageFrame = Frame & Size;

/** Draws the pages of one PDF. PDFium is loaded only once a page is asked for. */
export interface PdfPages {
  /** In points. */
  sizes(): Promise<Size[]>;
  /** Page `index`, from 0, filling the frame. */
  draw(index: number, frame: PageFrame): Promise<Omit<Rendering, 'renderer' | 'loaded'>>;
  close(): void;
}

export function frameOfPoints(points: Size, options: RenderOptions): PageFrame {
  const pxPerPoint = options.width ? options.width / points.width : PX_PER_POINT;
  return { ...scaled(points, pxPerPoint), scale: options.scale };
}

function scaled({ width, height }: Size, factor: number): Size {
  return { width: Math.max(1, Math.round(width * factor)), height: Math.max(1, Math.round(height * factor)) };
}

/** The place of a view, from 0. */
export function indexOfView(views: View[], view: string, name: string): number {
  const index = views.findIndex((each) => each.name === view);
  if (index < 0) throw new SourceFault(`${name} has no view "${view}": it has ${views.length}.`);
  return index;
}

/** A user's PDF, checked. Its page sizes come from the cache where they can. */
export async function openPdf(
  path: string,
  options: RenderOptions,
  host: Host,
): Promise<{ pages: PdfPages; sizes: Size[]; digest: string }> {
  const { name, digest, read } = await documentFile(path);
  const pages = pagesOf(path, name, options, host);
  try {
    const sizes = await deriveData(host, ['pdf sizes', digest], async () => {
      checkIsWholePdf(await read(), name);
      return pages.sizes();
    });
    return { pages, sizes, digest };
  } catch (error) {
    pages.close();
    throw error;
  }
}

function checkIsWholePdf(bytes: Buffer, name: string): void {
  const kind = contentKind(bytes);
  if (!bytes.subarray(0, HEADER_WINDOW).includes('%PDF-') || kind === 'a zip archive') {
    const cause = kind ? `it is ${kind}` : 'it has no PDF header';
    throw new SourceFault(`${name} is not a PDF: ${cause}. Give it the right extension, or export it again.`);
  }
  // PDFium would repair such a file in silence, and draw what is left of it.
  const end = bytes.lastIndexOf('%%EOF');
  if (end < 0 || bytes.includes(' obj', end)) {
    throw new SourceFault(`${name} is truncated (the PDF has no end). Export or copy it again.`);
  }
}

export function pagesOf(path: string, name: string, options: RenderOptions, host: Host): PdfPages {
  let file: PdfFile | undefined;
  const opened = async (): Promise<PdfFile> => {
    const engine = await engineFor(options.fonts, host);
    if (file?.engine !== engine) {
      file?.close();
      file = new PdfFile(engine, path, name);
    }
    return file;
  };
  return {
    sizes: async () => (await opened()).pageSizes(),
    async draw(index, frame) {
      const pdf = await opened();
      const { pixels, fonts } = pdf.draw(index, scaled(frame, frame.scale), options.backdrop);
      const missing = fonts.filter((font) => !font.isEmbedded && !pdf.engine.hasFont(font.name));
      const families = (list: typeof fonts): string[] => [...new Set(list.map((font) => familyOf(font.name)))].sort();
      return {
        picture: pictureOfPixels(pixels, frame.scale),
        warnings: families(missing).map((family) => missingFontWarning(family, name)),
        fonts: families(fonts.filter((font) => !missing.includes(font))),
        layout: async () => ({ elements: [], texts: pdf.text(index, frame) }),
      };
    },
    close() {
      file?.close();
      file = undefined;
    },
  };
}

function missingFontWarning(family: string, name: string): string {
  return `The font "${oneLine(family)}" is neither embedded in ${name} nor available, so its text is drawn in another font, or left blank where that lacks the letters. Embed it, or add it to a "fonts" folder.`;
}
