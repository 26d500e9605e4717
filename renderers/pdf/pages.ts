import { type Diagnostic, diagnostic } from '../../harness/model/diagnostics.js';
import { SourceFault } from '../../harness/model/errors.js';
import type { Size } from '../../harness/model/geometry.js';
import { oneLine } from '../../harness/system/text.js';
import { installedVersion } from '../../harness/system/version.js';
import type { Matrix } from '../affine.js';
import { familyOf } from '../fonts/faces.js';
import { digestsOfFamilies } from '../fonts/installed.js';
import { pictureOfPixels } from '../picture.js';
import type { Frame, Host, Rendering, RenderOptions, View } from '../renderer.js';
import { describeFileType, fileTypeOf } from '../source-file.js';
import type { Appearance } from './appearances.js';
import { deriveData } from './derived.js';
import { type DocumentFile, documentFile } from './document-file.js';
import { engineFor } from './engine.js';
import { PdfFile } from './file.js';
import type { PageFont } from './fonts.js';
import { mayHaveExtras } from './scan.js';

const PDFIUM_VERSION = installedVersion('@hyzyla/pdfium') ?? '';
const PX_PER_POINT = 96 / 72;
/** Readers look this far for the header. */
const HEADER_WINDOW = 1024;

/** The frame of a page or slide, which always has a height. */
export type PageFrame = Frame & Size;

/** Draws the pages of one PDF. PDFium is loaded only once a page is asked for. */
export interface PdfPages {
  /** In the page's own units, which are points unless it has a `UserUnit`. */
  sizes(): Promise<Size[]>;
  /** Page `index`, from 0, filling the frame. */
  draw(index: number, frame: PageFrame): Promise<Omit<Rendering, 'renderer' | 'loaded'>>;
  fonts(index: number): Promise<PageFont[]>;
  /** From the page's own space to a picture of `size` px. */
  matrix(index: number, size: Size): Promise<Matrix>;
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
  if (index < 0)
    throw new SourceFault('view-missing', `${name} has no view "${view}": it has ${views.length}.`, {
      path: name,
      view,
      count: views.length,
    });
  return index;
}

/**
 * A user's PDF, checked. What is read from the whole file comes from the cache where it can. `withExtras` also reads
 * what PDFium ignores, which the export of a deck does not have.
 */
export async function openPdf(
  path: string,
  options: RenderOptions,
  host: Host,
  { withExtras = false } = {},
): Promise<{ pages: PdfPages; sizes: Size[] } & DocumentFile> {
  const file = await documentFile(path);
  const { name, digest, read } = file;
  const { sizes, appearances } = await deriveData(host, ['pdf pages', digest, withExtras], async () => {
    const bytes = await read();
    checkIsWholePdf(bytes, name);
    const needsParser = withExtras && mayHaveExtras(bytes);
    const plain = pagesOf(path, name, options, host);
    const own = await plain.sizes().finally(plain.close);
    const extras = needsParser ? await (await import('./extras.js')).readExtras(bytes, name, own.length) : [];
    return {
      sizes: own.map(({ width, height }, index) => {
        const unit = extras[index]?.unit ?? 1;
        return { width: width * unit, height: height * unit };
      }),
      appearances: extras.map((page) => page.appearances),
    };
  });
  return { pages: pagesOf(path, name, options, host, appearances), sizes, ...file };
}

function checkIsWholePdf(bytes: Buffer, name: string): void {
  const type = fileTypeOf(bytes);
  if (!bytes.subarray(0, HEADER_WINDOW).includes('%PDF-') || type === 'zip') {
    const cause = type ? `it is ${describeFileType(type)}` : 'it has no PDF header';
    throw new SourceFault(
      'wrong-file-type',
      `${name} is not a PDF: ${cause}. Give it the right extension, or export it again.`,
      { path: name },
    );
  }
  // PDFium would repair such a file in silence, and draw what is left of it.
  const end = bytes.lastIndexOf('%%EOF');
  if (end < 0 || bytes.includes(' obj', end)) {
    throw new SourceFault('file-damaged', `${name} is truncated (the PDF has no end). Export or copy it again.`, {
      path: name,
    });
  }
}

export function pagesOf(
  path: string,
  name: string,
  options: RenderOptions,
  host: Host,
  appearances?: Appearance[][],
): PdfPages {
  let file: PdfFile | undefined;
  const opened = async (): Promise<PdfFile> => {
    const engine = await engineFor(options, host);
    if (file?.engine !== engine) {
      file?.close();
      file = new PdfFile(engine, path, name, appearances);
    }
    return file;
  };
  return {
    sizes: async () => (await opened()).pageSizes(),
    fonts: async (index) => (await opened()).fonts(index),
    matrix: async (index, size) => (await opened()).matrix(index, size),
    async draw(index, frame) {
      const pdf = await opened();
      const { pixels, fonts } = pdf.draw(index, scaled(frame, frame.scale), options.backdrop);
      const missing = missingAmong(fonts, pdf);
      const local = fonts.flatMap(({ name, isEmbedded }) => (isEmbedded ? [] : (pdf.engine.localFamily(name) ?? [])));
      return {
        picture: pictureOfPixels(pixels, frame.scale),
        warnings: familiesOf(missing).map((family) => missingFontWarning(family, name)),
        fonts: familiesOf(fonts.filter((font) => !missing.includes(font))),
        drawnWith: {
          programs: { PDFium: PDFIUM_VERSION },
          fonts: await digestsOfFamilies(local, options, host),
        },
        layout: async () => pdf.layout(index, frame, options.backdrop),
      };
    },
    close() {
      file?.close();
      file = undefined;
    },
  };
}

function missingAmong(fonts: PageFont[], { engine }: PdfFile): PageFont[] {
  return fonts.filter((font) => !font.isEmbedded && !engine.hasFont(font.name));
}

function familiesOf(fonts: PageFont[]): string[] {
  return [...new Set(fonts.map((font) => familyOf(font.name)))].sort();
}

function missingFontWarning(family: string, name: string): Diagnostic {
  return diagnostic(
    'font-missing',
    `The font "${oneLine(family)}" is neither embedded in ${name} nor available, so its text is drawn in another font, or left blank where that lacks the letters. Embed it, or add it to a "fonts" folder.`,
    { family },
  );
}
