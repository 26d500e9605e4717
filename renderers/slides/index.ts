import { type Diagnostic, diagnostic } from '../../harness/model/diagnostics.js';
import type { Layout } from '../../harness/model/layout.js';
import { shown } from '../../harness/system/files.js';
import { listed } from '../../harness/system/text.js';
import { featuresInPx } from '../features.js';
import { deriveData, deriveEach } from '../pdf/derived.js';
import { type DocumentFile, documentFile } from '../pdf/document-file.js';
import { frameOfPoints, indexOfView } from '../pdf/pages.js';
import type { Host, LoadedFiles, OpenSource, Renderer, Rendering, RenderOptions } from '../renderer.js';
import { isSameFamily } from '../text-fonts.js';
import { type DeckOutline, fontsNeeded } from './deck.js';
import { doubtsOnSlide, layoutOfSlide } from './layout.js';
import { LibreOfficeSlides, missingFontsOf, type OpenDeck } from './libreoffice-slides.js';
import { absentReferences, openReference, type Reference } from './reference.js';
import { type SlideSource, slideSourcesOf } from './reference-pages.js';

export const slidesRenderer: Renderer = {
  async open({ location, side }, options, host) {
    const file = await documentFile(location);
    const deck = { file, outline: await outlineOf(file, options, host), options, host };
    const libreOffice = new LibreOfficeSlides(deck);
    const reference = side === 'original' ? await openReference(location, options, host) : undefined;
    const absent = side === 'original' && !reference ? absentReferences(location) : {};
    const close = async (): Promise<void> => {
      reference?.close();
      await libreOffice.close();
    };
    try {
      const sources = reference
        ? await slideSourcesOf(deck, reference, libreOffice)
        : deck.outline.slides.map(() => 'libreoffice' as const);
      const loaded = { [location]: file.digest, ...absent };
      return { ...slidesOf(deck, sources, libreOffice, loaded, side === 'original', reference), close };
    } catch (error) {
      await close();
      throw error;
    }
  },
};

function outlineOf(file: DocumentFile, options: RenderOptions, host: Host): Promise<DeckOutline> {
  return deriveData(host, ['deck outline', file.digest], async () => {
    const { checkedOutline, readDeck } = await import('./read.js');
    return checkedOutline(await readDeck(file, options, host), file.name);
  });
}

function slidesOf(
  deck: OpenDeck,
  sources: SlideSource[],
  libreOffice: LibreOfficeSlides,
  loaded: LoadedFiles,
  isOriginal: boolean,
  reference?: Reference,
): Omit<OpenSource, 'close'> {
  const { file, outline, options } = deck;
  const frame = frameOfPoints(outline.size, options);
  const all = outline.slides.map((slide, index) => {
    const source = sources[index];
    const scale = typeof source === 'object' && source.pixelWidth ? source.pixelWidth / frame.width : frame.scale;
    return { name: String(index + 1), frame: { ...frame, scale }, ...(slide.hidden && { hidden: true }) };
  });
  const views = all.filter((_, index) => sources[index] !== 'none');
  const skipped = all.filter((_, index) => sources[index] === 'none').map(({ name }) => name);
  const usesLibreOffice = sources.includes('libreoffice');
  // A picture that is added later can change which slide the others stand for, and no list of files shows that.
  const volatile = reference?.isFolder && sources.some((source) => typeof source === 'string');
  const indexOf = (view: string): number => Number(views[indexOfView(views, view, file.name)].name) - 1;
  return {
    views,
    ...(skipped.length > 0 && { skipped }),
    deckFonts: { families: fontsNeeded(outline.slides, outline), isForLibreOffice: usesLibreOffice },
    askedFonts: async (view) =>
      outline.slides[indexOf(view)].shapes
        .flatMap(({ fonts }) => fonts)
        .map((name) => ({ name, isEmbedded: outline.embeddedFonts.includes(name) })),
    async render(view, asked) {
      const index = indexOf(view);
      const [source, sized] = [sources[index], { ...frame, scale: asked?.scale ?? frame.scale }];
      const drawn: Rendering = await (typeof source === 'object' ? source.draw(sized) : libreOffice.draw(index, sized));
      const isBesideReference = reference && source === 'libreoffice';
      return {
        ...drawn,
        warnings: [...(reference && skipped.length > 0 ? [leftOutWarning(reference, skipped)] : []), ...drawn.warnings],
        loaded: { ...loaded, ...drawn.loaded, ...(isBesideReference && reference.loaded) },
        ...(volatile && { volatile }),
        layout: async () => ({
          ...(await layoutOf(deck, index, drawn)),
          ...(isOriginal && (await featuresOf(deck, index, frame.width / outline.size.width))),
        }),
      };
    },
  };
}

async function layoutOf(deck: OpenDeck, index: number, drawn: Rendering): Promise<Layout> {
  const { outline, options } = deck;
  const missing = (await missingFontsOf(deck, index)).map(({ family }) => family);
  const ofPage = await drawn.layout?.();
  const [slide, frame] = [outline.slides[index], frameOfPoints(outline.size, options)];
  const layout = layoutOfSlide(slide, outline.size, frame, ofPage && withEmbedding(ofPage, outline), missing);
  // Nothing is in doubt where a reference draws the slide.
  const version = drawn.drawnWith?.programs?.LibreOffice;
  const doubts = version ? doubtsOnSlide(slide, outline.size, frame, layout.elements, version) : [];
  return { ...layout, ...(doubts.length > 0 && { doubts }) };
}

async function featuresOf({ file, options, host }: OpenDeck, index: number, zoom: number): Promise<Partial<Layout>> {
  const stored = await deriveEach(host, ['deck features', file.digest], index, async () => {
    const { readDeck } = await import('./read.js');
    return (await readDeck(file, options, host)).features?.() ?? [];
  });
  return stored ? { features: featuresInPx(stored, file.name, zoom) } : {};
}

/** A slide's PDF embeds every font, but a converter is given only the deck. */
function withEmbedding(layout: Layout, { embeddedFonts }: DeckOutline): Layout {
  const isEmbedded = (drawn = ''): boolean => embeddedFonts.some((family) => isSameFamily(family, drawn));
  const texts = layout.texts.map(({ font, ...run }) => ({
    ...run,
    font: font && { ...font, isEmbedded: isEmbedded(font.drawn) },
  }));
  return { ...layout, texts };
}

function leftOutWarning({ path }: Reference, skipped: string[]): Diagnostic {
  const [slides, are] = skipped.length === 1 ? ['slide', 'is'] : ['slides', 'are'];
  return diagnostic(
    'slides-left-out',
    `${shown(path)} leaves out the hidden ${slides} ${listed(skipped)}, which ${are} not scored.`,
    { path: shown(path), slides: skipped },
  );
}
