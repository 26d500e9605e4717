import { basename, extname } from 'node:path';
import { FidelityError, SourceFault } from '../../harness/model/errors.js';
import { isUrl, shown } from '../../harness/system/files.js';
import { decodeText } from '../../harness/system/text.js';
import { checkPixelCount } from '../limits.js';
import type { Frame, OpenSource, PageSource, Renderer, RenderOptions, View } from '../renderer.js';
import { describeFileType, fileTypeOf, readSourceFile } from '../source-file.js';
import { type SvgSize, sizeOfSvg } from './svg.js';

/** HTML, XHTML and SVG files, and URLs, drawn by Chromium. */
export const pageRenderer: Renderer = {
  async open(source, options, host): Promise<OpenSource> {
    const { location } = source;
    const { viewSelector } = options;
    const size = await checkSource(location);
    const svg = viewSelector ? undefined : size;
    let opening: Promise<PageSource> | undefined;
    const page = (): Promise<PageSource> => {
      opening ??= host.openPage(source, options);
      return opening;
    };

    if (svg && !svg.isFluid) checkPixelCount(shown(location), Math.ceil(svg.width), Math.ceil(svg.height));
    let views: View[] = [];
    if (svg) views = [{ name: basename(location, extname(location)), frame: frameOfSvg(svg, options) }];
    if (viewSelector) {
      const length = await (await page()).countViews(viewSelector);
      views = Array.from({ length }, (_, index) => ({ name: String(index + 1) }));
    }
    return {
      views,
      async render(view, asked) {
        if (svg) return (await page()).render(frameOfSvg(svg, options, asked));
        const frame = asked ?? { width: options.width ?? 1280, scale: options.scale };
        if (!viewSelector) return (await page()).render(frame);
        const index = views.findIndex(({ name }) => name === view);
        if (index >= 0) return (await page()).render(frame, index);
        throw new SourceFault(
          'view-missing',
          `${shown(location)} has no view ${view}: "${viewSelector}" matches ${views.length}.`,
          { path: shown(location), view, viewSelector, count: views.length },
        );
      },
      breakpoints: async () => (await page()).breakpoints(),
      loadedAtFault: async () => (await opening)?.loadedAtFault(),
      close: async () => (await opening)?.close(),
    };
  },
};

/** Refuses what no browser is needed to refuse. Gives the size of an SVG file that has one. */
export async function checkSource(location: string): Promise<SvgSize | undefined> {
  if (isUrl(location)) {
    if (URL.canParse(location)) return undefined;
    throw new FidelityError('url-invalid', `"${location}" is not a valid URL.`, { location });
  }
  const bytes = await readSourceFile(location);
  const type = fileTypeOf(bytes);
  if (
    type &&
    !['html', 'xml', 'text'].includes(type) &&
    bytes.subarray(0, 1024).some((byte) => byte < 9 || byte > 127)
  ) {
    throw new SourceFault(
      'wrong-file-type',
      `${shown(location)} is ${describeFileType(type)}, not a page. Give it the right extension.`,
      { path: shown(location), type },
    );
  }
  return extname(location).toLowerCase() === '.svg' ? sizeOfSvg(decodeText(bytes)) : undefined;
}

/** An SVG with a size of its own takes only the scale that is asked for, so that a wrong size shows. */
function frameOfSvg(svg: SvgSize, options: RenderOptions, asked?: Frame): Frame {
  const width = svg.isFluid ? (asked?.width ?? options.width ?? svg.width) : svg.width;
  const height = (svg.isFluid ? asked?.height : undefined) ?? (width * svg.height) / svg.width;
  return { width, height, viewportHeight: Math.max(1, Math.round(height)), scale: asked?.scale ?? options.scale };
}
