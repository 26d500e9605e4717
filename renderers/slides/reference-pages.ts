// Which page of a reference shows which slide.
import type { Fields } from '../../harness/model/diagnostics.js';
import { SourceFault } from '../../harness/model/errors.js';
import { shown } from '../../harness/system/files.js';
import { counted, listed } from '../../harness/system/text.js';
import { deriveData } from '../pdf/derived.js';
import { frameOfPoints, type PageFrame } from '../pdf/pages.js';
import { sharpOf } from '../picture.js';
import type { Rendering } from '../renderer.js';
import type { LibreOfficeSlides, OpenDeck } from './libreoffice-slides.js';
import { matchPages, SIGNATURE_SIZE, type SlideSignature, signatureOf, wordingLikeness } from './match-pages.js';
import type { Reference, ReferencePage } from './reference.js';

/** What draws a slide. It is `none` for the hidden slides of an export that left out exactly those. */
export type SlideSource = ReferencePage | 'libreoffice' | 'none';

/** Twice the size at which pages are compared. */
const DRAWN_WIDTH = 2 * SIGNATURE_SIZE.width;
/** How much better another slide's wording must fit a page to put the count in doubt. */
const DOUBT = 0.3;

export async function slideSourcesOf(
  deck: OpenDeck,
  reference: Reference,
  libreOffice: LibreOfficeSlides,
): Promise<SlideSource[]> {
  const { pages } = reference;
  const { slides } = deck.outline;
  const all = [...slides.keys()];
  const visible = all.filter((index) => !slides[index].hidden);
  checkPages(deck, reference);
  if (pages.length === all.length) return pages;

  const key = ['reference pages', deck.file.digest, await reference.digest()];
  const covered = await deriveData(deck.host, key, async () =>
    (await leavesOutHidden(deck, reference, visible)) ? visible : matchByContent(deck, reference, libreOffice),
  );
  const others = covered.join() === visible.join() ? 'none' : 'libreoffice';
  return all.map((index) => pages[covered.indexOf(index)] ?? others);
}

function checkPages({ file, outline }: OpenDeck, reference: Reference): void {
  const { pages, isFolder } = reference;
  const count = outline.slides.length;
  if (pages.length === 0 || pages.length > count) {
    const sizes = `${counted(pages.length, isFolder ? 'picture' : 'page')}, but ${file.name} has ${counted(count, 'slide')}`;
    throw invalid(reference, `has ${sizes}. Export the slides again, or remove the reference.`, {
      pages: pages.length,
      slides: count,
    });
  }
  const numbers = numbersOf(reference);
  if (new Set(numbers).size < numbers.length || (pages.length === count && !isCountedThrough(numbers))) {
    const problem = `are numbered ${listed(numbers.map(String), 12)}, and ${file.name} has ${counted(count, 'slide')}`;
    throw invalid(reference, `holds pictures that ${problem}. Keep one picture for each slide.`, { numbers });
  }
}

function numbersOf({ pages }: Reference): number[] {
  return pages.map((page, index) => page.number ?? index + 1);
}

function isCountedThrough(numbers: number[]): boolean {
  return numbers[0] <= 1 && numbers.every((number, index) => number === numbers[0] + index);
}

/**
 * Whether the reference has exactly the visible slides, which can be told without LibreOffice. Some other part of the
 * deck can have as many pages by chance.
 */
async function leavesOutHidden(deck: OpenDeck, reference: Reference, visible: number[]): Promise<boolean> {
  const numbers = numbersOf(reference);
  if (numbers.length !== visible.length) return false;
  if (reference.isFolder) return isCountedThrough(numbers) || numbers.every((number, at) => number === visible[at] + 1);
  const wordings = deck.outline.slides.map(({ shapes }) => shapes.map(({ text = '' }) => text).join(' '));
  for (const [at, page] of reference.pages.entries()) {
    const text = await textOf(await page.draw(smallFrame(deck)));
    const own = wordingLikeness(text, wordings[visible[at]]);
    if (own < 1 - DOUBT && wordings.some((other) => wordingLikeness(text, other) > own + DOUBT)) return false;
  }
  return true;
}

async function matchByContent(deck: OpenDeck, reference: Reference, libreOffice: LibreOfficeSlides): Promise<number[]> {
  const frame = smallFrame(deck);
  const [pages, slides]: SlideSignature[][] = [[], []];
  for (const page of reference.pages)
    pages.push({ ...(await signatureOfRendering(await page.draw(frame))), number: page.number });
  for (const index of deck.outline.slides.keys())
    slides.push(await signatureOfRendering(await libreOffice.draw(index, frame)));
  const options = matchPages(pages, slides);
  const open = options.findIndex((each) => each.length !== 1);
  if (open < 0) return options.flat();

  const [page, numbers] = [reference.pages[open].name, options[open].map((index) => index + 1)];
  const rename = reference.isFolder ? ', or name each picture by its slide number' : '';
  const problem =
    numbers.length === 0
      ? `looks like none of them. Export it again from this version of the deck`
      : `could be any of the slides ${listed(numbers.map(String))}. Export all slides${rename}`;
  throw invalid(reference, `covers only some slides of ${deck.file.name}, and its ${page} ${problem}.`, {
    page,
    slides: numbers,
  });
}

function smallFrame({ outline, options }: OpenDeck): PageFrame {
  const frame = frameOfPoints(outline.size, options);
  return { ...frame, scale: DRAWN_WIDTH / frame.width };
}

async function signatureOfRendering(rendering: Rendering): Promise<SlideSignature> {
  const image = await sharpOf(await rendering.picture.decode());
  const small = image.removeAlpha().resize({ ...SIGNATURE_SIZE, fit: 'fill' });
  return signatureOf(await small.raw().toBuffer(), await textOf(rendering));
}

async function textOf({ layout }: Rendering): Promise<string> {
  return ((await layout?.())?.texts ?? []).map(({ text }) => text).join(' ');
}

function invalid({ path }: Reference, problem: string, fields: Fields): SourceFault {
  return new SourceFault('reference-invalid', `The reference ${shown(path)} ${problem}`, {
    path: shown(path),
    ...fields,
  });
}
