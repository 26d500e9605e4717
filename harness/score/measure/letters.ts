// One wrong letter hardly changes a word's look. It shows as a spot that differs far more than the text around it does.

import { clamp, grown, median, shifted, union } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { type Look, widthOf } from '../match/look.js';
import { IN_PLACE, type Matching } from '../match/pairs.js';
import { CANDIDATE, type Canvas, ORIGINAL, SHARP } from '../pixels/canvas.js';
import { hasOtherInk } from '../pixels/lone.js';
import type { Paired } from './findings.js';

/** A spot is this share of the contrast at least, and this many times what is usual nearby. */
const [LEAST, TIMES] = [0.16, 2.5];
/** Below this, the same pixels were drawn. */
export const EXACT = 0.04;
/** Twin fonts, such as Arial and Liberation Sans, draw one letter this far apart. */
const TWIN_LETTER = 0.1;
/** Where two renderers drew the text, an odd letter may still be the same one in such a font. */
const UNSURE = 0.25;

/** The largest difference between a box of the original and the candidate at any of some offsets, as a share of the contrast. */
function spotAt(canvas: Canvas, original: Look, candidate: Look, box: Box, offsets: number[][]): number {
  const rough = original.peak / candidate.peak;
  const gain =
    Math.sign(original.luma * candidate.luma) *
    clamp(Math.abs(original.luma / candidate.luma), rough / 1.5, rough * 1.5);
  const bias = (original.ground & 255) - gain * (candidate.ground & 255);
  let least = Infinity;
  for (const [x, y] of offsets) {
    const there = canvas.at(box.x + Math.floor(x), box.y + Math.floor(y), CANDIDATE);
    canvas.kernels.misfit(
      canvas.at(box.x, box.y, ORIGINAL),
      there,
      box.width + 1,
      box.height + 1,
      x - Math.floor(x),
      y - Math.floor(y),
      gain,
      bias,
    );
    least = Math.min(least, canvas.fractions[0] / original.peak);
    if (least < EXACT) break;
  }
  return least;
}

const acrossOf = (a: Look, b: Look): number => (b.left + b.right - a.left - a.right) / 2;

/** The cell test at a word's own offset. Undefined where the two cannot be laid over each other. */
export function worstSpot(canvas: Canvas, original: Look, candidate: Look): number | undefined {
  if (
    Math.abs(widthOf(original) - widthOf(candidate)) > 2.5 ||
    !(original.luma * candidate.luma * original.peak * candidate.peak)
  )
    return undefined;
  const [across, down] = [acrossOf(original, candidate), candidate.y - original.y];
  return spotAt(canvas, original, candidate, original.box, [
    [candidate.x - original.x, down],
    [across, Math.round(down)],
    [Math.round(across), Math.round(down)],
  ]);
}

export function markOtherLetters(matching: Matching, phrases: Paired[][], spots: Map<Paired, number>): void {
  let onPage: number | undefined;
  // A short word in a paragraph of another size is of that size too, though it cannot be measured.
  const resized = new Set(phrases.flatMap(([{ block, faults }]) => (faults.size && block >= 0 ? [block] : [])));
  for (const phrase of phrases) {
    for (const word of phrase) {
      const spot = spots.get(word) ?? 0;
      if (spot < EXACT || word.pair.isSameText || word.faults.boldness || resized.has(word.block)) continue;
      if (word.kind !== 'word' && (word.kind !== 'icon' || word.original.height > 32 || word.original.height < 9)) continue;
      if (hasOneOtherLetter(matching, word)) word.faults.garbled = 1;
      else if (spot > LEAST) {
        onPage ??= usualSpot(matching, [...spots.values()]);
        const usual = phrase.length > 2 ? median(phrase.map((each) => spots.get(each) ?? 1)) : onPage;
        if (spot > TIMES * usual) word.faults.garbled = otherLetter(matching, word, usual);
      }
      word.hasOtherLetter = word.faults.garbled === 1;
    }
  }
}

/** Where a word is the very same pixels but for one letter, the least difference in that letter's ink is another letter. */
function hasOneOtherLetter({ canvas, original }: Matching, { pair }: Paired): boolean {
  const { spans, looks, offset } = pair;
  const letters = spans ? original.pieces.glyphs.slice(spans.original.first, spans.original.last + 1) : [];
  const by = { x: Math.round(offset.x), y: Math.round(offset.y) };
  const odd = letters.filter(({ x, y, width, height }) => {
    canvas.kernels.misfit(canvas.at(x + 1, y, ORIGINAL + SHARP), canvas.at(x + 1 + by.x, y + by.y, CANDIDATE + SHARP), Math.max(1, width - 1), height + 3, 0, 0, 1, 0);
    return canvas.fractions[0] > 8;
  });
  const box = odd.length > 0 && grown(odd.reduce<Box>(union, odd[0]), 1, 3);
  const isLone = box && (odd.length < letters.length || letters.length < 3) && box.width < 1.2 * pair.original.height + 4;
  return isLone && hasOtherInk(canvas, box, looks?.original.peak ?? 255, by);
}

/** The median over the words that were matched, and over a sample of those in place. */
function usualSpot({ canvas, looks, original }: Matching, spots: number[]): number {
  const still = original.pieces.words.filter((word) => original.matchedBy[word.first] === IN_PLACE);
  const step = Math.ceil(still.length / 16);
  const all = [...spots];
  for (let n = 0; n < still.length; n += step) {
    const spot = worstSpot(canvas, looks.read(ORIGINAL, still[n], false), looks.read(CANDIDATE, still[n], false)) ?? 0;
    for (let copy = 0; copy < step; copy++) all.push(spot);
  }
  // A lone word has only its own letters to go by.
  return all.length > 2 ? median(all) : 0;
}

/** How sure it is that a letter is another. Each is lined up on its own, since renderers space letters differently. */
function otherLetter({ canvas, looks, original: sheet }: Matching, { pair }: Paired, usual: number): number {
  if (!pair.looks || !pair.spans || sheet.lineOf(pair.spans.original.first).isOnPicture) return 0;
  const { original, candidate } = pair.looks;
  const [across, down] = [acrossOf(original, candidate), candidate.y - original.y];
  const offsets = [0, -0.25, 0.25, -0.5, 0.5, -0.75, 0.75, -1, 1].flatMap((x) =>
    [down, Math.round(down)].map((y) => [across + x, y]),
  );
  offsets.unshift([Math.round(across), Math.round(down)]);
  const letters = sheet.pieces.glyphs.slice(pair.spans.original.first, pair.spans.original.last + 1).map((glyph) => {
    // As high as the word and a little more, so that a comma's tail counts against a point.
    const box = { x: glyph.x, y: original.box.y - 1, width: glyph.width, height: original.box.height + 3 };
    return { box, spot: spotAt(canvas, original, candidate, box, offsets) };
  });
  const around = Math.max(usual, letters.length > 2 ? median(letters.map(({ spot }) => spot)) : 0);
  const odd = letters.filter(({ spot }) => spot > Math.max(LEAST, TIMES * around));
  const isRestExact = letters.every((letter) => odd.includes(letter) || letter.spot < 2.5 * EXACT);
  if (odd.length && around < 1.5 * EXACT && isRestExact) return 1;
  const offset = { x: Math.round(across), y: Math.round(down) };
  const unlike = Math.max(
    0,
    ...odd.map(({ box }) => looks.distance(looks.read(ORIGINAL, box), looks.read(CANDIDATE, shifted(box, offset)))),
  );
  return unlike > TWIN_LETTER ? UNSURE : 0;
}
