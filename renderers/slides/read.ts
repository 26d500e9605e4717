import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SourceFault } from '../../harness/support/errors.js';
import { digestOfFonts } from '../fonts.js';
import { MAX_VIEWS } from '../limits.js';
import type { DocumentFile } from '../pdf/document-file.js';
import type { Host, RenderOptions } from '../renderer.js';
import { contentKind } from '../source-file.js';
import { openZip } from '../zip.js';
import { Archive } from './archive.js';
import type { Deck, Outline } from './deck.js';
import { requireLibreOffice } from './find.js';
import { convert } from './libreoffice.js';
import { odpDeck } from './odp.js';
import { pptxDeck } from './pptx.js';

/** The deck, by what its content is. A binary .ppt goes through LibreOffice's own format, which we can edit. */
export async function readDeck(file: DocumentFile, options: RenderOptions, host: Host): Promise<Deck> {
  const { name } = file;
  const bytes = await file.read();
  const kind = contentKind(bytes);
  const isBinary = kind === 'a binary Office file';
  if (!isBinary && kind !== 'a zip archive') throw notADeck(name, kind ? `it is ${kind}` : 'its content is unknown');
  const archive = new Archive(openZip(isBinary ? await modernised(file, bytes, options, host) : bytes, name), name);
  const deck = odpDeck(archive, isBinary) ?? pptxDeck(archive);
  if (!deck) throw notADeck(name, 'it is a zip archive with no presentation in it');
  return deck;
}

async function modernised(
  { digest, name }: DocumentFile,
  bytes: Buffer,
  options: RenderOptions,
  host: Host,
): Promise<Buffer> {
  (await import('./ppt.js')).checkBinaryDeck(bytes, name);
  const office = await requireLibreOffice(name);
  const { fonts, timeout: seconds } = options;
  const folder = await host.derive(['ppt as odp', digest, office.version, await digestOfFonts(fonts)], (draft) =>
    convert(
      { office, name, content: [bytes], from: 'ppt', to: 'odp', target: join(draft, 'deck.odp'), fonts, seconds },
      host,
    ),
  );
  return readFile(join(folder, 'deck.odp'));
}

function notADeck(name: string, cause: string): SourceFault {
  return new SourceFault(`${name} is not a deck: ${cause}. Give it the right extension, or export it again.`);
}

export function checkedOutline(deck: Deck, name: string): Outline {
  const outline = deck.outline();
  const { slides, size } = outline;
  if (slides.length === 0) throw new SourceFault(`${name} has no slides. Add one, or take the file out.`);
  if (slides.length > MAX_VIEWS) {
    throw new SourceFault(`${name} has ${slides.length} slides, past the limit of ${MAX_VIEWS}. Split it.`);
  }
  if (![size.width, size.height].every((side) => side > 0 && Number.isFinite(side))) {
    throw new SourceFault(`${name} is damaged (its slides have no size). Open it, and save it again.`);
  }
  return outline;
}

/** Writes the deck's embedded fonts as TrueType files. One that does not unpack is later named as substituted. */
export async function unpackFonts(deck: Deck, folder: string): Promise<void> {
  for (const [index, { content }] of deck.embeddedFonts().entries()) {
    const { eotToTtf } = await import('mtx-decompressor');
    let font: Uint8Array;
    try {
      font = eotToTtf(new Uint8Array(content));
    } catch {
      continue;
    }
    await writeFile(join(folder, `${index}.ttf`), font);
  }
}
