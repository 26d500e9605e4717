import { ProgramCrash } from '../../harness/support/errors.js';
import { deriveData } from '../pdf/derived.js';
import { type DocumentFile, documentFile } from '../pdf/document-file.js';
import { frameOfPoints, indexOfView } from '../pdf/pages.js';
import type { Host, LoadedFiles, OpenSource, Renderer, RenderOptions } from '../renderer.js';
import type { Outline } from './deck.js';
import { absentReferences, openReference, withReference } from './reference.js';
import { openStandIn, type StandIn } from './stand-in.js';

export const slidesRenderer: Renderer = {
  async open({ location, side }, options, host) {
    const file = await documentFile(location);
    const outline = await deriveData(host, ['deck outline', file.digest], async () => {
      const { checkedOutline, readDeck } = await import('./read.js');
      return checkedOutline(await readDeck(file, options, host), file.name);
    });
    const loaded = { [location]: file.digest };
    if (side === 'candidate') return withLibreOffice(file, outline, loaded, options, host);

    const reference = await openReference(location, options, host);
    if (!reference) return withLibreOffice(file, outline, { ...loaded, ...absentReferences(location) }, options, host);
    const frame = frameOfPoints(outline.size, options);
    try {
      return withReference(reference, { name: file.name, slides: outline.slides, frame, loaded });
    } catch (error) {
      reference.close();
      throw error;
    }
  },
};

function withLibreOffice(
  file: DocumentFile,
  outline: Outline,
  loaded: LoadedFiles,
  options: RenderOptions,
  host: Host,
): OpenSource {
  const frame = frameOfPoints(outline.size, options);
  const views = outline.slides.map(({ hidden }, index) => ({
    name: String(index + 1),
    frame,
    ...(hidden && { hidden }),
  }));
  // Kept even where it failed, so that a deck that hangs LibreOffice does so once, not once for each slide.
  let standIn: Promise<StandIn> | undefined;
  return {
    views,
    async render(view, asked) {
      const index = indexOfView(views, view, file.name);
      standIn ??= openStandIn({ file, outline, options, host }).catch((error: unknown) => {
        if (error instanceof ProgramCrash) standIn = undefined;
        throw error;
      });
      return { ...(await (await standIn).draw(index, { ...frame, scale: asked?.scale ?? frame.scale })), loaded };
    },
    async close() {
      (await standIn?.catch(() => undefined))?.close();
    },
  };
}
