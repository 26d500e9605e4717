import { closeSync, fstatSync, openSync } from 'node:fs';
import { FidelityError, messageOf, SourceFault } from '../../harness/model/errors.js';
import type { Size } from '../../harness/model/geometry.js';
import type { Layout } from '../../harness/model/layout.js';
import type { Pixels } from '../../harness/model/pixels.js';
import type { Matrix } from '../affine.js';
import { checkPixelCount, MAX_VIEWS } from '../limits.js';
import { type Appearance, addAppearances, doubtsOfPage } from './appearances.js';
import type { Engine } from './engine.js';
import { fontsOfPage, type PageFont } from './fonts.js';
import { layoutOfPage } from './layout.js';
import { matrixOfPage } from './objects.js';
import { allocate, withMemory } from './wasm.js';

const ERROR = { password: 4, security: 5 };
const BITMAP_BGRX = 3;
const RENDER = { annotations: 0x01, asRgb: 0x10 };
const FORM_INFO_BYTES = 256;
/** PDFium keeps all that it has parsed until the document is closed. */
const PAGES_PER_LOAD = 8;
/** The longest side, in pixels, of the pictures that tell whether text is covered. */
const MAX_PROBE = 3000;

interface Loaded {
  document: number;
  form: number;
  memory: number[];
  pagesUsed: number;
}

/** A PDF on disk, which is read as its pages are needed. Pages count from 0. */
export class PdfFile {
  private readonly descriptor: number;
  private loaded?: Loaded;

  /** `name` is what messages call it. `appearances` are by page. */
  constructor(
    readonly engine: Engine,
    path: string,
    private readonly name: string,
    private readonly appearances: Appearance[][] = [],
  ) {
    this.descriptor = openSync(path, 'r');
  }

  /** In the page's own units, cropped and turned. */
  pageSizes(): Size[] {
    const { wasm } = this.engine;
    return this.withDocument(({ document }) => {
      const count = wasm._FPDF_GetPageCount(document);
      if (count <= 0)
        throw new SourceFault('no-views', `${this.name} has no pages. Export it again.`, { path: this.name });
      if (count > MAX_VIEWS) {
        throw new SourceFault(
          'limit-exceeded',
          `${this.name} has ${count} pages, past the limit of ${MAX_VIEWS}. Split it.`,
          { path: this.name, count, limit: MAX_VIEWS },
        );
      }
      return withMemory(wasm, 8, (size) =>
        Array.from({ length: count }, (_, index) => {
          if (!wasm._FPDF_GetPageSizeByIndexF(document, index, size)) throw this.unreadablePage(index);
          return { width: wasm.HEAPF32[size >>> 2], height: wasm.HEAPF32[(size >>> 2) + 1] };
        }),
      );
    });
  }

  /** The page on `size` pixels, with its annotations and form fields. */
  draw(index: number, size: Size, backdrop: string): { pixels: Pixels; fonts: PageFont[] } {
    checkPixelCount(`Page ${index + 1} of ${this.name}`, size.width, size.height);
    return this.withPage(index, (page, form) => ({
      pixels: this.pixelsOf(page, form, size, backdrop),
      fonts: fontsOfPage(this.engine.wasm, page),
    }));
  }

  fonts(index: number): PageFont[] {
    return this.withPage(index, (page) => fontsOfPage(this.engine.wasm, page));
  }

  layout(index: number, { width, height }: Size, backdrop: string): Layout {
    const shrink = Math.min(1, MAX_PROBE / Math.max(width, height));
    const probe = { width: Math.ceil(width * shrink), height: Math.ceil(height * shrink) };
    const { wasm } = this.engine;
    return this.withPage(index, (page, form) => {
      const layout = layoutOfPage(this.engine, page, { width, height }, () =>
        this.pixelsOf(page, form, probe, backdrop),
      );
      const doubts = doubtsOfPage(wasm, page, { width, height }, this.appearances[index] ?? []);
      return doubts.length > 0 ? { ...layout, doubts } : layout;
    });
  }

  /** From the page's own space to a picture of `size` px. */
  matrix(index: number, size: Size): Matrix {
    return this.withPage(index, (page) => matrixOfPage(this.engine.wasm, page, size));
  }

  close(): void {
    try {
      this.unload();
    } finally {
      closeSync(this.descriptor);
    }
  }

  private pixelsOf(page: number, form: number, { width, height }: Size, backdrop: string): Pixels {
    const { wasm } = this.engine;
    const bytes = width * height * 4;
    const channel = (at: number): string => backdrop.slice(at, at + 2);
    // The fill is always blue, green, red, whatever order the page is drawn in.
    const fill = Number.parseInt(`ff${channel(5)}${channel(3)}${channel(1)}`, 16);
    return withMemory(wasm, bytes, (address) => {
      const bitmap = wasm._FPDFBitmap_CreateEx(width, height, BITMAP_BGRX, address, width * 4);
      if (!bitmap) throw new RangeError('no room for the picture');
      wasm._FPDFBitmap_FillRect(bitmap, 0, 0, width, height, fill);
      wasm._FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, RENDER.annotations | RENDER.asRgb);
      if (form) wasm._FPDF_FFLDraw(form, bitmap, page, 0, 0, width, height, 0, RENDER.asRgb);
      wasm._FPDFBitmap_Destroy(bitmap);
      return { width, height, data: wasm.HEAPU8.slice(address, address + bytes), channels: 4 };
    });
  }

  private withPage<T>(index: number, work: (page: number, form: number) => T): T {
    const { wasm } = this.engine;
    if (this.loaded && this.loaded.pagesUsed++ >= PAGES_PER_LOAD) this.unload();
    return this.withDocument(({ document, form }) => {
      const page = wasm._FPDF_LoadPage(document, index);
      if (!page) throw this.unreadablePage(index);
      addAppearances(wasm, page, this.appearances[index] ?? []);
      if (form) wasm._FORM_OnAfterLoadPage(page, form);
      const result = work(page, form);
      if (form) wasm._FORM_OnBeforeClosePage(page, form);
      wasm._FPDF_ClosePage(page);
      return result;
    });
  }

  private withDocument<T>(work: (loaded: Loaded) => T): T {
    try {
      this.loaded ??= this.load();
      return work(this.loaded);
    } catch (error) {
      if (error instanceof FidelityError) throw error;
      this.loaded = undefined;
      this.engine.discard();
      throw new FidelityError(
        'render-failed',
        `PDFium failed on ${this.name} (${messageOf(error)}). Lower the scale, or export the file again.`,
        { path: this.name },
      );
    }
  }

  private load(): Loaded {
    const { wasm, readBlock } = this.engine;
    const access = allocate(wasm, 12);
    wasm.HEAPU32.set([fstatSync(this.descriptor).size, readBlock, this.descriptor], access >>> 2);
    const document = wasm._FPDF_LoadCustomDocument(access, 0);
    if (!document) {
      const isLocked = [ERROR.password, ERROR.security].includes(wasm._FPDF_GetLastError());
      wasm.wasmExports.free(access);
      throw new SourceFault(
        isLocked ? 'file-locked' : 'file-damaged',
        isLocked
          ? `${this.name} is locked with a password or a certificate. Save a copy without one.`
          : `${this.name} is truncated or damaged (PDFium cannot read its structure). Export or copy it again.`,
        { path: this.name },
      );
    }
    const formInfo = allocate(wasm, FORM_INFO_BYTES);
    wasm.HEAPU32[formInfo >>> 2] = 1;
    const form = wasm._FPDFDOC_InitFormFillEnvironment(document, formInfo);
    return { document, form, memory: [access, formInfo], pagesUsed: 1 };
  }

  private unload(): void {
    const { wasm } = this.engine;
    if (!this.loaded) return;
    const { document, form, memory } = this.loaded;
    this.loaded = undefined;
    if (form) wasm._FPDFDOC_ExitFormFillEnvironment(form);
    wasm._FPDF_CloseDocument(document);
    for (const address of memory) wasm.wasmExports.free(address);
  }

  private unreadablePage(index: number): SourceFault {
    return new SourceFault(
      'file-damaged',
      `${this.name} is damaged: page ${index + 1} cannot be read. Export or copy it again.`,
      { path: this.name },
    );
  }
}
