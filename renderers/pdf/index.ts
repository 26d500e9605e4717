import { basename } from 'node:path';
import type { Layout } from '../../harness/model/layout.js';
import { shown } from '../../harness/system/files.js';
import type { Host, Renderer } from '../renderer.js';
import { deriveEach } from './derived.js';
import type { DocumentFile } from './document-file.js';
import { type PageFeatures, placeFeatures } from './features/place.js';
import { frameOfPoints, indexOfView, openPdf } from './pages.js';

export const pdfRenderer: Renderer = {
  async open({ location, side }, options, host) {
    const { pages, sizes, ...file } = await openPdf(location, options, host, { withExtras: true });
    const views = sizes.map((size, index) => ({ name: String(index + 1), frame: frameOfPoints(size, options) }));
    return {
      views,
      async render(view, asked) {
        const index = indexOfView(views, view, shown(location));
        const frame = { ...views[index].frame, scale: asked?.scale ?? options.scale };
        const drawn = await pages.draw(index, frame);
        const layout = async (): Promise<Layout> => {
          const own = (await drawn.layout?.()) as Layout;
          const read = side === 'original' && (await featuresOf(file, index, views.length, host));
          if (!read) return own;
          const placed = placeFeatures(read, own.texts, await pages.matrix(index, frame), frame);
          return { ...own, features: { ...placed, file: basename(location) } };
        };
        return { ...drawn, layout, renderer: 'PDFium', loaded: { [location]: file.digest } };
      },
      askedFonts: (view) => pages.fonts(indexOfView(views, view, shown(location))),
      close: async () => pages.close(),
    };
  },
};

function featuresOf(
  file: DocumentFile,
  index: number,
  count: number,
  host: Host,
): Promise<PageFeatures | null | undefined> {
  return deriveEach(host, ['pdf features', file.digest], index, async () => {
    const { readFeatures } = await import('./features/read.js');
    return readFeatures(await file.read(), count);
  });
}
