import { digestOf } from '../../harness/support/digest.js';
import { ProgramCrash } from '../../harness/support/errors.js';
import { shown } from '../../harness/support/files.js';
import { deriveData } from '../pdf/derived.js';
import { frameOfPoints, indexOfView } from '../pdf/pages.js';
import type { Host, OpenSource, Renderer, RenderOptions, Source } from '../renderer.js';
import { readSourceFile } from '../source-file.js';
import type { Outline } from './deck.js';
import type { DeckFile } from './read.js';
import { absentReferences, openReference, pagesBySlide, type Reference } from './reference.js';
import { openStandIn, type StandIn } from './stand-in.js';

const LEFT_OUT = 'This slide is hidden, and the reference leaves it out, so LibreOffice drew it.';

export const slidesRenderer: Renderer = {
  async open(source, options, host) {
    const bytes = await readSourceFile(source.location);
    const file = { bytes, digest: digestOf(bytes), name: shown(source.location) };
    const outline = await deriveData(host, ['deck outline', file.digest], async () => {
      const { checkedOutline, readDeck } = await import('./read.js');
      return checkedOutline(await readDeck(file, options, host), file.name);
    });
    const reference = source.side === 'original' ? await openReference(source.location, options, host) : undefined;
    try {
      return openDeck({ source, file, outline, reference, options, host });
    } catch (error) {
      reference?.close();
      throw error;
    }
  },
};

interface Parts {
  source: Source;
  file: DeckFile;
  outline: Outline;
  reference?: Reference;
  options: RenderOptions;
  host: Host;
}

function openDeck(parts: Parts): OpenSource {
  const { source, file, outline, reference, options } = parts;
  const pages = reference ? pagesBySlide(reference, outline.slides, file.name) : [];
  const frame = frameOfPoints(outline.size, options);
  const views = outline.slides.map(({ hidden }, index) => {
    const pixelWidth = pages[index]?.pixelWidth;
    const scale = pixelWidth ? pixelWidth / frame.width : frame.scale;
    return { name: String(index + 1), frame: { ...frame, scale }, ...(hidden && { hidden }) };
  });
  const loaded = {
    [source.location]: file.digest,
    ...(source.side === 'original' && absentReferences(source.location)),
  };
  // Kept even where it failed, so that a deck that hangs LibreOffice does so once, not once for each slide.
  let standIn: Promise<StandIn> | undefined;

  return {
    views,
    async render(view, asked) {
      const index = indexOfView(views, view, file.name);
      const wanted = { ...frame, scale: asked?.scale ?? frame.scale };
      const exported = await pages[index]?.draw(wanted);
      if (exported) return { ...exported, loaded: { ...loaded, ...exported.loaded } };
      standIn ??= openStandIn(parts).catch((error: unknown) => {
        if (error instanceof ProgramCrash) standIn = undefined;
        throw error;
      });
      const drawn = await (await standIn).draw(index, wanted);
      // Whether the reference still leaves the slide out is more than a list of files can tell.
      return reference ? { ...drawn, warnings: [LEFT_OUT, ...drawn.warnings] } : { ...drawn, loaded };
    },
    async close() {
      reference?.close();
      (await standIn?.catch(() => undefined))?.close();
    },
  };
}
