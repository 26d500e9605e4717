// Finds the slides that a reference's pages show, although another program drew them, perhaps in other fonts.

export const SIGNATURE_SIZE = { width: 192, height: 128 };
/** The picture is compared at this many sizes, each half the one before. */
const LEVELS = 4;
/** Only the slides that are nearest at the smallest size are compared at all sizes. */
const SHORTLIST = 12;
/**
 * A page that is further than this from a slide does not show it. Exports of five public decks lay within 0.23 of
 * their slides, and 0.36 or more from any other. A picture's number is evidence too, and allows more.
 */
const MAX_DISTANCE = { unnamed: 0.33, named: 0.75 };
/** A slide within this factor of the nearest is as likely. */
const NEAR_TIE = 1.15;

/** A thumbnail and the text of a slide or a page, by which the two are matched. */
export interface SlideSignature {
  /** RGB, largest first. */
  levels: Float32Array[];
  text: string;
  /** The number in a picture's name. */
  number?: number;
}

/** `rgb` has `SIGNATURE_SIZE`. */
export function signatureOf(rgb: Uint8Array, text: string): SlideSignature {
  const levels: Float32Array[] = [Float32Array.from(rgb)];
  for (let level = 1; level < LEVELS; level++)
    levels.push(halved(levels[level - 1], SIGNATURE_SIZE.width >> (level - 1)));
  return { levels, text };
}

/** For each page, the slides that it may show: one where that is clear, and none where it is like no slide. */
export function matchPages(pages: SlideSignature[], slides: SlideSignature[]): number[][] {
  const named = pages.map((page) => {
    const likely = likelySlides(page, slides);
    return page.number !== undefined && likely.includes(page.number - 1) ? [page.number - 1] : likely;
  });
  const taken = (slide: number, page: number): boolean =>
    named.some((other, at) => at !== page && other.length === 1 && other[0] === slide);
  const options = named.map((likely, page) => likely.filter((slide) => !taken(slide, page)));

  // An export keeps the deck's order, which settles slides that look alike.
  const earliest = inOrder(options, 1);
  const latest = inOrder(options.toReversed(), -1)?.reverse();
  if (!earliest || !latest) return options;
  return options.map((likely, page) => {
    const possible = likely.filter((slide) => slide >= earliest[page] && slide <= latest[page]);
    // Copies of one slide have the same export.
    return possible.every((slide) => distance(slides[slide], slides[earliest[page]]) === 0)
      ? [earliest[page]]
      : possible;
  });
}

/** The share of letter pairs that two texts have in common, from 0 to 1, whatever the order of their lines. */
export function wordingLikeness(a: string, b: string): number {
  const [first, second] = [a, b].map(letterPairs);
  const unused = new Map<string, number>();
  for (const pair of first) unused.set(pair, (unused.get(pair) ?? 0) + 1);
  let shared = 0;
  for (const pair of second) {
    const left = unused.get(pair) ?? 0;
    unused.set(pair, left - 1);
    if (left > 0) shared++;
  }
  return (2 * shared) / Math.max(1, first.length + second.length);
}

function letterPairs(text: string): string[] {
  const words =
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.flatMap((word) => [...word].map((letter, at, letters) => letter + (letters[at + 1] ?? '')));
}

function likelySlides(page: SlideSignature, slides: SlideSignature[]): number[] {
  const coarse = slides.map((slide) => difference(page, slide, LEVELS - 1) + wordingGap(page, slide));
  const shortlist = [...slides.keys()].sort((a, b) => coarse[a] - coarse[b]).slice(0, SHORTLIST);
  const named = (page.number ?? 0) - 1;
  if (slides[named] && !shortlist.includes(named)) shortlist.push(named);
  const distances = shortlist.map((slide) => distance(page, slides[slide]));
  const nearest = Math.min(...distances);
  const limitOf = (slide: number): number =>
    Math.min(nearest * NEAR_TIE, MAX_DISTANCE[slide === named ? 'named' : 'unnamed']);
  return shortlist.filter((slide, at) => distances[at] <= limitOf(slide)).sort((a, b) => a - b);
}

/** Wording survives another font, so it counts most where the page has any. */
function distance(page: SlideSignature, slide: SlideSignature): number {
  const pictureGap = page.levels.reduce((sum, _, level) => sum + difference(page, slide, level), 0) / LEVELS;
  return page.text ? 0.75 * wordingGap(page, slide) + 0.25 * Math.min(pictureGap, 1) : pictureGap;
}

function wordingGap(page: SlideSignature, slide: SlideSignature): number {
  return page.text && page.text !== slide.text ? 1 - wordingLikeness(page.text, slide.text) : 0;
}

/** How much two pictures differ, as a share of how much there is in them. */
function difference(page: SlideSignature, slide: SlideSignature, level: number): number {
  const [a, b] = [page.levels[level], slide.levels[level]];
  const [meanA, meanB] = [a, b].map(meanColour);
  let [apart, content] = [0, a.length];
  for (let at = 0; at < a.length; at++) {
    apart += Math.abs(a[at] - b[at]);
    content += Math.abs(a[at] - meanA[at % 3]) + Math.abs(b[at] - meanB[at % 3]);
  }
  return apart / content;
}

function meanColour(rgb: Float32Array): number[] {
  const sums = [0, 0, 0];
  for (let at = 0; at < rgb.length; at++) sums[at % 3] += rgb[at];
  return sums.map((sum) => (3 * sum) / rgb.length);
}

function halved(rgb: Float32Array, width: number): Float32Array {
  const half = new Float32Array(rgb.length / 4);
  for (let at = 0; at < rgb.length; at++) {
    const pixel = Math.floor(at / 3);
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    half[((y >> 1) * (width / 2) + (x >> 1)) * 3 + (at % 3)] += rgb[at] / 4;
  }
  return half;
}

/** Each page's first slide that comes after the one before, going in this direction. Undefined where one has none. */
function inOrder(options: number[][], direction: 1 | -1): number[] | undefined {
  const chosen: number[] = [];
  for (const likely of options) {
    const last = chosen.at(-1) ?? -direction * Infinity;
    const next = (direction > 0 ? likely : likely.toReversed()).find((slide) => (slide - last) * direction > 0);
    if (next === undefined) return undefined;
    chosen.push(next);
  }
  return chosen;
}
