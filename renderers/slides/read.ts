import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SourceFault } from '../../harness/model/errors.js';
import { digestOfFonts } from '../fonts/folders.js';
import { MAX_VIEWS } from '../limits.js';
import type { DocumentFile } from '../pdf/document-file.js';
import type { Host, RenderOptions } from '../renderer.js';
import { describeFileType, fileTypeOf } from '../source-file.js';
import { openZip } from '../zip.js';
import { Archive } from './archive.js';
import type { Deck, DeckOutline } from './deck.js';
import { requireLibreOffice } from './find.js';
import { convert } from './libreoffice.js';
import { odpDeck } from './odp.js';
import { pptxDeck } from './pptx.js';

/** The deck, by what its content is. A binary .ppt goes through LibreOffice's own format, which we can edit. */
export async function readDeck(file: DocumentFile, options: RenderOptions, host: Host): Promise<Deck> {
  const { name } = file;
  const bytes = await file.read();
  const type = fileTypeOf(bytes);
  const isBinary = type === 'binary-office';
  if (!isBinary && type !== 'zip') throw notADeck(name, `it is ${describeFileType(type)}`);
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
      { office, name, content: bytes, from: 'ppt', to: 'odp', target: join(draft, 'deck.odp'), fonts, seconds },
      host,
    ),
  );
  return readFile(join(folder, 'deck.odp'));
}

function notADeck(name: string, cause: string): SourceFault {
  return new SourceFault(
    'wrong-file-type',
    `${name} is not a deck: ${cause}. Give it the right extension, or export it again.`,
    { path: name },
  );
}

export async function checkedOutline(deck: Deck, name: string): Promise<DeckOutline> {
  const outline = deck.outline();
  const { slides, size } = outline;
  if (slides.length === 0)
    throw new SourceFault('no-views', `${name} has no slides. Add one, or take the file out.`, { path: name });
  if (slides.length > MAX_VIEWS) {
    throw new SourceFault(
      'limit-exceeded',
      `${name} has ${slides.length} slides, past the limit of ${MAX_VIEWS}. Split it.`,
      { path: name, count: slides.length, limit: MAX_VIEWS },
    );
  }
  if (![size.width, size.height].every((side) => side > 0 && Number.isFinite(side))) {
    throw new SourceFault('file-damaged', `${name} is damaged (its slides have no size). Open it, and save it again.`, {
      path: name,
    });
  }
  return { ...outline, embeddedFonts: [...new Set((await unpackFonts(deck)).map(({ family }) => family))] };
}

/** The deck's embedded fonts as TrueType. One that does not unpack is left out, and so counts as missing. */
export async function unpackFonts(deck: Deck): Promise<{ family: string; content: Uint8Array }[]> {
  const fonts = deck.embeddedFonts();
  if (fonts.length === 0) return [];
  const { eotToTtf } = await import('mtx-decompressor');
  return fonts.flatMap(({ family, content }) => {
    try {
      return { family, content: eotToTtf(new Uint8Array(content)) };
    } catch {
      return [];
    }
  });
}
