// Measures wording, shape, size and colour. Each has an allowance for the invisible differences between renderers.

import { clamp, median } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { hueError, type InkProfile, inkColour, widthOf } from '../match/ink-profile.js';
import { type Matching, type PiecePair, SAME_PROFILE } from '../match/pairs.js';
import { CANDIDATE, type Canvas, ORIGINAL } from '../pixels/canvas.js';
import { colourDistance, tintDistance } from '../pixels/colours.js';
import type { Rule } from '../segment/pieces.js';
import { contrastOf, lengthOf } from '../segment/rules.js';
import type { Tolerance } from '../types.js';
import type { Paired } from './findings.js';
import { EXACT, markOtherLetters, worstSpot } from './letters.js';
import { isInTwinFont, TWIN, twinWidthOf } from './twin-fonts.js';

/** Two rasterisers draw one word this far apart, and with this much more ink, as a logarithm. */
const SMOOTHING = { shape: 0.035, boldness: 0.28 };
/** At another size, hinting changes small letters by this, over their spread in pixels. */
const HINTING = 0.14;
/** Between these distances, the same word in another font turns into another word. */
const OTHER_WORD = { from: 0.24, to: 0.38 };
/** Words that both sources call the same may be this much further apart. */
const TRUST = 0.12;
/** The text-rendering rule forgives this much of a line's length, height and ink. Bold has about 1.5 times the ink. */
const TEXT_RULE = { width: 0.03, height: 0.15, boldness: Math.log(2) };
/** Thin strokes fall short of their colour by up to this share of their contrast. */
const THIN_STROKE = 0.3;
/** However thin, strokes of one colour are nearer in hue than this, beyond what their grounds differ by. */
const OTHER_TINT = 32;
/** Renderers give a line that is thinner than a pixel between these shares of its ink. */
const HAIRLINE = { palest: 0.15, darkest: 1.6 };

export const excessOver = (value: number, allowance: number): number => Math.max(0, Math.abs(value) - allowance);
const profilesOf = (word: Paired): { original: InkProfile; candidate: InkProfile } =>
  word.pair.profiles as { original: InkProfile; candidate: InkProfile };

function meanOf(words: Paired[], value: (word: Paired) => number): number {
  let [sum, weight] = [0, 0];
  for (const word of words) {
    sum += word.weight * value(word);
    weight += word.weight;
  }
  return sum / weight;
}

export function measurePhrases(
  matching: Matching,
  phrases: Paired[][],
  tolerance: Tolerance,
  forgivesText: boolean,
): void {
  const spots = new Map<Paired, number>();
  for (const phrase of phrases) {
    const sound = phrase.filter(({ pair }) => pair.distance < OTHER_WORD.to);
    const words = sound.length ? sound : phrase;
    const isForgiven = forgivesText && phrase.some(({ kind, pair }) => kind === 'word' || pair.isSameText);
    for (const word of phrase.filter(({ pair }) => pair.distance < OTHER_WORD.to && !isOtherCase(pair)))
      word.isInTwinFont = isInTwinFont(matching.canvas, word.pair, inkRatioOf(word));
    const size = measureSize(
      words,
      tolerance,
      isForgiven ? matching.original.lineOf(phrase[0].pair.spans?.original.first ?? 0) : undefined,
    );
    const usual = median(phrase.map(({ pair }) => pair.distance));
    const mean = meanOf(phrase, ({ pair }) => pair.distance);
    const inkRatio = meanOf(words, inkRatioOf);
    const tinted = tintedInk(phrase, tolerance);
    const noiseFactor = matching.original.lineOf(phrase[0].pair.spans?.original.first ?? 0).isOnPicture ? 3 : 1;
    for (const word of phrase) {
      const { pair, faults } = word;
      const { original, candidate } = profilesOf(word);
      faults.size = size.error;
      word.scale = size.error ? size.scale : undefined;
      // One word proves little, so the font is judged by the whole phrase. A word that stands out is judged alone.
      const standsOut = pair.distance > 3 * usual + 0.1;
      const distance = standsOut ? pair.distance : (pair.distance + 2 * mean) / 3;
      faults.shape = excessOver(
        Math.min(distance, standsOut && !pair.isSameText ? usual : OTHER_WORD.to),
        noiseFactor * SMOOTHING.shape +
          (size.error && size.scale.width === size.scale.height ? HINTING : 0.04) / original.spread,
      );
      if (word.isInTwinFont) faults.shape = 0;
      faults.boldness = excessOver(
        inkRatio,
        Math.sqrt(noiseFactor) * SMOOTHING.boldness +
          4 / Math.sqrt(meanOf(words, ({ weight }) => weight) * words.length),
      );
      // A source's word counts only as far as the pixels bear it out, or hidden text would earn points.
      const doubt = pair.isSameText
        ? isOtherCase(pair)
          ? 0
          : mean - noiseFactor * TRUST
        : distance + (pair.replacementWeight === undefined || distance < SAME_PROFILE ? 0 : 0.1);
      faults.garbled = clamp((doubt - OTHER_WORD.from) / (OTHER_WORD.to - OTHER_WORD.from), 0, 1);
      // A point has no shape to speak of. Its size tells it from a comma.
      if (Math.max(word.original.width, word.original.height) < 8 && (pair.replacementWeight ?? 0) < 3 * word.weight)
        faults.garbled = faults.shape = 0;
      else if (standsOut && !pair.isSameText && noiseFactor === 1) faults.garbled = 1;
      if (pair.isOtherText) faults.garbled = 1;
      else if (word.mark) faults.garbled = 0;
      if (isForgiven) {
        word.isForgiven = !faults.garbled;
        faults.shape = 0;
        faults.boldness = excessOver(inkRatio, TEXT_RULE.boldness);
      }
      const spot = isForgiven ? undefined : worstSpot(matching.canvas, original, candidate);
      if (spot !== undefined) spots.set(word, spot);
      measureColour(matching.canvas, word, spot !== undefined && spot < EXACT, tinted, tolerance);
    }
  }
  if (!forgivesText) markOtherLetters(matching.canvas, phrases, spots);
}

const isOtherCase = ({ labels }: PiecePair): boolean =>
  labels?.original[0].word.text !== labels?.candidate[0].word.text;

/** A slight tint shows only in much ink. Gives how much ink vouches for a tint in each word: that of the phrase, or none. */
function tintedInk(phrase: Paired[], { colour }: Tolerance): number {
  const [original, candidate] = (['original', 'candidate'] as const).map((side) => {
    const sum = (field: 'luma' | 'blue' | 'red' | 'amount'): number =>
      phrase.reduce((all, word) => all + profilesOf(word)[side][field], 0);
    return {
      ...profilesOf(phrase[0])[side],
      luma: sum('luma'),
      blue: sum('blue'),
      red: sum('red'),
      amount: sum('amount'),
    };
  });
  return hueError(original, candidate, colour) > 0 ? original.amount : 0;
}

const densityOf = (profile: InkProfile): number => (profile.amount + 1) / (widthOf(profile) * profile.spread);
const inkRatioOf = (word: Paired): number =>
  Math.log(densityOf(profilesOf(word).candidate) / densityOf(profilesOf(word).original));

function measureSize(
  words: Paired[],
  { shift }: Tolerance,
  forgivenLine: Box | undefined,
): { error: number; scale: { width: number; height: number } } {
  const [first, last] = [profilesOf(words[0]), profilesOf(words[words.length - 1])];
  const length = Math.max(1, last.original.right - first.original.left);
  const spread = meanOf(words, (word) => profilesOf(word).original.spread);
  const isTwin = words.every(({ isInTwinFont }) => isInTwinFont);
  const ofInk = Math.max(1, last.candidate.right - first.candidate.left) / length;
  const { width, allowance } = isTwin ? twinWidthOf(words, ofInk, spread) : { width: ofInk, allowance: 0 };
  const height = meanOf(words, ({ pair }) => pair.scale.height);
  // Hinting snaps the height of letters to whole pixels.
  const wider = excessOver(
    Math.log(width),
    (shift + 1 + allowance) / length + (TEXT_RULE.width * (forgivenLine?.width ?? 0)) / length,
  );
  const taller = excessOver(
    Math.log(height),
    (0.25 * (shift + 1)) / spread + (forgivenLine ? TEXT_RULE.height : Number(isTwin) * TWIN.height),
  );
  const isEven =
    !excessOver(Math.log(height / width), (0.25 * (shift + 1)) / spread) &&
    Math.abs(Math.log(height)) > 0.5 * Math.abs(Math.log(width));
  return { error: Math.max(wider, taller), scale: { width, height: isEven ? width : height } };
}

const groundDistance = (a: InkProfile, b: InkProfile): number => colourDistance(a.ground, b.ground);

function measureColour(canvas: Canvas, word: Paired, isSameShape: boolean, tinted: number, tolerance: Tolerance): void {
  const { original, candidate } = profilesOf(word);
  const colours = {
    original: inkColour(canvas, ORIGINAL, original),
    candidate: inkColour(canvas, CANDIDATE, candidate),
  };
  word.colours = colours;
  const apart = colourDistance(colours.original, colours.candidate);
  if (apart <= tolerance.colour) return;
  const isSameGround = groundDistance(original, candidate) <= 2;
  const lumaOf = (profile: InkProfile): number => (profile.ground & 255) + Math.sign(profile.luma) * profile.peak;
  const contrast = Math.max(original.peak, candidate.peak);
  const thinness = clamp(2.2 - Math.min(original.spread, candidate.spread) / 3.5, 0.15, 1.3);
  const allowance = 2 * tolerance.colour + THIN_STROKE * thinness * contrast;
  const isFainter =
    isSameShape &&
    isSameGround &&
    Math.abs(Math.log(candidate.peak / original.peak) - Math.log(candidate.luma / original.luma)) < 0.02;
  const lighter = excessOver(lumaOf(original) - lumaOf(candidate), isFainter ? 2 * tolerance.colour : allowance);
  const isOther =
    lighter > 0 ||
    (isSameGround
      ? hueError(tinted ? { ...original, amount: tinted } : original, candidate, tolerance.colour) > 0
      : apart > 1.5 * allowance ||
        (word.pair.isSameText &&
          tintDistance(colours.original, colours.candidate) >
            OTHER_TINT + tintDistance(original.ground, candidate.ground)));
  // Only a mark of one colour has a colour to get wrong. The fills of a larger shape are ground.
  if (!isOther || (word.kind !== 'word' && original.box.height > 64)) return;
  word.faults.colour = apart - tolerance.colour;
  word.faults.faded = Math.max(0, 1 - candidate.peak / Math.min(100, original.peak));
}

/** Of a pair that was matched by its edges or its boxes, since its ink profiles cannot be compared. */
export function measureOutline(finding: Paired, tolerance: Tolerance): void {
  const { pair, faults, original } = finding;
  const slack = 2 * tolerance.shift + 1;
  faults.garbled = Number(!pair.spans && pair.replacementWeight !== undefined);
  if (pair.isOverlaid && pair.isSameText) faults.garbled = clamp(4 * (pair.distance - 0.1), 0, 0.5);
  faults.overlaid = Number(Boolean(pair.isOverlaid));
  faults.shape = pair.isOverlaid ? 0 : excessOver(pair.distance, finding.kind === 'word' ? 0.12 : SMOOTHING.shape / 2);
  faults.size = Math.max(
    excessOver(Math.log(pair.scale.width), slack / original.width),
    excessOver(Math.log(pair.scale.height), slack / (finding.kind === 'word' ? original.width : original.height)),
  );
  if (faults.size) finding.scale = pair.scale;
  finding.colours = pair.fills;
  if (pair.fills)
    faults.colour = excessOver(colourDistance(pair.fills.original, pair.fills.candidate), 2 * tolerance.colour);
}

export function measureRule(finding: Paired, tolerance: Tolerance): void {
  const { original, candidate } = finding.pair.rules as { original: Rule; candidate?: Rule };
  if (!candidate || original.isOnPicture || candidate.isOnPicture) return;
  const length = lengthOf(original);
  // Where a rounded corner or another line takes over is uncertain by a few pixels.
  finding.faults.size = excessOver(
    Math.log(finding.pair.scale.width * finding.pair.scale.height),
    (2 * tolerance.shift + 2) / length,
  );
  if (finding.faults.size) finding.scale = finding.pair.scale;
  const [a, b] = [original, candidate].map((rule) => (rule.stroke === undefined ? 0 : contrastOf(rule)));
  if (original.stroke === undefined || candidate.stroke === undefined) {
    if (a > 2 * tolerance.colour) finding.faults.faded = 0.8;
    return;
  }
  finding.colours = { original: original.stroke, candidate: candidate.stroke };
  // A line that falls between two rows of pixels is twice as wide and half as strong.
  const [thin, thick] = [original, candidate].map((rule) => (rule.isUpright ? rule.width : rule.height) - 1);
  const isSpread = thin !== thick && Math.abs(Math.log((a * thin + 1) / (b * thick + 1))) < 0.6;
  const ink = (b * thick + 1) / (a * thin + 1);
  const isPaler =
    Math.max(thin, thick) <= 3 && ink > HAIRLINE.palest && ink < HAIRLINE.darkest && isSameHue(original, candidate);
  finding.isForgiven = isPaler;
  if (isSpread || isPaler) return;
  finding.faults.colour = excessOver(colourDistance(original.stroke, candidate.stroke), 2 * tolerance.colour);
  if (Math.abs(thin - thick) > tolerance.shift) finding.faults.boldness = Math.abs(Math.log((thick + 1) / (thin + 1)));
}

/** Whether one line's colour is a mix of the other's and its ground. */
function isSameHue(a: Rule, b: Rule): boolean {
  const [first, second] = [a, b].map(({ stroke = 0, before, after }) =>
    [16, 8, 0].map((shift) => ((stroke >> shift) & 255) - (((before >> shift) & 255) + ((after >> shift) & 255)) / 2),
  );
  const product = first.reduce((sum, level, channel) => sum + level * second[channel], 0);
  return product > 0.9 * Math.hypot(...first) * Math.hypot(...second);
}
