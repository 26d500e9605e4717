import { readFile, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { diagnosticOf, SourceFault } from '../../harness/model/errors.js';
import type { Layout } from '../../harness/model/layout.js';
import { digestOf, digestOfFile } from '../../harness/system/digest.js';
import { shown, withSlashes } from '../../harness/system/files.js';
import { featuresInPx, packedFeatures, type StoredFeatures } from '../features.js';
import { availableFonts, substitutesAmong } from '../fonts/substitutes.js';
import { readPicture } from '../image/decode.js';
import { referenceFolder } from '../references.js';
import type { Frame, Host, OpenSource, Picture, Renderer, Rendering, RenderOptions } from '../renderer.js';
import { readSourceFile } from '../source-file.js';
import { readFrames } from './design.js';
import { ExportFiles } from './export-files.js';
import type { NamedFrame } from './frames.js';
import type { DesignElement } from './layers.js';
import { type LinedUp, lineUp } from './line-up.js';
import { cropToFrame, placeAtScales, USUAL_SCALES, wholeSize } from './placement.js';

interface Entry {
  frame: NamedFrame;
  exported: LinedUp | SourceFault;
}

/** A design is never drawn here: its file says which frames there are, and Figma's exports say how they look. */
export const figmaRenderer: Renderer = {
  async open({ location, side }, options, host): Promise<OpenSource> {
    if (side === 'candidate') {
      throw new SourceFault(
        'design-as-candidate',
        `${shown(location)} cannot be a candidate, since only Figma can draw a design. Export its frames as PNG, and give that folder instead.`,
        { path: shown(location) },
      );
    }
    const { frames, fonts, digest, folder } = await listFrames(location, host);
    const files = await ExportFiles.in(referenceFolder(location), frames);
    const entries = new Map<string, Entry>();
    for (const frame of frames) {
      entries.set(frame.view, {
        frame,
        exported: await lineUp(location, frame, files, options.scale).catch(keepFault),
      });
    }

    return {
      views: [...entries].map(([name, entry]) => ({
        name,
        frame: frameOfView(entry, options),
        ...(entry.exported instanceof SourceFault && { fault: diagnosticOf(entry.exported) }),
      })),
      deckFonts: { families: [...new Set(fonts.flat())].sort(), isForLibreOffice: false },
      askedFonts: async (view) =>
        fonts[frames.findIndex((frame) => frame.view === view)].map((name) => ({ name, isEmbedded: false })),
      async render(view): Promise<Rendering> {
        const entry = entries.get(view);
        if (!entry)
          throw new SourceFault('view-missing', `${shown(location)} has no frame "${view}".`, {
            path: shown(location),
            view,
          });
        if (entry.exported instanceof SourceFault) throw entry.exported;
        const { path, placement, warnings } = entry.exported;
        return {
          loaded: { [location]: digest, [path]: await digestOfFile(path) },
          picture: cropToFrame(await readPicture(path, options.backdrop), entry.frame, placement),
          warnings: [...warnings],
          fonts: [],
          layout: () => layoutOf(join(folder, `${frames.indexOf(entry.frame)}.json`), location, options, host),
          renderer: withSlashes(relative(dirname(location), path)),
        };
      },
      alignCounterpart: async (view: string, picture: Picture) => alignCounterpart(entries.get(view), picture),
      close: async () => {},
    };
  },
};

/** Decoding a large file takes seconds, and every batch of its views opens it. */
async function listFrames(
  path: string,
  host: Host,
): Promise<{ frames: NamedFrame[]; fonts: string[][]; digest: string; folder: string }> {
  const bytes = await readSourceFile(path);
  const digest = digestOf(bytes);
  const folder = await host.derive(['figma frames', digest, /\.json$/i.test(path)], async (draft) => {
    const frames = await readFrames(bytes, path);
    await writeFile(join(draft, 'frames.json'), JSON.stringify(frames));
    const fonts: string[][] = [];
    for (const [index, { elements }] of frames.entries()) {
      const layers = elements?.() ?? [];
      await writeFile(join(draft, `${index}.json`), JSON.stringify(storedFrame(layers)));
      fonts.push([...new Set(layers.flatMap(({ font }) => font ?? []))]);
    }
    await writeFile(join(draft, 'fonts.json'), JSON.stringify(fonts));
  });
  const read = async (name: string) => JSON.parse(await readFile(join(folder, name), 'utf8'));
  return { frames: await read('frames.json'), fonts: await read('fonts.json'), digest, folder };
}

interface StoredFrame {
  layers: Omit<DesignElement, 'features'>[];
  features: StoredFeatures;
}

function storedFrame(elements: DesignElement[]): StoredFrame {
  const layers = elements.map(({ features: _, ...layer }) => layer);
  return { layers, features: packedFeatures(elements.map(({ features }) => features)) };
}

async function layoutOf(stored: string, design: string, options: RenderOptions, host: Host): Promise<Layout> {
  const { layers, features }: StoredFrame = JSON.parse(await readFile(stored, 'utf8'));
  const { own, installed } = await availableFonts(options, host);
  const families = [...new Set(layers.flatMap(({ font }) => font ?? []))];
  const missing = substitutesAmong([...own, ...installed], families, options).filter(({ isTwin }) => !isTwin);
  const elements = layers.map(({ font, wordFonts: ___, passage: _, graphic: __, ...element }) => {
    if (font && element.source && missing.some(({ family }) => family === font)) element.source.missingFonts = [font];
    return element;
  });
  const passages = layers.flatMap(({ x, y, width, height, passage: text, font, wordFonts }, element) =>
    text === undefined ? [] : { x, y, width, height, text, element, ...(wordFonts ? { wordFonts } : font && { font }) },
  );
  const graphics = layers.flatMap(({ x, y, width, height, graphic: kind }, element) =>
    kind ? { x, y, width, height, kind, element } : [],
  );
  return { elements, texts: [], passages, graphics, features: featuresInPx(features, design) };
}

function keepFault(error: unknown): SourceFault {
  if (error instanceof SourceFault) return error;
  throw error;
}

function frameOfView({ frame, exported }: Entry, options: RenderOptions): Frame {
  const { width, height } = wholeSize(frame);
  const linedUp = exported instanceof SourceFault ? undefined : exported;
  const scale = linedUp?.placement.scale ?? options.scale;
  // What the design has beyond these bounds is cut off, so a faithful page must not be charged for it.
  const isCut =
    frame.overflows.length > 0 ||
    frame.width + frame.height - width - height > 0.02 ||
    (linedUp !== undefined && (linedUp.size.width > width * scale + 1 || linedUp.size.height > height * scale + 1));
  return { width, height, scale, viewportHeight: height, extent: isCut ? 'top' : 'page' };
}

/** A picture of any other size is left alone: reading it as some odd scale would hide a wrong size. */
function alignCounterpart(entry: Entry | undefined, picture: Picture): Picture {
  if (!entry || entry.exported instanceof SourceFault) return picture;
  const { frame, exported } = entry;
  const isLikeExport = picture.width === exported.size.width && picture.height === exported.size.height;
  const placement =
    placeAtScales(frame, picture, picture.scale === 1 ? [] : [picture.scale]) ??
    (isLikeExport ? exported.placement : undefined) ??
    placeAtScales(frame, picture, [1, exported.placement.scale, ...USUAL_SCALES.filter((scale) => scale > 1)]);
  return placement ? cropToFrame(picture, frame, placement) : picture;
}
